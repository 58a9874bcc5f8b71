// What atomics and fences promise about other memory. No work-item waits for another, and no test demands
// that a particular interleaving occurs: each only forbids outcomes. See the API's "Memory Ordering Rules".

#include <algorithm>
#include <numeric>

#include "fixtures/features/fixture.h"

namespace clexact {
namespace {

constexpr std::size_t largest_group = 64;
constexpr Bits not_seen = 0xffffffff;
constexpr std::size_t distance = 33;  // from a message's sender: often another sub-group or work-group

// Judges what one set of peers put out, given what they were given.
using Judge = void (*)(const Values& in, const Values& out, std::size_t group_size);

// An output holds the message of the racing look in its low half, and that of the ordered look in its high
// half.
void judge_message(const Values& in, const Values& out, std::size_t group_size) {
  for (std::size_t me = 0; me < in.size(); ++me) {
    const Bits sent = in[(me + in.size() - distance % in.size()) % in.size()];
    const Bits racing = out[me] & 0xffff;
    expect_that("message", racing == (not_seen & 0xffff) || racing == sent,
                "whoever sees a flag sees its message");
    expect_equal("message_after_barrier", out[me] >> 16, in[me - me % group_size + (me + 1) % group_size]);
  }
}

void judge_last_one_out(const Values& in, const Values& out, std::size_t /*group_size*/) {
  Values sums = out;
  std::erase(sums, not_seen);
  expect_values("sum", sums, {std::accumulate(in.begin(), in.end(), Bits{0})});
}

void judge_try_lock(const Values& /*in*/, const Values& out, std::size_t /*group_size*/) {
  Values numbers = out;
  std::erase(numbers, not_seen);
  std::ranges::sort(numbers);
  expect_values("numbers", numbers, tabulate(std::max<std::size_t>(numbers.size(), 1), std::identity()));
}

void judge_store_buffering(const Values& /*in*/, const Values& out, std::size_t /*group_size*/) {
  for (std::size_t me = 0; me < out.size(); ++me) {
    expect_that("pair", (out[me] | out[out.size() - 1 - me]) == 1, "one of a pair sees the other's flag");
  }
}

struct Place {
  std::string name;
  std::string macro;
};

const std::array<Place, 3> places = {
    {{"local", "IN_LOCAL"}, {"global", "IN_GLOBAL"}, {"device", "ACROSS_GROUPS"}}};

void run_litmus(const Device& device, Source source, const Place& place, Judge judge) {
  source.files.insert(source.files.begin(), "atomics/ordering.clh");
  source.macros.insert({{place.macro, ""},
                        {"GROUP", std::to_string(largest_group)},
                        {"NOT_SEEN", fmt::format("{:#x}", not_seen)},
                        {"DISTANCE", std::to_string(distance)}});
  Program program(device, source);
  const std::size_t group = program.group_size("litmus", largest_group);
  const std::size_t items = group * (is_smoke() ? 4 : 256);
  const std::size_t peers = place.name == "device" ? items : group;
  Random random;
  for (int launch = 0; launch < (is_smoke() ? 1 : 8); ++launch) {
    const Values in = tabulate(items, [&](std::size_t) { return 1 + random.below(0xfffe); });
    const Array out = Array::poisoned(device, Type::u32, items);
    program.run("litmus", {{items}, {group}}, Array(device, Type::u32, in),
                Array(device, Type::u32, Values(items, 0)), Array(device, Type::u32, Values(items, 0)), out);
    const Values seen = out.read();
    for (std::size_t first = 0; first < items; first += peers)
      judge(slice(in, first, peers), slice(seen, first, peers), group);
  }
}

// The order lies either in the atomic operations or in fences beside relaxed ones.
struct Strength {
  std::string name;
  bool is_seq_cst;
  bool uses_fences;

  std::map<std::string, std::string> macros() const {
    const auto order = [&](const char* name) {
      return fmt::format("memory_order_{}", is_seq_cst ? "seq_cst" : name);
    };
    const auto own = [&](const char* name) { return uses_fences ? "memory_order_relaxed" : order(name); };
    return {{"RELEASE", own("release")},
            {"ACQUIRE", own("acquire")},
            {"BOTH", own("acq_rel")},
            {"FENCE_RELEASE", order("release")},
            {"FENCE_ACQUIRE", order("acquire")},
            {"FENCE(order)", uses_fences ? "atomic_work_item_fence(MEMORY, order, SCOPE)" : ""}};
  }

  // Acquire and release fences are not optional.
  Needs needs(const Place& place) const {
    Needs needs{{Feature::c11_atomics}};
    if (is_seq_cst) needs.features.push_back(Feature::order_seq_cst);
    if (!is_seq_cst && !uses_fences) needs.features.push_back(Feature::order_acq_rel);
    if (place.name == "device") needs.features.push_back(Feature::scope_device);
    return needs;
  }
};

const std::array<Strength, 4> strengths = {{{"acq_rel", false, false},
                                            {"seq_cst", true, false},
                                            {"fence", false, true},
                                            {"fence_seq_cst", true, true}}};

void add_litmus(Cases& cases, const std::string& name, Judge judge) {
  for (const Strength& strength : strengths) {
    if (name == "store_buffering" && !strength.is_seq_cst) continue;
    for (const Place& place : places) {
      cases.push_back(
          {"Atomics", fmt::format("{}_{}_{}", name, strength.name, place.name),
           [=, &strength, &place](Device& device) {
             if (!should_run(device, strength.needs(place))) return;
             run_litmus(device,
                        {.files = {"atomics/" + name + ".cl"}, .macros = strength.macros(), .modern = true},
                        place, judge);
           },
           place.name == "global" && name == "last_one_out" ? Tier::smoke : Tier::quick});
    }
  }
}

void add_legacy_fences(Cases& cases, const std::string& write, const std::string& read) {
  cases.push_back({"Atomics", write == read ? write : "read_and_write_mem_fence", [=](Device& device) {
                     for (const Place& place : {places[0], places[1]}) {
                       run_litmus(device,
                                  {.files = {"atomics/legacy_fences.cl"},
                                   .macros = {{"WRITE_FENCE", write}, {"READ_FENCE", read}}},
                                  place, judge_last_one_out);
                     }
                   }});
}

const Suite suite([](Cases& cases) {
  add_litmus(cases, "message", judge_message);
  add_litmus(cases, "last_one_out", judge_last_one_out);
  add_litmus(cases, "try_lock", judge_try_lock);
  add_litmus(cases, "store_buffering", judge_store_buffering);
  add_legacy_fences(cases, "mem_fence", "mem_fence");
  add_legacy_fences(cases, "write_mem_fence", "read_mem_fence");
});

void hammer(const Device& device, const std::string& type, const std::string& add_one, bool modern) {
  Program program(
      device,
      {.files = {"atomics/hammer.cl"}, .macros = {{"ATOMIC", type}, {"ADD_ONE", add_one}}, .modern = modern});
  const std::size_t items = is_smoke() ? 256 : 16384;
  const cl_uint repeats = is_smoke() ? 4 : 128;
  const Array counter(device, Type::u32, {0});
  program.run("hammer", {{items}, {program.group_size("hammer", 16)}}, counter, repeats);
  expect_values("counter", counter, {items * repeats});
}

CLEXACT_CASE(Atomics, lost_updates_legacy) {
  hammer(device, "uint", "atomic_inc(counter)", false);
}

CLEXACT_CASE(Atomics, lost_updates) {
  if (!should_run(device, Needs{{Feature::c11_atomics, Feature::scope_device}})) return;
  hammer(device, "atomic_uint",
         "atomic_fetch_add_explicit(counter, 1, memory_order_relaxed, memory_scope_device)", true);
}

CLEXACT_CASE(Atomics, atomic_init) {
  if (!should_run(device, Feature::c11_atomics)) return;
  Program program(device, {.files = {"atomics/init.cl"}, .modern = true});
  const std::size_t group = program.group_size("initialise", 16);
  const Values in = Random().values(Type::u32, 4 * group);
  const Array in_global = Array::poisoned(device, Type::u32, in.size());
  const Array out = Array::poisoned(device, Type::u32, in.size());
  program.run("initialise", {{in.size()}, {group}}, Array(device, Type::u32, in), in_global, out);
  expect_values("global", in_global, in);
  expect_values("local", out, tabulate(in.size(), [&](std::size_t i) { return in[i / group]; }));
}

}  // namespace
}  // namespace clexact
