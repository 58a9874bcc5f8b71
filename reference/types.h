#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace clexact {

// The raw bits of any scalar, zero-extended.
using Bits = std::uint64_t;

enum class Type { i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64 };

inline constexpr std::array integer_types = {Type::i8,  Type::u8,  Type::i16, Type::u16,
                                             Type::i32, Type::u32, Type::i64, Type::u64};
inline constexpr std::array float_types = {Type::f16, Type::f32, Type::f64};
inline constexpr std::array all_types = {Type::i8,  Type::u8,  Type::i16, Type::u16, Type::i32, Type::u32,
                                         Type::i64, Type::u64, Type::f16, Type::f32, Type::f64};
inline constexpr std::array all_widths = {1, 2, 3, 4, 8, 16};

struct TypeInfo {
  std::string_view tag;      // in test names
  std::string_view cl_name;  // in OpenCL C
  int bits;
  int fraction_bits;  // 0 for integers
  bool is_signed;
};

inline constexpr std::array<TypeInfo, all_types.size()> type_table = {{
    {"i8", "char", 8, 0, true},
    {"u8", "uchar", 8, 0, false},
    {"i16", "short", 16, 0, true},
    {"u16", "ushort", 16, 0, false},
    {"i32", "int", 32, 0, true},
    {"u32", "uint", 32, 0, false},
    {"i64", "long", 64, 0, true},
    {"u64", "ulong", 64, 0, false},
    {"f16", "half", 16, 10, true},
    {"f32", "float", 32, 23, true},
    {"f64", "double", 64, 52, true},
}};

constexpr const TypeInfo& info(Type type) {
  return type_table[static_cast<std::size_t>(type)];
}
constexpr bool is_float(Type type) {
  return info(type).fraction_bits != 0;
}
constexpr std::size_t size_of(Type type) {
  return static_cast<std::size_t>(info(type).bits / 8);
}
constexpr Bits all_ones(Type type) {
  return ~Bits{0} >> (64 - info(type).bits);
}
constexpr Bits sign_bit(Type type) {
  return Bits{1} << (info(type).bits - 1);
}

constexpr Type integer_type(int bits, bool is_signed) {
  for (const Type type : integer_types) {
    if (info(type).bits == bits && info(type).is_signed == is_signed) return type;
  }
  return Type::i64;
}

enum class Rounding { rte, rtz, rtp, rtn };

inline constexpr std::array all_roundings = {Rounding::rte, Rounding::rtz, Rounding::rtp, Rounding::rtn};

constexpr std::string_view name_of(Rounding rounding) {
  constexpr std::array<std::string_view, 4> names = {"rte", "rtz", "rtp", "rtn"};
  return names[static_cast<std::size_t>(rounding)];
}

}  // namespace clexact
