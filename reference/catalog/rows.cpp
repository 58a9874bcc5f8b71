#include "reference/catalog/rows.h"

#include <fmt/core.h>

namespace clexact {
namespace {

void to_integers(Type type, const double* numbers, const BitsStrip& strip) {
  const auto convert = [&](auto integer) {
    for_each_lane(strip.count, [=, mask = all_ones(type), results = strip.results,
                                defined = strip.defined](std::size_t i) {
      const bool is_defined = !std::isnan(numbers[i]);
      results[i] = static_cast<Bits>(static_cast<decltype(integer)>(is_defined ? numbers[i] : 0)) & mask;
      defined[i] = is_defined ? ~Bits{0} : 0;
    });
  };
  if (type == Type::u64) return convert(std::uint64_t{});
  convert(std::int64_t{});
}

}  // namespace

const Operation& operation_named(const Builtins& all, std::string_view name, Type type) {
  const auto is_it = [&](const Builtin& builtin) { return builtin.name == name && builtin.type == type; };
  return std::ranges::find_if(all, is_it)->operations.front();
}

Output typed(Output output, Type type, const Ulps& ulps) {
  output.type = type;
  if (!is_float(type)) return output;
  output.ulps = type == Type::f16 ? ulps.f16 : type == Type::f32 ? ulps.f32 : ulps.f64;
  // OpenCL C has one double table for both profiles.
  output.embedded_ulps = type == Type::f16   ? ulps.f16_embedded
                         : type == Type::f32 ? ulps.f32_embedded
                                             : ulps.f64;
  return output;
}

std::string call_of(std::string_view name, std::size_t operand_count) {
  return fmt::format("{}({})", name, std::string_view("x, y, z, u").substr(0, 3 * operand_count - 2));
}

std::string anchors_of(std::string_view section, Type type) {
  const char* table = type == Type::f16   ? "table-ulp-half-math"
                      : type == Type::f32 ? "table-ulp-float-math"
                                          : "table-ulp-double";
  return fmt::format("#{}, #{}, #edge-case-behavior", section, table);
}

ExactFunction exact(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t)) {
  return [=](mpfr_ptr result, const Exactly& in, mpfr_rnd_t mode) { return function(result, in.x[0], mode); };
}

ExactFunction exact(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t)) {
  return [=](mpfr_ptr result, const Exactly& in, mpfr_rnd_t mode) {
    return function(result, in.x[0], in.x[1], mode);
  };
}

ExactFunction exact(int (*function)(mpfr_ptr, mpfr_srcptr, long, mpfr_rnd_t)) {
  return [=](mpfr_ptr result, const Exactly& in, mpfr_rnd_t mode) {
    return function(result, in.x[0], mpfr_get_si(in.x[1], MPFR_RNDN), mode);
  };
}

int give_nan(mpfr_ptr result) {
  mpfr_set_nan(result);
  return 0;
}

int give(mpfr_ptr result, double value) {
  return mpfr_set_d(result, value, MPFR_RNDN);
}

int give(mpfr_ptr result, mpfr_srcptr value) {
  return mpfr_set(result, value, MPFR_RNDN);
}

std::vector<Bits> either_zero(Type type, Bits a, Bits b) {
  return FloatFormat(type).is_zero(a | b) ? std::vector{a, b} : std::vector<Bits>{};
}

BitsScreen in_double(std::vector<Type> operands, Type result, StripFunction function) {
  return [operands = std::move(operands), result, function = std::move(function)](const BitsStrip& strip) {
    std::array<Strip<double>, 3> numbers;
    Strip<double> results;
    Columns<double> columns{};
    for (std::size_t k = 0; k < operands.size(); ++k) {
      widen_lanes(operands[k], strip.operands[k], numbers[k].data(), strip.count);
      columns[k] = numbers[k].data();
    }
    function(columns, results.data(), strip.count);
    if (!is_float(result)) return to_integers(result, results.data(), strip);
    narrow_lanes(result, strip.rounding, results.data(), strip.results, strip.count);
  };
}

}  // namespace clexact
