// The emulated binary32 and binary64 of kernels/soft/, held to the builtins' own rows. They use integers
// alone, so a failure on one driver is a fault of its integer compiler.
#include <fmt/core.h>

#include "fixtures/cases/case.h"
#include "fixtures/soft/stand_in.h"
#include "reference/catalog.h"
#include "reference/catalog/rows.h"

namespace clexact {
namespace {

const Operation& row(std::string_view name, Type type) {
  return find_builtin(fmt::format("{}_{}", name, info(type).tag))->operations.front();
}

// One emulated function, and the builtin that it stands for.
struct Emulation {
  std::string builtin;
  Type type;  // of the first operand
  std::string function;
  bool takes_mode = true;
  Tier lowest_tier = Tier::quick;
  bool takes_floats = false;  // where the others take their bits

  std::string header() const {
    if (builtin == "exp") return "soft/exp.clh";
    return function.starts_with("sf64") ? "soft/binary64.clh" : "soft/binary32.clh";
  }

  // Conversions to integers have a row for each mode.
  Sweep sweep(const Device& device, Rounding mode) const {
    const Operation& operation =
        row(builtin.ends_with("_sat") ? fmt::format("{}_{}", builtin, name_of(mode)) : builtin, type);
    Sweep made = takes_mode ? rounding_sweep(device, operation, header(), function, mode)
                            : stand_in_sweep(device, operation, header(),
                                             call_of(function, operation.operands.size()));
    made.storage[Type::f64] = "ulong";
    if (!takes_floats) made.storage[Type::f32] = "uint";
    return made;
  }

  void operator()(const Device& device) const {
    const bool needs_long = function.starts_with("sf64") || builtin.starts_with("convert_");
    if (needs_long && !has_types_or_skip(device, {Type::u64})) return;
    std::vector<Sweep> sweeps;
    for (const Rounding mode : all_roundings) {
      if (takes_mode || mode == Rounding::rte) sweeps.push_back(sweep(device, mode));
    }
    run_sweeps(device, sweeps);
  }
};

void add_format(std::vector<Emulation>& all, Type type) {
  const std::string prefix = fmt::format("sf{}_", info(type).bits);
  // Float's go through sf_fadd and its kin, which covers those too.
  for (const std::string name : {"add", "sub", "mul", "div", "sqrt", "fma"})
    all.push_back({name, type, (type == Type::f32 ? "sf_f" : prefix) + name, true, Tier::smoke, true});
  all.push_back({"ldexp", type, prefix + "ldexp"});

  const std::map<std::string, std::string> comparisons = {
      {"isequal", "eq"},           {"isnotequal", "ne"}, {"isless", "lt"},
      {"islessequal", "le"},       {"isgreater", "gt"},  {"isgreaterequal", "ge"},
      {"isunordered", "unordered"}};
  for (const auto& [builtin, name] : comparisons) all.push_back({builtin, type, prefix + name, false});
  for (const char* name : {"isnan", "isinf", "isfinite", "isnormal"})
    all.push_back({name, type, prefix + name, false});

  for (const Type integer : {Type::i32, Type::u32, Type::i64, Type::u64}) {
    const std::string_view name = info(integer).cl_name;
    all.push_back({fmt::format("convert_{}_sat", name), type, fmt::format("{}to_{}", prefix, name)});
    all.push_back(
        {fmt::format("convert_{}", info(type).cl_name), integer, fmt::format("{}from_{}", prefix, name)});
  }
}

const Suite soft([](Cases& cases) {
  std::vector<Emulation> all;
  add_format(all, Type::f32);
  add_format(all, Type::f64);
  all.push_back({"convert_double", Type::f32, "sf64_from_float", false, Tier::smoke, true});
  all.push_back({"convert_float", Type::f64, "sf64_to_float", true, Tier::smoke, true});
  all.push_back({"exp", Type::f64, "sf64_exp", false, Tier::smoke});
  for (const Emulation& emulation : all) {
    cases.push_back({"Soft", fmt::format("{}_{}", emulation.builtin, info(emulation.type).tag), emulation,
                     emulation.lowest_tier, true});
  }
});

}  // namespace
}  // namespace clexact
