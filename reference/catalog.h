#pragma once

#include <string_view>
#include <vector>

#include "reference/operation.h"

namespace clexact {

// Every builtin and operator, in every type. The rows are under catalog/.
const std::vector<Builtin>& catalog();

// By subject, such as "sin_f32". Null if there is none.
const Builtin* find_builtin(std::string_view subject);

}  // namespace clexact
