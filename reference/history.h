#pragma once

#include <span>

#include "reference/types.h"

namespace clexact {

// One read-modify-write: the value that it saw, and what it must then have left.
struct Step {
  Bits before;
  Bits after;
};

// Whether the steps can be put in an order in which each sees what the one before it left. They can exactly
// when the operations were atomic.
bool can_be_ordered(Bits first, std::span<const Step> steps, Bits last);

}  // namespace clexact
