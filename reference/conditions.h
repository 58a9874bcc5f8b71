#pragma once

#include <array>

#include "reference/operation.h"

namespace clexact {

// What a device claims of one floating-point type.
struct FloatBehaviour {
  bool may_flush = false;
  bool has_inf_nan = true;
  Rounding rounding = Rounding::rte;
};

// Everything outside an operation that changes what it owes. The default is a full-profile IEEE device.
struct Conditions {
  std::array<FloatBehaviour, float_types.size()> behaviours;
  bool embedded = false;
  bool denorms_are_zero = false;
  bool relaxed = false;
  bool correctly_rounded_divide_sqrt = false;
  bool no_signed_zeros = false;
  bool mad_enable = false;
  bool single_precision_constants = false;
  bool has_relaxed_table = true;  // from OpenCL C 2.0

  FloatBehaviour& of(Type type) { return behaviours[index(type)]; }
  const FloatBehaviour& of(Type type) const { return behaviours[index(type)]; }
  // Takes in those build options that loosen or tighten the rules.
  void follow_options(const std::string& options);

 private:
  static std::size_t index(Type type) {
    return static_cast<std::size_t>(type) - static_cast<std::size_t>(Type::f16);
  }
};

Requirement requirement_of(const Operation& operation, const Output& output, const Conditions& conditions);

// The builtin's anchors, with the accuracy tables that bind it under these conditions.
std::string anchors_under(const Builtin& builtin, const Conditions& conditions);

}  // namespace clexact
