#include "reference/screens/strip_fit.h"

#include <cmath>

#include "reference/formats.h"
#include "reference/simd.h"

namespace clexact {
namespace {

// The first four are fitted. Between them all remainders by 8 occur, so a periodic function cannot look flat.
constexpr std::array<int, 8> nodes = {0, 767, 221, 546, 1, 107, 380, 662};
static_assert(strip_size == 768);

bool are_consecutive(const Bits* operands, std::size_t count) {
  const Bits first = operands[0];
  if (count != strip_size || first >> 23 != operands[count - 1] >> 23) return false;
  return vectorised([=] {
    Bits differing = 0;
    for (std::size_t i = 0; i < count; ++i) differing |= operands[i] ^ (first + i);
    return differing == 0;
  });
}

}  // namespace

bool fit_consecutive_floats(const Approximation& approximation, const Bits* operands, double* results,
                            std::size_t count) {
  // tgamma has poles between negative operands at which it is all but zero.
  const float first = float_from(operands[0]);
  if ((first < -128 && first > -0x1p24F) || !are_consecutive(operands, count)) return false;
  std::array<double, nodes.size()> x;
  std::array<double, nodes.size()> y;
  for (std::size_t i = 0; i < nodes.size(); ++i) x[i] = float_from(operands[nodes[i]]);
  approximation.strip({x.data()}, y.data(), nodes.size());

  if (std::ranges::all_of(
          y, [&](double value) { return same_value(Type::f64, bits_of(value), bits_of(y[0])); })) {
    for_each_lane(count, [results, value = y[0]](std::size_t i) { results[i] = value; });
    return true;
  }
  // Newton's divided differences.
  std::array<double, 4> terms = {y[0], y[1], y[2], y[3]};
  for (std::size_t order = 1; order < terms.size(); ++order) {
    for (std::size_t i = terms.size() - 1; i >= order; --i)
      terms[i] = (terms[i] - terms[i - 1]) / (nodes[i] - nodes[i - order]);
  }
  const auto cubic = [terms](double lane) {
    return terms[0] + lane * (terms[1] + (lane - nodes[1]) * (terms[2] + (lane - nodes[2]) * terms[3]));
  };
  // Far from any zero, so that the error is small beside every lane's value.
  const double size = std::fabs(y[0]);
  for (std::size_t i = 1; i < nodes.size(); ++i) {
    if (!(std::fabs(y[i] - y[0]) < size / 4 && std::fabs(cubic(nodes[i]) - y[i]) < size * 0x1p-44))
      return false;
  }
  for_each_lane(count, [=](std::size_t i) { results[i] = cubic(static_cast<int>(i)); });
  return true;
}

}  // namespace clexact
