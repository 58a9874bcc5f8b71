#include "reference/rule.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "reference/formats.h"
#include "reference/screens/estimate.h"

namespace clexact {
namespace {

constexpr Verdict anything_goes{Answer::yes, unbounded};

// The gap around a real number of this magnitude. At a power of two it is the smaller gap.
long double ulp_at(const FloatFormat& format, long double magnitude, bool exact) {
  if (magnitude <= format.min_normal()) return power_of_two(format.min_exponent() - format.fraction_bits);
  if (magnitude > format.max()) return power_of_two(format.bias - format.fraction_bits);
  int exponent = static_cast<int>(bits_of(static_cast<double>(magnitude)) >> 52) - 1023;
  const long double binade = power_of_two(exponent);
  if (magnitude < binade || (magnitude == binade && exact)) --exponent;
  return power_of_two(exponent - format.fraction_bits);
}

// Infinity scores as the next power of two after the largest finite number.
long double score_of(Type type, Bits got) {
  const long double value = value_of(type, got);
  return std::isinf(value) ? std::copysign(2.0L * power_of_two(FloatFormat(type).bias), value) : value;
}

// Whether a correctly rounded result stands for any value beyond the type's range, and so has no error.
bool overflows(Type type, long double magnitude, Bits rounded) {
  const FloatFormat format(type);
  return !format.is_finite(rounded) || magnitude >= score_of(type, format.infinity);
}

// What is known of the distance that a tolerance allows, given the value's own margin.
struct Allowance {
  long double least;
  long double most;
};

Allowance allowance_of(const FloatFormat& format, const Value& value, Tolerance tolerance) {
  const long double magnitude = std::fabs(value.high);
  const bool exact = value.low == 0;
  // Where terms cancel, an approximation is good only beside the absolute tolerance.
  const long double doubt = value.margin == 0 ? 0 : tolerance.absolute / 128;
  return {tolerance.ulps * ulp_at(format, magnitude - value.margin, exact) + tolerance.absolute - doubt,
          tolerance.ulps * ulp_at(format, magnitude + value.margin, exact) + tolerance.absolute + doubt};
}

Answer is_within(const Value& value, Allowance allowed, long double got) {
  const long double distance = std::fabs(got - value.high);
  // `low` comes last, since it may be all that decides.
  const long double low = got == value.high  ? std::fabs(value.low)
                          : got > value.high ? -value.low
                                             : value.low;
  if ((distance - allowed.least) + low + value.margin <= 0) return Answer::yes;
  return (distance - allowed.most) + low - value.margin > 0 ? Answer::no : Answer::unsure;
}

// Whether some conforming result is subnormal before rounding.
Answer may_be_tiny(const FloatFormat& format, const Value& value, Allowance allowed) {
  const long double magnitude = std::fabs(value.high);
  if (magnitude == 0 && allowed.most == 0) return value.margin == 0 ? Answer::no : Answer::unsure;
  if (magnitude + value.margin - allowed.least < format.min_normal()) return Answer::yes;
  return magnitude - value.margin - allowed.most < format.min_normal() ? Answer::unsure : Answer::no;
}

bool covers(Type type, const AcceptedRange& outer, const AcceptedRange& inner) {
  if (!is_float(type)) return outer == inner;
  const FloatFormat format(type);
  if (format.is_nan(inner.first)) return format.is_nan(outer.first);
  return format.rank(outer.first) <= format.rank(inner.first) &&
         format.rank(inner.last) <= format.rank(outer.last);
}

void keep_better(Verdict& best, const Verdict& other) {
  if (other.conforms > best.conforms) best = other;
}

bool is_fixed(const Operation& operation, const Output& output, const Tuple& operands) {
  return output.fixed != nullptr && output.fixed(as_doubles(operation, operands).data());
}

// C99 leaves signalling NaNs open, and IEEE 754 has hypot(inf, sNaN) and pow(sNaN, 0) give NaN.
bool may_signal(const Operation& operation, const Requirement& requirement, const Tuple& operands) {
  for (std::size_t i = 0; requirement.ulps != exactly && i < operation.operands.size(); ++i) {
    const Type type = operation.operands[i];
    if (is_float(type) && FloatFormat(type).is_signalling(operands[i])) return true;
  }
  return false;
}

}  // namespace

Rule::Rule(const Operation& operation, std::size_t output, const Conditions& conditions)
    : operation_(operation),
      output_(operation.outputs.at(output)),
      requirement_(requirement_of(operation, output_, conditions)),
      tolerance_(conditions.relaxed && conditions.has_relaxed_table && output_.type == Type::f32 &&
                         output_.relaxed_tolerance
                     ? &output_.relaxed_tolerance
                     : &output_.tolerance) {}

Verdict Rule::judge(const Tuple& operands, Bits got) const {
  return decide(operands, got, exact_value);
}

Verdict Rule::estimate(const Tuple& operands, Bits got) const {
  const Verdict verdict = decide(operands, got, get_estimate_source());
  const bool cannot_measure = hides_its_value() && !output_.approximation.wide;
  return cannot_measure && verdict.conforms == Answer::no ? Verdict{Answer::unsure} : verdict;
}

Rule::Source Rule::get_estimate_source() const {
  return requirement_.ulps == exactly ? screened_value : approximate_value;
}

Answer Rule::judge_under(CallChoice choice, const Tuple& operands, Bits got) const {
  return decide_under(choice, operands, got, exact_value);
}

Answer Rule::estimate_under(CallChoice choice, const Tuple& operands, Bits got) const {
  return decide_under(choice, operands, got, get_estimate_source());
}

unsigned Rule::get_flushable_subnormals(const Tuple& operands) const {
  unsigned flushable = 0;
  for (std::size_t i = 0; requirement_.flushable_operands >> i != 0; ++i) {
    if ((requirement_.flushable_operands >> i & 1) != 0 &&
        FloatFormat(operation_.operands[i]).is_subnormal(operands[i]))
      flushable |= 1U << i;
  }
  return flushable;
}

// Whether the right bits are only a rounding of the value that errors are measured from.
bool Rule::hides_its_value() const {
  return requirement_.ulps == exactly && is_float(output_.type) &&
         (output_.rounds != Rounds::to_nearest || output_.approximation.wide);
}

std::optional<unsigned> Rule::circumstances(const Tuple& operands) const {
  if (tolerance_varies() || output_.alternatives || hides_its_value() || requirement_.roundings.size() > 1)
    return std::nullopt;
  bool all_finite = true;
  for (std::size_t i = 0; i < operation_.operands.size(); ++i) {
    if (!is_float(operation_.operands[i])) continue;
    const FloatFormat format(operation_.operands[i]);
    const bool is_tiny = format.magnitude(operands[i]) < format.min_normal_bits();
    if (is_tiny && ((requirement_.flushable_operands >> i & 1) != 0 || requirement_.unsigned_zeros))
      return std::nullopt;
    all_finite &= format.is_finite(operands[i]);
  }
  return (all_finite ? 1U : 0U) | (is_fixed(operation_, output_, operands) ? 2U : 0U) |
         (may_signal(operation_, requirement_, operands) ? 4U : 0U);
}

bool Rule::owes_a_result(const Tuple& operands) const {
  const auto x = as_doubles(operation_, operands);
  // The range of a native_ function is the driver's to define, so only modest operands with a finite
  // result are surely in it.
  const bool is_native = operation_.always_flushable && requirement_.ulps == unbounded;
  const auto is_modest = [](double number) { return std::fabs(number) <= 0x1p16; };
  if (is_native && !std::ranges::all_of(x, is_modest)) return false;
  const Value value = exact_value(operation_, output_, operands, requirement_.roundings.back());
  const auto is_finite = [](double number) { return std::isfinite(number); };
  const bool all_finite =
      std::ranges::all_of(x, is_finite) && std::isfinite(value_of(output_.type, value.rounded));
  return value.defined && !std::isnan(tolerance_at(operands).ulps) &&
         (all_finite || !(requirement_.finite_only || is_native));
}

Tolerance Rule::tolerance_at(const double* operands) const {
  return *tolerance_ ? (*tolerance_)(operands, requirement_) : Tolerance{requirement_.ulps};
}

Tolerance Rule::tolerance_at(const Tuple& operands) const {
  const auto x = as_doubles(operation_, operands);
  const Tolerance tolerance = tolerance_at(x.data());
  const bool fixed = !requirement_.relaxed && output_.fixed != nullptr && output_.fixed(x.data());
  return fixed && !std::isnan(tolerance.ulps) ? Tolerance{exactly} : tolerance;
}

// Visits the operands with each choice of their subnormals made zero, and of the signs that zeros may lose,
// until `visit` returns true.
template <class Visit>
void Rule::for_each_flushing(const Tuple& operands, Visit visit) const {
  if (output_.exact_bits) return;
  unsigned flushable = get_flushable_subnormals(operands);
  for (std::size_t i = 0; requirement_.unsigned_zeros && i < operation_.operands.size(); ++i) {
    const Type type = operation_.operands[i];
    if (is_float(type) && FloatFormat(type).is_zero(operands[i])) flushable |= 1U << i;
  }
  if (flushable == 0) return;
  if (output_.never_flushed != nullptr && !requirement_.relaxed &&
      output_.never_flushed(as_doubles(operation_, operands).data())) {
    return;
  }
  // No geometric result depends on the sign of a zero.
  const unsigned signed_zeros = operation_.shape == Shape::geometric ? 0 : flushable;
  for (unsigned flushed = flushable; flushed != 0; flushed = (flushed - 1) & flushable) {
    for (unsigned negative = flushed & signed_zeros;; negative = (negative - 1) & flushed & signed_zeros) {
      Tuple changed = operands;
      for (std::size_t i = 0; i < operation_.operands.size(); ++i) {
        if ((flushed >> i & 1) != 0) changed[i] = (negative >> i & 1) * sign_bit(operation_.operands[i]);
      }
      if (visit(changed)) return;
      if (negative == 0) break;
    }
  }
}

// A prescribed result leaves nothing open.
Bits Rule::canonicalize(const Tuple& operands, Bits got) const {
  return output_.canonical && !is_fixed(operation_, output_, operands) ? output_.canonical(got) : got;
}

// The sign of a flushed operand is undefined, so it is no part of the choice.
Answer Rule::decide_under(CallChoice choice, const Tuple& operands, Bits got, Source source) const {
  got = canonicalize(operands, got);
  if (choice.uses_joint_alternatives) return is_alternative(operands, got) ? Answer::yes : Answer::no;
  const auto decide_for = [&](const Tuple& given) {
    return decide_unflushed(given, got, source, !operation_.has_joint_alternatives).conforms;
  };
  Answer best = choice.flushed_operands == 0 ? decide_for(operands) : Answer::no;
  if (best == Answer::yes) return best;
  const unsigned subnormals = get_flushable_subnormals(operands);
  for_each_flushing(operands, [&](const Tuple& flushed) {
    if ((subnormals & ~get_flushable_subnormals(flushed)) == choice.flushed_operands)
      best = std::max(best, decide_for(flushed));
    return best == Answer::yes;
  });
  return best;
}

Verdict Rule::decide(const Tuple& operands, Bits got, Source source) const {
  got = canonicalize(operands, got);
  Verdict best = decide_unflushed(operands, got, source);
  if (best.conforms == Answer::yes) return best;
  for_each_flushing(operands, [&](const Tuple& flushed) {
    keep_better(best, decide_unflushed(flushed, got, source));
    return best.conforms == Answer::yes;
  });
  return best;
}

Verdict Rule::decide_unflushed(const Tuple& operands, Bits got, Source source,
                               bool allows_alternatives) const {
  for (std::size_t i = 0; requirement_.finite_only && i < operation_.operands.size(); ++i) {
    const Type type = operation_.operands[i];
    if (is_float(type) && !FloatFormat(type).is_finite(operands[i])) return anything_goes;
  }
  const Tolerance tolerance = tolerance_at(operands);
  if (std::isnan(tolerance.ulps)) return anything_goes;

  Verdict best;
  for (const Rounding rounding : requirement_.roundings) {
    Value value = source(operation_, output_, operands, rounding);
    // An approximation gives fixed results exactly.
    if (requirement_.ulps != exactly && tolerance.ulps == exactly && tolerance.absolute == 0)
      value.margin = 0;
    if (!value.defined) return anything_goes;
    const Verdict verdict = compare(value, tolerance, got);
    if (rounding == requirement_.roundings.front()) best = verdict;
    keep_better(best, verdict);
  }
  if (best.conforms != Answer::yes && allows_alternatives && is_alternative(operands, got))
    return {Answer::yes, unbounded};
  return best;
}

bool Rule::is_alternative(const Tuple& operands, Bits got) const {
  const Type type = output_.type;
  if (is_float(type) && FloatFormat(type).is_nan(got) && may_signal(operation_, requirement_, operands))
    return true;
  if (!output_.alternatives) return false;
  return std::ranges::any_of(output_.alternatives(operands, requirement_), [&](Bits alternative) {
    if (same_value(type, alternative, got)) return true;
    if (!is_float(type)) return false;
    const FloatFormat format(type);
    if (requirement_.finite_only && !format.is_finite(alternative)) return true;
    return format.is_zero(got) && ((requirement_.flushable_result && format.is_subnormal(alternative)) ||
                                   (requirement_.unsigned_zeros && format.is_zero(alternative)));
  });
}

Verdict Rule::compare(const Value& value, Tolerance tolerance, Bits got) const {
  const Type type = output_.type;
  if (!is_float(type)) return {got == value.rounded ? Answer::yes : Answer::no, unbounded};

  const FloatFormat format(type);
  const bool is_rounded = same_value(type, got, value.rounded);
  const bool is_free = tolerance.ulps == unbounded;
  const long double magnitude = std::fabs(value.high);
  if (!std::isfinite(value.high) || (is_rounded && overflows(type, magnitude, got))) {
    if (is_rounded) return {Answer::yes, 0};
    return {is_free || requirement_.finite_only ? Answer::yes : Answer::no, unbounded};
  }
  const Allowance allowed = is_free ? Allowance{} : allowance_of(format, value, tolerance);
  if (requirement_.finite_only && magnitude + allowed.most > format.max()) return anything_goes;
  // A screen cannot tell the largest value from one just beyond it.
  if (requirement_.finite_only && magnitude + value.margin > format.max()) return {Answer::unsure};
  if (format.is_nan(got)) return {is_free ? Answer::yes : Answer::no, unbounded};

  const long double score = score_of(type, got);
  const long double ulp = ulp_at(format, magnitude, value.low == 0);
  const auto error = static_cast<double>(std::fabs((score - value.high) - value.low) / ulp);
  const bool is_zero = format.is_zero(got);
  const bool any_zero = requirement_.unsigned_zeros || (requirement_.positive_zero && got == 0);
  if (is_rounded || (is_zero && any_zero && format.is_zero(value.rounded))) return {Answer::yes, error};

  Verdict verdict{is_free ? Answer::yes : Answer::no, error};
  if (!is_free && allowed.most != 0) verdict.conforms = is_within(value, allowed, score);
  if (!is_zero || !requirement_.flushable_result) return verdict;
  const Answer flushed = may_be_tiny(format, value, allowed);
  // A flush is no measure of accuracy.
  if (flushed == Answer::yes) return {Answer::yes, 0};
  verdict.conforms = std::max(verdict.conforms, flushed);
  return verdict;
}

AcceptedRange Rule::range_around(const Tuple& operands, Bits accepted) const {
  if (!is_float(output_.type) || FloatFormat(output_.type).is_nan(accepted)) return {accepted, accepted};
  const FloatFormat format(output_.type);
  const auto furthest = [&](Bits limit) {
    std::int64_t inside = format.rank(accepted);
    const std::int64_t end = format.rank(limit);
    const std::int64_t direction = end < inside ? -1 : 1;
    const auto conforms = [&](std::int64_t rank) {
      return decide_unflushed(operands, format.at_rank(rank), exact_value).conforms == Answer::yes;
    };
    // Steps grow and then shrink, so that they do not leap to a flushed zero.
    std::int64_t step = 1;
    for (bool growing = true; step != 0;
         step = growing && step < std::int64_t{1} << 60 ? step * 2 : step / 2) {
      const bool fits = direction * inside <= direction * end - step;
      if (fits && conforms(inside + direction * step)) {
        inside += direction * step;
      } else {
        growing = false;
      }
    }
    return format.at_rank(inside);
  };
  return {furthest(format.sign | format.infinity), furthest(format.infinity)};
}

std::vector<AcceptedRange> Rule::accepted(const Tuple& operands) const {
  const Type type = output_.type;
  const Bits sign = sign_bit(type);
  const std::vector<Bits> probes = {0, sign, sign / 3, sign + sign / 3, sign - 1};
  if (std::ranges::all_of(probes, [&](Bits got) { return judge(operands, got).conforms == Answer::yes; }))
    return {};

  std::vector<AcceptedRange> ranges;
  const auto add_ranges = [&](const Tuple& given) {
    std::vector<Bits> candidates;
    candidates.reserve(requirement_.roundings.size());
    for (const Rounding rounding : requirement_.roundings) {
      candidates.push_back(exact_value(operation_, output_, given, rounding).rounded);
    }
    if (output_.alternatives)
      std::ranges::copy(output_.alternatives(given, requirement_), std::back_inserter(candidates));
    if (is_float(type)) candidates.insert(candidates.end(), {0, sign});
    if (is_float(type) && may_signal(operation_, requirement_, given))
      candidates.push_back(FloatFormat(type).quiet_nan());
    for (const Bits candidate : candidates) {
      if (decide_unflushed(given, candidate, exact_value).conforms != Answer::yes) continue;
      // A flushed zero or an alternative stands alone.
      const bool has_range = candidate == candidates.front() && requirement_.ulps != exactly;
      const AcceptedRange range =
          has_range ? range_around(given, candidate) : AcceptedRange{candidate, candidate};
      if (std::ranges::none_of(ranges,
                               [&](const AcceptedRange& known) { return covers(type, known, range); }))
        ranges.push_back(range);
    }
    return false;
  };
  add_ranges(operands);
  for_each_flushing(operands, add_ranges);
  return ranges;
}

}  // namespace clexact
