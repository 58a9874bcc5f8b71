#pragma once

#include <cstdint>
#include <vector>

#include "reference/types.h"

// The numbers that programs really meet. Nothing sets them apart, so samples all but never draw one.
namespace clexact {

// About a hundred numbers, commonest first, few enough for a cross product.
std::vector<Bits> common_values(Type type);

// Thousands that people write: whole numbers, short decimals, fractions, runs of digits, constants and masks.
const std::vector<Bits>& written_values(Type type);

// 2^`step_bits` evenly spaced values in each binade of ordinary size, with both signs, so that no range as
// wide as a step is left out. That is from 2^-8 to 2^12 for a float, and up to 2^24 for an integer.
// Steps are 8 times as wide out to 2^-32 and 2^32, and 64 times in the rest of float's range or an integer's.
std::vector<Bits> grid_values(Type type, int step_bits, std::uint64_t seed);

// 16 evenly spaced floats in each binade from 1/4 to 64, with both signs: few enough for a cross product.
std::vector<Bits> coarse_grid_values(Type type, std::uint64_t seed);

}  // namespace clexact
