// clexact check, as a user would run it, on PoCL.
#include <algorithm>
#include <climits>

#include "tests/harness/probe.h"

namespace clexact {
namespace {

class Check : public testing::Test {
 protected:
  // Leaves the test's line of the results file in `result`.
  Finished check(const std::string& source, const std::string& flags, const std::string& name = "mine.cl") {
    write(name, source);
    std::filesystem::remove(path("results.jsonl"));
    Finished finished = shell(
        fmt::format("cd {} && clexact check {} --function=f --device=pocl_cpu --results=results.jsonl {}",
                    shell_quoted(path("").string()), shell_quoted(name), flags));
    if (std::filesystem::exists(path("results.jsonl")))
      result = read_results(path("results.jsonl")).tests.at(0);
    return finished;
  }

  std::filesystem::path path(const std::string& name) const { return scratch_.path() / name; }
  void write(const std::string& name, const std::string& text) const { write_text_file(path(name), text); }
  static std::string with_headers(const std::string& flags) {
    return flags + " -I " + shell_quoted((source_dir() / "kernels").string());
  }

  TestResult result;

 private:
  ScratchFolder scratch_;
};

TEST_F(Check, FindsWhereTheManualsPolynomialFailsAndPassesItOnceMended) {
  std::string source = "#define my_exp f\n" + read_text_file(source_dir() / "docs/examples/my_exp.cl", 4096);
  const std::string flags = "--as exp_f32 --max-ulp 2 --range=-10:10";
  EXPECT_TRUE(ended(check(source, flags), 1, "the bound is 2 ulp"));
  // The first term left out is r^6 / 720 at r = -ln(2) / 2, which is 38 ulp of a result near 0.71.
  EXPECT_NEAR(result.findings.max_ulp.value_or(0), 39, 1);
  std::uint64_t counted = 0;
  std::uint64_t beyond_bound = 0;
  for (const auto& [bin, count] : result.findings.error_histogram) {
    counted += count;
    beyond_bound += bin > 1 ? count : 0;
  }
  EXPECT_EQ(counted, result.findings.checked);
  EXPECT_EQ(beyond_bound, result.findings.wrong.at(0).count);
  EXPECT_TRUE(ended(shell(result.replay), 1, "1 of 1 results are wrong"));

  const std::string start = "float sum = 1.0f / 120;";
  source.replace(source.find(start), start.size(),
                 "float sum = fma(fma(1.0f / 5040, r, 1.0f / 720), r, 1.0f / 120);");
  EXPECT_TRUE(ended(check(source, flags), 0, "edge cases missed: none"));
}

TEST_F(Check, JudgesTheFirstLaunch) {
  write("mine.cl", "float f(float x) { return -x; }");
  EXPECT_TRUE(ended(shell(fmt::format("OPENCL_LAYERS={} PLANTS=first_launch_is_dropped clexact check {} "
                                      "--function=f --as=neg_f32 --device=pocl_cpu --tier=smoke",
                                      shell_quoted((binary_dir() / "libclexact_fault_layer.so").string()),
                                      shell_quoted(path("mine.cl").string()))),
                    1, "never written"));
}

TEST_F(Check, ListsTheEdgeCasesMissed) {
  EXPECT_EQ(check("float f(float x) { return isnan(x) ? 0 : x == 0 ? 0x1.000002p0f : exp(x); }",
                  "--as=exp_f32 --tier=smoke")
                .status,
            1);
  const std::vector<std::string>& missed = result.findings.edges_missed;
  EXPECT_EQ(std::ranges::count(missed, "x=nan gives 0x0p+0, not nan"), 1);
  // Within the bound, but the specification fixes it.
  EXPECT_EQ(std::ranges::count(missed, "x=-0x0p+0 gives 0x1.000002p+0, not 0x1p+0"), 1);
  EXPECT_GT(result.findings.error_histogram[INT_MAX], 0U);
}

TEST_F(Check, KeepsItsBoundUnderRelaxedMath) {
  EXPECT_TRUE(ended(check("double f(double x) { return exp((float)x); }",
                          "--as=exp_f64 --range=1:2 --tier=smoke --build-options=-cl-fast-relaxed-math"),
                    1, "the bound is 3 ulp"));
}

TEST_F(Check, HoldsAnEmulatedDoubleToItsRoundingMode) {
  const std::string source =
      "#include <soft/binary64.clh>\nulong f(ulong a, ulong b) { return sf64_div(a, b, SF_RTP); }";
  const std::string flags = with_headers("--as=div_f64 --encoding=ulong --tier=smoke");
  EXPECT_TRUE(ended(check(source, flags + " --rounding=rtp"), 0, "100.000%"));
  EXPECT_TRUE(ended(check(source, flags + " --rounding=rtz"), 1, "correctly rounded (rtz)"));
  // Rounding the wrong way errs by anything up to 1 ulp, though it is always a whole ulp from the right
  // result.
  EXPECT_GT(result.findings.max_ulp.value_or(0), 0.99);
  EXPECT_GT(result.findings.error_histogram[-1],
            result.findings.checked - result.findings.wrong.at(0).count + 200);
}

// Through double, exp is correctly rounded for all but a few floats.
TEST_F(Check, RequiresCorrectRoundingOfAFunctionThatHasATolerance) {
  const std::string source = "float f(float x) { return convert_float_rtn(exp((double)x)); }";
  const std::string flags = "--as=exp_f32 --range=0.001:100 --tier=smoke";
  EXPECT_TRUE(ended(check(source, flags + " --rounding=rtn"), 0));
  EXPECT_EQ(result.findings.rejudged, 0U);
  EXPECT_TRUE(ended(check(source, flags + " --max-ulp=0"), 1, "correctly rounded (rte)"));
}

TEST_F(Check, MeasuresAPairToAllItsBits) {
  const std::string flags = with_headers("--as=mul_f64 --encoding=float2 --max-ulp=256 --tier=smoke");
  const std::string header = "#include <soft/float_float.clh>\nfloat2 f(float2 a, float2 b) { return ";
  EXPECT_TRUE(ended(check(header + "ff_mul(a, b); }", flags), 0));
  EXPECT_TRUE(ended(check(header + "ff_two_product(a.x, b.x); }", flags), 1));
  EXPECT_GT(result.findings.max_ulp.value_or(0), 0x1p27);
  EXPECT_TRUE(ended(check(header + "a; }", flags + " --input='x=0.1 y=1'"), 2, "cannot hold these operands"));
}

TEST_F(Check, GivesTheUsersOwnFileAndLineInABuildLog) {
  write("my kernels/constants.h", "#define TWO 2\n");
  EXPECT_TRUE(
      ended(check("\xEF\xBB\xBF#include \"constants.h\"\r\n\r\nfloat2 f(float2 x) { return TWO * oops; }\r\n",
                  "--as=exp_f64 --encoding=float2 --max-ulp=99", "my kernels/a\"b.cl"),
            1, "my kernels/a\"b.cl:3:"));
  EXPECT_EQ(result.outcome, Outcome::build_error);
  EXPECT_FALSE(contains(result.failures.at(0).text, "constants.h"));
}

TEST_F(Check, NamesTheNearestFunctionWhenTheFileLacksIt) {
  EXPECT_TRUE(
      ended(check("\r\nfloat Mine (float x) { return x; }", "--as=fabs_f32 --tier=smoke --function=mine"), 1,
            "mine.cl:2: the file does not name the function 'mine'; the nearest is 'Mine'"));
}

TEST_F(Check, ReportsACrashAndAHangAsOutcomes) {
  const std::string flags = "--as=fabs_f32 --tier=smoke";
  EXPECT_EQ(
      check("float f(float x) { return *(volatile __global float*)(size_t)(as_uint(x) & 4); }", flags).status,
      1);
  EXPECT_EQ(result.outcome, Outcome::crash);
  EXPECT_EQ(check("float f(float x) { for (volatile int on = 1; on;) {} return x; }", flags + " --timeout=3")
                .status,
            1);
  EXPECT_EQ(result.outcome, Outcome::timeout);
}

TEST_F(Check, RefusesWhatItCannotDo) {
  const std::map<std::string, std::string> complaints = {
      {"--as=exp", "the nearest is exp_f32"},
      {"--as=exp_f32 --function='f(x)+g'", "not the name of a function"},
      {"--as=exp_f32 --range=10:-10", "is not LOW:HIGH"},
      {"--as=exp_f32 --range=0.1:0.1", "holds no value"},
      {"--as=abs_i32 --range=0:1", "floating-point operands"},
      {"--as=exp_f32 --max-ulp=nan", "not a number from 0 up"},
      {"--as=exp_f32 --max-ulp=2 --rounding=rtp", "takes no --max-ulp"},
      {"--as=floor_f32 --max-ulp=2", "takes no bound"},
      {"--as=dot_f32 --max-ulp=2", "depends on its operands"},
      {"--as=exp_f32 --encoding=ulong", "no value of that type"},
      {"--as=exp_f64 --encoding=float2", "needs a --max-ulp"},
      {"--as=exp_f64 --encoding=float2 --max-ulp=99 --range=100:200", "too few inputs"},
      {"--as=exp_f32 --rounding=rtzz", "the nearest is 'rtz'"},
      {"--as=exp_f32 --tier=smoke --input=xx=1", "unknown name 'xx'; the nearest is 'x'"},
      {"--as=exp_f32 -I absent", "no folder absent"},
      {"--as=exp_f16", "nothing was checked"}};
  for (const auto& [flags, complaint] : complaints)
    EXPECT_TRUE(ended(check("\n", flags), 2, complaint)) << flags;
  EXPECT_TRUE(ended(check(std::string("f\0", 2), "--as=exp_f32"), 2, "UTF-8"));
}

}  // namespace
}  // namespace clexact
