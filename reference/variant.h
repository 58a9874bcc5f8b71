#pragma once

#include <array>
#include <string_view>

#include "reference/operation.h"

// The other ways in which a compiler may implement a builtin.
namespace clexact {

enum class Variant { plain, literal, relaxed, ftz, noopt, correctly_rounded };

struct VariantTraits {
  Variant variant;
  std::string_view suffix;  // of the test's subject
  std::string_view option;  // for the build
};

inline constexpr std::array<VariantTraits, 6> all_variants = {{
    {Variant::plain, "", ""},
    {Variant::literal, "_literal", ""},
    {Variant::relaxed, "_relaxed", "-cl-fast-relaxed-math"},
    {Variant::ftz, "_ftz", "-cl-denorms-are-zero"},
    {Variant::noopt, "_noopt", "-cl-opt-disable"},
    {Variant::correctly_rounded, "_correctly_rounded", "-cl-fp32-correctly-rounded-divide-sqrt"},
}};

constexpr const VariantTraits& traits_of(Variant variant) {
  return all_variants[static_cast<std::size_t>(variant)];
}

bool has_variant(const Builtin& builtin, Variant variant);

}  // namespace clexact
