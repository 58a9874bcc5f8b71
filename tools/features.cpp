#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "fixtures/features/table.h"
#include "fixtures/run/session.h"
#include "fixtures/text/text.h"
#include "tools/command_line.h"
#include "tools/exit_status.h"

namespace clexact {
namespace {

using Line = std::vector<std::string>;

// Two lines of headings, then the features.
std::vector<Line> lines_of(const FeatureTable& table,
                           const std::function<std::string(const FeatureCell&)>& text) {
  std::vector<Line> lines = {{"Feature"}, {""}};
  for (const DeviceInfo& device : table.devices) {
    lines[0].push_back(device.name);
    lines[1].push_back(device.claims.driver_version);
  }
  for (const FeatureRow& row : table.rows) {
    Line& line = lines.emplace_back(Line{row.name});
    std::ranges::transform(row.cells, std::back_inserter(line), text);
  }
  for (Line& line : lines) {
    for (std::string& cell : line) {
      std::ranges::replace_if(cell, [](char c) { return c == '\n' || c == '\t'; }, ' ');
      cell = printable(cell);
    }
  }
  return lines;
}

// A cell with more to say refers to a note below the table, to keep the columns narrow.
void print_text(const FeatureTable& table) {
  std::vector<std::string> notes;
  const std::vector<Line> lines = lines_of(table, [&](const FeatureCell& cell) {
    // The details of an answer are in brackets.
    std::string brief = cell.answer.empty() ? std::string(name_of(cell.behaviour))
                                            : cell.answer.substr(0, cell.answer.find(" ("));
    if (cell.answer.empty()) brief += describe_sample(cell);
    if (cell.claim != FeatureCell::Claim::unknown) brief = fmt::format("{}; {}", name_of(cell.claim), brief);
    if (brief == describe(cell)) return brief;
    notes.push_back(describe(cell));
    return fmt::format("{} [{}]", brief, notes.size());
  });
  std::vector<std::size_t> widths(lines.front().size());
  for (const Line& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) widths[i] = std::max(widths[i], line[i].size());
  }
  for (const Line& line : lines) {
    for (std::size_t i = 0; i + 1 < line.size(); ++i) fmt::print("{:<{}}  ", line[i], widths[i]);
    fmt::print("{}\n", line.back());
  }
  if (!notes.empty()) fmt::print("\n");
  for (std::size_t i = 0; i < notes.size(); ++i) fmt::print("[{}] {}\n", i + 1, printable(notes[i]));
}

// An underscore within a word is no markup.
std::string markdown_text(const std::string& text) {
  std::string escaped;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool is_in_word = i > 0 && std::isalnum(static_cast<unsigned char>(text[i - 1])) != 0;
    const bool is_markup = std::string_view("\\`*[]<>|&~$").contains(text[i]);
    if (is_markup || (text[i] == '_' && !is_in_word)) escaped += '\\';
    escaped += text[i];
  }
  return escaped;
}

void print_markdown(const FeatureTable& table) {
  std::vector<Line> lines = lines_of(table, [](const FeatureCell& cell) { return describe(cell); });
  for (std::size_t i = 0; i < lines[0].size(); ++i) {
    lines[0][i] = trimmed(lines[0][i] + " " + std::exchange(lines[1][i], "---"));
  }
  for (Line& line : lines) {
    std::ranges::transform(line, line.begin(), markdown_text);
    fmt::print("| {} |\n", fmt::join(line, " | "));
  }
}

void print_json(const FeatureTable& table) {
  using Json = nlohmann::json;
  Json devices = Json::array();
  for (const DeviceInfo& device : table.devices) {
    devices.push_back({{"name", device.name}, {"driver_version", device.claims.driver_version}});
  }
  Json features = Json::array();
  for (const FeatureRow& row : table.rows) {
    Json cells = Json::array();
    for (const FeatureCell& cell : row.cells) {
      Json failing = Json::array();
      for (const FeaturePart& part : cell.failing) {
        failing.push_back({{"subject", part.subject}, {"behaviour", name_of(part.behaviour)}});
      }
      const bool is_known = cell.claim != FeatureCell::Claim::unknown;
      cells.push_back({{"claimed", is_known ? Json(cell.claim == FeatureCell::Claim::claimed) : Json()},
                       {"behaviour", name_of(cell.behaviour)},
                       {"tests", cell.tests},
                       {"tests_not_run", cell.tests_not_run},
                       {"failing", failing},
                       {"languages", cell.languages},
                       {"note", cell.note},
                       {"answer", cell.answer}});
    }
    features.push_back({{"name", row.name}, {"cells", cells}});
  }
  const Json whole = {{"devices", devices}, {"features", features}};
  fmt::print("{}\n", whole.dump(2, ' ', false, Json::error_handler_t::replace));
}

// Each feature's sample runs whether it is claimed or not. Where it is claimed, so do the tests that the
// manifest lists for the device.
std::vector<Job> choose_jobs(Session& session) {
  std::vector<Job> jobs = session.select();
  const auto is_in = [](std::string_view FeatureDefinition::* filter, const std::string& name) {
    return std::ranges::any_of(feature_definitions(), [&](const FeatureDefinition& feature) {
      return filter_matches(feature.*filter, name);
    });
  };
  std::erase_if(jobs, [&](const Job& job) { return !is_in(&FeatureDefinition::sample, job.test->name()); });
  const RunOptions& options = session.options();
  for (const Case& test : all_cases()) {
    if (test.is_sweep || test.lowest_tier == Tier::full || is_in(&FeatureDefinition::sample, test.name()) ||
        !is_in(&FeatureDefinition::tests, test.name()) ||
        shard_of(test.name(), options.shard_count) != options.shard)
      continue;
    for (const DeviceInfo& device : session.devices()) {
      Job job = session.job(test, device);
      job.settings.unclaimed = false;
      job.settings.tier = std::max(job.settings.tier, test.lowest_tier);
      if (!job.known_faults.empty()) jobs.push_back(std::move(job));
    }
  }
  return jobs;
}

int parse_and_show_features(const Arguments& arguments, RunOptions& options) {
  std::vector<std::string> files;
  std::string format = "text";
  CommandLine line("clexact features", "Shows what each device claims, and what it really does.",
                   "Without files it runs a sample of each feature's tests, claimed or not.");
  line.option("files", files, "Results files to read in place of a run");
  line.option("--format", format, "How to print the table (default: text)", {"text", "markdown", "json"});
  line.run_options(options);
  line.parse(arguments);
  if (!files.empty() && !(options.devices.empty() && options.icds.empty() && options.results.empty())) {
    options.results.clear();  // no run is made, so none leaves an abort record
    throw UsageError("--device, --icd and --results apply to a run, and none is made when files are given");
  }

  std::vector<Results> runs;
  runs.reserve(files.size());
  for (const std::string& file : files) runs.push_back(read_results(file));
  int status = exit_as_expected;
  if (files.empty()) {
    Session session(options);
    runs.push_back({{.devices = session.devices()}, session.run(choose_jobs(session))});
    if (session.has_lost_driver()) status = exit_unexpected;
  }
  (format == "text" ? print_text : format == "markdown" ? print_markdown : print_json)(feature_table(runs));

  if (!files.empty()) return exit_as_expected;
  for (const TestResult& test : runs.front().tests) {
    if (test.expected) continue;
    fmt::print(stderr, "clexact: {} was not as expected; replay: {}\n", test.test, printable(test.replay));
    status = std::max(status, get_exit_status(test));
  }
  return status;
}

int show_features(const Arguments& arguments) {
  RunOptions options{.settings = {.tier = Tier::smoke, .unclaimed = true}};
  return run_and_record_error(options, [&] { return parse_and_show_features(arguments, options); });
}

const Subcommand features("features", "Show what each device claims and what it really does", show_features);

}  // namespace
}  // namespace clexact
