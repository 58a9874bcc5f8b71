#pragma once

#include "reference/operation.h"

// SLEEF reduces a huge angle as precisely as a double needs, which is slow. Half and float need less.
namespace clexact {

void sin_strip(const Columns<double>& operands, double* results, std::size_t count);
void cos_strip(const Columns<double>& operands, double* results, std::size_t count);
void tan_strip(const Columns<double>& operands, double* results, std::size_t count);

}  // namespace clexact
