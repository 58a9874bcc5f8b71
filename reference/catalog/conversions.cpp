#include <fmt/core.h>

#include "reference/catalog/rows.h"

namespace clexact {
namespace {

constexpr std::array<std::optional<Rounding>, 5> suffixes = {std::nullopt, Rounding::rte, Rounding::rtz,
                                                             Rounding::rtp, Rounding::rtn};

std::string suffix_of(std::optional<Rounding> rounding) {
  return rounding ? fmt::format("_{}", name_of(*rounding)) : "";
}

Bits lowest_of(Type type) {
  return info(type).is_signed ? sign_bit(type) : 0;
}

Bits highest_of(Type type) {
  return info(type).is_signed ? sign_bit(type) - 1 : all_ones(type);
}

// Range is judged before rounding. Without _sat, only an integer going to an unsigned type wraps.
ExactFunction exact_to_integer(Type from, Type to, bool saturate, Rounding rounding) {
  return [=](mpfr_ptr result, const Exactly& in, mpfr_rnd_t) {
    constexpr std::array modes = {MPFR_RNDN, MPFR_RNDZ, MPFR_RNDU, MPFR_RNDD};
    const long double lowest = value_of(to, lowest_of(to));
    const long double highest = value_of(to, highest_of(to));
    if (mpfr_nan_p(in.x[0])) return saturate ? give(result, 0.0) : give_nan(result);
    const bool below = mpfr_cmp_ld(in.x[0], lowest) < 0;
    const bool in_range = !below && mpfr_cmp_ld(in.x[0], highest) <= 0;
    if (!in_range && saturate) return mpfr_set_ld(result, below ? lowest : highest, MPFR_RNDN);
    if (!in_range && (is_float(from) || info(to).is_signed)) return give_nan(result);
    mpfr_rint(result, in.x[0], modes[static_cast<std::size_t>(rounding)]);
    return 0;
  };
}

BitsScreen integer_to_integer(Type from, Type to, bool saturate) {
  return [=](const BitsStrip& strip) {
    const int width = info(from).bits;
    const bool is_signed = info(from).is_signed;
    const Bits checked = saturate || !info(to).is_signed ? 0 : ~Bits{0};
    const Bits clamped = saturate ? ~Bits{0} : 0;
    const Bits extension = is_signed ? ~Bits{0} : all_ones(from);
    const Bits lowest = -lowest_of(to);
    for_each_lane(strip.count, [=, highest = highest_of(to), mask = all_ones(to), x = strip.operands[0],
                                results = strip.results, defined = strip.defined](std::size_t i) {
      const std::int64_t value = sign_extend(x[i], width);
      const Bits bits = static_cast<Bits>(value) & extension;
      const Bits negative = is_signed ? static_cast<Bits>(value >> 63) : 0;
      const Bits nearest =
          (negative & (lowest == 0 ? 0 : std::max(bits, lowest))) | (~negative & std::min(bits, highest));
      results[i] = ((nearest & clamped) | (bits & ~clamped)) & mask;
      defined[i] = nearest == bits ? ~Bits{0} : ~checked;
    });
  };
}

template <class Integer>
void float_to_integer_lanes(const double* numbers, const BitsStrip& strip, Type to, bool saturate) {
  const auto lowest = static_cast<double>(value_of(to, lowest_of(to)));
  const double highest = double_from(round_to(Type::f64, value_of(to, highest_of(to)), Rounding::rtz));
  const Bits outside = saturate ? ~Bits{0} : 0;
  for_each_lane(strip.count, [=, low_bits = lowest_of(to), high_bits = highest_of(to), mask = all_ones(to),
                              results = strip.results, defined = strip.defined](std::size_t i) {
    const double x = numbers[i];
    const bool in_range = (x >= lowest) & (x <= highest);
    // Adding zero keeps the compiler from making this lrint, which it cannot vectorise.
    const Bits converted =
        static_cast<Bits>(static_cast<Integer>(std::nearbyint(in_range ? x : 0) + 0.0)) & mask;
    results[i] = converted | (x < lowest ? low_bits : 0) | (x > highest ? high_bits : 0);
    defined[i] = in_range ? ~Bits{0} : outside;
  });
}

// The strip's rounding mode is the host's, which nearbyint follows.
BitsScreen float_to_integer(Type from, Type to, bool saturate) {
  return [=](const BitsStrip& strip) {
    Strip<double> numbers;
    widen_lanes(from, strip.operands[0], numbers.data(), strip.count);
    if (to == Type::u64) return float_to_integer_lanes<std::uint64_t>(numbers.data(), strip, to, saturate);
    float_to_integer_lanes<std::int64_t>(numbers.data(), strip, to, saturate);
  };
}

// A 64-bit integer on its way to a narrower type keeps what double would round away as one sticky bit.
BitsScreen long_to_narrow_float(Type from, Type to) {
  return [=, conversion = conversion_screen(from, to)](const BitsStrip& strip) {
    Strip<Bits> shortened;
    const Bits is_signed = info(from).is_signed ? ~Bits{0} : 0;
    for_each_lane(strip.count, [is_signed, x = strip.operands[0], out = shortened.data()](std::size_t i) {
      constexpr Bits low = 0x7ff;
      const Bits negative = static_cast<Bits>(static_cast<std::int64_t>(x[i]) >> 63) & is_signed;
      const Bits sticky = ((x[i] & low) + low) & (low + 1);
      out[i] = (x[i] ^ negative) >> 53 != 0 ? (x[i] & ~low) | sticky : x[i];
    });
    conversion({{shortened.data()}, strip.results, strip.defined, strip.count, strip.rounding});
  };
}

Output to_float(Type from, Type to, std::optional<Rounding> rounding, Rounds unsuffixed) {
  const bool is_long = !is_float(from) && info(from).bits == 64;
  return {.type = to,
          .exact = [](mpfr_ptr result, const Exactly& in, mpfr_rnd_t) { return give(result, in.x[0]); },
          .bits_screen =
              is_long && to != Type::f64 ? long_to_narrow_float(from, to) : conversion_screen(from, to),
          // An approximation gets its operand as a double.
          .approximation =
              is_long && to == Type::f64 ? Approximation{} : approximation([](auto x) { return x; }, {}),
          .rounds = rounding ? Rounds::as_named : unsuffixed,
          .rounding = rounding.value_or(Rounding::rte)};
}

Output to_integer(Type from, Type to, bool saturate, Rounding rounding) {
  return {.type = to,
          .exact = exact_to_integer(from, to, saturate, rounding),
          .bits_screen =
              is_float(from) ? float_to_integer(from, to, saturate) : integer_to_integer(from, to, saturate),
          .rounds = Rounds::as_named,
          .rounding = is_float(from) ? rounding : Rounding::rte};
}

// Where the destination's values lie, and a little beyond.
Focus focus_for(Type from, Type to) {
  if (!is_float(from)) return to == Type::f16 ? Focus{0, 18} : Focus{};
  if (!is_float(to)) return {-3, info(to).bits};
  const FloatFormat format(to);
  return {format.min_exponent() - format.fraction_bits - 3, format.bias + 1};
}

void add_conversion(Builtins& all, Type from, Type to, bool saturate, std::optional<Rounding> rounding) {
  const std::string suffix = (saturate ? "_sat" : "") + suffix_of(rounding);
  // Whether embedded float may convert towards zero is uncertain.
  const Rounds unsuffixed = to == Type::f16 ? Rounds::by_default : Rounds::either_way;
  const Operation operation{
      .operands = {from},
      .outputs = {is_float(to) ? to_float(from, to, rounding, unsuffixed)
                               : to_integer(from, to, saturate, rounding.value_or(Rounding::rtz))},
      .expression = fmt::format("convert_{}{{n}}{}(x)", info(to).cl_name, suffix),
      .suffix_is_idle = rounding && !is_float(from) && !is_float(to),
      .focus = {focus_for(from, to)}};
  all.push_back({"Convert",
                 fmt::format("convert_{}{}", info(to).cl_name, suffix),
                 from,
                 "#explicit-conversions, #out-of-range-behavior",
                 {operation}});
  if (!suffix.empty() || from == to) return;
  // A cast is the compiler's own work, where convert_ is often a library's. Vectors have none.
  Operation& cast = all.back().operations.emplace_back(operation);
  cast.form = "cast";
  cast.expression = fmt::format("({})x", info(to).cl_name);
  cast.widths = {1};
  all.back().anchor += ", #explicit-casts";
}

void add_half_function(Builtins& all, const std::string& function, Type from, Type to,
                       std::optional<Rounding> rounding) {
  const Operation operation{
      .operands = {from},
      .outputs = {to_float(from, to, rounding, Rounds::either_way)},
      .expression = function + "{n}" + suffix_of(rounding),
      .shape = to == Type::f16 ? Shape::half_store : Shape::half_load,
      // The aligned forms have no scalar.
      .widths = {all_widths.begin() + (function.ends_with("a_half") ? 1 : 0), all_widths.end()},
      .focus = {focus_for(from, to)}};
  all.push_back({"Half",
                 function + suffix_of(rounding),
                 from,
                 "#table-vector-loadstore, #the-half-data-type",
                 {operation}});
}

}  // namespace

BitsScreen conversion_screen(Type from, Type to) {
  return [=](const BitsStrip& strip) {
    Strip<double> numbers;
    widen_lanes(from, strip.operands[0], numbers.data(), strip.count);
    narrow_lanes(to, strip.rounding, numbers.data(), strip.results, strip.count);
  };
}

void add_conversions(Builtins& all) {
  for (const Type to : all_types) {
    for (const Type from : all_types) {
      for (const std::optional<Rounding> rounding : suffixes) {
        add_conversion(all, from, to, false, rounding);
        if (!is_float(to)) add_conversion(all, from, to, true, rounding);
      }
    }
  }
}

void add_half_storage(Builtins& all) {
  for (const std::string aligned : {"", "a"}) {
    add_half_function(all, "vload" + aligned + "_half", Type::f16, Type::f32, std::nullopt);
    for (const Type from : {Type::f32, Type::f64}) {
      for (const std::optional<Rounding> rounding : suffixes) {
        add_half_function(all, "vstore" + aligned + "_half", from, Type::f16, rounding);
      }
    }
  }
}

}  // namespace clexact
