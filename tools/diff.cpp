#include <fmt/core.h>

#include "fixtures/report/report.h"
#include "fixtures/text/text.h"
#include "tools/command_line.h"

namespace clexact {
namespace {

constexpr std::size_t lines_of_each_kind = 40;

MergedResults side(const std::string& path, const std::string& device) {
  MergedResults results = merge_results({path});
  if (!device.empty()) keep_devices(results, device);
  return results;
}

void keep_tests_of_both(MergedResults& before, MergedResults& now, const std::string& filter) {
  require_matching_tests(filter, {&before, &now});
  keep_tests(before, filter);
  keep_tests(now, filter);
  if (!before.columns.empty() || !now.columns.empty()) return;
  throw UsageError(fmt::format("the filter '{}' selects no test on either side", filter));
}

int diff(const Arguments& arguments) {
  std::string old_path;
  std::string new_path;
  std::string old_device;
  std::string new_device;
  std::string filter;
  bool shows_all = false;
  CommandLine line("clexact diff", "Compares two nights, drivers or devices.",
                   "Exit status: 0 no regression, 1 a regression or a missing test, 2 could not compare.");
  line.option("old", old_path, "A results file, or a folder of them");
  line.option("new", new_path, "Likewise");
  line.require("old");
  line.require("new");
  line.option("--old-device", old_device, "A glob: take only these devices from the old results");
  line.option("--new-device", new_device, "Likewise from the new ones");
  line.option("--filter", filter, "Compare only these tests, named as for --gtest_filter");
  line.flag("--all", shows_all,
            fmt::format("List every change, not only {} of each kind", lines_of_each_kind));
  line.parse(arguments);

  MergedResults before = side(old_path, old_device);
  MergedResults now = side(new_path, new_device);
  if (!filter.empty()) keep_tests_of_both(before, now, filter);
  Comparison comparison = compare(before, now);
  for (const std::string& line : now.narrowings) comparison.notes.push_back("narrowed: " + line);
  for (const std::string& line : now.warnings) comparison.notes.push_back("warning: " + line);
  fmt::print("{}", comparison_text(comparison, shows_all ? SIZE_MAX : lines_of_each_kind));
  if (comparison.has_regression()) return exit_unexpected;
  if (comparison.compared == 0)
    throw UsageError("no test has a result on both sides, so nothing was compared");
  return exit_as_expected;
}

const Subcommand diff_command("diff", "Compare two nights, drivers or devices", diff);

}  // namespace
}  // namespace clexact
