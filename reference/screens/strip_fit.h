#pragma once

#include "reference/operation.h"

namespace clexact {

// Approximates a function of one float over a strip of consecutive floats, as an exhaustive sweep has them,
// by a cubic through four lanes that is checked at four more. Returns false, having written nothing, if the
// strip is of another kind or the function is not smooth enough there.
bool fit_consecutive_floats(const Approximation& approximation, const Bits* operands, double* results,
                            std::size_t count);

}  // namespace clexact
