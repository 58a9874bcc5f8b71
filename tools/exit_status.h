#pragma once

#include "fixtures/outcomes/results.h"
#include "tools/subcommand.h"

namespace clexact {

// What one result asks of the exit status. A command's status is the largest over its results.
inline int get_exit_status(const TestResult& result) {
  if (result.outcome == Outcome::harness_error) return exit_could_not_run;
  return result.expected ? exit_as_expected : exit_unexpected;
}

}  // namespace clexact
