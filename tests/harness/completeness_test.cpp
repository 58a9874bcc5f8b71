// Green means that everything asked for ran and checked something, and a narrowed run says so.

#include "tests/harness/probe.h"

namespace clexact {
namespace {

class Completeness : public ProbeTest {
 protected:
  Finished run(const std::string& file, const std::string& flags, const std::string& variables = "") const {
    return in_folder(
        fmt::format("{} clexact_probe --gtest_filter='Throng.*' --results={} {}", variables, file, flags));
  }

  testing::AssertionResult reports(const std::string& arguments, const std::string& colour,
                                   const std::string& saying = "") const {
    const Finished report = in_folder("clexact_probe report " + arguments);
    const testing::AssertionResult has_colour = ended(report, 0, "**" + colour + ": ");
    return has_colour ? contains(report.output, saying) : has_colour;
  }

  void expect_in_every_report(const std::string& results, const std::string& text) const {
    ASSERT_TRUE(
        ended(in_folder("clexact_probe report --html=r.html --markdown=r.md --junit=r.xml " + results), 0));
    for (const char* file : {"r.html", "r.md", "r.xml"})
      EXPECT_TRUE(read(file).contains(text)) << file << " lacks " << text;
  }
};

TEST_F(Completeness, AShardIsLostForEachDeviceApart) {
  for (const std::string choice : {"--device=fake_{}", "--gtest_filter='Throng.*/fake_{}'"}) {
    for (const auto& [device, shard] : {std::pair('a', 1), {'a', 2}, {'b', 1}, {'b', 2}}) {
      run(fmt::format("n/{}{}.jsonl", device, shard),
          fmt::format("--shard={}/2 {}", shard, fmt::format(fmt::runtime(choice), device)),
          "FAKE_DEVICES='A;B'");
    }
    EXPECT_TRUE(reports("n", "Green"));
    std::filesystem::remove(path("n/b2.jsonl"));
    EXPECT_TRUE(reports("n", "Red", "shard 2/2 has no results for fake_b"));
  }
}

TEST_F(Completeness, AShardIsLostForEachFilterApart) {
  for (const char* shard : {"1", "2"})
    run(fmt::format("n/throng{}.jsonl", shard), fmt::format("--shard={}/2", shard));
  run("n/buffers1.jsonl", "--shard=1/2 --gtest_filter='Buffers.*'");
  EXPECT_TRUE(reports("n", "Red", "shard 2/2 has no results"));
}

TEST_F(Completeness, AGoogleTestShardIsLostToo) {
  run("n/0.jsonl", "", "GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=0");
  EXPECT_TRUE(reports("n", "Red", "GoogleTest shard 2/2 has no results"));
  run("n/1.jsonl", "", "GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=1");
  EXPECT_TRUE(reports("n", "Green", "50 tests on 1 device"));
}

TEST_F(Completeness, ShardsCompleteEachOtherOnlyUnderTheSameConditions) {
  run("n/1.jsonl", "--shard=1/2", "CUDA_VISIBLE_DEVICES=0");
  for (const auto& [flags, variables] :
       {std::pair("--widths=1", ""), {"--samples=9", ""}, {"", "POCL_DEBUG=1"}}) {
    run("n/2.jsonl", std::string("--shard=2/2 ") + flags, variables);
    EXPECT_TRUE(reports("n", "Red", "on 2 devices")) << flags << variables;
  }
  run("n/2.jsonl", "--shard=2/2", "CUDA_VISIBLE_DEVICES=1");
  EXPECT_TRUE(reports("n", "Green", "50 tests on 1 device"));
}

TEST_F(Completeness, ANarrowedRunSaysSoEverywhere) {
  const Finished narrowed =
      run("r.jsonl", "--device=fake_a --gtest_output=xml:g.xml", "FAKE_DEVICES='A;B' CLEXACT_WIDTHS=4");
  EXPECT_TRUE(ended(narrowed, 0, "[ NARROWED ] 50 of "));
  EXPECT_TRUE(contains(narrowed.output, "filter 'Throng.*'; --widths=4; without fake_b"));
  EXPECT_TRUE(contains(read("g.xml"), "narrowed=\"50 of "));
  EXPECT_TRUE(contains(read("r.jsonl"), R"("filter":"Throng.*")"));
  EXPECT_TRUE(reports("r.jsonl", "Green", "in a narrowed run"));
  for (const char* text :
       {"only 50 of the ", "--widths=4 was used on fake_a", "no test was planned on fake_b"})
    expect_in_every_report("r.jsonl", text);
  EXPECT_TRUE(ended(in_folder("clexact_probe diff r.jsonl r.jsonl"), 0, "narrowed: --widths=4"));
  EXPECT_TRUE(ended(run("r.jsonl", "--gtest_filter='Probe.pass/*:*full_only*'"), 0, "needs --tier=full"));
}

TEST_F(Completeness, AWholeRunIsNotCalledNarrowed) {
  const Finished whole =
      in_folder("clexact_probe echo one two --results=r.jsonl; clexact_probe report r.jsonl");
  EXPECT_TRUE(contains(whole.output, "2 tests on 1 device"));
  EXPECT_FALSE(contains(whole.output, "narrowed"));
}

TEST_F(Completeness, ARunThatWasCutShortSaysSo) {
  EXPECT_TRUE(ended(run("r.jsonl", "--gtest_filter='Probe.wrong/*:Slow.hang/*' --gtest_fail_fast"), 1,
                    "cut short, before 1 test"));
  run("r.jsonl", "--gtest_repeat=2");
  EXPECT_TRUE(reports("r.jsonl", "Green"));
  in_folder("sed -i '$d' r.jsonl");
  EXPECT_TRUE(reports("r.jsonl", "Red", "1 not as expected"));
}

TEST_F(Completeness, OnlyALaterRunMakesUpForAKilledOne) {
  run("n/first.jsonl", "");
  run("n/killed.jsonl", "");
  in_folder("sed -i '$d' n/killed.jsonl");
  EXPECT_TRUE(reports("n", "Red", "1 not as expected"));
  run("n/again.jsonl", "");
  EXPECT_TRUE(reports("n", "Green"));
}

TEST_F(Completeness, NoResultsInADirectoryArePassedOver) {
  run("n/good.jsonl", "");
  run("elsewhere/bad.jsonl", "--gtest_filter='Probe.wrong/*'");
  in_folder("ln -s ../elsewhere n/linked; ln -s . n/loop");
  EXPECT_TRUE(reports("n", "Red", "51 tests"));
  in_folder("rm n/linked; gzip <elsewhere/bad.jsonl >n/bad.jsonl.gz");
  EXPECT_TRUE(reports("n", "Red", "51 tests"));
  EXPECT_TRUE(
      ended(in_folder("mv n/bad.jsonl.gz n/bad.jsonl.xz; clexact_probe report n"), 2, "decompress it"));
  EXPECT_TRUE(
      ended(in_folder("rm n/bad*; ln -s /no/such n/unmounted; clexact_probe report n"), 2, "broken link"));
}

TEST_F(Completeness, ARunThatCannotStartKeepsEarlierResultsButNotTheirVerdict) {
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"--teir=full", ""},       {"--tier=ful", ""},    {"--gtest_filter=x", ""},
      {"--seed=2 --resume", ""}, {"", "FAKE_DEVICES="}, {"--tier", ""}};
  for (const auto& [flags, variables] : mistakes) {
    ASSERT_TRUE(ended(run("n/r.jsonl", ""), 0));
    EXPECT_TRUE(reports("n", "Green"));
    const std::string earlier = read("n/r.jsonl");
    ASSERT_TRUE(ended(run("n/r.jsonl", flags, variables), 2));
    EXPECT_EQ(read("n/r.jsonl"), earlier);
    EXPECT_TRUE(reports("n", "Red", "was aborted")) << flags;
    EXPECT_TRUE(reports("n/r.jsonl", "Red", "was aborted")) << flags;
  }
  run("n/r.jsonl", "--gtest_output=xml:g.xml");
  run("n/r.jsonl", "--gtest_output=xml:g.xml", "FAKE_DEVICES=");
  EXPECT_FALSE(contains(read("g.xml"), "testcase"));
}

TEST_F(Completeness, SoDoesOneThatIsKilledDuringDiscovery) {
  run("r.jsonl", "");
  run("r.jsonl", "", "FAKE_MISDEED=hang FAKE_DURING=discovery timeout -s KILL 3");
  EXPECT_TRUE(reports("r.jsonl", "Red", "it ended before its first test"));
}

TEST_F(Completeness, ARequiredLabelMustHaveResults) {
  run("n/r.jsonl", "--label=h100");
  EXPECT_TRUE(reports("n --require-labels=h100", "Green"));
  EXPECT_TRUE(reports("n --require-labels='h100, a100'", "Red", "no results have the label 'a100'"));
}

TEST_F(Completeness, ADriverThatIsLostAtDiscoveryFailsARunThatAskedForEveryDevice) {
  register_pocl();
  const std::string crashing = "FAKE_MISDEED=crash FAKE_DURING=discovery";
  EXPECT_TRUE(ended(run("r.jsonl", "--gtest_output=xml:g.xml", crashing), 1, "failed to load"));
  EXPECT_TRUE(contains(read("g.xml"), "during discovery"));
  EXPECT_TRUE(reports("r.jsonl", "Red"));
  expect_in_every_report("r.jsonl", "during discovery");

  for (const char* choice : {"--device='pocl*'", "--gtest_filter='Throng.*/pocl_cpu'"}) {
    EXPECT_TRUE(ended(run("r.jsonl", choice, crashing), 0, "failed to load"));
    EXPECT_TRUE(reports("r.jsonl", "Green"));
    expect_in_every_report("r.jsonl", "during discovery");
  }
  EXPECT_TRUE(ended(run("r.jsonl", "", "FAKE_DEVICES="), 0));
  EXPECT_TRUE(reports("r.jsonl", "Green"));
}

TEST_F(Completeness, ARunThatCheckedNothingIsNotGreen) {
  const std::string skipped = "--gtest_filter='Skipped.*' ";
  EXPECT_TRUE(ended(run("r.jsonl", skipped), 2, "nothing was checked"));
  EXPECT_TRUE(reports("r.jsonl", "Red", "nothing was checked"));
  EXPECT_TRUE(ended(run("r.jsonl", skipped + "--skip-status=0"), 0));
  for (const char* shard : {"1", "2"})
    EXPECT_TRUE(
        ended(run(fmt::format("n/{}.jsonl", shard), fmt::format("{} --shard={}/2", skipped, shard)), 0));
  EXPECT_TRUE(reports("n", "Red", "nothing was checked"));
}

}  // namespace
}  // namespace clexact
