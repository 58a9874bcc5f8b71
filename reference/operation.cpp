#include "reference/operation.h"

#include <fmt/core.h>

#include <algorithm>

namespace clexact {

std::string Requirement::text() const {
  std::string text =
      fmt::format("{} {} {} {} {} {} {} {}", ulps, name_of(operand_rounding), flushable_operands,
                  flushable_result, relaxed, finite_only, unsigned_zeros, positive_zero);
  for (const Rounding rounding : roundings) text += name_of(rounding);
  return text;
}

std::string Operation::operand_name(std::size_t index) const {
  if (shape != Shape::geometric) return {"xyzuvwst"[index]};
  const auto length = static_cast<std::size_t>(widths.front());
  return "xy"[index / length] + std::to_string(index % length);
}

Focus Operation::focus_of(std::size_t index) const {
  return focus.empty() ? Focus{} : focus[std::min(index, focus.size() - 1)];
}

std::vector<Type> Operation::types_needed() const {
  std::vector<Type> types = operands;
  for (const Output& output : outputs) types.push_back(output.type);
  if (shape == Shape::half_load || shape == Shape::half_store) std::erase(types, Type::f16);
  return types;
}

}  // namespace clexact
