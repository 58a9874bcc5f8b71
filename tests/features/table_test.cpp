#include "fixtures/features/table.h"

#include <algorithm>

#include "fixtures/outcomes/results_writer.h"
#include "fixtures/run/selection.h"
#include "tests/harness/probe.h"

namespace clexact {
namespace {

TestResult claimed(const std::string& name, Outcome outcome,
                   const std::map<std::string, std::string>& facts = {}) {
  return {.test = name + "/card", .outcome = outcome, .findings = {.facts = facts}};
}

TestResult tried(const std::string& name, Outcome outcome,
                 const std::map<std::string, std::string>& languages = {}) {
  return {.test = name + "/card",
          .outcome = outcome,
          .findings = {.unclaimed = "it", .outcome_by_language = languages}};
}

Results run_of(const std::vector<TestResult>& tests, const std::string& driver_version = "1.0") {
  return {{.devices = {{.name = "card", .claims = {.driver_version = driver_version}}}}, tests};
}

std::vector<FeatureCell> cells_of(const std::string& feature, const std::vector<Results>& runs) {
  const FeatureTable table = feature_table(runs);
  const auto row = std::ranges::find(table.rows, feature, &FeatureRow::name);
  return row == table.rows.end() ? std::vector<FeatureCell>{} : row->cells;
}

std::string cell(const std::string& feature, const std::vector<TestResult>& tests) {
  return describe(cells_of(feature, {run_of(tests)}).at(0));
}

TEST(FeatureCells, NameEachBehaviour) {
  EXPECT_EQ(cell("Pipes", {}), "not tested");
  EXPECT_EQ(cell("Pipes", {tried("Pipes.a", Outcome::skip)}), "not claimed; not tested");
  EXPECT_EQ(cell("Pipes", {claimed("Pipes.a", Outcome::pass), claimed("Svm.a", Outcome::crash)}),
            "claimed; works");
  EXPECT_EQ(cell("Pipes", {claimed("Pipes.a", Outcome::wrong)}), "claimed; wrong");
  EXPECT_EQ(cell("Pipes", {claimed("Pipes.a", Outcome::wrong, {{"output", "untouched"}})}),
            "claimed; silently ignored");
  EXPECT_EQ(cell("Pipes", {tried("Pipes.a", Outcome::build_error), tried("Pipes.b", Outcome::api_error)}),
            "not claimed; refused");
  EXPECT_EQ(cell("Pipes", {tried("Pipes.a", Outcome::build_error), tried("Pipes.b", Outcome::crash)}),
            "not claimed; crashes");
  EXPECT_EQ(cell("Pipes", {tried("Pipes.a", Outcome::timeout)}), "not claimed; hangs");
  EXPECT_EQ(cell("Selectable rounding",
                 {claimed("Rounding.add_f32", Outcome::pass, {{"pragma", "silently ignored"}})}),
            "not claimed; silently ignored");
}

TEST(FeatureCells, SayHowDirectedRoundingCanBeHad) {
  const TestResult ignored = claimed("Rounding.add_f32", Outcome::pass, {{"pragma", "silently ignored"}});
  const TestResult honoured = claimed("Rounding.add_f32", Outcome::pass, {{"pragma", "honoured"}});
  const TestResult ptx = claimed("Rounding.add_f32_ptx", Outcome::pass);
  const TestResult soft = claimed("Soft.add_f64", Outcome::pass);
  const std::string row = "Directed rounding";
  EXPECT_EQ(cell(row, {ignored, ptx, soft}), "by PTX or in software");
  EXPECT_EQ(cell(row, {honoured, claimed("Rounding.add_f32_ptx", Outcome::skip), soft}),
            "by the pragma or in software");
  EXPECT_EQ(cell(row, {ignored, soft, claimed("Soft.sqrt_f32", Outcome::wrong)}), "in no way that works");
  EXPECT_EQ(cell(row, {ignored}), "not tested");
  EXPECT_EQ(cell("Selectable rounding", {ignored, ptx}), "not claimed; silently ignored");
}

TEST(FeatureCells, SayWhatDoubleIs) {
  EXPECT_EQ(cell("What double is", {claimed("Fp64.kind", Outcome::pass, {{"double", "absent"}})}), "absent");
  EXPECT_EQ(cell("What double is", {claimed("Fp64.kind", Outcome::crash)}), "unknown: the probe crashes");
}

TEST(FeatureCells, NameThePartsThatFailAndTheLanguageThatIsNeeded) {
  EXPECT_EQ(cell("Device enqueue",
                 {tried("Enqueue.simple", Outcome::pass, {{"CL2.0", "pass"}, {"CL3.0", "build_error"}}),
                  tried("Enqueue.barrier", Outcome::timeout)}),
            "not claimed; partly (barrier hangs) under CL2.0");
  std::vector<TestResult> tests = {claimed("Pipes.z", Outcome::pass)};
  for (const char* name : {"Pipes.a", "Pipes.b", "Pipes.c", "Pipes.d", "Pipes.e", "Pipes.f"}) {
    tests.push_back(claimed(name, Outcome::wrong));
  }
  EXPECT_EQ(cell("Pipes", tests), "claimed; partly (a wrong, b wrong, c wrong, d wrong, and 2 more)");
}

TEST(FeatureCells, HoldAClaimOnlyToItsOwnTestsAndToTheWorstRepeat) {
  EXPECT_EQ(cell("Pipes", {claimed("Pipes.int", Outcome::pass), tried("Pipes.half", Outcome::crash)}),
            "claimed; works");
  EXPECT_EQ(cell("Pipes", {claimed("Pipes.a", Outcome::wrong), claimed("Pipes.a", Outcome::pass)}),
            "claimed; wrong");
}

TEST(FeatureCells, ShardsShareAColumnAndDriversDoNot) {
  const std::vector<FeatureCell> cells =
      cells_of("Pipes", {run_of({claimed("Pipes.a", Outcome::pass)}),
                         run_of({claimed("Pipes.a", Outcome::crash)}, "2.0"),
                         run_of({claimed("Pipes.b", Outcome::pass)})});
  ASSERT_EQ(cells.size(), 2U);
  EXPECT_EQ(cells[0].tests, 2U);
  EXPECT_EQ(cells[1].behaviour, Behaviour::crashes);
}

using FeaturesCommand = ProbeTest;

TEST_F(FeaturesCommand, EveryGlobNamesATestAndEverySampleIsInItsRow) {
  const auto planned = [&](const char* tier) {
    std::vector<std::string> names;
    std::string area;
    for (const std::string& line :
         split(in_folder(fmt::format("clexact --gtest_list_tests --tier={}", tier)).output, "\n")) {
      if (line.starts_with(' ')) names.push_back(area + trimmed(line.substr(0, line.find('/'))));
      if (!line.starts_with(' ')) area = line;
    }
    return names;
  };
  const std::vector<std::string> smoke = planned("smoke");
  const std::vector<std::string> full = planned("full");
  const auto expect_used = [](std::string_view filter, const std::vector<std::string>& names) {
    for (const std::string& glob : split(filter, ":-")) {
      EXPECT_TRUE(std::ranges::any_of(names, [&](const std::string& name) {
        return glob_matches(glob, name);
      })) << glob;
    }
  };
  for (const FeatureDefinition& feature : feature_definitions()) {
    expect_used(feature.tests, full);
    expect_used(feature.sample, smoke);
    for (const std::string& name : smoke) {
      EXPECT_TRUE(!filter_matches(feature.sample, name) || filter_matches(feature.tests, name)) << name;
    }
  }
}

TEST_F(FeaturesCommand, PrintsAFileInEachFormatAndKeepsADriversTextAsText) {
  const Results run =
      run_of({tried("Pipes.a", Outcome::pass), tried("Pipes.b", Outcome::timeout)}, "1|<b>\n\x1b");
  ResultsWriter writer(path("run.jsonl"));
  writer.write(run.header);
  for (const TestResult& test : run.tests) writer.write(test);

  EXPECT_TRUE(ended(in_folder("clexact features run.jsonl"), 0, "not claimed; partly [1]\n"));
  EXPECT_TRUE(ended(in_folder("clexact features run.jsonl"), 0, "\n[1] not claimed; partly (b hangs)\n"));
  const Finished markdown = in_folder("clexact features --format=Markdown run.jsonl");
  EXPECT_TRUE(ended(markdown, 0, "| Feature | card 1\\|\\<b\\> ? |\n| --- | --- |\n"));
  EXPECT_TRUE(contains(markdown.output, "| Pipes | not claimed; partly (b hangs) |\n"));
  EXPECT_TRUE(ended(in_folder("clexact features --format=json run.jsonl"), 0, "\"behaviour\": \"hangs\""));

  EXPECT_TRUE(ended(in_folder("clexact features absent.jsonl"), 2, "absent.jsonl"));
  EXPECT_TRUE(ended(in_folder("clexact features --format=xml run.jsonl"), 2, "markdown"));
  EXPECT_TRUE(ended(in_folder("clexact features --results=run.jsonl run.jsonl"), 2, "apply to a run"));
}

// PoCL, of any version, has coarse SVM and no pipes.
TEST(FeatureSuites, TryWhatIsUnclaimedWithoutFailingTheRun) {
  const ScratchFolder scratch;
  const std::string file = shell_quoted((scratch.path() / "run.jsonl").string());
  const Finished finished = shell(fmt::format(
      "clexact --device=pocl_cpu --tier=smoke --unclaimed --results={0} "
      "--gtest_filter='Svm.coarse_linked/*:Pipes.write_pipe_i32/*' && clexact features --format=markdown {0}",
      file));
  EXPECT_TRUE(ended(finished, 0, "| SVM, coarse | claimed; works in a sample (1 of "));
  EXPECT_TRUE(contains(finished.output, "| Pipes | not claimed; refused |"));
}

TEST_F(FeaturesCommand, RunsTheTestsThatAManifestListsBeyondItsSample) {
  write("known/1.toml", fake_manifest + make_entry("Atomics.atomic_xor_i32", "crash"));
  const Finished run =
      in_folder("clexact features --expectations=known --format=json --results=r.jsonl --shard=" +
                fmt::format("{}/50", shard_of("Atomics.atomic_xor_i32", 50)));
  EXPECT_TRUE(contains(run.output, "\"subject\": \"atomic_xor_i32\""));
}

// PoCL's headers rename each builtin to _cl_NAME, so an option can swap one for another.
TEST(FeatureSuites, CatchABuiltinSwappedForItsNeighbour) {
  const std::map<std::string, std::string> swaps = {
      {"Atomics.atomic_max_i32", "_cl_atomic_max=_cl_atomic_min"},
      {"Atomics.atomic_xor_i32", "_cl_atomic_xor=_cl_atomic_or"},
      {"Math.any_i32", "_cl_any=_cl_all"}};
  for (const auto& [test, swap] : swaps) {
    EXPECT_TRUE(ended(shell(fmt::format("clexact --device=pocl_cpu --tier=smoke --widths=4 "
                                        "--gtest_filter='{}/*' --build-options=-D{}",
                                        test, swap)),
                      1, test + "/pocl_cpu (wrong)"));
  }
}

}  // namespace
}  // namespace clexact
