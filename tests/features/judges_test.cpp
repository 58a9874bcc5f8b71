// The rules that the feature suites judge by, against brute force and against planted faults.

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "fixtures/features/expect.h"
#include "fixtures/features/work_item_ids.h"
#include "fixtures/isolation/capture.h"
#include "reference/formats.h"
#include "reference/history.h"
#include "reference/reduction.h"

namespace clexact {
namespace {

bool some_order_fits(Bits value, const std::vector<Step>& steps, Bits last) {
  for (std::size_t i = 0; i < steps.size(); ++i) {
    std::vector<Step> rest = steps;
    rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(i));
    if (steps[i].before == value && some_order_fits(steps[i].after, rest, last)) return true;
  }
  return steps.empty() && value == last;
}

TEST(AtomicHistory, AgreesWithTryingEveryOrder) {
  std::mt19937 engine(1);
  int possible = 0;
  for (int trial = 0; trial < 20000; ++trial) {
    std::vector<Step> steps(engine() % 6);
    for (Step& step : steps) step = {engine() % 4, engine() % 4};
    const Bits last = engine() % 4;
    ASSERT_EQ(can_be_ordered(0, steps, last), some_order_fits(0, steps, last)) << "trial " << trial;
    possible += static_cast<int>(can_be_ordered(0, steps, last));
  }
  EXPECT_GT(possible, 1000);
}

TEST(AtomicHistory, RejectsALostUpdateAndACycleOutOfThinAir) {
  EXPECT_TRUE(can_be_ordered(0, std::vector<Step>{{1, 2}, {0, 1}}, 2));
  EXPECT_FALSE(can_be_ordered(0, std::vector<Step>{{0, 1}, {0, 1}}, 1));
  EXPECT_FALSE(can_be_ordered(0, std::vector<Step>{{0, 1}, {7, 8}, {8, 7}}, 1));
}

Accepted float_sum(const std::vector<float>& terms) {
  Reduction sum(Fold::add, Type::f32);
  for (const float term : terms) sum.include(bits_of(term));
  return sum.accepted();
}

// Adds any two, in the host's float, until one is left.
void collect_sums(const std::vector<float>& terms, std::vector<float>& sums) {
  if (terms.size() == 1) sums.push_back(terms[0]);
  for (std::size_t i = 0; i < terms.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      std::vector<float> fewer = terms;
      fewer[j] += fewer[i];
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i));
      collect_sums(fewer, sums);
    }
  }
}

TEST(FloatingSum, AdmitsEveryOrderAndGrouping) {
  std::mt19937 engine(1);
  int ambiguous = 0;
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<float> terms(5);
    for (float& term : terms) term = static_cast<float>(static_cast<int>(engine()) >> (5 + engine() % 4));
    std::vector<float> sums;
    collect_sums(terms, sums);
    const Accepted accepted = float_sum(terms);
    for (const float sum : sums) ASSERT_TRUE(accepted.admits(Type::f32, bits_of(sum))) << "trial " << trial;
    ambiguous += static_cast<int>(std::ranges::min(sums) != std::ranges::max(sums));
  }
  EXPECT_GT(ambiguous, 100);
}

TEST(FloatingSum, AdmitsNothingBeyondTheExtremes) {
  const Accepted rough = float_sum({0x1p24F, 1, 1});
  EXPECT_EQ(rough.low, bits_of(0x1p24F));
  EXPECT_EQ(rough.high, bits_of(0x1p24F + 2));
  EXPECT_FALSE(rough.admits(Type::f32, bits_of(0x1p24F - 1)));
  EXPECT_FALSE(rough.admits(Type::f32, bits_of(0x1p24F + 4)));
  EXPECT_FALSE(rough.admits(Type::f32, FloatFormat(Type::f32).quiet_nan()));

  const Accepted exact = float_sum(std::vector<float>(1000, 0.5F));
  EXPECT_TRUE(exact.admits(Type::f32, bits_of(500.0F)));
  EXPECT_FALSE(exact.admits(Type::f32, bits_of(500.0F) + 1));
}

TEST(Reductions, StartFromTheIdentityAndHeedTheSign) {
  EXPECT_EQ(Reduction(Fold::min, Type::i32).accepted().low, 0x7fffffffU);
  EXPECT_EQ(Reduction(Fold::max, Type::i16).accepted().low, 0x8000U);
  EXPECT_EQ(Reduction(Fold::max, Type::f16).accepted().low, 0xfc00U);
  EXPECT_EQ(fold(Fold::min, Type::i8, 0x80, 1), 0x80U);
  EXPECT_EQ(fold(Fold::min, Type::u8, 0x80, 1), 1U);
  EXPECT_EQ(fold(Fold::logical_xor, Type::i32, 2, 4), 0U);
}

// Three work-items from offset 10 in groups of two, written out from the specification.
Values ids_of_partial_range(Bits last_local_size) {
  const Values unused_dimension = {0, 1, 0, 0, 1, 0, 1, 1};
  Values ids;
  for (const Values& item : {Values{10, 3, 10, 0, 2, 0, 2, 2}, Values{11, 3, 10, 0, 2, 1, 2, 2},
                             Values{12, 3, 10, 1, 2, 0, last_local_size, 2}}) {
    for (const Values& part : {item, unused_dimension, unused_dimension, Values{item[0] - 10, item[5], 1}}) {
      std::ranges::copy(part, std::back_inserter(ids));
    }
  }
  return ids;
}

TestResult outcome_of(const std::function<void()>& body) {
  current_test() = {};
  return capture(body);
}

TEST(WorkItemIds, APartialGroupHasItsOwnSize) {
  const Range range = {{3}, {2}, {10}};
  EXPECT_EQ(outcome_of([&] { expect_ids(range, ids_of_partial_range(1)); }).outcome, Outcome::pass);
  const TestResult padded = outcome_of([&] { expect_ids(range, ids_of_partial_range(2)); });
  ASSERT_EQ(padded.failures.size(), 1U);
  EXPECT_EQ(padded.failures[0].text,
            "get_local_size(0): gave 2, not 1, in work-item 2 of global size 3, local size 2, offset 10");
}

TEST(Sites, EachFailsOnceAndEveryValueCounts) {
  const TestResult result = outcome_of([] {
    expect_values({"load", 3}, Values{1, 2, 3}, Values{1, 2, 4});
    expect_values({"load", 3}, Values{5}, Values{6});
    expect_values("store", Values{1}, Values{1, 2});
  });
  ASSERT_EQ(result.failures.size(), 2U);
  EXPECT_EQ(result.failures[0].text, "load at width 3: 1 of 3 values are wrong; value 2 is 0x3, not 0x4");
  EXPECT_EQ(result.findings.checked, 5U);
}

}  // namespace
}  // namespace clexact
