#include "reference/reduction.h"

#include <bit>
#include <cmath>
#include <stdexcept>

#include "reference/formats.h"

namespace clexact {

Bits fold(Fold operation, Type type, Bits a, Bits b) {
  const auto x = [&] { return value_of(type, a); };
  const auto y = [&] { return value_of(type, b); };
  switch (operation) {
    case Fold::add:
      return is_float(type) ? round_to(type, x() + y()) : (a + b) & all_ones(type);
    case Fold::sub:
      return is_float(type) ? round_to(type, x() - y()) : (a - b) & all_ones(type);
    case Fold::mul:
      return is_float(type) ? round_to(type, x() * y()) : (a * b) & all_ones(type);
    case Fold::min:
      return y() < x() ? b : a;
    case Fold::max:
      return y() > x() ? b : a;
    case Fold::bit_and:
      return a & b;
    case Fold::bit_or:
      return a | b;
    case Fold::bit_xor:
      return a ^ b;
    case Fold::logical_and:
      return a != 0 && b != 0 ? 1 : 0;
    case Fold::logical_or:
      return a != 0 || b != 0 ? 1 : 0;
    case Fold::logical_xor:
      return (a != 0) != (b != 0) ? 1 : 0;
  }
  throw std::logic_error("unknown operator");
}

Bits identity(Fold operation, Type type) {
  const Bits sign = info(type).is_signed ? sign_bit(type) : 0;
  switch (operation) {
    case Fold::mul:
      return is_float(type) ? FloatFormat(type).one() : 1;
    case Fold::min:
      return is_float(type) ? FloatFormat(type).infinity : all_ones(type) ^ sign;
    case Fold::max:
      return is_float(type) ? FloatFormat(type).infinity | sign : sign;
    case Fold::bit_and:
      return all_ones(type);
    case Fold::logical_and:
      return 1;
    default:
      return 0;
  }
}

bool Accepted::admits(Type type, Bits result) const {
  if (kind != Kind::interval) return kind == Kind::anything || result == low;
  const long double value = value_of(type, result);
  return value_of(type, low) <= value && value <= value_of(type, high);
}

Reduction::Reduction(Fold operation, Type type, Rounding rounding)
    : operation_(operation), type_(type), rounding_(rounding) {
  const Bits start = identity(operation, type);
  accepted_ = {is_float(type) ? Accepted::Kind::interval : Accepted::Kind::bits, start, start};
}

void Reduction::include(Bits value) {
  if (operation_ == Fold::add && is_float(type_)) return include_term(value_of(type_, value));
  accepted_.low = accepted_.high = fold(operation_, type_, accepted_.low, value);
}

void Reduction::include_term(long double term) {
  if (term == 0) return;
  if (std::fmod(term, sum_unit) != 0) throw std::logic_error("a term of a sum is finer than the unit");
  terms_.push_back(term);
  (term > 0 ? positive_ : negative_) += std::fabs(term);
  if (std::max(positive_, negative_) <= std::ldexp(sum_unit, info(type_).fraction_bits + 1)) {
    accepted_.low = accepted_.high = round_to(type_, positive_ - negative_);
  } else if (terms_.size() <= most_rough_terms) {
    accepted_ = over_all_orders();
  } else {
    throw std::logic_error("a sum has too many terms that need rounding");
  }
}

// Rounding is monotonic, so the extremes of a subset's sum come from the extremes of some split of it.
Accepted Reduction::over_all_orders() const {
  const auto rounded = [&](long double sum) { return value_of(type_, round_to(type_, sum, rounding_)); };
  const std::size_t subsets = std::size_t{1} << terms_.size();
  std::vector<long double> least(subsets, HUGE_VALL);
  std::vector<long double> greatest(subsets, -HUGE_VALL);
  for (std::size_t subset = 1; subset < subsets; ++subset) {
    if (std::has_single_bit(subset)) {
      least[subset] = greatest[subset] = terms_[static_cast<std::size_t>(std::countr_zero(subset))];
    }
    for (std::size_t part = (subset - 1) & subset; part != 0; part = (part - 1) & subset) {
      least[subset] = std::min(least[subset], least[part] + least[subset ^ part]);
      greatest[subset] = std::max(greatest[subset], greatest[part] + greatest[subset ^ part]);
    }
    least[subset] = std::min(least[subset], rounded(least[subset]));
    greatest[subset] = std::max(greatest[subset], rounded(greatest[subset]));
  }
  return {Accepted::Kind::interval, round_to(type_, least.back(), rounding_),
          round_to(type_, greatest.back(), rounding_)};
}

}  // namespace clexact
