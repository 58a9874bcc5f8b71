#include <fmt/core.h>

#include "reference/catalog/relaxed.h"
#include "reference/catalog/rows.h"
#include "reference/exact.h"
#include "reference/screens/estimate.h"

namespace clexact {
namespace {

// The host's own arithmetic. Half goes through double, which has too many bits for that to round twice.
template <class Function>
BitsScreen natively(Type type, Function function) {
  if (type != Type::f32) return in_double(type, type, function);
  return [function](const BitsStrip& strip) {
    const std::array x = {strip.operands[0], strip.operands[1], strip.operands[2]};
    for_each_lane(strip.count, [function, x, results = strip.results](std::size_t i) {
      results[i] = bits_of(call_with(function, [&](std::size_t k) { return float_from(x[k][i]); }));
    });
  };
}

constexpr auto add = [](auto x, auto y) { return x + y; };
constexpr auto subtract = [](auto x, auto y) { return x - y; };
constexpr auto multiply = [](auto x, auto y) { return x * y; };
constexpr auto divide = [](auto x, auto y) { return x / y; };
constexpr auto invert = [](auto x) { return 1 / x; };
constexpr auto negate = [](auto x) { return -x; };
constexpr auto square_root = [](auto x) { return std::sqrt(x); };
constexpr auto fuse = [](auto x, auto y, auto z) { return std::fma(x, y, z); };

// fmal is slow, and needed only where the terms cancel.
long double fuse_widely(long double x, long double y, long double z) {
  const long double sum = x * y + z;
  return 16 * std::fabs(sum) < std::fabs(z) ? fuse(x, y, z) : sum;
}

int exact_recip(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  return mpfr_ui_div(result, 1, x, mode);
}

int exact_fma(mpfr_ptr result, const Exactly& in, mpfr_rnd_t mode) {
  return mpfr_fma(result, in.x[0], in.x[1], in.x[2], mode);
}

struct ArithmeticRow {
  std::string_view name;
  std::string_view expression;
  std::size_t operand_count;
  Output output;
  Ulps ulps;
  Aim aim = Aim::nothing;
};

std::vector<ArithmeticRow> arithmetic_rows(Type type) {
  constexpr Ulps quotient_ulps{2.5, 3, exactly, 1, 1};
  return {
      {"add",
       "x + y",
       2,
       {.exact = exact(mpfr_add), .bits_screen = addition_screen(type), .approximation = approximation(add)}},
      {"sub",
       "x - y",
       2,
       {.exact = exact(mpfr_sub),
        .bits_screen = natively(type, subtract),
        .approximation = approximation(subtract)}},
      {"mul",
       "x * y",
       2,
       {.exact = exact(mpfr_mul),
        .bits_screen = multiplication_screen(type),
        .approximation = approximation(multiply)},
       {},
       Aim::products},
      {"div",
       "x / y",
       2,
       {.exact = exact(mpfr_div),
        .bits_screen = natively(type, divide),
        .approximation = approximation(divide),
        .relaxed_tolerance = relaxed::divide,
        .fixed = x_or_y_is_special},
       quotient_ulps,
       Aim::quotients},
      {"recip",
       "1 / x",
       1,
       {.exact = exact(exact_recip),
        .bits_screen = natively(type, invert),
        .approximation = approximation(invert),
        .relaxed_tolerance = relaxed::recip,
        .fixed = x_is_special},
       quotient_ulps},
      {"neg", "-x", 1, {.exact = exact(mpfr_neg), .bits_screen = natively(type, negate)}},
      {"sqrt",
       "sqrt(x)",
       1,
       {.exact = exact(mpfr_sqrt),
        .bits_screen = natively(type, square_root),
        .approximation = approximation(square_root),
        .fixed = x_is_special},
       {3, 4, exactly, 1.5, 1.5},
       Aim::roots},
      {"fma",
       "fma(x, y, z)",
       3,
       {.exact = exact_fma,
        .bits_screen = natively(type, fuse),
        .approximation = approximation(fuse_widely, over_strips(fuse))},
       {},
       Aim::fused},
  };
}

void add_operators(Builtins& all, Type type) {
  for (ArithmeticRow& row : arithmetic_rows(type)) {
    // Nothing ties the mode of what has a tolerance, so its overflow may be infinite on any device.
    row.output.rounds = row.ulps.f32 == exactly ? Rounds::by_default : Rounds::either_way;
    const bool is_operator = !row.expression.ends_with(')');
    Operation operation{.operands = std::vector(row.operand_count, type),
                        .outputs = {typed(row.output, type, row.ulps)},
                        .expression = std::string(row.expression),
                        .is_basic = is_operator,
                        .exact_on_request = type == Type::f32 && row.ulps.f32 != exactly,
                        .aim = row.aim};
    if (row.name == "mul" || row.name == "div") operation.scalar_overloads = {scalar_y};
    const std::string anchor = anchors_of(is_operator ? "operators-arithmetic" : "math-functions", type);
    all.push_back({"Arithmetic", std::string(row.name), type, anchor, {operation}});
  }
}

Operation uncontracted(std::string expression, std::vector<Type> operands, Output output) {
  output.rounds = Rounds::either_way;
  return {.operands = std::move(operands),
          .outputs = {std::move(output)},
          .expression = std::move(expression),
          .prelude = "#pragma OPENCL FP_CONTRACT OFF\n",
          .is_basic = true,
          .is_uncontracted = true,
          .aim = Aim::fused};
}

// A product inside a longer expression rounds as its own type does, and may be flushed or lose a zero's sign.
std::vector<Bits> products_allowed(const BitsScreen& product, Type type, const Tuple& x,
                                   const Requirement& requirement) {
  const FloatFormat format(type);
  std::vector<Bits> products;
  for (const Rounding rounding : {Rounding::rte, requirement.operand_rounding}) {
    const Bits rounded = *screened_bits(product, x, rounding);
    products.push_back(rounded);
    if ((requirement.flushable_operands & 1) != 0 && format.magnitude(rounded) <= format.min_normal_bits())
      products.insert(products.end(), {0, format.sign});
    if (requirement.positive_zero && format.is_zero(rounded)) products.push_back(0);
  }
  return products;
}

// convert_half(x * y) from float, say: a fused instruction would round once.
Output narrowed_product(Type wide, Type narrow) {
  const BitsScreen product = multiplication_screen(wide);
  const BitsScreen conversion = conversion_screen(wide, narrow);
  return {.type = narrow,
          .exact =
              [wide](mpfr_ptr result, const Exactly& in, mpfr_rnd_t) {
                mpfr_mul(result, in.x[0], in.x[1], MPFR_RNDN);
                round_in_place(result, wide, Rounding::rte);
                return 0;
              },
          .bits_screen =
              [product, conversion](const BitsStrip& strip) {
                Strip<Bits> products;
                run_bits_screen(product,
                                {strip.operands, products.data(), strip.defined, strip.count, Rounding::rte});
                run_bits_screen(
                    conversion,
                    {{products.data()}, strip.results, strip.defined, strip.count, strip.rounding});
              },
          .alternatives =
              [=](const Tuple& x, const Requirement& requirement) {
                std::vector<Bits> results;
                for (const Bits rounded : products_allowed(product, wide, x, requirement)) {
                  for (const Rounding rounding : requirement.roundings)
                    results.push_back(*screened_bits(conversion, {rounded}, rounding));
                }
                return results;
              }};
}

void add_contractions(Builtins& all, Type type) {
  const std::string anchor = "#floating-point-macros-and-pragmas";
  // Half may be computed in float, so only a conversion makes its product round.
  const std::string product = type == Type::f16 ? "convert_half{n}(x * y)" : "x * y";
  all.push_back({"Arithmetic",
                 "contract_off",
                 type,
                 anchor,
                 {uncontracted(product + " + z", {type, type, type}, two_roundings(type, type))}});
  if (type != Type::f64) {
    const Type wide = type == Type::f16 ? Type::f32 : Type::f64;
    const std::string expression = fmt::format("convert_{}{{n}}({}) + z", info(wide).cl_name, product);
    all.push_back({"Arithmetic",
                   "contract_off_widened",
                   type,
                   anchor,
                   {uncontracted(expression, {type, type, wide}, two_roundings(type, wide))}});
  }
  if (type != Type::f16) {
    const Type narrow = type == Type::f32 ? Type::f16 : Type::f32;
    const std::string expression = fmt::format("convert_{}{{n}}(x * y)", info(narrow).cl_name);
    Operation operation = uncontracted(expression, {type, type}, narrowed_product(type, narrow));
    operation.focus = {{-8, 8}};
    operation.aim = Aim::products;
    all.push_back({"Arithmetic", "contract_off_narrowed", type, anchor, {operation}});
  }
}

}  // namespace

BitsScreen multiplication_screen(Type type) {
  return natively(type, multiply);
}

BitsScreen addition_screen(Type type) {
  return natively(type, add);
}

Output two_roundings(Type product_type, Type sum_type) {
  const BitsScreen product = multiplication_screen(product_type);
  const BitsScreen sum = in_double({product_type, sum_type}, sum_type, over_strips(add));
  return {.type = sum_type,
          .exact =
              [product_type](mpfr_ptr result, const Exactly& in, mpfr_rnd_t mode) {
                mpfr_mul(result, in.x[0], in.x[1], MPFR_RNDN);
                round_in_place(result, product_type, in.rounding);
                return mpfr_add(result, result, in.x[2], mode);
              },
          .bits_screen =
              [product, sum](const BitsStrip& strip) {
                Strip<Bits> products;
                product({strip.operands, products.data(), strip.defined, strip.count, strip.rounding});
                sum({{products.data(), strip.operands[2]},
                     strip.results,
                     strip.defined,
                     strip.count,
                     strip.rounding});
              },
          .alternatives =
              [=](const Tuple& x, const Requirement& requirement) {
                std::vector<Bits> sums;
                for (const Bits rounded : products_allowed(product, product_type, x, requirement)) {
                  for (const Rounding rounding : requirement.roundings)
                    sums.push_back(*screened_bits(sum, {rounded, x[2]}, rounding));
                }
                return sums;
              }};
}

void add_arithmetic(Builtins& all) {
  for (const Type type : float_types) {
    add_operators(all, type);
    add_contractions(all, type);
  }
}

}  // namespace clexact
