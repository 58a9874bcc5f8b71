#include "tests/harness/probe.h"

namespace clexact {
namespace {

using Resume = ProbeTest;
using GrantedGpus = ProbeTest;

constexpr const char* some_tests = "Probe.wrong/*:Throng.pass4*:Wait.*";

// Shell commands that start a run, and signal all of its processes, workers first, once it is at the gate.
std::string interrupted_run(const std::string& signal) {
  return fmt::format(
      "mkdir gate; PROBE_GATE=gate clexact_probe --jobs=1 --results=r.jsonl --resume --gtest_filter='{}' & "
      "until [ -e gate/reached ]; do sleep 0.05; done; {}; wait $!",
      some_tests, signal);
}

TEST_F(Resume, RunsOnlyWhatAKillLeftAndKeepsFailures) {
  in_folder("{ " + interrupted_run("kill -KILL $!") + "; }");
  const Results before = read_results(path("r.jsonl"));
  ASSERT_EQ(before.tests.size(), 12U);
  write("r.jsonl", read("r.jsonl") + R"({"test":"Wait.at_gate/fake_card","outcome":"pa)");

  const Finished run =
      in_folder(fmt::format("clexact_probe --results=r.jsonl --resume --gtest_filter='{}'", some_tests));
  EXPECT_TRUE(ended(run, 1, "12 of 13 tests have a result"));
  EXPECT_TRUE(contains(run.output, "12 passed, 0 skipped, 0 failed as expected, 1 unexpected"));
  const Results after = read_results(path("r.jsonl"));
  ASSERT_EQ(after.tests.size(), 13U);
  EXPECT_EQ(after.tests[0].findings.facts.at("pid"), before.tests[0].findings.facts.at("pid"));
  ASSERT_EQ(after.header.resumed_from.size(), 1U);
  EXPECT_EQ(after.header.resumed_from[0].results, 12U);
  EXPECT_EQ(after.header.resumed_from[0].cards.at("fake_card"), "0000:00:00.0");
}

TEST_F(Resume, DoesNotTakeASchedulersSignalForACrash) {
  in_folder("{ " + interrupted_run("kill $(ps -o pid= --ppid $!); sleep 0.3; kill $!") + "; }");
  EXPECT_EQ(read_results(path("r.jsonl")).tests.size(), 12U);
}

TEST_F(Resume, RefusesAnotherRunAndLeavesItsFile) {
  const std::string command = "clexact_probe --results=r.jsonl --resume --gtest_filter='Probe.pass/*' ";
  std::filesystem::copy_file(fake_icd(), path("library.so"));
  write("vendors/fake.icd", path("library.so"));
  ASSERT_TRUE(ended(in_folder(command), 0));
  const std::string first = read("r.jsonl");
  const std::vector<std::pair<std::string, std::string>> others = {
      {command + "--seed=2", "the seed was '1' and is now '2'"},
      {command + "--tier=full", "the tier was 'quick' and is now 'full'"},
      {command + "--build-options=-O0", "--build-options"},
      {command + "--gtest_filter='Probe.skip/*'", "other tests are selected"},
      {"FAKE_DEVICES=Other " + command, "the list of devices"},
      {"POCL_DEBUG=1 " + command, "the set of driver variables was '' and is now 'POCL_DEBUG=1'"},
      {"FAKE_VERSION=2 " + command, "the driver version"},
      {"sed 's/\"build\":\"/&x/' r.jsonl >b.jsonl; " + command + "--results=b.jsonl", "the build was 'x"},
      {"echo >>library.so; " + command, "the hash of the driver library"},
      {"clexact_probe --resume", "needs --results"}};
  for (const auto& [other, message] : others) EXPECT_TRUE(ended(in_folder(other), 2, message)) << other;
  EXPECT_EQ(read("r.jsonl"), first);

  write("notes.txt", "my notes");
  EXPECT_TRUE(ended(in_folder(command + "--results=notes.txt"), 2, "not a results file"));
  EXPECT_EQ(read("notes.txt"), "my notes");
}

TEST_F(Resume, RefusesResultsThatAnotherManifestExcused) {
  const auto run = [&](const std::string& tests, const std::string& limit) {
    write("known/1.toml",
          fmt::format("{}[[fault]]\nreason = 'r'\ntests = [{}]\noutcome = 'wrong'\nwitnesses = ['x=1']\n{}\n",
                      fake_manifest, tests, limit));
    return in_folder(
        "PROBE_FAULTY=1 PROBE_FOLDER=. clexact_probe --tier=full --results=r.jsonl --resume "
        "--expectations=known "
        "--gtest_filter='Probe.sweep/*:Sweeps.lone0/*'");
  };
  const std::string both = "'Probe.sweep', 'Sweeps.lone0'";
  ASSERT_TRUE(ended(run(both, ""), 0));
  EXPECT_TRUE(ended(run(both, ""), 0, "resuming"));
  for (const char* limit : {"max_ulp = 2", "result = 'nan'", "beside = 'nan'"})
    EXPECT_TRUE(ended(run(both, limit), 2, "manifest entries")) << limit;
  EXPECT_TRUE(ended(run("'Sweeps.lone0'", ""), 2, "manifest entries"));
}

TEST_F(Resume, RefusesResultsOfAnotherCheck) {
  write("mine.cl", "#include \"mine.h\"\nfloat f(float x) { return VALUE; }\n");
  write("mine.h", "#include <deeper.h>\n");
  write("deeper.h", "#define VALUE exp(x)\n");
  const std::string command =
      "OCL_ICD_VENDORS=pocl.icd clexact check mine.cl --function=f --as=exp_f32 --tier=smoke "
      "--results=r.jsonl --resume ";
  ASSERT_TRUE(ended(in_folder(command), 0));
  EXPECT_TRUE(ended(in_folder(command), 0, "resuming"));
  for (const char* flag : {"--range=0:1", "--max-ulp=0.6", "--rounding=rtz"})
    EXPECT_TRUE(ended(in_folder(command + flag), 2, "source and flags")) << flag;
  std::string other_builtin = command;
  EXPECT_TRUE(
      ended(in_folder(other_builtin.replace(command.find("exp_f32"), 3, "sin")), 2, "source and flags"));
  write("deeper.h", "#define VALUE x\n");
  EXPECT_TRUE(ended(in_folder(command), 2, "source and flags"));
}

TEST_F(Resume, StartsAgainAfterATornHeaderAndOnADeviceThatWasLost) {
  const std::string command = "clexact_probe --results=r.jsonl --resume --gtest_filter='Probe.pass/*'";
  write("r.jsonl", R"({"format":1,"bui)");
  EXPECT_TRUE(ended(in_folder("FAKE_LOST=. " + command), 1, "the device was lost"));
  EXPECT_TRUE(ended(in_folder(command), 0, "1 passed"));
  EXPECT_EQ(read_results(path("r.jsonl")).tests.size(), 1U);
}

TEST_F(GrantedGpus, AreAllThatAJobUses) {
  const std::string cards = "FAKE_DEVICES='Card;Card' ";
  EXPECT_TRUE(ended(probe("Probe.pass/*", "", cards + "SLURM_GPUS_ON_NODE=2"), 0, "2 tests ran"));
  EXPECT_TRUE(
      ended(probe("Probe.pass/*", "", cards + "SLURM_GPUS_ON_NODE=1"), 2, "2 GPUs and this job was given 1"));
  EXPECT_TRUE(ended(probe("Probe.pass/*", "--device=fake_card_1", cards + "SLURM_GPUS_ON_NODE=1"), 0));
  EXPECT_TRUE(ended(probe("Probe.pass/*", "--gpus=0"), 2, "given none"));
  register_pocl();
  EXPECT_TRUE(ended(probe("Probe.pass/*", "--gpus=0"), 0));
  EXPECT_EQ(header.planned, std::vector<std::string>{"Probe.pass/pocl_cpu"});
}

}  // namespace
}  // namespace clexact
