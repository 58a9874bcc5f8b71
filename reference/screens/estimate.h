#pragma once

#include "reference/exact.h"

// The screens' functions, one tuple at a time.
namespace clexact {

// The relative error that an Approximation is trusted to, for an output of this type.
constexpr double approximation_margin(Type type) {
  return type == Type::f64 ? 0x1p-58 : 0x1p-41;
}

std::array<double, max_operands> as_doubles(const Operation& operation, const Tuple& operands);

// Runs a screen under the strip's rounding mode.
void run_bits_screen(const BitsScreen& screen, const BitsStrip& strip);
// Empty where the result is undefined.
std::optional<Bits> screened_bits(const BitsScreen& screen, const Tuple& operands, Rounding rounding);

Value screened_value(const Operation& operation, const Output& output, const Tuple& operands,
                     Rounding rounding);
Value approximate_value(const Operation& operation, const Output& output, const Tuple& operands,
                        Rounding rounding);

}  // namespace clexact
