// Arithmetic, Convert, Half, Math and Integer: every row of the catalog.
#include "fixtures/sweep/variants.h"
#include "reference/catalog.h"

namespace clexact {
namespace {

const Suite builtins([](Cases& cases) {
  for (const Builtin& builtin : catalog()) add_builtin_cases(builtin, cases);
});

}  // namespace
}  // namespace clexact
