#pragma once

#include <array>
#include <cstddef>

#include "reference/operation.h"

// Moves strips between a device's layout, Bits and double.
namespace clexact {

template <class T>
struct alignas(64) Strip : std::array<T, strip_size> {};

void load_lanes(Type type, const std::byte* packed, Bits* lanes, std::size_t count);
void store_lanes(Type type, const Bits* lanes, std::byte* packed, std::size_t count);
Bits load_lane(Type type, const std::byte* packed, std::size_t index);

// Exact, but for 64-bit integers, which follow the host's rounding mode.
void widen_lanes(Type type, const Bits* lanes, double* numbers, std::size_t count);
// To a floating-point type. `rounding` must be the host's mode too.
void narrow_lanes(Type type, Rounding rounding, const double* numbers, Bits* lanes, std::size_t count);

// Calls `visit` with a zero of the unsigned type that is as large as `type`.
template <class Visit>
auto with_word_of(Type type, Visit visit) {
  switch (size_of(type)) {
    case 1:
      return visit(std::uint8_t{});
    case 2:
      return visit(std::uint16_t{});
    case 4:
      return visit(std::uint32_t{});
    default:
      return visit(std::uint64_t{});
  }
}

}  // namespace clexact
