#include "reference/formats.h"

#include <cmath>
#include <limits>

namespace clexact {

static_assert(std::numeric_limits<long double>::digits >= 64, "long double must hold every 64-bit integer");

long double value_of(Type type, Bits bits) {
  if (type == Type::f16) return half_from(bits);
  if (type == Type::f32) return float_from(bits);
  if (type == Type::f64) return double_from(bits);
  if (info(type).is_signed) return static_cast<long double>(sign_extend(bits, info(type).bits));
  return static_cast<long double>(bits);
}

Bits round_to(Type type, long double value, Rounding rounding) {
  const auto nearest = static_cast<double>(value);
  const bool exact = nearest == value || std::isnan(value);
  const Bits towards_zero = bits_of(nearest) - (std::fabs(nearest) > std::fabs(value) ? 1 : 0);
  // An odd last bit stands for whatever double could not hold.
  if (type != Type::f64) return Narrowing(type, rounding)(double_from(towards_zero | (exact ? 0 : 1)));
  if (exact || rounding == Rounding::rte) return bits_of(nearest);
  return towards_zero + (rounding == (value < 0 ? Rounding::rtn : Rounding::rtp) ? 1 : 0);
}

}  // namespace clexact
