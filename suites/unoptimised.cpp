// A sample of the feature tests again, with -cl-opt-disable. Compilers then lower builtins by other means,
// keep real calls, and infer no address spaces.

#include <algorithm>
#include <stdexcept>

#include "fixtures/cases/case.h"
#include "fixtures/cases/current_test.h"

namespace clexact {
namespace {

constexpr auto sample = std::to_array<std::string_view>({
    "Atomics.atomic_cmpxchg_i32",
    "Atomics.atomic_fetch_add_i32",
    "Enqueue.captured",
    "Generic.chosen_at_run_time",
    "NonUniform.uniform_barrier_in_loop",
    "NonUniform.uniform_ids",
    "Pipes.write_pipe_i32",
    "SubGroup.sub_group_reduce_add_i32",
    "SubGroup.sub_group_shuffle_i32",
    "Transfer.argument_struct",
    "Transfer.constant_memory",
    "Transfer.vload_i32",
    "WorkGroup.work_group_scan_inclusive_add_i32",
});

void run_unoptimised(Device& device, std::string_view name) {
  const auto original = std::ranges::find(all_cases(), name, &Case::name);
  if (original == all_cases().end()) throw std::logic_error("there is no test " + std::string(name));
  current_test().settings.build_options += " -cl-opt-disable";
  original->body(device);
}

const Suite suite([](Cases& cases) {
  for (const std::string_view name : sample) {
    const std::size_t dot = name.find('.');
    cases.push_back({std::string(name.substr(0, dot)), std::string(name.substr(dot + 1)) + "_noopt",
                     [name](Device& device) { run_unoptimised(device, name); }, Tier::quick});
  }
});

}  // namespace
}  // namespace clexact
