#include <climits>

#include "reference/catalog/rows.h"
#include "reference/exact.h"

// The math functions whose results are exact or correctly rounded.
namespace clexact {
namespace {

constexpr Focus around_integers{-3, 54};

bool between_minus_one_and_zero(const double* x) {
  return x[0] > -1 && x[0] < 0;
}

int exact_copysign(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return mpfr_copysign(result, x, y, mode);
}

// MPFR's exponent is that of a significand in [1/2, 1).
int exact_logb(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  if (mpfr_zero_p(x)) return give(result, -unbounded);
  return mpfr_regular_p(x) ? mpfr_set_si(result, mpfr_get_exp(x) - 1, mode) : mpfr_abs(result, x, mode);
}

int exact_ilogb(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  return mpfr_regular_p(x) ? exact_logb(result, x, mode) : give(result, mpfr_zero_p(x) ? INT_MIN : INT_MAX);
}

int exact_frexp_exponent(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  return mpfr_set_si(result, mpfr_regular_p(x) ? mpfr_get_exp(x) : 0, mode);
}

int exact_frexp(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  return mpfr_div_2si(result, x, mpfr_regular_p(x) ? mpfr_get_exp(x) : 0, mode);
}

int exact_modf(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  return mpfr_inf_p(x) ? give(result, mpfr_signbit(x) ? -0.0 : 0.0) : mpfr_frac(result, x, mode);
}

ExactFunction exact_fract(double cap) {
  return [cap](mpfr_ptr result, const Exactly& in, mpfr_rnd_t mode) {
    if (!mpfr_regular_p(in.x[0])) return exact_modf(result, in.x[0], mode);
    mpfr_floor(result, in.x[0]);
    const int inexact = mpfr_sub(result, in.x[0], result, mode);
    return mpfr_cmp_d(result, cap) >= 0 ? give(result, cap) : inexact;
  };
}

template <int larger>
int exact_by_magnitude(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  const int order = mpfr_unordered_p(x, y) != 0 ? 0 : mpfr_cmpabs(x, y) * larger;
  if (order != 0) return give(result, order > 0 ? x : y);
  return (larger > 0 ? mpfr_max : mpfr_min)(result, x, y, mode);
}

ExactFunction exact_nextafter(Type type) {
  return [type](mpfr_ptr result, const Exactly& in, mpfr_rnd_t) {
    if (mpfr_unordered_p(in.x[0], in.x[1]) != 0) return give_nan(result);
    const int order = mpfr_cmp(in.x[1], in.x[0]);
    give(result, order == 0 ? in.x[1] : in.x[0]);
    if (order != 0) mpfr_nexttoward(result, in.x[1]);
    round_in_place(result, type, order > 0 ? Rounding::rtp : Rounding::rtn);
    return 0;
  };
}

int exact_quotient_bits(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  long quotient = 0;
  mpfr_remquo(result, &quotient, x, y, mode);
  return mpfr_set_si(result, mpfr_nan_p(result) ? 0 : quotient % 128, mode);
}

constexpr auto greater = [](double x, double y) { return (x < y) | std::isnan(x) ? y : x; };
constexpr auto lesser = [](double x, double y) { return (y < x) | std::isnan(x) ? y : x; };

// In long double, where the remainder is one instruction on x86 and 128 y cannot overflow.
constexpr auto quotient_bits = [](long double x, long double y) {
  const long double reduced = std::fmod(x, 128 * y);
  if (std::isnan(reduced) || std::isinf(y)) return 0;
  return static_cast<int>(std::nearbyint((reduced - std::remainder(reduced, y)) / y)) % 128;
};

BitsScreen nextafter_screen(Type type) {
  return [type](const BitsStrip& strip) {
    for_each_lane(strip.count, [format = FloatFormat(type), x = strip.operands[0], y = strip.operands[1],
                                results = strip.results](std::size_t i) {
      const Bits outwards = format.rank(y[i]) > format.rank(x[i]) ? ~x[i] & format.sign : x[i] & format.sign;
      const Bits step = format.is_zero(x[i]) ? (y[i] & format.sign) | 1 : outwards != 0 ? x[i] + 1 : x[i] - 1;
      const bool equal = (x[i] == y[i]) | format.is_zero(x[i] | y[i]);
      results[i] = format.is_nan(x[i]) | format.is_nan(y[i]) ? format.quiet_nan() : equal ? y[i] : step;
    });
  };
}

class ExactRows {
 public:
  ExactRows(Builtins& all, Type type) : all_(all), type_(type), format_(type) {}

  void add_roundings() {
    const auto add_rounding = [&](std::string_view name, Output output) {
      output.never_flushed = between_minus_one_and_zero;
      add(name, 1, {std::move(output)}).focus = {around_integers};
    };
    add_rounding("ceil", real(exact(mpfr_rint_ceil), [](double x) { return std::ceil(x); }));
    add_rounding("rint", real(exact(mpfr_rint_roundeven), [](double x) { return std::nearbyint(x); }));
    add_rounding("round", real(exact(mpfr_rint_round), [](double x) {
                   const double whole = std::trunc(x);
                   return std::fabs(x - whole) >= 0.5 ? whole + std::copysign(1.0, x) : whole;
                 }));
    add_rounding("trunc", truncated());
    add("floor", 1, {floored()}).focus = {around_integers};
  }

  void add_selections() {
    add("fabs", 1, {real(exact(mpfr_abs), [](double x) { return std::fabs(x); })});
    add("copysign", 2, {real(exact(exact_copysign), [](double x, double y) { return std::copysign(x, y); })});
    add("fmax", 2, {selection(exact(mpfr_max), greater)}).scalar_overloads = {scalar_y};
    add("fmin", 2, {selection(exact(mpfr_min), lesser)}).scalar_overloads = {scalar_y};
    add("maxmag", 2, {selection(exact(exact_by_magnitude<1>), [](double x, double y) {
          return std::fabs(x) > std::fabs(y) ? x : std::fabs(y) > std::fabs(x) ? y : greater(x, y);
        })});
    add("minmag", 2, {selection(exact(exact_by_magnitude<-1>), [](double x, double y) {
          return std::fabs(x) < std::fabs(y) ? x : std::fabs(y) < std::fabs(x) ? y : lesser(x, y);
        })});
  }

  void add_remainders() {
    const Output remainder =
        real(exact(mpfr_remainder), [](long double x, long double y) { return std::remainder(x, y); });
    Output quotient = integer(exact(exact_quotient_bits), quotient_bits);
    quotient.fixed = [](const double* x) { return !std::isfinite(x[0]) || std::isnan(x[1]) || x[1] == 0; };
    quotient.canonical = [](Bits got) {
      return static_cast<Bits>(sign_extend(got, 32) % 128) & all_ones(Type::i32);
    };
    const std::vector<Focus> close = {{-12, 24}, {-12, 12}};
    add("fmod", 2, {real(exact(mpfr_fmod), [](long double x, long double y) { return std::fmod(x, y); })})
        .focus = close;
    add("remainder", 2, {remainder}).focus = close;
    add("remquo", 2, {remainder, quotient}).focus = close;
  }

  void add_decompositions() {
    const double cap = 1 - format_.epsilon() / 2;
    const Output fraction = difference(exact_fract(cap), [cap]<class T>(T x) {
      const T rest = x - std::floor(x);
      return (x == 0) | std::isinf(x) ? std::copysign(T{0}, x) : rest > cap ? T{cap} : rest;
    });
    add("fract", 1, {fraction, floored()}).focus = {{-60, 54}};
    const auto fractional_part = [](double x) {
      return std::copysign(std::isinf(x) ? 0.0 : x - std::trunc(x), x);
    };
    add("modf", 1, {real(exact(exact_modf), fractional_part), truncated()}).focus = {around_integers};

    const auto significand = [](double x) {
      int exponent = 0;
      return std::frexp(x, &exponent);
    };
    const auto exponent = [](double x) { return is_special(x) ? 0 : std::ilogb(x) + 1; };
    add("frexp", 1, {real(exact(exact_frexp), significand), integer(exact(exact_frexp_exponent), exponent)});
    add("logb", 1, {real(exact(exact_logb), [](double x) { return std::logb(x); })});
  }

  void add_ilogb() {
    Output output = integer(exact(exact_ilogb), [](double x) {
      return x == 0 ? INT_MIN : is_special(x) ? INT_MAX : std::ilogb(x);
    });
    output.alternatives = [format = format_](const Tuple& x, const Requirement&) -> std::vector<Bits> {
      if (format.is_zero(x[0])) return {sign_bit(Type::i32) + 1};
      if (format.is_nan(x[0])) return {sign_bit(Type::i32)};
      return {};
    };
    add("ilogb", 1, {output});
    // Which of the two allowed values it gives is for the device's macros to say.
    const auto exactly_one = [](mpfr_ptr result, const Exactly& in, mpfr_rnd_t) {
      return mpfr_zero_p(in.x[0]) || mpfr_nan_p(in.x[0]) ? give(result, 1) : give_nan(result);
    };
    Output agrees =
        integer(exactly_one, [](double x) { return (x == 0) | std::isnan(x) ? 1 : not_a_number; });
    all_.back().operations.push_back({.form = "macros",
                                      .operands = {type_},
                                      .outputs = {agrees},
                                      .expression = "ilogb(x) == (isnan(x) ? FP_ILOGBNAN : FP_ILOGB0)",
                                      .widths = {1}});
  }

  void add_scalings() {
    add("fdim", 2, {difference(exact(mpfr_dim), [](auto x, auto y) { return x <= y ? 0 : x - y; })});

    const auto scale = [](auto x, auto n) { return std::ldexp(x, static_cast<int>(n)); };
    Operation& ldexp = add("ldexp", 2,
                           {{.type = type_,
                             .exact = exact(mpfr_mul_2si),
                             .bits_screen = in_double({type_, Type::i32}, type_, over_strips(scale)),
                             .approximation = approximation(scale, {}),
                             .rounds = Rounds::either_way}});
    ldexp.operands[1] = Type::i32;
    ldexp.scalar_overloads = {scalar_y};
    ldexp.focus = {{}, {1, info(type_).bits - format_.fraction_bits}};
  }

  void add_nextafter() {
    const auto to_smallest_normal = [format = format_](const Tuple& x, const Requirement& requirement) {
      const bool jumps = requirement.flushable_result && format.is_zero(x[0]) && !format.is_zero(x[1]) &&
                         !format.is_nan(x[1]);
      return jumps ? std::vector{(x[1] & format.sign) | format.min_normal_bits()} : std::vector<Bits>{};
    };
    add("nextafter", 2,
        {{.type = type_,
          .exact = exact_nextafter(type_),
          .bits_screen = nextafter_screen(type_),
          .alternatives = to_smallest_normal}});
  }

  void add_nan() {
    const Bits quiet = format_.quiet_nan();
    const Output output{
        .type = type_,
        .exact = [](mpfr_ptr result, const Exactly&, mpfr_rnd_t) { return give_nan(result); },
        .bits_screen =
            [quiet](const BitsStrip& strip) {
              std::fill_n(strip.results, strip.count, quiet);
              std::fill_n(strip.defined, strip.count, quiet);
            },
        .canonical = [format = format_](Bits got) { return format.is_signalling(got) ? 0 : got; }};
    const Type code = integer_type(info(type_).bits, false);
    add("nan", 1, {output}).operands = {code};
    all_.back().type = code;
  }

  // Fused, or two correct roundings. Only full-profile float is bound.
  void add_mad() {
    const Output fused = operation_named(all_, "fma", type_).outputs.front();
    Output output{.exact = fused.exact,
                  .bits_screen = fused.bits_screen,
                  .approximation = fused.approximation,
                  .alternatives = two_roundings(type_, type_).alternatives};
    add("mad", 3, {typed(output, type_, {exactly, unbounded, unbounded, unbounded, unbounded})}).aim =
        Aim::fused;
  }

 private:
  Operation& add(std::string_view name, std::size_t operand_count, std::vector<Output> outputs) {
    Operation operation{.operands = std::vector(operand_count, type_),
                        .outputs = std::move(outputs),
                        .expression = call_of(name, operand_count)};
    if (operation.outputs.size() > 1) {
      operation.expression.insert(operation.expression.size() - 1, ", {pointer}");
      operation.shape = Shape::pointer_result;
    }
    all_.push_back(
        {"Math", std::string(name), type_, anchors_of("math-functions", type_), {std::move(operation)}});
    return all_.back().operations.back();
  }

  template <class Function>
  Output real(const ExactFunction& function, Function screen) const {
    return {.type = type_, .exact = function, .bits_screen = in_double(type_, type_, screen)};
  }

  // The embedded profile has these round as float's subtraction does. Nothing says so of half.
  template <class Function>
  Output difference(const ExactFunction& function, Function screen) const {
    Output output = real(function, screen);
    output.approximation = approximation(screen, {});
    output.rounds = type_ == Type::f16 ? Rounds::either_way : Rounds::by_default;
    return output;
  }

  template <class Function>
  Output integer(const ExactFunction& function, Function screen) const {
    return {.type = Type::i32, .exact = function, .bits_screen = in_double(type_, Type::i32, screen)};
  }

  // A signalling NaN need not act as a quiet one.
  template <class Function>
  Output selection(const ExactFunction& function, Function screen) const {
    Output output = real(std::move(function), screen);
    output.alternatives = [type = type_, format = format_](const Tuple& x, const Requirement&) {
      if (format.is_signalling(x[0]) || format.is_signalling(x[1])) return std::vector{format.quiet_nan()};
      return either_zero(type, x[0], x[1]);
    };
    return output;
  }

  Output truncated() const {
    return real(exact(mpfr_rint_trunc), [](double x) { return std::trunc(x); });
  }
  Output floored() const {
    return real(exact(mpfr_rint_floor), [](double x) { return std::floor(x); });
  }

  Builtins& all_;
  Type type_;
  FloatFormat format_;
};

}  // namespace

void add_exact_math(Builtins& all) {
  for (const Type type : float_types) {
    ExactRows rows(all, type);
    rows.add_roundings();
    rows.add_selections();
    rows.add_remainders();
    rows.add_decompositions();
    rows.add_ilogb();
    rows.add_scalings();
    rows.add_nextafter();
    rows.add_nan();
    rows.add_mad();
  }
}

}  // namespace clexact
