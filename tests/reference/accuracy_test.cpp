// The bounds in OpenCL C's "Relative Error as ULPs", written down apart from the catalog.
#include <cmath>
#include <map>

#include "tests/reference/samples.h"

namespace clexact {
namespace {

// Float, embedded float, double, half and embedded half, and then the functions. A bound is in ulps, where
// n is the vector's length. After `>` is the least that it is taken to be. `any` is no bound, and `abs` an
// absolute one. All else is exact or correctly rounded.
constexpr const char* bounds = R"(
2.5 3 0 1 1 div recip
3 4 0 1.5 1.5 sqrt
2 4 2 1 1 rsqrt
2 4 2 2 2 cbrt
2 2 2 2 2 degrees radians
2 4 2 2 3 log1p
3 4 3 2 3 exp exp2 exp10 expm1 log log2 log10
4 4 4 2 2 cos cospi sin sincos sinpi
4 4 4 2 3 acos asin acosh asinh cosh hypot sinh
5 5 5 2 3 acospi asinpi atan atanpi atanh tanh
5 5 5 2.5 3 tan
6 6 6 2 3 atan2 atan2pi tanpi
16 16 16 4 4 erf erfc tgamma
16 16 16 4 5 pow pown powr rootn
any any any any any lgamma lgamma_r
0 any any any any mad
abs abs abs abs abs mix smoothstep
abs any abs abs any cross dot
2.5+2n any 5.5+2n 0+2n any distance
2.75+0.5n any 5.5+1n 0.25+0.5n>1.5 any length
2+1n any 4.5+1n 1+1n any normalize
8191.5+2n any - - - fast_distance
8191.5+1n any - - - fast_length
8192+1n any - - - fast_normalize
8192 8192 - - - half_cos half_divide half_exp half_exp2 half_exp10 half_log half_log2 half_log10 half_powr
8192 8192 - - - half_recip half_rsqrt half_sin half_sqrt half_tan
any any - - - native_cos native_divide native_exp native_exp2 native_exp10 native_log native_log2 native_log10
any any - - - native_powr native_recip native_rsqrt native_sin native_sqrt native_tan
)";

// Ordinary operands, where every function is defined and no result is fixed.
Tuple ordinary_operands(const Builtin& builtin, const Operation& operation) {
  Tuple operands{};
  for (std::size_t k = 0; k < operation.operands.size(); ++k) {
    const Type type = operation.operands[k];
    operands[k] = is_float(type) ? round_to(type, (builtin.name == "acosh" ? 1.3L : 0.3L) + 0.17L * k) : 3;
  }
  if (builtin.name == "smoothstep") std::swap(operands[1], operands[2]);  // between the edges
  return operands;
}

void expect_bound(const Tolerance& found, const std::string& bound, int length) {
  EXPECT_EQ(found.absolute != 0, bound == "abs");
  const std::vector<std::string> terms = split(bound == "abs" ? "0" : bound, "+n>");
  const auto term = [&](std::size_t i) { return i < terms.size() ? std::stod(terms[i]) : 0; };
  EXPECT_EQ(found.ulps, bound == "any" ? unbounded : std::max(term(0) + term(1) * length, term(2)));
}

TEST(Bounds, AreThoseOfTheTablesInBothProfiles) {
  std::map<std::string, std::vector<std::string>> rows;
  for (const std::string& line : split(bounds, "\n")) {
    const std::vector<std::string> words = split(line, " ");
    for (std::size_t i = 5; i < words.size(); ++i) rows[words[i]] = words;
  }
  for (const Builtin& builtin : catalog()) {
    for (const Operation& operation : builtin.operations) {
      for (std::size_t i = 0; i < 2 * operation.outputs.size(); ++i) {
        const std::size_t embedded = i % 2;
        const Rule rule(operation, i / 2, {.embedded = embedded == 1});
        const Type type = rule.output().type;
        const bool is_listed =
            rows.contains(builtin.name) && is_float(type) && (builtin.name != "cross" || i / 2 < 3);
        const std::size_t column = type == Type::f32 ? embedded : type == Type::f64 ? 2 : 3 + embedded;
        SCOPED_TRACE(builtin.subject() + (embedded == 1 ? ", embedded" : ""));
        expect_bound(rule.tolerance_at(ordinary_operands(builtin, operation)),
                     is_listed ? rows[builtin.name][column] : "0", operation.widths.front());
      }
    }
  }
}

// `call` is a subject and its operands.
Tolerance tolerance_of(const std::string& call, const Conditions& conditions = {}) {
  const auto [operation, operands] = read_call(split(call, " "));
  return Rule(operation, 0, conditions).tolerance_at(operands);
}

TEST(Bounds, AreAbsoluteWhereTheTablesSaySo) {
  // The square of the largest lane, 2n - 1 or 3, and an epsilon. The double table has FLT_EPSILON.
  const std::map<std::string, double> absolute = {{"mix_f32 1 1000 0.5", 1e-3},
                                                  {"smoothstep_f32 1 1000 2", 1e-5},
                                                  {"dot_f32 1 4", 16 * 1 * 0x1p-23},
                                                  {"dot_f32 1 2 3 1 1 -4 2 1", 16 * 7 * 0x1p-23},
                                                  {"dot_f64 1 2 4 1", 16 * 3 * 0x1p-23},
                                                  {"dot_f16 1 2 4 1 1 1", 16 * 5 * 0x1p-10},
                                                  {"cross_f32 1 2 4 1 1 1", 16 * 3 * 0x1p-23},
                                                  {"cross_f64 1 2 4 1 1 1", 16 * 3 * 0x1p-23},
                                                  {"cross_f16 1 2 4 1 1 1", 16 * 3 * 0x1p-10}};
  for (const auto& [call, bound] : absolute)
    EXPECT_NEAR(tolerance_of(call).absolute, bound, bound * 1e-5) << call;
}

// The bounds of the full and the embedded profile, and then the calls. `any` lies outside the table's domain.
constexpr const char* relaxed_bounds = R"(
2.5 3; recip 0x1p-126; recip -0x1p126; div 0x1p-62 0x1p62; div -0x1p62 0x1p-62
any any; recip 0x1.1p126; div 0x1.1p62 1; div 1 0x1.fp-63; sin 3.1416; cos -3.1416; sinpi 1.01; cospi -1.01
4096 4096; acos 0.3; asin 0.3; atan 1e30
3 4; exp 0.49; exp2 -0.49; log 0.49; log2 2.01; log10 1e30; sqrt 3
24 25; exp -10.6; exp2 10.6
0x1p-11 0x1p-11; sin 3.1415; cos -3.1415; sincos 0; sinpi 1; cospi -1
0x1p-21 0x1p-21; log 0.5; log2 2; log10 1
any any; cosh 88.1; sinh -88.1; pow 0 0; pown 0 0; powr 0 0
16 16; erf 0.3; erfc 0.3; tgamma 0.3
4 4; hypot 3 5
2 4; rsqrt 3
0 0; add 1 2; mul 1 2; fma 1 2 3; fmod 1 2; floor 0.3
)";

TEST(Bounds, AreThoseOfTheRelaxedTable) {
  for (const std::string& line : split(relaxed_bounds, "\n")) {
    const std::vector<std::string> parts = split(line, ";");
    for (std::size_t i = 2; i < 2 * parts.size(); ++i) {
      std::string call = trimmed(parts[i / 2]);
      call.insert(call.find(' '), "_f32");
      const std::string bound = split(parts[0], " ")[i % 2];
      const Tolerance found = tolerance_of(call, {.embedded = i % 2 == 1, .relaxed = true});
      if (bound == "any") {
        EXPECT_TRUE(std::isnan(found.ulps)) << call;
      } else {
        EXPECT_EQ(bound.starts_with("0x") ? found.absolute : found.ulps, std::stod(bound)) << call;
        EXPECT_EQ(found.ulps + found.absolute, std::stod(bound)) << call;
      }
    }
  }
}

// A direct implementation has 8192 ulp. The plant relaxed_math_uses_the_derived_formulas holds the other way.
TEST(Bounds, StayNearThatOfADirectImplementationWhereOneMayBeDerived) {
  for (const std::string& call : split("acosh_f32 3; acospi_f32 0.3; asinh_f32 3; asinpi_f32 0.3; atanh_f32 "
                                       "0.3; atanpi_f32 3; atan2_f32 3 -2; "
                                       "cbrt_f32 3; cbrt_f32 0; cosh_f32 -88; exp10_f32 3; expm1_f32 88; "
                                       "log1p_f32 3; pow_f32 3 2; pow_f32 0 2; "
                                       "pown_f32 -3 3; powr_f32 3 2; rootn_f32 -3 3; rootn_f32 0 2; sinh_f32 "
                                       "-88; tan_f32 0.3; tanh_f32 3; "
                                       "tanpi_f32 0.1",
                                       ";")) {
    const Tolerance found = tolerance_of(call, {.relaxed = true});
    EXPECT_GE(found.ulps, 8192) << call;
    EXPECT_LE(found.ulps, 8192 + 32) << call;
    EXPECT_LT(found.absolute, 0x1p-9) << call;
  }
  // atan2's 8192 ulp, in a result that lies higher in its binade.
  EXPECT_NEAR(tolerance_of("atan2pi_f32 3 -2", {.relaxed = true}).ulps, 16384 + 16, 16);
}

TEST(Bounds, AreNotRelaxedWithoutTheOptionOrTheTable) {
  for (const char* option :
       {"-cl-no-signed-zeros", "-cl-mad-enable", "-cl-denorms-are-zero", "-cl-opt-disable"})
    EXPECT_EQ(tolerance_of("acos_f32 0.3", under_options(option)).ulps, 4) << option;
  EXPECT_EQ(tolerance_of("acos_f32 0.3", {.relaxed = true, .has_relaxed_table = false}).ulps, unbounded);
  EXPECT_EQ(tolerance_of("div_f64 1 3", {.relaxed = true}).ulps, unbounded);
  EXPECT_EQ(tolerance_of("add_f64 1 3", {.relaxed = true}).ulps, exactly);
}

TEST(Bounds, AreCitedByTheTableThatHoldsThem) {
  const Builtin& sine = *find_builtin("sin_f32");
  EXPECT_EQ(anchors_under(sine, {}), "#math-functions, #table-ulp-float-math, #edge-case-behavior");
  EXPECT_EQ(anchors_under(sine, {.embedded = true, .relaxed = true}),
            "#math-functions, #table-ulp-embedded, #edge-case-behavior, #table-float-ulp-relaxed");
}

}  // namespace
}  // namespace clexact
