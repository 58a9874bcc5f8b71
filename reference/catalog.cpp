#include "reference/catalog.h"

#include <algorithm>

#include "reference/catalog/rows.h"

namespace clexact {

const std::vector<Builtin>& catalog() {
  static const std::vector<Builtin> builtins = [] {
    std::vector<Builtin> all;
    for (const auto add :
         {add_arithmetic, add_conversions, add_half_storage, add_approximate_math, add_exact_math, add_common,
          add_geometric, add_relational, add_integer, add_bit_fields}) {
      add(all);
    }
    return all;
  }();
  return builtins;
}

const Builtin* find_builtin(std::string_view subject) {
  const auto found = std::ranges::find(catalog(), subject, &Builtin::subject);
  return found == catalog().end() ? nullptr : &*found;
}

}  // namespace clexact
