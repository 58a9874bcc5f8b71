#pragma once

#include <boost/multiprecision/cpp_int.hpp>

#include "reference/catalog/rows.h"

// The vocabulary of integer rows. A row is one generic function over unbounded integers. Boost's integers
// decide, and the screen runs the same function in the narrowest host type that cannot overflow.
namespace clexact {

using BigInteger = boost::multiprecision::int256_t;
__extension__ using Int128 = __int128;

// What a row may ask about its lane.
struct Lane {
  int bits;  // of the first operand, after any promotion
  bool is_signed;
  bool is_vector;
};

enum class Overflow {
  wraps,
  undefined_if_signed,  // as in C
  saturates,
};

// Up to four operands, of which a row uses what it needs.
template <class T>
struct Integers {
  T x, y, z, u;
  Lane lane;
};

// A row returns this where its operands leave the result undefined.
template <class T>
struct Checked {
  T value;
  bool defined = true;
};

template <class T>
Checked<T> checked(Checked<T> result) {
  return result;
}
template <class T>
Checked<T> checked(T value) {
  return {std::move(value)};
}

template <class T>
T low_bits(const T& value, int count) {
  return value & ((T{1} << count) - 1);
}

// Rounds down. Boost's own >> can be wrong for a negative value.
template <class T>
T shifted_down(const T& value, int count) {
  if constexpr (std::is_same_v<T, BigInteger>) {
    if (value < 0) return -((-value - 1) >> count) - 1;
  }
  return value >> count;
}

struct IntegerSignature {
  std::vector<Type> operands;
  Type result;
  Lane lane;
  Overflow overflow = Overflow::wraps;
  bool doubles_width = false;  // an intermediate needs twice the lane's bits
};

// A signature's ranges, in a type that holds them.
template <class T>
class IntegerCodec {
 public:
  explicit IntegerCodec(const IntegerSignature& signature)
      : lane_(signature.lane), mask_(all_ones(signature.result)) {
    for (std::size_t k = 0; k < signature.operands.size(); ++k) {
      const Type type = signature.operands[k];
      signs_[k] = info(type).is_signed ? static_cast<T>(sign_bit(type)) : T{0};
    }
    const bool is_signed = info(signature.result).is_signed;
    lowest_ = is_signed ? -static_cast<T>(sign_bit(signature.result)) : T{0};
    highest_ = static_cast<T>(is_signed ? sign_bit(signature.result) - 1 : mask_);
    saturates_ = signature.overflow == Overflow::saturates ? ~Bits{0} : 0;
    on_overflow_ = is_signed && signature.overflow == Overflow::undefined_if_signed ? 0 : ~Bits{0};
  }

  // Returns the result's bits, and all ones if it is defined.
  template <class Function>
  std::pair<Bits, Bits> apply(Function function, Bits x, Bits y, Bits z, Bits u) const {
    const Checked<T> result =
        checked<T>(function(Integers<T>{read(x, 0), read(y, 1), read(z, 2), read(u, 3), lane_}));
    const T nearest = result.value < lowest_ ? lowest_ : result.value > highest_ ? highest_ : result.value;
    const Bits defined =
        (nearest == result.value ? ~Bits{0} : on_overflow_) & (result.defined ? ~Bits{0} : 0);
    return {(write(nearest) & saturates_) | (write(result.value) & ~saturates_), defined};
  }

 private:
  T read(Bits bits, std::size_t k) const { return (static_cast<T>(bits) ^ signs_[k]) - signs_[k]; }
  Bits write(const T& value) const { return static_cast<Bits>(value & static_cast<T>(mask_)); }

  Lane lane_;
  Bits mask_;
  std::array<T, 4> signs_{};
  T lowest_;
  T highest_;
  Bits saturates_;
  Bits on_overflow_;
};

template <class T, class Function>
BitsScreen integer_screen(const IntegerSignature& signature, Function function) {
  return [function, codec = IntegerCodec<T>(signature),
          last = signature.operands.size() - 1](const BitsStrip& strip) {
    const auto column = [&](std::size_t k) { return strip.operands[std::min(k, last)]; };
    const auto body = [function, codec, x = column(0), y = column(1), z = column(2), u = column(3),
                       results = strip.results, defined = strip.defined](std::size_t i) {
      const auto [bits, mask] = codec.apply(function, x[i], y[i], z[i], u[i]);
      results[i] = bits;
      defined[i] = mask;
    };
    if constexpr (std::is_same_v<T, std::int64_t>) {
      for_each_lane(strip.count, body);
    } else {
      for (std::size_t i = 0; i < strip.count; ++i) body(i);
    }
  };
}

// For the few rows that outgrow 128 bits.
BitsScreen screen_by(ExactBits exact, std::size_t operand_count);

template <class Function>
Output integer_output(const IntegerSignature& signature, Function function) {
  Output output{.type = signature.result};
  output.exact_bits = [function, codec = IntegerCodec<BigInteger>(signature)](const Tuple& x) {
    const auto [bits, defined] = codec.apply(function, x[0], x[1], x[2], x[3]);
    return defined != 0 ? std::optional(bits) : std::nullopt;
  };
  const Lane& lane = signature.lane;
  const int needed =
      std::max((signature.doubles_width ? 2 * lane.bits : lane.bits + 2) + (lane.is_signed ? 0 : 1),
               info(signature.result).bits + 1);
  output.bits_screen = needed <= 64    ? integer_screen<std::int64_t>(signature, function)
                       : needed <= 128 ? integer_screen<Int128>(signature, function)
                                       : screen_by(output.exact_bits, signature.operands.size());
  return output;
}

}  // namespace clexact
