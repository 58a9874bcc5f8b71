#pragma once

#include <cstddef>
#include <string_view>

#include "reference/operation.h"

namespace clexact {

// One of SLEEF's vector functions in double, at the host's widest vector.
class Sleef {
 public:
  // As in SLEEF's own names: ("sin", "u35") for Sleef_sind8_u35avx512f and its kin.
  Sleef(std::string_view name, std::string_view accuracy) : name_(name), accuracy_(accuracy) {}

  // A function of one operand leaves operands[1] alone. `count` is rounded up to whole vectors.
  void operator()(const Columns<double>& operands, double* results, std::size_t count) const;

 private:
  std::string_view name_;
  std::string_view accuracy_;
};

}  // namespace clexact
