#include "reference/inputs/special_values.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "reference/formats.h"

namespace clexact {
namespace {

__extension__ using Unsigned128 = unsigned __int128;

std::vector<Bits> float_edges(Type type) {
  const FloatFormat format(type);
  const auto of = [&](long double value) { return round_to(type, value); };
  const long double whole = power_of_two(format.fraction_bits);  // from here on every value is an integer
  const Bits normal = format.min_normal_bits();
  std::vector<Bits> edges = {format.quiet_nan(), format.infinity | 1};
  for (const Bits magnitude : {Bits{0},
                               format.one(),
                               format.infinity,
                               Bits{1},
                               normal,
                               format.infinity - 1,
                               format.one() + 1,
                               of(2),
                               of(0.5),
                               normal - 1,
                               format.one() - 1,
                               of(3),
                               of(1.5),
                               of(2.5),
                               of(0.5) - 1,
                               of(whole - 0.5),
                               of(whole + 1),
                               of(2 * whole),
                               of(format.epsilon() / 2),
                               normal + 1,
                               of(std::sqrt(format.max())) + 1,
                               of(std::sqrt(format.min_normal()))}) {
    edges.insert(edges.end(), {magnitude, magnitude | format.sign});
  }
  edges.insert(edges.end(), {format.sign | (format.sign - 1), of(0.1L)});
  return edges;
}

std::vector<Bits> integer_edges(Type type) {
  const auto width = static_cast<Bits>(info(type).bits);
  const Bits top = sign_bit(type);
  const Bits middle = Bits{1} << (width / 2);
  std::vector<Bits> edges = {0, top};
  // Among them the limits of 24-bit integers, and the exponents at which each floating-point type ends.
  for (const Bits magnitude : std::initializer_list<Bits>{1,
                                                          2,
                                                          top - 1,
                                                          3,
                                                          middle,
                                                          middle - 1,
                                                          top / 2,
                                                          all_ones(type) / 3,
                                                          width,
                                                          width - 1,
                                                          width + 1,
                                                          top - 2,
                                                          middle + 1,
                                                          7,
                                                          24,
                                                          127,
                                                          149,
                                                          255,
                                                          1023,
                                                          1074,
                                                          1 << 23,
                                                          (1 << 23) - 1,
                                                          (1 << 24) + 1}) {
    edges.insert(edges.end(), {magnitude & all_ones(type), -magnitude & all_ones(type)});
  }
  return edges;
}

// Where the result passes between NaN, infinite, normal, subnormal and zero, by bisection.
void add_thresholds(const Output& output, Type type, std::vector<Bits>& points) {
  const FloatFormat format(type);
  const FloatFormat result(output.type);
  const long double smallest = static_cast<long double>(result.min_normal()) * result.epsilon();
  const auto class_at = [&](Bits bits) {
    const auto x = static_cast<double>(value_of(type, bits));
    const long double y = std::fabs(output.approximation.wide(&x));
    return std::isnan(y) ? 0 : y > result.max() ? 1 : y >= result.min_normal() ? 2 : y > smallest / 2 ? 3 : 4;
  };
  // An odd stride keeps clear of the poles at integers.
  const Bits stride = format.infinity / 509 | 1;
  for (const Bits sign : {Bits{0}, format.sign}) {
    for (Bits low = sign + 1; sign + format.infinity - low > stride;) {
      Bits high = low + stride;
      const int before = class_at(low);
      if (class_at(high) != before) {
        while (high - low > 1)
          (class_at(low + (high - low) / 2) == before ? low : high) = low + (high - low) / 2;
        points.push_back(high);
      }
      low = high;
    }
  }
}

// In each binade, the best convergents of the continued fraction of ulp / (pi/2): the values that come
// nearest to a multiple of pi/2, where argument reduction loses the most.
void add_half_pi_multiples(Type type, std::vector<Bits>& points) {
  const FloatFormat format(type);
  for (int k = 1; k <= 64; ++k) points.push_back(round_to(type, k * std::numbers::pi_v<long double> / 4));
  MPFR_DECL_INIT(turns, 1400);
  MPFR_DECL_INIT(fraction, 1400);
  mpfr_const_pi(turns, MPFR_RNDN);
  mpfr_ui_div(turns, 2, turns, MPFR_RNDN);
  for (int exponent = -format.fraction_bits; exponent <= format.bias - format.fraction_bits; ++exponent) {
    mpfr_mul_2si(fraction, turns, exponent, MPFR_RNDN);
    Unsigned128 rest = 0;
    for (int word = 0; word < 2; ++word) {
      mpfr_frac(fraction, fraction, MPFR_RNDN);
      mpfr_mul_2ui(fraction, fraction, 63, MPFR_RNDN);
      rest = rest << 63 | mpfr_get_ui(fraction, MPFR_RNDZ);
    }
    Unsigned128 whole = Unsigned128{1} << 126;
    Unsigned128 previous = 0;
    Unsigned128 best = 1;
    while (rest != 0 && whole / rest <= (2 * format.min_normal_bits() - 1 - previous) / best) {
      previous = std::exchange(best, whole / rest * best + previous);
      whole = std::exchange(rest, whole % rest);
    }
    points.push_back(round_to(type, std::ldexp(static_cast<long double>(best), exponent)));
  }
}

std::vector<Bits> float_landmarks(const Operation& operation, Type type) {
  const FloatFormat format(type);
  std::vector<Bits> points;
  const auto add = [&](long double value) { points.push_back(round_to(type, value)); };
  for (int halves = 1; halves <= 400; halves += halves < 100 ? 1 : 3) add(halves / 2.0L);
  for (int exponent = format.min_exponent() - format.fraction_bits; exponent <= format.bias;
       exponent += std::abs(exponent) < 160 || std::abs(exponent) > 1010 ? 1 : 16) {
    add(power_of_two(exponent));
  }
  for (const int bits : {7, 8, 15, 16, 31, 32, 63, 64}) {
    for (const long double offset : {-1.5L, -1.0L, -0.5L, 0.5L, 1.0L}) add(power_of_two(bits) + offset);
  }
  for (const Type narrow : {Type::f16, Type::f32}) {
    const FloatFormat other(narrow);
    add(other.max());
    add(other.max() + power_of_two(other.bias - 1) * other.epsilon());
    for (const double units : {1.0, 0.5, 0.25}) add(other.min_normal() * (1 - units * other.epsilon()));
    add(other.min_normal() * other.epsilon() * 1.5);
  }
  long double power_of_ten = 1;
  for (int exponent = 1; exponent < 23; ++exponent) add(power_of_ten *= 10);
  if (operation.aim == Aim::half_pi_multiples) add_half_pi_multiples(type, points);
  for (std::size_t i = 0, count = points.size(); i < count; ++i) points.push_back(points[i] | format.sign);

  const Output& output = operation.outputs.front();
  if (operation.operands.size() == 1 && output.approximation.wide) add_thresholds(output, type, points);
  return points;
}

std::vector<Bits> integer_landmarks(Type type) {
  std::vector<Bits> points;
  for (int exponent = 0; exponent < info(type).bits; ++exponent) {
    const Bits power = Bits{1} << exponent;
    points.insert(points.end(), {power, -power & all_ones(type)});
  }
  for (const Bits limit : {Bits{65504}, Bits{65520}})
    points.insert(points.end(), {limit & all_ones(type), -limit & all_ones(type)});
  return points;
}

}  // namespace

std::vector<Bits> edge_values(Type type) {
  return is_float(type) ? float_edges(type) : integer_edges(type);
}

std::vector<Bits> landmarks(const Operation& operation, std::size_t operand) {
  const Type type = operation.operands[operand];
  std::vector<Bits> points = is_float(type) ? float_landmarks(operation, type) : integer_landmarks(type);
  // The edges come first, and repeat until they are as likely to be drawn as the rest together.
  const std::vector<Bits> edges = edge_values(type);
  for (std::size_t copies = points.size() / edge_count + 1; copies > 0; --copies) {
    points.insert(points.begin(), edges.begin(), edges.end());
  }
  return points;
}

std::vector<Bits> literal_values(const Operation& operation, std::size_t operand) {
  const Type type = operation.operands[operand];
  std::vector<Bits> values;
  if (is_float(type)) {
    for (const long double value : {0.0L, -0.0L, 1.0L, -1.0L, 2.0L, -2.0L, 0.5L, -0.5L, 3.0L, 4.0L, 10.0L,
                                    1 / 3.0L, HUGE_VALL, -HUGE_VALL}) {
      values.push_back(round_to(type, value));
    }
    const FloatFormat format(type);
    // The reciprocal of the largest power of two is subnormal.
    values.insert(values.end(), {format.quiet_nan(), format.infinity - format.min_normal_bits()});
    return values;
  }
  const Bits top = sign_bit(type);
  const auto width = static_cast<Bits>(info(type).bits);
  for (const Bits value : std::initializer_list<Bits>{0, 1, 2, 3, 4, 7, 10, width - 1, width, width + 1, top,
                                                      top - 1, top / 2}) {
    values.push_back(value);
  }
  for (const Bits magnitude : {Bits{1}, Bits{2}, Bits{3}}) values.push_back(-magnitude & all_ones(type));
  // Each divisor becomes a multiplier and a shift of its own.
  if (operand == 1 && (operation.expression == "x / y" || operation.expression == "x % y")) {
    for (const int divisor : {5, 6, 9, 11, 12, 13, 14, 24, 60, 100, 255, 1000, 3600, 65535, 1000000, -7})
      values.push_back(static_cast<Bits>(divisor) & all_ones(type));
  }
  return values;
}

}  // namespace clexact
