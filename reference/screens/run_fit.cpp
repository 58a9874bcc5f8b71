#include "reference/screens/run_fit.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "reference/formats.h"
#include "reference/simd.h"

namespace clexact {
namespace {

constexpr Bits run_mask = (Bits{1} << RunFit::run_bits) - 1;

// Chebyshev nodes, with assorted low bits so that a periodic function cannot look constant.
constexpr std::array<Bits, 5> nodes = {0x80000, 0x0643d, 0xf9bc2, 0x34c37, 0xcb3cc};

static_assert(RunFit::run_bits == 20);

// Maps a run onto [-1, 1), exactly.
constexpr double position_of(Bits bits) {
  return (double_from((bits & run_mask) | bits_of(0x1p52)) - (0x1p52 + 0x1p19)) * 0x1p-19;
}

double lift_for(long double value) {
  return std::fabs(value) < power_of_two(WideStrip::lifted_below) ? power_of_two(WideStrip::lift_by) : 1;
}

Bits key_of(double operand, bool varies) {
  return bits_of(operand) & (varies ? ~run_mask : ~Bits{0});
}

}  // namespace

RunFit::RunFit(const Approximation& approximation, std::size_t operand_count)
    : approximation_(approximation), operand_count_(operand_count) {}

std::optional<std::size_t> RunFit::varying_operand(const Columns<double>& operands, std::size_t count) const {
  if (count != strip_size) return std::nullopt;
  std::size_t varying = 0;
  while (varying + 1 < operand_count_ &&
         bits_of(operands[varying][0]) == bits_of(operands[varying][interleaved_runs])) {
    ++varying;
  }
  for (std::size_t k = 0; k < operand_count_; ++k) {
    const double* column = operands[k];
    const bool varies = k == varying;
    const auto differs = [=](std::size_t i) {
      return key_of(column[i], varies) != key_of(column[i + interleaved_runs], varies) ? 1L : 0L;
    };
    if (max_over_lanes(count - interleaved_runs, differs) != 0) return std::nullopt;
  }
  return varying;
}

void RunFit::fit(std::size_t run, std::array<double, max_operands> tuple, std::size_t varying) {
  const Bits start = key_of(tuple[varying], true);
  const auto unlifted_at = [&](Bits offset) {
    tuple[varying] = double_from(start | offset);
    return approximation_.wide(tuple.data());
  };
  const long double unlifted_centre = unlifted_at(nodes[0]);
  lift_[run] = lift_for(unlifted_centre);
  const long double centre = unlifted_centre * lift_[run];
  const auto value_at = [&](Bits offset) { return unlifted_at(offset) * lift_[run]; };
  fitted_[run] = false;
  if (const auto beyond = static_cast<double>(centre); beyond == 0 || !std::isfinite(beyond)) {
    // A run that overflows, vanishes or is NaN as a whole. If it holds an integer, it starts with one.
    const auto is_same = [&](Bits offset) {
      return same_value(Type::f64, bits_of(static_cast<double>(value_at(offset))), bits_of(beyond));
    };
    fitted_[run] = is_same(0) && is_same(run_mask) && std::all_of(nodes.begin() + 1, nodes.end(), is_same);
    centre_[run] = beyond;
    for (PerRun<double>& coefficient : coefficients_) coefficient[run] = 0;
    return;
  }
  if (!(std::fabs(centre) > 0x1p-960L && std::fabs(centre) < 0x1.fep1023L)) return;

  // Newton's divided differences, then the same polynomial in powers of the position.
  std::array<long double, degree + 1> terms{};
  for (std::size_t i = 1; i <= degree; ++i) terms[i] = value_at(nodes[i]) - centre;
  for (std::size_t order = 1; order <= degree; ++order) {
    for (std::size_t i = degree; i >= order; --i) {
      terms[i] = (terms[i] - terms[i - 1]) / (position_of(nodes[i]) - position_of(nodes[i - order]));
    }
  }
  for (std::size_t node = degree; node-- > 0;) {
    for (std::size_t i = node; i < degree; ++i) terms[i] -= position_of(nodes[node]) * terms[i + 1];
  }

  // The polynomial is summed in double, so it must stay a small correction.
  long double swing = 0;
  for (const long double term : terms) swing += std::fabs(term);
  if (!(swing <= std::fabs(centre) * 0x1p-9L)) return;
  for (const Bits end : {Bits{0}, run_mask}) {
    long double sum = 0;
    for (std::size_t i = degree + 1; i-- > 0;) sum = sum * position_of(end) + terms[i];
    if (!(std::fabs(sum - (value_at(end) - centre)) <= std::fabs(centre) * 0x1p-60L)) return;
  }

  fitted_[run] = true;
  centre_[run] = static_cast<double>(centre);
  terms[0] += centre - centre_[run];
  for (std::size_t i = 0; i <= degree; ++i) coefficients_[i][run] = static_cast<double>(terms[i]);
}

void RunFit::evaluate_fits(const double* varying, const WideStrip& results, std::size_t count) const {
  vectorised([=, high = results.high, low = results.low, lift = results.lift, centre = centre_,
              c = coefficients_, lifts = lift_] {
    for (std::size_t row = 0; row < count; row += interleaved_runs) {
      PerRun<double> correction;
#pragma GCC unroll 1
      for (std::size_t run = 0; run < interleaved_runs; ++run) {
        const double t = position_of(bits_of(varying[row + run]));
        correction[run] = c[0][run] + t * (c[1][run] + t * (c[2][run] + t * (c[3][run] + t * c[4][run])));
      }
#pragma GCC unroll 1
      for (std::size_t run = 0; run < interleaved_runs; ++run) {
        const double sum = centre[run] + correction[run];
        const bool is_flat = correction[run] == 0;  // as at an infinity or a signed zero
        high[row + run] = is_flat ? centre[run] : sum;
        low[row + run] = is_flat ? 0 : correction[run] - (sum - centre[run]);
      }
      std::ranges::copy(lifts, lift + row);
    }
  });
}

std::array<double, max_operands> RunFit::tuple_at(const Columns<double>& operands, std::size_t i) const {
  std::array<double, max_operands> tuple{};
  for (std::size_t k = 0; k < operand_count_; ++k) tuple[k] = operands[k][i];
  return tuple;
}

void RunFit::evaluate_one(const Columns<double>& operands, const WideStrip& results, std::size_t i) const {
  const long double unlifted = approximation_.wide(tuple_at(operands, i).data());
  results.lift[i] = lift_for(unlifted);
  const long double value = unlifted * results.lift[i];
  const double high = results.high[i] = static_cast<double>(value);
  results.low[i] = std::isfinite(high) ? static_cast<double>(value - high) : 0;
}

void RunFit::evaluate(const Columns<double>& operands, const WideStrip& results, std::size_t count) {
  const std::optional<std::size_t> varying = varying_operand(operands, count);
  if (varying) {
    for (std::size_t run = 0; run < interleaved_runs; ++run) {
      bool known = varying_ == *varying;
      for (std::size_t k = 0; k < operand_count_; ++k) {
        const Bits key = key_of(operands[k][run], k == *varying);
        known &= std::exchange(keys_[k][run], key) == key;
      }
      if (!known) fit(run, tuple_at(operands, run), *varying);
    }
    varying_ = *varying;
  }
  const bool all_fit = varying && !std::ranges::contains(fitted_, false);
  const bool is_vectorised = !all_fit && approximation_.wide_strip != nullptr && has_fast_fma();
  if (is_vectorised) {
    approximation_.wide_strip(operands, results, count);
    for (std::size_t i = 0; i < count; ++i) {
      if (results.lift[i] == WideStrip::unanswered) evaluate_one(operands, results, i);
    }
    return;
  }
  if (varying) evaluate_fits(operands[*varying], results, count);
  for (std::size_t run = 0; run < interleaved_runs; ++run) {
    if (varying && fitted_[run]) continue;
    for (std::size_t i = run; i < count; i += interleaved_runs) evaluate_one(operands, results, i);
  }
}

}  // namespace clexact
