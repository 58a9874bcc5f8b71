// Every bit of a kernel argument arrives.

#include "fixtures/features/fixture.h"

namespace clexact {
namespace {

constexpr std::size_t slot = 16;

std::size_t stored_lanes(int width) {
  return static_cast<std::size_t>(width == 3 ? 4 : width);
}

// Every pattern of a narrow type reaches some lane: in the quick tier for 8 bits, in the full tier for 16.
Values argument_values(Type type, std::size_t form_count) {
  const Tier tier = current_test().settings.tier;
  const bool exhaustive =
      info(type).bits == 8 ? tier != Tier::smoke : info(type).bits == 16 && tier == Tier::full;
  const std::size_t per_launch = form_count * slot;
  if (!exhaustive) return Random().awkward_values(type, (is_smoke() ? 16 : 64) * per_launch);
  return tabulate((all_ones(type) + 1) * per_launch,
                  [&](std::size_t i) { return (i / per_launch + i % per_launch * 37) & all_ones(type); });
}

void test_arguments(const Device& device, Type type) {
  // The vectors, each with a separator padded to its own size, and the three arguments before them.
  const std::size_t bytes = 2 * size_of(type) * (1 + 2 + 4 + 4 + 8 + 16) + 24;
  if (!should_run(device, type) || !has_room(device, CL_DEVICE_MAX_PARAMETER_SIZE, bytes)) return;
  const std::vector<int> widths = selected_widths({all_widths.begin(), all_widths.end()});
  const std::size_t forms = widths.size();
  std::string calls;
  for (std::size_t f = 0; f < forms; ++f) calls += fmt::format(" X({}, {})", f, type_name(type, widths[f]));
  Program program(
      device, {.files = {"transfer/arguments.cl"},
               .macros = {{"T", type_name(type)}, {"FORM_COUNT", std::to_string(forms)}, {"FORMS(X)", calls}},
               .types = {type}});

  const Values values = argument_values(type, forms);
  const std::size_t launches = values.size() / (forms * slot);
  const Values separators = Random().values(Type::u8, launches * forms);
  const Array out = Array::poisoned(device, type, values.size());
  const Array separators_out = Array::poisoned(device, Type::u8, separators.size());
  // Launches are not waited for, so each must keep the arguments that it was enqueued with.
  std::vector<cl::Event> started;
  for (std::size_t launch = 0; launch < launches; ++launch) {
    cl::Kernel& kernel = program.bind("save_arguments", out, separators_out, static_cast<cl_uint>(launch));
    for (std::size_t f = 0; f < forms; ++f) {
      const auto index = static_cast<cl_uint>(3 + 2 * f);
      const Bytes vector =
          to_bytes(type, slice(values, (launch * forms + f) * slot, stored_lanes(widths[f])));
      kernel.setArg(index, static_cast<cl_uchar>(separators[launch * forms + f]));
      kernel.setArg(index + 1, vector.size(), vector.data());
    }
    started.push_back(program.start(kernel, {{1}, {1}}));
  }
  for (const cl::Event& launch : started) program.finish(launch);

  const Values saved = out.read();
  for (std::size_t i = 0; i < launches * forms; ++i) {
    const int width = widths[i % forms];
    const auto lanes = static_cast<std::size_t>(width);
    expect_values({"argument", width}, slice(saved, i * slot, lanes), slice(values, i * slot, lanes));
  }
  expect_values("separator", separators_out, separators);
}

// Every member is aligned to its size, so each struct is a row of such slots.
void test_structs(const Device& device, Type type) {
  if (!should_run(device, type)) return;
  Program program(
      device, {.files = {"transfer/struct_shapes.cl"}, .macros = {{"T", type_name(type)}}, .types = {type}});
  Random random;
  const Values v = random.values(type, 7);
  const Values tags = random.values(Type::u8, 5);
  const Array values_out = Array::poisoned(device, type, v.size());
  const Array tags_out = Array::poisoned(device, Type::u8, tags.size());
  program.run("save_structs", {{1}}, to_bytes(type, {v[0]}), to_bytes(type, {tags[0], v[1]}),
              to_bytes(type, {v[2], v[3]}),
              to_bytes(type, {tags[1], tags[2], v[4], tags[3], v[5], tags[4], v[6]}), values_out, tags_out);
  expect_values("members", values_out, v);
  expect_values("tags", tags_out, tags);
}

const Suite suite([](Cases& cases) {
  for (const Type type : all_types) {
    cases.push_back({"Transfer", subject_of("argument", type),
                     [=](Device& device) { test_arguments(device, type); }, smoke_if_common(type)});
    cases.push_back({"Transfer", subject_of("argument_struct", type),
                     [=](Device& device) { test_structs(device, type); }, Tier::quick});
  }
});

CLEXACT_CASE(Transfer, argument_struct) {
  struct Mixed {
    cl_uchar small;
    cl_uint word;
    std::array<cl_ushort, 3> shorts;
    alignas(16) std::array<cl_uint, 4> aligned;
    cl_uchar last;
  };
  Program program(device, {.files = {"transfer/struct_argument.cl"}});
  const Mixed mixed = {
      0x81, 0xfedcba98, {0x8001, 0x7c01, 0xffff}, {0x80000000, 1, 0x7fc12345, 0x3f800001}, 0x7e};
  const Array out = Array::poisoned(device, Type::u32, 12);
  program.run("save_struct", {{1}}, cl_uchar{0xa5}, mixed, cl_ushort{0xbeef}, out);
  expect_values("struct", out,
                {0xa5, mixed.small, mixed.word, mixed.shorts[0], mixed.shorts[1], mixed.shorts[2],
                 mixed.aligned[0], mixed.aligned[1], mixed.aligned[2], mixed.aligned[3], mixed.last, 0xbeef});
}

}  // namespace
}  // namespace clexact
