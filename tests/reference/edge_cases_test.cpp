// The results that OpenCL C prescribes, written down apart from the catalog.
#include <set>

#include "tests/reference/samples.h"

namespace clexact {
namespace {

// From "Additional Requirements Beyond C99 TC2", C99's F.9 and the functions' own descriptions.
// A function, its operands and its results. ~ is plus and then minus, the same throughout a case, and @ the
// other sign.
constexpr const char* prescribed = R"(
acospi 1 0; acospi ~2 nan; asinpi ~0 ~0; asinpi ~2 nan; atanpi ~0 ~0; atanpi ~inf ~0.5
atan2pi ~0 -0 ~1; atan2pi ~0 0 ~0; atan2pi ~0 -3 ~1; atan2pi ~0 3 ~0; atan2pi -3 ~0 -0.5; atan2pi 3 ~0 0.5
atan2pi ~3 -inf ~1; atan2pi ~3 inf ~0; atan2pi ~inf 3 ~0.5; atan2pi ~inf -inf ~0.75; atan2pi ~inf inf ~0.25
ceil -0.5 -0; rint -0.5 -0; round -0.25 -0; trunc -0.5 -0; exp10 -inf 0; exp10 inf inf
cospi ~0 1; cospi ~0.5 0; cospi ~1.5 0; cospi ~inf nan; sinpi ~0 ~0; sinpi ~1 ~0; sinpi ~2 ~0; sinpi ~inf nan
tanpi ~0 ~0; tanpi ~inf nan; tanpi ~2 ~0; tanpi 3 -0; tanpi -3 0; tanpi 2.5 inf; tanpi -1.5 inf; tanpi 1.5 -inf
fdim 3 nan nan; fdim nan 3 nan; fmod ~0 nan nan; frexp ~inf ~inf 0; frexp nan nan 0
fract ~0 ~0 ~0; fract ~inf ~0 ~inf; fract nan nan nan; modf ~inf ~0 ~inf; modf ~3 ~0 ~3
lgamma_r ~0 inf 0; lgamma_r -3 inf 0; remquo ~inf 3 nan 0; remquo 3 ~0 nan 0; remquo nan 3 nan 0; remquo 3 nan nan 0
pow ~0 -inf inf; pown nan 0 1; pown ~inf 0 1; pown ~0 0 1; pown ~3 0 1
pown ~0 -3 ~inf; pown ~0 -2 inf; pown ~0 2 0; pown ~0 3 ~0
powr 3 ~0 1; powr ~0 -3 inf; powr ~0 -inf inf; powr ~0 3 0; powr 1 ~3 1; powr -3 2 nan; powr ~0 0 nan; powr ~0 -0 nan
powr inf ~0 nan; powr 1 ~inf nan; powr 1 nan nan; powr nan 0 nan
rootn ~0 -3 ~inf; rootn ~0 -2 inf; rootn ~0 2 0; rootn ~0 3 ~0; rootn -3 2 nan; rootn 3 0 nan

acos 1 0; acos ~2 nan; asin ~0 ~0; asin ~2 nan; atan ~0 ~0; atan2 ~0 0 ~0; atan2 ~0 3 ~0; atan2 ~3 inf ~0
cos ~0 1; cos ~inf nan; sin ~0 ~0; sin ~inf nan; tan ~0 ~0; tan ~inf nan; sincos ~0 ~0 1
acosh 1 0; acosh 0.5 nan; acosh inf inf; asinh ~0 ~0; asinh ~inf ~inf; atanh ~0 ~0; atanh ~1 ~inf; atanh ~2 nan
cosh ~0 1; cosh ~inf inf; sinh ~0 ~0; sinh ~inf ~inf; tanh ~0 ~0; tanh ~inf ~1
exp ~0 1; exp -inf 0; exp inf inf; exp2 ~0 1; exp2 -inf 0; exp2 inf inf; expm1 ~0 ~0; expm1 -inf -1; expm1 inf inf
log ~0 -inf; log 1 0; log -3 nan; log inf inf; log2 ~0 -inf; log2 1 0; log2 -3 nan; log2 inf inf
log10 ~0 -inf; log10 1 0; log10 -3 nan; log10 inf inf; log1p ~0 ~0; log1p -1 -inf; log1p -3 nan; log1p inf inf
logb ~0 -inf; logb ~inf inf; cbrt ~0 ~0; cbrt ~inf ~inf; sqrt ~0 ~0; sqrt -3 nan; sqrt inf inf
hypot ~3 0 3; hypot -0 ~3 3; hypot ~inf nan inf; hypot nan ~inf inf
pow ~0 -3 ~inf; pow ~0 -2 inf; pow ~0 3 ~0; pow ~0 0.5 0; pow -1 ~inf 1; pow 1 nan 1; pow 1 ~3 1; pow nan ~0 1
pow -3 0.5 nan; pow ~0.5 -inf inf; pow ~3 -inf 0; pow ~0.5 inf 0; pow ~3 inf inf
pow ~inf -3 ~0; pow ~inf -2 0; pow ~inf 3 ~inf; pow ~inf 2 inf
erf ~0 ~0; erf ~inf ~1; erfc -inf 2; erfc inf 0; lgamma 1 0; lgamma 2 0; lgamma -3 inf; lgamma ~inf inf
tgamma ~0 ~inf; tgamma -3 nan; tgamma -inf nan; tgamma inf inf
fmod ~0 3 ~0; fmod ~inf 3 nan; fmod 3 ~0 nan; fmod ~3 inf ~3; fmax nan ~3 ~3; fmin ~3 nan ~3
fdim inf inf 0; fdim 2 3 0; fma inf 0 3 nan; fma inf 1 -inf nan; fma -0 3 -0 -0; floor ~0 ~0; floor ~inf ~inf
ldexp ~0 9 ~0; ldexp ~inf -9 ~inf; frexp ~0 ~0 0; frexp ~8 ~0.5 4; ilogb ~inf 2147483647; ilogb ~0.75 -1
remainder ~6 3 ~0; remainder ~5 2 ~1; remainder ~7 -2 @1; remainder ~3 inf ~3; remquo ~7 2 @1 ~4; modf ~2.5 ~0.5 ~2

rint ~2.5 ~2; round ~2.5 ~3; fract -0.25 0.75 -1; fract -3 0 -3; nextafter 0 -0 -0; nextafter 3 nan nan
maxmag -3 2 -3; maxmag -3 3 3; maxmag nan ~3 ~3; minmag -3 2 2; minmag 3 -3 -3; minmag ~3 nan ~3; copysign 3 ~0 ~3
clamp nan 1 2 1; clamp inf 1 2 2; step 1 1 1; step 1 nan 1; step 0 -0 1; step 2 1 0; sign ~0 ~0; sign ~inf ~1
normalize ~0 ~0; normalize 0 ~0 0 ~0; normalize 3 nan nan nan; normalize inf nan 0 nan nan nan
isequal nan nan 0; isequal 0 -0 1; isnotequal nan nan 1; islessgreater nan 3 0; isgreaterequal nan 3 0
isordered inf 3 1; isunordered 3 nan 1; isnormal ~0 0; isnormal ~inf 0; isfinite nan 0; isinf ~inf 1; signbit -0 1
logical_and nan 3 1; logical_and -0 3 0; logical_or -0 0 0; logical_or 0 nan 1; logical_not nan 0; logical_not -0 1
)";

// From the sections on operators, integer functions, conversions and half storage. A subject as read_call
// takes it, its operands, and its result or `any`.
constexpr const char* in_named_types = R"(
add_i8 127 1 128; add_i8/v 127 1 any; add_u8/v 255 2 1; add_i32 2147483647 1 any; add_u64 18446744073709551615 1 0
sub_u8 0 1 -1; sub_u8/v 0 1 255; sub_i64 -9223372036854775808 1 any; neg_u32 1 4294967295; neg_i32 -2147483648 any
mul_u16 65535 65535 any; mul_u16/v 65535 65535 1; mul_i16 -32768 -32768 1073741824; mul_i64 -3 5 -15
div_i32 -7 2 -3; div_u32 7 0 any; div_i8 -128 -1 128; div_i8/v -128 -1 any; div_i64 -9223372036854775808 -1 any
rem_i32 -7 2 -1; rem_i32 7 -2 1; rem_u8 7 0 any; rem_i32 -2147483648 -1 any
increment_u8 255 0; increment_i8 127 any; decrement_u16 0 65535; decrement_i64 0 -1; decrement_i8 -128 any
and_i8 -2 7 6; or_u8 12 6 14; xor_i16 -1 5 -6; not_u8 1 -2; not_u8/v 1 254
shift_left_u8 1 9 512; shift_left_u8/v 1 9 2; shift_left_i32 -1 31 -2147483648; shift_left_i64 1 -1 -9223372036854775808
shift_left_i64/mixed 1 96 4294967296; shift_left_u8/mixed/v 1 257 2; shift_left_u32/mixed 1 -1 2147483648
shift_right_i32 -7 33 -4; shift_right_u32 4294967295 31 1; shift_right_i8 -128 8 -1; shift_right_i8/v -128 8 -128
equal_u8 3 3 1; equal_u8/v 3 3 -1; not_equal_i64 3 3 0; less_u32 1 4294967295 1; less_i32 1 -1 0; less_equal_i8/v 3 3 -1
greater_u64/v 18446744073709551615 1 -1; greater_equal_i16 -1 0 0
logical_and_i32 1 2 1; logical_and_i32/v 1 2 -1; logical_or_u8/v 0 1 -1; logical_not_i64 4294967296 0; logical_not_u8/v 0 -1
less_f16 1 2 1; less_f16/v 1 2 -1; isnotequal_f64/v nan nan -1; logical_not_f32/v -0 -1

abs_i8 -128 128; abs_i64 -9223372036854775808 9223372036854775808; abs_diff_i8 -128 127 255; abs_diff_u8 1 255 254
add_sat_i8 127 1 127; add_sat_u64 18446744073709551615 1 18446744073709551615; sub_sat_u8 1 2 0; sub_sat_i16 0 -32768 32767
hadd_u8 255 255 255; hadd_i32 -2 -1 -2; rhadd_i32 -2 -1 -1; rhadd_u64 18446744073709551615 18446744073709551614 18446744073709551615
clamp_i8 -5 1 3 1; clamp_u8 9 3 3 3; clamp_i32 2 3 1 any; max_u8 255 1 255; max_i8 -1 1 1; min_u32 4294967295 1 1; min_i64 -1 1 -1
clz_u8 0 8; clz_i16 1 15; clz_i64 -1 0; ctz_i8 0 8; ctz_u64 0 64; ctz_i32 -2147483648 31; popcount_i8 -1 8
mul_hi_i8 -1 1 -1; mul_hi_u8 255 255 254; mul_hi_i64 -9223372036854775807 9223372036854775807 -4611686018427387904
mad_hi_u8 255 255 3 1; mad_hi_i32 -1 1 5 4; mad_hi_i32 -1 1 -2147483648 any
mad_sat_i8 16 8 -1 127; mad_sat_i8 16 8 -2 126; mad_sat_i8 -128 2 127 -128; mad_sat_u64 4294967296 4294967296 0 18446744073709551615
rotate_u8 129 9 3; rotate_i8 1 -1 -128; rotate_i64 -2 64 -2; upsample_i8 -1 2 -254; upsample_u32 1 4294967295 8589934591
mul24_i32 -8388608 3 -25165824; mul24_i32 8388607 8388607 -16777215; mul24_i32 8388608 1 any; mul24_i32 1 -8388609 any
mul24_u32 16777215 16777215 4261412865; mul24_u32 16777216 1 any; mad24_u32 16777215 256 257 1; mad24_u32 1 16777216 0 any
mad24_i32 8388607 8388607 16777216 1; mad24_i32 1 1 2147483647 any
bitselect_u8 240 15 60 204; select_i32 5 6 1 6; select_i32/v 5 6 1 5; select_u8/unsigned/v 5 6 128 6; select_f32/v 5 -0 -1 -0
ternary_i64 5 6 4294967296 6; ternary_i64/v 5 6 4294967296 5
bitfield_insert_u8 255 2 2 3 235; bitfield_insert_i8 5 -1 8 0 5; bitfield_insert_i64 0 -1 0 64 -1; bitfield_insert_u8 0 0 5 4 any
bitfield_extract_signed_u8 48 4 2 -1; bitfield_extract_signed_i32 -1 32 0 0; bitfield_extract_signed_u32 1 4294967295 2 any
bitfield_extract_unsigned_i8 -1 0 8 255; bitfield_extract_unsigned_i16 -1 17 0 any; bit_reverse_i8 1 -128; bit_reverse_u16 6 24576
dot_u8 4294967295 4294967295 260100; dot_i8 65535 513 -3; dot_u8/mixed 255 254 -510; dot_i8/mixed 255 254 -254
dot_acc_sat_u8 255 255 4294967000 4294967295; dot_acc_sat_i8 255 1 -2147483648 -2147483648; dot_acc_sat_i8/mixed 255 254 4 -250
dot_4x8packed_uu_uint_u32 255 254 64770; dot_4x8packed_ss_int_u32 255 254 2
dot_4x8packed_us_int_u32 255 254 -510; dot_4x8packed_su_int_u32 255 254 -254
dot_acc_sat_4x8packed_uu_uint_u32 255 254 1 64771; dot_acc_sat_4x8packed_ss_int_u32 255 254 2147483646 2147483647
dot_acc_sat_4x8packed_us_int_u32 255 254 1 -509; dot_acc_sat_4x8packed_su_int_u32 255 254 1 -253

convert_uchar_i32 -1 255; convert_ulong_i8 -1 18446744073709551615; convert_char_i32 128 any; convert_int_u32 2147483648 any
convert_uchar_sat_i32 -1 0; convert_char_sat_u64 18446744073709551615 127; convert_long_sat_rtp_u64 9223372036854775808 9223372036854775807
convert_int_f32 -2.75 -2; convert_int_f32/cast -2.75 -2; convert_int_rte_f32 -2.5 -2; convert_int_rtp_f16 -2.75 -2; convert_int_rtn_f64 -2.25 -3
convert_int_f32 -0x1p31 -2147483648; convert_int_f32 0x1p31 any; convert_int_f32 nan any; convert_uchar_f32 255.5 any; convert_uchar_f32 -0 0
convert_int_sat_f32 nan 0; convert_ulong_sat_f64 0x1p64 18446744073709551615; convert_uchar_sat_rtp_f32 254.25 255; convert_short_sat_f16 -inf -32768
convert_float_i32 16777217 0x1p24; convert_float_rtp_i32 16777217 0x1.000002p24; convert_float_rtn_i32 -16777217 -0x1.000002p24
convert_float_rtz_u64 18446744073709551615 0x1.fffffep63; convert_float_i64/cast 4611686293305294849 0x1.000002p62
convert_half_u16 65520 inf; convert_half_u16 65519 65504; convert_half_rtz_u16 65535 65504; convert_half_rtp_i32 -70000 -65504
convert_float_rtp_f64 0x1p-1000 0x1p-149; convert_float_rtp_f64 -0x1p-1000 -0; convert_float_rtz_f64 inf inf; convert_double_f16 0x1p-24 0x1p-24
vload_half_f16 -0x1p-24 -0x1p-24; vloada_half_f16 inf inf; vstore_half_f32 0x1p-25 0; vstore_half_f32 0x1.8p-24 0x1p-23; vstore_half_f32 nan nan
vstore_half_rtp_f32 0x1p-149 0x1p-24; vstore_half_rtn_f64 1e300 65504; vstorea_half_rtn_f32 -65505 -inf; vstorea_half_rtz_f64 -0x1.ffffp-25 -0
)";

void expect_only(const Rule& rule, const Tuple& operands, Bits right) {
  const Type type = rule.output().type;
  EXPECT_EQ(rule.judge(operands, right).conforms, Answer::yes);
  for (const Bits near : {right + 1, right - 1, right ^ sign_bit(type), Bits{0}}) {
    const Bits other = near & all_ones(type);
    const bool both_nan =
        is_float(type) && FloatFormat(type).is_nan(right) && FloatFormat(type).is_nan(other);
    if (other == right || both_nan) continue;
    EXPECT_EQ(rule.judge(operands, other).conforms, Answer::no) << format_value(type, other);
  }
}

// `words` are a subject, its operands and its results.
void check_case(const std::vector<std::string>& words, const Conditions& conditions) {
  const Builtin& builtin = *find_builtin(split(words.front(), "/").front());
  const std::size_t results =
      builtin.name == "normalize" ? words.size() / 2 : builtin.operations.front().outputs.size();
  const auto [operation, operands] = read_call(std::span(words).first(words.size() - results));
  for (std::size_t k = 0; k < results; ++k) {
    const Rule rule(operation, k, conditions);
    const std::string& result = words[words.size() - results + k];
    EXPECT_EQ(rule.accepted(operands).empty(), result == "any");
    if (result != "any") expect_only(rule, operands, parse_value(rule.output().type, result));
  }
}

TEST(Rules, AcceptEachPrescribedResultAndNoOther) {
  Conditions embedded = flushing();
  embedded.embedded = true;
  for (const std::string& text : split(prescribed, ";\n")) {
    const std::string name = split(text, " ").front();
    std::vector subjects = {name + "_f16", name + "_f32", name + "_f64"};
    if (find_builtin("half_" + subjects[1]) != nullptr) subjects.push_back("half_" + subjects[1]);
    for (const std::string signs : {"+-", "-+"}) {
      std::string with_signs = text;
      std::ranges::replace(with_signs, '~', signs[0]);
      std::ranges::replace(with_signs, '@', signs[1]);
      SCOPED_TRACE(with_signs);
      std::vector<std::string> words = split(with_signs, " ");
      for (const std::string& subject : subjects) {
        SCOPED_TRACE(subject);
        words.front() = subject;
        for (const Conditions& conditions : {Conditions{}, embedded}) check_case(words, conditions);
      }
    }
  }
}

TEST(Rules, GiveIntegersAndConversionsTheirResultsAndNoOther) {
  std::set<std::string> shown;
  std::set<std::string> ever_open;
  for (const std::string& text : split(in_named_types, ";\n")) {
    SCOPED_TRACE(text);
    const std::vector<std::string> words = split(text, " ");
    check_case(words, {});
    const std::string& name = find_builtin(split(words.front(), "/").front())->name;
    shown.insert(name);
    if (words.back() == "any") ever_open.insert(name);
  }
  // Each integer row has a case, and leaves no result open unless a case says that it does.
  const std::uint64_t seed = next_seed();
  for (const Builtin& builtin : catalog()) {
    const bool is_total =
        builtin.area == "Integer" ? !ever_open.contains(builtin.name) : builtin.name.contains("_sat");
    EXPECT_TRUE(builtin.area != "Integer" || shown.contains(builtin.name)) << builtin.name;
    for (const Operation& operation :
         std::span(builtin.operations).first(is_total ? builtin.operations.size() : 0)) {
      const Rule rule(operation, 0, {});
      const Table table = sample_of(operation, seed);
      for (std::size_t i = 0; i < table.size(); ++i)
        ASSERT_TRUE(rule.owes_a_result(table.at(i))) << builtin.subject() << words_of(rule, table.at(i), 0);
    }
  }
}

}  // namespace
}  // namespace clexact
