#include <cmath>
#include <random>

#include "reference/formats.h"
#include "reference/inputs/special_values.h"

// Significands are integers of p bits here. A boundary is a representable result, for the directed
// modes, or the midpoint of two.
namespace clexact {
namespace {

__extension__ using Unsigned128 = unsigned __int128;

constexpr int cases_per_operation = 3072;

// Modulo 2^64, by Newton's iteration.
Bits inverse_of_odd(Bits odd) {
  Bits inverse = odd;
  for (int i = 0; i < 5; ++i) inverse *= 2 - odd * inverse;
  return inverse;
}

class HardCases {
 public:
  HardCases(const Operation& operation, std::uint64_t seed)
      : types_(operation.operands),
        format_(types_[0]),
        precision_(format_.fraction_bits + 1),
        random_(seed) {}

  // The low half of the product is a boundary, give or take 1.
  Tuple product() {
    const Bits x = significand() | 1;
    const int dropped = precision_ - pick(0, 1);
    const Bits wanted = (static_cast<Bits>(pick(0, 1)) << (dropped - 1)) + static_cast<Bits>(pick(-1, 1));
    const Bits y =
        low(wanted * inverse_of_odd(x), dropped) | (dropped < precision_ ? format_.min_normal_bits() : 0);
    return {scaled(x, moderate_exponent()), scaled(y, moderate_exponent())};
  }

  // q y = x 2^(p+1) + r for a tiny r, so x / y is within r / y of q, which has p + 1 bits.
  Tuple quotient() {
    const Bits y = significand() | 1;
    const Bits q = low(static_cast<Bits>(pick(-3, 3)) * inverse_of_odd(y), precision_ + 1);
    const auto x = static_cast<Bits>((Unsigned128{q} * y + 4) >> (precision_ + 1));
    return {scaled(x, moderate_exponent()), scaled(y, moderate_exponent())};
  }

  // q^2 = x 2^k + r for a small r, which has a root modulo 2^k whenever r is 1 modulo 8.
  Tuple root() {
    const int k = precision_ + pick(0, 2);
    const int r = 1 + 8 * pick(-(1 << precision_ / 5), 1 << precision_ / 5);
    Bits q = 1;
    for (int bit = 3; bit < k; ++bit) q |= ((q * q - static_cast<Bits>(r)) >> bit & 1) << (bit - 1);
    q = (pick(0, 1) != 0 ? q : (Bits{1} << (k - 1)) - q) + (static_cast<Bits>(pick(0, 1)) << (k - 1));
    const auto x = static_cast<long double>((Unsigned128{q} * q + (Bits{1} << (k - 1))) >> k);
    return {round_to(types_[0], std::ldexp(x, k - 2 * precision_ + 2 * (moderate_exponent() / 2)))};
  }

  Tuple fused() {
    Tuple operands = product();
    const long double product = value_of(types_[0], operands[0]) * value_of(types_[1], operands[1]);
    const int exponent = product == 0 ? 0 : std::ilogb(product);
    const Type sum = types_[2];
    switch (pick(0, 2)) {
      case 0:  // leaves only the product's rounding error
        operands[2] = (round_to(sum, -product) + static_cast<Bits>(pick(-1, 1))) & all_ones(sum);
        break;
      case 1:  // a speck tips a product that is on a boundary
        operands[2] = round_to(sum, std::ldexp(random_sign(), exponent - pick(precision_, 3 * precision_)));
        break;
      default: {  // (1 + d)(1 - d) is a speck short of half the addend's last place
        const Bits d = static_cast<Bits>(pick(1, 1 << precision_ / 4));
        const int scale = moderate_exponent() - precision_ / 2;
        operands[0] = scaled(format_.min_normal_bits() + d, scale);
        operands[1] = scaled(format_.min_normal_bits() - d, 0);
        const auto addend = static_cast<long double>(significand());
        operands[2] = round_to(sum, random_sign() * std::ldexp(addend, scale + 1));
      }
    }
    return operands;
  }

 private:
  int pick(int first, int last) {
    return first + static_cast<int>(random_() % static_cast<Bits>(last - first + 1));
  }
  long double random_sign() { return pick(0, 1) * 2 - 1; }
  int moderate_exponent() { return pick(-format_.bias / 4, format_.bias / 4); }
  static Bits low(Bits value, int count) { return value & ((Bits{1} << count) - 1); }
  Bits significand() { return low(random_(), format_.fraction_bits) | format_.min_normal_bits(); }
  Bits scaled(Bits integer, int exponent) {
    return round_to(types_[0], random_sign() * std::ldexp(static_cast<long double>(integer),
                                                          exponent - format_.fraction_bits));
  }

  std::vector<Type> types_;
  FloatFormat format_;
  int precision_;
  std::mt19937_64 random_;
};

}  // namespace

std::vector<Tuple> hard_cases(const Operation& operation, std::uint64_t seed) {
  const auto make = operation.aim == Aim::products    ? &HardCases::product
                    : operation.aim == Aim::quotients ? &HardCases::quotient
                    : operation.aim == Aim::roots     ? &HardCases::root
                    : operation.aim == Aim::fused     ? &HardCases::fused
                                                      : nullptr;
  if (make == nullptr) return {};
  HardCases maker(operation, seed);
  std::vector<Tuple> cases(cases_per_operation);
  for (Tuple& tuple : cases) tuple = (maker.*make)();
  return cases;
}

}  // namespace clexact
