#pragma once

#include <string>

#include "reference/operation.h"

namespace clexact {

// An output's true value, as closely as its source knows it.
struct Value {
  bool defined = true;
  Bits rounded = 0;
  // The true value is high + low, to within margin. low never has the opposite sign.
  long double high = 0;
  long double low = 0;
  long double margin = 0;
};

// From MPFR, or from Boost.Multiprecision's integers. The margin is 0, and `low` is 0 only if `high` is
// exact.
Value exact_value(const Operation& operation, const Output& output, const Tuple& operands, Rounding rounding);

// The same value for people: a long hex float, and decimal.
std::string describe_exact(const Operation& operation, const Output& output, const Tuple& operands,
                           Rounding rounding);

// Rounds in place to a floating-point type, with its subnormals and overflow. `number` needs at least 64
// bits.
void round_in_place(mpfr_ptr number, Type type, Rounding rounding);

}  // namespace clexact
