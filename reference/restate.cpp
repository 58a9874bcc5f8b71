#include "reference/restate.h"

#include <cmath>
#include <stdexcept>

#include "reference/formats.h"
#include "reference/screens/estimate.h"
#include "reference/screens/lanes.h"

namespace clexact {
namespace {

void drop_tolerances(Output& output, double ulps) {
  if (output.tolerance)
    throw std::invalid_argument("its bound depends on its operands, and cannot be replaced");
  output.ulps = output.embedded_ulps = ulps;
  output.relaxed_tolerance = nullptr;
}

// The approximation decides where all of its margin rounds to one value, and MPFR elsewhere.
void round_approximations(const Operation& operation, const Output& output, const BitsStrip& strip,
                          Rounding rounding) {
  // Strips are read a whole vector at a time, so the rest of each must hold numbers too.
  std::vector<Strip<double>> numbers(operation.operands.size());
  Columns<double> columns{};
  for (std::size_t k = 0; k < numbers.size(); ++k) {
    widen_lanes(operation.operands[k], strip.operands[k], numbers[k].data(), strip.count);
    columns[k] = numbers[k].data();
  }
  Strip<double> narrow;
  if (output.type != Type::f64) output.approximation.strip(columns, narrow.data(), strip.count);

  const long double margin = approximation_margin(output.type);
  const Narrowing to_narrow(output.type == Type::f64 ? Type::f32 : output.type, rounding);
  for (std::size_t i = 0; i < strip.count; ++i) {
    Tuple tuple{};
    for (std::size_t k = 0; k < numbers.size(); ++k) tuple[k] = strip.operands[k][i];
    const long double value =
        output.type == Type::f64 ? output.approximation.wide(as_doubles(operation, tuple).data()) : narrow[i];
    const auto rounded = [&](long double scale) {
      return output.type == Type::f64 ? round_to(Type::f64, value * scale, rounding)
                                      : to_narrow(static_cast<double>(value * scale));
    };
    strip.results[i] = rounded(1 - margin);
    // A zero or an infinity may stand for a value beyond the approximation's own range.
    const bool is_clear = strip.results[i] == rounded(1 + margin) &&
                          (rounding == Rounding::rte || (value != 0 && !std::isinf(value)));
    if (!is_clear) strip.results[i] = exact_value(operation, output, tuple, rounding).rounded;
  }
}

BitsScreen screen_from_approximation(const Operation& operation, const Output& output) {
  return [operation, output](const BitsStrip& strip) {
    // Approximations need the host to round to nearest.
    run_bits_screen(
        [&](const BitsStrip& nearest) { round_approximations(operation, output, nearest, strip.rounding); },
        {strip.operands, strip.results, strip.defined, strip.count, Rounding::rte});
  };
}

}  // namespace

Operation rounded_as(Operation operation, Rounding rounding) {
  bool applies = false;
  for (Output& output : operation.outputs) {
    if (!is_float(output.type) || output.exact_bits) continue;
    applies = true;
    drop_tolerances(output, exactly);
    // Such as rint, whose screen would follow the mode.
    const bool has_nothing_to_round = output.rounds == Rounds::to_nearest && !output.approximation.wide;
    if (has_nothing_to_round) continue;
    if (!output.bits_screen) output.bits_screen = screen_from_approximation(operation, output);
    output.rounds = Rounds::as_named;
    output.rounding = rounding;
  }
  if (!applies) throw std::invalid_argument("it has no floating-point result to round");
  return operation;
}

Operation within_ulps(Operation operation, double ulps) {
  bool applies = false;
  for (Output& output : operation.outputs) {
    if (!is_float(output.type) || !output.approximation.strip) continue;
    applies = true;
    drop_tolerances(output, ulps);
  }
  if (!applies) throw std::invalid_argument("its result is exact, and takes no bound");
  operation.exact_on_request = false;
  return operation;
}

}  // namespace clexact
