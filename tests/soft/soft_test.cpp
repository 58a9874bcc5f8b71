#include "tests/harness/probe.h"

namespace clexact {
namespace {

Finished run_soft(const std::string& subjects, const std::string& flags = "") {
  return shell(
      fmt::format("clexact --device=pocl_cpu --tier=smoke --gtest_filter='Soft.{}/*' {}", subjects, flags));
}

TEST(SoftSuite, PassesEveryArithmeticOperation) {
  EXPECT_TRUE(ended(run_soft("*"), 0, "26 passed"));
}

TEST(SoftSuite, DrawsOnlyTheSamplesThatAreAskedFor) {
  const ScratchFolder scratch;
  const std::string file = scratch.path() / "results.jsonl";
  const std::string flags = "--tier=full --samples=1 --ledger=off --results=" + shell_quoted(file);
  ASSERT_TRUE(ended(shell("clexact --device=pocl_cpu --gtest_filter='Soft.isless_f64/*' " + flags), 0));
  EXPECT_LT(read_results(file).tests.at(0).findings.checked, 1U << 23);
}

// PoCL's own name for a builtin is redefined, to stand for a compiler that gets it wrong. Options that
// excuse native arithmetic excuse nothing here.
TEST(SoftSuite, CatchesAFaultyIntegerCompiler) {
  EXPECT_TRUE(ended(run_soft("mul_f64", "--build-options='-D_cl_mul_hi=_cl_rhadd -cl-fast-relaxed-math'"), 1,
                    "results are wrong"));
}

TEST(SoftSuite, CatchesAPairThatLosesItsLowHalf) {
  EXPECT_TRUE(ended(run_soft("ff_mul", "--build-options=-D_cl_fma=_cl_mad"), 1, "results are wrong"));
}

}  // namespace
}  // namespace clexact
