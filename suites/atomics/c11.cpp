// OpenCL C, "Atomic Functions": each operation in every type, order and scope that the device claims.

#include <algorithm>

#include "suites/atomics/contention.h"

namespace clexact {
namespace {

struct Order {
  std::string name;
  const char* on_failure;  // for compare-exchange
  std::optional<Feature> feature;
};

const std::vector<Order> all_orders = {{"relaxed", "relaxed"},
                                       {"acquire", "acquire", Feature::order_acq_rel},
                                       {"release", "relaxed", Feature::order_acq_rel},
                                       {"acq_rel", "acquire", Feature::order_acq_rel},
                                       {"seq_cst", "seq_cst", Feature::order_seq_cst}};

struct Scope {
  std::string name;
  Sharers sharers;
  std::optional<Feature> feature;
};

const std::vector<Scope> all_scopes = {{"sub_group", Sharers::sub_group, Feature::sub_groups},
                                       {"work_group", Sharers::work_group},
                                       {"device", Sharers::device, Feature::scope_device},
                                       {"all_svm_devices", Sharers::device, Feature::scope_all_devices}};

struct Operation {
  std::string name;
  // {call} opens the call, {order} ends its arguments, and {relaxed} ends those of a helping call.
  const char* statement;
  Effect effect;
  Fold fold = Fold::add;
  std::string barred;  // the order, beside acq_rel, that a plain load or store cannot have

  bool compares() const { return effect == Effect::compare_strong || effect == Effect::compare_weak; }
  bool allows(const Order& order) const {
    return barred.empty() || (order.name != barred && order.name != "acq_rel");
  }
};

constexpr const char* modify = "old = {call}(p, x{order})";
constexpr const char* compare = "done = {call}(p, &old, x{order})";

const std::vector<Operation> operations = {
    {"atomic_store",
     "{call}(p, x{order}); old = atomic_load_explicit(p{relaxed})",
     Effect::store_then_load,
     {},
     "acquire"},
    {"atomic_load",
     "atomic_store_explicit(p, x{relaxed}); old = {call}(p{order})",
     Effect::store_then_load,
     {},
     "release"},
    {"atomic_exchange", modify, Effect::exchange},
    {"atomic_compare_exchange_strong", compare, Effect::compare_strong},
    {"atomic_compare_exchange_weak", compare, Effect::compare_weak},
    {"atomic_fetch_add", "old = {call}(p, ({difference})x{order})", Effect::fold, Fold::add},
    {"atomic_fetch_sub", "old = {call}(p, ({difference})x{order})", Effect::fold, Fold::sub},
    {"atomic_fetch_or", modify, Effect::fold, Fold::bit_or},
    {"atomic_fetch_xor", modify, Effect::fold, Fold::bit_xor},
    {"atomic_fetch_and", modify, Effect::fold, Fold::bit_and},
    {"atomic_fetch_min", modify, Effect::fold, Fold::min},
    {"atomic_fetch_max", modify, Effect::fold, Fold::max}};

const std::vector<Operation> flag_operations = {
    {"atomic_flag_test_and_set", "old = {call}(p{order})", Effect::test_and_set},
    {"atomic_flag_clear",
     "old = atomic_flag_test_and_set_explicit(p{relaxed}); {call}(p{order})",
     Effect::set_then_clear,
     {},
     "acquire"}};

const AtomicType atomic_flag = {Type::u32, "uint", "atomic_flag"};

AtomicType atomic_of(Type storage, const std::string& value) {
  return {storage, value, "atomic_" + value};
}

// Adds the call with order and scope, and the shorter ones that mean the same, in both address spaces.
void add_forms(std::vector<AtomicForm>& forms, const Operation& operation, const AtomicType& type,
               const Order& order, const Scope& scope) {
  std::string orders = ", memory_order_" + order.name;
  if (operation.compares()) orders += fmt::format(", memory_order_{}", order.on_failure);
  const std::string scoped = ", memory_scope_" + scope.name;
  const auto add = [&](const std::string& label, const char* suffix, const std::string& ending) {
    const std::string statement =
        fmt::format(fmt::runtime(operation.statement), fmt::arg("call", operation.name + suffix),
                    fmt::arg("order", ending), fmt::arg("relaxed", ", memory_order_relaxed" + scoped),
                    fmt::arg("difference", type.value.ends_with("intptr_t") ? "ptrdiff_t" : type.value));
    forms.push_back({"global " + label, statement, operation.effect, operation.fold, false, scope.sharers});
    forms.push_back({"local " + label, statement, operation.effect, operation.fold, true,
                     std::min(scope.sharers, Sharers::work_group)});
  };
  add(order.name + " " + scope.name, "_explicit", orders + scoped);
  if (scope.name != "device") return;
  add(order.name, "_explicit", orders);
  if (order.name == "seq_cst") add("implicit", "", "");
}

// The forms that the device claims. With `only`, those that need all of those features, claimed or not.
std::vector<AtomicForm> forms_of(const Device& device, const Operation& operation, const AtomicType& type,
                                 const std::vector<Feature>& only = {}) {
  const auto usable = [&](std::optional<Feature> feature) {
    return !feature || std::ranges::contains(only, *feature) || surely_has(device, *feature);
  };
  std::vector<AtomicForm> forms;
  for (const Order& order : all_orders) {
    for (const Scope& scope : all_scopes) {
      const bool is_wanted = std::ranges::all_of(
          only, [&](Feature feature) { return order.feature == feature || scope.feature == feature; });
      if (is_wanted && operation.allows(order) && usable(order.feature) && usable(scope.feature)) {
        add_forms(forms, operation, type, order, scope);
      }
    }
  }
  return forms;
}

void test_operation(const Device& device, const Operation& operation, const AtomicType& type,
                    bool generic = false) {
  Needs needs{{Feature::c11_atomics}, {type.storage}};
  if (generic) needs.features.push_back(Feature::generic);
  if (info(type.storage).bits == 64)
    needs.extensions = {"cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"};
  if (should_run(device, needs)) test_contention(device, type, forms_of(device, operation, type), generic);
}

void add_address_types(Cases& cases, const Operation& operation) {
  for (const std::string name : {"intptr_t", "uintptr_t", "size_t", "ptrdiff_t"}) {
    cases.push_back({"Atomics", operation.name + "_" + name,
                     [&operation, name](Device& device) {
                       const auto bits = static_cast<int>(device.handle().getInfo<CL_DEVICE_ADDRESS_BITS>());
                       const bool is_signed = name == "intptr_t" || name == "ptrdiff_t";
                       test_operation(device, operation, atomic_of(integer_type(bits, is_signed), name));
                     },
                     operation.name == "atomic_fetch_add" ? Tier::quick : Tier::full});
  }
}

// Holds the device to one optional order or scope, and gives --unclaimed something to try.
void add_capability(Cases& cases, const std::string& subject, const std::vector<Feature>& features) {
  cases.push_back({"Atomics", subject, [=](Device& device) {
                     Needs needs{features};
                     needs.features.push_back(Feature::c11_atomics);
                     if (!should_run(device, needs)) return;
                     const AtomicType type = atomic_of(Type::i32, "int");
                     for (const Operation& operation : operations) {
                       if (operation.name != "atomic_fetch_add" && operation.effect != Effect::compare_strong)
                         continue;
                       test_contention(device, type, forms_of(device, operation, type, features));
                     }
                   }});
}

const Suite suite([](Cases& cases) {
  for (const Operation& operation : operations) {
    for (const Type type : {Type::i32, Type::u32, Type::i64, Type::u64, Type::f32, Type::f64}) {
      if (is_float(type) && operation.effect == Effect::fold) continue;
      const AtomicType atomic = atomic_of(type, type_name(type));
      const std::string subject = subject_of(operation.name, type);
      cases.push_back({"Atomics", subject,
                       [=, &operation](Device& device) { test_operation(device, operation, atomic); },
                       smoke_if_common(type)});
      cases.push_back({"Generic", subject,
                       [=, &operation](Device& device) { test_operation(device, operation, atomic, true); },
                       type == Type::i32 ? Tier::quick : Tier::full});
    }
    add_address_types(cases, operation);
  }
  for (const Operation& operation : flag_operations) {
    cases.push_back(
        {"Atomics", operation.name, [&](Device& device) { test_operation(device, operation, atomic_flag); }});
  }
  add_capability(cases, "order_acq_rel", {Feature::order_acq_rel});
  add_capability(cases, "order_seq_cst", {Feature::order_seq_cst});
  add_capability(cases, "seq_cst_device", {Feature::order_seq_cst, Feature::scope_device});
  add_capability(cases, "scope_sub_group", {Feature::sub_groups});
  add_capability(cases, "scope_device", {Feature::scope_device});
  add_capability(cases, "scope_all_devices", {Feature::scope_all_devices});
});

}  // namespace
}  // namespace clexact
