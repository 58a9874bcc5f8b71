#pragma once

#include <optional>
#include <string>

#include "reference/call_rule.h"

namespace clexact {

// Lines for people: the exact value, what is accepted and, given a result, its error against the bound.
std::string explain(const Rule& rule, const Tuple& operands, std::optional<Bits> got,
                    std::string_view indent = "");

// One line for an output that CallRule rejects.
std::string explain_inconsistency(const Operation& operation, const CallResults& results,
                                  std::string_view indent);

}  // namespace clexact
