#pragma once

#include <deque>

#include "reference/rule.h"

namespace clexact {

// The results of one call, by output. An absent result puts no constraint on the others.
using CallResults = std::array<std::optional<Bits>, max_outputs>;

// The rules for all the outputs of one operation, and the rule between them: they must come from one
// CallChoice. For example, frexp may flush a subnormal operand, but not for its exponent alone.
class CallRule {
 public:
  // Keeps a reference to `operation`.
  CallRule(const Operation& operation, const Conditions& conditions);

  std::size_t size() const { return rules_.size(); }
  const Rule& operator[](std::size_t output) const { return rules_[output]; }

  // False if the outputs' own rules are all that applies to these operands. It is cheap.
  bool has_choices(const Tuple& operands) const;

  // For an output that conforms by its own rule: `no` if it needs a choice, and none suits all the outputs.
  // Outputs that break their own rules are left out, since they are reported anyway.
  Answer judge_consistency(std::size_t output, const Tuple& operands, const CallResults& results) const;
  // The same from the screens' approximations.
  Answer estimate_consistency(std::size_t output, const Tuple& operands, const CallResults& results) const;

 private:
  using DecideUnder = Answer (Rule::*)(CallChoice, const Tuple&, Bits) const;
  Answer decide_consistency(std::size_t output, const Tuple& operands, const CallResults& results,
                            DecideUnder decide) const;

  std::deque<Rule> rules_;
};

}  // namespace clexact
