#pragma once

#include <array>
#include <string_view>

namespace clexact {

// The words that a ValueSet knows.
inline constexpr std::array<std::string_view, 8> value_class_names = {
    "any", "nan", "inf", "zero", "subnormal", "integer", "half-integer", "finite"};

}  // namespace clexact
