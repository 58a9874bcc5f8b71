#include <fmt/core.h>

#include "fixtures/farm/judge_night.h"
#include "fixtures/farm/slurm_jobs.h"
#include "fixtures/farm/submit.h"
#include "fixtures/text/text.h"
#include "tools/command_line.h"

namespace clexact {
namespace {

void check_flag(const std::string& flag) try {
  RunOptions options;
  CommandLine line("clexact farm", "");
  line.run_options(options);
  line.parse({"--no-env", flag});
} catch (const UsageError& error) {
  throw std::invalid_argument(error.what());
}

int run_farm(const Arguments& arguments) {
  std::string action;
  std::string path;
  bool waits = false;
  bool is_dry_run = false;
  CommandLine line("clexact farm", "Runs a night on a Slurm cluster.",
                   "submit FARM.toml  submits a job array for each pool, and a job that judges the night\n"
                   "report NIGHT      judges a night's folder, as that job does\n"
                   "Exit status: 0 submitted or green, 1 a pool was refused or red, 2 could not run.");
  line.option("action", action, "", {"submit", "report"});
  line.option("path", path, "The farm file, or the night's folder");
  line.require("action");
  line.require("path");
  line.flag("--wait", waits, "After submitting, wait for the verdict");
  line.flag("--dry-run", is_dry_run, "Print the commands and scripts, and submit nothing");
  line.parse(arguments);

  if (action == "report") {
    if (waits || is_dry_run) throw UsageError("--wait and --dry-run go with submit");
    return judge_night({std::filesystem::weakly_canonical(std::filesystem::absolute(path))})
               ? exit_as_expected
               : exit_unexpected;
  }
  CommandLine::check_variables();
  for (const char* variable : ignored_variables) {
    if (!environment_value(variable).empty())
      fmt::print(stderr, "clexact: the jobs ignore {}; only the farm file can narrow a night\n", variable);
  }
  const FarmChecks checks{all_cases(), check_flag};
  const Farm farm = read_farm(path, &checks);
  if (!is_dry_run) return submit_night(farm, path, waits) ? exit_as_expected : exit_unexpected;
  fmt::print("{}", describe_night(farm));
  return exit_as_expected;
}

const Subcommand farm_command("farm", "Run a night on a Slurm cluster", run_farm);

}  // namespace
}  // namespace clexact
