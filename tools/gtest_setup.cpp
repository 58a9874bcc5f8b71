#include "tools/gtest_setup.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "fixtures/isolation/process.h"
#include "fixtures/text/text.h"

namespace clexact {
namespace {

constexpr const char* shard_count_variable = "GTEST_TOTAL_SHARDS";
constexpr const char* shard_index_variable = "GTEST_SHARD_INDEX";

void clear_shard_variables() {
  unsetenv(shard_count_variable);
  unsetenv(shard_index_variable);
}

// K/N, counting from 1, or nothing.
std::string read_gtest_shard() {
  const std::string count_text = environment_value(shard_count_variable);
  const std::string index_text = environment_value(shard_index_variable);
  if (count_text.empty() && index_text.empty()) {
    clear_shard_variables();  // GoogleTest would read an empty one as 0
    return "";
  }
  const int count = parse_number<int>(count_text).value_or(-1);
  const int index = parse_number<int>(index_text).value_or(-1);
  if (index < 0 || index >= count) {
    throw UsageError(fmt::format("{0}='{1}' and {2}='{3}' must be whole numbers with 0 <= {0} < {2}",
                                 shard_index_variable, index_text, shard_count_variable, count_text));
  }
  return count == 1 ? "" : fmt::format("{}/{}", index + 1, count);
}

std::string get_report_path() {
  const std::string flag = GTEST_FLAG_GET(output);
  if (flag.empty()) return "";
  const std::string format = flag.substr(0, flag.find(':'));
  if (format != "xml" && format != "json")
    throw UsageError(fmt::format("--gtest_output writes xml or json, not '{}'", format));
  if (flag == format) return "test_detail." + format;
  return flag.ends_with('/') ? "" : flag.substr(format.size() + 1);
}

bool is_blank_or_test_report(const std::string& path) {
  const std::string start = trimmed(read_file_start(path, 256));
  return start.empty() || (start.starts_with('<') && start.contains("<testsuite")) ||
         start.starts_with("{\n  \"tests\":");
}

}  // namespace

bool is_gtest_flag(const std::string& argument) {
  constexpr std::string_view switches =
      "also_run_disabled_tests:break_on_failure:brief:catch_exceptions:fail_fast:list_tests:print_time:"
      "print_utf8:recreate_environments_when_repeating:shuffle:throw_on_failure";
  constexpr std::string_view valued =
      "color=*:filter=*:flagfile=*:output=*:random_seed=*:repeat=*:stack_trace_depth=*";
  constexpr std::string_view prefix = "--gtest_";
  if (!argument.starts_with(prefix)) return false;
  const std::string flag = argument.substr(prefix.size());
  return filter_matches(switches, flag.substr(0, flag.find('='))) || filter_matches(valued, flag);
}

void ignore_gtest_variables() {
  clear_shard_variables();
  GTEST_FLAG_SET(filter, "*");
  GTEST_FLAG_SET(output, "");
  GTEST_FLAG_SET(repeat, 1);
  GTEST_FLAG_SET(fail_fast, false);
  GTEST_FLAG_SET(break_on_failure, false);
  GTEST_FLAG_SET(throw_on_failure, false);
}

void start_gtest(char* program, Arguments arguments, RunOptions& options) {
  std::vector<char*> argv = {program};
  for (std::string& argument : arguments) argv.push_back(argument.data());
  int argc = static_cast<int>(argv.size());
  argv.push_back(nullptr);
  testing::InitGoogleTest(&argc, argv.data());
  if (GTEST_FLAG_GET(list_tests)) {  // a listing writes no results
    options.results.clear();
    options.resume = false;
  }
  if (argc > 1) throw UsageError(fmt::format("GoogleTest does not accept {}", argv[1]));
  if (GTEST_FLAG_GET(repeat) == 0) throw UsageError("--gtest_repeat=0 would run no test");
  options.repeat_count = std::max(GTEST_FLAG_GET(repeat), 1);  // a negative count has no end
  options.gtest_shard = read_gtest_shard();
}

GtestReport::GtestReport(const std::string& results_path)
    : path_(is_worker_process() ? "" : get_report_path()) {
  if (path_.empty()) return;
  if (is_stream(path_)) {
    // A write now shows whether the device takes any.
    if (!std::filesystem::is_fifo(path_)) replace_files({{path_, "\n"}});
    path_.clear();
    return;
  }
  if (!results_path.empty() && is_same_file(path_, results_path))
    throw UsageError(fmt::format("--gtest_output and --results both name {}", path_));
  lock_.emplace(path_, std::chrono::seconds(1));
  if (!is_blank_or_test_report(path_))
    throw UsageError(fmt::format("--gtest_output would replace {}, which is not a test report", path_));
  write_text_file(path_, "\n");
}

void GtestReport::require_complete() const {
  if (path_.empty()) return;
  const std::string text = read_text_file(path_, SIZE_MAX);
  if (!text.ends_with("</testsuites>\n") && !text.ends_with("\n}\n"))
    throw UsageError(fmt::format("cannot write all of {}; the disk may be full", path_));
}

}  // namespace clexact
