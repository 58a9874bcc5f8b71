#pragma once

#include <cstdint>
#include <vector>

#include "reference/operation.h"

// Boundaries that recur at every size, so that samples meet each size's only by luck.
namespace clexact {

// For one operand: both ends of every binade, and in each the ties of rounding to an integer or to a narrower
// format. For two or three integers: tuples whose sum, difference or product just fits or just overflows.
std::vector<Tuple> boundary_tuples(const Operation& operation, std::uint64_t seed);

}  // namespace clexact
