#include "fixtures/report/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "fixtures/text/output_files.h"
#include "fixtures/text/text.h"
#include "tools/command_line.h"

namespace clexact {
namespace {

struct Output {
  const char* flag;
  const char* help;
  std::string (*make)(const Report&);
  std::string path;
};

// `--html *.jsonl` would take the first results file for the page.
void check_outputs(std::span<const Output> outputs) {
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    if (output->path.empty() || is_stream(output->path)) continue;
    if (filter_matches("*.jsonl:*.jsonl.gz", lower_case(output->path)) || is_results_file(output->path))
      throw UsageError(fmt::format("{}={} would replace a results file", output->flag, output->path));
    for (const Output& earlier : std::span(outputs.begin(), output)) {
      if (!earlier.path.empty() && is_same_file(earlier.path, output->path))
        throw UsageError(fmt::format("{} and {} both name {}", earlier.flag, output->flag, output->path));
    }
  }
}

void add_missing_labels(MergedResults& results, const std::vector<std::string>& lists) {
  for (const std::string& list : lists) {
    for (const std::string& item : split(list, ",")) {
      const std::string label = trimmed(item);
      if (std::ranges::none_of(results.columns,
                               [&](const Column& column) { return column.run.label == label; }))
        results.gaps.push_back(fmt::format("no results have the label '{}'", label));
    }
  }
}

int report(const Arguments& arguments) {
  Report report;
  std::vector<std::string> paths;
  std::vector<std::string> baseline;
  std::vector<std::string> required_labels;
  std::array outputs = {Output{"--html", "Write one page that works offline", html_page},
                        Output{"--markdown", "Write a summary for a CI page", markdown_summary},
                        Output{"--junit", "Write merged JUnit XML", junit_xml}};
  CommandLine line("clexact report", "Merges results files into a page, a summary and JUnit XML.",
                   "With no file to write, it prints the summary. The exit status is 0 once all is written.");
  line.option("results", paths, "Results files, or folders of them");
  line.require("results");
  line.option("--baseline", baseline, "Earlier results, to show what is new; may be repeated");
  for (Output& output : outputs) line.option(output.flag, output.path, output.help);
  line.option("--require-labels", required_labels, "Labels, joined by commas, that must each have results");
  line.option("--title", report.title, "The heading");
  line.parse(arguments);
  check_outputs(outputs);

  report.results = merge_results(paths);
  add_missing_labels(report.results, required_labels);
  if (!baseline.empty()) report.since_baseline = compare(merge_results(baseline), report.results);
  FileContents files;
  for (const Output& output : outputs) {
    if (!output.path.empty()) files.emplace_back(output.path, output.make(report));
  }
  replace_files(files);
  fmt::print("{}", files.empty() ? markdown_summary(report) : report.verdict() + "\n");
  return exit_as_expected;
}

const Subcommand report_command("report", "Write an HTML page, a Markdown summary and JUnit XML from results",
                                report);

}  // namespace
}  // namespace clexact
