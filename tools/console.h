#pragma once

#include <chrono>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "fixtures/run/session.h"

namespace clexact {

// Prints a run in GoogleTest's manner, but a long one shows only what was not expected.
class Console {
 public:
  Console(const Session& session, std::size_t test_count);
  void add(const Job& job, const TestResult& result);
  void print_summary() const;

 private:
  struct Tally {
    int passed = 0;
    int skipped = 0;
    int known = 0;
    int unexpected = 0;
    int unclaimed_passed = 0;
    int unclaimed_failed = 0;
    std::uint64_t checked = 0;
    bool shown_missing = false;
  };

  void print_caveats(std::size_t ended_count) const;

  const Session& session_;
  std::size_t test_count_;
  bool shows_every_test_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  std::map<const DeviceInfo*, Tally> tallies_;
  std::vector<std::string> unexpected_;
  std::set<std::string> warnings_;
  bool has_run_any_ = false;  // that was not skipped
};

}  // namespace clexact
