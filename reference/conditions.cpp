#include "reference/conditions.h"

#include <algorithm>
#include <sstream>

namespace clexact {
namespace {

bool is_half_storage(const Operation& operation) {
  return operation.shape == Shape::half_load || operation.shape == Shape::half_store;
}

bool may_flush(Type type, const Operation& operation, const Conditions& conditions) {
  if (!is_float(type)) return false;
  if (type == Type::f16 && is_half_storage(operation)) return conditions.embedded;
  if (operation.always_flushable || conditions.of(type).may_flush) return true;
  return type != Type::f16 && (conditions.denorms_are_zero || conditions.relaxed);
}

// Double divide and sqrt are correctly rounded, but name their fixed results as the float ones do.
bool may_be_approximate(const Output& output) {
  return is_float(output.type) && (output.ulps != exactly || output.fixed != nullptr);
}

std::vector<Rounding> roundings_of(const Operation& operation, const Output& output,
                                   const Conditions& conditions) {
  if (output.rounds == Rounds::as_named) return {output.rounding};
  if (output.rounds == Rounds::to_nearest || !is_float(output.type)) return {Rounding::rte};
  // Half storage owes nothing to the half config.
  const Rounding usual = conditions.of(is_half_storage(operation) ? Type::f32 : output.type).rounding;
  if (output.rounds == Rounds::by_default || usual == Rounding::rte) return {usual};
  return {Rounding::rte, usual};
}

}  // namespace

void Conditions::follow_options(const std::string& options) {
  std::istringstream words(options);
  for (std::string word; words >> word;) {
    denorms_are_zero |= word == "-cl-denorms-are-zero";
    correctly_rounded_divide_sqrt |= word == "-cl-fp32-correctly-rounded-divide-sqrt";
    no_signed_zeros |= word == "-cl-no-signed-zeros";
    mad_enable |= word == "-cl-mad-enable";
    single_precision_constants |= word == "-cl-single-precision-constant";
    // The last of these "may violate the numerical compliance requirements" too.
    relaxed |= word == "-cl-fast-relaxed-math" || word == "-cl-unsafe-math-optimizations" ||
               word == "-cl-finite-math-only";
  }
}

Requirement requirement_of(const Operation& operation, const Output& output, const Conditions& conditions) {
  Requirement requirement;
  requirement.ulps = conditions.embedded ? output.embedded_ulps : output.ulps;
  requirement.roundings = roundings_of(operation, output, conditions);
  const Type first = operation.operands.front();
  if (is_float(first)) requirement.operand_rounding = conditions.of(first).rounding;
  requirement.relaxed = conditions.relaxed;
  requirement.finite_only = conditions.relaxed;
  requirement.unsigned_zeros = conditions.relaxed || conditions.no_signed_zeros;
  if (operation.exact_on_request && conditions.correctly_rounded_divide_sqrt && !conditions.relaxed) {
    requirement.ulps = exactly;
  }
  // Where the relaxed table does not reach, the options leave no bound on what may be approximated.
  const bool has_table = output.type == Type::f32 && conditions.has_relaxed_table;
  if (conditions.relaxed && !has_table && may_be_approximate(output)) requirement.ulps = unbounded;
  if (output.exact_bits) return requirement;

  for (std::size_t i = 0; i < operation.operands.size(); ++i) {
    if (may_flush(operation.operands[i], operation, conditions)) requirement.flushable_operands |= 1U << i;
  }
  requirement.flushable_result = may_flush(output.type, operation, conditions);
  if (operation.is_basic) {
    requirement.finite_only |= !conditions.of(first).has_inf_nan;
    requirement.positive_zero = conditions.embedded && (first == Type::f32 || output.type == Type::f32);
  }
  return requirement;
}

std::string anchors_under(const Builtin& builtin, const Conditions& conditions) {
  constexpr std::string_view full = "#table-ulp-float-math";
  std::string anchors = builtin.anchor;
  const std::size_t table = anchors.find(full);
  if (table == std::string::npos) return anchors;
  if (conditions.embedded) anchors.replace(table, full.size(), "#table-ulp-embedded");
  return conditions.relaxed ? anchors + ", #table-float-ulp-relaxed" : anchors;
}

}  // namespace clexact
