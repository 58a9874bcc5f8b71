#include "suites/collectives/collective.h"

#include <algorithm>

#include "fixtures/repro/recording.h"

namespace clexact {
namespace {

constexpr std::size_t rounds = 6;
constexpr std::size_t place_fields = 3;

const char* slot_macro(Spread spread) {
  constexpr std::array names = {"BY_WORK_GROUP", "BY_SUB_GROUP", "BY_WORK_ITEM"};
  return names.at(static_cast<std::size_t>(spread));
}

Source source_of(const Collective& collective, Type type) {
  const int width = collective.width;
  Source source{.files = {"work_items/linear.clh", "collectives/collective.cl"},
                .macros = collective.macros,
                .types = {type},
                .modern = true};
  source.macros.insert(
      {{"T", type_name(type)},
       {"VECTOR", type_name(type, width)},
       {"LOAD(i, p)", width == 1 ? "(p)[i]" : fmt::format("vload{}(i, p)", width)},
       {"STORE(v, i, p)", width == 1 ? "(p)[i] = (v)" : fmt::format("vstore{}(v, i, p)", width)},
       {"CALL", collective.call},
       {"BRANCH_SLOT", slot_macro(collective.branch)},
       {"ARGUMENT_SLOT", slot_macro(collective.argument)}});
  if (collective.in_sub_groups) source.macros["IN_SUB_GROUPS"] = "";
  return source;
}

std::string describe(const Accepted& accepted) {
  if (accepted.low == accepted.high) return fmt::format("{:#x}", accepted.low);
  return fmt::format("from {:#x} to {:#x}", accepted.low, accepted.high);
}

// One launch of a collective's kernel.
class Launch {
 public:
  Launch(const Device& device, const Collective& collective, Type type, Range range, bool true_is_one)
      : device_(device),
        collective_(collective),
        type_(type),
        range_(std::move(range)),
        groups_(work_groups(range_)),
        items_(volume(range_.global)),
        slots_(volume(range_.local)),
        lanes_(static_cast<std::size_t>(collective.width)),
        true_is_one_(true_is_one) {}

  void run(Program& program, Random& random) {
    choose_inputs(random);
    const Array out = Array::poisoned(device_, type_, in_.size());
    const Array places = Array::poisoned(device_, Type::u32, items_ * place_fields);
    program.run("collective", range_, Array(device_, type_, in_), Array(device_, Type::u32, branches_),
                Array(device_, Type::u32, arguments_), static_cast<cl_uint>(slots_),
                static_cast<cl_uint>(rounds), out, places);
    untouched_ = out.initial();
    out_ = out.read();
    if (collective_.in_sub_groups) places_ = places.read();
  }

  void judge() const {
    for (std::size_t group = 0; group < groups_.size(); ++group) {
      const Sizes& items = groups_[group];
      for (const Sizes& team : collective_.in_sub_groups ? sub_groups_of(items, places_, place_fields)
                                                         : std::vector<Sizes>{items}) {
        for (std::size_t round = 0; round < rounds; ++round) judge_team(round, group, team);
      }
    }
  }

 private:
  void choose_inputs(Random& random) {
    in_.resize(rounds * items_ * lanes_);
    for (std::size_t round = 0; round < rounds; ++round) {
      for (std::size_t group = 0; group < groups_.size(); ++group) {
        const Sizes& items = groups_[group];
        const Values values = collective_.inputs(random, type_, items.size() * lanes_, round + group);
        for (std::size_t i = 0; i < values.size(); ++i)
          in_[at(round, items[i / lanes_]) + i % lanes_] = values[i];
      }
    }
    if (true_is_one_) std::ranges::replace_if(in_, std::identity(), 1);
    const std::size_t choices = rounds * groups_.size() * slots_;
    arguments_ = random.values(Type::u32, choices);
    // Whole work-groups take turns to stay out, so that every variant of the inputs is used.
    branches_ = tabulate(choices, [&](std::size_t i) {
      const std::size_t round = i / slots_ / groups_.size();
      const std::size_t group = i / slots_ % groups_.size();
      return collective_.branch == Spread::work_group ? (round + 2 * group) % 5 != 1 : random.below(3) != 0;
    });
  }

  std::size_t at(std::size_t round, std::size_t item) const { return (round * items_ + item) * lanes_; }

  Bits choice(const Values& table, Spread spread, std::size_t round, std::size_t group,
              std::size_t item) const {
    std::size_t slot = 0;
    if (spread == Spread::sub_group) slot = places_[item * place_fields];
    if (spread == Spread::work_item) {
      slot =
          static_cast<std::size_t>(std::ranges::lower_bound(groups_[group], item) - groups_[group].begin());
    }
    return table[(round * groups_.size() + group) * slots_ + slot];
  }

  void judge_team(std::size_t round, std::size_t group, const Sizes& items) const {
    const bool rounds_to_nearest = (device_.claims().fp_config(type_) & CL_FP_ROUND_TO_NEAREST) != 0 ||
                                   !device_.claims().has_type(type_);
    Team team{type_, rounds_to_nearest ? Rounding::rte : Rounding::rtz,
              collective_.in_sub_groups ? places_[items[0] * place_fields + 2] : items.size()};
    for (const std::size_t item : items) {
      team.members.push_back({{&in_[at(round, item)], lanes_},
                              choice(arguments_, collective_.argument, round, group, item),
                              round == 0 || choice(branches_, collective_.branch, round, group, item) != 0});
    }
    const std::string path = round == 0 ? "straight" : "branch";
    const Site site = {true_is_one_ ? path + " with 0 and 1" : path, lanes_ == 1 ? 0 : collective_.width};
    for (team.lane = 0; team.lane < lanes_; ++team.lane) {
      const std::vector<Accepted> results = collective_.model(team);
      for (std::size_t member = 0; member < items.size(); ++member) {
        const std::size_t index = at(round, items[member]) + team.lane;
        const bool is_active = team.members[member].is_active;
        const Accepted accepted = is_active ? results[member] : Accepted::exactly(untouched_[index]);
        if (accepted.kind == Accepted::Kind::anything || (!is_active && out_[index] == accepted.low))
          continue;
        // In a sub-group, what is right depends on how the driver forms them.
        const bool is_fixed = accepted.kind == Accepted::Kind::bits && !collective_.in_sub_groups;
        with_right_value(out_, index, is_fixed ? accepted.low : out_[index], [&] {
          judge_result(site, accepted.admits(type_, out_[index]), [&] {
            return fmt::format("{}member {} of {} got {:#x}, not {}, in group {} of {}",
                               is_active ? "" : "inactive ", member, items.size(), out_[index],
                               describe(accepted), group, describe(range_));
          });
        });
      }
    }
  }

  const Device& device_;
  const Collective& collective_;
  Type type_;
  Range range_;
  std::vector<Sizes> groups_;
  std::size_t items_;
  std::size_t slots_;
  std::size_t lanes_;
  bool true_is_one_;
  Values in_, branches_, arguments_;
  Values untouched_, out_, places_;
};

}  // namespace

void test_collective(const Device& device, const Collective& collective, Type type, bool non_uniform) {
  Program program(device, source_of(collective, type));
  Random random;
  for (const Sizes& shape : group_shapes(program, "collective")) {
    for (const bool true_is_one : {false, true}) {
      if (true_is_one && !collective.takes_predicates) continue;
      Launch launch(device, collective, type, range_of(shape, non_uniform), true_is_one);
      launch.run(program, random);
      launch.judge();
    }
  }
}

std::vector<Sizes> group_shapes(Program& program, const std::string& kernel) {
  const std::size_t largest = program.group_size(kernel);
  const Tier tier = current_test().settings.tier;
  std::vector<Sizes> shapes = {{std::min<std::size_t>(37, largest)}};
  if (tier >= Tier::quick) shapes.insert(shapes.end(), {{64}, {7, 5}, {3, 5, 3}, {largest}});
  if (tier == Tier::full) {
    shapes.insert(shapes.end(),
                  {{1}, {2}, {32}, {1, 9}, {16, 16}, {4, 4, 4}, {std::max<std::size_t>(largest - 1, 1)}});
  }
  std::erase_if(shapes, [&](const Sizes& shape) { return !program.fits(kernel, shape); });
  return shapes;
}

Range range_of(const Sizes& shape, bool non_uniform) {
  Range range{.global = shape, .local = shape};
  range.global.back() *= volume(shape) > 256 ? 2 : 3;
  for (std::size_t d = 0; non_uniform && d < shape.size(); ++d) range.global[d] += shape[d] / 2;
  return range;
}

std::vector<Sizes> sub_groups_of(const Sizes& group, const Values& places, std::size_t fields) {
  std::vector<std::array<std::size_t, 3>> sorted;
  for (const std::size_t item : group)
    sorted.push_back({places[item * fields], places[item * fields + 1], item});
  std::ranges::sort(sorted);
  std::vector<Sizes> sub_groups;
  for (const auto& [sub_group, member, item] : sorted) {
    if (member == 0) sub_groups.emplace_back();
    if (sub_groups.empty() || sub_group != sub_groups.size() - 1 || member != sub_groups.back().size()) {
      record_wrong("sub_group_ids",
                   fmt::format("ids have gaps or repeats at {} of sub-group {}", member, sub_group));
      return {};
    }
    sub_groups.back().push_back(item);
  }
  return sub_groups;
}

}  // namespace clexact
