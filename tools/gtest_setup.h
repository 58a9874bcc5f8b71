#pragma once

// GoogleTest's own flags, variables and report. It checks few of them, and exits with status 1 when it does.

#include <optional>
#include <string>

#include "fixtures/run/options.h"
#include "fixtures/text/output_files.h"
#include "tools/subcommand.h"

namespace clexact {

// GoogleTest answers --help, and any flag of its own that it does not know, with its help and a green run.
// So ours are parsed first, and it sees only these.
bool is_gtest_flag(const std::string& argument);

// Undoes what the GTEST_ variables, and Bazel's equivalents, have set. Call it before start_gtest.
void ignore_gtest_variables();

// Initialises GoogleTest, and puts its shard and its repeat count into `options`. Throws UsageError.
void start_gtest(char* program, Arguments arguments, RunOptions& options);

// The file that --gtest_output names. Members throw UsageError.
class GtestReport {
 public:
  // Empties it, so that a run which cannot start leaves no earlier report. Throws if it is `results_path`, is
  // in use, or holds anything but such a report.
  explicit GtestReport(const std::string& results_path);

  // GoogleTest does not look at whether its writes succeed.
  void require_complete() const;

 private:
  std::string path_;  // empty if there is none, or GoogleTest chooses a new name
  std::optional<FileLock> lock_;
};

}  // namespace clexact
