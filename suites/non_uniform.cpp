// Ranges that their work-group size does not divide: the API's "Executing Kernels", and OpenCL C's
// "Work-Item Functions". The collectives in partial groups are under suites/collectives/.

#include <numeric>

#include "fixtures/features/fixture.h"
#include "fixtures/features/work_item_ids.h"

namespace clexact {
namespace {

Program partial_groups(const Device& device, bool modern, const std::string& options = "",
                       const std::string& attribute = "") {
  Source source =
      with_work_item_ids({.files = {"work_items/partial_groups.cl"}, .modern = modern, .options = options});
  source.macros["ATTRIBUTE"] = attribute;
  return {device, source};
}

// Small enough for any real device, but one that cannot have a size skips that range.
void test_ids(const Device& device, Program program, const std::vector<Range>& ranges) {
  for (const Range& range : ranges) {
    if (!program.fits("ids", range.local)) continue;
    const Array out = id_array(device, range);
    program.run("ids", range, out);
    expect_ids(range, out.read());
  }
  if (current_test().findings.checked == 0) skip_test("the device's work-groups are too small");
}

void test_barrier(const Device& device, const std::vector<Range>& ranges) {
  Program program = partial_groups(device, true);
  for (const Range& range : ranges) {
    if (!program.fits("mirror", range.local)) continue;
    const std::size_t items = volume(range.global);
    const std::size_t stride = volume(range.local);
    const std::vector<Sizes> groups = work_groups(range);
    const Values in = Random().values(Type::u32, items);
    const Array out = Array::poisoned(device, Type::u32, 3 * items);
    program.run("mirror", range, Array(device, Type::u32, in), cl::Local(stride * sizeof(cl_uint)),
                Array::poisoned(device, Type::u32, groups.size() * stride), static_cast<cl_uint>(stride),
                out);
    Values mirrored(items);
    Values counts(items);
    for (const Sizes& group : groups) {
      for (std::size_t i = 0; i < group.size(); ++i) {
        mirrored[group[i]] = in[group[group.size() - 1 - i]];
        counts[group[i]] = group.size();
      }
    }
    const Values seen = out.read();
    expect_values("local", slice(seen, 0, items), mirrored);
    expect_values("global", slice(seen, items, items), mirrored);
    expect_values("count", slice(seen, 2 * items, items), counts);
  }
  if (current_test().findings.checked == 0) skip_test("the device's work-groups are too small");
}

// A remainder of one, of all but one, a range smaller than one group, and only some dimensions uneven.
const std::array<std::vector<Range>, 3> uneven_ranges = {{
    {{{33}, {16}}, {{47}, {16}, {1000}}, {{5}, {16}, {3}}, {{200}, {67}}},
    {{{9, 11}, {4, 3}}, {{8, 7}, {4, 3}, {5, 70000}}, {{7, 6}, {4, 3}, {1, 0}}, {{3, 2}, {4, 3}}},
    {{{7, 5, 9}, {3, 2, 4}},
     {{6, 4, 7}, {3, 2, 4}, {2, 9, 4}},
     {{6, 3, 8}, {3, 2, 4}},
     {{1, 1, 1}, {3, 2, 4}, {7, 7, 7}}},
}};

const Suite suite([](Cases& cases) {
  for (std::size_t d = 0; d < uneven_ranges.size(); ++d) {
    cases.push_back({"NonUniform", fmt::format("ids_{}d", d + 1), [=](Device& device) {
                       if (!should_run(device, Feature::non_uniform)) return;
                       test_ids(device, partial_groups(device, true), uneven_ranges.at(d));
                     }});
  }
});

CLEXACT_CASE(NonUniform, required_size) {
  if (!should_run(device, Feature::non_uniform)) return;
  test_ids(device, partial_groups(device, true, "", "__attribute__((reqd_work_group_size(4, 3, 1)))"),
           uneven_ranges[1]);
}

CLEXACT_CASE(NonUniform, barrier) {
  if (!should_run(device, Feature::non_uniform)) return;
  test_barrier(device, {uneven_ranges[0][3], uneven_ranges[0][2], uneven_ranges[1][0], uneven_ranges[2][0]});
}

// The same kernels on every device, as a control.
// Groups of one wave or warp often take a short cut.
std::vector<Range> even_ranges() {
  std::vector<Range> ranges = {{{6, 4, 8}, {3, 2, 4}, {2, 9, 4}}};
  if (is_smoke()) return ranges;
  for (const std::size_t size : {1U, 32U, 64U, 256U, 1024U})
    ranges.push_back({{3 * size}, {size}, {size + 1}});
  ranges.push_back({{32, 48}, {16, 16}});
  return ranges;
}

CLEXACT_CASE(NonUniform, uniform_ids) {
  test_ids(device, partial_groups(device, true), even_ranges());
}

CLEXACT_CASE(NonUniform, uniform_barrier) {
  test_barrier(device, even_ranges());
}

// `right` gives a work-item's result from its group's number, its group's values and its place among them.
void test_control_flow(
    const Device& device, const std::string& kernel,
    const std::function<std::optional<Bits>(std::size_t, const Values&, std::size_t)>& right) {
  Program program(device, {.files = {"work_items/barriers.cl"}});
  for (const std::size_t wanted : {37U, 256U}) {
    const std::size_t size = program.group_size(kernel, wanted);
    const Values in = Random().values(Type::u32, 3 * size);
    const Array out = Array::poisoned(device, Type::u32, in.size());
    program.run(kernel, {{in.size()}, {size}}, Array(device, Type::u32, in),
                cl::Local(size * sizeof(cl_uint)), out);
    expect_values("results", out, tabulate(in.size(), [&](std::size_t i) {
                    const Values group = slice(in, i - i % size, size);
                    return right(i / size, group, i % size).value_or(out.initial()[i]) & all_ones(Type::u32);
                  }));
  }
}

CLEXACT_CASE(NonUniform, uniform_barrier_in_loop) {
  test_control_flow(device, "in_loop", [](std::size_t, const Values& in, std::size_t item) {
    return std::accumulate(in.data(), in.data() + item + 1, Bits{0});
  });
}

CLEXACT_CASE(NonUniform, uniform_barrier_in_branch) {
  test_control_flow(device, "in_branch", [](std::size_t group, const Values& in, std::size_t item) {
    return group == 0 ? std::nullopt : std::optional(group == 1 ? in[in.size() - 1 - item] : ~in[item]);
  });
}

// Ids pass 2^24 in the first dimension, and groups pass 2^16 in each.
void test_long_ranges(const Device& device) {
  Program program(device, {.files = {"work_items/long_range.cl"}});
  constexpr cl_uint step = 1021;
  for (cl_uint d = 0; d < 3; ++d) {
    const std::size_t size = d == 0 ? program.group_size("sample_ids", 256) : 1;
    const std::size_t groups = 70001;
    Range range = {Sizes(d + 1, 1), Sizes(d + 1, 1)};
    range.global[d] = groups * size;
    range.local[d] = size;
    const std::size_t samples = (range.global[d] - 1) / step + 1;
    const Array out = Array::poisoned(device, Type::u32, 4 * samples);
    program.run("sample_ids", range, d, step, out);
    expect_values(fmt::format("dimension {}", d), out, tabulate(4 * samples, [&](std::size_t i) {
                    const std::size_t id = i / 4 * step;
                    return std::array{id, id / size, id % size, groups}[i % 4];
                  }));
  }
}

const Suite long_ranges([](Cases& cases) {
  cases.push_back({"NonUniform", "uniform_long_ranges", test_long_ranges, Tier::quick});
});

CLEXACT_CASE(NonUniform, uniform_absent_dimension) {
  Program program(device, {.files = {"work_items/absent_dimension.cl"}});
  for (const cl_uint dimension : {1U, 2U, 3U}) {
    const Array sizes = Array::poisoned(device, Type::u32, 3);
    const Array ids = Array::poisoned(device, Type::u32, 4);
    program.run("ask", {Sizes(dimension, 4), Sizes(dimension, 1)}, dimension, sizes, ids);
    expect_values(fmt::format("sizes of dimension {}", dimension), sizes, {1, 1, 1});
    expect_values(fmt::format("ids of dimension {}", dimension), ids, {0, 0, 0, 0});
  }
}

// Where groups must be uniform, an uneven range is refused, and a size that the driver chooses divides the
// range.
void test_refusal(const Device& device, Program program) {
  const Range uneven = {{9, 4}, {2, 1}};
  if (!program.fits("ids", uneven.local)) return skip_test("the device's work-groups are too small");
  const Array out = id_array(device, uneven);
  cl_int status = CL_SUCCESS;
  try {
    program.run("ids", uneven, out);
  } catch (const cl::Error& error) {
    status = error.err();
  }
  expect_status("uneven", status, CL_INVALID_WORK_GROUP_SIZE);

  const Range open = {{2062}};  // twice a prime
  const Array chosen = id_array(device, open);
  program.run("ids", open, chosen);
  const Values ids = chosen.read();
  const std::size_t size = first_local_size(ids);
  const bool divides = size != 0 && open.global[0] % size == 0;
  expect_that("chosen_size", divides, "the size that the driver chooses divides the range");
  if (divides) expect_ids({open.global, {size}}, ids);
}

CLEXACT_CASE(NonUniform, refused_in_opencl_c_1) {
  test_refusal(device, partial_groups(device, false, device.claims().version >= 120 ? "-cl-std=CL1.2" : ""));
}

CLEXACT_CASE(NonUniform, refused_by_option) {
  if (has_version(device, 200))
    test_refusal(device, partial_groups(device, true, "-cl-uniform-work-group-size"));
}

CLEXACT_CASE(NonUniform, refused_when_absent) {
  if (lacks(device, Feature::non_uniform)) test_refusal(device, partial_groups(device, true));
}

}  // namespace
}  // namespace clexact
