// Directed rounding by NVIDIA's inline PTX, as kernels/soft/ptx.clh spells it.
#include <fmt/core.h>

#include "fixtures/cases/case.h"
#include "fixtures/device/device.h"
#include "fixtures/device/gate.h"
#include "fixtures/soft/stand_in.h"
#include "reference/catalog.h"

namespace clexact {
namespace {

void test_ptx(const Device& device, const Builtin& builtin) {
  if (device.claims().platform != "NVIDIA CUDA") return skip_test("only NVIDIA's driver takes inline PTX");
  const std::string function = (builtin.type == Type::f32 ? "ptx_f" : "ptx_d") + builtin.name;
  std::vector<Sweep> sweeps;
  sweeps.reserve(all_roundings.size());
  for (const Rounding mode : all_roundings)
    sweeps.push_back(rounding_sweep(device, builtin.operations.front(), "soft/ptx.clh", function, mode));
  run_sweeps(device, sweeps);
}

const Suite ptx([](Cases& cases) {
  for (const Type type : {Type::f32, Type::f64}) {
    for (const char* name : {"add", "sub", "mul", "div", "sqrt", "fma"}) {
      const Builtin& builtin = *find_builtin(fmt::format("{}_{}", name, info(type).tag));
      cases.push_back({"Rounding", builtin.subject() + "_ptx",
                       [&builtin](Device& device) { test_ptx(device, builtin); }, Tier::smoke, true});
    }
  }
});

}  // namespace
}  // namespace clexact
