#pragma once

#include <cstdint>
#include <vector>

#include "reference/operation.h"

// Inputs that are chosen, not drawn.
namespace clexact {

// As many as fill one vector of every width.
inline constexpr std::size_t edge_count = 48;

// The values where a type's own rules change, most important first.
std::vector<Bits> edge_values(Type type);

// The edges, and the points around which an operation's behaviour changes: powers of two, integers and
// halves, other types' limits, its own thresholds of overflow and underflow, and multiples of pi/2.
std::vector<Bits> landmarks(const Operation& operation, std::size_t operand);

// The values that compilers treat specially.
std::vector<Bits> literal_values(const Operation& operation, std::size_t operand);

// Operands whose exact result lies on a rounding boundary or as near to one as it can, or cancels deeply.
std::vector<Tuple> hard_cases(const Operation& operation, std::uint64_t seed);

}  // namespace clexact
