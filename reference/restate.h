#pragma once

#include "reference/operation.h"

// A builtin's operation, as owed by something that stands in for it: an emulation, or a user's function.
// Each throws std::invalid_argument where it does not apply.
namespace clexact {

// Every floating-point result must be the correctly rounded one in this mode.
Operation rounded_as(Operation operation, Rounding rounding);

// Another bound for every result that can have one. Results that the specification fixes stay fixed.
Operation within_ulps(Operation operation, double ulps);

}  // namespace clexact
