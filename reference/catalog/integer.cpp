#include <bit>

#include "reference/catalog/integer_rows.h"

namespace clexact {
namespace {

const std::vector<int> vector_widths(all_widths.begin() + 1, all_widths.end());

struct IntegerRow {
  std::string name;
  std::size_t operand_count;
  Overflow overflow = Overflow::wraps;
  bool doubles_width = false;
  std::optional<Type> result;  // if not the operands' type
  std::optional<Type> count;   // of a shift, if it is a scalar of another type
};

template <class T>
Bits unsigned_bits(const Integers<T>& in) {
  return static_cast<Bits>(low_bits(in.x, in.lane.bits));
}

template <class T>
int shift_count(const Integers<T>& in) {
  return static_cast<int>(in.y & (in.lane.bits - 1));
}

// Scalars are true as 1, and vectors as all ones.
template <class T>
T truth(const Integers<T>& in, bool holds) {
  return holds ? T{in.lane.is_vector ? -1 : 1} : T{0};
}

// Vectors test the top bit of a condition, and scalars all of it.
template <class T>
bool is_chosen(const Integers<T>& in, const T& condition) {
  return (condition & (in.lane.is_vector ? T{1} << (in.lane.bits - 1) : T{-1})) != 0;
}

template <class T>
bool fits_24_bits(const Integers<T>& in) {
  const T lowest = in.lane.is_signed ? -(1 << 23) : 0;
  return (in.x >= lowest) & (in.x - lowest < (1 << 24)) & (in.y >= lowest) & (in.y - lowest < (1 << 24));
}

// The low 32 bits of the product, as a number of the lane's type.
template <class T>
T product_of_24_bits(const Integers<T>& in) {
  const T lowest = in.lane.is_signed ? -(T{1} << 31) : T{0};
  return low_bits<T>(in.x * in.y - lowest, 32) + lowest;
}

// Dividing by zero gives an unspecified value. So does a quotient out of range, and its remainder with it.
template <class T>
Checked<T> divided(const Integers<T>& in, bool remainder) {
  const T divisor = in.y == 0 ? T{1} : in.y;
  const bool overflows = in.y == -1 && in.x == -(T{1} << (in.lane.bits - 1));
  return {remainder ? in.x % divisor : in.x / divisor, in.y != 0 && !overflows};
}

class IntegerRows {
 public:
  IntegerRows(Builtins& all, Type type)
      : all_(all),
        type_(type),
        bits_(info(type).bits),
        is_signed_(info(type).is_signed),
        signed_(integer_type(bits_, true)),
        unsigned_(integer_type(bits_, false)) {}

  void add_arithmetic_operators() {
    constexpr Overflow as_c = Overflow::undefined_if_signed;
    add_operator({"add", 2, as_c}, "x + y", [](const auto& in) { return in.x + in.y; });
    add_operator({"sub", 2, as_c}, "x - y", [](const auto& in) { return in.x - in.y; }).scalar_overloads = {
        scalar_x};
    add_operator({"mul", 2, as_c, true}, "x * y", [](const auto& in) { return in.x * in.y; });
    add_operator({"div", 2}, "x / y", [](const auto& in) { return divided(in, false); }).scalar_overloads = {
        scalar_y};
    add_operator({"rem", 2}, "x % y", [](const auto& in) { return divided(in, true); });
    add_operator({"neg", 1, as_c}, "-x", [](const auto& in) { return -in.x; });
    add_operator({"increment", 1, as_c}, "++x", [](const auto& in) { return in.x + 1; }, Promotion::none);
    add_operator({"decrement", 1, as_c}, "--x", [](const auto& in) { return in.x - 1; }, Promotion::none);
  }

  void add_bit_operators() {
    add_operator({"and", 2}, "x & y", [](const auto& in) { return in.x & in.y; }, Promotion::none);
    add_operator({"or", 2}, "x | y", [](const auto& in) { return in.x | in.y; }, Promotion::none);
    add_operator({"xor", 2}, "x ^ y", [](const auto& in) { return in.x ^ in.y; }, Promotion::none);
    add_operator({"not", 1}, "~x", [](const auto& in) { return -in.x - 1; });
    add_shift({"shift_left", 2, Overflow::wraps, true}, "x << y",
              [](const auto& in) { return in.x * (decltype(in.x){1} << shift_count(in)); });
    add_shift({"shift_right", 2}, "x >> y",
              [](const auto& in) { return shifted_down(in.x, shift_count(in)); });
  }

  void add_conditions() {
    const auto add_condition = [&](const std::string& name, const std::string& expression,
                                   auto function) -> Operation& {
      return add_operator(
          {name, expression.ends_with('y') ? 2U : 1U, Overflow::wraps, false, signed_}, expression,
          [function](const auto& in) { return truth(in, function(in.x, in.y)); }, Promotion::to_int);
    };
    add_condition("equal", "x == y", std::equal_to{});
    add_condition("not_equal", "x != y", std::not_equal_to{});
    add_condition("less", "x < y", std::less{}).scalar_overloads = {scalar_y};
    add_condition("less_equal", "x <= y", std::less_equal{});
    add_condition("greater", "x > y", std::greater{});
    add_condition("greater_equal", "x >= y", std::greater_equal{});
    add_condition("logical_and", "x && y", [](const auto& x, const auto& y) {
      return x != 0 && y != 0;
    }).scalar_overloads = {scalar_y};
    add_condition("logical_or", "x || y", [](const auto& x, const auto& y) { return x != 0 || y != 0; });
    add_condition("logical_not", "!x", [](const auto& x, const auto&) { return x == 0; });
  }

  void add_arithmetic_functions() {
    constexpr Overflow saturates = Overflow::saturates;
    add({"abs", 1, Overflow::wraps, false, unsigned_},
        [](const auto& in) { return in.x < 0 ? -in.x : in.x; });
    add({"abs_diff", 2, Overflow::wraps, false, unsigned_},
        [](const auto& in) { return in.x < in.y ? in.y - in.x : in.x - in.y; });
    add({"add_sat", 2, saturates}, [](const auto& in) { return in.x + in.y; });
    add({"sub_sat", 2, saturates}, [](const auto& in) { return in.x - in.y; });
    add({"hadd", 2}, [](const auto& in) { return shifted_down(in.x + in.y, 1); });
    add({"rhadd", 2}, [](const auto& in) { return shifted_down(in.x + in.y + 1, 1); });
    add({"mul_hi", 2, Overflow::wraps, true},
        [](const auto& in) { return shifted_down(in.x * in.y, in.lane.bits); });
    add({"mad_hi", 3, Overflow::undefined_if_signed, true},
        [](const auto& in) { return shifted_down(in.x * in.y, in.lane.bits) + in.z; });
    add({"mad_sat", 3, saturates, true}, [](const auto& in) { return in.x * in.y + in.z; });
    add({"max", 2}, [](const auto& in) { return std::max(in.x, in.y); }).scalar_overloads = {scalar_y};
    add({"min", 2}, [](const auto& in) { return std::min(in.x, in.y); }).scalar_overloads = {scalar_y};
    add({"clamp", 3}, [](const auto& in) {
      return Checked{std::min(std::max(in.x, in.y), in.z), in.y <= in.z};
    }).scalar_overloads = {scalar_y | scalar_z};
    if (bits_ != 32) return;
    add({"mul24", 2, Overflow::wraps, true}, [](const auto& in) {
      return Checked{product_of_24_bits(in), fits_24_bits(in)};
    }).focus = {{1, 24}};
    add({"mad24", 3, Overflow::undefined_if_signed, true}, [](const auto& in) {
      return Checked{product_of_24_bits(in) + in.z, fits_24_bits(in)};
    }).focus = {{1, 24}, {1, 24}, {}};
  }

  void add_bit_functions() {
    add({"clz", 1}, [](const auto& in) -> decltype(in.x) {
      return std::countl_zero(unsigned_bits(in)) - (64 - in.lane.bits);
    });
    add({"ctz", 1}, [](const auto& in) -> decltype(in.x) {
      return std::min(std::countr_zero(unsigned_bits(in)), in.lane.bits);
    }).c_version = 200;
    add({"popcount", 1}, [](const auto& in) -> decltype(in.x) {
      return std::popcount(unsigned_bits(in));
    }).c_version = 120;
    add({"rotate", 2, Overflow::wraps, true}, [](const auto& in) {
      const auto bits = low_bits(in.x, in.lane.bits);
      return bits << shift_count(in) | bits >> (in.lane.bits - shift_count(in));
    });
    if (bits_ == 64) return;
    const IntegerSignature halves{
        {type_, unsigned_}, integer_type(2 * bits_, is_signed_), {bits_, is_signed_}, Overflow::wraps, true};
    const auto joined = [](const auto& in) { return in.x * (decltype(in.x){1} << in.lane.bits) + in.y; };
    all_.push_back(
        {"Integer", "upsample", type_, "#integer-functions", {operation(halves, "upsample(x, y)", joined)}});
  }

  // These move bits, so the floating-point types share the integers' rows.
  void add_selections() {
    const std::string area = is_float(type_) ? "Math" : "Integer";
    const auto of_bits = [&](Type condition, bool is_vector, const std::string& expression, auto function) {
      const Type plain = is_float(type_) ? unsigned_ : type_;
      const IntegerSignature signature{
          {plain, plain, is_float(condition) ? plain : condition}, plain, {bits_, false, is_vector}};
      Operation made = operation(signature, expression, function);
      made.operands = {type_, type_, condition};
      made.outputs.front().type = type_;
      return made;
    };
    const auto choice = [&](const std::string& form, Type condition, const std::string& expression) {
      for (const bool is_vector : {false, true}) {
        Operation made = of_bits(condition, is_vector, expression,
                                 [](const auto& in) { return is_chosen(in, in.z) ? in.y : in.x; });
        made.form = form;
        made.widths = is_vector ? vector_widths : std::vector{1};
        all_.back().operations.push_back(std::move(made));
      }
    };
    const auto blend = [](const auto& in) { return in.x ^ ((in.x ^ in.y) & in.z); };
    all_.push_back({area,
                    "bitselect",
                    type_,
                    "#relational-functions",
                    {of_bits(type_, false, "bitselect(x, y, z)", blend)}});
    all_.push_back({area, "select", type_, "#relational-functions"});
    choice("", signed_, "select(x, y, z)");
    choice("unsigned", unsigned_, "select(x, y, z)");
    all_.push_back({area, "ternary", type_, "#operators-ternary-selection"});
    choice("", signed_, "z ? y : x");
  }

 private:
  // What a scalar operator's result is.
  enum class Promotion { none, if_narrow, to_int };

  template <class Function>
  static Operation operation(const IntegerSignature& signature, const std::string& expression,
                             Function function) {
    return {.operands = signature.operands,
            .outputs = {integer_output(signature, function)},
            .expression = expression};
  }

  IntegerSignature signature_of(const IntegerRow& row) const {
    return {row.count ? std::vector{type_, *row.count} : std::vector(row.operand_count, type_),
            row.result.value_or(type_),
            {bits_, is_signed_, true},
            row.overflow,
            row.doubles_width};
  }

  template <class Function>
  Operation& add(const IntegerRow& row, Function function) {
    all_.push_back({"Integer",
                    row.name,
                    type_,
                    "#integer-functions",
                    {operation(signature_of(row), call_of(row.name, row.operand_count), function)}});
    return all_.back().operations.back();
  }

  // A scalar's operation comes first, where promotion sets it apart.
  template <class Function>
  std::vector<Operation> operations_of(const IntegerRow& row, const std::string& expression,
                                       Function function, Promotion promotion) const {
    std::vector operations = {operation(signature_of(row), expression, function)};
    if (promotion == Promotion::to_int || (promotion == Promotion::if_narrow && bits_ < 32)) {
      IntegerSignature scalar = signature_of(row);
      scalar.result = Type::i32;
      scalar.lane = {std::max(bits_, 32), is_signed_ || bits_ < 32, false};
      operations.front().widths = vector_widths;
      operations.insert(operations.begin(), operation(scalar, expression, function))->widths = {1};
    }
    return operations;
  }

  // Returns the operation that takes vectors.
  template <class Function>
  Operation& add_operator(const IntegerRow& row, const std::string& expression, Function function,
                          Promotion promotion = Promotion::if_narrow) {
    all_.push_back(
        {"Integer", row.name, type_, "#operators", operations_of(row, expression, function, promotion)});
    return all_.back().operations.back();
  }

  // The first operand's type alone decides how many bits of the count matter.
  template <class Function>
  void add_shift(IntegerRow row, const std::string& expression, Function function) {
    add_operator(row, expression, function).scalar_overloads = {scalar_y};
    row.count = bits_ == 32 ? Type::i8 : Type::i32;
    for (Operation& mixed : operations_of(row, expression, function, Promotion::if_narrow)) {
      mixed.form = "mixed";
      mixed.scalars = scalar_y;
      all_.back().operations.push_back(std::move(mixed));
    }
  }

  Builtins& all_;
  Type type_;
  int bits_;
  bool is_signed_;
  Type signed_;
  Type unsigned_;
};

}  // namespace

BitsScreen screen_by(ExactBits exact, std::size_t operand_count) {
  return [exact = std::move(exact), operand_count](const BitsStrip& strip) {
    Tuple operands{};
    for (std::size_t i = 0; i < strip.count; ++i) {
      for (std::size_t k = 0; k < operand_count; ++k) operands[k] = strip.operands[k][i];
      const std::optional<Bits> result = exact(operands);
      strip.results[i] = result.value_or(0);
      strip.defined[i] = result ? ~Bits{0} : 0;
    }
  };
}

void add_integer(Builtins& all) {
  for (const Type type : all_types) {
    IntegerRows rows(all, type);
    rows.add_selections();
    if (is_float(type)) continue;
    rows.add_arithmetic_operators();
    rows.add_bit_operators();
    rows.add_conditions();
    rows.add_arithmetic_functions();
    rows.add_bit_functions();
  }
}

}  // namespace clexact
