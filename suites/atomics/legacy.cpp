// OpenCL C, "OpenCL C 1.x Legacy Atomics" and "Legacy 64-Bit Atomic Extensions".

#include "suites/atomics/contention.h"

namespace clexact {
namespace {

struct Operation {
  std::string name;
  const char* arguments;
  Effect effect;
  Fold fold = Fold::add;
  const char* extension = "cl_khr_int64_base_atomics";
};

const std::array<Operation, 11> operations = {{
    {"add", "p, x", Effect::fold, Fold::add},
    {"sub", "p, x", Effect::fold, Fold::sub},
    {"inc", "p", Effect::increment, Fold::add},
    {"dec", "p", Effect::increment, Fold::sub},
    {"xchg", "p, x", Effect::exchange},
    {"cmpxchg", "p, old, x", Effect::compare_legacy},
    {"min", "p, x", Effect::fold, Fold::min, "cl_khr_int64_extended_atomics"},
    {"max", "p, x", Effect::fold, Fold::max, "cl_khr_int64_extended_atomics"},
    {"and", "p, x", Effect::fold, Fold::bit_and, "cl_khr_int64_extended_atomics"},
    {"or", "p, x", Effect::fold, Fold::bit_or, "cl_khr_int64_extended_atomics"},
    {"xor", "p, x", Effect::fold, Fold::bit_xor, "cl_khr_int64_extended_atomics"},
}};

// 32-bit integers have both spellings, 64-bit ones only atom_, and float only atomic_.
std::vector<std::string> spellings(const Operation& operation, Type type) {
  std::vector<std::string> names;
  if (info(type).bits == 32) names.push_back("atomic_" + operation.name);
  if (!is_float(type)) names.push_back("atom_" + operation.name);
  return names;
}

void test_operation(const Device& device, const Operation& operation, Type type) {
  Needs needs{.types = {type}};
  if (info(type).bits == 64) needs.extensions = {operation.extension};
  if (!should_run(device, needs)) return;
  std::vector<AtomicForm> forms;
  for (const std::string& name : spellings(operation, type)) {
    const std::string statement = fmt::format("old = {}({})", name, operation.arguments);
    const auto add = [&](const char* place, bool is_local, Sharers sharers) {
      forms.push_back({name + " " + place, statement, operation.effect, operation.fold, is_local, sharers});
    };
    add("local", true, Sharers::work_group);
    add("global", false, Sharers::work_group);
    add("global across groups", false, Sharers::device);
    if (operation.effect != Effect::fold && operation.effect != Effect::increment) continue;
    for (const bool is_local : {true, false}) {
      forms.push_back({fmt::format("{} {} unused", name, is_local ? "local" : "global"),
                       fmt::format("{}({})", name, operation.arguments), operation.effect, operation.fold,
                       is_local, Sharers::work_group, true});
    }
  }
  test_contention(device, {type, type_name(type), type_name(type), !info(type).is_signed}, forms);
}

const Suite suite([](Cases& cases) {
  for (const Operation& operation : operations) {
    for (const Type type : {Type::i32, Type::u32, Type::i64, Type::u64, Type::f32}) {
      if (type == Type::f32 && operation.name != "xchg") continue;
      cases.push_back({"Atomics", subject_of(spellings(operation, type).front(), type),
                       [&operation, type](Device& device) { test_operation(device, operation, type); },
                       type == Type::i64 && operation.name == "add" ? Tier::smoke : smoke_if_common(type)});
    }
  }
});

}  // namespace
}  // namespace clexact
