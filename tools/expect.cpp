#include <fmt/core.h>

#include "fixtures/expect/proposal.h"
#include "fixtures/manifests/manifests.h"
#include "fixtures/text/output_files.h"
#include "fixtures/text/text.h"
#include "tools/command_line.h"

namespace clexact {
namespace {

constexpr std::size_t most_notes = 40;

int expect(const Arguments& arguments) {
  std::vector<std::string> paths;
  std::string filter;
  std::string device;
  bool should_write = false;
  ProposalOptions options{.expectations = environment_value("CLEXACT_EXPECTATIONS")};
  CommandLine line(
      "clexact expect", "Proposes the smallest change to the manifests that explains a run.",
      "Exit status: 0 the manifests explain the run, 1 they do not yet, 2 could not propose or write.");
  line.option("results", paths, "Results files, or folders of them");
  line.require("results");
  line.flag("--write", should_write, "Apply the change");
  line.option("--reason", options.wording.reason, "The root cause, for every new entry");
  line.option("--link", options.wording.link, "A tracker's address, likewise");
  line.option("--spec", options.wording.spec, "The anchor in the specification, likewise");
  line.option("--filter", filter, "Look only at these tests, named as for --gtest_filter");
  line.option("--device", device, "A glob: look only at these devices");
  line.flag("--inherit", options.inherit, "Start a new driver's manifest as a copy of the nearest one");
  line.option("--expectations", options.expectations, "The folder of manifests (default: the shipped ones)");
  line.parse(arguments);
  options.wording.reason = trimmed(options.wording.reason);
  if (lower_case(options.expectations) == "off")
    throw UsageError("--expectations=off leaves nothing to change");

  MergedResults results = merge_results(paths);
  if (!device.empty()) keep_devices(results, device);
  if (!filter.empty()) {
    require_matching_tests(filter, {&results});
    keep_tests(results, filter);
  }
  if (results.columns.empty()) throw UsageError("no test in the results is selected");
  // Held from reading the manifests until they are replaced, so that two commands apply one after the other.
  std::optional<FileLock> lock;
  if (should_write) {
    const std::filesystem::path manifests =
        std::filesystem::canonical(locate_manifests(options.expectations));
    lock.emplace(is_directory(manifests) ? manifests : manifests.parent_path(), std::chrono::minutes(1));
  }
  const Proposal proposal = propose(results, options);

  for (const EditedFile& file : proposal.files) fmt::print("{}", file.unified_diff());
  std::fflush(stdout);
  for (std::size_t i = 0; i < std::min(proposal.left.size(), most_notes); ++i) {
    fmt::print(stderr, "\n{}\n", printable(proposal.left[i]));
  }
  if (proposal.left.size() > most_notes)
    fmt::print(stderr, "\nand {} more\n", proposal.left.size() - most_notes);
  const bool lacks_reason = proposal.added > 0 && options.wording.reason.empty();
  if (should_write && lacks_reason) {
    throw UsageError(
        "nothing was written, since a new entry needs --reason; --filter takes one cause at a time");
  }
  if (should_write) save_files(proposal.files);
  if (proposal.files.empty()) {
    fmt::print(stderr, "No change is proposed.\n");
  } else {
    fmt::print(stderr, "\nEntries: {} new, {} narrowed, {} removed. {}\n", proposal.added, proposal.narrowed,
               proposal.removed,
               should_write   ? "Written."
               : lacks_reason ? "Apply this with --write and --reason."
                              : "Apply this with --write.");
  }
  return proposal.left.empty() && (should_write || proposal.files.empty()) ? exit_as_expected
                                                                           : exit_unexpected;
}

const Subcommand expect_command("expect", "Propose the change to the manifests that explains a run", expect);

}  // namespace
}  // namespace clexact
