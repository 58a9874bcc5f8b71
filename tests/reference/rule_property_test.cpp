// What holds of every row's rule, over seeded operands and results.
#include <cmath>

#include "tests/reference/samples.h"

namespace clexact {
namespace {

// Takes a rule, its operands and a result near the edge of what it accepts.
using Property = std::function<bool(const Rule&, const Tuple&, Bits got)>;

// Tries one in `stride` of each row's sample.
void expect_everywhere(const Conditions& conditions, std::size_t stride, const Property& holds) {
  const std::uint64_t seed = next_seed();
  for (const Builtin& builtin : catalog()) {
    if (!has_floats(builtin)) continue;
    for (const Operation& operation : builtin.operations) {
      const Table table = sample_of(operation, seed);
      for (std::size_t k = 0; k < operation.outputs.size(); ++k) {
        const Rule rule(operation, k, conditions);
        for (std::size_t i = seed % stride; i < table.size(); i += stride) {
          const Tuple tuple = table.at(i);
          const Bits got = candidate(rule, tuple, shared::scramble(seed + i + tuple[0]));
          if (holds(rule, tuple, got)) continue;
          ADD_FAILURE() << builtin.subject() << words_of(rule, tuple, got) << ", output " << k;
          break;
        }
      }
    }
  }
}

bool conforms(const Rule& rule, const Tuple& tuple, Bits got) {
  return rule.judge(tuple, got).conforms == Answer::yes;
}

bool conforms_under(const Conditions& conditions, const Rule& rule, const Tuple& tuple, Bits got) {
  const auto output = static_cast<std::size_t>(&rule.output() - rule.operation().outputs.data());
  return conforms(Rule(rule.operation(), output, conditions), tuple, got);
}

TEST(EveryRule, AcceptsTheCorrectlyRoundedResult) {
  for (const Conditions& conditions : {Conditions{}, poorest_device()}) {
    expect_everywhere(conditions, 3, [](const Rule& rule, const Tuple& tuple, Bits) {
      return conforms(rule, tuple, exact_under(rule, tuple).rounded);
    });
  }
}

TEST(EveryRule, AcceptsNoLessWhereLessIsClaimed) {
  const std::array looser = {Conditions{},
                             flushing(),
                             Conditions{.embedded = true},
                             under_options("-cl-no-signed-zeros"),
                             under_options("-cl-fast-relaxed-math"),
                             Conditions{.relaxed = true, .has_relaxed_table = false}};
  expect_everywhere(
      {.correctly_rounded_divide_sqrt = true}, 3, [&](const Rule& rule, const Tuple& tuple, Bits got) {
        return !conforms(rule, tuple, got) || std::ranges::all_of(looser, [&](const Conditions& conditions) {
          return conforms_under(conditions, rule, tuple, got);
        });
      });
}

// Far enough from the subnormals that no product of two such numbers is one.
bool is_roomy(Type type, long double value) {
  return !is_float(type) || !(value * value < 16 * FloatFormat(type).min_normal());
}

TEST(EveryRule, ExcusesNothingFarFromZeroForFlushingOrUnsignedZeros) {
  Conditions careless = flushing();
  careless.denorms_are_zero = careless.no_signed_zeros = true;
  expect_everywhere({}, 2, [&](const Rule& rule, const Tuple& tuple, Bits got) {
    const std::vector<Type>& types = rule.operation().operands;
    // The half_ functions and absolute bounds reach further.
    bool applies = is_roomy(rule.output().type, exact_under(rule, tuple).high) && !rule.tolerance_varies();
    for (std::size_t k = 0; k < types.size(); ++k)
      applies &= is_roomy(types[k], value_of(types[k], tuple[k]));
    return !applies || conforms(rule, tuple, got) == conforms_under(careless, rule, tuple, got);
  });
}

// The specification's definition, from the numbers on either side of an exact value.
long double ulp_by_definition(const Rule& rule, const Tuple& tuple) {
  const Type type = rule.output().type;
  const FloatFormat format(type);
  const Value value = exact_value(rule.operation(), rule.output(), tuple, Rounding::rtz);
  const Bits below = format.magnitude(value.rounded);
  const bool is_between = value.low != 0 || std::fabs(value.high) != value_of(type, below);
  // The nearest neighbour of a number is never the one further from zero.
  const Bits lower = (is_between && below + 1 != format.infinity) || below == 0 ? below : below - 1;
  return value_of(type, lower + 1) - value_of(type, lower);
}

TEST(EveryRule, MeasuresUlpsAsTheSpecificationDefinesThem) {
  for (const bool embedded : {false, true}) {
    std::array<int, 2> verdicts{};
    expect_everywhere({.embedded = embedded}, 1, [&](const Rule& rule, const Tuple& tuple, Bits got) {
      const Type type = rule.output().type;
      const Tolerance tolerance = rule.tolerance_at(tuple);
      if (tolerance.ulps == exactly || !std::isfinite(tolerance.ulps) ||
          rule.requirement().flushable_result || FloatFormat(type).is_nan(got))
        return true;
      const Value value = exact_under(rule, tuple);
      if (!std::isfinite(value.high) || got == value.rounded) return true;
      const long double beyond = std::ldexp(1.0L, FloatFormat(type).bias + 1);
      const long double distance =
          std::fabs(std::clamp(value_of(type, got), -beyond, beyond) - value.high - value.low);
      const long double allowed = tolerance.ulps * ulp_by_definition(rule, tuple) + tolerance.absolute;
      // Long double is too short to settle these.
      if (value.low != 0 && std::fabs(distance - allowed) < allowed * 0x1p-50L) return true;
      ++verdicts[distance <= allowed ? 1 : 0];
      return conforms(rule, tuple, got) == (distance <= allowed);
    });
    EXPECT_GT(std::ranges::min(verdicts), 1000);
  }
}

TEST(EveryRule, ShowsWhatItAccepts) {
  for (const Conditions& conditions : {Conditions{}, poorest_device()}) {
    expect_everywhere(conditions, 13, [](const Rule& rule, const Tuple& tuple, Bits got) {
      const Type type = rule.output().type;
      const auto holds_it = [&](const AcceptedRange& range) {
        if (!is_float(type) || range.first == range.last) return same_value(type, range.first, got);
        const FloatFormat format(type);
        return format.rank(range.first) <= format.rank(got) && format.rank(got) <= format.rank(range.last);
      };
      if (rule.output().canonical) return true;
      const std::vector<AcceptedRange> ranges = rule.accepted(tuple);
      return conforms(rule, tuple, got) == (ranges.empty() || std::ranges::any_of(ranges, holds_it));
    });
  }
}

}  // namespace
}  // namespace clexact
