// The reference against the host's own IEEE arithmetic, in every rounding mode.
#include <gtest/gtest.h>

#include <cfenv>
#include <cmath>

#include "fixtures/sweep/generator.h"
#include "reference/catalog.h"
#include "reference/exact.h"
#include "reference/formats.h"
#include "reference/inputs/special_values.h"
#include "reference/text.h"

namespace clexact {
namespace {

constexpr std::array host_modes = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};

std::vector<Tuple> inputs_for(const Operation& operation) {
  std::vector<Tuple> tuples = hard_cases(operation, 7);
  const Generator generator(operation, 7);
  for (std::uint64_t i = 0; i < 16 * strip_size; i += 3) tuples.push_back(generator.at(i));
  const std::vector<Bits> edges = edge_values(operation.operands.front());
  for (const Bits x : edges) {
    for (const Bits y : edges) tuples.push_back({x, y, x});
  }
  return tuples;
}

// `on_host` gets and gives bits. It is called through std::function so that it cannot move past fesetround.
void expect_as_host(const std::string& subject, const std::function<Bits(const Tuple&)>& on_host) {
  const Operation& operation = find_builtin(subject)->operations.front();
  const Output& output = operation.outputs.front();
  for (const Tuple& tuple : inputs_for(operation)) {
    for (const Rounding rounding : all_roundings) {
      std::fesetround(host_modes[static_cast<std::size_t>(rounding)]);
      const volatile Bits expected = on_host(tuple);
      std::fesetround(FE_TONEAREST);
      const Bits found = exact_value(operation, output, tuple, rounding).rounded;
      ASSERT_TRUE(same_value(output.type, found, expected))
          << subject << ' ' << name_of(rounding) << std::hex << " of " << tuple[0] << ' ' << tuple[1] << ' '
          << tuple[2] << " gave " << found << ", not " << expected;
    }
  }
}

template <class Function>
void expect_in_float_and_double(const std::string& name, Function function) {
  expect_as_host(name + "_f32", [=](const Tuple& x) {
    return bits_of(function(float_from(x[0]), float_from(x[1]), float_from(x[2])));
  });
  expect_as_host(name + "_f64", [=](const Tuple& x) {
    return bits_of(function(double_from(x[0]), double_from(x[1]), double_from(x[2])));
  });
}

using HostHalf = _Float16;

Bits half_bits(HostHalf value) {
  return std::bit_cast<std::uint16_t>(value);
}

// Float has more than twice half's bits, so rounding through it is harmless for one basic operation.
template <class Function>
void expect_in_all_types(const std::string& name, Function function) {
  expect_in_float_and_double(name, function);
  expect_as_host(name + "_f16", [=](const Tuple& x) {
    const auto widened = [&](std::size_t k) {
      return static_cast<float>(std::bit_cast<HostHalf>(static_cast<std::uint16_t>(x[k])));
    };
    const volatile float result = function(widened(0), widened(1), 0.0F);
    return half_bits(static_cast<HostHalf>(result));
  });
}

TEST(ExactValues, AreTheHostsForArithmeticInEveryMode) {
  expect_in_all_types("add", [](auto x, auto y, auto) { return x + y; });
  expect_in_all_types("sub", [](auto x, auto y, auto) { return x - y; });
  expect_in_all_types("mul", [](auto x, auto y, auto) { return x * y; });
  expect_in_all_types("div", [](auto x, auto y, auto) { return x / y; });
  expect_in_all_types("sqrt", [](auto x, auto, auto) { return std::sqrt(x); });
  expect_in_float_and_double("fma", [](auto x, auto y, auto z) { return std::fma(x, y, z); });
}

TEST(ExactValues, AreTheHostsForConversionsInEveryMode) {
  expect_as_host("convert_float_f64",
                 [](const Tuple& x) { return bits_of(static_cast<float>(double_from(x[0]))); });
  expect_as_host("convert_half_f64",
                 [](const Tuple& x) { return half_bits(static_cast<HostHalf>(double_from(x[0]))); });
  expect_as_host("convert_half_f32",
                 [](const Tuple& x) { return half_bits(static_cast<HostHalf>(float_from(x[0]))); });
  expect_as_host("convert_float_i64",
                 [](const Tuple& x) { return bits_of(static_cast<float>(static_cast<std::int64_t>(x[0]))); });
  expect_as_host("convert_double_i64", [](const Tuple& x) {
    return bits_of(static_cast<double>(static_cast<std::int64_t>(x[0])));
  });
}

TEST(ValueText, ReadsBackEveryValueThatItWrites) {
  for (const Type type : all_types) {
    for (std::uint64_t i = 0; i < 4000; ++i) {
      const Bits bits = i < edge_count ? edge_values(type)[i] : shared::scramble(i) & all_ones(type);
      ASSERT_EQ(parse_value(type, format_value(type, bits)), bits) << format_value(type, bits);
    }
  }
}

TEST(ValueText, RoundsADecimalOnce) {
  // Just above the midpoint of 1 and the next float. Through double it would be the midpoint, and go to 1.
  EXPECT_EQ(parse_value(Type::f32, "1.00000005960464477539062500000001"), 0x3f800001U);
  EXPECT_EQ(parse_value(Type::f32, "-1E8F"), bits_of(-1e8F));
  EXPECT_THROW(parse_value(Type::f32, "1,5"), std::invalid_argument);
  EXPECT_THROW(parse_value(Type::u8, "256"), std::invalid_argument);
}

}  // namespace
}  // namespace clexact
