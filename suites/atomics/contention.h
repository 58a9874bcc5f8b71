#pragma once

#include <optional>

#include "fixtures/features/fixture.h"
#include "reference/reduction.h"

namespace clexact {

enum class Effect {
  fold,       // the cell becomes fold(old, x)
  increment,  // the same, with x = 1
  exchange,
  compare_strong,  // `old` is the comparand first, and `done` says whether it was equal
  compare_weak,
  compare_legacy,   // as strong, without `done`
  store_then_load,  // `old` is what was loaded
  test_and_set,     // `old` is 0 or 1
  set_then_clear,
};

enum class Sharers { sub_group, work_group, device };

// One way to call an atomic operation.
struct AtomicForm {
  std::string name;
  std::string statement;  // see kernels/atomics/contend.cl
  Effect effect;
  Fold fold;
  bool is_local;
  Sharers sharers;
  bool drops_result = false;  // of a fold or an increment, which may then be another instruction
};

struct AtomicType {
  Type storage;
  std::string value;   // its name in OpenCL C
  std::string atomic;  // the same, for the 1.x functions
  bool wraps = true;   // whether signed overflow is defined
};

// Runs the forms in one kernel, and checks that what each cell's users saw fits some order of their
// operations. The forms share their inputs, which are chosen to suit the first.
void test_contention(const Device& device, const AtomicType& type, const std::vector<AtomicForm>& forms,
                     bool through_generic = false);

}  // namespace clexact
