// The language's named constants. OpenCL C, "Floating-point Macros and Pragmas" and "Integer Macros".
// Fp64.limits has those that describe double.

#include <cfloat>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "fixtures/features/fixture.h"
#include "reference/formats.h"

namespace clexact {
namespace {

using Constants = std::vector<std::pair<std::string, long double>>;

// A constant that its type cannot hold may be either neighbour.
void test_constants(const Device& device, Type type, const Constants& constants) {
  if (!should_run(device, type)) return;
  std::string stores;
  for (const auto& [name, value] : constants) stores += fmt::format(" *out++ = {};", name);
  Program program(device, {.files = {"claims/constants.cl"},
                           .macros = {{"T", type_name(type)}, {"STORES", stores}},
                           .types = {type}});
  const Array out = Array::poisoned(device, type, constants.size());
  program.run("constants", {{1}}, out);
  const Values actual = out.read();
  for (std::size_t i = 0; i < constants.size(); ++i) {
    const long double right = constants[i].second;
    const bool is_right = is_float(type) ? actual[i] == round_to(type, right, Rounding::rtn) ||
                                               actual[i] == round_to(type, right, Rounding::rtp)
                                         : value_of(type, actual[i]) == right;
    judge_result(constants[i].first, is_right,
                 [&] { return fmt::format("is {}, not {}", value_of(type, actual[i]), right); });
  }
}

Constants mathematical(const std::string& suffix) {
  using namespace std::numbers;
  constexpr long double half_turn = pi_v<long double>;
  Constants constants = {{"M_E", e_v<long double>},
                         {"M_LOG2E", log2e_v<long double>},
                         {"M_LOG10E", log10e_v<long double>},
                         {"M_LN2", ln2_v<long double>},
                         {"M_LN10", ln10_v<long double>},
                         {"M_PI", half_turn},
                         {"M_PI_2", half_turn / 2},
                         {"M_PI_4", half_turn / 4},
                         {"M_1_PI", 1 / half_turn},
                         {"M_2_PI", 2 / half_turn},
                         {"M_2_SQRTPI", 2 * inv_sqrtpi_v<long double>},
                         {"M_SQRT2", sqrt2_v<long double>},
                         {"M_SQRT1_2", sqrt2_v<long double> / 2}};
  for (auto& [name, value] : constants) name += suffix;
  return constants;
}

CLEXACT_CASE(Math, constants_f32) {
  Constants constants = mathematical("_F");
  constants.insert(constants.end(), {{"FLT_MAX", FLT_MAX},
                                     {"MAXFLOAT", FLT_MAX},
                                     {"FLT_MIN", FLT_MIN},
                                     {"FLT_EPSILON", FLT_EPSILON},
                                     {"INFINITY", HUGE_VALL},
                                     {"HUGE_VALF", HUGE_VALL},
                                     {"FLT_DIG", 6},
                                     {"FLT_MANT_DIG", 24},
                                     {"FLT_MAX_10_EXP", 38},
                                     {"FLT_MAX_EXP", 128},
                                     {"FLT_MIN_10_EXP", -37},
                                     {"FLT_MIN_EXP", -125},
                                     {"FLT_RADIX", 2}});
  test_constants(device, Type::f32, constants);
}

CLEXACT_CASE(Math, constants_f64) {
  test_constants(device, Type::f64, mathematical(""));
}

CLEXACT_CASE(Integer, constants_i32) {
  test_constants(device, Type::i32,
                 {{"CHAR_BIT", 8},
                  {"CHAR_MAX", 127},
                  {"CHAR_MIN", -128},
                  {"SCHAR_MAX", 127},
                  {"SCHAR_MIN", -128},
                  {"UCHAR_MAX", 255},
                  {"SHRT_MAX", 32767},
                  {"SHRT_MIN", -32768},
                  {"USHRT_MAX", 65535},
                  {"INT_MAX", INT32_MAX},
                  {"INT_MIN", INT32_MIN},
                  {"UINT_MAX / 2", INT32_MAX},
                  {"UINT_MAX % 2", 1}});
}

CLEXACT_CASE(Integer, constants_i64) {
  test_constants(
      device, Type::i64,
      {{"LONG_MAX", INT64_MAX}, {"LONG_MIN", INT64_MIN}, {"ULONG_MAX / 2", INT64_MAX}, {"ULONG_MAX % 2", 1}});
}

}  // namespace
}  // namespace clexact
