#include <fmt/core.h>

#include <cstdio>

#include "fixtures/isolation/process.h"
#include "fixtures/run/progress_line.h"
#include "fixtures/text/text.h"
#include "tools/run_tests.h"
#include "tools/subcommand.h"

namespace clexact {
namespace {

int dispatch(int argc, char** argv) {
  const Arguments arguments(argv + 1, argv + argc);
  if (arguments.empty() || arguments.front().starts_with('-')) return run_tests(argc, argv);
  std::vector<std::string> names;
  for (const Subcommand* subcommand : subcommands()) {
    if (subcommand->name == lower_case(arguments.front()))
      return subcommand->run({arguments.begin() + 1, arguments.end()});
    names.push_back(subcommand->name);
  }
  throw UsageError(fmt::format("unknown subcommand '{}'; the nearest is '{}', and --help lists them all",
                               arguments.front(), nearest_word(arguments.front(), names)));
}

}  // namespace
}  // namespace clexact

int main(int argc, char** argv) {
  using namespace clexact;
  set_signal_dispositions();
  try {
    const int status = dispatch(argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      throw UsageError("cannot write to standard output");
    return status;
  } catch (const std::exception& error) {
    clear_progress();
    std::fflush(stdout);
    std::fprintf(stderr, "clexact: %s\n", printable(error.what()).c_str());
    return exit_could_not_run;
  }
}
