#include "reference/value_set.h"

#include <fmt/core.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <locale>
#include <ranges>
#include <stdexcept>

#include "reference/text.h"
#include "reference/value_classes.h"

namespace clexact {
namespace {

constexpr long double infinity = HUGE_VALL;
constexpr long double largest_subnormal = 0x1p-14L;  // of any type

// The usual order, but with -0 below +0.
bool at_most(long double a, long double b) {
  return a < b || (a == b && std::signbit(a) >= std::signbit(b));
}

long double number_in(std::string_view text, std::string_view term) {
  const long double value = parse_number(text);
  if (std::isnan(value)) {
    std::string complaint = fmt::format("'{}' is not a number, a range low:high, or one of", term);
    for (const std::string_view name : value_class_names) complaint.append(" ").append(name);
    throw std::invalid_argument(complaint);
  }
  return value;
}

}  // namespace

ValueSet::ValueSet(std::string_view text) : text_(text) {
  std::string plain;
  for (const char c : text) {
    if (c != ' ') plain += std::tolower(c, std::locale::classic());
  }
  if (plain.empty()) throw std::invalid_argument("a set of values is empty; write 'any' for no limit");
  for (const auto term : std::views::split(plain, ',')) add_term(std::string_view(term.begin(), term.end()));
}

void ValueSet::add_term(std::string_view text) {
  const std::size_t sign_length = std::min(text.find_first_not_of("+-"), text.size());
  const std::string_view sign = text.substr(0, sign_length);
  const std::string_view word = text.substr(sign_length);
  const auto add_class = [&](Kind kind, long double low, long double high) {
    if (sign != "-") terms_.push_back({kind, low, high});
    if (sign != "+") terms_.push_back({kind, -high, -low});
  };
  if (word == "any") return terms_.push_back({Kind::any, -infinity, infinity});
  if (word == "nan") return terms_.push_back({Kind::nan, 0, 0});
  if (word == "inf") return add_class(Kind::number, infinity, infinity);
  if (word == "zero") return add_class(Kind::number, 0, 0);
  if (word == "finite") return add_class(Kind::number, 0, DBL_MAX);
  if (word == "subnormal") return add_class(Kind::subnormal, DBL_TRUE_MIN, largest_subnormal);
  if (word == "integer") return add_class(Kind::integer, 0, DBL_MAX);
  if (word == "half-integer") return add_class(Kind::half_integer, 0.5, 0x1p52L);

  const std::string_view range = sign == "+-" ? word : text;
  const std::size_t colon = range.find(':');
  const long double low = number_in(range.substr(0, colon), text);
  const long double high = colon == std::string_view::npos ? low : number_in(range.substr(colon + 1), text);
  if (!at_most(low, high)) throw std::invalid_argument(fmt::format("the range '{}' runs backwards", text));
  terms_.push_back({Kind::number, low, high});
  if (sign == "+-") terms_.push_back({Kind::number, -high, -low});
}

bool ValueSet::contains_nan() const {
  return std::ranges::any_of(
      terms_, [](const Term& term) { return term.kind == Kind::any || term.kind == Kind::nan; });
}

bool ValueSet::contains(long double value, bool is_subnormal) const {
  if (std::isnan(value)) return contains_nan();
  return std::ranges::any_of(terms_, [&](const Term& term) {
    if (term.kind == Kind::any) return true;
    if (term.kind == Kind::nan || !at_most(term.low, value) || !at_most(value, term.high)) return false;
    if (term.kind == Kind::number) return true;
    if (term.kind == Kind::subnormal) return is_subnormal;
    const auto number = static_cast<double>(value);
    return std::fabs(number - std::rint(number)) == (term.kind == Kind::integer ? 0 : 0.5);
  });
}

bool ValueSet::overlaps(const ValueSet& other) const {
  const auto meet = [](const Term& a, const Term& b) {
    if (a.kind == Kind::any || b.kind == Kind::any) return true;
    if (a.kind == Kind::nan || b.kind == Kind::nan) return a.kind == b.kind;
    if (a.kind != b.kind && a.kind != Kind::number && b.kind != Kind::number) return false;
    if (!at_most(a.low, b.high) || !at_most(b.low, a.high)) return false;
    const Kind kind = a.kind == Kind::number ? b.kind : a.kind;
    if (kind != Kind::integer && kind != Kind::half_integer) return true;
    const long double shift = kind == Kind::integer ? 0 : 0.5L;
    return std::ceil(std::max(a.low, b.low) - shift) <= std::min(a.high, b.high) - shift;
  };
  return std::ranges::any_of(terms_, [&](const Term& a) {
    return std::ranges::any_of(other.terms_, [&](const Term& b) { return meet(a, b); });
  });
}

}  // namespace clexact
