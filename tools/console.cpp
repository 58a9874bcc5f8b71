#include "tools/console.h"

#include <fmt/format.h>

#include <utility>

#include "fixtures/outcomes/run_conditions.h"
#include "fixtures/run/progress_line.h"
#include "fixtures/run/replay.h"
#include "fixtures/text/text.h"

namespace clexact {
namespace {

constexpr std::size_t short_run = 40;  // tests

std::string tests(std::size_t count) {
  return fmt::format("{} test{}", count, count == 1 ? "" : "s");
}

std::string measurements(const TestResult& result) {
  const Findings& findings = result.findings;
  std::string text = fmt::format("{:.0f} ms, {} checked", result.seconds * 1000, findings.checked);
  if (findings.max_ulp)
    text += fmt::format(fmt::runtime(*findings.max_ulp < 1e9 ? ", worst {:.3f} ulp" : ", worst {:.3e} ulp"),
                        *findings.max_ulp);
  if (!findings.worst_input.empty()) text += fmt::format(" at {}", fmt::join(findings.worst_input, ", "));
  for (const auto& [name, answer] : findings.facts) text += fmt::format(", {}: {}", name, answer);
  return text;
}

void say(std::string_view tag, const std::string& text) {
  clear_progress();
  fmt::print("{}{}\n", tag, printable(text));
  std::fflush(stdout);
}

}  // namespace

Console::Console(const Session& session, std::size_t test_count)
    : session_(session),
      test_count_(test_count),
      shows_every_test_(session.options().verbose || test_count <= short_run) {
  say("[==========] ",
      fmt::format("Running {} in the {} tier.", tests(test_count), name_of(session.options().settings.tier)));
}

void Console::add(const Job& job, const TestResult& result) {
  Tally& tally = tallies_[job.device];
  tally.checked += result.findings.checked;
  warnings_.insert(result.findings.warnings.begin(), result.findings.warnings.end());
  has_run_any_ |= result.outcome != Outcome::skip;
  const RunOptions& options = session_.options();
  if (!result.expected) {
    ++tally.unexpected;
    const std::string_view outcome =
        result.outcome == Outcome::pass ? "unexpected pass" : name_of(result.outcome);
    unexpected_.push_back(fmt::format("{} ({})", result.test, outcome));
    // A lost device gives the same answer for each of its tests.
    if (result.outcome == Outcome::missing && std::exchange(tally.shown_missing, true) && !shows_every_test_)
      return;
    say("[ RUN      ] ", result.test + "\n" + explain(options, job, result));
    say("[  FAILED  ] ", fmt::format("{} ({}, {})", result.test, outcome, measurements(result)));
    return;
  }
  const bool is_known = result.outcome != Outcome::pass && result.outcome != Outcome::skip;
  const bool was_trial = !result.findings.unclaimed.empty() && result.outcome != Outcome::skip;
  if (was_trial) {
    ++(is_known ? tally.unclaimed_failed : tally.unclaimed_passed);
  } else {
    ++(is_known ? tally.known : result.outcome == Outcome::pass ? tally.passed : tally.skipped);
  }
  if (!shows_every_test_) return;
  if (result.outcome == Outcome::pass) {
    say("[       OK ] ",
        fmt::format("{} ({}{})", result.test, was_trial ? "unclaimed, " : "", measurements(result)));
  } else {
    const std::string kind =
        is_known ? fmt::format("{} {}: ", was_trial ? "unclaimed" : "expected", name_of(result.outcome)) : "";
    say("[  SKIPPED ] ", fmt::format("{} ({}{})", result.test, kind, result.reason));
  }
  if (const std::string details = options.verbose ? explain(options, job, result) : ""; !details.empty()) {
    say("", details);
  }
}

void Console::print_caveats(std::size_t ended_count) const {
  for (const std::string& warning : warnings_) say("[ WARNING  ] ", warning);
  for (const DriverProblem& problem : session_.driver_problems()) {
    if (!problem.is_failure) continue;
    say(problem.fails_the_run() ? "[  FAILED  ] " : "[ WARNING  ] ",
        fmt::format("{} failed to load, and was not tested", problem.icd));
  }
  if (const std::string narrowing = describe_narrowing(session_.get_header()); !narrowing.empty())
    say("[ NARROWED ] ", narrowing);
  if (ended_count < test_count_)
    say("[ WARNING  ] ", fmt::format("the run was cut short, before {}", tests(test_count_ - ended_count)));
  if (ended_count > 0 && !has_run_any_)
    say("[ WARNING  ] ", "every test was skipped, so nothing was checked");
}

void Console::print_summary() const {
  std::size_t passed = 0;
  std::size_t skipped = 0;
  for (const auto& [device, tally] : tallies_) {
    say("[----------] ",
        fmt::format("{}: {} passed, {} skipped, {} failed as expected, {} unexpected; {} results checked",
                    device->name, tally.passed, tally.skipped, tally.known, tally.unexpected, tally.checked));
    if (tally.unclaimed_passed + tally.unclaimed_failed > 0) {
      say("             ", fmt::format("of the unclaimed, {} passed and {} did not", tally.unclaimed_passed,
                                       tally.unclaimed_failed));
    }
    say("             ", fmt::format("driver {}; manifest: {}", device->claims.driver_version,
                                     session_.manifest_note(*device)));
    passed += static_cast<std::size_t>(tally.passed + tally.unclaimed_passed);
    skipped += static_cast<std::size_t>(tally.skipped + tally.known + tally.unclaimed_failed);
  }
  print_caveats(passed + skipped + unexpected_.size());
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - started_;
  say("[==========] ",
      fmt::format("{} ran in {:.1f} s.", tests(passed + skipped + unexpected_.size()), elapsed.count()));
  say("[  PASSED  ] ", tests(passed) + ".");
  if (skipped > 0) say("[  SKIPPED ] ", tests(skipped) + ".");
  if (unexpected_.empty()) return;
  say("[  FAILED  ] ", tests(unexpected_.size()) + ", listed below:");
  const std::size_t listed = shows_every_test_ ? unexpected_.size() : std::min(unexpected_.size(), short_run);
  for (std::size_t i = 0; i < listed; ++i) say("[  FAILED  ] ", unexpected_[i]);
  if (listed < unexpected_.size())
    say("[  FAILED  ] ", fmt::format("and {} more", unexpected_.size() - listed));
}

}  // namespace clexact
