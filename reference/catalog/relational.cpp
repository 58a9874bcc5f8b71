#include "reference/catalog/rows.h"

namespace clexact {
namespace {

using ExactPredicate = std::function<bool(const Exactly&)>;

ExactPredicate holds(int (*predicate)(mpfr_srcptr, mpfr_srcptr), bool expected = true) {
  return [=](const Exactly& in) { return (predicate(in.x[0], in.x[1]) != 0) == expected; };
}

ExactPredicate holds(int (*predicate)(mpfr_srcptr)) {
  return [=](const Exactly& in) { return predicate(in.x[0]) != 0; };
}

// The filters compare integers. Under -fno-trapping-math, GCC 16 folds floating-point comparisons without
// regard to NaN: (x < y) != (x > y) becomes x != y.
constexpr FloatFormat binary64(Type::f64);

bool is_ordered(double x, double y) {
  return !binary64.is_nan(bits_of(x)) & !binary64.is_nan(bits_of(y));
}

// An integer with the order of the value, and the same for both zeros.
std::int64_t get_order_key(double x) {
  const auto magnitude = static_cast<std::int64_t>(binary64.magnitude(bits_of(x)));
  return std::bit_cast<std::int64_t>(x) < 0 ? -magnitude : magnitude;
}

// False if an operand is NaN.
template <class Compare>
constexpr auto compare_ordered = [](double x, double y) -> bool {
  return is_ordered(x, y) & Compare()(get_order_key(x), get_order_key(y));
};

// True is 1 in an int for scalars, and all ones in the operand's size for vectors.
template <class Function>
std::vector<Operation> operations_of(const std::string& expression, Type type, const ExactPredicate& exact,
                                     Function screen) {
  std::vector<Operation> operations;
  for (const double truth : {1, -1}) {
    const Type result = truth == 1 ? Type::i32 : integer_type(info(type).bits, true);
    const auto scaled = [truth, strip = over_strips(screen)](const Columns<double>& x, double* results,
                                                             std::size_t count) {
      strip(x, results, count);
      for_each_lane(count, [=](std::size_t i) { results[i] *= truth; });
    };
    const std::vector operands(arity_of<Function>, type);
    const Output output{.type = result,
                        .exact = [=](mpfr_ptr value, const Exactly& in,
                                     mpfr_rnd_t) { return give(value, exact(in) ? truth : 0.0); },
                        .bits_screen = in_double(operands, result, scaled)};
    operations.push_back(
        {.operands = operands,
         .outputs = {output},
         .expression = expression,
         .widths = truth == 1 ? std::vector{1} : std::vector(all_widths.begin() + 1, all_widths.end()),
         .is_basic = arity_of<Function> == 2});
  }
  return operations;
}

void add_relations(Builtins& all, Type type) {
  const auto add = [&]<class Function>(const std::string& name, const ExactPredicate& exact,
                                       Function screen) {
    all.push_back({"Math", name, type, "#relational-functions",
                   operations_of(call_of(name, arity_of<Function>), type, exact, screen)});
  };
  // The operator that means the same as the function just added.
  const auto add_operator = [&](const std::string& name, const std::string& symbol) {
    Builtin builtin{"Arithmetic", name, type, "#operators-relational, #operators-equality",
                    all.back().operations};
    for (Operation& operation : builtin.operations) operation.expression = "x " + symbol + " y";
    all.push_back(std::move(builtin));
  };
  add("isequal", holds(mpfr_equal_p), compare_ordered<std::equal_to<>>);
  add_operator("equal", "==");
  add("isnotequal", holds(mpfr_equal_p, false),
      [](double x, double y) { return !compare_ordered<std::equal_to<>>(x, y); });
  add_operator("not_equal", "!=");
  add("isgreater", holds(mpfr_greater_p), compare_ordered<std::greater<>>);
  add_operator("greater", ">");
  add("isgreaterequal", holds(mpfr_greaterequal_p), compare_ordered<std::greater_equal<>>);
  add_operator("greater_equal", ">=");
  add("isless", holds(mpfr_less_p), compare_ordered<std::less<>>);
  add_operator("less", "<");
  add("islessequal", holds(mpfr_lessequal_p), compare_ordered<std::less_equal<>>);
  add_operator("less_equal", "<=");
  add("islessgreater", holds(mpfr_lessgreater_p), compare_ordered<std::not_equal_to<>>);
  add("isordered", holds(mpfr_unordered_p, false), [](double x, double y) { return is_ordered(x, y); });
  add("isunordered", holds(mpfr_unordered_p), [](double x, double y) { return !is_ordered(x, y); });
  add("isfinite", holds(mpfr_number_p), [](double x) { return std::isfinite(x); });
  add("isinf", holds(mpfr_inf_p), [](double x) { return std::fabs(x) == unbounded; });
  add("isnan", holds(mpfr_nan_p), [](double x) { return std::isnan(x); });
  add("signbit", holds(mpfr_signbit), [](double x) { return std::copysign(1.0, x) < 0; });
  const FloatFormat format(type);
  add(
      "isnormal",
      [format](const Exactly& in) {
        return mpfr_regular_p(in.x[0]) && mpfr_get_exp(in.x[0]) > format.min_exponent();
      },
      [least = format.min_normal()](double x) { return std::fabs(x) >= least && std::isfinite(x); });
}

// Each operand is compared with zero, so NaN is true and -0 false.
void add_logical_operators(Builtins& all, Type type) {
  const auto add = [&](const std::string& name, const std::string& expression, const ExactPredicate& exact,
                       auto screen) {
    all.push_back({"Arithmetic", name, type, "#operators-logical, #operators-logical-unary",
                   operations_of(expression, type, exact, screen)});
    for (Operation& operation : all.back().operations) {
      operation.c_version = 120;
      operation.is_basic = true;
    }
  };
  add(
      "logical_and", "x && y",
      [](const Exactly& in) { return !mpfr_zero_p(in.x[0]) && !mpfr_zero_p(in.x[1]); },
      [](double x, double y) { return x != 0 && y != 0; });
  add(
      "logical_or", "x || y",
      [](const Exactly& in) { return !mpfr_zero_p(in.x[0]) || !mpfr_zero_p(in.x[1]); },
      [](double x, double y) { return x != 0 || y != 0; });
  add("logical_not", "!x", holds(mpfr_zero_p), [](double x) { return x == 0; });
}

}  // namespace

void add_relational(Builtins& all) {
  for (const Type type : float_types) {
    add_relations(all, type);
    add_logical_operators(all, type);
  }
}

}  // namespace clexact
