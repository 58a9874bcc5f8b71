#include "fixtures/sweep/tally.h"

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "reference/catalog.h"
#include "reference/formats.h"
#include "reference/inputs/special_values.h"
#include "reference/value_set.h"

namespace clexact {
namespace {

// Errors and manifest entries are few, so that ties are common.
Tally random_tally(const Sweep& sweep, std::uint64_t index, std::mt19937_64& random) {
  const Bits operand = edge_values(Type::f32)[random() % edge_count];
  const Measured measured{static_cast<double>(random() % 3), {.index = index}, &sweep, {operand}};
  Tally tally{.checked = random() % 100};
  tally.measure(measured);
  tally.digests["all"].add_word(random(), index);
  if (random() % 2 == 0) return tally;
  WrongGroup& group = tally.wrong[random() % 2 == 0 ? "" : "listed"];
  group = {1, {measured}, {1 << random() % 5}, std::vector<ValueSpan>(1), measured.error};
  group.operands[0].add(Type::f32, operand);
  return tally;
}

std::string text_of(const Tally& tally) {
  std::string text = fmt::format("{} {} {} {}", tally.checked, tally.worst->place.index,
                                 tally.worst_by_exponent, tally.digests.at("all").text());
  for (const auto& [fault, group] : tally.wrong) {
    text += fmt::format("\n{} {} {} {} {} {}", fault, group.count, group.first.measured.place.index,
                        group.widths, group.operands[0].text(), group.max_ulp);
  }
  return text;
}

TEST(Tallies, MergeAlikeInAnyOrderAndGroupingAndSpanEveryWrongOperand) {
  const Sweep sweep{find_builtin("sin_f32")->operations.front()};
  std::mt19937_64 random(static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed)));
  for (int round = 0; round < 300; ++round) {
    std::vector<Tally> parts(1 + random() % 12);
    Tally in_order;
    for (std::size_t i = 0; i < parts.size(); ++i) in_order.merge(parts[i] = random_tally(sweep, i, random));
    for (const Tally& part : parts) {
      for (const auto& [fault, group] : part.wrong) {
        const long double operand = value_of(Type::f32, group.first.measured.operands[0]);
        EXPECT_TRUE(ValueSet(in_order.wrong.at(fault).operands[0].text()).contains(operand, false))
            << operand;
      }
    }
    for (; parts.size() > 1; parts.pop_back()) {
      std::ranges::shuffle(parts, random);
      parts.front().merge(parts.back());
    }
    EXPECT_EQ(text_of(parts.front()), text_of(in_order));
  }
}

}  // namespace
}  // namespace clexact
