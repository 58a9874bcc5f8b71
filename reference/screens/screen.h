#pragma once

#include <memory>
#include <span>

#include "reference/rule.h"
#include "reference/screens/lanes.h"
#include "reference/screens/run_fit.h"

namespace clexact {

// Settles the clear passes of one output, a strip at a time, in vector code. What it leaves open is for
// the Rule. One thread uses it.
class Screen {
 public:
  // Marks a lane that is not a clear pass.
  static constexpr double open = unbounded;

  // Keeps a reference to `rule`.
  explicit Screen(const Rule& rule);

  // Works out what is expected of these operands, which must outlive the calls of compare().
  void load(const Columns<Bits>& operands, std::size_t count);

  // Returns the largest of errors() for these results, which are laid out as on the device.
  double compare(const std::byte* results);

  // Whether every result is the float nearest to what is expected, and so passes. It measures nothing,
  // which makes it several times faster than compare(). False for any other kind of output.
  bool are_all_nearest(const std::byte* results) const;

  // For each lane its approximate error in ulps, or `open`. A pass by bits counts as 0.
  std::span<double> errors() { return {errors_.data(), count_}; }

  // What is expected of a lane, in a form that serves only to tell whether two lanes expect the same.
  using Expectation = std::array<Bits, 3>;
  Expectation expectation(std::size_t lane) const;

 private:
  void load_bits(const Columns<Bits>& operands);
  void load_approximations(const Columns<Bits>& operands);
  Columns<double> numbers();  // the operands, widened when first needed
  void find_delicate_lanes();
  void load_tolerances(const Columns<double>& operands);
  std::int64_t compare_bits(const std::byte* results);
  template <Type type, bool tolerance_varies>
  std::int64_t compare_approximations(const std::byte* results);

  const Rule& rule_;
  std::size_t count_ = 0;
  RunFit run_fit_;
  Strip<double> errors_;

  Strip<Bits> expected_;
  Strip<Bits> defined_;

  Columns<Bits> operands_{};
  std::vector<Strip<double>> numbers_;
  bool has_numbers_ = false;
  Strip<double> high_;
  Strip<double> low_;
  Strip<double> lift_;    // as in a WideStrip
  Strip<Bits> delicate_;  // an operand is one of those that fix results
  bool knows_delicate_lanes_ = false;
  Strip<double> ulps_;
  Strip<double> absolute_;
};

}  // namespace clexact
