#pragma once

#include <cmath>
#include <string>
#include <type_traits>
#include <vector>

#include "reference/formats.h"
#include "reference/operation.h"
#include "reference/screens/lanes.h"
#include "reference/screens/sleef.h"
#include "reference/simd.h"

// The vocabulary that rows are written in.
namespace clexact {

using Builtins = std::vector<Builtin>;

void add_arithmetic(Builtins& all);
void add_conversions(Builtins& all);
void add_half_storage(Builtins& all);
void add_approximate_math(Builtins& all);
void add_exact_math(Builtins& all);
void add_common(Builtins& all);
void add_geometric(Builtins& all);
void add_relational(Builtins& all);
void add_integer(Builtins& all);
void add_bit_fields(Builtins& all);

// A row that was added earlier, for rows that derive from it.
const Operation& operation_named(const Builtins& all, std::string_view name, Type type);

// A row of the specification's accuracy tables.
struct Ulps {
  double f32 = exactly;
  double f32_embedded = exactly;
  double f64 = exactly;
  double f16 = exactly;
  double f16_embedded = exactly;
};

// Completes `output` for one type.
Output typed(Output output, Type type, const Ulps& ulps = {});

// name(x), name(x, y) and so on.
std::string call_of(std::string_view name, std::size_t operand_count);

// The sections that bind a function in this type: its own, the accuracy table and the edge cases.
std::string anchors_of(std::string_view section, Type type);

inline constexpr unsigned scalar_x = 1;
inline constexpr unsigned scalar_y = 2;
inline constexpr unsigned scalar_z = 4;

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

inline bool is_special(double x) {
  return x == 0 || !std::isfinite(x);
}
inline bool x_is_special(const double* x) {
  return is_special(x[0]);
}
inline bool x_or_y_is_special(const double* x) {
  return is_special(x[0]) || is_special(x[1]);
}

ExactFunction exact(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t));
ExactFunction exact(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t));
ExactFunction exact(int (*function)(mpfr_ptr, mpfr_srcptr, long, mpfr_rnd_t));

// Each sets a result that needs no rounding, and returns the ternary value.
int give_nan(mpfr_ptr result);
int give(mpfr_ptr result, double value);
int give(mpfr_ptr result, mpfr_srcptr value);

// Either zero, where two operands are zeros and the result is one of them.
std::vector<Bits> either_zero(Type type, Bits a, Bits b);

template <class Function>
constexpr std::size_t arity_of = std::is_invocable_v<Function, double>           ? 1
                                 : std::is_invocable_v<Function, double, double> ? 2
                                                                                 : 3;

// Calls `function` with get(0), get(1)... as many as it takes.
template <class Function, class Get>
auto call_with(Function function, Get get) {
  if constexpr (arity_of<Function> == 1) return function(get(0));
  if constexpr (arity_of<Function> == 2) return function(get(0), get(1));
  if constexpr (arity_of<Function> == 3) return function(get(0), get(1), get(2));
}

using StripFunction = decltype(Approximation::strip);

template <class Function>
StripFunction over_strips(Function function) {
  return [function](const Columns<double>& operands, double* results, std::size_t count) {
    for_each_lane(count,
                  [function, results, x = std::array{operands[0], operands[1], operands[2]}](std::size_t i) {
                    const auto result = call_with(function, [&](std::size_t k) { return x[k][i]; });
                    // A cast from bool would stop the vectoriser.
                    if constexpr (std::is_same_v<decltype(result), const bool>) {
                      results[i] = result ? 1.0 : 0.0;
                    } else {
                      results[i] = static_cast<double>(result);
                    }
                  });
  };
}

// `wide` is written for long double, and `strip`, if there is one, does the same in double.
template <class Function>
Approximation approximation(Function wide, StripFunction strip, WideStripFunction wide_strip = nullptr) {
  return {std::move(strip),
          [wide](const double* x) -> long double {
            return call_with(wide, [&](std::size_t k) { return static_cast<long double>(x[k]); });
          },
          wide_strip};
}

// From one function that is generic in its precision.
template <class Function>
Approximation approximation(Function function) {
  return approximation(function, over_strips(function));
}

// A screen that computes in double and rounds once. For an integer result, NaN means undefined.
BitsScreen in_double(std::vector<Type> operands, Type result, StripFunction function);

template <class Function>
BitsScreen in_double(Type operands, Type result, Function function) {
  return in_double(std::vector<Type>(arity_of<Function>, operands), result, over_strips(function));
}

// The correctly rounded * and +, and a conversion between floating-point types, for rows built on them.
BitsScreen multiplication_screen(Type type);
BitsScreen addition_screen(Type type);
BitsScreen conversion_screen(Type from, Type to);

// x * y rounded to `product_type`, then added to z in `sum_type`.
Output two_roundings(Type product_type, Type sum_type);

}  // namespace clexact
