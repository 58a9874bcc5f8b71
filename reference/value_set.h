#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clexact {

// A set of numbers as a manifest writes it: terms joined by commas. A term is a number, a closed range
// `low:high`, or a class (any, nan, inf, zero, subnormal, integer, half-integer, finite). `+` or `-` before
// a class keeps one sign, and `+-` before a number or range takes both.
class ValueSet {
 public:
  // Throws std::invalid_argument, naming the term at fault.
  explicit ValueSet(std::string_view text);

  const std::string& text() const { return text_; }
  bool contains(long double value, bool is_subnormal) const;
  // Whether some value of some type could be in both.
  bool contains_nan() const;
  bool overlaps(const ValueSet& other) const;

 private:
  enum class Kind { any, nan, subnormal, integer, half_integer, number };
  struct Term {
    Kind kind;
    long double low;
    long double high;
  };
  void add_term(std::string_view text);

  std::string text_;
  std::vector<Term> terms_;
};

}  // namespace clexact
