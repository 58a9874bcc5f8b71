#pragma once

#include "reference/operation.h"

// WideStripFunctions for the powers. Beside x = 1 they change too fast for a fit, and powl is slow.
namespace clexact {

void wide_pow_strip(const Columns<double>& operands, const WideStrip& results, std::size_t count);
void wide_powr_strip(const Columns<double>& operands, const WideStrip& results, std::size_t count);

}  // namespace clexact
