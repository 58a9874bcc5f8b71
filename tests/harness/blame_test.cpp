// An error of the harness is never the driver's, and a known failure hides no other.

#include <sqlite3.h>

#include "tests/harness/probe.h"

namespace clexact {
namespace {

class Blame : public ProbeTest {
 protected:
  Finished run(const std::string& entries, const std::string& test, const std::string& flags = "") {
    write("known/1.toml", fake_manifest + entries);
    return probe(test + "/*", "--expectations=known " + flags);
  }

  Finished run_full_sweep(const std::string& flags) {
    return probe("Arithmetic.add_f32_noopt/*", "--tier=full --widths=1 " + flags, "OCL_ICD_VENDORS=pocl.icd");
  }
};

TEST_F(Blame, GoogleTestFlagsDoNotTurnAFailureIntoACrash) {
  for (const char* flag :
       {"--gtest_break_on_failure", "--gtest_throw_on_failure", "--gtest_throw_on_failure --in-process"}) {
    EXPECT_TRUE(ended(run(make_entry("Probe.wrong", "wrong"), "Probe.wrong", flag), 0)) << flag;
    EXPECT_EQ(result("Probe.wrong").outcome, Outcome::wrong);
  }
  EXPECT_TRUE(ended(run("", "Probe.wrong", "--gtest_throw_on_failure"), 1, "second problem"));
}

TEST_F(Blame, NoManifestExcusesAnErrorOfTheHarness) {
  for (const std::string test : {"Probe.out_of_memory", "Mixed.internal_error"}) {
    EXPECT_TRUE(ended(run(make_entry(test, "crash"), test), 2, "harness_error"));
    EXPECT_FALSE(result(test).expected);
    EXPECT_TRUE(ended(in_folder("clexact_probe expect results.jsonl --expectations=known"), 1,
                      "no entry can excuse this"));
  }
  EXPECT_TRUE(
      ended(run(make_entry("Probe.out_of_memory", "harness_error"), "Probe.pass"), 2, "unknown outcome"));
}

TEST_F(Blame, AStaleWitnessIsAnErrorOfTheHarness) {
  EXPECT_TRUE(ended(run(make_entry("Math.fabs_f32", "wrong", "witnesses = ['x=1 y=2']"), "Math.fabs_f32"), 2,
                    "no witness fits"));
  EXPECT_EQ(result("Math.fabs_f32").outcome, Outcome::harness_error);
}

TEST_F(Blame, ALockedLedgerIsNoTimeout) {
  std::filesystem::create_directory(path("ledger"));
  sqlite3* holder = nullptr;
  ASSERT_EQ(sqlite3_open(path("ledger/ledger-1.sqlite").c_str(), &holder), SQLITE_OK);
  ASSERT_EQ(sqlite3_exec(holder, "BEGIN EXCLUSIVE", nullptr, nullptr, nullptr), SQLITE_OK);
  // The timeout is shorter than the wait for the lock.
  const Finished finished = run_full_sweep("--ledger=ledger --timeout=4.5");
  sqlite3_close(holder);
  EXPECT_TRUE(ended(finished, 0, "database is locked"));
}

TEST_F(Blame, ALedgerThatCannotBeWrittenIsReported) {
  EXPECT_TRUE(
      ended(run_full_sweep("--ledger=vendors/fake.icd/ledger"), 0, "[ WARNING  ] cannot use the ledger"));
  EXPECT_TRUE(ended(in_folder("clexact report results.jsonl"), 0, "cannot use the ledger"));
}

TEST_F(Blame, AKnownFailureDoesNotHideAnotherAtTheSameSite) {
  const std::string test = "Mixed.two_faults_at_one_site";
  const std::string first = make_entry(test, "wrong", "message = 'sum: gave 7*'");
  EXPECT_TRUE(ended(run(first, test), 1, "sum: gave 9"));
  EXPECT_EQ(result(test).failures.size(), 2U);
  EXPECT_TRUE(ended(run(first + make_entry(test, "wrong", "message = 'sum: gave 9*'"), test), 0));
}

TEST_F(Blame, AnUnclaimedFeatureDoesNotExcuseAnEarlierFailure) {
  EXPECT_TRUE(ended(run("", "Mixed.wrong_then_unclaimed"), 1, "sum: gave 7"));
}

TEST_F(Blame, AKnownCrashDoesNotHideAnEarlierFailure) {
  const std::string test = "Mixed.wrong_then_crash";
  EXPECT_TRUE(ended(run(make_entry(test, "crash"), test), 1, "sum: gave 7"));
  EXPECT_TRUE(ended(run(make_entry(test, "crash") + make_entry(test, "wrong"), test), 0));
}

}  // namespace
}  // namespace clexact
