#pragma once

#include "suites/collectives/models.h"

namespace clexact {

struct SubGroupFunction {
  std::string name;
  std::string extension;  // after "cl_khr_subgroup_"; none for the core functions
  Collective collective;
  std::vector<Type> types = {all_types.begin(), all_types.end()};
};

// The base test branches by work-group. Its _divergent variant branches as finely as the function allows:
// by sub-group for the core functions, and by work-item for the others. Those that exist for the sake of
// divergence have no other test.
void add_function(Cases& cases, const SubGroupFunction& function);

}  // namespace clexact
