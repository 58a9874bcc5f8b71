#include "reference/exact.h"

#include <algorithm>
#include <boost/multiprecision/mpfr.hpp>
#include <cmath>

#include "reference/formats.h"
#include "reference/text.h"

namespace clexact {
namespace {

namespace mp = boost::multiprecision;

// 128 bits, which hold the product of two doubles.
using Real = mp::number<mp::mpfr_float_backend<38, mp::allocate_stack>, mp::et_off>;
static_assert(std::numeric_limits<Real>::digits == 128);

// Far outside every type, and well inside long double.
constexpr long exponent_limit = 8000;

mpfr_ptr raw(Real& number) {
  return number.backend().data();
}

void load(Real& number, Type type, Bits bits) {
  const long double value = value_of(type, bits);
  if (info(type).bits < 64 || is_float(type)) {
    mpfr_set_d(raw(number), static_cast<double>(value), MPFR_RNDN);
  } else {
    mpfr_set_ld(raw(number), value, MPFR_RNDN);
  }
  // MPFR does not take a NaN's sign from C.
  if (std::isnan(value)) mpfr_setsign(raw(number), raw(number), (bits & sign_bit(type)) != 0, MPFR_RNDN);
}

// Rounded to odd: inexact results have their last bit set, so that any later rounding is the only one.
Real evaluate(const Operation& operation, const Output& output, const Tuple& operands, Rounding rounding) {
  thread_local std::array<Real, max_operands> numbers;
  Exactly call{{}, rounding};
  for (std::size_t i = 0; i < operation.operands.size(); ++i) {
    load(numbers[i], operation.operands[i], operands[i]);
    call.x[i] = raw(numbers[i]);
  }
  Real result;
  const int inexact = output.exact(raw(result), call, MPFR_RNDZ);
  if (inexact != 0 && mpfr_min_prec(raw(result)) < mpfr_get_prec(raw(result))) {
    (inexact < 0 ? mpfr_nextabove : mpfr_nextbelow)(raw(result));
  }
  // x - x is -0 only when rounding down.
  if (mpfr_zero_p(raw(result)) && rounding == Rounding::rtn) output.exact(raw(result), call, MPFR_RNDD);
  return result;
}

Value split(Real number) {
  if (mpfr_regular_p(raw(number))) {
    mpfr_set_exp(raw(number), std::clamp<long>(mpfr_get_exp(raw(number)), -exponent_limit, exponent_limit));
  }
  Value value;
  value.high = mpfr_get_ld(raw(number), MPFR_RNDZ);
  if (std::isfinite(value.high)) value.low = static_cast<long double>(number - value.high);
  return value;
}

Bits rounded(const Value& value, Type type, Rounding rounding) {
  if (value.low == 0) return round_to(type, value.high, rounding);
  // Round to odd once more, at the precision of long double.
  int exponent = 0;
  const long double units =
      std::ldexp(std::frexp(value.high, &exponent), std::numeric_limits<long double>::digits);
  const bool is_odd = std::fmod(units, 2) != 0;
  return round_to(type, is_odd ? value.high : std::nextafter(value.high, 2 * value.high), rounding);
}

}  // namespace

Value exact_value(const Operation& operation, const Output& output, const Tuple& operands,
                  Rounding rounding) {
  if (output.exact_bits) {
    const std::optional<Bits> bits = output.exact_bits(operands);
    return bits ? Value{true, *bits, value_of(output.type, *bits)} : Value{false};
  }
  Value value = split(evaluate(operation, output, operands, rounding));
  if (is_float(output.type)) {
    value.rounded = rounded(value, output.type, rounding);
  } else if (std::isnan(value.high)) {
    value.defined = false;
  } else {
    const auto magnitude = static_cast<Bits>(std::fabs(value.high));
    value.rounded = (value.high < 0 ? -magnitude : magnitude) & all_ones(output.type);
  }
  return value;
}

std::string describe_exact(const Operation& operation, const Output& output, const Tuple& operands,
                           Rounding rounding) {
  const Value value = exact_value(operation, output, operands, rounding);
  if (!value.defined) return "undefined";
  if (!is_float(output.type) || output.exact_bits || !std::isfinite(value.high) || value.high == 0) {
    return format_value(output.type, value.rounded);
  }
  Real number = evaluate(operation, output, operands, rounding);
  if (std::abs(mpfr_get_exp(raw(number))) > exponent_limit) {
    return std::string(value.high < 0 ? "negative" : "positive") +
           (std::fabs(value.high) > 1 ? ", far beyond overflow" : ", far below the smallest subnormal");
  }
  // MPFR's own %a does not start with a 1.
  const long exponent = mpfr_get_exp(raw(number)) - 1;
  Real fraction = ldexp(abs(number), static_cast<int>(-exponent)) - 1;
  std::string digits;
  for (int i = 0; i < 20 && fraction != 0; ++i) {
    fraction *= 16;
    const int digit = static_cast<int>(fraction);
    digits += "0123456789abcdef"[digit];
    fraction -= digit;
  }
  std::array<char, 128> text{};
  mpfr_snprintf(text.data(), text.size(), "%s0x1%s%sp%+ld (%.20Rg)", value.high < 0 ? "-" : "",
                digits.empty() ? "" : ".", digits.c_str(), exponent, raw(number));
  std::ranges::replace(text, ',', '.');  // a driver may have set the locale
  return text.data();
}

void round_in_place(mpfr_ptr number, Type type, Rounding rounding) {
  if (!mpfr_regular_p(number)) return;
  Real copy;
  mpfr_set(raw(copy), number, MPFR_RNDZ);
  mpfr_set_ld(number, value_of(type, rounded(split(copy), type, rounding)), MPFR_RNDN);
}

}  // namespace clexact
