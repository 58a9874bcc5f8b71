// Every screen against MPFR, over seeded operands and results.
#include "reference/screens/screen.h"

#include <cmath>
#include <deque>
#include <map>

#include "reference/restate.h"
#include "reference/screens/estimate.h"
#include "reference/simd.h"
#include "tests/reference/samples.h"

namespace clexact {
namespace {

// Whether an estimate is unsure, or says what MPFR does and measures a wrong result as it does.
bool agrees(const Verdict& estimate, const Verdict& truth, const Rule& rule, const Tuple& tuple) {
  if (estimate.conforms == Answer::unsure) return true;
  if (estimate.conforms != truth.conforms) return false;
  if (truth.conforms == Answer::yes || !(truth.error < 1e6) || std::fabs(estimate.error - truth.error) < 0.04)
    return true;
  // Beside a power of two the ulp is in doubt, and where terms cancel so is the value.
  int exponent = 0;
  const long double significand = std::fabs(std::frexp(exact_under(rule, tuple).high, &exponent));
  return std::fabs(significand - 0.75L) > 0.25L - 0x1p-40L || rule.tolerance_at(tuple).absolute != 0;
}

class Trial {
 public:
  Trial(const Rule& rule, const Inputs& inputs, std::uint64_t first, std::size_t count, std::size_t stride)
      : rule_(rule),
        strips_(rule.operation().operands.size()),
        columns_(strips_.load(inputs, first, count)),
        count_(count) {
    for (std::size_t i = 0; i < count; i += stride) {
      const Tuple tuple = inputs.at(first + i);
      got_[i] = candidate(rule, tuple, shared::scramble(first + i + tuple[0]));
      lanes_.push_back({i, tuple, rule.judge(tuple, got_[i])});
    }
    store_lanes(rule.output().type, got_.data(), reinterpret_cast<std::byte*>(packed_.data()), count);
  }

  // Returns how many lanes the vector screen settled.
  std::size_t expect_agreement(const std::string& name) const {
    Screen screen(rule_);
    screen.load(columns_, count_);
    screen.compare(reinterpret_cast<const std::byte*>(packed_.data()));
    const bool is_measured = rule_.requirement().ulps != exactly && rule_.requirement().ulps != unbounded &&
                             !rule_.tolerance_varies();
    std::map<std::tuple<Screen::Expectation, Bits, unsigned>, Verdict> alike;
    std::size_t settled = 0;
    for (const auto& [i, tuple, truth] : lanes_) {
      const Verdict estimate = rule_.estimate(tuple, got_[i]);
      const double error = screen.errors()[i];
      const bool passes = error != Screen::open;
      const bool mismeasures = passes && is_measured && error > 0 && std::isfinite(truth.error) &&
                               std::fabs(error - truth.error) > 0.04;
      settled += passes ? 1 : 0;
      // A sweep reuses the estimate of an open lane for one that is alike.
      const std::optional<unsigned> circumstances = passes ? std::nullopt : rule_.circumstances(tuple);
      const Verdict reused =
          circumstances
              ? alike.try_emplace({screen.expectation(i), got_[i], *circumstances}, estimate).first->second
              : estimate;
      if (agrees(estimate, truth, rule_, tuple) && agrees(reused, truth, rule_, tuple) &&
          (!passes || truth.conforms == Answer::yes) && !mismeasures)
        continue;
      ADD_FAILURE() << name << words_of(rule_, tuple, got_[i]) << ": MPFR says "
                    << static_cast<int>(truth.conforms) << " with " << truth.error << ", the scalar screen "
                    << static_cast<int>(estimate.conforms) << " with " << estimate.error << ", a lane alike "
                    << static_cast<int>(reused.conforms) << ", the vector screen " << error;
      break;
    }
    expect_nearest_results_conform(screen, name);
    return settled;
  }

 private:
  // The quickest screen passes these without measuring them.
  void expect_nearest_results_conform(const Screen& screen, const std::string& name) const {
    std::vector<float> nearest(count_);
    for (std::size_t i = 0; i < count_; ++i)
      nearest[i] = static_cast<float>(double_from(screen.expectation(i)[0]));
    if (!screen.are_all_nearest(reinterpret_cast<const std::byte*>(nearest.data()))) return;
    for (const Lane& lane : lanes_) {
      const Bits got = bits_of(nearest[lane.index]);
      ASSERT_EQ(rule_.judge(lane.tuple, got).conforms, Answer::yes)
          << name << words_of(rule_, lane.tuple, got);
    }
  }

  struct Lane {
    std::size_t index;
    Tuple tuple;
    Verdict truth;
  };
  const Rule& rule_;
  OperandStrips strips_;
  Columns<Bits> columns_;
  std::size_t count_;
  Strip<Bits> got_{};
  Strip<Bits> packed_{};
  std::vector<Lane> lanes_;
};

void on_every_instruction_set(const std::function<void()>& body) {
  const Isa best = active_isa;
  for (int isa = static_cast<int>(best); isa >= 0; --isa) {
    active_isa = static_cast<Isa>(isa);
    body();
  }
  active_isa = best;
}

void expect_screens_agree(const std::string& name, const Operation& operation, const Conditions& conditions,
                          std::uint64_t seed) {
  const Generator generator(operation, seed);
  const Table table = sample_of(operation, seed);
  for (std::size_t k = 0; k < operation.outputs.size(); ++k) {
    const Rule rule(operation, k, conditions);
    std::deque<Trial> trials;
    trials.emplace_back(rule, table, 0, table.size(), 1);
    const bool has_runs = operation.operands.front() == Type::f64 && rule.requirement().ulps != exactly;
    for (std::uint64_t tile = 1; has_runs && tile < 7; ++tile) {
      trials.emplace_back(rule, generator.in_order(shared::ORDER_RUNS), tile * strip_size * RUN_COUNT,
                          strip_size, 47);
    }
    // A search leads to where results overflow, underflow and vanish.
    if (has_runs && operation.operands.size() <= 2) {
      std::vector<Tuple> centres(64);
      for (std::size_t i = 0; i < centres.size(); ++i)
        centres[i] = generator.in_order(shared::ORDER_MIXED).at(i);
      for (std::uint64_t tile = 0; tile < 3; ++tile)
        trials.emplace_back(rule, generator.around(centres, seed), tile * strip_size * RUN_COUNT, strip_size,
                            47);
    }
    const bool is_exhausted =
        operation.operands == std::vector{Type::f32} && rule.requirement().ulps != exactly;
    for (std::uint64_t binade = seed % 7; is_exhausted && binade < 512; binade += 7) {
      const std::uint64_t first = (binade << 23) + shared::scramble(seed + binade) % (1 << 23);
      trials.emplace_back(rule, generator.in_order(shared::ORDER_EVERY), first - first % strip_size,
                          strip_size, 89);
    }
    on_every_instruction_set([&] {
      std::size_t settled = 0;
      for (const Trial& trial : trials) settled += trial.expect_agreement(name);
      EXPECT_GT(settled, 0U) << name;
    });
  }
}

void expect_screens_agree(const Conditions& conditions, bool (*wanted)(const Builtin&)) {
  const std::uint64_t seed = next_seed();
  for (const Builtin& builtin : catalog()) {
    if (!wanted(builtin)) continue;
    for (const Operation& operation : builtin.operations)
      expect_screens_agree(builtin.subject(), operation, conditions, seed);
  }
}

TEST(Screens, AgreeWithMpfrOnEveryInstructionSet) {
  expect_screens_agree({}, [](const Builtin&) { return true; });
}

TEST(Screens, AgreeWithMpfrOnAnEmbeddedDeviceThatFlushesAndRoundsToZero) {
  expect_screens_agree(poorest_device(), has_floats);
}

TEST(Screens, AgreeWithMpfrUnderRelaxedMath) {
  expect_screens_agree({.relaxed = true}, has_floats);
}

TEST(Screens, AgreeWithMpfrUnderTheOtherOptions) {
  Conditions conditions =
      under_options("-cl-denorms-are-zero -cl-no-signed-zeros -cl-fp32-correctly-rounded-divide-sqrt");
  conditions.of(Type::f16).may_flush = true;
  expect_screens_agree(conditions, has_floats);
}

TEST(Screens, AgreeWithMpfrOnWhatCheckMayAskFor) {
  const std::uint64_t seed = next_seed();
  std::size_t turn = seed;
  for (const Builtin& builtin : catalog()) {
    const Operation& operation = builtin.operations.front();
    const Output& output = operation.outputs.front();
    if (builtin.area == "Convert" || !is_float(output.type) || output.exact_bits || output.tolerance ||
        builtin.name.starts_with("half_") || builtin.name.starts_with("native_"))
      continue;
    const Rounding rounding = all_roundings[++turn % all_roundings.size()];
    expect_screens_agree(builtin.subject() + " " + std::string(name_of(rounding)),
                         rounded_as(operation, rounding), {}, seed);
    if (output.approximation.strip && output.ulps == exactly)
      expect_screens_agree(builtin.subject() + " within 1 ulp", within_ulps(operation, 1), {}, seed);
  }
}

// A rule allows an approximation twice the error that it is held to here.
void expect_within_margin(const std::string& name, const Rule& rule, const Table& table) {
  const FloatFormat format(rule.output().type);
  for (std::size_t i = 0; i < table.size(); ++i) {
    const Tuple tuple = table.at(i);
    const Tolerance tolerance = rule.tolerance_at(tuple);
    const Value truth = exact_value(rule.operation(), rule.output(), tuple, Rounding::rte);
    // check may put a bound on a row that has none, unless the row's tolerance varies.
    if ((rule.tolerance_varies() && !(tolerance.ulps < unbounded)) ||
        !(std::fabs(truth.high) < 4.0L * format.max()))
      continue;
    const Value value = approximate_value(rule.operation(), rule.output(), tuple, Rounding::rte);
    const long double size = std::max<long double>(std::fabs(truth.high), format.min_normal());
    ASSERT_LE(std::fabs(value.high - truth.high - truth.low),
              (size * approximation_margin(rule.output().type) + tolerance.absolute / 128.0L) / 2)
        << name << words_of(rule, tuple, value.rounded);
  }
}

TEST(Screens, ApproximateWellWithinTheirMargins) {
  const std::uint64_t seed = next_seed();
  for (const Builtin& builtin : catalog()) {
    for (const Operation& operation : builtin.operations) {
      if (!operation.outputs.front().approximation.strip) continue;
      const Table table = sample_of(operation, seed);
      for (std::size_t k = 0; k < operation.outputs.size(); ++k) {
        if (!operation.outputs[k].approximation.strip) continue;
        on_every_instruction_set(
            [&] { expect_within_margin(builtin.subject(), Rule(operation, k, {}), table); });
      }
    }
  }
}

TEST(Screens, SeeOneWrongBitAmongNearestResults) {
  const Rule rule(find_builtin("exp_f32")->operations.front(), 0, {});
  Strip<Bits> operands{};
  std::vector<std::uint32_t> results(strip_size);
  for (std::size_t i = 0; i < strip_size; ++i) {
    operands[i] = edge_values(Type::f32)[i % edge_count];
    results[i] = static_cast<std::uint32_t>(
        exact_value(rule.operation(), rule.output(), {operands[i]}, Rounding::rte).rounded);
  }
  Screen screen(rule);
  screen.load({operands.data()}, strip_size);
  const auto* bytes = reinterpret_cast<const std::byte*>(results.data());
  EXPECT_TRUE(screen.are_all_nearest(bytes));
  for (std::uint32_t& result : results) {
    result ^= 1U << 30;
    EXPECT_FALSE(screen.are_all_nearest(bytes));
    result ^= 1U << 30;
  }
}

}  // namespace
}  // namespace clexact
