// OpenCL C, "Sub-Group Functions", with the extensions that it describes.

#include "suites/collectives/sub_group.h"

#include <algorithm>

#include "reference/formats.h"

namespace clexact {
namespace {

Needs needs_of(const SubGroupFunction& function, Type type, bool is_vector) {
  Needs needs{{Feature::sub_groups}, {type}};
  if (!function.extension.empty()) {
    needs.extensions = {"cl_khr_subgroup_" + function.extension};
  } else if (is_vector || (!is_float(type) && info(type).bits < 32)) {
    needs.extensions = {"cl_khr_subgroup_extended_types"};
  }
  return needs;
}

Case case_of(const std::string& subject, const Needs& needs, const Collective& collective, Type type,
             Tier tier) {
  return {"SubGroup", subject,
          [=](Device& device) {
            if (should_run(device, needs)) test_collective(device, collective, type);
          },
          tier};
}

Case vector_case(const SubGroupFunction& function, const Collective& scalar, Type type) {
  return {"SubGroup", subject_of(function.name, type) + "_vector",
          [=, needs = needs_of(function, type, true)](Device& device) {
            if (!should_run(device, needs)) return;
            const std::vector<int> widths = selected_widths({2, 3, 4, 8, 16});
            if (widths.empty()) return skip_unselected_widths();
            Collective collective = scalar;
            for (const int width : widths) {
              collective.width = width;
              test_collective(device, collective, type);
            }
          },
          Tier::quick};
}

void add_folds(Cases& cases, const std::string& prefix, const std::string& extension,
               const std::string& shape, const std::vector<Operator>& operators) {
  for (const Operator& op : operators) {
    const std::string name = fmt::format("{}{}_{}", prefix, shape, op.name);
    SubGroupFunction function = {name, extension, folding(name, shape, op)};
    if (op.is_bitwise()) function.types = {integer_types.begin(), integer_types.end()};
    if (op.is_logical()) function.types = {Type::i32};
    add_function(cases, function);
  }
}

std::size_t first_active(const Team& team) {
  return static_cast<std::size_t>(std::ranges::find(team.members, true, &Member::is_active) -
                                  team.members.begin());
}

void add_moves(Cases& cases) {
  using Source = std::size_t (*)(const Team&, std::size_t id, std::size_t argument);
  const auto add = [&](const std::string& name, const char* extension, const char* rest, Spread spread,
                       Source source) {
    add_function(cases,
                 {name, extension, {name + "(x" + rest + ")", distinct_values, from_member(source), spread}});
  };
  const Source chosen = [](auto& team, auto, auto argument) { return argument % team.size(); };
  const char* in_range = ", argument % get_sub_group_size()";
  const char* below_max = ", argument % get_max_sub_group_size()";

  add("sub_group_broadcast", "", in_range, Spread::sub_group, chosen);
  add("sub_group_non_uniform_broadcast", "ballot", in_range, Spread::sub_group, chosen);
  add("sub_group_broadcast_first", "ballot", "", Spread::sub_group,
      [](auto& team, auto, auto) { return first_active(team); });
  add("sub_group_shuffle", "shuffle", in_range, Spread::work_item, chosen);
  add("sub_group_shuffle_xor", "shuffle", in_range, Spread::work_item,
      [](auto& team, auto id, auto argument) { return id ^ argument % team.size(); });
  add("sub_group_shuffle_up", "shuffle_relative", in_range, Spread::work_item,
      [](auto& team, auto id, auto argument) { return id - argument % team.size(); });
  add("sub_group_shuffle_down", "shuffle_relative", in_range, Spread::work_item,
      [](auto& team, auto id, auto argument) { return id + argument % team.size(); });
  add("sub_group_rotate", "rotate", below_max, Spread::sub_group, [](auto& team, auto id, auto argument) {
    return (id + argument) % std::max<std::size_t>(team.max_size, 1);
  });

  const Model clustered_rotate = from_member([](const Team& team, std::size_t id, std::size_t argument) {
    const std::size_t size = cluster_size(team, argument);
    return id / size * size + (id + argument / 4 % 16) % size;
  });
  add_function(cases,
               {"sub_group_clustered_rotate",
                "rotate",
                {.call = "IN_CLUSTERS(ROTATE)",
                 .inputs = distinct_values,
                 .model = clustered_rotate,
                 .macros = {{"ROTATE(size)", "sub_group_clustered_rotate(x, argument / 4 % 16, size)"}}}});
}

// All the same but for, at times, one bit of one value. Zeros of both signs are equal.
Values nearly_equal(Random& random, Type type, std::size_t count, std::size_t variant) {
  if (is_float(type) && variant % 4 == 3) {
    return tabulate(count, [&](std::size_t) { return random.bits(type) & sign_bit(type); });
  }
  Values values(count, is_float(type) ? random.normal(type) : random.bits(type));
  if (variant % 4 != 0) values[random.below(count)] ^= variant % 4 == 1 ? sign_bit(type) : 1;
  return values;
}

void add_votes(Cases& cases) {
  for (const char* name : {"sub_group_any", "sub_group_all"})
    add_function(cases, {name, "", voting(name), {Type::i32}});
  for (const char* name : {"sub_group_non_uniform_any", "sub_group_non_uniform_all"}) {
    add_function(cases, {name, "non_uniform_vote", voting(name), {Type::i32}});
  }
  const Model elect = for_each_member(
      [](const Team& team, std::size_t id) { return Accepted::exactly(id == first_active(team) ? 1 : 0); });
  add_function(
      cases,
      {"sub_group_elect", "non_uniform_vote", {"sub_group_elect() != 0", predicates, elect}, {Type::i32}});

  const Model all_equal = for_each_member([](const Team& team, std::size_t id) {
    const bool equal = std::ranges::all_of(team.members, [&](const Member& other) {
      return !other.is_active ||
             value_of(team.type, other.x[0]) == value_of(team.type, team.members[id].x[0]);
    });
    return Accepted::exactly(equal ? identity(Fold::mul, team.type) : 0);
  });
  add_function(cases, {"sub_group_non_uniform_all_equal",
                       "non_uniform_vote",
                       {"sub_group_non_uniform_all_equal(x) != 0", nearly_equal, all_equal}});
}

const Suite suite([](Cases& cases) {
  for (const std::string& shape : reduce_and_scans) {
    add_folds(cases, "sub_group_", "", shape, core_operators());
    add_folds(cases, "sub_group_non_uniform_", "non_uniform_arithmetic", shape, extended_operators());
  }
  add_folds(cases, "sub_group_", "clustered_reduce", "clustered_reduce", extended_operators());
  add_moves(cases);
  add_votes(cases);
});

}  // namespace

void add_function(Cases& cases, const SubGroupFunction& function) {
  Collective uniform = function.collective;
  uniform.in_sub_groups = true;
  Collective divergent = uniform;
  divergent.branch = function.extension.empty() ? Spread::sub_group : Spread::work_item;
  const bool only_divergent =
      function.extension.starts_with("non_uniform") || function.extension == "clustered_reduce";

  for (const Type type : function.types) {
    const Needs needs = needs_of(function, type, false);
    const bool has_operand = !function.name.starts_with("get_") && function.name != "sub_group_elect";
    const std::string subject = has_operand ? subject_of(function.name, type) : function.name;
    const bool is_main_type = type == Type::i32 || function.types.size() == 1;
    const Tier tier = is_main_type ? Tier::smoke : Tier::quick;
    cases.push_back(case_of(subject, needs, only_divergent ? divergent : uniform, type, tier));
    if (!only_divergent) {
      cases.push_back(
          case_of(subject + "_divergent", needs, divergent, type, is_main_type ? Tier::quick : Tier::full));
    }
    if (function.name.ends_with("broadcast")) cases.push_back(vector_case(function, uniform, type));
  }
  if (!function.extension.empty()) return;
  cases.push_back({"NonUniform", subject_of(function.name, Type::i32), [=](Device& device) {
                     if (!should_run(device, Needs{{Feature::non_uniform, Feature::sub_groups}})) return;
                     test_collective(device, uniform, Type::i32, true);
                   }});
}

}  // namespace clexact
