#include "reference/screens/large_angles.h"

#include "reference/catalog/approximations.h"

namespace clexact {
namespace {

constexpr int lowest_exponent = 4;
constexpr int highest_exponent = 127;

// 1 / pi, less the bits that only add whole turns to a float of one binade. The first two parts have 29
// bits, so their products with a float are exact.
using Reciprocal = std::array<double, 3>;

const Reciprocal& reciprocal_for(int exponent) {
  static const auto table = [] {
    std::array<Reciprocal, highest_exponent + 1> parts{};
    MPFR_DECL_INIT(rest, 320);
    MPFR_DECL_INIT(part, 29);
    for (int binade = lowest_exponent; binade <= highest_exponent; ++binade) {
      mpfr_const_pi(rest, MPFR_RNDN);
      mpfr_ui_div(rest, 1, rest, MPFR_RNDN);
      mpfr_mul_2si(rest, rest, binade - 24, MPFR_RNDN);
      mpfr_frac(rest, rest, MPFR_RNDN);
      mpfr_div_2si(rest, rest, binade - 24, MPFR_RNDN);
      Reciprocal& own = parts[static_cast<std::size_t>(binade)];
      for (std::size_t i = 0; i < 2; ++i) {
        mpfr_set(part, rest, MPFR_RNDZ);
        mpfr_sub(rest, rest, part, MPFR_RNDN);
        own[i] = mpfr_get_d(part, MPFR_RNDN);
      }
      own[2] = mpfr_get_d(rest, MPFR_RNDN);
    }
    return parts;
  }();
  return table[static_cast<std::size_t>(exponent)];
}

// sin(x + pi * shift), for a shift of 0 or 1/2.
double shifted_sine(double x, const Reciprocal& reciprocal, double shift) {
  const double high = x * reciprocal[0];
  const double middle = x * reciprocal[1];
  const double half_turns = std::nearbyint(high + middle + shift);
  const double sine = approximate::sinpi_reduced((high - (half_turns - shift) + middle) + x * reciprocal[2]);
  return approximate::is_odd(half_turns) ? -sine : sine;
}

// Takes the fast way if the whole strip lies in one binade, as it does in an exhaustive sweep.
template <class Function>
void over_angles(Function function, const Sleef& otherwise, const Columns<double>& operands, double* results,
                 std::size_t count) {
  const double* x = operands[0];
  const Bits binade = bits_of(x[0]) >> 52;
  const int exponent = static_cast<int>(binade & 0x7ff) - 1023;
  const auto strays = [=](std::size_t i) { return static_cast<std::int64_t>(bits_of(x[i]) >> 52 ^ binade); };
  if (exponent < lowest_exponent || exponent > highest_exponent || max_over_lanes(count, strays) != 0) {
    return otherwise(operands, results, count);
  }
  for_each_lane(count, [=, reciprocal = reciprocal_for(exponent)](std::size_t i) {
    results[i] = function(x[i], reciprocal);
  });
}

}  // namespace

void sin_strip(const Columns<double>& operands, double* results, std::size_t count) {
  over_angles([](double x, const Reciprocal& reciprocal) { return shifted_sine(x, reciprocal, 0); },
              {"sin", "u35"}, operands, results, count);
}

void cos_strip(const Columns<double>& operands, double* results, std::size_t count) {
  over_angles([](double x, const Reciprocal& reciprocal) { return shifted_sine(x, reciprocal, 0.5); },
              {"cos", "u35"}, operands, results, count);
}

void tan_strip(const Columns<double>& operands, double* results, std::size_t count) {
  over_angles(
      [](double x, const Reciprocal& reciprocal) {
        return shifted_sine(x, reciprocal, 0) / shifted_sine(x, reciprocal, 0.5);
      },
      {"tan", "u35"}, operands, results, count);
}

}  // namespace clexact
