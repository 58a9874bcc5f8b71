// OpenCL C, "Work-group Collective Functions".

#include "suites/collectives/models.h"

namespace clexact {
namespace {

constexpr std::array collective_types = {Type::i32, Type::u32, Type::i64, Type::u64,
                                         Type::f16, Type::f32, Type::f64};

// Each function is also run in partial groups, as an int.
void add_function(Cases& cases, const std::string& name, const Collective& collective, Type type) {
  cases.push_back({"WorkGroup", subject_of(name, type),
                   [=](Device& device) {
                     if (!should_run(device, Needs{{Feature::work_group_functions}, {type}})) return;
                     test_collective(device, collective, type);
                   },
                   smoke_if_common(type)});
  if (type != Type::i32) return;
  cases.push_back({"NonUniform", subject_of(name, type), [=](Device& device) {
                     if (!should_run(device, Needs{{Feature::non_uniform, Feature::work_group_functions}}))
                       return;
                     test_collective(device, collective, type, true);
                   }});
}

const Suite suite([](Cases& cases) {
  for (const char* name : {"work_group_any", "work_group_all"})
    add_function(cases, name, voting(name), Type::i32);

  const Collective broadcast = {"BROADCAST_IN_EACH_DIMENSION", distinct_values,
                                from_member([](const Team& team, std::size_t, std::size_t argument) {
                                  return argument % team.size();
                                })};
  for (const Type type : collective_types) add_function(cases, "work_group_broadcast", broadcast, type);

  for (const std::string& shape : reduce_and_scans) {
    for (const Operator& op : core_operators()) {
      const std::string name = fmt::format("work_group_{}_{}", shape, op.name);
      for (const Type type : collective_types) add_function(cases, name, folding(name, shape, op), type);
    }
  }
});

}  // namespace
}  // namespace clexact
