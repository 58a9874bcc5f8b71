#include "reference/explain.h"

#include <fmt/core.h>

#include <cmath>

#include "reference/formats.h"
#include "reference/text.h"

namespace clexact {
namespace {

std::string describe_accepted(const Rule& rule, const Tuple& operands) {
  const Type type = rule.output().type;
  std::string text;
  for (const auto& [first, last] : rule.accepted(operands)) {
    if (!text.empty()) text += ", or ";
    const char* any_nan = rule.output().canonical ? "any quiet NaN" : "any NaN";
    text += is_float(type) && FloatFormat(type).is_nan(first) ? any_nan : format_value(type, first);
    if (first != last) text += " to " + format_value(type, last);
  }
  return text.empty() ? "anything" : text;
}

std::string describe_bound(const Rule& rule, const Tuple& operands) {
  const Tolerance tolerance = rule.tolerance_at(operands);
  if (std::isnan(tolerance.ulps)) return "none, since the result is undefined for these operands";
  if (tolerance.ulps == unbounded) return "none";
  if (tolerance.absolute != 0 && tolerance.ulps <= 0.5)
    return fmt::format("{:.4g} absolute", tolerance.absolute);
  if (tolerance.absolute != 0) return fmt::format("{:g} ulp + {:.4g}", tolerance.ulps, tolerance.absolute);
  if (tolerance.ulps != exactly) return fmt::format("{:g} ulp", tolerance.ulps);
  if (rule.requirement().ulps != exactly) return "exact, since the specification fixes this result";
  if (!is_float(rule.output().type)) return "exact";
  return fmt::format("correctly rounded ({})", name_of(rule.requirement().roundings.back()));
}

}  // namespace

std::string explain(const Rule& rule, const Tuple& operands, std::optional<Bits> got,
                    std::string_view indent) {
  std::string text;
  const auto add_line = [&](std::string_view label, const std::string& value) {
    text += fmt::format("{}{}: {}\n", indent, label, value);
  };
  add_line("exact",
           describe_exact(rule.operation(), rule.output(), operands, rule.requirement().roundings.back()));
  add_line("accepted", describe_accepted(rule, operands));
  add_line("bound", describe_bound(rule, operands));
  if (!got) return text;
  add_line("result", format_value(rule.output().type, *got));
  const Verdict verdict = rule.judge(operands, *got);
  if (std::isfinite(verdict.error)) {
    const bool sign_alone = verdict.conforms == Answer::no && verdict.error == 0;
    add_line("error", fmt::format(fmt::runtime(verdict.error < 1e9 ? "{:.3f} ulp{}" : "{:.3e} ulp{}"),
                                  verdict.error, sign_alone ? ", but the zero has the wrong sign" : ""));
  }
  return text;
}

std::string explain_inconsistency(const Operation& operation, const CallResults& results,
                                  std::string_view indent) {
  std::string values;
  for (std::size_t k = 0; k < operation.outputs.size(); ++k) {
    if (results[k]) values += (k == 0 ? "" : ", ") + format_value(operation.outputs[k].type, *results[k]);
  }
  return fmt::format(
      "{}inconsistent: this result needs a subnormal operand to be flushed, and no choice of "
      "flushed operands gives all of the call's results ({})\n",
      indent, values);
}

}  // namespace clexact
