#include <fmt/core.h>

#include "reference/catalog/integer_rows.h"

// The extended bit operations and the integer dot products, which are extensions before OpenCL C 3.1.
namespace clexact {
namespace {

// A field of a lane. One that does not fit leaves the result undefined.
template <class T>
struct Field {
  Field(const T& first, const T& length, int bits)
      : fits(first + length <= bits),
        offset(fits ? static_cast<int>(first) : 0),
        count(fits ? static_cast<int>(length) : 0) {}
  bool fits;
  int offset;
  int count;
};

constexpr auto insert = [](const auto& in) {
  using T = decltype(in.x);
  const Field field(in.z, in.u, in.lane.bits);
  const T changed = low_bits<T>(shifted_down(in.x, field.offset) ^ in.y, field.count);
  return Checked<T>{in.x ^ (changed << field.offset), field.fits};
};

template <bool extends_sign>
constexpr auto extract = [](const auto& in) {
  using T = decltype(in.x);
  const Field field(in.y, in.z, in.lane.bits);
  const T sign = extends_sign ? (T{1} << field.count) >> 1 : T{0};
  return Checked<T>{(low_bits<T>(shifted_down(in.x, field.offset), field.count) ^ sign) - sign, field.fits};
};

constexpr auto reverse = [](const auto& in) -> decltype(in.x) {
  const auto bits = static_cast<Bits>(low_bits(in.x, in.lane.bits));
  Bits reversed = 0;
  for (int i = 0; i < 64; ++i) reversed |= (bits >> i & 1) << (63 - i);
  return static_cast<decltype(in.x)>(reversed >> (64 - in.lane.bits));
};

void add_bit_operations(Builtins& all, Type type) {
  const int bits = info(type).bits;
  const auto add = [&](const std::string& name, std::size_t lanewise, bool has_field, Type result,
                       auto function) {
    IntegerSignature signature{std::vector(lanewise, type), result, {bits, info(type).is_signed}};
    Operation operation{
        .c_version = 310, .extension = "cl_khr_extended_bit_ops", .focus = std::vector<Focus>(lanewise)};
    if (has_field) {
      signature.operands.insert(signature.operands.end(), 2, Type::u32);
      operation.scalars = 3U << lanewise;
      operation.focus.push_back({0, static_cast<int>(std::bit_width(static_cast<unsigned>(bits))) - 1});
    }
    operation.operands = signature.operands;
    operation.outputs = {integer_output(signature, function)};
    operation.expression = call_of(name, signature.operands.size());
    all.push_back({"Integer", name, type, "#extended-bit-operations", {std::move(operation)}});
  };
  add("bitfield_insert", 2, true, type, insert);
  add("bitfield_extract_signed", 1, true, integer_type(bits, true), extract<true>);
  add("bitfield_extract_unsigned", 1, true, integer_type(bits, false), extract<false>);
  add("bit_reverse", 1, false, type, reverse);
}

// Each operand is four bytes in a uint, which the unpacked forms reinterpret.
void add_dot_product(Builtins& all, bool x_signed, bool y_signed, bool accumulates, bool is_packed) {
  const Type result = x_signed || y_signed ? Type::i32 : Type::u32;
  IntegerSignature signature{{Type::u32, Type::u32}, result, {32, false}, Overflow::saturates};
  if (accumulates) signature.operands.push_back(result);
  const auto product = [=](const auto& in) {
    decltype(in.x) sum = accumulates ? in.z : 0;
    const auto byte = [](const auto& word, int k, int sign) {
      return ((word >> (8 * k) & 0xff) ^ sign) - sign;
    };
    for (int k = 0; k < 4; ++k)
      sum += byte(in.x, k, x_signed ? 0x80 : 0) * byte(in.y, k, y_signed ? 0x80 : 0);
    return sum;
  };
  const std::string function = accumulates ? "dot_acc_sat" : "dot";
  const std::string signs = {x_signed ? 's' : 'u', y_signed ? 's' : 'u'};
  const std::string packed = fmt::format("{}_4x8packed_{}_{}", function, signs, info(result).cl_name);
  const Operation operation{
      .form = is_packed || x_signed == y_signed ? "" : "mixed",
      .operands = signature.operands,
      .outputs = {integer_output(signature, product)},
      .expression = is_packed
                        ? call_of(packed, signature.operands.size())
                        : fmt::format("{}(as_{}char4(x), as_{}char4(y){})", function, x_signed ? "" : "u",
                                      y_signed ? "" : "u", accumulates ? ", z" : ""),
      .widths = {1},
      .c_version = 300,
      .c_feature = is_packed ? "__opencl_c_integer_dot_product_input_4x8bit_packed"
                             : "__opencl_c_integer_dot_product_input_4x8bit"};
  if (!operation.form.empty()) return all.back().operations.push_back(operation);
  all.push_back({"Integer",
                 is_packed ? packed : function,
                 is_packed ? Type::u32 : integer_type(8, x_signed),
                 "#integer-functions",
                 {operation}});
}

}  // namespace

void add_bit_fields(Builtins& all) {
  for (const Type type : integer_types) add_bit_operations(all, type);
  for (const bool is_packed : {false, true}) {
    for (const bool accumulates : {false, true}) {
      for (const bool x_signed : {false, true}) {
        add_dot_product(all, x_signed, x_signed, accumulates, is_packed);
        add_dot_product(all, x_signed, !x_signed, accumulates, is_packed);
      }
    }
  }
}

}  // namespace clexact
