// What #pragma OPENCL SELECT_ROUNDING_MODE does to each operation (OpenCL C #select-rounding-mode).
#include <fmt/format.h>

#include "fixtures/cases/case.h"
#include "fixtures/cases/current_test.h"
#include "fixtures/device/device.h"
#include "fixtures/sweep/sweep.h"
#include "reference/catalog.h"

namespace clexact {
namespace {

constexpr std::array directed_modes = {Rounding::rtz, Rounding::rtp, Rounding::rtn};

Sweep under_pragma(const Device& device, const Builtin& builtin, Rounding mode, bool is_honoured) {
  Operation operation = builtin.operations.front();
  operation.prelude = fmt::format("#pragma OPENCL SELECT_ROUNDING_MODE {}\n", name_of(mode));
  if (device.claims().has_extension("cl_khr_select_fprounding_mode")) {
    operation.prelude.insert(0, "#pragma OPENCL EXTENSION cl_khr_select_fprounding_mode : enable\n");
  }
  if (is_honoured) {
    operation.outputs.front().rounds = Rounds::as_named;
    operation.outputs.front().rounding = mode;
  }
  Sweep sweep = plain_sweep(device, std::move(operation), "#select-rounding-mode, " + builtin.anchor);
  sweep.form.name = name_of(mode);
  sweep.is_exhaustive = false;
  return sweep;
}

// By bits, since a tolerance would hide the mode.
bool rounds_upwards(const Device& device, const Builtin& builtin) {
  Sweep probe = under_pragma(device, builtin, Rounding::rtp, true);
  probe.operation.outputs.front().ulps = probe.operation.outputs.front().embedded_ulps = exactly;
  return conforms_at_a_glance(device, probe);
}

std::string claimed_modes(std::uint64_t config) {
  std::vector<std::string> modes;
  if ((config & CL_FP_ROUND_TO_NEAREST) != 0) modes.emplace_back("rte");
  if ((config & CL_FP_ROUND_TO_ZERO) != 0) modes.emplace_back("rtz");
  if ((config & CL_FP_ROUND_TO_INF) != 0) modes.insert(modes.end(), {"rtp", "rtn"});
  return fmt::format("{}", fmt::join(modes, " "));
}

void test_pragma(const Device& device, const Builtin& builtin) {
  if (!has_types_or_skip(device, {builtin.type})) return;
  Findings& findings = current_test().findings;
  findings.facts["claimed modes"] = claimed_modes(device.claims().fp_config(builtin.type));
  // The extension binds float's operators, and leaves the builtins as they were.
  const bool is_claimed = device.claims().has_extension("cl_khr_select_fprounding_mode");
  const bool is_owed = is_claimed && builtin.type == Type::f32 && builtin.operations.front().is_basic;

  bool is_honoured = is_owed;
  try {
    is_honoured |= rounds_upwards(device, builtin);
  } catch (const BuildError&) {
    if (is_claimed) throw;
    // It is a refusal only if the same kernel builds without the pragma.
    conforms_at_a_glance(device, plain_sweep(device, builtin.operations.front(), builtin.anchor));
    findings.facts["pragma"] = "refused";
    ++findings.checked;
    return;
  }
  std::vector<Sweep> sweeps;
  sweeps.reserve(directed_modes.size());
  for (const Rounding mode : directed_modes)
    sweeps.push_back(under_pragma(device, builtin, mode, is_honoured));
  run_sweeps(device, sweeps);
  findings.facts["pragma"] = !findings.wrong.empty() ? "wrong"
                             : is_honoured           ? "honoured"
                                                     : "silently ignored";
}

const Suite rounding([](Cases& cases) {
  for (const Type type : float_types) {
    for (const char* name : {"add", "sub", "mul", "div", "sqrt", "fma"}) {
      const Builtin& builtin = *find_builtin(fmt::format("{}_{}", name, info(type).tag));
      cases.push_back({"Rounding", builtin.subject(),
                       [&builtin](Device& device) { test_pragma(device, builtin); }, Tier::smoke, true});
    }
  }
});

}  // namespace
}  // namespace clexact
