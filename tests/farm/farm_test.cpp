#include "fixtures/report/merged.h"
#include "fixtures/run/selection.h"
#include "tests/harness/probe.h"

namespace clexact {
namespace {

constexpr const char* file_start = "format = 1\nfolder = 'nights'\n";
constexpr const char* plain_pool = "[[pool]]\nname = 'a'\ndevices = '*'\n";

class FarmTest : public ProbeTest {
 protected:
  Finished dry_run(const std::string& text) const {
    write("farm.toml", text);
    return in_folder("clexact_probe farm submit farm.toml --dry-run");
  }

  // Runs a night's shards one after another, under an sbatch that refuses the partition "closed".
  // `before_shard` is a shell command that may look at $SLURM_ARRAY_TASK_ID.
  Finished night(const std::string& pools, const std::string& before_shard = ":") const {
    write("farm.toml", file_start + pools);
    write("bin/sbatch", fmt::format(R"sh(#!/bin/sh
for word; do
  case $word in
    --chdir=*) cd "${{word#*=}}" ;;
    --array=*) last=${{word#*=1-}} ;;
    --partition=closed) echo 'sbatch: error: invalid partition'; exit 1 ;;
  esac
done
export SLURM_ARRAY_TASK_ID SLURMD_NODENAME SLURM_CPUS_ON_NODE=1
for SLURM_ARRAY_TASK_ID in $(seq "${{last:-0}}"); do
  SLURMD_NODENAME=node$SLURM_ARRAY_TASK_ID
  ({}; sh "$word") >"$SLURM_ARRAY_TASK_ID.log" 2>&1
done
echo '7;cluster'
)sh",
                                    before_shard));
    return in_folder(
        "chmod +x bin/sbatch && PATH=$PWD/bin:$PATH clexact_probe farm submit farm.toml; "
        "cat nights/latest/verdict.txt; clexact_probe farm report nights/latest");
  }
};

TEST_F(FarmTest, NamesTheLineOfEachMistake) {
  const std::string start = std::string(file_start) + plain_pool;
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"", ":1: a farm file needs"},
      {file_start, "needs 'pool'"},
      {"format = 1\nfolder = '100%'", ":2: Slurm would read the '%'"},
      {start + "shrads = 2", ":6: unknown key 'shrads'; the nearest is 'shards'"},
      {start + "shards = 1001", ":6: 'shards' must be a whole number from 1 to 1000"},
      {start + "tier = 'ful'", ":6: unknown tier 'ful'; the nearest is 'full'"},
      {start + "seed = -1", ":6: the seed is"},
      {start + "flags = ['--shard=1/2']", ":6: the farm sets --shard itself"},
      {start + "flags = ['--timeuot=1']", ":6: unknown flag --timeuot; the nearest is --timeout"},
      {start + "flags = ['--jobs=2',\n'--widths=5']", ":7: --widths: unknown width '5'"},
      {start + "flags = '--Results=x'", ":6: the farm sets --results itself"},
      {start + "filter = 'Probe.skip/*:Probe.pas/*'",
       ":6: 'Probe.pas/*' names no test; the nearest is 'Probe.pass'"},
      {start + "filter = 'Trong.*'", ":6: 'Trong.*' names no test"},
      {start + "filter = 'Probe.pass'", ":6: a test's name ends in its device"},
      {start + "sbatch = ['-p', 'x']", ":6: write each flag in its long form"},
      {start + "environment = ['A B=1']", ":6: write each variable as NAME=VALUE"},
      {start + plain_pool, ":6: there is a pool named 'a' already"},
      {std::string(file_start) + "[[pool]]\nname = '../a'\ndevices = '*'", ":4: a name is"},
      {std::string(file_start) + "[[pool]]\nname = 'a'", ":3: [[pool]] needs 'devices'"}};
  for (const auto& [text, message] : mistakes) EXPECT_TRUE(ended(dry_run(text), 2, message)) << text;
  EXPECT_TRUE(
      ended(dry_run(read_text_file(source_dir() / "docs/examples/farm.toml", 10000)), 0, "--gres=gpu:"));
  EXPECT_FALSE(std::filesystem::exists(path("nights")));
}

constexpr const char* two_shards =
    "[[pool]]\nname = 'cards'\ndevices = 'fake*'\ngpus = 2\nshards = 2\nfilter = 'Throng.*'\n"
    "environment = 'FAKE_DEVICES=Card;Card'\n";

TEST_F(FarmTest, ComparesWithTheLastCompleteNight) {
  const Finished first = night(two_shards);
  EXPECT_TRUE(ended(first, 0, "Red: the night has not been judged.\nGreen: 100 tests on 2 devices"));
  const std::string first_name = std::filesystem::read_symlink(path("nights/latest"));
  EXPECT_TRUE(ended(night(two_shards, "exit"), 1, "shard 2/2 of cards: never started; it has no results"));
  EXPECT_TRUE(contains(read("nights/latest/junit.xml"), "shard 1/2 of cards: never started"));
  EXPECT_TRUE(ended(night(two_shards), 0, "Since " + first_name + ": 0 regressions, 0 missing"));
}

TEST_F(FarmTest, SaysWhyPartOfTheNightIsMissing) {
  const std::string pool = "[[pool]]\nname = 'p'\ndevices = 'fake*'\nshards = 2\nfilter = 'Throng.*'\n";
  const auto on_node2 = [](const std::string& command) {
    return "[ $SLURM_ARRAY_TASK_ID = 1 ] || { " + command + "; }";
  };
  const std::vector<std::pair<std::string, std::string>> mishaps = {
      {"export FAKE_LOST=.", "driver fault: node2 is up"},
      {"export FAKE_DEVICES=", "could not run on node2: clexact: no OpenCL device"},
      {"export FAKE_DEVICES=Other", "unlike shard 1/2: on node2, the list of devices"},
      {"export FAKE_VERSION=2", "unlike shard 1/2: on node2, the driver version"},
      {"echo started node2 >2.events; echo '{\"form' >2.jsonl; exit", "node lost: its job on node2 vanished"},
      {"sh \"$word\"; sed -i '$d' 2.jsonl; exit", "its results are cut short; no result for 1 of"}};
  for (const auto& [mishap, message] : mishaps)
    EXPECT_TRUE(ended(night(pool + "gpus = 1\n", on_node2(mishap)), 1, "shard 2/2 of p: " + message));
  EXPECT_TRUE(ended(night(pool + "gpus = 2\n"), 1, "device missing: node1 showed 1 of its 2 GPUs"));
  const Finished refused = night(plain_pool + std::string("partition = 'closed'\n") + two_shards);
  EXPECT_TRUE(ended(refused, 1, "shard 1/1 of a: refused by Slurm: sbatch: error: invalid partition"));
  EXPECT_TRUE(contains(refused.output, "Red: 100 tests on 2 devices"));
}

TEST_F(FarmTest, InheritsNoVariableThatNarrowsANight) {
  const Finished run =
      night(two_shards, "export CLEXACT_INPUT=x=1 CLEXACT_WIDTHS=4 GTEST_TOTAL_SHARDS=5 GTEST_SHARD_INDEX=0");
  EXPECT_TRUE(ended(run, 0, "Green: 100 tests on 2 devices"));
  EXPECT_TRUE(read_results(path("nights/latest/pools/cards/1.jsonl")).header.settings.widths.empty());
  EXPECT_TRUE(ended(in_folder("CLEXACT_INPUT=x=1 clexact_probe farm submit farm.toml --dry-run"), 0,
                    "the jobs ignore CLEXACT_INPUT"));
  EXPECT_TRUE(
      ended(in_folder("CLEXACT_TEIR=full clexact_probe farm submit farm.toml --dry-run"), 2, "CLEXACT_TIER"));
  EXPECT_TRUE(ended(night(two_shards + std::string("flags = '--widths=4'\n")), 0, "narrowed: --widths=4"));
}

TEST_F(FarmTest, BlamesNoDriverForItsOwnErrors) {
  const std::string pool = plain_pool + std::string("gpus = 1\n");
  const Finished failed = night(pool + "filter = 'Probe.out_of_memory/*'\n");
  EXPECT_TRUE(ended(failed, 1, "harness error: on node1"));
  EXPECT_FALSE(contains(failed.output, "driver fault"));
  EXPECT_FALSE(std::filesystem::exists(path("nights/latest/complete")));
  EXPECT_TRUE(ended(night(pool + "filter = 'Probe.pass/*:Throng.*/fake_crad'\n"), 1, "names no test"));
}

TEST_F(FarmTest, PassesTextAsTextAndRotatesTheSeed) {
  const std::string text = "$(touch made) `touch made` \"{x}\" %j";
  EXPECT_TRUE(ended(night(fmt::format("{0}gpus = 1\nseed = 'rotate'\nfilter = 'Probe.pass/*'\n"
                                      "flags = '--build-options={1}'\nenvironment = 'POCL_NOTE={1}'\n",
                                      plain_pool, text)),
                    0));
  const RunHeader run = read_results(path("nights/latest/pools/a/1.jsonl")).header;
  EXPECT_EQ(run.settings.build_options, text);
  EXPECT_EQ(run.driver_variables.at("POCL_NOTE"), text);
  EXPECT_EQ(run.settings.ledger_dir, path("nights/ledgers/a/1"));
  std::string date = std::filesystem::read_symlink(path("nights/latest")).string().substr(0, 10);
  std::erase(date, '-');
  EXPECT_EQ(std::to_string(run.settings.seed), date);
}

std::map<std::string, std::string> outcomes_in(const std::filesystem::path& results) {
  std::map<std::string, std::string> outcomes;
  for (const Column& column : merge_results({results}).columns) {
    for (const auto& [test, cell] : column.cells) {
      const Findings& found = cell.result.findings;
      std::string& text = outcomes[cell.result.test];
      text = fmt::format("{} {} {}", name_of(cell.result.outcome), found.checked, found.max_ulp.value_or(-1));
      for (const ResultDigest& digest : found.digests) text += " " + digest.digest;
    }
  }
  return outcomes;
}

TEST_F(FarmTest, SurvivesARequeueAndNamesALostShardOnARealSlurm) {
  const std::string tests = "Math.exp_f32/*:Arithmetic.add_f32/*:Throng.pass4*";
  register_pocl();
  in_folder("ls /usr/lib/oclgrind/liboclgrind-rt-icd.so >vendors/oclgrind.icd");
  write("farm.toml", fmt::format(R"({0}report_sbatch = '--constraint=left'
[[pool]]
name = 'pocl'
devices = 'pocl_cpu'
constraint = 'right'
shards = 2
tier = 'smoke'
filter = '{1}:Wait.*'
[[pool]]
name = 'oclgrind'
devices = 'oclgrind*'
constraint = 'left'
shards = 2
tier = 'smoke'
filter = '{1}'
[[pool]]
name = 'card'
devices = 'fake_card'
gpus = 1
filter = 'Probe.pass/*'
tier = 'smoke'
)",
                                 file_start, tests));
  const std::string scripts = shell_quoted((source_dir() / "tests/farm").string());
  const Finished run = in_folder(fmt::format("{0}/slurm.sh {0}/two_nights.sh", scripts));
  if (run.status == 77) GTEST_SKIP() << "it needs root, and namespaces: " << run.output;
  ASSERT_TRUE(ended(run, 0));

  EXPECT_TRUE(contains(read("requeued.txt"), "Green: 28 tests on 3 devices"));
  EXPECT_TRUE(contains(read("requeued.txt"), "of pocl was requeued, and ran on two, then two"));
  EXPECT_TRUE(contains(read("requeued.txt"), "status 0"));
  EXPECT_TRUE(read_results(path("requeued/pools/card/1.jsonl"))
                  .header.driver_variables.contains("CUDA_VISIBLE_DEVICES"));
  std::string filter = "Wait.*/pocl*:Probe.pass/fake*";
  for (const std::string& glob : split(tests, ":")) filter += fmt::format(":{0}pocl*:{0}oclgrind*", glob);
  EXPECT_TRUE(ended(probe(filter, "--tier=smoke --ledger=off"), 0));
  EXPECT_EQ(outcomes_in(path("requeued")), outcomes_in(path("results.jsonl")));

  const int gated_shard = shard_of("Wait.at_gate", 2);
  const RunHeader resumed =
      read_results(path(fmt::format("requeued/pools/pocl/{}.jsonl", gated_shard))).header;
  EXPECT_GT(resumed.resumed_from.at(0).results, 0U);

  const std::string lost = read("lost.txt");
  EXPECT_TRUE(
      contains(lost, fmt::format("shard {}/2 of pocl: node lost: its job on two vanished", gated_shard)));
  EXPECT_TRUE(contains(lost, "Red: 28 tests on 3 devices"));
  EXPECT_TRUE(contains(lost, "Since " + std::filesystem::read_symlink(path("requeued")).filename().string()));
  EXPECT_TRUE(contains(lost, "status 1"));
}

}  // namespace
}  // namespace clexact
