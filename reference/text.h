#pragma once

#include <string>
#include <string_view>

#include "reference/types.h"

namespace clexact {

// A driver may call setlocale in our process, so nothing here follows the locale.

// An integer in decimal or a hex float. A NaN other than the default one shows its payload: nan(0x1).
std::string format_value(Type type, Bits bits);

// The inverse, which also reads decimals (rounded to nearest) and hex integers, in either letter case.
// Throws std::invalid_argument.
Bits parse_value(Type type, std::string_view text);

// All of the text as a decimal or hex number, or inf. NaN if it is none.
long double parse_number(std::string_view text);

// The nearest number with three significant decimal digits.
double to_three_digits(double value);

}  // namespace clexact
