#pragma once

#include <numbers>

#include "reference/catalog/rows.h"

// Approximations of the functions that the C library lacks, generic in their precision.
namespace clexact::approximate {

template <class T>
constexpr T pi = std::numbers::pi_v<T>;

// sin(pi r) for |r| <= 1/2, by its Taylor series.
template <class T>
T sinpi_reduced(T r) {
  const T angle = pi<T> * r;
  constexpr std::size_t count = sizeof(T) == sizeof(double) ? 9 : 13;
  static constexpr auto coefficients = [] {
    std::array<T, count> terms{};
    T term = 1;
    for (std::size_t i = 0; i < terms.size(); ++i)
      terms[i] = term /= -static_cast<T>((2 * i + 2) * (2 * i + 3));
    return terms;
  }();
  T sum = 0;
#pragma GCC unroll 16
  for (std::size_t i = count; i > 0; --i) sum = (sum + coefficients[i - 1]) * (angle * angle);
  return angle + angle * sum;
}

template <class T>
bool is_odd(T integer) {
  return std::nearbyint(integer / 2) * 2 != integer;
}

template <class T>
T sinpi(T x) {
  const T nearest = std::nearbyint(x);
  const T sine = sinpi_reduced(x - nearest);
  return x - nearest == 0 ? std::copysign(T{0}, x) : is_odd(nearest) ? -sine : sine;
}

template <class T>
T cospi(T x) {
  const T nearest = std::nearbyint(x);
  const T distance = std::fabs(x - nearest);
  const T cosine = distance == 0 ? 1 : sinpi_reduced(T{0.5} - distance);
  return is_odd(nearest) ? 0 - cosine : cosine;
}

// A double this large is even. On x86-64, glibc's powl(-inf, -2^63) is infinite.
inline long double pow(long double x, long double y) {
  return std::pow(std::fabs(y) >= 0x1p53L ? std::fabs(x) : x, y);
}

// Whether powr's own edge cases make it NaN where pow is not.
template <class T>
bool powr_is_invalid(T x, T y) {
  return (x < 0) | std::isnan(x) | std::isnan(y) | ((y == 0) & ((x == 0) | std::isinf(x))) |
         ((x == 1) & std::isinf(y));
}

inline void powr_strip(const Columns<double>& operands, double* results, std::size_t count) {
  Sleef("pow", "u10")(operands, results, count);
  for_each_lane(count, [results, x = operands[0], y = operands[1]](std::size_t i) {
    results[i] = powr_is_invalid(x[i], y[i]) ? not_a_number : std::fabs(results[i]);
  });
}

// Gives the root of |x| its sign.
template <class T>
T signed_root(T root, T x, T n) {
  return (n == 0) | ((x < 0) & !is_odd(n)) ? static_cast<T>(not_a_number)
         : is_odd(n)                       ? std::copysign(root, x)
                                           : root;
}

inline long double rootn(long double x, long double n) {
  // Whole powers of two come out first, or the rounding of 1/n would show.
  int exponent = 0;
  if (std::isfinite(x)) std::frexp(x, &exponent);
  const int whole = n == 0 ? 0 : static_cast<int>(exponent / n);
  const long double rest = std::ldexp(std::fabs(x), static_cast<int>(-whole * n));
  return signed_root(std::ldexp(std::pow(rest, 1 / n), whole), x, n);
}

inline void rootn_strip(const Columns<double>& operands, double* results, std::size_t count) {
  Strip<double> bases{};
  Strip<double> powers{};
  const double* x = operands[0];
  const double* n = operands[1];
  for_each_lane(count, [x, n, base = bases.data(), power = powers.data()](std::size_t i) {
    base[i] = std::fabs(x[i]);
    power[i] = 1 / n[i];
  });
  Sleef("pow", "u10")({bases.data(), powers.data()}, results, count);
  for_each_lane(count, [=](std::size_t i) { results[i] = signed_root(results[i], x[i], n[i]); });
}

inline StripFunction over_pi(Sleef function) {
  return [function](const Columns<double>& operands, double* results, std::size_t count) {
    function(operands, results, count);
    for_each_lane(count, [=](std::size_t i) { results[i] /= pi<double>; });
  };
}

}  // namespace clexact::approximate
