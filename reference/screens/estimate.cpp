#include "reference/screens/estimate.h"

#include <cfenv>
#include <cfloat>
#include <cmath>

#include "reference/formats.h"

namespace clexact {

std::array<double, max_operands> as_doubles(const Operation& operation, const Tuple& operands) {
  std::array<double, max_operands> numbers{};
  for (std::size_t i = 0; i < operation.operands.size(); ++i) {
    const Type type = operation.operands[i];
    // The common types keep clear of long double, which is slow.
    numbers[i] = type == Type::f32   ? float_from(operands[i])
                 : type == Type::f64 ? double_from(operands[i])
                                     : static_cast<double>(value_of(type, operands[i]));
  }
  return numbers;
}

void run_bits_screen(const BitsScreen& screen, const BitsStrip& strip) {
  constexpr std::array host_modes = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
  const int wanted = host_modes[static_cast<std::size_t>(strip.rounding)];
  const int before = std::fegetround();
  if (wanted != before) std::fesetround(wanted);
  screen(strip);
  if (wanted != before) std::fesetround(before);
}

std::optional<Bits> screened_bits(const BitsScreen& screen, const Tuple& operands, Rounding rounding) {
  Bits result = 0;
  Bits defined = ~Bits{0};
  BitsStrip strip{{}, &result, &defined, 1, rounding};
  for (std::size_t i = 0; i < max_operands; ++i) strip.operands[i] = &operands[i];
  run_bits_screen(screen, strip);
  return defined != 0 ? std::optional(result) : std::nullopt;
}

Value screened_value(const Operation& operation, const Output& output, const Tuple& operands,
                     Rounding rounding) {
  const std::optional<Bits> bits = screened_bits(output.bits_screen, operands, rounding);
  Value value{bits.has_value(), bits.value_or(0)};
  if (!is_float(output.type)) return value;
  // Only the rounded value is sure, but errors are measured from the one before rounding.
  const FloatFormat format(output.type);
  value.high = output.approximation.wide ? approximate_value(operation, output, operands, rounding).high
                                         : value_of(output.type, value.rounded);
  value.margin = std::max<long double>(std::fabs(value.high), format.min_normal()) * format.epsilon();
  return value;
}

Value approximate_value(const Operation& operation, const Output& output, const Tuple& operands,
                        Rounding rounding) {
  const auto numbers = as_doubles(operation, operands);
  Value value;
  if (output.type == Type::f64 || !output.approximation.strip) {
    value.high = output.approximation.wide(numbers.data());
  } else {
    // Strips are read and written a whole vector at a time.
    constexpr std::size_t vector_lanes = 8;
    std::array<std::array<double, vector_lanes>, max_operands> lanes;
    std::array<double, vector_lanes> results;
    Columns<double> columns{};
    for (std::size_t i = 0; i < operation.operands.size(); ++i) {
      lanes[i].fill(numbers[i]);
      columns[i] = lanes[i].data();
    }
    output.approximation.strip(columns, results.data(), 1);
    value.high = results[0];
  }
  value.rounded = round_to(output.type, value.high, rounding);
  value.margin = std::fabs(value.high) * approximation_margin(output.type) + LDBL_MIN;
  return value;
}

}  // namespace clexact
