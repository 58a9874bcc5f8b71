// Data passes through local, constant and private memory. OpenCL C, "Address Space Qualifiers" and "Async
// Copies From Global to Local Memory, Local to Global Memory, and Prefetch".

#include <algorithm>

#include "fixtures/features/fixture.h"
#include "reference/formats.h"

namespace clexact {
namespace {

constexpr std::size_t copied_vectors = 23;

// A 3-vector is copied as four lanes, of which the last is padding.
void test_copy(const Device& device, Program& program, Type type, int width, cl_uint gather,
               cl_uint scatter) {
  const auto lanes = static_cast<std::size_t>(width == 3 ? 4 : width);
  constexpr std::size_t groups = 3;
  const std::string name = fmt::format("copy{}", width);
  const std::size_t group = program.group_size(name, 8);
  const Values in = Random().awkward_values(type, groups * copied_vectors * gather * lanes);
  const Array out = Array::poisoned(device, type, groups * copied_vectors * scatter * lanes);
  program.run(name, {{groups * group}, {group}}, Array(device, type, in), gather, scatter, out);
  const Values actual = out.read();
  Values expected = out.initial();
  for (std::size_t i = 0; i < groups * copied_vectors; ++i) {
    const std::size_t from = i - i % copied_vectors + copied_vectors - 1 - i % copied_vectors;
    const std::size_t to = i * scatter * lanes;
    std::copy_n(&in[from * gather * lanes], lanes, &expected[to]);
    if (width == 3) expected[to + 3] = actual[to + 3];
  }
  expect_values({gather > 1 ? "gather" : scatter > 1 ? "scatter" : "plain", width}, actual, expected);
}

void test_async_copy(const Device& device, Type type) {
  if (!should_run(device, type)) return;
  const std::vector<int> widths = selected_widths({all_widths.begin(), all_widths.end()});
  std::string forms;
  for (const int width : widths) forms += fmt::format(" X({}, {})", width, type_name(type, width));
  Program program(device, {.files = {"transfer/async_copy.cl"},
                           .macros = {{"COUNT", std::to_string(copied_vectors)}, {"FORMS(X)", forms}},
                           .types = {type}});
  for (const int width : widths) {
    test_copy(device, program, type, width, 1, 1);
    test_copy(device, program, type, width, 3, 1);
    test_copy(device, program, type, width, 1, 4);
  }
}

const Suite suite([](Cases& cases) {
  for (const Type type : all_types) {
    cases.push_back({"Transfer", subject_of("async_work_group_copy", type),
                     [=](Device& device) { test_async_copy(device, type); }, smoke_if_common(type)});
  }
});

// The kernels' table has an entry for each word.
Program spaces_program(const Device& device, const Values& words) {
  std::string entries;
  for (const Bits word : words) {
    entries += fmt::format("{{{}, {}u, {{{}, {}}}}}, ", word >> 24, word, sign_extend(word, 16),
                           sign_extend(word >> 8, 16));
  }
  return {device, {.files = {"transfer/spaces.cl"}, .macros = {{"ENTRIES", entries}}}};
}

CLEXACT_CASE(Transfer, local_memory) {
  Program program = spaces_program(device, {0});
  // Three quarters of what the device has, up to 48 KiB, at 19 bytes for each.
  const std::size_t count =
      std::min<std::size_t>(query_number(device, CL_DEVICE_LOCAL_MEM_SIZE), 64 << 10) / 26 | 1;
  const Values in = Random().values(Type::u32, count);
  const Array out = Array::poisoned(device, Type::u32, 4 * count);
  const Array misalignment = Array::poisoned(device, Type::u32, 2);
  const std::size_t group = program.group_size("through_local", 32);
  program.run("through_local", {{group}, {group}}, Array(device, Type::u32, in), static_cast<cl_uint>(count),
              cl::Local(count), cl::Local(16 * count), cl::Local(2 * count), out, misalignment);
  expect_values("contents", out, tabulate(4 * count, [&](std::size_t i) {
                  const Bits word = in[count - 1 - i / 4];
                  return std::array<Bits, 4>{word & 0xff, (2 * word + 3) & 0xffffffff, word >> 16,
                                             0x50 + i / 4 % 3}[i % 4];
                }));
  expect_values("alignment", misalignment, {0, 0});
}

CLEXACT_CASE(Transfer, constant_memory) {
  Random random;
  const Values table = random.values(Type::u32, 13);
  Program program = spaces_program(device, table);
  // Half of the limit, which some drivers apply to a kernel's constants together.
  const std::size_t count =
      std::min<std::size_t>(query_number(device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE), 64 << 10) / 8;
  const Values words = random.values(Type::u32, count);
  const Values bytes = random.values(Type::u8, 251);
  const Values indices = tabulate(count, [&](std::size_t) { return random.below(count); });
  const Array out = Array::poisoned(device, Type::u32, 6 * count);
  program.run("from_constant", {{count}}, Array(device, Type::u32, words), Array(device, Type::u8, bytes),
              Array(device, Type::u32, indices), out);
  constexpr auto text = std::to_array("constant");
  expect_values("contents", out, tabulate(6 * count, [&](std::size_t i) {
                  const Bits index = indices[i / 6];
                  const Bits entry = table[index % table.size()];
                  const auto signed_half = static_cast<cl_uint>(sign_extend(entry >> index % 2 * 8, 16));
                  return std::array<Bits, 6>{words[index],
                                             bytes[index % bytes.size()],
                                             static_cast<Bits>(text[index % text.size()]),
                                             entry >> 24,
                                             entry,
                                             signed_half}[i % 6];
                }));
}

CLEXACT_CASE(Transfer, private_memory) {
  Random random;
  const Values table = random.values(Type::u32, 13);
  const Values indices = random.values(Type::u16, 96);
  const Array out = Array::poisoned(device, Type::u32, indices.size() * table.size());
  spaces_program(device, table).run("in_private", {{indices.size()}}, Array(device, Type::u32, indices), out);
  expect_values("contents", out, tabulate(out.initial().size(), [&](std::size_t i) {
                  const std::size_t item = i / table.size();
                  return i % table.size() == 0 ? item : table[(i + indices[item]) % table.size()];
                }));
}

}  // namespace
}  // namespace clexact
