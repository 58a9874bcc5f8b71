#include <algorithm>
#include <thread>
#include <utility>

#include "fixtures/sweep/replay_case.h"
#include "tests/support/program.h"
#include "tests/sweep/planted.h"

namespace clexact {
namespace {

void expect_replay_fails(Planted planted, const WrongValues& wrong) {
  ASSERT_FALSE(wrong.input.empty());
  planted.settings.input = wrong.input;
  EXPECT_EQ(planted.run().outcome, Outcome::wrong) << wrong.input;
}

TEST(Sweep, PassesARightFunctionAndMeasuresIt) {
  const TestResult result = Planted{"exp_f32", "", {.widths = {1, 3}}}.run();
  EXPECT_EQ(result.outcome, Outcome::pass);
  EXPECT_GT(result.findings.checked, 2U << 16);
  EXPECT_GT(result.findings.max_ulp, 0.5);
  EXPECT_EQ(result.findings.bound_ulp, 3);
  EXPECT_EQ(result.findings.worst_input.size(), 1U);
  EXPECT_EQ(result.findings.rejudged, 0U);
}

TEST(Sweep, FindsAFaultThatNeedsUnlikeNeighboursAndReplaysIt) {
  const Planted planted{
      "neg_f32", "(isnan(x.s0) && x.s3 > 1e30f) ? (float4)(-x.s012, 0) : -x", {.widths = {4}}};
  const TestResult result = planted.run();
  ASSERT_EQ(result.findings.wrong.size(), 1U);
  const WrongValues& wrong = result.findings.wrong.front();
  EXPECT_TRUE(contains(wrong.explanation, "lane 3"));
  EXPECT_TRUE(contains(wrong.explanation, "#anchor"));
  EXPECT_EQ(std::ranges::count(wrong.input, ','), 3);
  expect_replay_fails(planted, wrong);
}

TEST(Sweep, ReplaysAFaultThatNeedsALargeLaunch) {
  const Planted planted{"add_i32", "x + y + (i == 65536)"};
  const TestResult result = planted.run();
  ASSERT_EQ(result.findings.wrong.size(), 1U);
  EXPECT_TRUE(contains(result.findings.wrong.front().input, "launch="));
  expect_replay_fails(planted, result.findings.wrong.front());
}

TEST(Sweep, FindsDoubleRounding) {
  EXPECT_EQ((Planted{"fma_f32", "(float)((double)x * y + z)"}.run().outcome), Outcome::wrong);
  EXPECT_EQ((Planted{"convert_float_i64", "(float)(double)x"}.run().outcome), Outcome::wrong);
}

TEST(Sweep, FindsOneUnwrittenResultWhereAnyValueWouldPass) {
  Planted planted{"native_sin_f32", "x; if (i == 70000) return"};
  planted.adjust = [](Sweep& sweep) { sweep.range = {-4, 4}; };  // a huge operand is owed no result
  const TestResult result = planted.run();
  ASSERT_EQ(result.findings.wrong.size(), 1U);
  EXPECT_EQ(result.findings.wrong.front().count, 1U);
  EXPECT_TRUE(contains(result.findings.wrong.front().explanation, "never written"));
}

TEST(Sweep, TellsAFixedResultFromItsNeighboursThatExpectTheSame) {
  const TestResult result = Planted{"exp_f32", "fabs(x) < 0x1p-60f ? 0x1.000002p0f : exp(x)"}.run();
  ASSERT_EQ(result.findings.wrong.size(), 1U);
  EXPECT_EQ(result.findings.wrong.front().operands, std::vector<std::string>{"-0x0p+0,0x0p+0"});
}

TEST(Sweep, FindsAWritePastTheEnd) {
  const TestResult result = Planted{"neg_f32", "-x; if (i == 0) out0[get_global_size(0)] = 0"}.run();
  ASSERT_FALSE(result.failures.empty());
  EXPECT_TRUE(contains(result.failures.front().text, "past the end"));
}

TEST(Sweep, KeepsWrongResultsWhenALaterKernelFailsToBuild) {
  const TestResult result = Planted{.subject = "neg_f32",
                                    .expression = "x",
                                    .settings = {.tier = Tier::smoke},
                                    .later_prelude = "#error"}
                                .run();
  EXPECT_EQ(result.outcome, Outcome::build_error);
  EXPECT_EQ(result.findings.wrong.size(), 1U);
}

TEST(Sweep, BlamesTheHarnessForAFastFilterThatDisagreesWithMpfr) {
  Planted planted{"islessgreater_f32", "", {.tier = Tier::smoke}};
  planted.adjust = [](Sweep& sweep) {
    sweep.operation.outputs.front().bits_screen =
        find_builtin("isnotequal_f32")->operations.front().outputs.front().bits_screen;
  };
  const TestResult result = planted.run();
  EXPECT_EQ(result.outcome, Outcome::harness_error);
  EXPECT_TRUE(result.findings.wrong.empty());
}

TEST(Sweep, ReportsProgressWhileTheHostJudgesSlowly) {
  int report_count = 0;
  set_progress_listener([&](std::string_view phase, double) { report_count += phase == "judging" ? 1 : 0; });
  Planted planted{"neg_f32", "x"};
  planted.adjust = [](Sweep& sweep) {
    sweep.on_listed_wrong = [is_first = true](const Tuple&, std::size_t, Bits) mutable {
      if (std::exchange(is_first, false)) std::this_thread::sleep_for(std::chrono::milliseconds(60));
    };
  };
  planted.settings.input = "launch=100000 x=1";
  planted.run();
  set_progress_listener({});
  EXPECT_GE(report_count, 2);
}

TEST(Sweep, ExcusesOnlyWhatAnEntryDescribes) {
  const KnownFault fault{
      .id = "entry", .reach = {.operands = {ValueSet("0x1.234p+70")}}, .witnesses = {"x=0x1.234p+70"}};
  const Findings listed =
      Planted{"neg_f32", "x == 0x1.234p+70f ? 0 : -x", {.tier = Tier::smoke}, {fault}}.run().findings;
  ASSERT_EQ(listed.wrong.size(), 1U);
  EXPECT_EQ(listed.wrong.front().fault, "entry");
  EXPECT_EQ(listed.faults_witnessed, std::vector<std::string>{"entry"});

  const Findings more =
      Planted{"neg_f32", "x == 0x1.234p+70f || x == 1 ? 0 : -x", {.tier = Tier::smoke}, {fault}}
          .run()
          .findings;
  ASSERT_EQ(more.wrong.size(), 2U);
  EXPECT_EQ(more.wrong.front().fault, "");
  EXPECT_EQ(more.wrong.front().operands, std::vector<std::string>{"0x1p+0"});
}

TEST(Sweep, GivesTheSameFindingsWithAnyThreadsAndEitherPath) {
  for (const char* subject : {"pow_f32", "log_f64"}) {
    Planted planted{subject, "", {.tier = Tier::full, .widths = {4}, .threads = 1}};
    const Findings on_host = planted.run().findings;
    planted.settings.threads = 3;
    planted.adjust = [](Sweep& sweep) { sweep.keeps_data_on_device = true; };
    const Findings on_device = planted.run().findings;
    EXPECT_GT(on_host.checked, 1U << 24);
    EXPECT_TRUE(on_device.facts.empty());
    EXPECT_EQ(on_device.checked, on_host.checked);
    EXPECT_EQ(on_device.worst_input, on_host.worst_input);
    ASSERT_EQ(on_device.digests.size(), on_host.digests.size());
    for (std::size_t i = 0; i < on_host.digests.size(); ++i)
      EXPECT_EQ(on_device.digests[i].digest, on_host.digests[i].digest);
  }
}

TEST(Sweep, MakesTheSameWideRunsOnTheDeviceAsOnTheHost) {
  for (const char* subject : {"fma_f32", "ldexp_f64", "mul_hi_i64"}) {
    const auto on_device = [](Sweep& sweep) {
      sweep.is_exhaustive = sweep.keeps_data_on_device = true;
      sweep.samples = 1;
    };
    const Findings findings =
        Planted{subject, "", {.tier = Tier::full, .widths = {1}}, {}, on_device}.run().findings;
    EXPECT_GT(findings.checked, 1U << 21);
    EXPECT_TRUE(findings.facts.empty()) << subject;
  }
}

TEST(ReplayCases, ReadBackWhatTheyWriteAndNameMistakes) {
  const std::vector<Sweep> sweeps = {
      {find_builtin("ldexp_f32")->operations.front()},
      {.operation = find_builtin("ldexp_f32")->operations.front(), .form = {"scalar_y", 2}}};
  const std::string text = "form=scalar_y width=2 launch=8 x=-0x1p-149,nan(0x1) y=-3";
  EXPECT_EQ(parse_replay_case(text, sweeps).text(), text);
  EXPECT_EQ(parse_replay_case(" X=1, 2  Y=3\r\n", sweeps).text(), "width=1 x=0x1p+0,0x1p+1 y=3");
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"x=1", "y is missing"},
      {"x=1 y=0.5", "not a value of type int"},
      {"x=1 y=1 z=1", "'z' is not"},
      {"width=5 x=1 y=1", "no width"},
      {"form=fast x=1 y=1", "it has plain"},
      {"width=2 x=1,2,3 y=1", "whole vectors"},
      {"launch=0 x=1 y=1", "too small"},
      {"launch=999999999 x=1 y=1", "at most"},
      {"form=scalar_y width=2 x=1 y=1,2", "scalar"}};
  for (const auto& [mistake, message] : mistakes) {
    try {
      ADD_FAILURE() << parse_replay_case(mistake, sweeps).text();
    } catch (const std::invalid_argument& error) {
      EXPECT_TRUE(contains(error.what(), message));
    }
  }
}

}  // namespace
}  // namespace clexact
