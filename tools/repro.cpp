#include <fmt/core.h>

#include "fixtures/repro/reproduce.h"
#include "fixtures/run/progress_line.h"
#include "fixtures/text/text.h"
#include "tools/command_line.h"

namespace clexact {
namespace {

namespace fs = std::filesystem;

// Never one that exists, which may hold someone's edits.
fs::path new_folder(const fs::path& parent, const Job& job) {
  const std::string stem = fmt::format("repro-{}-{}", job.test->name(), job.device->name);
  if (!parent.empty()) fs::create_directories(parent);
  fs::path folder = parent / stem;
  for (int next = 2; fs::exists(folder) || !fs::create_directory(folder); ++next)
    folder = parent / fmt::format("{}-{}", stem, next);
  return folder;
}

int repro(const Arguments& arguments) {
  RunOptions options;
  std::string filter;
  std::string parent;
  CommandLine line(
      "clexact repro", "Writes a small C program and a bug report for each failure, expected or not.",
      "Exit status: 0 every failure has a program that was seen to fail, 1 one has not, 2 could not run.");
  line.option("filter", filter, "The tests, named as for --gtest_filter");
  line.require("filter");
  line.option("--output", parent, "Where to make the folders (default: the current one)");
  line.run_options(options);
  line.parse(arguments);
  if (options.in_process || !options.results.empty() || !options.settings.dump_dir.empty()) {
    throw UsageError(
        "repro runs tests many times over in workers, so it takes no --in-process, --results or --dump");
  }

  std::size_t written = 0;
  bool all_confirmed = true;
  const std::vector<std::string> problems =
      reproduce_failures(options, filter, [&](const Reproducer& reproducer) {
        const fs::path folder = new_folder(parent, reproducer.job);
        for (const auto& [name, text] : reproducer.program.files) write_text_file(folder / name, text);
        write_text_file(folder / "report.md", bug_report(reproducer));
        const bool is_confirmed = reproducer.status == Reproducer::Status::confirmed;
        const char* caveat = reproducer.knows_right_answer ? "" : "; it knows only the wrong answer";
        clear_progress();
        fmt::print(
            "{}: {}, {}\n", folder.string(), name_of(reproducer.outcome),
            is_confirmed ? fmt::format("confirmed{}", caveat) : "not confirmed: " + reproducer.trouble);
        std::fflush(stdout);
        all_confirmed &= is_confirmed;
        ++written;
      });
  if (!problems.empty()) throw UsageError(problems.front());
  if (written == 0) fmt::print("No selected test fails, so there is nothing to reproduce.\n");
  return all_confirmed ? exit_as_expected : exit_unexpected;
}

const Subcommand repro_command("repro", "Write a C reproducer and a bug report for each failure", repro);

}  // namespace
}  // namespace clexact
