#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <map>

#include "fixtures/isolation/process.h"
#include "fixtures/outcomes/results.h"
#include "fixtures/text/text.h"
#include "tests/support/program.h"

namespace clexact {

// Runs clexact_probe in a folder of its own, where the fake driver is the only one registered.
class ProbeTest : public testing::Test {
 protected:
  ProbeTest() { write("vendors/fake.icd", fake_icd()); }

  static std::string fake_icd() { return binary_dir() / "libclexact_fake_icd.so"; }
  std::filesystem::path path(const std::string& name) const { return scratch_.path() / "my tést" / name; }
  void write(const std::string& name, const std::string& text) const { write_text_file(path(name), text); }
  std::string read(const std::string& name) const { return read_text_file(path(name), 1 << 24); }

  Finished in_folder(const std::string& command) const {
    return shell(
        fmt::format("cd {} && unset OCL_ICD_FILENAMES && export OCL_ICD_VENDORS=\"$PWD/vendors\" && {}",
                    shell_quoted(path("").string()), command));
  }

  // Leaves the results in `results`, by test name.
  Finished probe(const std::string& filter, const std::string& flags = "",
                 const std::string& variables = "") {
    std::filesystem::remove(path("results.jsonl"));
    Finished finished = in_folder(fmt::format("{} clexact_probe --results=results.jsonl --gtest_filter={} {}",
                                              variables, shell_quoted(filter), flags));
    results.clear();
    if (!std::filesystem::exists(path("results.jsonl"))) return finished;
    const Results file = read_results(path("results.jsonl"));
    header = file.header;
    for (const TestResult& result : file.tests) results[result.test] = result;
    return finished;
  }

  // Registers PoCL beside the fake driver.
  void register_pocl() const {
    write("vendors/pocl.icd", read_text_file("/etc/OpenCL/vendors/pocl.icd", 4096));
  }

  const TestResult& result(const std::string& name) const { return results.at(name + "/fake_card"); }

  RunHeader header;
  std::map<std::string, TestResult> results;

 private:
  ScratchFolder scratch_;
};

// The start of a manifest for the fake driver. Entries start at line 5.
inline const std::string fake_manifest = "format = 1\n[driver]\nplatform = 'Fake'\nversion = '1.*'\n";

inline std::string make_entry(const std::string& tests, const std::string& outcome,
                              const std::string& more = "") {
  return fmt::format("[[fault]]\nreason = 'a known cause'\ntests = ['{}']\noutcome = '{}'\n{}\n", tests,
                     outcome, more);
}

// A script that starts the command, sends it the signal once it has written a process's number to the file
// `pid`, and succeeds if that process ends too.
inline std::string interrupted(const std::string& command, const std::string& signal) {
  return fmt::format(R"sh(
      rm -f pid
      env --default-signal=INT {} &
      until [ -s pid ]; do kill -0 $! || exit 1; sleep 0.02; done
      kill -s {} $!; wait
      for try in $(seq 500); do
        grep -qs '^State:.[^Z]' /proc/$(cat pid)/status || exit 0
        sleep 0.02
      done
      kill -s KILL $(cat pid); exit 1)sh",
                     command, signal);
}

inline testing::AssertionResult ended(const Finished& finished, int status, const std::string& saying = "") {
  if (finished.status == status) return contains(finished.output, saying);
  return testing::AssertionFailure() << "the status is " << finished.status << ", after:\n"
                                     << finished.output;
}

}  // namespace clexact
