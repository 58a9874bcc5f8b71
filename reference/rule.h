#pragma once

#include <string>
#include <vector>

#include "reference/conditions.h"
#include "reference/exact.h"

namespace clexact {

enum class Answer { no, unsure, yes };

struct Verdict {
  Answer conforms = Answer::no;
  // In ulps. Infinite where it has no measure: an integer, or a NaN on one side only.
  double error = unbounded;
};

// Results from `first` to `last` in the type's order. A NaN stands for every NaN.
struct AcceptedRange {
  Bits first;
  Bits last;
  bool operator==(const AcceptedRange&) const = default;
};

// A freedom that an implementation uses in the same way for all the outputs of one call.
struct CallChoice {
  unsigned flushed_operands = 0;  // a bit for each subnormal operand that is taken as zero
  bool uses_joint_alternatives = false;
};

// Decides whether a result conforms. The one piece of logic serves MPFR, which is never unsure, and the
// screens' approximations.
class Rule {
 public:
  // Keeps a reference to `operation`.
  Rule(const Operation& operation, std::size_t output, const Conditions& conditions);

  const Operation& operation() const { return operation_; }
  const Output& output() const { return output_; }
  const Requirement& requirement() const { return requirement_; }

  Verdict judge(const Tuple& operands, Bits got) const;
  Verdict estimate(const Tuple& operands, Bits got) const;

  // The same, accepting only the results that `choice` leads to.
  Answer judge_under(CallChoice choice, const Tuple& operands, Bits got) const;
  Answer estimate_under(CallChoice choice, const Tuple& operands, Bits got) const;
  // A bit for each operand that is subnormal and may be taken as zero.
  unsigned get_flushable_subnormals(const Tuple& operands) const;

  // False where a compiler may treat the result as undefined, and store nothing.
  bool owes_a_result(const Tuple& operands) const;
  // Operands that are alike in this and have the same value get the same verdicts. Empty if more matters.
  std::optional<unsigned> circumstances(const Tuple& operands) const;
  // Empty if every result is accepted.
  std::vector<AcceptedRange> accepted(const Tuple& operands) const;
  Tolerance tolerance_at(const Tuple& operands) const;
  Tolerance tolerance_at(const double* operands) const;
  bool tolerance_varies() const { return static_cast<bool>(*tolerance_); }

 private:
  using Source = Value (*)(const Operation&, const Output&, const Tuple&, Rounding);

  template <class Visit>
  void for_each_flushing(const Tuple& operands, Visit visit) const;
  bool hides_its_value() const;
  Source get_estimate_source() const;
  Answer decide_under(CallChoice choice, const Tuple& operands, Bits got, Source source) const;
  Bits canonicalize(const Tuple& operands, Bits got) const;
  Verdict decide(const Tuple& operands, Bits got, Source source) const;
  Verdict decide_unflushed(const Tuple& operands, Bits got, Source source,
                           bool allows_alternatives = true) const;
  Verdict compare(const Value& value, Tolerance tolerance, Bits got) const;
  bool is_alternative(const Tuple& operands, Bits got) const;
  AcceptedRange range_around(const Tuple& operands, Bits accepted) const;

  const Operation& operation_;
  const Output& output_;
  Requirement requirement_;
  const ToleranceAt* tolerance_;
};

}  // namespace clexact
