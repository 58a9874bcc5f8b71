#include "reference/screens/wide_pow.h"

#include <cfloat>
#include <numbers>

#include "reference/catalog/approximations.h"

namespace clexact {
namespace {

// The sum of two doubles, which holds about 100 bits.
struct Pair {
  double high;
  double low;
};

constexpr Pair ln2 = {std::numbers::ln2, 0x1.abc9e3b39803fp-56};

Pair times(Pair a, Pair b) {
  const double high = a.high * b.high;
  return {high, std::fma(a.low, b.high, std::fma(a.high, b.low, std::fma(a.high, b.high, -high)))};
}

// `larger` may also be zero.
Pair plus(Pair larger, Pair smaller) {
  const double high = larger.high + smaller.high;
  return {high, (larger.high - high) + smaller.high + (larger.low + smaller.low)};
}

// The sum of z^i / divisors[i]. Only its first four terms are large enough to need pairs.
template <std::size_t Count>
Pair series(Pair z, const std::array<double, Count>& divisors) {
  constexpr std::size_t in_pairs = 4;
  Pair sum{0, 0};
#pragma GCC unroll 16
  for (std::size_t i = Count; i > in_pairs; --i) sum.high = std::fma(sum.high, z.high, 1 / divisors[i - 1]);
#pragma GCC unroll 4
  for (std::size_t i = in_pairs; i > 0; --i) {
    const double divisor = divisors[i - 1];
    sum = plus({1 / divisor, std::fma(-divisor, 1 / divisor, 1) / divisor}, times(sum, z));
  }
  return sum;
}

// Of a positive number, to 2^-73 of itself. It is k ln 2 + 2 atanh((m - 1) / (m + 1)) for x = 2^k m.
Pair logarithm(double x) {
  constexpr std::array<double, 14> odd_numbers = {1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27};
  const bool is_subnormal = x < DBL_MIN;
  const Bits bits = bits_of(is_subnormal ? x * 0x1p54 : x);
  const Bits biased = (bits + (bits_of(1.0) - bits_of(std::numbers::sqrt2 / 2))) >> 52;
  const double m = double_from(bits - ((biased - 1023) << 52));
  const double k = double_from(biased | bits_of(0x1p52)) - (0x1p52 + (is_subnormal ? 1023 + 54 : 1023));

  const Pair divisor = plus({1, 0}, {m, 0});
  const double inverse = 1 / divisor.high;
  const double high = (m - 1) * inverse;
  const Pair s = {high, (std::fma(-high, divisor.high, m - 1) - high * divisor.low) * inverse};
  return plus(times({k, 0}, ln2), times({2 * s.high, 2 * s.low}, series(times(s, s), odd_numbers)));
}

// e^(t - n ln 2), to 2^-62, where n is the integer nearest to t / ln 2.
Pair reduced_exponential(Pair t, double n) {
  constexpr std::array<double, 16> factorials = {
      1,     1,      2,       6,        24,        120,        720,         5040,
      40320, 362880, 3628800, 39916800, 479001600, 6227020800, 87178291200, 1307674368000};
  const Pair power = series({std::fma(-n, ln2.high, t.high), 0}, factorials);
  return plus({power.high, 0}, {std::fma(power.high, std::fma(-n, ln2.low, t.low), power.low), 0});
}

template <bool takes_negative_bases>
void power_strip(const Columns<double>& operands, const WideStrip& results, std::size_t count) {
  // Two short loops overlap their long chains of dependent steps better than one would.
  for_each_lane(count, [x = operands[0], y = operands[1], results](std::size_t i) {
    const Pair t = times({y[i], 0}, logarithm(std::fabs(x[i])));
    results.high[i] = t.high;
    results.low[i] = t.low;
  });
  for_each_lane(count, [xs = operands[0], ys = operands[1], results](std::size_t i) {
    const double x = xs[i];
    const double y = ys[i];
    const Pair t = {results.high[i], results.low[i]};
    const double n = std::nearbyint(t.high * std::numbers::log2e);
    const Pair power = reduced_exponential(t, n);

    const double lift = n < WideStrip::lifted_below ? WideStrip::lift_by : 0;
    const double sign = (x < 0) & approximate::is_odd(y) ? -1 : 1;
    const double scale = sign * double_from(bits_of(n + lift + (0x1p52 + 1023)) << 52);
    const bool is_invalid = (x < 0) & (!takes_negative_bases | (std::nearbyint(y) != y));
    const bool is_in_range = (n + lift > -1000) & (n < 1024) & !is_invalid;
    const double beyond = is_invalid ? not_a_number : sign * (n > 0 ? unbounded : 0);
    const bool is_ordinary = (x != 0) & (std::fabs(x) < unbounded) & (std::fabs(y) < unbounded) & (n != 1024);
    results.high[i] = is_in_range ? power.high * scale : beyond;
    results.low[i] = is_in_range ? power.low * scale : 0;
    results.lift[i] =
        is_ordinary ? double_from(bits_of(lift + (0x1p52 + 1023)) << 52) : WideStrip::unanswered;
  });
}

}  // namespace

void wide_pow_strip(const Columns<double>& operands, const WideStrip& results, std::size_t count) {
  power_strip<true>(operands, results, count);
}

void wide_powr_strip(const Columns<double>& operands, const WideStrip& results, std::size_t count) {
  power_strip<false>(operands, results, count);
}

}  // namespace clexact
