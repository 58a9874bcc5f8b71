#include <cfloat>

#include "reference/catalog/rows.h"

// Each vector length is an operation of its own, whose operands are the lanes.
namespace clexact {
namespace {

constexpr mpfr_prec_t working_precision = 256;

// `function` is generic in its precision, and takes a way to read operand k.
template <class Function>
Approximation of_lanes(Function function) {
  return {
      [function](const Columns<double>& operands, double* results, std::size_t count) {
        for (std::size_t i = 0; i < count; ++i)
          results[i] = function([&](std::size_t k) { return operands[k][i]; });
      },
      [function](const double* x) { return function([&](std::size_t k) -> long double { return x[k]; }); }};
}

// The lanes of x, or of x - y.
struct Difference {
  std::size_t length;
  bool subtracts;

  template <class Read>
  auto lane(Read read, std::size_t k) const {
    return subtracts ? read(k) - read(length + k) : read(k);
  }

  template <class Read>
  auto norm(Read read) const {
    decltype(read(0)) sum = 0;
    for (std::size_t k = 0; k < length; ++k) sum += lane(read, k) * lane(read, k);
    return std::sqrt(sum);
  }

  int exact_norm(mpfr_ptr result, const Exactly& in, mpfr_rnd_t mode) const {
    MPFR_DECL_INIT(sum, working_precision);
    MPFR_DECL_INIT(term, working_precision);
    mpfr_set_zero(sum, 1);
    for (std::size_t k = 0; k < length; ++k) {
      mpfr_set(term, in.x[k], mode);
      if (subtracts) mpfr_sub(term, term, in.x[length + k], mode);
      mpfr_fma(sum, term, term, sum, mode);
    }
    return mpfr_sqrt(result, sum, mode);
  }
};

bool is_nan(double number) {
  return std::isnan(number);
}

double largest_of(const double* x, std::size_t count) {
  double largest = 0;
  for (std::size_t k = 0; k < count; ++k)
    largest = std::isnan(x[k]) ? unbounded : std::max(largest, std::fabs(x[k]));
  return largest;
}

// dot and cross: `epsilons` times the square of the largest lane. A term may also underflow.
ToleranceAt product_tolerance(Type type, std::size_t length, double epsilons) {
  return [=, format = FloatFormat(type)](const double* x, const Requirement& usual) {
    const double largest = largest_of(x, 2 * length);
    const auto terms = static_cast<double>(length);
    if (!(largest * largest * terms * 2 < format.max())) return undefined;
    if (usual.ulps == unbounded) return Tolerance{unbounded};
    // The double table says FLT_EPSILON. That looks like a slip, but it is what the table says.
    const double epsilon = type == Type::f16 ? format.epsilon() : FLT_EPSILON;
    const double lost = format.min_normal() * (usual.flushable_result ? 2 : format.epsilon());
    return Tolerance{0, largest * largest * epsilons * epsilon + terms * lost};
  };
}

// The fast_ forms, and all under relaxed math, may form the sum of squares in float. That overflows above the
// first of these norms. A lane below the second, sqrt(FLT_MIN), has a square that may be flushed.
constexpr double max_float_norm = 0x1.fffp63;
constexpr double min_float_lane = 0x1p-63;

// The norm once every lane that may be flushed has been.
double get_norm_of_large_lanes(const Difference& vector, const double* x) {
  return Difference{vector.length, false}.norm([&](std::size_t k) {
    const double lane = vector.lane([&](std::size_t operand) { return x[operand]; }, k);
    return std::fabs(lane) < min_float_lane * (1 + FLT_EPSILON) ? 0 : lane;
  });
}

Tolerance get_float_norm_tolerance(const Difference& vector, const double* x, double ulps) {
  const auto read = [&](std::size_t k) { return x[k]; };
  const double norm = vector.norm(read);
  if (!(norm < max_float_norm)) return undefined;
  // Above this, flushed squares change the norm by less than a twentieth of an ulp.
  if (norm == 0 || norm > 0x1p-48) return {ulps};
  return {ulps, norm - get_norm_of_large_lanes(vector, x)};
}

// Nothing fixes the length of a vector that holds both an infinity and a NaN. A lane of x - y may be flushed.
Output norm_output(Type type, Difference vector, bool is_fast) {
  return {.exact = [vector](mpfr_ptr result, const Exactly& in,
                            mpfr_rnd_t mode) { return vector.exact_norm(result, in, mode); },
          .approximation = of_lanes([vector](auto read) { return vector.norm(read); }),
          .tolerance =
              [=](const double* x, const Requirement& usual) {
                if (is_fast || (usual.relaxed && type == Type::f32))
                  return get_float_norm_tolerance(vector, x, usual.ulps);
                const auto read = [&](std::size_t k) -> long double { return x[k]; };
                bool infinite = false;
                for (std::size_t k = 0; k < vector.length; ++k)
                  infinite |= std::fabs(vector.lane(read, k)) > FloatFormat(type).max();
                if (infinite && std::isnan(vector.norm(read))) return undefined;
                const bool flushes_lanes = vector.subtracts && usual.flushable_result;
                const bool is_small = flushes_lanes && vector.norm(read) < FloatFormat(type).min_normal() /
                                                                               FloatFormat(type).epsilon();
                return Tolerance{usual.ulps, is_small ? 2 * FloatFormat(type).min_normal() : 0};
              }};
}

ToleranceAt normalized_tolerance(Type type, std::size_t length, std::size_t lane, bool is_fast) {
  return [=](const double* x, const Requirement& usual) {
    const double largest = largest_of(x, length);
    // fast_normalize's bound holds for a zero vector too.
    if (largest == 0) return usual.relaxed ? undefined : Tolerance{is_fast ? usual.ulps : exactly};
    // The embedded profile drops the bound, but not the edge case.
    if (!is_fast && std::any_of(x, x + length, is_nan)) return Tolerance{exactly};
    if (!is_fast && (!usual.relaxed || type != Type::f32)) return Tolerance{usual.ulps};
    const Difference vector{length, false};
    const double norm = vector.norm([&](std::size_t k) { return x[k]; });
    if (!(norm < max_float_norm)) return undefined;
    const double magnitude = std::fabs(x[lane]) / norm;
    // Any of the small lanes may be dropped, so a lane becomes zero or grows until the vector has length 1.
    // That takes in the operand itself, which may be returned if the sum of squares is below FLT_MIN.
    const double remaining_norm = get_norm_of_large_lanes(vector, x);
    if (remaining_norm == 0)
      return usual.relaxed ? undefined : Tolerance{usual.ulps, std::max(magnitude, 1 - magnitude)};
    if (std::fabs(x[lane]) < min_float_lane * (1 + FLT_EPSILON))
      return Tolerance{usual.ulps, std::max(magnitude, std::fabs(x[lane]) / remaining_norm)};
    return Tolerance{usual.ulps, norm > 0x1p-48 ? 0 : std::fabs(x[lane]) / remaining_norm - magnitude};
  };
}

// Infinite lanes count as 1 and the others as 0. A zero vector comes back as it is.
Output normalized_lane(Type type, std::size_t length, std::size_t lane, bool is_fast) {
  const Difference vector{length, false};
  const auto exact_lane = [=](mpfr_ptr result, const Exactly& in, mpfr_rnd_t mode) {
    vector.exact_norm(result, in, mode);
    if (mpfr_zero_p(result)) return give(result, in.x[lane]);
    if (!mpfr_inf_p(result)) return mpfr_div(result, in.x[lane], result, mode);
    const auto infinities = std::count_if(in.x.begin(), in.x.begin() + length, mpfr_inf_p);
    give(result, static_cast<double>(infinities));
    const int inexact = mpfr_inf_p(in.x[lane]) ? mpfr_rec_sqrt(result, result, mode) : give(result, 0.0);
    mpfr_copysign(result, result, in.x[lane], mode);
    return mpfr_signbit(result) ? -inexact : inexact;
  };
  const auto approximate_lane = [=](auto read) {
    const auto norm = vector.norm(read);
    if (!std::isinf(norm)) return norm == 0 ? read(lane) : read(lane) / norm;
    const auto unit = [&](std::size_t k) {
      return std::copysign(decltype(norm){std::isinf(read(k)) ? 1.0 : 0.0}, read(k));
    };
    return unit(lane) / vector.norm(unit);
  };
  const auto for_tiny_vectors = [=, format = FloatFormat(type)](const Tuple& x,
                                                                const Requirement& requirement) {
    const auto are_all_below = [&](double limit) {
      return std::all_of(x.begin(), x.begin() + length,
                         [&](Bits bits) { return std::fabs(value_of(type, bits)) < limit; });
    };
    std::vector<Bits> results;
    // A device that flushes sees a zero vector in one of subnormals.
    if (requirement.flushable_result && are_all_below(format.min_normal())) results.push_back(x[lane]);
    // fast_normalize is also defined as p * half_rsqrt(sum of squares), and half_rsqrt may flush that sum.
    if (is_fast && are_all_below(min_float_lane) && !are_all_below(power_of_two(-149))) {
      if (!format.is_zero(x[lane])) results.push_back((x[lane] & format.sign) | format.infinity);
      if (format.magnitude(x[lane]) < format.min_normal_bits()) results.push_back(format.quiet_nan());
    }
    return results;
  };
  return {.exact = exact_lane,
          .approximation = of_lanes(approximate_lane),
          .tolerance = normalized_tolerance(type, length, lane, is_fast),
          .alternatives = for_tiny_vectors};
}

Output dot_output(Type type, std::size_t length) {
  return {.exact =
              [length](mpfr_ptr result, const Exactly& in, mpfr_rnd_t mode) {
                MPFR_DECL_INIT(sum, working_precision);
                mpfr_set_zero(sum, 1);
                for (std::size_t k = 0; k < length; ++k) mpfr_fma(sum, in.x[k], in.x[length + k], sum, mode);
                return mpfr_set(result, sum, mode);
              },
          .approximation = of_lanes([length](auto read) {
            decltype(read(0)) sum = 0;
            for (std::size_t k = 0; k < length; ++k) sum += read(k) * read(length + k);
            return sum;
          }),
          .tolerance = product_tolerance(type, length, 2 * static_cast<double>(length) - 1)};
}

Output cross_lane(Type type, std::size_t length, std::size_t lane) {
  const std::size_t a = (lane + 1) % 3;
  const std::size_t b = (lane + 2) % 3;
  return {.exact =
              [=](mpfr_ptr result, const Exactly& in, mpfr_rnd_t mode) {
                return mpfr_fmms(result, in.x[a], in.x[length + b], in.x[b], in.x[length + a], mode);
              },
          .approximation =
              of_lanes([=](auto read) { return read(a) * read(length + b) - read(b) * read(length + a); }),
          .tolerance = product_tolerance(type, length, 3)};
}

Output zero_lane(Type type) {
  return {.type = type,
          .exact = [](mpfr_ptr result, const Exactly&, mpfr_rnd_t) { return give(result, 0.0); },
          .bits_screen = [](const BitsStrip& strip) { std::fill_n(strip.results, strip.count, 0); },
          .alternatives = [type](const Tuple&, const Requirement&) { return std::vector{sign_bit(type)}; }};
}

// The embedded profile bounds only double.
Ulps full_profile(double f32, double f64, double f16) {
  return {f32, unbounded, f64, f16, unbounded};
}

std::vector<Output> outputs_of(std::string_view name, Type type, std::size_t length) {
  const bool is_fast = name.starts_with("fast_");
  const auto n = static_cast<double>(length);
  if (name == "dot") return {typed(dot_output(type, length), type, full_profile(0.5, 0.5, 0.5))};
  if (name.ends_with("length")) {
    // At small lengths the half table is tighter than half sqrt alone, which looks like a slip.
    const Ulps ulps = full_profile(is_fast ? 8191.5 + n : 2.75 + n / 2, 5.5 + n, std::max(1.5, 0.25 + n / 2));
    return {typed(norm_output(type, {length, false}, is_fast), type, ulps)};
  }
  if (name.ends_with("distance")) {
    const Ulps ulps = full_profile((is_fast ? 8191.5 : 2.5) + 2 * n, 5.5 + 2 * n, 2 * n);
    return {typed(norm_output(type, {length, true}, is_fast), type, ulps)};
  }
  std::vector<Output> lanes;
  for (std::size_t lane = 0; lane < length; ++lane) {
    if (name == "cross") {
      lanes.push_back(lane == 3 ? zero_lane(type)
                                : typed(cross_lane(type, length, lane), type, full_profile(0.5, 0.5, 0.5)));
    } else {
      const Ulps ulps = full_profile((is_fast ? 8192 : 2) + n, 4.5 + n, 1 + n);
      lanes.push_back(typed(normalized_lane(type, length, lane, is_fast), type, ulps));
    }
  }
  return lanes;
}

}  // namespace

void add_geometric(Builtins& all) {
  for (const std::string_view name : {"cross", "dot", "distance", "length", "normalize", "fast_distance",
                                      "fast_length", "fast_normalize"}) {
    const std::size_t vectors = name.ends_with("length") || name.ends_with("normalize") ? 1 : 2;
    for (const Type type : float_types) {
      if (name.starts_with("fast_") && type != Type::f32) continue;
      Builtin builtin{"Math", std::string(name), type, anchors_of("geometric-functions", type)};
      for (std::size_t length = name == "cross" ? 3 : 1; length <= 4; ++length) {
        builtin.operations.push_back({.operands = std::vector(vectors * length, type),
                                      .outputs = outputs_of(name, type, length),
                                      .expression = call_of(name, vectors),
                                      .shape = Shape::geometric,
                                      .widths = {static_cast<int>(length)},
                                      .always_flushable = name.starts_with("fast_"),
                                      .has_joint_alternatives = name.ends_with("normalize"),
                                      .focus = {{-6, 6}}});
      }
      all.push_back(std::move(builtin));
    }
  }
}

}  // namespace clexact
