#include <fmt/format.h>

#include <algorithm>

#include "fixtures/text/text.h"
#include "reference/catalog.h"
#include "reference/explain.h"
#include "reference/text.h"
#include "reference/variant.h"
#include "tools/command_line.h"

namespace clexact {
namespace {

struct Subject {
  const Builtin* builtin;
  Variant variant;
};

// Takes a test's whole name too.
Subject find_subject(const std::string& typed) {
  std::string name = lower_case(typed.substr(0, typed.find('/')));
  name = name.substr(name.find('.') + 1);
  for (const VariantTraits& traits : all_variants) {
    const Builtin* builtin = name.ends_with(traits.suffix)
                                 ? find_builtin(name.substr(0, name.size() - traits.suffix.size()))
                                 : nullptr;
    if (builtin != nullptr && has_variant(*builtin, traits.variant)) return {builtin, traits.variant};
  }
  std::vector<std::string> known;
  for (const Builtin& builtin : catalog()) known.push_back(builtin.subject());
  throw UsageError(
      fmt::format("no builtin is called '{}'; the nearest is {}", typed, nearest_word(name, known)));
}

const Operation& find_operation(const Builtin& builtin, std::size_t operand_count, int width) {
  std::vector<std::size_t> counts;
  for (const Operation& operation : builtin.operations) {
    if (!operation.form.empty() || (width != 0 && !std::ranges::contains(operation.widths, width))) continue;
    if (operation.operands.size() == operand_count) return operation;
    if (!std::ranges::contains(counts, operation.operands.size()))
      counts.push_back(operation.operands.size());
  }
  if (counts.empty()) throw UsageError(fmt::format("{} has no width {}", builtin.subject(), width));
  throw UsageError(fmt::format("{} takes {} operand{}, not {}", builtin.subject(), fmt::join(counts, " or "),
                               counts.back() == 1 ? "" : "s", operand_count));
}

// The parser would take -inf or -.5 for a flag. No flag here has one dash, so a space in front hides that.
Arguments shield_negative_numbers(Arguments arguments) {
  for (std::string& word : arguments) {
    if (word.starts_with('-') && !word.starts_with("--") && word != "-h") word.insert(0, " ");
  }
  return arguments;
}

std::vector<std::string> values_in(const std::vector<std::string>& words) {
  return split(fmt::format("{}", fmt::join(words, ",")), ", ");
}

int judge(const Arguments& arguments) {
  std::string name;
  std::vector<std::string> operand_words;
  std::string got;
  int width = 0;
  bool flushes = false;
  Conditions conditions;
  CommandLine line("clexact judge",
                   "Shows what the specification accepts for some operands. It needs no device.",
                   "Example: clexact judge sin_f32 0x1.8f5c76p+21 --got 0x1.ff42bap-4");
  line.option("subject", name, "A builtin, its first operand's type and any variant, such as sin_f32");
  line.require("subject");
  line.option("operands", operand_words, "Decimal or hex, inf or nan; for a geometric function, every lane");
  line.option("--got", got, "A result to judge; for several outputs, join them with commas");
  line.option("--width", width, "The vector width, where scalars and vectors differ");
  line.flag("--embedded", conditions.embedded, "Use the embedded profile's bounds");
  line.flag("--flush", flushes, "Allow half and float subnormals to be flushed");
  line.parse(shield_negative_numbers(arguments));

  const auto [builtin, variant] = find_subject(name);
  conditions.follow_options(std::string(traits_of(variant).option));
  conditions.of(Type::f16).may_flush = conditions.of(Type::f32).may_flush = flushes;
  const std::vector<std::string> operand_texts = values_in(operand_words);
  const Operation& operation = find_operation(*builtin, operand_texts.size(), width);
  Tuple operands{};
  for (std::size_t k = 0; k < operand_texts.size(); ++k)
    operands[k] = parse_value(operation.operands[k], operand_texts[k]);
  const std::vector<std::string> results = values_in({got});
  const std::size_t outputs = operation.outputs.size();
  if (results.size() > outputs)
    throw UsageError(
        fmt::format("--got has {} values, but {} gives {}", results.size(), builtin->subject(), outputs));

  CallResults values;
  for (std::size_t k = 0; k < results.size(); ++k)
    values[k] = parse_value(operation.outputs[k].type, results[k]);
  const CallRule rules(operation, conditions);
  std::string text;
  bool conforms = true;
  for (std::size_t k = 0; k < outputs; ++k) {
    if (outputs > 1) text += fmt::format("output {}:\n", k + 1);
    text += explain(rules[k], operands, values[k], outputs > 1 ? "  " : "");
    if (!values[k]) continue;
    if (rules[k].judge(operands, *values[k]).conforms != Answer::yes) {
      conforms = false;
    } else if (rules.judge_consistency(k, operands, values) != Answer::yes) {
      conforms = false;
      text += explain_inconsistency(operation, values, "  ");
    }
  }
  if (!results.empty()) text += conforms ? "verdict: conforms\n" : "verdict: does not conform\n";
  fmt::print("{}specification: OpenCL C {}\n", text, anchors_under(*builtin, conditions));
  return conforms ? exit_as_expected : exit_unexpected;
}

const Subcommand judge_command("judge", "Judge one result against the specification, without a device",
                               judge);

}  // namespace
}  // namespace clexact
