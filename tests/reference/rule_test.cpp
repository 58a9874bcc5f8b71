// Each rule accepts the last right value and rejects the nearest wrong one.
#include <cmath>

#include "tests/reference/samples.h"

namespace clexact {
namespace {

// `call` is a subject and its operands. `right` and `wrong` list results.
void expect_rule(const std::string& call, const std::string& right, const std::string& wrong,
                 const Conditions& conditions = {}, std::size_t output = 0) {
  const auto [operation, operands] = read_call(split(call, " "));
  const Rule rule(operation, output, conditions);
  for (const auto& [results, expected] : {std::pair(right, Answer::yes), std::pair(wrong, Answer::no)}) {
    for (const std::string& got : split(results, " ")) {
      EXPECT_EQ(rule.judge(operands, parse_value(rule.output().type, got)).conforms, expected)
          << call << " giving " << got;
    }
  }
}

TEST(Rules, TakeTheSmallerGapAtAPowerOfTwo) {
  expect_rule("exp2_f32 3", "0x1.000002p+3 0x1.fffffap+2", "0x1.000004p+3 0x1.fffff8p+2");
}

TEST(Rules, KeepTheUlpOfSubnormals) {
  expect_rule("exp2_f32 -140", "0x1.018p-140 0x1.fdp-141", "0x1.02p-140 0x1.fcp-141 0");
}

TEST(Rules, ScoreInfinityAsTheNextPowerOfTwo) {
  expect_rule("exp2_f32 128", "inf 0x1.fffffap+127", "0x1.fffff8p+127 nan");
  expect_rule("exp2_f32 129", "inf", "0x1.fffffep+127");
  expect_rule("hypot_f32 0x1.fffffap+127 1", "inf", "-inf");
  expect_rule("hypot_f32 0x1.fffff6p+127 1", "0x1.fffffep+127", "inf");
  expect_rule("mul_f32 0x1.fffffep+127 1", "0x1.fffffep+127", "inf");
}

TEST(Rules, WantTiesToEven) {
  expect_rule("add_f32 1 0x1p-24", "1", "0x1.000002p+0");
  expect_rule("add_f16 0x1.004p+0 0x1p-11", "0x1.008p+0", "0x1.004p+0");
  expect_rule("convert_int_rte_f32 2.5", "2", "3");
  expect_rule("rint_f64 -0.5", "-0", "0 -1");
}

TEST(Rules, RoundDoubleToHalfOnce) {
  expect_rule("vstore_half_f64 0x1.0020000001p+0", "0x1.004p+0", "1");
  expect_rule("vstore_half_rtz_f32 1e9", "65504", "inf");
}

TEST(Rules, GiveFixedResultsNoTolerance) {
  expect_rule("cos_f32 0", "1", "0x1.fffffep-1");
  expect_rule("sin_f64 -0", "-0", "0");
  expect_rule("pow_f32 1 nan", "1", "nan");
  expect_rule("powr_f32 1 nan", "nan -nan(0x1)", "1");
  expect_rule("half_exp_f32 0", "1", "0x1.000002p+0");
  expect_rule("lgamma_f32 2", "0", "-0 0x1p-149");
  expect_rule("normalize_f32 -0 0", "-0", "0 0x1p-149");
  expect_rule("fast_normalize_f32 -0", "-0 0", "0x1p-126 nan");
  expect_rule("hypot_f64 inf nan", "inf", "nan");
  expect_rule("hypot_f64 inf nan(0x1)", "inf nan", "1");
  expect_rule("pown_f32 nan(0x1) 0", "1 nan", "0");
  expect_rule("tanpi_f32 1.5", "-inf", "inf");
  expect_rule("sinpi_f32 0.5", "0x1.fffff8p-1", "0x1.fffff6p-1");
}

TEST(Rules, AllowFlushingOnlyWhereTheDeviceMay) {
  expect_rule("mul_f32 0x1p-100 0x1p-30", "0x1p-130", "0");
  expect_rule("mul_f32 0x1p-100 0x1p-30", "0x1p-130 0 -0", "0x1p-126", flushing());
  expect_rule("add_f32 0x1p-126 0x1p-149", "0x1.000002p-126 0x1p-126", "0", flushing());
  expect_rule("recip_f32 0x1p-127", "0x1p+127 inf -inf", "0", flushing());
  expect_rule("mul_f64 0x1p-1000 0x1p-30", "0x1p-1030", "0", flushing());
  expect_rule("mul_f64 0x1p-1000 0x1p-30", "0", "", {.denorms_are_zero = true});
  expect_rule("vstore_half_f32 0x1p-24", "0x1p-24", "0", flushing());
  expect_rule("ceil_f32 -0x1p-149", "-0", "0", flushing());
}

TEST(Rules, FollowTheProfileAndTheOptions) {
  expect_rule("cbrt_f32 27", "0x1.800004p+1", "0x1.800006p+1");
  expect_rule("cbrt_f32 27", "0x1.800008p+1", "0x1.80000ap+1", {.embedded = true});
  expect_rule("div_f32 9 3", "0x1.800004p+1", "0x1.800006p+1");
  expect_rule("div_f32 9 3", "3", "0x1.800002p+1", {.correctly_rounded_divide_sqrt = true});
  expect_rule("sin_f32 0", "0x1p-11 -0", "0x1.000002p-11", {.relaxed = true});
  Conditions towards_zero;
  towards_zero.of(Type::f16).rounding = Rounding::rtz;
  expect_rule("add_f16 1 0x1.8p-11", "1", "0x1.004p+0", towards_zero);
  expect_rule("vstore_half_f32 0x1.003p+0", "0x1.004p+0", "1", towards_zero);
}

TEST(Rules, FollowADeviceThatRoundsFloatTowardsZero) {
  Conditions device{.embedded = true};
  device.of(Type::f32).rounding = Rounding::rtz;
  expect_rule("fdim_f32 1 0x1p-30", "0x1.fffffep-1", "1", device);
  expect_rule("fract_f32 -0x1.000002p-3", "0x1.bffffep-1", "0x1.cp-1", device);
  expect_rule("mul_f32 0x1p100 0x1p100", "0x1.fffffep+127", "inf", device);
  expect_rule("div_f32 0x1p100 0x1p-100", "0x1.fffffep+127 inf", "0x1.fffffcp+127", device);
  expect_rule("exp_f32 100", "inf", "0x1.fffffep+127", device);
  // The product is just below a tie of two halves. To nearest it becomes the tie, and then rounds up.
  expect_rule("contract_off_narrowed_f32 0x1.006002p+0 0x1.fffffcp-1", "0x1.008p+0", "0x1.004p+0");
  expect_rule("contract_off_narrowed_f32 0x1.006002p+0 0x1.fffffcp-1", "0x1.004p+0", "1", device);
  expect_rule("contract_off_narrowed_f32 -0 1", "-0 0", "0x1p-24", device);
  expect_rule("contract_off_widened_f32 -0 1 -0", "-0 0", "0x1p-1074", device);
}

TEST(Rules, FollowADeviceWithoutInfinities) {
  expect_rule("mul_f32 0x1p100 0x1p100", "0 inf nan", "", poorest_device());
  expect_rule("less_f32 nan 1", "0 1", "", poorest_device());
  expect_rule("logical_not_f32 nan", "0 1", "", poorest_device());
  expect_rule("isnan_f32 nan", "1", "0", poorest_device());
  expect_rule("convert_half_rte_f32 1e9", "inf", "65504", poorest_device());
  expect_rule("vstore_half_f32 0x1p-24", "0x1p-24 0", "0x1p-23", poorest_device());
}

TEST(Rules, FreeOnlyTheSignOfZeroUnderThatOption) {
  const Conditions conditions = under_options("-cl-no-signed-zeros");
  expect_rule("add_f32 -0 0", "0 -0", "0x1p-149", conditions);
  expect_rule("recip_f64 0", "inf -inf", "nan", conditions);
  expect_rule("cos_f32 0", "1", "0x1.fffffep-1", conditions);
  expect_rule("mul_f32 0x1p-100 0x1p-30", "0x1p-130", "0", conditions);
}

// x * rsqrt(x) is a usual way to a fast square root, and is NaN at zero.
TEST(Rules, WantALengthOfAZeroVector) {
  expect_rule("fast_length_f32 0 -0", "0", "nan 0x1p-126");
  expect_rule("fast_distance_f32 3 4 3 4", "0", "nan 0x1p-126");
  expect_rule("length_f32 0 0 0", "0", "nan", {.relaxed = true});
}

TEST(Rules, LeaveOpenWhatTheSpecificationDoes) {
  expect_rule("pown_f32 -inf -3", "-0 0", "0x1p-126");
  expect_rule("powr_f32 inf -3", "-0 0", "0x1p-126");
  expect_rule("convert_int_f32 3e9", "0 -1", "");
  expect_rule("convert_int_sat_f32 3e9", "2147483647", "2147483646 -2147483648");
  expect_rule("fmax_f32 0 -0", "0 -0", "0x1p-149");
  expect_rule("mad_f32 0x1.000002p+0 0x1.000002p+0 -0x1.000004p+0", "0 0x1p-46", "0x1.000002p-46");
  expect_rule("contract_off_f32 0x1.000002p+0 0x1.000002p+0 -0x1.000004p+0", "0", "0x1p-46");
  expect_rule("remquo_f32 300 1", "44 300", "45 -44", {}, 1);
  expect_rule("ilogb_f32 0", "-2147483648 -2147483647", "0");
}

TEST(Rules, RejectTheFaultsSeenInRealDrivers) {
  expect_rule("sin_f32 0x1p-126", "0x1p-126", "0x1.fffeaap-8");
  expect_rule("convert_long_sat_f32 nan", "0", "-9223372036854775808");
  expect_rule("tanpi_f32 -0", "-0", "0");
  expect_rule("tanpi_f64 1", "-0", "0");
  expect_rule("sinpi_f32 1", "0", "-0");
  expect_rule("tgamma_f32 -0x1.17f4p+5", "-0x1.6f51a2p-126", "-0x1.6f516ap-126");
  expect_rule("erfc_f32 0x1.fdep+2", "0x1.846aa8p-96", "0x1.846b08p-96");
  expect_rule("mad_sat_i64 1 -1 0", "-1", "-9223372036854775808");
}

// The walk measures errors by itself, with the gap between neighbouring values.
TEST(Rules, EndExactlyAtTheBoundOfEveryRow) {
  int walked = 0;
  for (const Builtin& builtin : catalog()) {
    const Operation& operation = builtin.operations.back();
    for (std::size_t output = 0; output < operation.outputs.size(); ++output) {
      const Rule rule(operation, output, {});
      const Type type = rule.output().type;
      Tuple operands{};
      for (std::size_t k = 0; k < operation.operands.size(); ++k) {
        const Type operand = operation.operands[k];
        operands[k] = is_float(operand)
                          ? round_to(operand, (builtin.name == "acosh" ? 1.3L : 0.3L) + 0.17L * k)
                          : 3 - k / 2;
      }
      const Value value =
          exact_value(operation, rule.output(), operands, rule.requirement().roundings.back());
      const Tolerance tolerance = rule.tolerance_at(operands);
      const bool has_one_range = !rule.output().alternatives || tolerance.ulps != exactly;
      if (!value.defined || !std::isfinite(value.high) || !(tolerance.ulps < 1e5) ||
          tolerance.absolute != 0 || !has_one_range)
        continue;
      const long double gap = std::fabs(value_of(type, value.rounded + 1) - value_of(type, value.rounded));
      for (const Bits step : {Bits{1}, ~Bits{0}}) {
        Bits last = value.rounded;
        while (tolerance.ulps != exactly &&
               std::fabs(value_of(type, last + step) - value.high) <= tolerance.ulps * gap)
          last += step;
        EXPECT_EQ(rule.judge(operands, last).conforms, Answer::yes) << builtin.subject();
        EXPECT_EQ(rule.judge(operands, (last + step) & all_ones(type)).conforms, Answer::no)
            << builtin.subject();
      }
      ++walked;
    }
  }
  EXPECT_GT(walked, std::ssize(catalog()) * 9 / 10);
}

void expect_rows(const std::string& names, std::span<const Type> types) {
  for (const std::string& name : split(names, " \n")) {
    for (const Type type : types)
      EXPECT_NE(find_builtin(name + "_" + std::string(info(type).tag)), nullptr) << name;
  }
}

// The names are those of the specification's tables. shuffle, any and all are in suites/lanes.cpp.
TEST(Catalog, HasARowForEveryBuiltin) {
  expect_rows(
      R"(acos acosh acospi asin asinh asinpi atan atan2 atanh atanpi atan2pi cbrt ceil copysign cos cosh cospi
      erfc erf exp exp2 exp10 expm1 fabs fdim floor fma fmax fmin fmod fract frexp hypot ilogb ldexp lgamma lgamma_r
      log log2 log10 log1p logb mad maxmag minmag modf nextafter pow pown powr remainder remquo rint rootn round
      rsqrt sin sincos sinh sinpi sqrt tan tanh tanpi tgamma trunc
      clamp degrees max min mix radians step smoothstep sign
      cross dot distance length normalize
      isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isfinite isinf isnan isnormal
      isordered isunordered signbit bitselect select)",
      float_types);
  expect_rows("nan", std::array{Type::u16, Type::u32, Type::u64});
  expect_rows(
      R"(half_cos half_divide half_exp half_exp2 half_exp10 half_log half_log2 half_log10 half_powr half_recip
      half_rsqrt half_sin half_sqrt half_tan native_cos native_divide native_exp native_exp2 native_exp10 native_log
      native_log2 native_log10 native_powr native_recip native_rsqrt native_sin native_sqrt native_tan
      fast_distance fast_length fast_normalize)",
      std::array{Type::f32});
  expect_rows(
      R"(abs abs_diff add_sat hadd rhadd clamp clz ctz mad_hi mad_sat max min mul_hi rotate sub_sat popcount
      bitselect select bitfield_insert bitfield_extract_signed bitfield_extract_unsigned bit_reverse)",
      integer_types);
  expect_rows("upsample", std::span(integer_types).first(6));
  expect_rows("mad24 mul24", std::array{Type::i32, Type::u32});
  expect_rows("dot dot_acc_sat", std::array{Type::i8, Type::u8});
}

}  // namespace
}  // namespace clexact
