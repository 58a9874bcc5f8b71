#include "tools/run_tests.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "fixtures/text/text.h"
#include "tools/bridge.h"
#include "tools/command_line.h"
#include "tools/gtest_setup.h"

namespace clexact {
namespace {

std::string help_footer() {
  std::string footer = "Subcommands, each with its own --help:\n";
  for (const Subcommand* subcommand : subcommands()) {
    footer += fmt::format("  {:<10}{}\n", subcommand->name, subcommand->summary);
  }
  return footer +
         "\nTests are named Area.subject/device. GoogleTest's flags work too: --gtest_filter='*.sin_f32*',\n"
         "--gtest_list_tests, --gtest_output=xml:FILE, --gtest_repeat=N and others.\n"
         "Exit status: 0 all as expected, 1 something was not, 2 could not run.";
}

int parse_and_run(int argc, char** argv, RunOptions& options) {
  Arguments ours;
  Arguments theirs;
  for (char** argument = argv + 1; argument != argv + argc; ++argument) {
    (is_gtest_flag(*argument) ? theirs : ours).emplace_back(*argument);
  }
  bool wants_version = false;
  int skip_status = -1;
  CommandLine line("clexact",
                   "Runs OpenCL conformance tests on every device, and judges the results against MPFR.",
                   help_footer());
  line.run_options(options);
  line.option("--skip-status", skip_status,
              "The exit status if every test was skipped (default: 2, or 0 for a shard)");
  line.flag("--version", wants_version, "Print the version and the commit");
  line.parse(ours);
  if (wants_version) {
    fmt::print("clexact {}\n", build_version);
    return exit_as_expected;
  }
  if (ignores_environment(ours)) ignore_gtest_variables();
  start_gtest(argv[0], theirs, options);
  const GtestReport report(options.results);
  // Whether a whole sharded run checked anything is for `clexact report` to say.
  const bool is_shard = options.shard_count > 1 || !options.gtest_shard.empty();
  if (skip_status < 0) skip_status = is_shard ? exit_as_expected : exit_could_not_run;

  Session session(options);
  const std::vector<Job> jobs = session.select(GTEST_FLAG_GET(filter));
  GTEST_FLAG_SET(filter, "*");  // it has been applied
  const int status = run_in_googletest(session, jobs, skip_status);
  report.require_complete();
  return status;
}

}  // namespace

int run_tests(int argc, char** argv) {
  RunOptions options;
  return run_and_record_error(options, [&] { return parse_and_run(argc, argv, options); });
}

}  // namespace clexact
