// `clexact judge`. Where the specification leaves a choice or the accuracy open, it enforces what is still
// fixed.

#include <fmt/core.h>

#include "fixtures/text/text.h"
#include "tests/support/program.h"

namespace clexact {
namespace {

// `accepted` and `rejected` list values for --got.
void expect_verdicts(const std::string& call, const std::string& accepted, const std::string& rejected) {
  for (const auto& [results, status] : {std::pair(accepted, 0), std::pair(rejected, 1)}) {
    for (const std::string& result : split(results, " ")) {
      const Finished judged = shell(fmt::format("clexact judge {} --got={}", call, result));
      EXPECT_EQ(judged.status, status) << call << " --got=" << result << "\n" << judged.output;
    }
  }
}

TEST(Judge, PrintsTheErrorAndExitsByTheVerdict) {
  const Finished conforming = shell("clexact judge sin_f32 0x1.8f5c76p+21 --got 0x1.ff42bap-4");
  EXPECT_EQ(conforming.status, 0);
  EXPECT_TRUE(contains(conforming.output, "error: 1.499 ulp"));
  EXPECT_EQ(shell("clexact judge tanpi_f32 -0 --got 0").status, 1);
  EXPECT_EQ(shell("clexact judge POW_F64 -inf -.5 --got=0").status, 0);
  EXPECT_EQ(shell("clexact judge frexp_f32 -8 --got -0.5,3").status, 1);
  EXPECT_TRUE(contains(shell("clexact judge add_f16 -1 0.25").output, "accepted: -0x1.8p-1"));
  const Finished misspelt = shell("clexact judge sine_f32 1");
  EXPECT_EQ(misspelt.status, 2);
  EXPECT_TRUE(contains(misspelt.output, "the nearest is sin"));
  EXPECT_EQ(shell("clexact judge pow_f32 1").status, 2);
}

TEST(Judge, RequiresOneChoiceOfFlushingForAllOutputs) {
  expect_verdicts("frexp_f32_ftz 0x1p-149", "0.5,-148 0,0 -0,0 0.5", "0.5,0 0,-148");
  expect_verdicts("fract_f32_ftz -0x1p-149", "0x1.fffffep-1,-1 0,0 -0,-0 0,-0", "0,-1 0x1.fffffep-1,-0");
  expect_verdicts("modf_f64_ftz 0x1p-1074", "0x1p-1074,0 0,0", "1,0");
  expect_verdicts("remquo_f32_ftz 0x1.4p-126 0x1p-127", "0x1p-128,2 0,2 nan,0", "nan,2 0,0");
  expect_verdicts("normalize_f32_ftz 0x1p-149,0x1p-149 --width 2",
                  "0x1.6a09e6p-1,0x1.6a09e6p-1 1,0 0,1 0,0 0x1p-149,0x1p-149",
                  "1,1 0x1.6a09e6p-1,0 0x1p-149,0x1.6a09e6p-1");
}

TEST(Judge, KeepsSmoothstepWithinItsEnds) {
  for (const std::string subject : {"smoothstep_f64", "smoothstep_f16", "smoothstep_f32 --embedded"}) {
    expect_verdicts(subject + " 0 1 2", "1", "12345 0.75 nan");
    expect_verdicts(subject + " 0 1 -2", "0 -0", "1 0x1p-10");
    expect_verdicts(subject + " 0 1 0.5", "0 0.375 1", "12345 -0.25 1.25 nan");
    expect_verdicts(subject + " 1 0 0.5", "12345 nan", "");
  }
  expect_verdicts("smoothstep_f64 0 1 1", "1 0x1.ffffffffffffep-1", "0.75");
  expect_verdicts("smoothstep_f64 0 1e300 1e301", "1", "0");
  expect_verdicts("smoothstep_f32 0 0x1p127 -1", "0", "1");
  expect_verdicts("smoothstep_f16 -60000 60000 65504", "0 nan", "");
  expect_verdicts("smoothstep_f32_ftz 0x1p-126 0x1p-125 0x1.8p-126", "0 0.5", "2");
}

TEST(Judge, KeepsMixBetweenItsOperands) {
  for (const std::string subject : {"mix_f64", "mix_f16", "mix_f32 --embedded"}) {
    expect_verdicts(subject + " 2 4 0.5", "2 3 4", "12345 1 5 nan");
    expect_verdicts(subject + " 2 4 0", "2", "3");
    expect_verdicts(subject + " 2 4 1", "4", "3");
    expect_verdicts(subject + " 2 4 2", "12345", "");
  }
}

TEST(Judge, LimitsTheRelaxedDomainOnlyForCoshAndSinh) {
  expect_verdicts("expm1_f32_relaxed -100", "-1", "12345 0");
  expect_verdicts("expm1_f32_relaxed 88.5", "2.7231e38", "12345");
  expect_verdicts("exp10_f32_relaxed -100", "0", "12345 0x1p-100");
  expect_verdicts("cosh_f32_relaxed 88.5", "12345", "");
  expect_verdicts("sinh_f32_relaxed -88.5", "12345", "");
}

TEST(Judge, BoundsTheFastGeometricFunctionsOfSmallVectors) {
  expect_verdicts("fast_normalize_f32 0x1p-50 --width 1", "1", "12345 0x1p-50 0.5 inf");
  expect_verdicts("fast_normalize_f32 0x1p-62,0x1p-64 --width 2", "0.97014,0.24254 1,0",
                  "0x1p-62,0x1p-64 1,1");
  expect_verdicts("fast_normalize_f32 0x1p-70 --width 1", "1 0x1p-70 inf", "12345 -1 -inf nan");
  expect_verdicts("fast_normalize_f32 0x1p70 --width 1", "12345 nan", "");
  expect_verdicts("fast_length_f32 0x1p-50 --width 1", "0x1p-50", "12345 0");
  expect_verdicts("fast_distance_f32 0x1p-70 0 --width 1", "0x1p-70 0", "12345");
}

}  // namespace
}  // namespace clexact
