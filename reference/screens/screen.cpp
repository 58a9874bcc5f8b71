#include "reference/screens/screen.h"

#include <cmath>
#include <utility>

#include "reference/formats.h"
#include "reference/screens/estimate.h"
#include "reference/screens/strip_fit.h"
#include "reference/simd.h"

namespace clexact {
namespace {

constexpr FloatFormat binary64(Type::f64);

template <Type type>
double read_result(const std::byte* results, std::size_t i) {
  if constexpr (type == Type::f16) return half_from(reinterpret_cast<const std::uint16_t*>(results)[i]);
  if constexpr (type == Type::f32) return reinterpret_cast<const float*>(results)[i];
  if constexpr (type == Type::f64) return reinterpret_cast<const double*>(results)[i];
}

// One over the ulp of a number that is not a power of two.
template <Type type>
double ulps_per_unit(double magnitude, double lift) {
  constexpr FloatFormat format(type);
  // The ulp of the lowest doubles has no reciprocal.
  const double lowest =
      type == Type::f64 ? std::max(0x1p-960, format.min_normal() * lift) : format.min_normal();
  const double clamped = magnitude > lowest ? (magnitude < format.max() ? magnitude : format.max()) : lowest;
  return double_from((Bits{2046 + format.fraction_bits} << 52) - (bits_of(clamped) & binary64.infinity));
}

// The ends of the interval that holds the true magnitude, closely enough to tell their binades.
template <Type type>
std::pair<double, double> magnitude_bounds(double high, double low) {
  const double magnitude = std::fabs(high);
  const double margin = magnitude * approximation_margin(type);
  if constexpr (type != Type::f64) return {magnitude - margin, magnitude + margin};
  const double outwards = high < 0 ? -low : low;
  const double previous = magnitude * (1 - 0x1p-53);
  return {outwards < margin ? previous : magnitude, outwards < -margin ? previous : magnitude};
}

}  // namespace

Screen::Screen(const Rule& rule)
    : rule_(rule),
      run_fit_(rule.output().approximation, rule.operation().operands.size()),
      numbers_(rule.operation().operands.size()) {
  defined_.fill(~Bits{0});
}

void Screen::load(const Columns<Bits>& operands, std::size_t count) {
  count_ = count;
  if (rule_.requirement().ulps == exactly) return load_bits(operands);
  load_approximations(operands);
}

void Screen::load_bits(const Columns<Bits>& operands) {
  run_bits_screen(rule_.output().bits_screen, {operands, expected_.data(), defined_.data(), count_,
                                               rule_.requirement().roundings.back()});
}

void Screen::load_approximations(const Columns<Bits>& operands) {
  operands_ = operands;
  has_numbers_ = knows_delicate_lanes_ = false;
  const Output& output = rule_.output();
  const bool takes_one_float = numbers_.size() == 1 && rule_.operation().operands.front() == Type::f32;
  if (output.type == Type::f64) {
    run_fit_.evaluate(numbers(), {high_.data(), low_.data(), lift_.data()}, count_);
  } else if (!takes_one_float ||
             !fit_consecutive_floats(output.approximation, operands[0], high_.data(), count_)) {
    output.approximation.strip(numbers(), high_.data(), count_);
  }
  if (rule_.tolerance_varies()) load_tolerances(numbers());
}

Columns<double> Screen::numbers() {
  Columns<double> columns{};
  for (std::size_t k = 0; k < numbers_.size(); ++k) {
    if (!has_numbers_) widen_lanes(rule_.operation().operands[k], operands_[k], numbers_[k].data(), count_);
    columns[k] = numbers_[k].data();
  }
  has_numbers_ = true;
  return columns;
}

void Screen::find_delicate_lanes() {
  if (std::exchange(knows_delicate_lanes_, true)) return;
  for (std::size_t k = 0; k < numbers_.size(); ++k) {
    const Bits keep = k == 0 ? 0 : 1;
    for_each_lane(count_, [keep, x = numbers()[k], delicate = delicate_.data()](std::size_t i) {
      const double magnitude = std::fabs(x[i]);
      const bool special = (magnitude == 0) | (magnitude == 1) | !(magnitude < unbounded);
      delicate[i] = (delicate[i] & keep) | (special ? 1 : 0);
    });
  }
}

Screen::Expectation Screen::expectation(std::size_t lane) const {
  if (rule_.requirement().ulps == exactly) return {expected_[lane], defined_[lane]};
  if (rule_.output().type != Type::f64) return {bits_of(high_[lane])};
  return {bits_of(high_[lane]), bits_of(low_[lane]), bits_of(lift_[lane])};
}

bool Screen::are_all_nearest(const std::byte* results) const {
  if (rule_.output().type != Type::f32 || rule_.requirement().ulps < 1 || rule_.tolerance_varies())
    return false;
  return vectorised([count = count_, high = high_.data(), got = reinterpret_cast<const float*>(results)] {
    std::uint32_t differing = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const auto nearest = static_cast<float>(high[i]);
      const std::uint32_t bits = std::bit_cast<std::uint32_t>(nearest) ^ std::bit_cast<std::uint32_t>(got[i]);
      differing |= std::isnan(nearest) & std::isnan(got[i]) ? 0 : bits;
    }
    return differing == 0;
  });
}

void Screen::load_tolerances(const Columns<double>& operands) {
  std::array<double, max_operands> tuple{};
  for (std::size_t i = 0; i < count_; ++i) {
    for (std::size_t k = 0; k < numbers_.size(); ++k) tuple[k] = operands[k][i];
    const Tolerance tolerance = rule_.tolerance_at(tuple.data());
    ulps_[i] = tolerance.ulps;
    absolute_[i] = tolerance.absolute * (1 - 1.0 / 64);
  }
}

std::int64_t Screen::compare_bits(const std::byte* results) {
  const Type type = rule_.output().type;
  const Bits magnitude = is_float(type) ? sign_bit(type) - 1 : 0;
  // A canonical form may tell NaNs apart.
  const Bits infinity = is_float(type) && !rule_.output().canonical ? FloatFormat(type).infinity : ~Bits{0};
  return with_word_of(type, [&]<class Word>(Word) {
    return max_over_lanes(count_,
                          [=, words = reinterpret_cast<const Word*>(results), expected = expected_.data(),
                           defined = defined_.data(), errors = errors_.data()](std::size_t i) {
                            const Bits got = words[i];
                            const Bits lesser = std::min<Bits>(got & magnitude, expected[i] & magnitude);
                            const Bits differing = (got ^ expected[i]) & defined[i];
                            const Bits error = (differing == 0) | (lesser > infinity) ? 0 : bits_of(open);
                            errors[i] = double_from(error);
                            return static_cast<std::int64_t>(error);
                          });
  });
}

template <Type type, bool tolerance_varies>
std::int64_t Screen::compare_approximations(const std::byte* results) {
  constexpr FloatFormat format(type);
  constexpr double slack = approximation_margin(type) * 2 / format.epsilon();
  // Beyond this the exact value rounds to infinity. A double's approximation is then infinite itself.
  constexpr double overflow = type == Type::f64 ? unbounded : 2 * power_of_two(format.bias);
  const Requirement& requirement = rule_.requirement();
  const double usual_ulps = requirement.ulps;
  const double flushable_below = requirement.flushable_result ? format.min_normal() * (1 - 0x1p-30) : 0;
  const bool is_free = usual_ulps == unbounded && rule_.output().fixed == nullptr && !tolerance_varies;
  const Bits free_error = is_free ? 0 : bits_of(open);
  const Bits heeds_operands = rule_.output().fixed != nullptr ? 1 : 0;

  return max_over_lanes(count_, [=, high = high_.data(), low = low_.data(), lifts = lift_.data(),
                                 delicate = delicate_.data(), ulps = ulps_.data(),
                                 absolute = absolute_.data(), errors = errors_.data()](std::size_t i) {
    const double lift = type == Type::f64 ? lifts[i] : 1;
    const double got = read_result<type>(results, i) * lift;
    const double expected = high[i];
    const double magnitude = std::fabs(expected);
    const auto [least, most] = magnitude_bounds<type>(expected, type == Type::f64 ? low[i] : 0);
    const double scale = ulps_per_unit<type>(least, lift);
    const double error = std::fabs(type == Type::f64 ? (got - expected) - low[i] : got - expected) * scale;
    const double bound = tolerance_varies ? ulps[i] + absolute[i] * lift * scale : usual_ulps;

    const double saturated = magnitude >= overflow ? std::copysign(unbounded, expected) : expected;
    const bool equal = (bits_of(got) == bits_of(saturated)) | (std::isnan(got) & std::isnan(expected));
    // Every fixed result is a zero, or comes from an operand that is 0, 1, infinite or NaN.
    const bool plain =
        ((delicate[i] & heeds_operands) == 0) & (magnitude > (type == Type::f64 ? 0x1p-960 : 0));
    const bool flushed = plain & (got == 0) & (magnitude < flushable_below * lift);
    // Beside a power of two the ulp itself is in doubt.
    const bool clear = error < (scale == ulps_per_unit<type>(most, lift) ? unbounded : 0.25);
    const bool measured = plain & clear & (error + slack <= bound);
    const bool excused = equal | flushed | (tolerance_varies && std::isnan(bound));

    const Bits settled = measured & !flushed ? bits_of(error) : excused ? 0 : free_error;
    errors[i] = double_from(settled);
    return static_cast<std::int64_t>(settled);
  });
}

double Screen::compare(const std::byte* results) {
  const auto approximately = [&]<Type type>() {
    find_delicate_lanes();
    return rule_.tolerance_varies() ? compare_approximations<type, true>(results)
                                    : compare_approximations<type, false>(results);
  };
  // Errors are not negative, so their bits sort as they do.
  const Type type = rule_.output().type;
  return std::bit_cast<double>(rule_.requirement().ulps == exactly ? compare_bits(results)
                               : type == Type::f16                 ? approximately.operator()<Type::f16>()
                               : type == Type::f32                 ? approximately.operator()<Type::f32>()
                                                                   : approximately.operator()<Type::f64>());
}

}  // namespace clexact
