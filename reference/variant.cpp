#include "reference/variant.h"

namespace clexact {

bool has_variant(const Builtin& builtin, Variant variant) {
  const Operation& operation = builtin.operations.front();
  switch (variant) {
    case Variant::plain:
      return true;
    case Variant::literal:  // a load's operand is memory
      return operation.shape != Shape::half_load;
    case Variant::relaxed:  // its table covers float alone, and it contradicts FP_CONTRACT OFF
      return builtin.type == Type::f32 && !operation.is_uncontracted;
    case Variant::correctly_rounded:
      return operation.exact_on_request;
    default:
      return is_float(builtin.type) || is_float(operation.outputs.front().type);
  }
}

}  // namespace clexact
