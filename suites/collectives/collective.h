#pragma once

#include <functional>
#include <span>

#include "fixtures/features/fixture.h"
#include "reference/reduction.h"

namespace clexact {

// The work-items that share a branch, or an argument.
enum class Spread { work_group, sub_group, work_item };

struct Member {
  std::span<const Bits> x;  // its operand's lanes
  std::size_t argument;
  bool is_active;
};

// A work-group or a sub-group at one call, in the order of local ids.
struct Team {
  Type type;
  Rounding rounding;
  std::size_t max_size;  // get_max_sub_group_size
  std::size_t lane;      // of the result that is wanted
  std::vector<Member> members;

  std::size_t size() const { return members.size(); }
};

// What each member may receive.
using Model = std::function<std::vector<Accepted>(const Team&)>;
// The operands of one work-group. Variants follow one another from group to group and round to round.
using Inputs = std::function<Values(Random&, Type, std::size_t count, std::size_t variant)>;

struct Collective {
  std::string call;  // see kernels/collectives/collective.cl
  Inputs inputs;
  Model model;
  Spread argument = Spread::work_group;
  Spread branch = Spread::work_group;
  bool in_sub_groups = false;
  int width = 1;
  bool takes_predicates = false;  // it is then run with 1 for true as well, as a part of its own
  std::map<std::string, std::string> macros;
};

// Runs it in groups of odd and maximal sizes, or with a partial group at the end of each dimension.
void test_collective(const Device& device, const Collective& collective, Type type, bool non_uniform = false);

// Local sizes for this tier, in one to three dimensions, that the kernel can have.
std::vector<Sizes> group_shapes(Program& program, const std::string& kernel);
// Two or three groups of a shape, and partial ones if wanted.
Range range_of(const Sizes& shape, bool non_uniform);

// Splits a work-group by each item's sub-group id and id within that. Empty, and a failure, if they do not
// fit.
std::vector<Sizes> sub_groups_of(const Sizes& group, const Values& places, std::size_t fields);

}  // namespace clexact
