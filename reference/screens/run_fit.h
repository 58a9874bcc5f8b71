#pragma once

#include "reference/operation.h"

namespace clexact {

// Approximates a double function over strips, to more than double's precision.
//
// A run is a set of tuples that differ only in the low `run_bits` of one operand. Where a strip interleaves
// `interleaved_runs` of them, a polynomial fitted to each run replaces the slow wide approximation.
class RunFit {
 public:
  static constexpr std::size_t interleaved_runs = 16;
  static constexpr int run_bits = 20;

  // Keeps a reference to `approximation`.
  RunFit(const Approximation& approximation, std::size_t operand_count);

  void evaluate(const Columns<double>& operands, const WideStrip& results, std::size_t count);

 private:
  static constexpr std::size_t degree = 4;
  template <class T>
  using PerRun = std::array<T, interleaved_runs>;

  std::optional<std::size_t> varying_operand(const Columns<double>& operands, std::size_t count) const;
  void fit(std::size_t run, std::array<double, max_operands> tuple, std::size_t varying);
  void evaluate_fits(const double* varying, const WideStrip& results, std::size_t count) const;
  void evaluate_one(const Columns<double>& operands, const WideStrip& results, std::size_t i) const;
  std::array<double, max_operands> tuple_at(const Columns<double>& operands, std::size_t i) const;

  const Approximation& approximation_;
  std::size_t operand_count_;
  std::size_t varying_ = max_operands;
  std::array<PerRun<Bits>, max_operands> keys_{};  // the bits that a run's tuples share
  PerRun<bool> fitted_{};
  PerRun<double> lift_{};
  PerRun<double> centre_{};
  std::array<PerRun<double>, degree + 1> coefficients_{};  // of the distance from centre_
};

}  // namespace clexact
