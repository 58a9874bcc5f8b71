#pragma once

#include <mpfr.h>

#include <array>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "reference/types.h"

// What the specification says of one builtin or operator in one type.
namespace clexact {

inline constexpr std::size_t max_operands = 8;  // two 4-vectors
inline constexpr std::size_t max_outputs = 4;
using Tuple = std::array<Bits, max_operands>;

// Screens work on strips of this many tuples at most: a multiple of every width, and small enough for
// the first-level cache. Columns are padded to it.
inline constexpr std::size_t strip_size = 768;
template <class T>
using Columns = std::array<const T*, max_operands>;

// How far a result may lie from the exact value: the sum of the two parts.
struct Tolerance {
  double ulps = 0;
  double absolute = 0;
};
inline constexpr double exactly = 0;  // one correctly rounded value, compared by bits
inline constexpr double unbounded = std::numeric_limits<double>::infinity();
inline constexpr Tolerance undefined{std::numeric_limits<double>::quiet_NaN()};

// What one device, under one set of build options, owes one output.
struct Requirement {
  double ulps = exactly;
  std::vector<Rounding> roundings;            // any of them
  Rounding operand_rounding = Rounding::rte;  // of arithmetic in the first operand's type
  unsigned flushable_operands = 0;            // a bit for each
  bool flushable_result = false;
  bool relaxed = false;         // no result is fixed
  bool finite_only = false;     // nothing is owed where an operand or the result is not finite
  bool unsigned_zeros = false;  // in operands and results
  bool positive_zero = false;   // +0 may stand for -0

  // Every field, to tell rules apart.
  std::string text() const;
};

// The operands of an exact function.
struct Exactly {
  std::array<mpfr_srcptr, max_operands> x;
  Rounding rounding;  // of any intermediate result
};

// Sets `result` and returns the ternary value, as MPFR's functions do. For an integer output, NaN means
// that the result is undefined.
using ExactFunction = std::function<int(mpfr_ptr result, const Exactly& operands, mpfr_rnd_t)>;
// For outputs that are defined on bits. Empty where the result is undefined.
using ExactBits = std::function<std::optional<Bits>(const Tuple&)>;

// One call of a screen for outputs that are compared by bits. The host's rounding mode is `rounding`.
struct BitsStrip {
  Columns<Bits> operands;
  Bits* results;
  Bits* defined;  // the bits of each result that matter: all, unless the screen writes this
  std::size_t count;
  Rounding rounding;
};
using BitsScreen = std::function<void(const BitsStrip&)>;

// Values of more than double's precision, each (high + low) / lift. A tiny one is lifted by a power of two,
// to keep its digits.
struct WideStrip {
  static constexpr int lifted_below = -900;  // binary exponents
  static constexpr int lift_by = 256;
  static constexpr double unanswered = 0;  // as a lift

  double* high;
  double* low;
  double* lift;
};
using WideStripFunction = void (*)(const Columns<double>&, const WideStrip& results, std::size_t count);

// Approximations for outputs with a tolerance. Both give fixed results exactly. An output that is compared
// by bits needs at most `wide`, to measure wrong results.
struct Approximation {
  // For half and float: good to 2^-42.
  std::function<void(const Columns<double>&, double* results, std::size_t count)> strip;
  // For double: good to 2^-59.
  std::function<long double(const double* operands)> wide;
  // The same in vector code, where `wide` would often be needed and is slow. It may leave lanes unanswered.
  WideStripFunction wide_strip = nullptr;
};

using Predicate = bool (*)(const double* operands);
using ToleranceAt = std::function<Tolerance(const double* operands, const Requirement& usual)>;

enum class Rounds {
  to_nearest,  // whatever the device's default, or there is nothing to round
  by_default,  // as the device's arithmetic does in this type
  either_way,  // the specification can be read both ways
  as_named,    // by Output::rounding
};

struct Output {
  Type type = Type::f32;
  ExactFunction exact;
  ExactBits exact_bits;  // in place of `exact`; nothing may be flushed
  BitsScreen bits_screen;
  Approximation approximation;

  double ulps = exactly;
  double embedded_ulps = exactly;
  Rounds rounds = Rounds::to_nearest;
  Rounding rounding = Rounding::rte;
  ToleranceAt tolerance;          // where it depends on the operands
  ToleranceAt relaxed_tolerance;  // replaces that under -cl-fast-relaxed-math
  Predicate fixed = nullptr;      // operands whose result gets no tolerance
  Predicate never_flushed = nullptr;
  // Other results that the specification allows.
  std::function<std::vector<Bits>(const Tuple&, const Requirement&)> alternatives;
  // Drops what the specification leaves open in a result.
  std::function<Bits(Bits)> canonical;
};

// Where an operand is worth sampling densely: binary exponents, or bit lengths for an integer.
struct Focus {
  int low = -2000;
  int high = 2000;
  bool positive = false;
};

// Inputs that random ones would miss.
enum class Aim { nothing, half_pi_multiples, powers, products, quotients, roots, fused };

// How a kernel spells the operation.
enum class Shape {
  lanewise,        // result = expression
  pointer_result,  // the second output comes back through {pointer}
  geometric,       // the operands and outputs are the lanes of vectors of one length
  half_load,       // the expression names a vload_half function
  half_store,      // likewise vstore_half
};

struct Operation {
  std::string form;  // tells a builtin's operations apart where their widths do not
  std::vector<Type> operands;
  std::vector<Output> outputs;

  // OpenCL C over x, y and z, where {n} is the width's suffix.
  std::string expression;
  Shape shape = Shape::lanewise;
  std::vector<int> widths{all_widths.begin(), all_widths.end()};
  std::vector<unsigned> scalar_overloads;  // each a set of operands that may be scalars beside vectors
  unsigned scalars = 0;                    // operands that are scalars at every width
  std::string prelude;
  int c_version = 0;      // of OpenCL C, where 1.1 lacks it
  std::string extension;  // that brings it to older versions
  std::string c_feature;

  bool is_basic = false;                // + - * / and comparisons, which the embedded profile loosens
  bool always_flushable = false;        // half_ and native_
  bool has_joint_alternatives = false;  // an output may take an alternative only if all of them do
  bool exact_on_request = false;        // by -cl-fp32-correctly-rounded-divide-sqrt
  bool is_uncontracted = false;         // under FP_CONTRACT OFF
  bool suffix_is_idle = false;          // a rounding suffix between integer types, which changes nothing

  std::vector<Focus> focus;  // by operand; the last one repeats
  Aim aim = Aim::nothing;

  std::string operand_name(std::size_t index) const;
  Focus focus_of(std::size_t index) const;
  // Every type that a device needs for it. Half as storage is not one.
  std::vector<Type> types_needed() const;
};

// One test's subject.
struct Builtin {
  std::string area;
  std::string name;  // sin, convert_int_sat_rte
  Type type;         // of the first operand
  std::string anchor;
  std::vector<Operation> operations;

  std::string subject() const { return name + "_" + std::string(info(type).tag); }
};

}  // namespace clexact
