// How a work-group is split into sub-groups, as the kernel and the host are told.
// OpenCL C, "Built-in Work-Item Functions for Sub-Groups", and clGetKernelSubGroupInfo.

#include "suites/collectives/collective.h"

namespace clexact {
namespace {

enum Field { id, local_id, max_size, size, count, enqueued_count, fields };

Program query_program(const Device& device) {
  return {device, {.files = {"work_items/linear.clh", "collectives/queries.cl"}, .modern = true}};
}

Values query(const Device& device, Program& program, const Range& range) {
  const Array out = Array::poisoned(device, Type::u32, volume(range.global) * fields);
  program.run("query_sub_groups", range, out);
  return out.read();
}

// Which work-items share a sub-group is the driver's choice, but only the last sub-group may be smaller.
void test_work_item_functions(const Device& device, bool non_uniform) {
  Program program = query_program(device);
  for (const Sizes& shape : group_shapes(program, "query_sub_groups")) {
    const Range range = range_of(shape, non_uniform);
    const Values answers = query(device, program, range);
    for (const Sizes& group : work_groups(range)) {
      const std::vector<Sizes> sub_groups = sub_groups_of(group, answers, fields);
      for (const Sizes& sub_group : sub_groups) {
        expect_at_least("get_max_sub_group_size", answers[max_size], sub_group.size());
        if (&sub_group != &sub_groups.back() && group.size() == volume(shape)) {
          expect_equal("equal_sizes", sub_group.size(), sub_groups.front().size());
        }
        for (const std::size_t item : sub_group) {
          const Bits* answer = &answers[item * fields];
          expect_equal("get_sub_group_size", answer[size], sub_group.size());
          expect_equal("get_max_sub_group_size", answer[max_size], answers[max_size]);
          expect_equal("get_num_sub_groups", answer[count], sub_groups.size());
          expect_equal("get_enqueued_num_sub_groups", answer[enqueued_count], answers[count]);
        }
      }
    }
  }
}

CLEXACT_CASE(SubGroup, work_item_functions) {
  if (should_run(device, Feature::sub_groups)) test_work_item_functions(device, false);
}

CLEXACT_CASE(NonUniform, sub_group_work_item_functions) {
  if (should_run(device, Needs{{Feature::non_uniform, Feature::sub_groups}}))
    test_work_item_functions(device, true);
}

CLEXACT_CASE(SubGroup, host_queries) {
  if (!should_run(device, Feature::sub_groups) || !has_version(device, 210)) return;
  Program program = query_program(device);
  const auto ask = [&](cl_kernel_sub_group_info name, const Sizes& input) {
    std::size_t answer = 0;
    check_call(
        clGetKernelSubGroupInfo(program.kernel("query_sub_groups")(), device.handle()(), name,
                                input.size() * sizeof(std::size_t), input.empty() ? nullptr : input.data(),
                                sizeof answer, &answer, nullptr),
        "clGetKernelSubGroupInfo");
    return answer;
  };
  for (const Sizes& shape : group_shapes(program, "query_sub_groups")) {
    const Values answers = query(device, program, range_of(shape, false));
    expect_equal("CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE",
                 ask(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, shape), answers[max_size]);
    expect_equal("CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE", ask(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, shape),
                 answers[count]);
    expect_at_least("CL_KERNEL_MAX_NUM_SUB_GROUPS", ask(CL_KERNEL_MAX_NUM_SUB_GROUPS, {}), answers[count]);
  }
  for (const std::size_t wanted : {1U, 3U}) {
    const std::size_t local = ask(CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, {wanted});
    if (local == 0) continue;  // no size gives that many
    expect_equal("CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT",
                 query(device, program, {{local}, {local}})[count], wanted);
  }
  expect_equal("CL_KERNEL_COMPILE_NUM_SUB_GROUPS", ask(CL_KERNEL_COMPILE_NUM_SUB_GROUPS, {}), 0);
}

CLEXACT_CASE(SubGroup, sub_group_barrier) {
  if (!should_run(device, Feature::sub_groups)) return;
  Program program(device,
                  {.files = {"work_items/linear.clh", "collectives/sub_group_barrier.cl"}, .modern = true});
  Random random;
  for (const Sizes& shape : group_shapes(program, "pass_along")) {
    if (volume(shape) * sizeof(cl_uint) > device.handle().getInfo<CL_DEVICE_LOCAL_MEM_SIZE>() / 2) continue;
    const Range range = range_of(shape, false);
    const Values in = random.values(Type::u32, volume(range.global));
    const Array out = Array::poisoned(device, Type::u32, 4 * in.size());
    program.run("pass_along", range, Array(device, Type::u32, in), cl::Local(volume(shape) * sizeof(cl_uint)),
                Array::poisoned(device, Type::u32, in.size()), out);
    const Values seen = out.read();
    for (const Sizes& group : work_groups(range)) {
      for (const Sizes& items : sub_groups_of(group, seen, 4)) {
        for (std::size_t member = 0; member < items.size(); ++member) {
          const Bits sent = in[items[(member + 1) % items.size()]];
          expect_equal("local", seen[4 * items[member] + 2], sent);
          expect_equal("global", seen[4 * items[member] + 3], sent ^ all_ones(Type::u32));
        }
      }
    }
  }
}

}  // namespace
}  // namespace clexact
