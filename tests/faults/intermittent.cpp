// Faults that strike one launch or one read-back, and not the next. The plants run with one thread.
#include <array>
#include <atomic>
#include <set>
#include <string_view>

#include "tests/faults/intercept.h"

namespace clexact {
namespace {

constexpr auto launch = &Layer::clEnqueueNDRangeKernel;
// Only the blocks of a full sweep have this many work-items, or bytes to read.
constexpr size_t block_item_count = 500'000;
constexpr size_t block_byte_count = 4 * block_item_count;

// At namespace scope, so that every thread of a sweep constructs its own.
thread_local std::set<cl_kernel> launched;
thread_local std::map<cl_kernel, cl_mem> last_buffers;

std::string get_kernel_name(cl_kernel kernel) {
  std::array<char, 256> name{};
  driver.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size() - 1, name.data(), nullptr);
  return name.data();
}

// Which launches a fault counts.
using LaunchFilter = bool (*)(cl_kernel, size_t item_count);
bool is_any_launch(cl_kernel /*kernel*/, size_t /*item_count*/) {
  return true;
}
bool is_block_under_test(cl_kernel kernel, size_t item_count) {
  return get_kernel_name(kernel).starts_with("test") && item_count >= block_item_count;
}
bool is_generator(cl_kernel kernel, size_t /*item_count*/) {
  return get_kernel_name(kernel) == "generate";
}
bool is_poison(cl_kernel kernel, size_t /*item_count*/) {
  return get_kernel_name(kernel) == "poison";
}
bool is_digest(cl_kernel kernel, size_t /*item_count*/) {
  return get_kernel_name(kernel) == "digest";
}

// True once in this process: at the call with that number, counting from 1.
bool is_nth_call(int ordinal) {
  static std::atomic<int> call_count;
  return ++call_count == ordinal;
}

template <LaunchFilter is_counted, int ordinal>
void drop_nth_launch(Layer& layer) {
  do_nothing_if<launch>(layer, [](cl_kernel kernel, auto, auto, Sizes global, auto...) {
    return is_counted(kernel, global[0]) && is_nth_call(ordinal);
  });
}

void drop_first_launch_of_each_kernel(Layer& layer) {
  before<&Layer::clCreateKernel>(layer, [](auto...) { launched.clear(); });  // a handle may be used again
  do_nothing_if<launch>(layer, [](cl_kernel kernel, auto...) { return launched.insert(kernel).second; });
}

// A sweep's kernel takes only buffers, and its last is an output.
void overrun_in_second_block(Layer& layer) {
  before<&Layer::clSetKernelArg>(layer, [](cl_kernel kernel, auto, size_t size, const void* value) {
    if (size == sizeof(void*) && value != nullptr) last_buffers[kernel] = *static_cast<const cl_mem*>(value);
  });
  before<launch>(layer, [](cl_command_queue queue, cl_kernel kernel, auto, auto, Sizes global, auto...) {
    if (!is_block_under_test(kernel, global[0]) || !is_nth_call(2)) return;
    cl_mem output = last_buffers.at(kernel);
    const cl_uint zero = 0;
    driver.clEnqueueFillBuffer(queue, output, &zero, sizeof zero, size_of(output) - sizeof zero, sizeof zero,
                               0, nullptr, nullptr);
  });
}

// Flips the top bit of the exponent in 64 floats, since any one of them could be a result that is not
// defined.
void corrupt_bytes(void* start, size_t size) {
  auto* bytes = static_cast<unsigned char*>(start);
  for (size_t i = 0; i < 64; ++i) bytes[size / 256 * 4 * i + 3] ^= 0x40;
}

template <size_t min_size, int ordinal>
void corrupt_nth_read(Layer& layer) {
  layer.clEnqueueReadBuffer = [](cl_command_queue queue, cl_mem buffer, cl_bool, size_t offset, size_t size,
                                 void* host, auto... events) {
    const cl_int status = driver.clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, size, host, events...);
    if (size >= min_size && is_nth_call(ordinal) && strikes()) corrupt_bytes(host, size);
    return status;
  };
}

template <size_t min_size, int ordinal>
void corrupt_nth_map(Layer& layer) {
  layer.clEnqueueMapBuffer = [](cl_command_queue queue, cl_mem buffer, cl_bool, cl_map_flags access,
                                size_t offset, size_t size, auto... rest) {
    void* mapped = driver.clEnqueueMapBuffer(queue, buffer, CL_TRUE, access, offset, size, rest...);
    if ((access & CL_MAP_READ) != 0 && size >= min_size && is_nth_call(ordinal) && strikes())
      corrupt_bytes(mapped, size);
    return mapped;
  };
}

}  // namespace

Plants make_intermittent_plants() {
  return {{"first_launch_of_each_kernel_does_nothing", drop_first_launch_of_each_kernel},
          {"first_launch_does_nothing", drop_nth_launch<is_any_launch, 1>},
          {"second_launch_does_nothing", drop_nth_launch<is_any_launch, 2>},
          {"fifth_launch_does_nothing", drop_nth_launch<is_any_launch, 5>},
          {"first_block_does_nothing", drop_nth_launch<is_block_under_test, 1>},
          {"third_block_does_nothing", drop_nth_launch<is_block_under_test, 3>},
          {"third_generator_does_nothing", drop_nth_launch<is_generator, 3>},
          {"second_poison_does_nothing", drop_nth_launch<is_poison, 2>},
          {"second_digest_does_nothing", drop_nth_launch<is_digest, 2>},
          {"second_block_overruns", overrun_in_second_block},
          {"first_map_is_corrupt", corrupt_nth_map<256, 1>},
          {"second_block_map_is_corrupt", corrupt_nth_map<block_byte_count, 2>},
          {"first_read_is_corrupt", corrupt_nth_read<256, 1>},
          {"first_block_read_is_corrupt", corrupt_nth_read<block_byte_count, 1>},
          {"second_block_read_is_corrupt", corrupt_nth_read<block_byte_count, 2>}};
}

}  // namespace clexact
