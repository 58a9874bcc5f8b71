#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "reference/types.h"

// The encodings of the scalar types. The inline functions have no branches that would stop a loop
// around them from vectorising, and do not depend on the host's rounding mode.
namespace clexact {

constexpr double power_of_two(int exponent) {
  return std::bit_cast<double>(exponent > -1023 ? static_cast<Bits>(exponent + 1023) << 52
                                                : Bits{1} << (exponent + 1074));
}

struct FloatFormat {
  constexpr explicit FloatFormat(Type type)
      : fraction_bits(info(type).fraction_bits),
        bias((1 << (info(type).bits - fraction_bits - 2)) - 1),
        sign(sign_bit(type)),
        infinity(static_cast<Bits>(2 * bias + 1) << fraction_bits) {}

  constexpr Bits min_normal_bits() const { return Bits{1} << fraction_bits; }
  constexpr Bits quiet_bit() const { return min_normal_bits() >> 1; }
  constexpr Bits quiet_nan() const { return infinity | quiet_bit(); }
  constexpr Bits one() const { return static_cast<Bits>(bias) << fraction_bits; }
  constexpr Bits magnitude(Bits bits) const { return bits & ~sign; }
  constexpr bool is_nan(Bits bits) const { return magnitude(bits) > infinity; }
  constexpr bool is_signalling(Bits bits) const { return is_nan(bits) && (bits & quiet_bit()) == 0; }
  constexpr bool is_finite(Bits bits) const { return magnitude(bits) < infinity; }
  constexpr bool is_zero(Bits bits) const { return magnitude(bits) == 0; }
  constexpr bool is_subnormal(Bits bits) const { return magnitude(bits) - 1 < min_normal_bits() - 1; }
  constexpr int min_exponent() const { return 1 - bias; }
  constexpr double min_normal() const { return power_of_two(min_exponent()); }
  constexpr double epsilon() const { return power_of_two(-fraction_bits); }
  constexpr double max() const { return power_of_two(bias) * (2 - epsilon()); }

  // Numbers the values in order, with -0 just below +0.
  constexpr std::int64_t rank(Bits bits) const {
    return static_cast<std::int64_t>((bits & sign) != 0 ? ~magnitude(bits) : bits);
  }
  constexpr Bits at_rank(std::int64_t rank) const {
    return rank < 0 ? ~static_cast<Bits>(rank) | sign : static_cast<Bits>(rank);
  }

  int fraction_bits;
  int bias;
  Bits sign;
  Bits infinity;
};

constexpr std::int64_t sign_extend(Bits bits, int width) {
  return static_cast<std::int64_t>(bits << (64 - width)) >> (64 - width);
}

constexpr float float_from(Bits bits) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}
constexpr double double_from(Bits bits) {
  return std::bit_cast<double>(bits);
}
constexpr double half_from(Bits bits) {
  const Bits magnitude = bits & 0x7fff;
  const Bits normal = (magnitude << 42) + (magnitude >= 0x7c00 ? Bits{2016} << 52 : Bits{1008} << 52);
  const double subnormal = double_from(normal + (Bits{1} << 52)) - 0x1p-14;
  const Bits positive = magnitude < 0x400 ? std::bit_cast<Bits>(subnormal) & ~(Bits{1} << 63) : normal;
  return double_from(positive | (bits >> 15 << 63));
}
constexpr Bits bits_of(float value) {
  return std::bit_cast<std::uint32_t>(value);
}
constexpr Bits bits_of(double value) {
  return std::bit_cast<Bits>(value);
}

// Rounds a double to half or float, once.
class Narrowing {
 public:
  constexpr Narrowing(Type type, Rounding rounding)
      : format_(type),
        nearest_(rounding == Rounding::rte ? ~Bits{0} : 0),
        positive_away_(rounding == Rounding::rtp ? ~Bits{0} : 0),
        negative_away_(rounding == Rounding::rtn ? ~Bits{0} : 0) {}

  constexpr Bits operator()(double value) const {
    constexpr Bits implicit_bit = Bits{1} << 52;
    const auto fraction_bits = static_cast<Bits>(format_.fraction_bits);
    const auto negative = static_cast<Bits>(std::bit_cast<std::int64_t>(value) >> 63);
    const Bits magnitude = bits_of(value) & ~(Bits{1} << 63);
    const Bits significand =
        (magnitude & (implicit_bit - 1)) | (magnitude >= implicit_bit ? implicit_bit : 0);
    const std::int64_t binade = static_cast<std::int64_t>(magnitude >> 52) - (1024 - format_.bias);
    const auto binades_below = static_cast<Bits>(std::max<std::int64_t>(-binade, 0));
    const Bits dropped = std::min<Bits>(52 - fraction_bits + binades_below, 60);
    const Bits kept = significand >> dropped;
    const Bits rest = significand << (64 - dropped);
    const Bits away = (negative & negative_away_) | (~negative & positive_away_);
    const Bits most_ignored = (nearest_ & ((Bits{1} << 63) - (kept & 1))) | ~(nearest_ | away);
    const Bits rounded = (rest > most_ignored ? kept + 1 : kept) +
                         ((static_cast<Bits>(binade) + binades_below) << fraction_bits);
    const Bits finite = std::min<Bits>(rounded, format_.infinity - 1 + ((nearest_ | away) & 1));
    const Bits special = magnitude > Bits{0x7ff} << 52 ? format_.quiet_nan() : format_.infinity;
    return (magnitude >= Bits{0x7ff} << 52 ? special : finite) | (negative & format_.sign);
  }

 private:
  FloatFormat format_;
  Bits nearest_;
  Bits positive_away_;
  Bits negative_away_;
};

// Exact for every type.
long double value_of(Type type, Bits bits);

// Rounds once to a floating-point type.
Bits round_to(Type type, long double value, Rounding rounding = Rounding::rte);

// Equal bits, or two NaNs.
constexpr bool same_value(Type type, Bits a, Bits b) {
  return a == b || (is_float(type) && FloatFormat(type).is_nan(a) && FloatFormat(type).is_nan(b));
}

}  // namespace clexact
