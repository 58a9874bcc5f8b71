#pragma once

#include <gtest/gtest.h>

#include <span>

#include "fixtures/sweep/generator.h"
#include "fixtures/text/text.h"
#include "reference/catalog.h"
#include "reference/formats.h"
#include "reference/inputs/special_values.h"
#include "reference/rule.h"
#include "reference/text.h"

// The devices, operands and results that the tests of the rules and the screens draw on.
namespace clexact {

// --gtest_random_seed and each --gtest_repeat give other seeds.
inline std::uint64_t next_seed() {
  static std::uint64_t drawn = 0;
  return static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed)) * 1000 + ++drawn;
}

inline Conditions under_options(const std::string& options) {
  Conditions conditions;
  conditions.follow_options(options);
  return conditions;
}

inline Conditions flushing() {
  Conditions conditions;
  conditions.of(Type::f16).may_flush = conditions.of(Type::f32).may_flush = true;
  return conditions;
}

// It flushes, rounds towards zero and lacks CL_FP_INF_NAN.
inline Conditions poorest_device() {
  Conditions conditions{.embedded = true, .denorms_are_zero = true};
  conditions.of(Type::f16) = conditions.of(Type::f32) = {true, false, Rounding::rtz};
  return conditions;
}

inline bool has_floats(const Builtin& builtin) {
  return is_float(builtin.type) || is_float(builtin.operations.front().outputs.front().type);
}

// Edges first, then some of each style.
inline Table sample_of(const Operation& operation, std::uint64_t seed) {
  Table table(operation.operands.size());
  for (std::size_t i = 0; i < 2 * edge_count; ++i) {
    Tuple tuple{};
    for (std::size_t k = 0; k < operation.operands.size(); ++k) {
      tuple[k] = edge_values(
          operation.operands[k])[(k == 0 ? i : shared::scramble(seed * 999 + i * 8 + k)) % edge_count];
    }
    table.add(tuple);
  }
  const Generator generator(operation, seed);
  for (std::uint64_t group = 0; group < 16; ++group) table.add(generator, group * strip_size, 9);
  return table;
}

inline Value exact_under(const Rule& rule, const Tuple& tuple) {
  return exact_value(rule.operation(), rule.output(), tuple, rule.requirement().roundings.back());
}

// Results on both sides of what a rule accepts.
inline Bits candidate(const Rule& rule, const Tuple& tuple, std::uint64_t random) {
  const Type type = rule.output().type;
  const Bits right = exact_under(rule, tuple).rounded;
  const double ulps = rule.tolerance_at(tuple).ulps;
  const Bits bound = ulps < 1e5 ? static_cast<Bits>(ulps) : 1;
  const std::array<Bits, 8> choices = {right,
                                       right,
                                       right + bound,
                                       right - bound,
                                       right + bound + 1,
                                       right - bound - 1,
                                       right ^ sign_bit(type),
                                       0};
  return choices[random % choices.size()] & all_ones(type);
}

// The operation that takes these operands, after a subject. The subject may end in `/v` for a vector, or in
// `/` and a form.
inline std::pair<const Operation&, Tuple> read_call(std::span<const std::string> words) {
  const std::vector<std::string> name = split(words.front(), "/");
  const bool is_vector = name.back() == "v";
  const std::string form = name.size() > (is_vector ? 2 : 1) ? name[1] : "";
  const Builtin* builtin = find_builtin(name.front());
  for (const Operation& operation :
       builtin != nullptr ? std::span(builtin->operations) : std::span<Operation>()) {
    if (operation.operands.size() + 1 != words.size() || operation.form != form ||
        (is_vector && operation.widths.back() == 1))
      continue;
    Tuple operands{};
    for (std::size_t k = 0; k + 1 < words.size(); ++k)
      operands[k] = parse_value(operation.operands[k], words[k + 1]);
    return {operation, operands};
  }
  throw std::invalid_argument("no operation fits " + words.front());
}

// As `clexact judge` takes them.
inline std::string words_of(const Rule& rule, const Tuple& tuple, Bits got) {
  std::string words;
  for (std::size_t k = 0; k < rule.operation().operands.size(); ++k)
    words += ' ' + format_value(rule.operation().operands[k], tuple[k]);
  return words + " --got " + format_value(rule.output().type, got);
}

}  // namespace clexact
