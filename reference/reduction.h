#pragma once

#include <vector>

#include "reference/types.h"

namespace clexact {

// The operators of collectives and atomics. The logical ones give 0 or 1.
enum class Fold { add, sub, mul, min, max, bit_and, bit_or, bit_xor, logical_and, logical_or, logical_xor };

// Integers wrap. Floating-point results are rounded to nearest.
Bits fold(Fold operation, Type type, Bits a, Bits b);
Bits identity(Fold operation, Type type);

// The results that the specification allows in one place.
struct Accepted {
  enum class Kind { anything, bits, interval };

  static Accepted exactly(Bits bits) { return {Kind::bits, bits, bits}; }
  bool admits(Type type, Bits result) const;

  Kind kind = Kind::anything;
  Bits low = 0;  // an interval compares floating-point values, so its zeros have either sign
  Bits high = 0;
};

// A floating sum can be judged tightly in two cases, and inputs must be one of them: at most
// `most_rough_terms` terms are not zero, or no partial sum needs rounding, in any order.
inline constexpr std::size_t most_rough_terms = 6;
inline constexpr long double sum_unit = 0x1p-4;  // every term is a multiple

// Reduces values whose order is not fixed. Floating products must be exact.
class Reduction {
 public:
  Reduction(Fold operation, Type type, Rounding rounding = Rounding::rte);

  void include(Bits value);
  // For a floating sum, from the least to the greatest result of any order and grouping of the additions,
  // each of them either rounded or kept in extra precision.
  const Accepted& accepted() const { return accepted_; }

 private:
  void include_term(long double term);
  Accepted over_all_orders() const;

  Fold operation_;
  Type type_;
  Rounding rounding_;
  Accepted accepted_;
  std::vector<long double> terms_;  // those that are not zero
  long double positive_ = 0;
  long double negative_ = 0;
};

}  // namespace clexact
