// Sizes and numbers at which a driver changes its method, or runs out of bits.

#include <algorithm>

#include "fixtures/features/fixture.h"

namespace clexact {
namespace {

// Offsets pass 2^24 bytes, and sizes 2^20 words. The host keeps a copy, to which it does the same.
void test_large_buffer(const Device& device) {
  using Words = std::vector<cl_uint>;
  constexpr std::size_t word = sizeof(cl_uint);
  const std::size_t count =
      std::min<std::size_t>(query_number(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE), 24 << 20) / word;
  const std::size_t part = count / 4 - 3;
  const std::size_t late = count - part - 1;
  const cl::CommandQueue& queue = device.queue();
  const cl::Buffer buffer(device.context(), CL_MEM_READ_WRITE, count * word);
  Words expected(count);
  const auto expect = [&](const char* step, const cl_uint* actual, std::size_t first, std::size_t size) {
    const auto at =
        static_cast<std::size_t>(std::mismatch(actual, actual + size, &expected[first]).first - actual);
    judge_result(step, at == size, [&] {
      return fmt::format("word {} of {} is {:#x}, not {:#x}", first + at, count, actual[at],
                         expected[first + at]);
    });
  };
  Words seen(count);
  const auto read = [&](const char* step, std::size_t first, std::size_t size) {
    queue.enqueueReadBuffer(buffer, CL_TRUE, first * word, size * word, seen.data());
    expect(step, seen.data(), first, size);
  };

  auto next = static_cast<cl_uint>(Random().bits(Type::u32));
  for (cl_uint& value : expected) value = next += 0x9e3779b9;
  queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, count * word, expected.data());
  Program(device, {.files = {"transfer/words.cl"}}).run("add_index", {{count}}, buffer);
  for (std::size_t i = 0; i < count; ++i) expected[i] += static_cast<cl_uint>(i);
  read("whole", 0, count);
  read("read", late, part);

  auto* mapped = static_cast<cl_uint*>(
      queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, late * word, part * word));
  expect("map", mapped, late, part);
  for (std::size_t i = 0; i < part; ++i) mapped[i] = expected[late + i] ^= 0x55555555;
  queue.enqueueUnmapMemObject(buffer, mapped);
  queue.enqueueCopyBuffer(buffer, buffer, late * word, word, part * word);
  std::copy_n(&expected[late], part, &expected[1]);
  read("map_and_copy", 0, count);

  queue.enqueueWriteBuffer(buffer, CL_TRUE, late * word, part * word, &expected[part + 7]);
  std::copy_n(&expected[part + 7], part, &expected[late]);
  read("write", 0, count);

  if (device.claims().version < 120) return;
  queue.enqueueFillBuffer(buffer, next, late * word, part * word);
  std::fill_n(&expected[late], part, next);
  read("fill", 0, count);
}

// None is waited for, and the result depends on each and on their order.
void test_many_launches(const Device& device) {
  Program program(device, {.files = {"transfer/words.cl"}});
  const Array word(device, Type::u32, {1});
  cl_uint expected = 1;
  for (const Bits value : Random().values(Type::u32, 4100)) {
    device.queue().enqueueNDRangeKernel(program.bind("mix_in", word, static_cast<cl_uint>(value)),
                                        cl::NullRange, 1);
    expected = expected * 31 + static_cast<cl_uint>(value);
  }
  expect_values("in_order", word, {expected});
}

// The offsets of vloadn, vstoren and their half forms pass 2^16.
void test_far_offsets(const Device& device) {
  constexpr std::size_t first_offset = 70001;
  constexpr std::size_t count = 16 * (first_offset + 32);
  Random random;
  const Array in(device, Type::u16, tabulate(count, [&](std::size_t) { return random.normal(Type::f16); }));
  const Array out = Array::poisoned(device, Type::u16, count);
  Values expected = out.initial();
  Values offsets;
  Sizes padding;
  std::string forms;
  for (const std::string stem : {"", "_half", "a_half"}) {
    for (const int width : all_widths) {
      if (width == 1 && stem != "_half") continue;
      forms += fmt::format(" MOVE({0}, vload{1}, vstore{1}, {2})", offsets.size(), stem + width_suffix(width),
                           stem.empty() ? "ushort" : "half");
      const auto lanes = static_cast<std::size_t>(width);
      const std::size_t stride = stem == "a_half" && width == 3 ? 4 : lanes;
      const std::size_t start = stride * offsets.emplace_back(first_offset + offsets.size());
      std::copy_n(&in.initial()[start], lanes, &expected[start]);
      if (stride > lanes) padding.push_back(start + lanes);
    }
  }
  Program(device, {.files = {"transfer/far_offset.cl"}, .macros = {{"FORMS", forms}}})
      .run("move", {{1}}, Array(device, Type::u32, offsets), in, out);
  const Values moved = out.read();
  for (const std::size_t place : padding) expected[place] = moved[place];  // vstorea_half3 may write it
  expect_values("moved", moved, expected);
}

const Suite suite([](Cases& cases) {
  cases.push_back({"Transfer", "large_buffer", test_large_buffer, Tier::quick});
  cases.push_back({"Transfer", "far_offsets", test_far_offsets, Tier::quick});
  cases.push_back({"Transfer", "many_launches", test_many_launches, Tier::quick});
});

}  // namespace
}  // namespace clexact
