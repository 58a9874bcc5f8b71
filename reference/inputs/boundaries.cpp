#include "reference/inputs/boundaries.h"

#include <algorithm>
#include <random>

#include "reference/formats.h"

namespace clexact {
namespace {

constexpr int draws_per_limit = 128;

class Boundaries {
 public:
  Boundaries(Type type, std::uint64_t seed) : type_(type), random_(seed) {}

  std::vector<Tuple> of_float() {
    const FloatFormat format(type_);
    for (int exponent = format.min_exponent(); exponent <= format.bias; ++exponent) {
      const Bits first = round_to(type_, power_of_two(exponent));
      add_both_signs(first);
      add_both_signs(first + format.min_normal_bits() - 1);
      add_ties(first, format.fraction_bits, exponent);
      for (const Type narrow : {Type::f16, Type::f32}) {
        const FloatFormat target(narrow);
        const int lost_to_underflow = std::max(target.min_exponent() - exponent, 0);
        if (exponent <= target.bias)
          add_ties(first, format.fraction_bits, target.fraction_bits - lost_to_underflow);
      }
    }
    return tuples_;
  }

  // The landmarks have the ends of an integer's binades.
  std::vector<Tuple> of_integer() {
    for (int exponent = 0; exponent < info(type_).bits; ++exponent) {
      for (const Type target : float_types)
        add_ties(Bits{1} << exponent, exponent, info(target).fraction_bits);
    }
    return tuples_;
  }

  std::vector<Tuple> of_integers(std::size_t operands) {
    const Bits mask = all_ones(type_);
    for (const Bits limit : {Bits{0}, sign_bit(type_)}) {
      for (int draw = 0; draw < draws_per_limit; ++draw) {
        const Bits x = random_() & mask;
        const Bits factor = x >> random_() % static_cast<Bits>(info(type_).bits) | 1;
        const Bits cofactor = ((limit - 1) & mask) / factor;
        for (Bits result = limit - 2; result != limit + 2; ++result) {
          if (operands == 3) {
            const Bits y = cofactor >> draw % 4;
            tuples_.push_back({factor, y, (result - factor * y) & mask});
            tuples_.push_back({-factor & mask, y, (result + factor * y) & mask});
          } else {
            tuples_.push_back({x, (result - x) & mask});
            tuples_.push_back({x, (x - result) & mask});
            tuples_.push_back({factor, (cofactor + result - limit + 1) & mask});
          }
        }
      }
    }
    return tuples_;
  }

 private:
  void add_both_signs(Bits value) {
    tuples_.push_back({value});
    tuples_.push_back({is_float(type_) ? value | sign_bit(type_) : -value & all_ones(type_)});
  }

  // The binade from `first` has `digits` bits after the leading one, of which rounding keeps `kept`.
  // One tie goes down to even and one up, and each comes with its neighbours.
  void add_ties(Bits first, int digits, int kept) {
    if (kept < 0 || kept >= digits) return;
    const Bits unit = Bits{1} << (digits - kept);
    const Bits even = random_() % (Bits{1} << digits) & ~(2 * unit - 1);
    for (const Bits whole : {even, kept == 0 ? even : even + unit}) {
      const Bits tie = first + whole + unit / 2;
      for (const Bits value : {tie - 1, tie, tie + 1}) add_both_signs(value & all_ones(type_));
    }
  }

  Type type_;
  std::mt19937_64 random_;
  std::vector<Tuple> tuples_;
};

}  // namespace

std::vector<Tuple> boundary_tuples(const Operation& operation, std::uint64_t seed) {
  const std::vector<Type>& types = operation.operands;
  const Type type = types.front();
  Boundaries boundaries(type, seed);
  if (types.size() == 1) return is_float(type) ? boundaries.of_float() : boundaries.of_integer();
  if (is_float(type) || types.size() > 3 || std::ranges::count(types, type) != std::ssize(types)) return {};
  return boundaries.of_integers(types.size());
}

}  // namespace clexact
