#include "reference/catalog/approximations.h"
#include "reference/catalog/relaxed.h"
#include "reference/screens/large_angles.h"
#include "reference/screens/wide_pow.h"

// The math functions that have a tolerance.
namespace clexact {
namespace {

using approximate::over_pi;
using approximate::pi;
using Wide = long double;

enum class Takes { one, two, float_and_int };

struct MathRow {
  std::string_view name;
  ExactFunction exact;
  Approximation approximation;
  Ulps ulps;  // float, embedded float, double, half, embedded half
  ToleranceAt relaxed;
  std::vector<Focus> focus;
  Predicate fixed = x_is_special;
  Takes takes = Takes::one;
  Aim aim = Aim::nothing;
};

Approximation libm(Wide (*wide)(Wide), StripFunction strip) {
  return approximation(wide, std::move(strip));
}
Approximation libm(Wide (*wide)(Wide, Wide), StripFunction strip) {
  return approximation(wide, std::move(strip));
}

Approximation pow_approximation() {
  return approximation(approximate::pow, Sleef("pow", "u10"), wide_pow_strip);
}

// Which operands fix the result, by C99 Annex F.9 and #additional-requirements-beyond-c99-tc2. An exact
// value that is NaN or infinite needs no mention. Irrational values, such as atan(inf), keep their tolerance.
bool at_zero(const double* x) {
  return x[0] == 0;
}
bool at_one(const double* x) {
  return x[0] == 1;
}
bool at_infinity(const double* x) {
  return std::isinf(x[0]);
}
bool at_integers(const double* x) {
  return x[0] == std::nearbyint(x[0]);
}
bool at_zero_and_half_integers(const double* x) {
  return x[0] == 0 || std::fabs(x[0] - std::nearbyint(x[0])) == 0.5;
}
bool where_atan2_is_zero(const double* x) {
  return !std::signbit(x[1]) && (x[0] == 0 || (std::isinf(x[1]) && std::isfinite(x[0])));
}
bool where_pow_is_fixed(const double* x) {
  return x_or_y_is_special(x) || x[0] == 1;
}
// OpenCL's own list has no entry for an infinite base, nor for powr's infinite exponents in general.
bool where_pown_is_fixed(const double* x) {
  return x[0] == 0 || x[1] == 0;
}
bool where_powr_is_fixed(const double* x) {
  return where_pown_is_fixed(x) || x[0] == 1;
}
bool where_lgamma_is_fixed(const double* x) {
  return !std::isfinite(x[0]) || x[0] == 1 || x[0] == 2 || (x[0] <= 0 && at_integers(x));
}

// MPFR's own gives 1 for powr(1, NaN).
int exact_powr(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return mpfr_nan_p(y) ? give_nan(result) : mpfr_powr(result, x, y, mode);
}

// As 1 / sqrt(x), so rsqrt(-0) is -inf. The other reading is an alternative.
int exact_rsqrt(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  return mpfr_zero_p(x) ? mpfr_ui_div(result, 1, x, mode) : mpfr_rec_sqrt(result, x, mode);
}

int exact_lgamma(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  int sign = 0;
  return mpfr_lgamma(result, &sign, x, mode);
}

int exact_gamma_sign(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t /*mode*/) {
  if (!mpfr_number_p(x)) return mpfr_cmp_si(x, 0) > 0 ? give(result, 1) : give_nan(result);
  if (mpfr_sgn(x) > 0) return give(result, 1);
  if (mpfr_integer_p(x) != 0) return give(result, 0.0);
  mpfr_floor(result, x);
  return give(result, mpfr_get_si(result, MPFR_RNDN) % 2 == 0 ? 1 : -1);
}

constexpr auto gamma_sign = [](double x) {
  const double floor = std::floor(x);
  return x > 0 ? 1 : !std::isfinite(x) ? not_a_number : floor == x ? 0 : approximate::is_odd(floor) ? -1 : 1;
};

// The plain names write the global signgam.
Wide log_gamma(Wide x) {
  int sign = 0;
  return lgammal_r(x, &sign);
}
constexpr auto log_gamma_double = [](double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
};

std::vector<MathRow> math_rows() {
  const std::vector<Focus> unit = {{-30, -1}};
  const std::vector<Focus> angles = {{-30, 21}};
  const std::vector<Focus> exponents = {{-30, 9}};
  const std::vector<Focus> positive = {{.positive = true}};
  const std::vector<Focus> moderate = {{-30, 60}};
  const Focus bases = {-12, 12, true};
  // clang-format off
  return {
    {"acos", exact(mpfr_acos), libm(acosl, Sleef("acos", "u35")), {4, 4, 4, 2, 3}, relaxed::inverse_trig, unit, at_one},
    {"acosh", exact(mpfr_acosh), libm(acoshl, Sleef("acosh", "u10")), {4, 4, 4, 2, 3}, relaxed::acosh, {{0, 60, true}}, at_one},
    {"acospi", exact(mpfr_acospi), approximation([](Wide x) { return acosl(x) / pi<Wide>; }, over_pi({"acos", "u35"})),
     {5, 5, 5, 2, 3}, relaxed::over_pi, unit, at_one},
    {"asin", exact(mpfr_asin), libm(asinl, Sleef("asin", "u35")), {4, 4, 4, 2, 3}, relaxed::inverse_trig, unit},
    {"asinh", exact(mpfr_asinh), libm(asinhl, Sleef("asinh", "u10")), {4, 4, 4, 2, 3}, relaxed::asinh, moderate},
    {"asinpi", exact(mpfr_asinpi), approximation([](Wide x) { return asinl(x) / pi<Wide>; }, over_pi({"asin", "u35"})),
     {5, 5, 5, 2, 3}, relaxed::over_pi, unit},
    {"atan", exact(mpfr_atan), libm(atanl, Sleef("atan", "u35")), {5, 5, 5, 2, 3}, relaxed::inverse_trig, moderate, at_zero},
    {"atan2", exact(mpfr_atan2), libm(atan2l, Sleef("atan2", "u35")), {6, 6, 6, 2, 3}, relaxed::atan2, {{-30, 30}},
     where_atan2_is_zero, Takes::two},
    {"atan2pi", exact(mpfr_atan2pi),
     approximation([](Wide y, Wide x) { return atan2l(y, x) / pi<Wide>; }, over_pi({"atan2", "u35"})),
     {6, 6, 6, 2, 3}, relaxed::atan2pi, {{-30, 30}}, x_or_y_is_special, Takes::two},
    {"atanh", exact(mpfr_atanh), libm(atanhl, Sleef("atanh", "u10")), {5, 5, 5, 2, 3}, relaxed::from_log, unit},
    {"atanpi", exact(mpfr_atanpi), approximation([](Wide x) { return atanl(x) / pi<Wide>; }, over_pi({"atan", "u35"})),
     {5, 5, 5, 2, 3}, relaxed::over_pi, moderate},
    {"cbrt", exact(mpfr_cbrt), libm(cbrtl, Sleef("cbrt", "u35")), {2, 4, 2, 2, 2}, relaxed::root},
    {"cos", exact(mpfr_cos), libm(cosl, cos_strip), {4, 4, 4, 2, 2}, relaxed::sin_cos, angles,
     x_is_special, Takes::one, Aim::half_pi_multiples},
    {"cosh", exact(mpfr_cosh), libm(coshl, Sleef("cosh", "u35")), {4, 4, 4, 2, 3}, relaxed::cosh, exponents},
    {"cospi", exact(mpfr_cospi), approximation([](auto x) { return approximate::cospi(x); }), {4, 4, 4, 2, 2},
     relaxed::sinpi_cospi, angles, at_zero_and_half_integers},
    {"erf", exact(mpfr_erf), libm(erfl, Sleef("erf", "u10")), {16, 16, 16, 4, 4}, {}, {{-30, 2}}},
    {"erfc", exact(mpfr_erfc), libm(erfcl, Sleef("erfc", "u15")), {16, 16, 16, 4, 4}, {}, {{-30, 4}}, at_infinity},
    {"exp", exact(mpfr_exp), libm(expl, Sleef("exp", "u10")), {3, 4, 3, 2, 3}, relaxed::exp, exponents},
    {"exp2", exact(mpfr_exp2), libm(exp2l, Sleef("exp2", "u10")), {3, 4, 3, 2, 3}, relaxed::exp, {{-30, 10}}},
    {"exp10", exact(mpfr_exp10), libm(exp10l, Sleef("exp10", "u10")), {3, 4, 3, 2, 3}, relaxed::exp10, {{-30, 8}}, at_infinity},
    {"expm1", exact(mpfr_expm1), libm(expm1l, Sleef("expm1", "u10")), {3, 4, 3, 2, 3}, relaxed::expm1, exponents},
    {"hypot", exact(mpfr_hypot), libm(hypotl, Sleef("hypot", "u05")), {4, 4, 4, 2, 3}, {}, {}, x_or_y_is_special, Takes::two},
    {"lgamma", exact(exact_lgamma), approximation(log_gamma, over_strips(log_gamma_double)),
     {unbounded, unbounded, unbounded, unbounded, unbounded}, {}, moderate, where_lgamma_is_fixed},
    {"log", exact(mpfr_log), libm(logl, Sleef("log", "u35")), {3, 4, 3, 2, 3}, relaxed::log, positive, at_one},
    {"log2", exact(mpfr_log2), libm(log2l, Sleef("log2", "u35")), {3, 4, 3, 2, 3}, relaxed::log, positive, at_one},
    {"log10", exact(mpfr_log10), libm(log10l, Sleef("log10", "u10")), {3, 4, 3, 2, 3}, relaxed::log, positive, at_one},
    {"log1p", exact(mpfr_log1p), libm(log1pl, Sleef("log1p", "u10")), {2, 4, 2, 2, 3}, relaxed::from_log, {{-60, 12}}},
    {"pow", exact(mpfr_pow), pow_approximation(), {16, 16, 16, 4, 5}, relaxed::pow, {bases, {-12, 5}},
     where_pow_is_fixed, Takes::two, Aim::powers},
    {"pown", exact(mpfr_pow_si), pow_approximation(), {16, 16, 16, 4, 5}, relaxed::from_log2, {{-12, 12}, {1, 7}},
     where_pown_is_fixed, Takes::float_and_int, Aim::powers},
    {"powr", exact(exact_powr),
     approximation([](Wide x, Wide y) { return approximate::powr_is_invalid(x, y) ? not_a_number : fabsl(powl(x, y)); },
                   approximate::powr_strip, wide_powr_strip),
     {16, 16, 16, 4, 5}, relaxed::from_log2, {bases, {-12, 5}}, where_powr_is_fixed, Takes::two, Aim::powers},
    {"rootn", exact(mpfr_rootn_si), libm(approximate::rootn, approximate::rootn_strip), {16, 16, 16, 4, 5}, relaxed::root,
     {{}, {1, 10}}, at_zero, Takes::float_and_int},
    {"rsqrt", exact(exact_rsqrt), approximation([](auto x) { return 1 / std::sqrt(x); }), {2, 4, 2, 1, 1}, {}, positive, nullptr},
    {"sin", exact(mpfr_sin), libm(sinl, sin_strip), {4, 4, 4, 2, 2}, relaxed::sin_cos, angles,
     x_is_special, Takes::one, Aim::half_pi_multiples},
    {"sinh", exact(mpfr_sinh), libm(sinhl, Sleef("sinh", "u35")), {4, 4, 4, 2, 3}, relaxed::sinh, exponents},
    {"sinpi", exact(mpfr_sinpi), approximation([](auto x) { return approximate::sinpi(x); }), {4, 4, 4, 2, 2},
     relaxed::sinpi_cospi, angles, at_integers},
    {"tan", exact(mpfr_tan), libm(tanl, tan_strip), {5, 5, 5, 2.5, 3}, relaxed::tan, angles,
     x_is_special, Takes::one, Aim::half_pi_multiples},
    {"tanh", exact(mpfr_tanh), libm(tanhl, Sleef("tanh", "u35")), {5, 5, 5, 2, 3}, relaxed::tanh, {{-30, 4}}},
    {"tanpi", exact(mpfr_tanpi), approximation([](auto x) { return approximate::sinpi(x) / approximate::cospi(x); }),
     {6, 6, 6, 2, 3}, relaxed::tanpi, angles, at_integers},
    {"tgamma", exact(mpfr_gamma), libm(tgammal, Sleef("tgamma", "u10")), {16, 16, 16, 4, 4}, {}, {{-30, 7}}},
  };
  // clang-format on
}

Operation operation_of(const MathRow& row, Type type) {
  std::vector<Type> operands = {type};
  if (row.takes != Takes::one) operands.push_back(row.takes == Takes::two ? type : Type::i32);
  Output output{.exact = row.exact,
                .approximation = row.approximation,
                .relaxed_tolerance = row.relaxed,
                .fixed = row.fixed};
  if (row.name == "rsqrt") {
    output.alternatives = [format = FloatFormat(type)](const Tuple& x, const Requirement&) {
      return x[0] == format.sign ? std::vector{format.infinity} : std::vector<Bits>{};
    };
  }
  return {.operands = operands,
          .outputs = {typed(output, type, row.ulps)},
          .expression = call_of(row.name, operands.size()),
          .focus = row.focus,
          .aim = row.aim};
}

void add_with_pointer(Builtins& all, const std::string& name, Operation first, const Output& second) {
  const Type type = first.operands.front();
  first.outputs.push_back(second);
  first.expression = name + "(x, {pointer})";
  first.shape = Shape::pointer_result;
  all.push_back({"Math", name, type, anchors_of("math-functions", type), {std::move(first)}});
}

// The half_ and native_ functions are the plain float ones, loosened.
void add_fast_forms(Builtins& all, const std::string& name) {
  Operation half = operation_named(all, name == "divide" ? "div" : name, Type::f32);
  half.expression = call_of("half_" + name, half.operands.size());
  half.scalar_overloads.clear();
  half.always_flushable = true;
  half.is_basic = half.exact_on_request = false;
  Operation native = half;

  Output& output = half.outputs.front();
  output.ulps = output.embedded_ulps = 8192;
  if (half.aim == Aim::half_pi_multiples) {
    output.tolerance = [](const double* x, const Requirement& usual) {
      return std::isfinite(x[0]) && std::fabs(x[0]) > 0x1p16 ? undefined : Tolerance{usual.ulps};
    };
  }
  // One that is built on the plain function gets that one's relaxed tolerance too.
  if (output.relaxed_tolerance) {
    output.relaxed_tolerance = [plain = output.relaxed_tolerance](const double* x, const Requirement& usual) {
      const Tolerance tolerance = plain(x, usual);
      return tolerance.ulps < usual.ulps ? Tolerance{usual.ulps, tolerance.absolute} : tolerance;
    };
  }

  native.expression = call_of("native_" + name, native.operands.size());
  native.outputs.front() = {.type = Type::f32,
                            .exact = output.exact,
                            .approximation = output.approximation,
                            .ulps = unbounded,
                            .embedded_ulps = unbounded};
  const std::string anchor = anchors_of("table-builtin-half-native-math", Type::f32);
  all.push_back({"Math", "half_" + name, Type::f32, anchor, {half}});
  all.push_back({"Math", "native_" + name, Type::f32, anchor, {native}});
}

}  // namespace

void add_approximate_math(Builtins& all) {
  for (const MathRow& row : math_rows()) {
    for (const Type type : float_types) {
      all.push_back({"Math",
                     std::string(row.name),
                     type,
                     anchors_of("math-functions", type),
                     {operation_of(row, type)}});
    }
  }
  for (const Type type : float_types) {
    add_with_pointer(all, "sincos", operation_named(all, "sin", type),
                     operation_named(all, "cos", type).outputs.front());
    add_with_pointer(all, "lgamma_r", operation_named(all, "lgamma", type),
                     {.type = Type::i32,
                      .exact = exact(exact_gamma_sign),
                      .bits_screen = in_double(type, Type::i32, gamma_sign)});
  }
  for (const char* name : {"cos", "divide", "exp", "exp2", "exp10", "log", "log2", "log10", "powr", "recip",
                           "rsqrt", "sin", "sqrt", "tan"}) {
    add_fast_forms(all, name);
  }
}

}  // namespace clexact
