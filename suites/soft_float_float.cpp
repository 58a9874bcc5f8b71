// Float-float against the bounds that kernels/soft/float_float.clh states.
#include <fmt/core.h>

#include <cmath>

#include "fixtures/cases/case.h"
#include "fixtures/cases/current_test.h"
#include "fixtures/device/device.h"
#include "fixtures/device/gate.h"
#include "fixtures/soft/pairs.h"
#include "fixtures/soft/stand_in.h"
#include "reference/catalog.h"
#include "reference/restate.h"

namespace clexact {
namespace {

struct Bound {
  const char* name;
  const char* builtin;
  double relative;
  bool of_operands = false;  // of the sum of their magnitudes, rather than of the result
};

constexpr std::array<Bound, 8> bounds = {{
    {"add", "add_f64", 0x1p-46},
    {"sub", "sub_f64", 0x1p-46},
    {"add_fast", "add_f64", 0x1p-46, true},
    {"add_lazy", "add_f64", 0x1p-46, true},
    {"mul", "mul_f64", 0x1p-45},
    {"mul_lazy", "mul_f64", 0x1p-45},
    {"div", "div_f64", 0x1p-43},
    {"sqrt", "sqrt_f64", 0x1p-43},
}};

void test_bound(const Device& device, const Bound& bound) {
  if (!has_types_or_skip(device, {Type::u64})) return;
  Operation operation = within_ulps(find_builtin(bound.builtin)->operations.front(), bound.relative * 0x1p53);
  const Conditions native = plain_sweep(device, operation, "").conditions;
  if (native.relaxed || native.of(Type::f32).rounding != Rounding::rte)
    return skip_test("float-float needs each float operation rounded to nearest");

  // The half ulp is for reading the pair as a double.
  Output& output = operation.outputs.front();
  output.tolerance = [bound, result = output.approximation.wide](const double* x, const Requirement&) {
    const double size =
        bound.of_operands ? std::fabs(x[0]) + std::fabs(x[1]) : std::fabs(static_cast<double>(result(x)));
    return Tolerance{0.5, bound.relative * size};
  };
  Sweep sweep = stand_in_sweep(device, std::move(operation), "pairs/under_test.clh", "");
  // Each is drawn and bounded on the host, one by one.
  if (current_test().settings.samples == 0) sweep.samples = std::uint64_t{1} << 26;
  encode_as_pairs(sweep, fmt::format("normalised_{}", bound.name));
  run_sweeps(device, {sweep});
}

const Suite float_float([](Cases& cases) {
  for (const Bound& bound : bounds) {
    cases.push_back({"Soft", fmt::format("ff_{}", bound.name),
                     [&bound](Device& device) { test_bound(device, bound); }, Tier::smoke, true});
  }
});

}  // namespace
}  // namespace clexact
