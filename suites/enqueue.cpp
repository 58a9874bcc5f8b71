// OpenCL C, "Enqueuing Kernels". No parent waits for a child, and each needs only the smallest queue allowed.

#include <algorithm>
#include <bit>
#include <chrono>

#include "fixtures/features/fixture.h"
#include "fixtures/features/work_item_ids.h"

namespace clexact {
namespace {

constexpr std::size_t count = 64;
constexpr std::size_t usual_group_size = 8;
constexpr cl_uint small_queue = 16 * 1024;
const Range one_item = {{1}, {1}};

// A size of 0 leaves it to the driver.
cl::CommandQueue device_queue(const Device& device, cl_queue_properties bits = CL_QUEUE_ON_DEVICE_DEFAULT,
                              cl_uint size = 0) {
  require_entry_point(device, 200, "clCreateCommandQueueWithProperties");
  const std::array<cl_queue_properties, 5> properties = {
      CL_QUEUE_PROPERTIES, bits | CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
      size == 0 ? 0U : CL_QUEUE_SIZE, size, 0};
  cl_int status = CL_SUCCESS;
  cl::CommandQueue queue(
      clCreateCommandQueueWithProperties(device.context()(), device.handle()(), properties.data(), &status));
  check_call(status, "clCreateCommandQueueWithProperties");
  return queue;
}

bool fits(const Device& device, const Sizes& local) {
  const Sizes limits = device.handle().getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  return volume(local) <= device.handle().getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>() &&
         std::equal(local.begin(), local.end(), limits.begin(), std::less_equal<>());
}

// NAME_held is the kernel NAME with HELD defined.
Source source_of(const Device& device, const std::string& name) {
  std::size_t group_size = usual_group_size;
  while (group_size > 1 && !fits(device, {group_size})) group_size /= 2;
  const std::string file = name.substr(0, name.rfind("_held"));
  return {.files = {"enqueue/parent.clh", "enqueue/" + file + ".cl"},
          .macros = {{"COUNT", std::to_string(count)}, {"GROUP_SIZE", std::to_string(group_size)}},
          .modern = true,
          .preamble = file == name ? "" : "#define HELD\n"};
}

// Runs a parent whose last argument counts what it was refused.
template <class... Arguments>
void run_parent(const Device& device, Program& program, const Range& range, const Arguments&... arguments) {
  const Array refusals(device, Type::u32, {0});
  program.run("parent", range, arguments..., refusals);
  expect_values("refusals", refusals, {0});
}

// Most kernels reverse their inputs and add one, each by another route.
class Reversal {
 public:
  explicit Reversal(const Device& device)
      : in(device, Type::u32, Random().values(Type::u32, count)),
        out(Array::poisoned(device, Type::u32, count)) {}

  void judge() const {
    expect_values("children", out, tabulate(count, [&](std::size_t i) {
                    return (in.initial()[count - 1 - i] + 1) & all_ones(Type::u32);
                  }));
  }

  const Array in;
  const Array out;
};

void test_reversal(const Device& device, Program& program, Range range) {
  range.local = {std::bit_floor(program.group_size("parent", range.local.front()))};
  const Reversal reversal(device);
  run_parent(device, program, range, reversal.in, Array(device, Type::u32, Values(count, 0)), reversal.out);
  reversal.judge();
}

const Suite suite([](Cases& cases) {
  const auto add = [&](const std::string& name, const Range& range = one_item,
                       Feature also = Feature::device_enqueue, Tier tier = Tier::smoke) {
    cases.push_back({"Enqueue", name,
                     [=](Device& device) {
                       if (!should_run(device, Needs{{Feature::device_enqueue, also}})) return;
                       Program program(device, source_of(device, name));
                       const cl::CommandQueue queue = device_queue(device);
                       // Again, since the first launch may leave the queue in a bad state.
                       for (int launch = 0; launch < 2; ++launch) test_reversal(device, program, range);
                     },
                     tier});
  };
  for (const char* name :
       {"simple", "nested", "nested_event", "captured", "local_memory", "marker", "marker_held", "events",
        "events_held", "user_event", "null_event", "block_queries", "barrier"}) {
    add(name);
  }
  add("each_work_item", {{8}, {2}});
  add("wait_kernel", {{count}, {usual_group_size}});
  add("wait_work_group", {{count}, {usual_group_size}});
  add("collective", one_item, Feature::work_group_functions);
  add("sub_group_queries", one_item, Feature::sub_groups, Tier::quick);
});

CLEXACT_CASE(Enqueue, queue_argument) {
  if (!should_run(device, Feature::device_enqueue)) return;
  Program program(device, source_of(device, "queue_argument"));
  const cl::CommandQueue queue = device_queue(device, 0);
  const Reversal reversal(device);
  run_parent(device, program, one_item, cl::DeviceCommandQueue(queue(), true), reversal.in, reversal.out);
  reversal.judge();
}

void expect_default_queue(const Device& device, const Site& site, const cl::CommandQueue& queue) {
  void* answer = nullptr;
  check_call(clGetCommandQueueInfo(device.queue()(), CL_QUEUE_DEVICE_DEFAULT, sizeof answer,
                                   static_cast<void*>(&answer), nullptr),
             "clGetCommandQueueInfo");
  expect_that(site, answer == queue(), "CL_QUEUE_DEVICE_DEFAULT names the default queue");
}

CLEXACT_CASE(Enqueue, queue_queries) {
  if (!should_run(device, Feature::device_enqueue)) return;
  const cl::CommandQueue queue = device_queue(device, CL_QUEUE_ON_DEVICE_DEFAULT, small_queue);
  expect_equal("CL_QUEUE_SIZE", queue.getInfo<CL_QUEUE_SIZE>(), small_queue);
  expect_equal("CL_QUEUE_PROPERTIES", queue.getInfo<CL_QUEUE_PROPERTIES>(),
               CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  expect_that("second_default", device_queue(device)() == queue(),
              "asking for a default queue again gives the same one");
  if (device.claims().version >= 210) expect_default_queue(device, "default", queue);
}

CLEXACT_CASE(Enqueue, replaced_default) {
  if (!should_run(device, Feature::device_enqueue) || !has_version(device, 210)) return;
  const bool is_replaceable =
      device.claims().version < 300 || (query_number(device, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES) &
                                        CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT) != 0;
  // The replacement may stay the default for as long as its context lives, so that is not the shared one.
  const Device own(device.handle());
  const cl::CommandQueue queue = device_queue(own, 0);
  const cl_int status = clSetDefaultDeviceCommandQueue(own.context()(), own.handle()(), queue());
  if (!is_replaceable && reports(device, Feature::device_enqueue))
    return expect_status("refusal", status, CL_INVALID_OPERATION);
  check_call(status, "clSetDefaultDeviceCommandQueue");
  expect_default_queue(own, "replaced", queue);
  Program program(own, source_of(device, "simple"));
  test_reversal(own, program, one_item);
}

CLEXACT_CASE(Enqueue, profiling) {
  if (!should_run(device, Needs{{Feature::device_enqueue}, {Type::u64}})) return;
  Program program(device, source_of(device, "profiling"));
  const cl::CommandQueue queue = device_queue(device, CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_PROFILING_ENABLE);
  const Array times = Array::poisoned(device, Type::u64, 2);
  const Array out = Array::poisoned(device, Type::u32, count);
  const auto start = std::chrono::steady_clock::now();
  run_parent(device, program, one_item, times, out);
  // The second allows for a coarse device timer.
  const std::chrono::nanoseconds limit = std::chrono::steady_clock::now() - start + std::chrono::seconds(1);
  expect_values("child", out, tabulate(count, std::identity()));
  const Values spans = times.read();
  expect_at_least("until_complete", spans[1], spans[0]);
  expect_that("elapsed", spans[1] <= static_cast<Bits>(limit.count()),
              "the child took no longer than the host waited");
}

// A queue may hold more than its size suggests. Whatever it takes must run once, and the rest never.
CLEXACT_CASE(Enqueue, full_queue) {
  if (!should_run(device, Feature::device_enqueue)) return;
  constexpr cl_uint tries = small_queue / 4;
  Program program(device, source_of(device, "full_queue"));
  const cl::CommandQueue queue = device_queue(device, CL_QUEUE_ON_DEVICE_DEFAULT, small_queue);
  for (int launch = 0; launch < 2; ++launch) {
    const Array accepted = Array::poisoned(device, Type::u32, tries);
    const Array runs(device, Type::u32, Values(tries, 0));
    program.run("parent", one_item, tries, accepted, runs);
    const Values taken = accepted.read();
    expect_equal("first", taken.front(), 1);
    expect_values("runs", runs, taken);
    note_fact("accepted", fmt::format("{} of {}", std::ranges::count(taken, 1U), tries));
  }
}

void run_child_over(const Device& device, Program& program, const Range& range, const Array& out) {
  Values sizes;
  for (const Triple& part : {padded(range.offset, 0), padded(range.global, 1), padded(range.local, 1)}) {
    sizes.insert(sizes.end(), part.begin(), part.end());
  }
  run_parent(device, program, one_item, Array(device, Type::u32, sizes),
             static_cast<cl_uint>(range.global.size()), out);
}

void test_ids(const Device& device, const std::vector<Range>& ranges) {
  Program program(device, with_work_item_ids(source_of(device, "ranges")));
  const cl::CommandQueue queue = device_queue(device);
  for (const Range& range : ranges) {
    if (!fits(device, range.local)) continue;
    const Array out = id_array(device, range);
    run_child_over(device, program, range, out);
    expect_ids(range, out.read());
  }
  if (current_test().findings.checked == 0) skip_test("the device's work-groups are too small");
}

CLEXACT_CASE(Enqueue, ids) {
  if (!should_run(device, Feature::device_enqueue)) return;
  test_ids(device, {{{24}, {8}, {5}}, {{8, 6}, {4, 3}, {0, 9}}, {{6, 4, 4}, {3, 2, 2}, {2, 9, 4}}});
}

CLEXACT_CASE(Enqueue, non_uniform) {
  if (!should_run(device, Needs{{Feature::device_enqueue, Feature::non_uniform}})) return;
  test_ids(device, {{{21}, {8}, {5}}, {{9, 5}, {4, 3}}, {{7, 3, 5}, {3, 2, 2}, {2, 9, 4}}});
}

// OpenCL has no limit on the number of groups, but GPUs have one of 65,535 in some dimensions.
CLEXACT_CASE(Enqueue, many_groups) {
  if (!should_run(device, Feature::device_enqueue)) return;
  constexpr std::size_t groups = 70001;
  Source source = source_of(device, "ranges");
  source.files.insert(source.files.begin(), "work_items/linear.clh");
  Program program(device, source);
  const cl::CommandQueue queue = device_queue(device);
  for (std::size_t d = 0; d < 3; ++d) {
    Range range = {Sizes(d + 1, 1), Sizes(d + 1, 1)};
    range.global[d] = groups;
    const Array out(device, Type::u32, Values(groups, 0));
    run_child_over(device, program, range, out);
    expect_values(fmt::format("dimension_{}", d), out, tabulate(groups, [](std::size_t i) { return i + 1; }));
  }
}

}  // namespace
}  // namespace clexact
