#include "reference/call_rule.h"

#include <algorithm>

namespace clexact {

CallRule::CallRule(const Operation& operation, const Conditions& conditions) {
  for (std::size_t output = 0; output < operation.outputs.size(); ++output)
    rules_.emplace_back(operation, output, conditions);
}

// Relaxed math lets a compiler compute each output in its own way.
bool CallRule::has_choices(const Tuple& operands) const {
  const Rule& first = rules_.front();
  return size() > 1 && !first.requirement().relaxed && first.get_flushable_subnormals(operands) != 0;
}

Answer CallRule::judge_consistency(std::size_t output, const Tuple& operands,
                                   const CallResults& results) const {
  return decide_consistency(output, operands, results, &Rule::judge_under);
}

Answer CallRule::estimate_consistency(std::size_t output, const Tuple& operands,
                                      const CallResults& results) const {
  return decide_consistency(output, operands, results, &Rule::estimate_under);
}

Answer CallRule::decide_consistency(std::size_t output, const Tuple& operands, const CallResults& results,
                                    DecideUnder decide) const {
  if (!has_choices(operands)) return Answer::yes;
  const Answer without_choice = (rules_[output].*decide)({}, operands, *results[output]);
  if (without_choice == Answer::yes) return Answer::yes;

  std::vector<CallChoice> choices;
  const unsigned subnormals = rules_.front().get_flushable_subnormals(operands);
  for (unsigned flushed = subnormals; flushed != 0; flushed = (flushed - 1) & subnormals)
    choices.push_back({flushed});
  if (rules_.front().operation().has_joint_alternatives) choices.push_back({.uses_joint_alternatives = true});

  // Whether an output is left out: no choice at all makes it conform.
  std::array<std::optional<Answer>, max_outputs> is_left_out;
  const auto decide_left_out = [&](std::size_t other) {
    Answer conforms = (rules_[other].*decide)({}, operands, *results[other]);
    for (std::size_t i = 0; i < choices.size() && conforms != Answer::yes; ++i)
      conforms = std::max(conforms, (rules_[other].*decide)(choices[i], operands, *results[other]));
    return conforms == Answer::yes ? Answer::no : conforms == Answer::no ? Answer::yes : Answer::unsure;
  };
  Answer best = without_choice;
  for (std::size_t i = 0; i < choices.size() && best != Answer::yes; ++i) {
    Answer suits_all = Answer::yes;
    for (std::size_t other = 0; other < size() && suits_all != Answer::no; ++other) {
      if (!results[other]) continue;
      Answer suits = (rules_[other].*decide)(choices[i], operands, *results[other]);
      if (suits != Answer::yes && other != output) {
        if (!is_left_out[other]) is_left_out[other] = decide_left_out(other);
        suits = std::max(suits, *is_left_out[other]);
      }
      suits_all = std::min(suits_all, suits);
    }
    best = std::max(best, suits_all);
  }
  return best;
}

}  // namespace clexact
