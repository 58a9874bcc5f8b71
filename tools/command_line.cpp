#include "tools/command_line.h"

#include <fmt/format.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <climits>
#include <cstring>
#include <filesystem>
#include <utility>

#include "fixtures/isolation/process.h"
#include "fixtures/text/text.h"
#include "fixtures/text/words.h"

namespace clexact {
namespace {

constexpr std::string_view no_environment_flag = "--no-env";

using Setter = std::function<void(const std::string&)>;

template <typename Number>
Number number_in(const std::string& text, Number least, Number most) {
  const std::optional<Number> value = parse_number<Number>(text);
  if (!value || !(*value >= least && *value <= most)) {
    throw UsageError(fmt::format("'{}' is not a number from {} to {}", text, least, most));
  }
  return *value;
}

std::vector<int> widths_in(const std::string& text) {
  std::vector<std::string> choices(all_widths.size());
  std::ranges::transform(all_widths, choices.begin(), [](int width) { return std::to_string(width); });
  std::set<int> widths;
  for (const std::string& word : split(text, ", "))
    widths.insert(all_widths[position_of_word("width", word, choices)]);
  if (widths.empty()) throw UsageError("it names no width");
  return {widths.begin(), widths.end()};
}

Alias alias_in(const std::string& text) {
  const std::size_t equals = text.find('=');
  const std::string name = text.substr(0, equals);
  if (equals == std::string::npos || !is_plain_name(name)) {
    throw UsageError(
        fmt::format("'{}' is not NAME=GLOB with a name of letters, digits and underscores", text));
  }
  return {name, text.substr(equals + 1)};
}

void set_shard(RunOptions& options, const std::string& text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos) throw UsageError(fmt::format("'{}' is not K/N, such as 1/4", text));
  options.shard_count = number_in(text.substr(slash + 1), 1, 1'000'000);
  options.shard = number_in(text.substr(0, slash), 1, options.shard_count);
}

std::string default_ledger() {
  const std::string cache = environment_value("XDG_CACHE_HOME");
  if (!cache.empty()) return cache + "/clexact/ledger";
  const std::string home = environment_value("HOME");
  return home.empty() ? "" : home + "/.cache/clexact/ledger";
}

std::string variable_for(const std::string& flag) {
  std::string variable = "CLEXACT_";
  for (const char c : flag.substr(2)) variable += c == '-' ? '_' : static_cast<char>(std::toupper(c));
  return variable;
}

}  // namespace

struct CommandLine::Parser {
  CLI::App app;

  // Calls `set` for each use of the flag, in order.
  CLI::Option* add(const std::string& name, const std::string& type, const std::string& help,
                   const Setter& set) {
    const auto set_each = [=](const CLI::results_t& texts) {
      try {
        std::ranges::for_each(texts, set);
      } catch (const std::exception& error) {
        throw UsageError(name + ": " + error.what());
      }
      return true;
    };
    CLI::Option* option = app.add_option(name, set_each, help)->type_name(type);
    return name.starts_with('-') ? option->take_all() : option;
  }

  // A subcommand must not replace the results of the run that CLEXACT_RESULTS was exported for.
  void read_from_variable(CLI::Option* option) const {
    const std::string name = option->get_name();
    if (app.get_name() == "clexact" || (name != "--results" && name != "--resume"))
      option->envname(variable_for(name));
  }

  // So that a run can leave an abort record although another flag is wrong.
  void apply_results_flags() {
    for (const char* name : {"--results", "--label"}) {
      CLI::Option* option = app.get_option_no_throw(name);
      if (option == nullptr) continue;
      if (const std::string value = environment_value(option->get_envname().c_str());
          option->empty() && !value.empty())
        option->add_result(value);
      if (!option->empty()) option->run_callback();
    }
  }

  void parse(const Arguments& arguments);

  void shared(const std::string& name, const std::string& type, const std::string& help, const Setter& set) {
    read_from_variable(add(name, type, help, set));
  }
  void shared(const std::string& name, const std::string& type, const std::string& help, std::string& value) {
    shared(name, type, help, [&value](const std::string& text) { value = text; });
  }
  void shared_flag(const std::string& name, const std::string& help, bool& value) {
    read_from_variable(app.add_flag(name, value, help));
  }

  [[noreturn]] void reject(const std::string& argument) const {
    if (!argument.starts_with('-')) throw UsageError(fmt::format("unexpected argument '{}'", argument));
    std::vector<std::string> names = {"--gtest_filter", "--gtest_list_tests", "--gtest_output",
                                      "--gtest_repeat"};
    if (app.get_name() != "clexact") names.clear();
    for (const CLI::Option* option : app.get_options()) names.push_back(option->get_name());
    const std::string flag = argument.substr(0, argument.find('='));
    const std::string nearest = nearest_word(flag, names);
    if (nearest == flag) throw UsageError(fmt::format("{} needs a value, as in {}=VALUE", flag, flag));
    throw UsageError(
        fmt::format("unknown flag {}; the nearest is {}, and --help lists them all", flag, nearest));
  }
};

CommandLine::CommandLine(const std::string& name, const std::string& description, const std::string& footer)
    : parser_(new Parser{CLI::App(description, name)}) {
  parser_->app.footer(footer)->allow_extras()->option_defaults()->ignore_case();
}

CommandLine::~CommandLine() = default;

void CommandLine::option(const std::string& name, std::string& value, const std::string& help,
                         const std::vector<std::string>& choices) {
  const std::string type = choices.empty() ? "TEXT" : fmt::format("{}", fmt::join(choices, "|"));
  parser_->add(name, type, help, [&value, choices](const std::string& text) {
    value = choices.empty() ? text : choices[position_of_word("value", text, choices)];
  });
}

void CommandLine::option(const std::string& name, std::vector<std::string>& values, const std::string& help) {
  CLI::Option* option =
      parser_->add(name, "TEXT", help, [&values](const std::string& text) { values.push_back(text); });
  if (!name.starts_with('-')) option->expected(1, -1)->allow_extra_args();
}

void CommandLine::option(const std::string& name, int& value, const std::string& help) {
  parser_->add(name, "N", help,
               [&value](const std::string& text) { value = number_in(text, INT_MIN, INT_MAX); });
}

void CommandLine::option(const std::string& name, double& value, const std::string& help) {
  parser_->add(name, "NUMBER", help,
               [&value](const std::string& text) { value = number_in(text, -HUGE_VAL, HUGE_VAL); });
}

void CommandLine::flag(const std::string& name, bool& value, const std::string& help) {
  parser_->app.add_flag(name, value, help);
}

void CommandLine::require(const std::string& name) {
  parser_->app.get_option(name)->required();
}

void CommandLine::device_options(RunOptions& options) {
  using Text = const std::string&;
  Parser& flags = *parser_;
  flags.shared("--device", "GLOB", "Use only these devices; may be repeated",
               [&](Text text) { options.devices.push_back(text); });
  flags.shared(
      "--icd", "LIBRARY", "Use this driver in place of the registered ones; may be repeated", [&](Text text) {
        // The dynamic linker would not look in the current folder for a bare name.
        options.icds.push_back(std::filesystem::exists(text) ? std::filesystem::absolute(text).string()
                                                             : text);
      });
  flags.shared("--alias", "NAME=GLOB", "Give a device this name in tests; may be repeated",
               [&](Text text) { options.aliases.push_back(alias_in(text)); });
  flags.shared("--require-devices", "N", "Refuse to run with fewer devices",
               [&](Text text) { options.require_devices = number_in(text, 0, 1'000'000); });
  flags.shared("--gpus", "N", "How many GPUs the scheduler gave this job (default: $SLURM_GPUS_ON_NODE)",
               [&](Text text) { options.gpus = number_in(text, 0, 1'000'000); });
  if (const std::string granted = environment_value("SLURM_GPUS_ON_NODE"); !granted.empty())
    options.gpus = number_in(granted, 0, 1'000'000);
  flags.shared("--expectations", "DIR|off", "The manifests of known faults (default: the shipped ones)",
               options.expectations);
  flags.app.add_flag(std::string(no_environment_flag))
      ->description("Ignore the CLEXACT_ and GTEST_ variables");
  flags.shared("--timeout", "SECONDS",
               fmt::format("Time without progress; 0 for no limit (default: {})", options.timeout),
               [&](Text text) { options.timeout = number_in(text, 0.0, 1e9); });
}

void CommandLine::run_options(RunOptions& options) {
  using Text = const std::string&;
  Parser& flags = *parser_;
  Settings& settings = options.settings;
  flags.shared("--tier", "smoke|quick|full",
               fmt::format("How many inputs to try (default: {})", name_of(settings.tier)), [&](Text text) {
                 settings.tier = static_cast<Tier>(
                     position_of_word("tier", text, {tier_names.begin(), tier_names.end()}));
               });
  device_options(options);
  flags.shared("--widths", "1,4,...", "Vector widths (default: those of the tier)",
               [&](Text text) { settings.widths = widths_in(text); });
  flags.shared("--seed", "N", "Seed for the sampled inputs (default: 1)",
               [&](Text text) { settings.seed = number_in<std::uint64_t>(text, 0, UINT64_MAX); });
  flags.shared(
      "--samples", "N", "Tuples that the full tier draws where it cannot try them all",
      [&](Text text) { settings.samples = number_in<std::uint64_t>(text, 1, std::uint64_t{1} << 40); });
  flags.shared("--shard", "K/N", "Run part K of N, counting from 1",
               [&](Text text) { set_shard(options, text); });
  flags.shared("--jobs", "N", "Host cores to keep busy (default: all that are available)",
               [&](Text text) { options.jobs = number_in(text, 1, 4096); });
  flags.shared("--results", "FILE", "Write JSON Lines here as tests end", options.results);
  flags.shared_flag("--resume", "Keep what the results file holds, and run only the rest", options.resume);
  flags.shared("--label", "TEXT", "A name for this run in the results", options.label);
  settings.ledger_dir = default_ledger();
  flags.shared("--ledger", "DIR|off", "Remembers verified results (default: in the user's cache folder)",
               [&](Text text) { settings.ledger_dir = lower_case(text) == "off" ? "" : text; });
  flags.shared("--input", "CASE", "Replay one case, as a failure prints it", settings.input);
  flags.shared("--build-options", "OPTIONS", "Append these when building a kernel under test",
               settings.build_options);
  flags.shared("--dump", "DIR", "Save each program's source, options and build log", settings.dump_dir);
  flags.shared("--on-device-lost", "COMMAND", "Run this once to reset a device that no longer answers",
               options.on_device_lost);
  flags.shared_flag("--unclaimed", "Also run features that the device does not claim", settings.unclaimed);
  flags.shared_flag("--in-process", "Use no worker, for a debugger", options.in_process);
  flags.shared_flag("--verbose", "Print every test, expected failures in full, and the driver's output",
                    options.verbose);
}

void CommandLine::check_variables() {
  static bool has_checked = false;
  if (std::exchange(has_checked, true) || is_worker_process()) return;
  RunOptions unused;
  CommandLine line("clexact", "");
  line.run_options(unused);
  // The suite's scripts read these, and the last is set for --on-device-lost.
  Words known = {"CLEXACT_CTEST_OUTPUT", "CLEXACT_CTEST_PER_TEST", "CLEXACT_SYSROOT", "CLEXACT_LOST_DEVICE"};
  for (const CLI::Option* option : line.parser_->app.get_options()) {
    if (!option->get_envname().empty()) known.push_back(option->get_envname());
  }
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name(*entry, std::strcspn(*entry, "="));
    if (!lower_case(name).starts_with("clexact_") || std::ranges::contains(known, name)) continue;
    const auto meant = std::ranges::find_if(known, [&](const std::string& variable) {
      return equal_in_any_case(name, variable) || is_one_slip_from(name, variable);
    });
    if (meant != known.end()) throw UsageError(unknown_word("variable", name, {*meant}));
    // It may be a name of the user's own.
    fmt::print(stderr, "clexact: ignoring the {}\n", printable(unknown_word("variable", name, known)));
  }
}

bool ignores_environment(const Arguments& arguments) {
  return std::ranges::any_of(
      arguments, [](const std::string& word) { return equal_in_any_case(word, no_environment_flag); });
}

void CommandLine::parse(const Arguments& arguments) try {
  const bool reads_environment =
      parser_->app.get_option_no_throw(std::string(no_environment_flag)) != nullptr;
  if (ignores_environment(arguments)) {
    for (CLI::Option* option : parser_->app.get_options()) option->envname("");
  }
  parser_->parse(arguments);
  if (reads_environment && !ignores_environment(arguments)) check_variables();
} catch (const UsageError&) {
  parser_->apply_results_flags();
  throw;
}

void CommandLine::Parser::parse(const Arguments& arguments) {
  Arguments words;
  for (const std::string& argument : arguments) {
    // CLI11 would take the next argument as the value of `--flag=`.
    const bool is_empty = argument.starts_with("--") && argument.find('=') == argument.size() - 1;
    words.push_back(is_empty ? argument.substr(0, argument.size() - 1) : argument);
    if (is_empty) words.emplace_back();
  }
  std::ranges::reverse(words);  // as CLI11 takes them
  try {
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    fmt::print("{}", app.help());
    std::exit(exit_as_expected);
  } catch (const CLI::ConversionError& error) {  // the flags with values convert their own
    throw UsageError(fmt::format("{}; this flag is true or false", error.what()));
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  for (const std::string& argument : app.remaining()) {
    if (argument != "--") reject(argument);
  }
}

}  // namespace clexact
