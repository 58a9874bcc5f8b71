#include <cmath>
#include <set>

#include "tests/harness/probe.h"

namespace clexact {
namespace {

using Running = ProbeTest;
using Devices = ProbeTest;
using CTest = ProbeTest;

TEST_F(Running, BadUsageIsNeverGreen) {
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"--teir=smoke", "the nearest is --tier"},
      {"--gtest_filtre=x", "the nearest is --gtest_filter"},
      {"--gtest_filter x", "--gtest_filter needs a value"},
      {"--gtest_repeat=0", "no test"},
      {"--gtest_output=html:x", "xml or json"},
      {"--tier=huge", "(of smoke, quick, full)"},
      {"--widths=1,5", "unknown width '5'"},
      {"--seed=-1", "--seed"},
      {"--shard=3/2", "from 1 to 2"},
      {"--timeout=nan", "--timeout"},
      {"--jobs=0", "--jobs"},
      {"--alias=a/b=*", "NAME=GLOB"},
      {"--alias=x=nothing", "matches no device"},
      {"--device=gpu", "there are: fake_card"},
      {"--require-devices=2", "only: fake_card"},
      {"--icd=/no/such.so", "cannot open shared object file"},
      {"--expectations=nowhere", "no folder nowhere"},
      {"--gtest_filter=Probe.pass", "try 'Probe.pass/*'"},
      {"--gtest_filter='Probe.pas/*' --gtest_list_tests", "the nearest name is Probe.pass/fake_card"},
      {"--gtest_filter='*full_only*'", "needs --tier=full"},
      {"--gtest_filter='Probe.sweep/*' --input=nonsense", "makes no sense"},
      {"--gtest_filter='Probe.pass/*' --input=x=1", "takes no --input"},
      {"--gtest_filter='Probe.pass/*:Probe.skp/*'", "'Probe.skp/*' in the filter names no test"},
      {"--gtest_filter='Probe.pass/*:*/fake_crad'", "'*/fake_crad' in the filter names no test"},
      {"--dump=vendors/fake.icd", "is not a directory"},
      {"stray", "unexpected argument 'stray'"}};
  for (const auto& [flags, message] : mistakes)
    EXPECT_TRUE(ended(probe("Probe.pass/*", flags), 2, message)) << flags;
  EXPECT_TRUE(ended(in_folder("clexact device"), 2, "the nearest is 'devices'"));
  EXPECT_TRUE(ended(probe("*", "", "FAKE_DEVICES="), 2, "no OpenCL device"));
}

TEST_F(Running, BadVariablesAreNeverIgnoredInSilence) {
  EXPECT_TRUE(ended(probe("Probe.pass/*", "", "CLEXACT_TEIR=full"), 2, "the nearest is 'CLEXACT_TIER'"));
  EXPECT_TRUE(ended(probe("Probe.pass/*", "", "clexact_tier=full"), 2, "the nearest is 'CLEXACT_TIER'"));
  EXPECT_TRUE(ended(probe("Probe.pass/*", "", "CLEXACT_FILTER=x"), 0,
                    "ignoring the unknown variable 'CLEXACT_FILTER'"));
  EXPECT_EQ(result("Probe.pass").driver_output, "");
  for (const char* shard : {"GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=2", "GTEST_TOTAL_SHARDS=2",
                            "GTEST_SHARD_INDEX=0", "GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=x"})
    EXPECT_TRUE(ended(probe("Probe.pass/*", "", shard), 2, "must be whole numbers")) << shard;
}

TEST_F(Running, FeatureDataDependsOnTheSeedAndNotOnEarlierTests) {
  const auto get_value = [&](const std::string& filter, const std::string& flags) {
    probe(filter, "--jobs=1 " + flags);
    return result("Poison.second").findings.facts.at("value");
  };
  const std::string alone = get_value("Poison.second/*", "");
  EXPECT_EQ(get_value("Poison.*", ""), alone);
  EXPECT_NE(get_value("Poison.second/*", "--seed=2"), alone);
}

TEST_F(Running, FlagsOverrideTheEnvironment) {
  EXPECT_TRUE(
      ended(probe("Probe.pass/*", "--seed=7 --label= --widths=4,1",
                  "CLEXACT_TIER=Smoke CLEXACT_SEED=5 CLEXACT_LABEL=x CLEXACT_UNCLAIMED=1 CLEXACT_LEDGER=off"),
            0));
  EXPECT_EQ(header.settings.tier, Tier::smoke);
  EXPECT_EQ(header.settings.seed, 7U);
  EXPECT_EQ(header.settings.widths, (std::vector{1, 4}));
  EXPECT_EQ(header.label, "");
  EXPECT_EQ(header.settings.ledger_dir, "");
  EXPECT_TRUE(header.settings.unclaimed);
}

TEST_F(Running, TheHeaderDescribesTheRun) {
  probe("Probe.pass/*:Probe.skip/*", "--label='night \"1\"'", "POCL_DEBUG=0");
  EXPECT_EQ(header.label, "night \"1\"");
  EXPECT_EQ(header.planned, (std::vector<std::string>{"Probe.pass/fake_card", "Probe.skip/fake_card"}));
  EXPECT_EQ(header.driver_variables.at("POCL_DEBUG"), "0");
  EXPECT_EQ(header.devices.at(0).library_hash.size(), 32U);
  EXPECT_EQ(in_folder("clexact_probe --version").output, "clexact " + header.build + "\n");
}

TEST_F(Running, ThePrintedCommandFailsAgain) {
  const Finished run = probe(
      "Probe.sweep/*", "--seed=9 --alias=mine=fake_card --icd=" + shell_quoted(fake_icd()), "PROBE_FAULTY=1");
  const std::string& replay = results.at("Probe.sweep/mine").replay;
  EXPECT_TRUE(ended(run, 1, "1 + 2 gave 4\nreplay: " + replay + "\n"));
  EXPECT_TRUE(contains(replay, "--seed=9"));
  EXPECT_TRUE(contains(replay, "--input="));
  EXPECT_TRUE(ended(shell("PROBE_FAULTY=1 " + replay), 1, "1 + 2 gave 4"));
  EXPECT_TRUE(ended(shell(replay), 0));
}

TEST_F(Running, ShardsSplitByCaseWhateverTheDevices) {
  std::multiset<std::string> cases;
  for (const std::string shard : {"1/3", "2/3", "3/3"}) {
    probe("Throng.*", "--shard=" + shard, shard == "2/3" ? "FAKE_DEVICES='Other;Card'" : "");
    EXPECT_FALSE(results.empty());
    for (const auto& [name, result] : results) {
      if (result.device_name() == "fake_card") cases.insert(name);
    }
  }
  EXPECT_EQ(cases.size(), 50U);
  EXPECT_EQ(std::set(cases.begin(), cases.end()).size(), 50U);
  EXPECT_TRUE(ended(probe("Probe.pass/*", "--shard=1/1000"), 0, "Running 0 tests"));
}

TEST_F(Running, GoogleTestFlagsWork) {
  EXPECT_TRUE(ended(probe("Probe.pass/*", "--gtest_list_tests"), 0, "Probe.\n  pass/fake_card"));
  EXPECT_TRUE(ended(probe("Throng.*", "--gtest_repeat=2 --gtest_shuffle"), 0));
  EXPECT_EQ(read_results(path("results.jsonl")).tests.size(), 100U);
  EXPECT_TRUE(ended(probe("Throng.*", "", "GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=1"), 0, "25 passed"));
  EXPECT_TRUE(ended(probe("Probe.wrong/*:Slow.hang/*", "--gtest_fail_fast"), 1));
  EXPECT_TRUE(ended(probe("Probe.wrong/*:Probe.skip/*", "--gtest_output=xml:out/junit.xml"), 1));
  EXPECT_TRUE(contains(read("out/junit.xml"), "second problem"));
  EXPECT_TRUE(contains(read("out/junit.xml"), "no such feature"));
}

TEST_F(Running, ALongRunIsQuiet) {
  EXPECT_LT(split(probe("Throng.*").output, "\n").size(), 10U);
}

TEST_F(Running, ResultsFilesAreReadAsPeopleSaveThem) {
  probe("Probe.sweep/*", "", "PROBE_FAULTY=1");
  EXPECT_EQ(result("Probe.sweep").findings.wrong.at(0).max_ulp, HUGE_VAL);
  const std::vector<std::string> lines = split(read("results.jsonl"), "\n");
  write("saved", "\xef\xbb\xbf" + lines[0] + "\r\n\r\n" + lines[1] + "\r\n" + lines[1].substr(0, 30));
  EXPECT_EQ(read_results(path("saved")).tests.size(), 1U);
  for (const std::string& text :
       {std::string(), lines[1] + "\n", lines[0] + "\n{\n" + lines[1], lines[0] + "\n{}\n",
        std::string("{\"format\":2}"), std::string(100'000, '[')}) {
    write("bad", text);
    EXPECT_THROW(read_results(path("bad")), UsageError) << text.substr(0, 80);
  }
}

TEST(DeviceNames, HoldNoVersionOrHostDetail) {
  constexpr std::uint64_t cpu = 2;
  constexpr std::uint64_t gpu = 4;
  const std::vector<std::tuple<std::string, std::string, std::uint64_t, std::string>> examples = {
      {"Portable Computing Language", "pthread-haswell-AMD EPYC", cpu, "pocl_cpu"},
      {"Intel(R) OpenCL", "AMD EPYC", cpu, "intel_cpu"},
      {"Intel(R) OpenCL Graphics", "Intel(R) Arc(TM) A770 Graphics", gpu, "intel_arc_a770_graphics"},
      {"rusticl", "llvmpipe (LLVM 15.0.6, 256 bits)", cpu, "rusticl_llvmpipe"},
      {"Oclgrind", "Oclgrind Simulator", 15, "oclgrind_simulator"},
      {"NVIDIA CUDA", "NVIDIA H200", gpu, "nvidia_h200"},
      {"NVIDIA CUDA", "NVIDIA H100 80GB HBM3", gpu, "nvidia_h100"},
      {"NVIDIA CUDA", "NVIDIA A100-SXM4-40GB", gpu, "nvidia_a100"},
      {"AMD Accelerated Parallel Processing", "gfx90a:sramecc+:xnack-", gpu, "amd_gfx90a"},
      {"<b>", "../*\n", gpu, "b_device"}};
  for (const auto& [platform, device, type, name] : examples) {
    EXPECT_EQ(model_name({.platform = platform, .device_name = device, .device_type = type}), name);
  }
}

TEST_F(Devices, IdenticalCardsGetOrdinalsThatSelectionKeeps) {
  const std::string cards = "FAKE_DEVICES='Card;Other;Card'";
  probe("Probe.pass/*", "--device=0000:02:00.0 --device=OTHER", cards);
  EXPECT_EQ(header.planned, (std::vector<std::string>{"Probe.pass/fake_other", "Probe.pass/fake_card_1"}));
  EXPECT_EQ(header.devices.at(1).claims.pci_address, "0000:02:00.0");
  probe("Probe.pass/*", "--alias=gpu=fake_card", cards);
  EXPECT_EQ(header.planned.back(), "Probe.pass/gpu_1");
}

TEST_F(Devices, AreRegisteredAsForTheLoaders) {
  const std::string library = shell_quoted(fake_icd());
  write("windows/fake.icd", "\xef\xbb\xbf" + fake_icd() + "\r\n");
  const std::vector<std::string> settings = {"OCL_ICD_VENDORS=windows",
                                             "OCL_ICD_VENDORS=vendors/fake.icd",
                                             "OCL_ICD_VENDORS=" + library,
                                             "OCL_ICD_VENDORS= OPENCL_VENDOR_PATH=vendors",
                                             "OCL_ICD_VENDORS=fake.icd OPENCL_VENDOR_PATH=vendors",
                                             "OCL_ICD_VENDORS=. OCL_ICD_FILENAMES=" + library,
                                             "OCL_ICD_FILENAMES=" + library};
  for (const std::string& variables : settings) {
    EXPECT_TRUE(ended(probe("Probe.pass/*", "", variables), 0, "fake_card: 1 passed")) << variables;
    EXPECT_EQ(results.size(), 1U) << variables;
  }
}

TEST_F(Devices, AreNotGivenKernelsThatTheyNeedNotRun) {
  const std::vector<std::pair<std::string, std::string>> devices = {
      {"FAKE_OPENCL=2.1", "the device does not claim cl_khr_subgroups"},
      {"FAKE_KIND=custom", "a custom device need not support OpenCL C"},
      {"FAKE_OPENCL=2.1 FAKE_KIND=big_endian", "clexact does not support big-endian devices"}};
  for (const auto& [variables, reason] : devices) {
    EXPECT_TRUE(ended(probe("SubGroup.work_item_functions/*", "--skip-status=0", variables), 0, reason));
  }
}

TEST_F(Devices, ListsDriversThatFailedWithTheReason) {
  write("vendors/gone.icd", "libgone.so");
  write("vendors/empty.icd", "");
  write("vendors/other.icd", "libm.so.6");
  const Finished run = in_folder("clexact devices");
  EXPECT_TRUE(ended(run, 0, "fake_card\n  device    Card"));
  EXPECT_TRUE(contains(run.output, "libgone.so: cannot open shared object file"));
  EXPECT_TRUE(contains(run.output, "names no library"));
  EXPECT_TRUE(contains(run.output, "finds no platform"));
  EXPECT_TRUE(ended(probe("Probe.pass/*"), 1, "libgone.so failed to load"));
}

std::string test_file(const std::filesystem::path& program) {
  return fmt::format("include([[{}]])\nclexact_register([[{}]])\n",
                     (source_dir() / "ctest/register.cmake").string(), program.string());
}

TEST_F(CTest, HasAnEntryForEachAreaAndDevice) {
  write("CTestTestfile.cmake", test_file(binary_dir() / "clexact_probe"));
  const Finished run = in_folder("FAKE_DEVICES='A;B' ctest -L 'Probe|Throng|Skipped' -L fake_b");
  EXPECT_TRUE(ended(run, 8, "failed out of 3"));
  EXPECT_TRUE(contains(run.output, "Skipped/fake_b (Skipped)"));
  EXPECT_TRUE(contains(run.output, "Probe/fake_b (Failed)"));  // although one of its tests is skipped
  EXPECT_EQ(read_results(path("results/Throng.fake_b.jsonl")).tests.size(), 50U);
  EXPECT_TRUE(contains(read("results/Throng.fake_b.xml"), "pass49/fake_b"));
}

TEST_F(CTest, HasAnEntryForEachTestOnRequest) {
  write("CTestTestfile.cmake", test_file(binary_dir() / "clexact_probe"));
  EXPECT_TRUE(
      ended(in_folder("CLEXACT_CTEST_PER_TEST=1 ctest -R Throng.pass49"), 0, "Throng.pass49/fake_card"));
}

TEST_F(CTest, FailsWhenDiscoveryFailsOrIsEmpty) {
  write("CTestTestfile.cmake", test_file(binary_dir() / "clexact_probe"));
  EXPECT_TRUE(ended(in_folder("FAKE_DEVICES= ctest --output-on-failure"), 8, "no OpenCL device"));
  write("CTestTestfile.cmake", test_file("/bin/true"));
  EXPECT_TRUE(ended(in_folder("ctest"), 8, "discovery (Failed)"));
}

TEST_F(CTest, IsRedWithItsReportWhenADriverIsLost) {
  write("CTestTestfile.cmake", test_file(binary_dir() / "clexact_probe"));
  const std::string run = " ctest -R 'discovery|Throng/pocl'";
  const std::string crashing = "FAKE_MISDEED=crash FAKE_DURING=discovery";
  register_pocl();
  EXPECT_TRUE(ended(in_folder(crashing + run), 8, "discovery (Failed)"));
  EXPECT_TRUE(ended(in_folder("clexact_probe report results"), 0, "**Red"));
  EXPECT_TRUE(ended(in_folder(run), 0));
  EXPECT_TRUE(ended(in_folder("clexact_probe report results"), 0, "**Green"));
  EXPECT_TRUE(ended(in_folder("rm vendors/pocl.icd;" + crashing + run), 8, "discovery (Failed)"));
  EXPECT_TRUE(ended(in_folder("clexact_probe report results"), 0, "**Red"));
}

TEST_F(CTest, RunsFromAnInstallationThatHasMoved) {
  const Finished run = in_folder(
      fmt::format("cmake --install {} --prefix first && mv first moved && OCL_ICD_VENDORS=pocl.icd "
                  "moved/bin/clexact devices && "
                  "CLEXACT_CTEST_PER_TEST=1 ctest --test-dir moved/share/clexact -R canary --no-tests=error",
                  shell_quoted(binary_dir().string())));
  EXPECT_TRUE(ended(run, 0, "moved/share/clexact/expectations/pocl/"));
}

}  // namespace
}  // namespace clexact
