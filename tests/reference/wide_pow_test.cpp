#include <gtest/gtest.h>

#include <cmath>

#include "fixtures/sweep/generator.h"
#include "reference/catalog.h"
#include "reference/formats.h"
#include "reference/screens/estimate.h"
#include "reference/screens/lanes.h"

namespace clexact {
namespace {

// Returns how many lanes had an answer that is in range.
std::size_t expect_within_margin(const Operation& operation, const Columns<Bits>& operands) {
  std::array<Strip<double>, 5> strips{};
  auto& [x, y, high, low, lift] = strips;
  widen_lanes(operation.operands[0], operands[0], x.data(), strip_size);
  widen_lanes(operation.operands[1], operands[1], y.data(), strip_size);
  const Output& output = operation.outputs.front();
  output.approximation.wide_strip({x.data(), y.data()}, {high.data(), low.data(), lift.data()}, strip_size);
  std::size_t measured = 0;
  for (std::size_t i = 0; i < strip_size; ++i) {
    if (lift[i] == WideStrip::unanswered) continue;
    SCOPED_TRACE(testing::Message() << operation.expression << std::hexfloat << " at " << x[i] << ", "
                                    << y[i]);
    const Value exact = exact_value(operation, output, {operands[0][i], operands[1][i]}, Rounding::rte);
    if (!std::isfinite(high[i]) || std::fabs(high[i]) < 0x1p-960) {
      EXPECT_TRUE(same_value(Type::f64, bits_of(high[i] / lift[i]), exact.rounded));
      continue;
    }
    ++measured;
    const long double error = (high[i] - exact.high * lift[i]) + (low[i] - exact.low * lift[i]);
    EXPECT_LE(std::fabs(error / high[i]), approximation_margin(Type::f64) / 4);
    EXPECT_EQ(high[i] + low[i], high[i]);
  }
  return measured;
}

TEST(WidePowers, KeepWellWithinTheScreensMargin) {
  static std::uint64_t seed = 0;  // each --gtest_repeat draws other inputs
  for (const char* subject : {"pow_f64", "pown_f64", "powr_f64"}) {
    const Operation& operation = find_builtin(subject)->operations.front();
    const Generator generator(operation, ++seed);
    OperandStrips strips(2);
    std::size_t measured = 0;
    for (std::uint64_t strip = 0; strip < 16; ++strip)
      measured += expect_within_margin(operation, strips.load(generator, strip * strip_size, strip_size));
    EXPECT_GT(measured, 4 * strip_size) << subject;
  }
}

TEST(WidePowers, GiveFixedResultsExactlyAtEverySizeOfExponent) {
  const Operation& operation = find_builtin("pow_f64")->operations.front();
  const Output& output = operation.outputs.front();
  for (const double x : {0.0, -0.0, 1.0, -1.0, HUGE_VAL, -HUGE_VAL}) {
    for (int size = -80; size <= 80; ++size) {
      for (const double y : {std::ldexp(1, size), -std::ldexp(1, size), std::ldexp(1, size) - 1}) {
        const Tuple operands = {bits_of(x), bits_of(y)};
        EXPECT_TRUE(same_value(Type::f64,
                               approximate_value(operation, output, operands, Rounding::rte).rounded,
                               exact_value(operation, output, operands, Rounding::rte).rounded))
            << x << ", " << y;
      }
    }
  }
}

}  // namespace
}  // namespace clexact
