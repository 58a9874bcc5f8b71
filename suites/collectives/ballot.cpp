// OpenCL C, "Built-in Sub-Group Ballot Functions".

#include <bitset>

#include "suites/collectives/sub_group.h"

namespace clexact {
namespace {

// A uint4, as the ballot functions see it.
using Ballot = std::bitset<128>;

Ballot ballot_of(std::span<const Bits> lanes) {
  Ballot ballot;
  for (std::size_t lane = 0; lane < 4; ++lane) ballot |= Ballot(lanes[lane] & 0xffffffff) << 32 * lane;
  return ballot;
}

Ballot ids_below(std::size_t id) {
  return ~(~Ballot() << id);
}

Bits lane_of(const Ballot& ballot, const Team& team) {
  return (ballot >> 32 * team.lane & Ballot(0xffffffff)).to_ullong();
}

// The lowest or highest id in a ballot, among those that a sub-group can have. It is undefined unless one
// that this sub-group does have is there.
std::optional<Bits> find_id(const Ballot& ballot, const Team& team, bool highest) {
  if ((ballot & ids_below(team.size())).none()) return std::nullopt;
  std::optional<Bits> found;
  for (std::size_t id = 0; id < team.max_size && (highest || !found); ++id) {
    if (ballot[id]) found = id;
  }
  return found;
}

Values bitfields(Random& random, Type type, std::size_t count, std::size_t variant) {
  return tabulate(count, [&](std::size_t) {
    Bits bits = random.bits(type);
    for (std::size_t thinning = 0; thinning < variant % 3; ++thinning) bits &= random.bits(type);
    return bits;
  });
}

// Each takes and gives a uint4; a scalar result fills all four lanes.
void add_ballots(Cases& cases) {
  using Answer = std::optional<Bits> (*)(const Team&, std::size_t id, const Ballot& x);
  const auto add = [&](const std::string& name, const char* rest, const Inputs& inputs, Answer answer,
                       Spread spread = Spread::sub_group) {
    const Model model = for_each_member([=](const Team& team, std::size_t id) {
      const bool fits = std::max(team.max_size, team.size()) <= Ballot().size();
      const std::optional<Bits> bits = fits ? answer(team, id, ballot_of(team.members[id].x)) : std::nullopt;
      return bits ? Accepted::exactly(*bits) : Accepted{};
    });
    add_function(cases,
                 {name,
                  "ballot",
                  {.call = name + rest, .inputs = inputs, .model = model, .argument = spread, .width = 4},
                  {Type::u32}});
  };
  using Result = std::optional<Bits>;
  add("sub_group_inverse_ballot", "((uint4)(argument, ~argument, argument >> 1, argument << 1)) != 0",
      bitfields, [](auto& team, auto id, auto&) -> Result {
        const Bits word = team.members[id].argument;
        return ballot_of(std::array{word, ~word, word >> 1, word << 1})[id];
      });
  add(
      "sub_group_ballot_bit_extract", "(x, argument % get_sub_group_size()) != 0", bitfields,
      [](auto& team, auto id, auto& x) -> Result { return x[team.members[id].argument % team.size()]; },
      Spread::work_item);
  add("sub_group_ballot_bit_count", "(x)", bitfields,
      [](auto& team, auto, auto& x) -> Result { return (x & ids_below(team.max_size)).count(); });
  add("sub_group_ballot_inclusive_scan", "(x)", bitfields,
      [](auto&, auto id, auto& x) -> Result { return (x & ids_below(id + 1)).count(); });
  add("sub_group_ballot_exclusive_scan", "(x)", bitfields,
      [](auto&, auto id, auto& x) -> Result { return (x & ids_below(id)).count(); });
  add("sub_group_ballot_find_lsb", "(x)", bitfields,
      [](auto& team, auto, auto& x) { return find_id(x, team, false); });
  add("sub_group_ballot_find_msb", "(x)", bitfields,
      [](auto& team, auto, auto& x) { return find_id(x, team, true); });
  add("get_sub_group_eq_mask", "()", bitfields,
      [](auto& team, auto id, auto&) -> Result { return lane_of(Ballot(1) << id, team); });
  add("get_sub_group_lt_mask", "()", bitfields,
      [](auto& team, auto id, auto&) -> Result { return lane_of(ids_below(id), team); });
  add("get_sub_group_le_mask", "()", bitfields,
      [](auto& team, auto id, auto&) -> Result { return lane_of(ids_below(id + 1), team); });
  add("get_sub_group_gt_mask", "()", bitfields, [](auto& team, auto id, auto&) -> Result {
    return lane_of(ids_below(team.max_size) & ~ids_below(id + 1), team);
  });
  add("get_sub_group_ge_mask", "()", bitfields, [](auto& team, auto id, auto&) -> Result {
    return lane_of(ids_below(team.max_size) & ~ids_below(id), team);
  });
  add("sub_group_ballot", "(x.x)", predicates, [](auto& team, auto, auto&) -> Result {
    Ballot votes;
    for (std::size_t id = 0; id < team.size(); ++id)
      votes[id] = team.members[id].is_active && team.members[id].x[0] != 0;
    return lane_of(votes, team);
  });
}

const Suite suite(add_ballots);

}  // namespace
}  // namespace clexact
