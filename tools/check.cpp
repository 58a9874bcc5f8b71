#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <cmath>

#include "fixtures/check/user_check.h"
#include "fixtures/check/user_source.h"
#include "fixtures/run/progress_line.h"
#include "fixtures/run/replay.h"
#include "fixtures/run/session.h"
#include "fixtures/text/text.h"
#include "fixtures/text/words.h"
#include "reference/catalog.h"
#include "reference/formats.h"
#include "reference/text.h"
#include "tools/command_line.h"
#include "tools/exit_status.h"

namespace clexact {
namespace {

const std::vector<std::string> encodings = {"native", "ulong", "uint", "float2"};
const std::vector<std::string> roundings = {"rte", "rtz", "rtp", "rtn"};

// The flags that describe the check, as they were typed.
struct Flags {
  std::string file;
  std::string function;
  std::string builtin;
  std::string max_ulp;
  std::string range;
  std::string rounding;
  std::string encoding = "native";
  std::vector<std::string> includes;
};

const Builtin& builtin_named(const std::string& typed) {
  const std::string name = lower_case(trimmed(typed));
  if (const Builtin* builtin = find_builtin(name)) return *builtin;
  std::vector<std::string> known;
  for (const Builtin& builtin : catalog()) known.push_back(builtin.subject());
  const bool lacks_type = find_builtin(name + "_f32") != nullptr;
  throw UsageError(fmt::format("--as: no builtin is called '{}'; the nearest is {}", typed,
                               lacks_type ? name + "_f32" : nearest_word(name, known)));
}

// NaN if it is none.
double number_in(const std::string& text) try {
  return double_from(parse_value(Type::f64, trimmed(text)));
} catch (const std::invalid_argument&) {
  return NAN;
}

InputRange range_in(const std::string& text) {
  const std::size_t colon = text.find(':');
  const InputRange range{number_in(text.substr(0, colon)),
                         colon == std::string::npos ? NAN : number_in(text.substr(colon + 1))};
  if (range.low <= range.high) return range;
  throw UsageError(fmt::format("--range: '{}' is not LOW:HIGH, such as -10:10 or 0:inf", text));
}

UserCheck check_from(const Flags& flags) {
  UserCheck check{.file = flags.file,
                  .function = trimmed(flags.function),
                  .builtin = &builtin_named(flags.builtin),
                  .encoding = static_cast<Encoding>(position_of_word("encoding", flags.encoding, encodings)),
                  .include_folders = flags.includes};
  if (!flags.max_ulp.empty()) {
    check.max_ulp = number_in(flags.max_ulp);
    if (!(*check.max_ulp >= 0))
      throw UsageError(fmt::format("--max-ulp: '{}' is not a number from 0 up", flags.max_ulp));
  }
  if (!flags.range.empty()) check.range = range_in(flags.range);
  if (!flags.rounding.empty())
    check.rounding = static_cast<Rounding>(position_of_word("mode", flags.rounding, roundings));
  return check;
}

std::vector<std::string> replay_words(const Flags& flags) {
  std::vector<std::string> words = {"check", std::filesystem::absolute(flags.file)};
  const auto add = [&](const char* flag, const std::string& value) {
    if (!value.empty()) words.push_back(fmt::format("--{}={}", flag, value));
  };
  add("function", flags.function);
  add("as", flags.builtin);
  add("max-ulp", flags.max_ulp);
  add("range", flags.range);
  add("rounding", flags.rounding);
  add("encoding", flags.encoding == "native" ? "" : flags.encoding);
  for (const std::string& folder : flags.includes) add("include", std::filesystem::absolute(folder));
  return words;
}

std::uint64_t wrong_count(const Findings& findings) {
  std::uint64_t count = 0;
  for (const WrongValues& wrong : findings.wrong) count += wrong.count;
  return count;
}

std::string worst_text(const UserCheck& check, const Findings& findings) {
  if (!findings.max_ulp) return "";
  const std::vector<Type>& types = check.builtin->operations.back().operands;
  std::vector<std::string> operands;
  for (std::size_t k = 0; k < findings.worst_input.size(); ++k) {
    const std::string& text = findings.worst_input[k];
    operands.push_back(is_float(types.at(k)) ? fmt::format("{} ({:.9g})", text, number_in(text)) : text);
  }
  return fmt::format("worst error: {:.6g} ulp at {}{}\n", *findings.max_ulp, fmt::join(operands, ", "),
                     findings.bound_ulp ? fmt::format("; the bound is {:g} ulp", *findings.bound_ulp) : "");
}

// Errors beyond the first few bins share wider ones, so that the chart stays short.
int last_bin_of_row(int bin) {
  if (bin <= 8 || bin == INT_MAX) return bin;
  return bin <= 24 ? (bin + 3) / 4 * 4 : bin <= 64 ? (bin + 7) / 8 * 8 : INT_MAX - 1;
}

std::string row_label(int last_bin) {
  if (last_bin == INT_MAX) return "wrong, with no measure";
  if (last_bin == INT_MAX - 1) return "over 2^64 ulp";
  return last_bin <= 8 ? fmt::format("up to {:g} ulp", std::ldexp(1.0, last_bin))
                       : fmt::format("up to 2^{} ulp", last_bin);
}

std::string histogram_text(const Findings& findings) {
  if (findings.error_histogram.empty()) return "";
  std::map<int, std::uint64_t> rows;
  for (const auto& [bin, count] : findings.error_histogram) rows[last_bin_of_row(bin)] += count;
  std::string text = "errors:\n";
  const auto add_row = [&](const std::string& label, std::uint64_t count) {
    if (count == 0) return;
    const double share = static_cast<double>(count) / static_cast<double>(findings.checked);
    text += fmt::format("  {:<22} {:>11} {:>7.3f}% {}\n", label, count, 100 * share,
                        std::string(static_cast<std::size_t>(std::ceil(40 * share)), '#'));
  };
  // A result that is right by its bits has no error measured, and is counted in the first bin.
  const std::uint64_t right = findings.checked - wrong_count(findings);
  if (!findings.bound_ulp && rows[-1] >= right) {
    add_row("right", right);
    rows[-1] -= right;
  }
  for (const auto& [last_bin, count] : rows) add_row(row_label(last_bin), count);
  return text;
}

std::string report(const UserCheck& check, const RunOptions& options, const Job& job,
                   const TestResult& result) {
  const Findings& findings = result.findings;
  std::string text = fmt::format("{}: {}", result.test, name_of(result.outcome));
  if (findings.checked > 0) {
    text += fmt::format("; {} results checked as {} in {:.1f} s", findings.checked, check.builtin->subject(),
                        result.seconds);
  }
  if (!result.reason.empty()) text += "; " + result.reason;
  text += "\n" + worst_text(check, findings) + histogram_text(findings);
  if (findings.checked > 0) {
    text += findings.edges_missed.empty()
                ? "edge cases missed: none\n"
                : fmt::format("edge cases missed:\n  {}\n", fmt::join(findings.edges_missed, "\n  "));
  }
  text = trimmed(text + explain(options, job, result));
  if (result.outcome == Outcome::build_error) text += "\n" + advice_on_function(check.file, check.function);
  return printable(trimmed(text));
}

int parse_and_check(const Arguments& arguments, RunOptions& options) {
  Flags flags;
  CommandLine line(
      "clexact check", "Sweeps a function of your own as if it were a builtin.",
      "Example: clexact check my_exp.cl --function my_exp --as exp_f32 --max-ulp 2 --range=-10:10");
  line.option("file", flags.file, "OpenCL C that defines the function");
  line.option("--function", flags.function, "Its name");
  line.option("--as", flags.builtin, "The builtin or operator that it computes, such as exp_f32 or add_f64");
  line.option("--max-ulp", flags.max_ulp, "The bound; 0 for correct rounding (default: the builtin's)");
  line.option("--range", flags.range, "LOW:HIGH, for every floating-point operand (default: all values)");
  line.option("--rounding", flags.rounding, "Require the correctly rounded result in this mode", roundings);
  line.option("--encoding", flags.encoding,
              "How it holds values: a double's bits in a ulong, a float's in a uint, or a double as a pair",
              encodings);
  line.option("-I,--include", flags.includes, "A folder to search for #include; may be repeated");
  for (const char* name : {"file", "--function", "--as"}) line.require(name);
  line.run_options(options);
  line.parse(arguments);

  const UserCheck check = check_from(flags);
  const Cases cases = {case_for(check)};
  options.replay_words = replay_words(flags);
  Session session(options, cases);
  const std::vector<Job> jobs = session.select();
  session.start(jobs);
  int status = session.has_lost_driver() ? exit_unexpected : exit_as_expected;
  bool any_ran = jobs.empty();  // an empty shard is no error
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const TestResult result = session.wait(i);
    clear_progress();
    fmt::print("{}{}\n", i == 0 ? "" : "\n", report(check, options, jobs[i], result));
    std::fflush(stdout);
    any_ran |= result.outcome != Outcome::skip;
    status = std::max(status, get_exit_status(result));
    for (const std::string& warning : result.findings.warnings)
      fmt::print(stderr, "clexact: {}\n", printable(warning));
  }
  session.stop();
  if (!any_ran) throw UsageError("no device could run it, so nothing was checked");
  return status;
}

int run_check(const Arguments& arguments) {
  RunOptions options;
  return run_and_record_error(options, [&] { return parse_and_check(arguments, options); });
}

const Subcommand check_command("check", "Sweep a function of your own as if it were a builtin", run_check);

}  // namespace
}  // namespace clexact
