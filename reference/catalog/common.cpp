#include <tuple>

#include "reference/catalog/approximations.h"

namespace clexact {
namespace {

int exact_clamp(mpfr_ptr result, const Exactly& in, mpfr_rnd_t mode) {
  mpfr_max(result, in.x[0], in.x[1], mode);
  return mpfr_min(result, result, in.x[2], mode);
}

int exact_degrees(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  mpfr_const_pi(result, mode);
  mpfr_div(result, x, result, mode);
  return mpfr_mul_ui(result, result, 180, mode);
}

int exact_radians(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  mpfr_const_pi(result, mode);
  mpfr_mul(result, x, result, mode);
  return mpfr_div_ui(result, result, 180, mode);
}

int exact_mix(mpfr_ptr result, const Exactly& in, mpfr_rnd_t mode) {
  mpfr_fmms(result, in.x[1], in.x[2], in.x[0], in.x[2], mode);
  return mpfr_add(result, result, in.x[0], mode);
}

int exact_step(mpfr_ptr result, mpfr_srcptr edge, mpfr_srcptr x, mpfr_rnd_t /*mode*/) {
  return give(result, mpfr_less_p(x, edge) != 0 ? 0.0 : 1.0);
}

int exact_smoothstep(mpfr_ptr result, const Exactly& in, mpfr_rnd_t mode) {
  if (mpfr_lessequal_p(in.x[2], in.x[0]) != 0) return give(result, 0.0);
  if (mpfr_greaterequal_p(in.x[2], in.x[1]) != 0) return give(result, 1);
  MPFR_DECL_INIT(t, 128);
  mpfr_sub(t, in.x[2], in.x[0], mode);
  mpfr_sub(result, in.x[1], in.x[0], mode);
  mpfr_div(t, t, result, mode);
  mpfr_mul_si(result, t, -2, mode);
  mpfr_add_ui(result, result, 3, mode);
  mpfr_mul(result, result, t, mode);
  return mpfr_mul(result, result, t, mode);
}

int exact_sign(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t /*mode*/) {
  if (mpfr_nan_p(x)) return give(result, 0.0);
  return mpfr_zero_p(x) ? give(result, x) : give(result, mpfr_sgn(x));
}

constexpr auto clamp = [](double x, double low, double high) {
  const double raised = (x < low) | std::isnan(x) ? low : x;
  return (high < raised) | std::isnan(raised) ? high : raised;
};

constexpr auto smoothstep = [](auto low, auto high, auto x) {
  const auto t = x <= low ? 0 : x >= high ? 1 : (x - low) / (high - low);
  return t * t * (3 - 2 * t);
};

Tolerance where_both_finite(const double* x, const Requirement& usual) {
  return std::isfinite(x[0]) && std::isfinite(x[1]) ? Tolerance{usual.ulps} : undefined;
}

Tolerance where_limits_ordered(const double* x, const Requirement& usual) {
  return x[1] > x[2] ? undefined : Tolerance{usual.ulps};
}

// The tables bind mix and smoothstep only in full-profile float, and then absolutely.
constexpr Ulps absolute_only = {0.5, unbounded, unbounded, unbounded, unbounded};
constexpr double smoothstep_table_error = 1e-5;

// Where no table bounds the error, the result must still be a blend: at the right end for a weight of 0 or 1,
// and between the two ends otherwise.
ToleranceAt make_mix_tolerance(Type type) {
  return [type, format = FloatFormat(type)](const double* x, const Requirement& usual) {
    const double magnitude = std::fabs(x[0]) + std::fabs(x[1]);
    if (!(x[2] >= 0 && x[2] <= 1 && magnitude < power_of_two(format.bias - 1))) return undefined;
    // No float meets the table's 1e-3 beside large operands, so there it grows with them.
    const double table_error = type == Type::f32 ? 1e-3 * std::max(1.0, magnitude / 2048) : 0;
    if (usual.ulps != unbounded) return Tolerance{0, table_error};
    if (usual.relaxed) return Tolerance{unbounded};
    const double rounding_error = 16 * format.epsilon() * magnitude + 4 * format.min_normal();
    const double farther_end = x[2] == 0 || x[2] == 1 ? 0 : std::max(x[2], 1 - x[2]);
    return Tolerance{0, farther_end * std::fabs(x[1] - x[0]) + std::max(table_error, rounding_error)};
  };
}

// Relaxed division has a narrow domain.
Tolerance get_relaxed_smoothstep_tolerance(const double* x, const Requirement& usual) {
  if (std::max({std::fabs(x[0]), std::fabs(x[1]), std::fabs(x[2])}) >= 0x1p61 || x[1] - x[0] <= 0x1p-40)
    return undefined;
  return usual.ulps == unbounded ? Tolerance{unbounded} : Tolerance{0, smoothstep_table_error};
}

// Where no table bounds the error, the text still gives 0 and 1 outside the edges, and a value from 0 to 1
// between them. Embedded float keeps the error that the full profile may have.
ToleranceAt make_smoothstep_tolerance(Type type) {
  return [type, format = FloatFormat(type)](const double* operands, const Requirement& usual) {
    const auto [low, high, x] = std::tuple(operands[0], operands[1], operands[2]);
    const double width = high - low;
    const bool is_defined = !std::isnan(x) && width <= format.max() &&
                            (usual.flushable_result ? width >= format.min_normal() : width > 0);
    if (!is_defined) return undefined;
    if (usual.relaxed) return get_relaxed_smoothstep_tolerance(operands, usual);
    const double table_error = type == Type::f32 ? smoothstep_table_error : 0;
    const double value = smoothstep(low, high, x);
    const bool may_flush_to_zero = usual.flushable_result && x - low < format.min_normal();
    if (usual.ulps != unbounded) return Tolerance{0, table_error + (may_flush_to_zero ? value : 0)};
    // The formula's division may fall a few ulp short of 1 at the upper edge.
    const double rounding_error = 16 * format.epsilon();
    if (x <= low || (x - high) / width > rounding_error) return Tolerance{0, table_error};
    return Tolerance{0, std::max(table_error, rounding_error) + (x >= high ? 0 : std::max(value, 1 - value))};
  };
}

struct CommonRow {
  std::string_view name;
  std::size_t operand_count;
  Output output;
  Ulps ulps;
  std::vector<unsigned> scalar_overloads;
  std::vector<Focus> focus;
};

std::vector<CommonRow> common_rows(Type type) {
  using approximate::pi;
  const FloatFormat format(type);
  // The table asks for 0 ulp, which either zero meets, and no edge case gives these a sign.
  const auto zeros = [type](const Tuple& x, const Requirement&) { return either_zero(type, x[0], x[1]); };
  const auto as_fmin_fmax = [type, format](const Tuple& x, const Requirement&) {
    std::vector<Bits> others;
    const bool any_signalling =
        format.is_signalling(x[0]) || format.is_signalling(x[1]) || format.is_signalling(x[2]);
    if (any_signalling) others = {format.quiet_nan(), x[2]};
    const auto number = [&](std::size_t k) { return static_cast<double>(value_of(type, x[k])); };
    for (std::size_t k = 0; k < 3 && clamp(number(0), number(1), number(2)) == 0; ++k) {
      if (format.is_zero(x[k])) others.push_back(x[k]);
    }
    return others;
  };
  const auto any_zero_for_nan = [format](const Tuple& x, const Requirement&) {
    return format.is_nan(x[0]) ? std::vector{format.sign} : std::vector<Bits>{};
  };
  const auto negative_zero_below_edge = [type, format](const Tuple& x, const Requirement&) {
    return value_of(type, x[2]) <= value_of(type, x[0]) ? std::vector{format.sign} : std::vector<Bits>{};
  };
  const auto screen = [type](auto function) { return in_double(type, type, function); };
  constexpr Ulps two_ulps = {2, 2, 2, 2, 2};
  return {
      {"clamp",
       3,
       {.exact = exact_clamp,
        .bits_screen = screen(clamp),
        .tolerance = where_limits_ordered,
        .alternatives = as_fmin_fmax},
       {},
       {scalar_y | scalar_z}},
      {"degrees",
       1,
       {.exact = exact(exact_degrees),
        .approximation = approximation([](auto x) { return x * (180 / pi<decltype(x)>); })},
       two_ulps},
      {"radians",
       1,
       {.exact = exact(exact_radians),
        .approximation = approximation([](auto x) { return x * (pi<decltype(x)> / 180); })},
       two_ulps},
      {"max",
       2,
       {.exact = exact(mpfr_max),
        .bits_screen = screen([](double x, double y) { return x < y ? y : x; }),
        .tolerance = where_both_finite,
        .alternatives = zeros},
       {},
       {scalar_y}},
      {"min",
       2,
       {.exact = exact(mpfr_min),
        .bits_screen = screen([](double x, double y) { return y < x ? y : x; }),
        .tolerance = where_both_finite,
        .alternatives = zeros},
       {},
       {scalar_y}},
      {"mix",
       3,
       {.exact = exact_mix,
        .approximation = approximation([](auto x, auto y, auto a) { return x + (y - x) * a; }),
        .tolerance = make_mix_tolerance(type)},
       absolute_only,
       {scalar_z},
       {{-8, 9}, {-8, 9}, {-12, -1, true}}},
      {"step",
       2,
       {.exact = exact(exact_step),
        .bits_screen = screen([](double edge, double x) { return x < edge ? 0.0 : 1.0; })},
       {},
       {scalar_x}},
      {"smoothstep",
       3,
       {.exact = exact_smoothstep,
        .approximation = approximation(smoothstep),
        .tolerance = make_smoothstep_tolerance(type),
        .alternatives = negative_zero_below_edge},
       absolute_only,
       {scalar_x | scalar_y},
       {{-3, 3}, {-1, 4, true}, {-3, 3}}},
      {"sign",
       1,
       {.exact = exact(exact_sign),
        .bits_screen = screen([](double x) { return x > 0    ? 1
                                                    : x < 0  ? -1
                                                    : x == 0 ? x
                                                             : 0; }),
        .alternatives = any_zero_for_nan}},
  };
}

}  // namespace

void add_common(Builtins& all) {
  for (const Type type : float_types) {
    for (const CommonRow& row : common_rows(type)) {
      const Operation operation{.operands = std::vector(row.operand_count, type),
                                .outputs = {typed(row.output, type, row.ulps)},
                                .expression = call_of(row.name, row.operand_count),
                                .scalar_overloads = row.scalar_overloads,
                                .focus = row.focus};
      all.push_back({"Math", std::string(row.name), type, anchors_of("common-functions", type), {operation}});
    }
  }
}

}  // namespace clexact
