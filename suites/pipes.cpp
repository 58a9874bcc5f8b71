// OpenCL C, "Pipe Functions", and the API's "Pipes". A pipe's reader starts only when its writer has ended.

#include <algorithm>

#include "fixtures/features/fixture.h"

namespace clexact {
namespace {

const Range one_item = {{1}, {1}};
constexpr Bits negative = 0xffffffff;

cl::Pipe make_pipe(const Device& device, std::size_t packet_size, std::size_t packets) {
  require_entry_point(device, 200, "clCreatePipe");
  return {device.context(), static_cast<cl_uint>(packet_size), static_cast<cl_uint>(packets)};
}

Source source_of(const std::string& packet, const std::vector<std::string>& more_files = {}) {
  Source source{
      .files = {"work_items/linear.clh", "pipes/packets.cl"}, .macros = {{"PACKET", packet}}, .modern = true};
  source.files.insert(source.files.end(), more_files.begin(), more_files.end());
  return source;
}

// One work-item makes `calls` calls, of which the first `successes` must succeed and the rest fail.
void move_in_order(const Device& device, Program& program, const char* kernel, const cl::Pipe& pipe,
                   const Array& packets, std::size_t calls, std::size_t successes) {
  const Array statuses = Array::poisoned(device, Type::i32, calls);
  program.run(kernel, one_item, pipe, packets, static_cast<cl_uint>(calls), statuses);
  expect_values(kernel, statuses,
                tabulate(calls, [&](std::size_t i) { return i < successes ? 0 : negative; }));
}

// `is_padding` takes the position of a lane in its packet.
void test_packets(const Device& device, const std::string& packet, Type lane, std::size_t lanes,
                  const std::function<bool(std::size_t)>& is_padding) {
  constexpr std::size_t count = 37;
  Source source = source_of(packet);
  source.types = {lane};
  Program program(device, source);
  const cl::Pipe pipe = make_pipe(device, lanes * size_of(lane), count);
  const Values in = Random().awkward_values(lane, count * lanes);
  const Array out = Array::poisoned(device, lane, in.size());
  move_in_order(device, program, "fill", pipe, Array(device, lane, in), count, count);
  move_in_order(device, program, "drain", pipe, out, count, count);
  const Values seen = out.read();
  expect_values(packet,
                tabulate(in.size(), [&](std::size_t i) { return is_padding(i % lanes) ? in[i] : seen[i]; }),
                in);
}

void test_type(const Device& device, Type type) {
  if (!should_run(device, Needs{{Feature::pipes}, {type}})) return;
  for (const int width : selected_widths({all_widths.begin(), all_widths.end()})) {
    test_packets(device, type_name(type, width), type, static_cast<std::size_t>(width == 3 ? 4 : width),
                 [=](std::size_t lane) { return lane >= static_cast<std::size_t>(width); });
  }
}

CLEXACT_CASE(Pipes, struct_packets) {
  if (!should_run(device, Feature::pipes)) return;
  test_packets(device, "Mixed", Type::u8, 32,
               [](std::size_t byte) { return (byte > 0 && byte < 4) || byte / 2 == 7; });
  test_packets(device, "Large", Type::u32, 256, [](std::size_t) { return false; });
}

CLEXACT_CASE(Pipes, creation) {
  if (!should_run(device, Feature::pipes)) return;
  const cl::Pipe pipe = make_pipe(device, 12, 345);
  expect_equal("CL_PIPE_PACKET_SIZE", pipe.getInfo<CL_PIPE_PACKET_SIZE>(), 12);
  expect_equal("CL_PIPE_MAX_PACKETS", pipe.getInfo<CL_PIPE_MAX_PACKETS>(), 345);
  expect_equal("CL_MEM_TYPE", cl::Memory(pipe(), true).getInfo<CL_MEM_TYPE>(), CL_MEM_OBJECT_PIPE);
  const auto expect_creation = [&](const char* site, cl_mem_flags flags, cl_uint size, cl_uint packets,
                                   cl_int expected) {
    cl_int status = CL_SUCCESS;
    const cl::Memory made(clCreatePipe(device.context()(), flags, size, packets, nullptr, &status), false);
    expect_status(site, status, expected);
  };
  const auto largest = static_cast<cl_uint>(query_number(device, CL_DEVICE_PIPE_MAX_PACKET_SIZE));
  expect_creation("default_flags", 0, 4, 1, CL_SUCCESS);
  expect_creation("largest_packet", 0, std::min(largest, 1U << 20), 1, CL_SUCCESS);
  if (largest + 1 != 0) expect_creation("packet_too_large", 0, largest + 1, 1, CL_INVALID_PIPE_SIZE);
  expect_creation("empty_packet", 0, 0, 1, CL_INVALID_PIPE_SIZE);
  expect_creation("no_packets", 0, 4, 0, CL_INVALID_PIPE_SIZE);
  expect_creation("other_flags", CL_MEM_ALLOC_HOST_PTR, 4, 1, CL_INVALID_VALUE);
}

enum class Excess { none, writes, reads, reservations };

// The steps go round the pipe's storage several times, and up to both of its limits or past them.
void test_limits(const Device& device, Excess excess) {
  if (!should_run(device, Feature::pipes)) return;
  constexpr std::size_t capacity = 5;
  Program program(device, source_of("uint", {"pipes/limits.cl"}));
  const cl::Pipe pipe = make_pipe(device, sizeof(cl_uint), capacity);
  Values held;
  const auto ask = [&](const char* kernel, std::size_t available) {
    const Array answers = Array::poisoned(device, Type::u32, 3);
    program.run(kernel, one_item, pipe,
                static_cast<cl_uint>(excess == Excess::reservations ? available + 1 : 0), answers);
    expect_values(kernel, answers, {held.size(), capacity, 0});
  };
  using Pair = std::pair<std::size_t, std::size_t>;
  Random random;
  for (auto [writes, reads] : {Pair{7, 2}, {1, 7}, {3, 1}, {4, 5}, {5, 6}}) {
    const std::size_t room = capacity - held.size();
    if (excess != Excess::writes) writes = std::min(writes, room);
    const Values in = random.values(Type::u32, writes);
    const Values taken = slice(in, 0, std::min(writes, room));
    move_in_order(device, program, "fill", pipe, Array(device, Type::u32, in), writes, taken.size());
    held.insert(held.end(), taken.begin(), taken.end());
    ask("ask_as_writer", capacity - held.size());

    const std::size_t given = std::min(reads, held.size());
    if (excess != Excess::reads) reads = given;
    const Array out = Array::poisoned(device, Type::u32, reads);
    move_in_order(device, program, "drain", pipe, out, reads, given);
    expect_values("order", slice(out.read(), 0, given), slice(held, 0, given));
    held = slice(held, given, held.size() - given);
    ask("ask_as_reader", held.size());
  }
}

CLEXACT_CASE(Pipes, wrap_around) {
  test_limits(device, Excess::none);
}

CLEXACT_CASE(Pipes, full) {
  test_limits(device, Excess::writes);
}

CLEXACT_CASE(Pipes, empty) {
  test_limits(device, Excess::reads);
}

CLEXACT_CASE(Pipes, refused_reservation) {
  test_limits(device, Excess::reservations);
}

// Counts and positions pass 2^16.
CLEXACT_CASE(Pipes, many_packets) {
  if (!should_run(device, Feature::pipes)) return;
  constexpr std::size_t count = 70001;
  Program program(device, source_of("uint", {"pipes/limits.cl"}));
  const cl::Pipe pipe = make_pipe(device, sizeof(cl_uint), count + 2);
  const Values in = Random().values(Type::u32, count);
  move_in_order(device, program, "fill", pipe, Array(device, Type::u32, in), count, count);
  for (const char* kernel : {"ask_as_writer", "ask_as_reader"}) {
    const Array answers = Array::poisoned(device, Type::u32, 3);
    program.run(kernel, one_item, pipe, cl_uint{0}, answers);
    expect_values(kernel, answers, {count, count + 2, 0});
  }
  const Array out = Array::poisoned(device, Type::u32, count);
  move_in_order(device, program, "drain", pipe, out, count, count);
  expect_values("order", out, in);
}

CLEXACT_CASE(Pipes, null_reservation) {
  if (!should_run(device, Feature::pipes)) return;
  const Array is_valid = Array::poisoned(device, Type::u32, 1);
  Program(device, {.files = {"pipes/null_reservation.cl"}, .modern = true}).run("ask", one_item, is_valid);
  expect_values("CLK_NULL_RESERVE_ID", is_valid, {0});
}

struct Sharing {
  std::string prefix;  // of the builtins' names
  const char* owner;
  const char* member;
  const char* members;
  Feature feature = Feature::pipes;
};

const std::array<Sharing, 3> sharings = {{
    {"", "get_global_id(0)", "0", "1"},
    {"work_group_", "get_group_id(0)", "get_local_id(0)", "get_local_size(0)"},
    {"sub_group_", "get_group_id(0) * get_local_size(0) + get_sub_group_id()", "get_sub_group_local_id()",
     "get_sub_group_size()", Feature::sub_groups},
}};

// Many work-items use one end, and one uses the other, which shows the packets' order in the pipe. Each
// reservation must be one run of it; the order of the reservations is the driver's choice.
void test_concurrent(const Device& device, const std::string& direction, const Sharing* sharing) {
  if (!should_run(device, Needs{{Feature::pipes, sharing != nullptr ? sharing->feature : Feature::pipes}}))
    return;
  constexpr std::size_t each = 3;
  Source source = source_of("uint", {"pipes/concurrent.cl"});
  source.macros.insert(
      {{"EACH", std::to_string(each)}, {"ACCESS", direction + "_only"}, {"MOVE", direction + "_pipe"}});
  if (sharing != nullptr) {
    source.macros.insert({{"RESERVE", fmt::format("{}reserve_{}_pipe", sharing->prefix, direction)},
                          {"COMMIT", fmt::format("{}commit_{}_pipe", sharing->prefix, direction)},
                          {"OWNER", sharing->owner},
                          {"MEMBER", sharing->member},
                          {"MEMBERS", sharing->members}});
  }
  Program program(device, source);
  const std::size_t group = program.group_size("move", 37);
  const std::size_t items = group * (is_smoke() ? 4 : 64);
  const std::size_t count = items * each;
  const cl::Pipe pipe = make_pipe(device, sizeof(cl_uint), count);
  const Values sent = tabulate(count, [](std::size_t i) { return 7 * i + 1; });
  const Array in(device, Type::u32, sent);
  const Array out = Array::poisoned(device, Type::u32, count);
  const Array owners = Array::poisoned(device, Type::u32, count);
  const Array indices = Array::poisoned(device, Type::u32, count);
  const Array failures(device, Type::u32, {0});

  const bool writes = direction == "write";
  if (!writes) move_in_order(device, program, "fill", pipe, in, count, count);
  program.run("move", {{items}, {group}}, pipe, writes ? in : out, owners, indices, failures);
  if (writes) move_in_order(device, program, "drain", pipe, out, count, count);
  expect_values("failures", failures, {0});

  const Values received = out.read();
  Values sorted = received;
  std::ranges::sort(sorted);
  expect_values("packets", sorted, sent);
  std::map<Bits, std::size_t> positions;
  for (std::size_t i = 0; i < count; ++i) positions[(writes ? received : sent)[i]] = i;
  const Values owner = owners.read();
  const Values index = indices.read();
  std::map<Bits, std::size_t> starts;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t start = positions[(writes ? sent : received)[i]] - index[i];
    expect_that("reservation", starts.try_emplace(owner[i], start).first->second == start,
                "a reservation's packets lie together, in the order of their indices");
  }
}

const Suite suite([](Cases& cases) {
  for (const Type type : all_types) {
    cases.push_back({"Pipes", subject_of("write_pipe", type),
                     [=](Device& device) { test_type(device, type); }, smoke_if_common(type)});
  }
  for (const std::string direction : {"write", "read"}) {
    cases.push_back({"Pipes", direction + "_pipe_concurrent",
                     [=](Device& device) { test_concurrent(device, direction, nullptr); }});
    for (const Sharing& sharing : sharings) {
      cases.push_back({"Pipes", fmt::format("{}reserve_{}_pipe", sharing.prefix, direction),
                       [=, &sharing](Device& device) { test_concurrent(device, direction, &sharing); }});
    }
  }
});

}  // namespace
}  // namespace clexact
