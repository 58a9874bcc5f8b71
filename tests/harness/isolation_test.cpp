#include "tests/harness/probe.h"

namespace clexact {
namespace {

using Isolation = ProbeTest;

TEST_F(Isolation, EachEndingGivesItsOutcomeAndCostsOneTest) {
  const Finished run = probe("Probe.*", "--jobs=1");
  EXPECT_TRUE(ended(run, 2, "fake_card: 5 passed, 1 skipped, 0 failed as expected, 8 unexpected"));
  const std::vector<std::tuple<std::string, Outcome, std::string>> failures = {
      {"idle", Outcome::harness_error, "checked no result"},
      {"wrong", Outcome::wrong, "second problem"},
      {"wrong_then_skip", Outcome::wrong, "Failed"},
      {"api_error", Outcome::api_error, "clGetDeviceInfo gave CL_INVALID_VALUE"},
      {"build", Outcome::crash, "SIGABRT (signal 6) during build"},
      {"signal", Outcome::crash, "SIGSEGV"},
      {"exit", Outcome::crash, "exited with status 0"},
      {"out_of_memory", Outcome::harness_error, "clexact ran out of memory"}};
  for (const auto& [subject, outcome, text] : failures) {
    const TestResult& failed = result("Probe." + subject);
    EXPECT_EQ(failed.outcome, outcome) << subject;
    EXPECT_FALSE(failed.expected) << subject;
    EXPECT_TRUE(contains(failed.failures.back().text, text));
    EXPECT_TRUE(contains(run.output, text));
  }
  EXPECT_EQ(result("Probe.build").driver_output, "fake compiler: assertion failed");
  EXPECT_EQ(result("Probe.skip").reason, "no such feature");
  EXPECT_EQ(result("Probe.needs_rounding").outcome, Outcome::pass);
  EXPECT_LT(result("Probe.flood").driver_output.size(), 10'000U);
  EXPECT_TRUE(result("Probe.flood").driver_output.ends_with("noise 49999"));
}

TEST_F(Isolation, DriverOutputCannotSteerTheTerminal) {
  const Finished run = probe("Probe.flood/*", "--verbose");
  EXPECT_TRUE(ended(run, 0, "noise 49999"));
  EXPECT_EQ(run.output.find('\x1b'), std::string::npos);
}

TEST_F(Isolation, OnlyProgressRestartsTheTimeout) {
  EXPECT_TRUE(ended(probe("Slow.hang/*:Slow.endless_flood/*:Slow.steady/*:Throng.*", "--timeout=2 --jobs=3"),
                    1, "51 passed, 0 skipped, 0 failed as expected, 2 unexpected"));
  EXPECT_EQ(result("Slow.hang").outcome, Outcome::timeout);
  EXPECT_EQ(result("Slow.hang").phase, "launch");
  EXPECT_EQ(result("Slow.endless_flood").outcome, Outcome::timeout);
}

TEST_F(Isolation, ALostDeviceEndsItsOwnTestsAsMissing) {
  const Finished run =
      probe("Slow.loses_device/*:Throng.*",
            "--timeout=3 --jobs=1 --on-device-lost='echo $CLEXACT_LOST_DEVICE >>resets'", "FAKE_LOST=lost");
  EXPECT_TRUE(ended(run, 1, "the device was lost: clCreateContext gave CL_DEVICE_NOT_AVAILABLE"));
  EXPECT_EQ(result("Slow.loses_device").outcome, Outcome::timeout);
  EXPECT_EQ(result("Throng.pass49").outcome, Outcome::missing);
  EXPECT_EQ(read("resets"), "fake_card\n");
}

TEST_F(Isolation, TheResetCommandBringsADeviceBack) {
  const Finished run = probe("Slow.loses_device/*:Throng.*",
                             "--timeout=3 --jobs=1 --on-device-lost='rm lost'", "FAKE_LOST=lost");
  EXPECT_TRUE(ended(run, 1, "50 passed, 0 skipped, 0 failed as expected, 1 unexpected"));
}

TEST_F(Isolation, OtherDevicesGoOnBesideALostOne) {
  register_pocl();
  write("lost", "");
  const Finished run = probe("Throng.*", "", "FAKE_LOST=lost");
  EXPECT_TRUE(ended(run, 1, "pocl_cpu: 50 passed"));
  EXPECT_EQ(result("Throng.pass0").outcome, Outcome::missing);
}

TEST_F(Isolation, ADeviceWithRoomForOneContextIsNotLost) {
  write("lock", "");
  EXPECT_TRUE(ended(probe("Throng.*:Sweeps.*", "--jobs=4 --tier=full", "FAKE_EXCLUSIVE=lock PROBE_FOLDER=."),
                    0, "53 passed"));
}

TEST_F(Isolation, ADeviceIsResetOnlyOnceNoWorkerHasItOpen) {
  write("open", "");
  const Finished run =
      probe("Loss.*:Throng.*", "--timeout=3 --jobs=2 --on-device-lost='flock --nonblock open rm lost'",
            "FAKE_LOST=lost FAKE_OPEN=open");
  EXPECT_TRUE(ended(run, 1, "51 passed, 0 skipped, 0 failed as expected, 1 unexpected"));
}

TEST_F(Isolation, ADeviceThatFailsEveryCallIsResetOrLost) {
  write("broken", "");
  EXPECT_TRUE(ended(probe("Buffers.*", "--jobs=1", "FAKE_BROKEN=broken"), 1,
                    "the device was lost: clCreateBuffer gave CL_OUT_OF_RESOURCES"));
  EXPECT_EQ(result("Buffers.use31").outcome, Outcome::api_error);
  EXPECT_EQ(result("Buffers.use32").outcome, Outcome::missing);
  EXPECT_TRUE(ended(probe("Buffers.*", "--jobs=1 --on-device-lost='rm broken'", "FAKE_BROKEN=broken"), 1,
                    "8 passed, 0 skipped, 0 failed as expected, 32 unexpected"));
}

TEST_F(Isolation, AWorkerThatCannotBeKilledIsLeftBehind) {
  write("gate/open", "");
  const Finished run = probe("Slow.unkillable/*:Throng.*", "--timeout=3 --jobs=1", "PROBE_GATE=gate");
  if (!std::filesystem::exists(path("gate/held"))) GTEST_SKIP() << "this system does not allow ptrace";
  EXPECT_TRUE(ended(run, 1, "50 passed, 0 skipped, 0 failed as expected, 1 unexpected"));
  EXPECT_EQ(result("Slow.unkillable").outcome, Outcome::timeout);
  EXPECT_TRUE(contains(run.output, "and could not be killed"));
}

struct Misdeed {
  std::string name;
  Outcome outcome;
  std::string saying;

  friend std::ostream& operator<<(std::ostream& out, const Misdeed& misdeed) { return out << misdeed.name; }
};

class Survival : public ProbeTest, public testing::WithParamInterface<Misdeed> {
 protected:
  Finished run_with_misdeed(const std::string& phase, const std::string& filter) {
    return probe(filter, GetParam().outcome == Outcome::timeout ? "--jobs=1 --timeout=3" : "--jobs=1",
                 fmt::format("FAKE_MISDEED={} FAKE_DURING={}", GetParam().name, phase));
  }
};

TEST_P(Survival, AtDiscoveryItCostsOneDriver) {
  register_pocl();
  const Finished run = run_with_misdeed("discovery", "Probe.pass/*");
  const bool is_harmless = GetParam().outcome == Outcome::pass;
  EXPECT_TRUE(ended(run, is_harmless ? 0 : 1, "pocl_cpu: 1 passed"));
  EXPECT_TRUE(
      contains(run.output, is_harmless ? "fake_card: 1 passed" : GetParam().saying + " during discovery"));
  EXPECT_EQ(header.driver_problems.size(), is_harmless ? 0U : 1U);
}

TEST_P(Survival, LaterItCostsOneTest) {
  for (const std::string phase : {"build", "launch", "teardown"}) {
    const Finished run = run_with_misdeed(phase, "Driver.launch/*:Throng.pass?/*");
    const bool is_harmless = GetParam().outcome == Outcome::pass;
    EXPECT_TRUE(ended(run, is_harmless ? 0 : 1, is_harmless ? "11 passed" : "10 passed")) << phase;
    EXPECT_TRUE(contains(run.output, GetParam().saying)) << phase;
    EXPECT_EQ(result("Driver.launch").outcome, GetParam().outcome) << phase;
    EXPECT_LT(result("Driver.launch").driver_output.size(), 10'000U) << phase;
  }
}

INSTANTIATE_TEST_SUITE_P(Misdeeds, Survival,
                         testing::Values(Misdeed{"crash", Outcome::crash, "SIGABRT (signal 6)"},
                                         Misdeed{"exit", Outcome::crash, "exited with status 0"},
                                         Misdeed{"exhaust_memory", Outcome::crash, "SIGKILL (signal 9)"},
                                         Misdeed{"hang", Outcome::timeout, "no progress for 3 s"},
                                         Misdeed{"flood_forever", Outcome::timeout, "no progress for 3 s"},
                                         Misdeed{"flood", Outcome::pass, ""}),
                         testing::PrintToStringParamName());

TEST_F(Isolation, AFaultAtTeardownCostsNothing) {
  EXPECT_TRUE(ended(probe("Probe.pass/*", "", "FAKE_TEARDOWN=1"), 0));
}

TEST_F(Isolation, SignalsLeaveNoWorkerAndAResultsFileThatOpens) {
  for (const std::string signal : {"INT", "TERM", "KILL"}) {
    std::filesystem::create_directory(path("temporary"));
    const Finished run =
        in_folder(interrupted("TMPDIR=\"$PWD/temporary\" PROBE_PID=pid clexact_probe --jobs=1 "
                              "--results=results.jsonl --gtest_filter='Probe.pass/*:Slow.hang/*'",
                              signal));
    EXPECT_TRUE(ended(run, 0)) << signal;
    EXPECT_TRUE(std::filesystem::is_empty(path("temporary")));
    Results file = read_results(path("results.jsonl"));
    add_missing_tests(file);
    ASSERT_EQ(file.tests.size(), 2U);
    EXPECT_EQ(file.tests[0].outcome, Outcome::pass);
    EXPECT_EQ(file.tests[1].outcome, Outcome::missing);
  }
}

TEST_F(Isolation, AFullDiskIsAnError) {
  const std::string run = "clexact_probe --gtest_filter='Throng.*' ";
  EXPECT_TRUE(ended(in_folder(run + "--results=/dev/full"), 2, "No space left"));
  EXPECT_TRUE(ended(in_folder(run + "--gtest_output=xml:/dev/full"), 2, "No space left"));
  EXPECT_TRUE(ended(in_folder(run + ">/dev/full"), 2, "cannot write"));
  // Part of the way through: files may grow to 4 KiB.
  const std::string limited = "ulimit -f 8; " + run;
  EXPECT_TRUE(ended(in_folder(limited + "--results=cut.jsonl"), 2, "cannot write cut.jsonl"));
  EXPECT_FALSE(read_results(path("cut.jsonl")).tests.empty());
  EXPECT_TRUE(ended(in_folder(limited + "--gtest_filter='Probe.api_error/*'"), 2, "ulimit -f"));
  EXPECT_TRUE(ended(in_folder(limited + "--gtest_output=xml:cut.xml"), 2, "cut.xml"));
}

TEST_F(Isolation, AFailureOnAFullTemporaryDiskIsNotBlamedOnTheDriver) {
  const std::string on_small_disk =
      "mkdir -p small && unshare --map-root-user --mount sh -c 'mount -t tmpfs -o size=8m none small && "
      "TMPDIR=$PWD/small \"$@\"' - ";
  if (in_folder(on_small_disk + "true").status != 0) GTEST_SKIP() << "this system allows no private mount";
  EXPECT_TRUE(ended(in_folder(on_small_disk + "clexact_probe --gtest_filter='Probe.api_error/*'"), 1));
  const Finished run = in_folder(on_small_disk + "clexact_probe --gtest_filter='Driver.fills_the_disk/*'");
  EXPECT_TRUE(ended(run, 2, "small is full"));
  EXPECT_FALSE(contains(run.output, "build_error"));
}

TEST_F(Isolation, AnEmbeddedDeviceWithoutACompilerSkipsWhatNeedsOne) {
  EXPECT_TRUE(ended(probe("Claims.compiler/*:Driver.launch/*:Fp64.kind/*", "", "FAKE_ADMITS_NO_COMPILER=1"),
                    0, "1 passed, 2 skipped"));
  EXPECT_EQ(result("Driver.launch").reason, "the device has no compiler");
}

TEST_F(Isolation, ARealBuildErrorGivesTheLogAndCanBeDumped) {
  const Finished run =
      probe("Probe.build/*", "--dump=saved --build-options=-DTHEIRS", "OCL_ICD_VENDORS=pocl.icd");
  EXPECT_TRUE(ended(run, 1, "CL_BUILD_PROGRAM_FAILURE with the options '-DOURS -DTHEIRS'"));
  EXPECT_EQ(results.at("Probe.build/pocl_cpu").outcome, Outcome::build_error);
  EXPECT_TRUE(contains(read("saved/pocl_cpu/Probe.build.1.cl"), "oops"));
  EXPECT_EQ(read("saved/pocl_cpu/Probe.build.1.options"), "-DOURS -DTHEIRS\n");
  EXPECT_TRUE(contains(read("saved/pocl_cpu/Probe.build.1.log"), "undeclared identifier 'oops'"));
}

TEST_F(Isolation, InProcessUsesNoWorker) {
  const Finished run =
      in_folder("echo pid: $$; exec clexact_probe --in-process --gtest_filter='Probe.pass/*'");
  EXPECT_TRUE(ended(run, 0, ", " + split(run.output, "\n").front() + ","));
  EXPECT_TRUE(ended(probe("Probe.wrong/*", "--in-process"), 1, "second problem"));
}

TEST_F(Isolation, InProcessIsRedIfTheDriverExitsWithSuccess) {
  EXPECT_TRUE(ended(probe("Probe.exit/*", "--in-process"), 1, "the driver ended the process"));
  EXPECT_TRUE(ended(probe("Driver.launch/*", "--in-process", "FAKE_MISDEED=exit FAKE_DURING=launch"), 1,
                    "the driver ended the process"));
}

TEST_F(Isolation, ExitStatusesAreReadAlthoughTheParentIgnoresSigchld) {
  EXPECT_TRUE(ended(probe("Probe.signal/*", "", "env --ignore-signal=CHLD"), 1, "killed by SIGSEGV"));
  EXPECT_TRUE(ended(probe("Probe.pass/*", "--on-device-lost=false", "FAKE_LOST=. env --ignore-signal=CHLD"),
                    1, "the --on-device-lost command failed"));
}

TEST_F(Isolation, FullSweepsShareTheCoresBetweenDevicesAndRunAlone) {
  EXPECT_TRUE(ended(probe("Sweeps.*", "--tier=full --jobs=8", "PROBE_FOLDER=. FAKE_DEVICES='A;B'"), 0));
  EXPECT_EQ(results.at("Sweeps.lone0/fake_a").findings.facts.at("threads"), "4");
  EXPECT_EQ(results.at("Sweeps.lone0/fake_b").findings.facts.at("threads"), "4");
}

TEST_F(Isolation, QuickTestsGetOneThreadUnlessTheyAreFew) {
  probe("Throng.*", "--jobs=4");
  EXPECT_EQ(result("Throng.pass0").findings.facts.at("threads"), "1");
  probe("Throng.pass0/*", "--jobs=4");
  EXPECT_EQ(result("Throng.pass0").findings.facts.at("threads"), "4");
}

TEST_F(Isolation, ASubcommandRunsCasesOfItsOwn) {
  const Finished run = in_folder("clexact_probe echo one --jobs=2 two");
  EXPECT_TRUE(ended(run, 0, "clexact_probe echo one two --no-env --device=fake_card\ntwo on Card; "));
  EXPECT_TRUE(run.output.starts_with("one on Card; "));
}

}  // namespace
}  // namespace clexact
