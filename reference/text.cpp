#include "reference/text.h"

#include <fmt/core.h>
#include <mpfr.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <clocale>
#include <cmath>
#include <cstdlib>
#include <locale>
#include <stdexcept>

#include "reference/formats.h"

namespace clexact {
namespace {

std::string hex_float(long double magnitude) {
  if (magnitude == 0) return "0x0p+0";
  // Subnormals too are written with a leading 1.
  const int exponent = std::ilogb(magnitude);
  std::array<char, 32> buffer{};  // fmt's own hex floats come from snprintf, with the locale's decimal point
  std::to_chars(buffer.begin(), buffer.end(), static_cast<double>(std::ldexp(magnitude, -exponent)),
                std::chars_format::hex);
  const std::string_view digits = buffer.data();
  return fmt::format("0x{}p{:+}", digits.substr(0, digits.find('p')), exponent);
}

[[noreturn]] void refuse(Type type, std::string_view text) {
  throw std::invalid_argument(fmt::format("'{}' is not a value of type {}", text, info(type).cl_name));
}

// Drops the suffix of a literal pasted from source: 1e8f, 0x1p-3f, 1.5h.
std::string without_suffix(std::string text) {
  const bool is_hex = text.contains("0x");
  const bool may_have_suffix = is_hex ? text.contains('p') : !text.ends_with("inf");
  if (may_have_suffix && (text.ends_with('f') || text.ends_with('h'))) text.pop_back();
  return text;
}

// Rounded to odd, so that one more rounding is right for every type.
bool read_number(const std::string& text, long double& value) {
  MPFR_DECL_INIT(number, 64);
  char* end = nullptr;
  const int inexact = mpfr_strtofr(number, text.c_str(), &end, 0, MPFR_RNDZ);
  if (inexact != 0 && mpfr_min_prec(number) < 64) (inexact < 0 ? mpfr_nextabove : mpfr_nextbelow)(number);
  value = mpfr_get_ld(number, MPFR_RNDZ);
  return !text.empty() && end == text.c_str() + text.size();
}

Bits parse_nan(Type type, const std::string& text) {
  const FloatFormat format(type);
  const Bits sign = text.starts_with('-') ? format.sign : 0;
  const std::string rest = text.substr(text.find("nan") + 3);
  if (text.find_first_not_of("+-") != text.find("nan")) refuse(type, text);
  if (rest.empty()) return sign | format.quiet_nan();
  if (!rest.starts_with('(') || !rest.ends_with(')')) refuse(type, text);
  const Bits payload = parse_value(Type::u64, rest.substr(1, rest.size() - 2));
  if (payload == 0 || payload >= format.min_normal_bits()) refuse(type, text);
  return sign | format.infinity | payload;
}

}  // namespace

std::string format_value(Type type, Bits bits) {
  if (!is_float(type)) {
    return info(type).is_signed ? std::to_string(sign_extend(bits, info(type).bits)) : std::to_string(bits);
  }
  const FloatFormat format(type);
  const std::string sign = (bits & format.sign) != 0 ? "-" : "";
  const Bits magnitude = format.magnitude(bits);
  if (magnitude == format.infinity) return sign + "inf";
  if (magnitude == format.quiet_nan()) return sign + "nan";
  if (format.is_nan(bits)) return fmt::format("{}nan({:#x})", sign, magnitude - format.infinity);
  return sign + hex_float(value_of(type, magnitude));
}

Bits parse_value(Type type, std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(),
                         [](char c) { return std::tolower(c, std::locale::classic()); });
  long double value = 0;
  if (is_float(type)) {
    if (lower.contains("nan")) return parse_nan(type, lower);
    if (!read_number(without_suffix(lower), value)) refuse(type, text);
    return round_to(type, value);
  }
  // In hex, a signed type's bit pattern is welcome too.
  const Bits highest = info(type).is_signed && !lower.starts_with("0x") ? sign_bit(type) - 1 : all_ones(type);
  const long double lowest = info(type).is_signed ? value_of(type, sign_bit(type)) : 0;
  if (!read_number(lower, value) || value != std::floor(value) || value < lowest || value > highest) {
    refuse(type, text);
  }
  const auto magnitude = static_cast<Bits>(std::fabs(value));
  return (value < 0 ? -magnitude : magnitude) & all_ones(type);
}

long double parse_number(std::string_view text) {
  static const auto c_locale = newlocale(LC_ALL_MASK, "C", nullptr);
  const std::string digits(text);
  char* end = nullptr;
  const long double value = strtold_l(digits.c_str(), &end, c_locale);
  return !digits.empty() && end == digits.c_str() + digits.size() ? value : NAN;
}

double to_three_digits(double value) {
  const std::string text = fmt::format("{:.3g}", value);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

}  // namespace clexact
