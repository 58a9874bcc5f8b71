#include "suites/collectives/models.h"

#include <bit>

#include "reference/formats.h"

namespace clexact {
namespace {

// The bits that a magnitude can have without rounding or overflow.
int precision(Type type) {
  return is_float(type) ? info(type).fraction_bits + 1 : info(type).bits - 1;
}

Bits with_random_sign(Random& random, Type type, Bits magnitude, long double unit) {
  const bool negative = random.below(2) == 0;
  if (!is_float(type)) return (negative ? -magnitude : magnitude) & all_ones(type);
  return round_to(type, static_cast<long double>(magnitude) * (negative ? -unit : unit));
}

// No partial sum rounds or overflows, so a term that is lost or counted twice shows.
Values exact_terms(Random& random, Type type, std::size_t count) {
  const Bits budget = (Bits{1} << precision(type)) - 1;
  const std::size_t period = (count + budget - 1) / budget;
  const Bits largest = std::max<Bits>(budget / count, 1);
  const std::size_t phase = random.below(period);
  return tabulate(count, [&](std::size_t i) {
    const bool is_used = i % period == phase && i / period < budget;
    return with_random_sign(random, type, is_used ? 1 + random.below(largest) : 0, sum_unit);
  });
}

// Replaces a few values, near one another so that they often share a sub-group.
template <class Make>
Values with_a_few(Random& random, Values values, const Make& make) {
  const std::size_t start = random.below(values.size());
  for (std::size_t i = 0; i < most_rough_terms; ++i)
    values[(start + random.below(12)) % values.size()] = make();
  return values;
}

Values terms(Random& random, Type type, std::size_t count, std::size_t variant) {
  if (!info(type).is_signed) return random.values(type, count);
  if (!is_float(type) || variant % 2 == 0) return exact_terms(random, type, count);
  return with_a_few(random, Values(count, 0), [&] {
    const Bits significand = random.below(Bits{1} << precision(type));
    return with_random_sign(random, type, significand << random.below(3), sum_unit);
  });
}

// Every product is exact.
Values factors(Random& random, Type type, std::size_t count, std::size_t /*variant*/) {
  if (!info(type).is_signed) return tabulate(count, [&](std::size_t) { return random.bits(type) | 1; });
  const Bits largest = Bits{1} << (precision(type) - 1) / static_cast<int>(most_rough_terms);
  return with_a_few(random,
                    tabulate(count, [&](std::size_t) { return with_random_sign(random, type, 1, 1); }),
                    [&] { return with_random_sign(random, type, 2 + random.below(largest - 1), 1); });
}

// One sign alone shows a wrong identity; close neighbours show a comparison in a narrower type.
Values comparands(Random& random, Type type, std::size_t count, std::size_t variant) {
  const Bits centre = is_float(type) ? random.normal(type) : random.bits(type);
  Values values = distinct_values(random, type, count, variant);
  for (Bits& value : values) {
    if (variant % 4 == 1) value |= sign_bit(type);
    if (variant % 4 == 2) value &= ~sign_bit(type);
    if (variant % 4 == 3) value = centre ^ (value & 63);
  }
  return values;
}

Inputs inputs_for(const Operator& op) {
  if (op.is_logical()) return predicates;
  if (op.fold == Fold::add) return terms;
  if (op.fold == Fold::mul) return factors;
  if (!op.is_bitwise()) return comparands;
  // Random words would soon saturate `and` and `or`.
  return [fold = op.fold](Random& random, Type type, std::size_t count, std::size_t) {
    return tabulate(count, [&](std::size_t) {
      const Bits bit = Bits{1} << random.below(size_of(type) * 8);
      return fold == Fold::bit_xor ? random.bits(type) : identity(fold, type) ^ (random.below(2) * bit);
    });
  };
}

std::vector<Accepted> fold_team(const Team& team, Fold fold, const std::string& shape) {
  const std::size_t part =
      shape == "clustered_reduce" ? cluster_size(team, team.members[0].argument) : team.size();
  const bool is_exclusive = shape == "scan_exclusive";
  std::vector<Accepted> results(team.size());
  for (std::size_t first = 0; first < team.size(); first += part) {
    const std::size_t end = std::min(first + part, team.size());
    Reduction reduction(fold, team.type, team.rounding);
    for (std::size_t id = first; id < end; ++id) {
      if (is_exclusive) results[id] = reduction.accepted();
      if (team.members[id].is_active) reduction.include(team.members[id].x[0]);
      if (!is_exclusive) results[id] = reduction.accepted();
    }
    if (shape.ends_with("reduce")) std::fill(&results[first], results.data() + end, reduction.accepted());
  }
  return results;
}

}  // namespace

Values distinct_values(Random& random, Type type, std::size_t count, std::size_t /*variant*/) {
  if (!is_float(type)) return random.awkward_values(type, count);
  return tabulate(count, [&](std::size_t) {
    const Bits normal = random.normal(type);
    if (random.below(4 * count) != 0) return normal;
    return (normal & sign_bit(type)) | random.below(2) * FloatFormat(type).infinity;
  });
}

Values predicates(Random& random, Type /*type*/, std::size_t count, std::size_t variant) {
  const std::size_t odd_one_out = random.below(2) == 0 ? count - 1 : random.below(count);
  return tabulate(count, [&](std::size_t i) {
    const std::array is_true = {random.below(2) == 0, i == odd_one_out, i != odd_one_out, false, true};
    return is_true[variant % is_true.size()] ? Bits{1} << random.below(32) : 0;
  });
}

Model for_each_member(std::function<Accepted(const Team&, std::size_t)> accepted) {
  return [accepted = std::move(accepted)](const Team& team) {
    std::vector<Accepted> results(team.size());
    for (std::size_t id = 0; id < team.size(); ++id) {
      if (team.members[id].is_active) results[id] = accepted(team, id);
    }
    return results;
  };
}

Model from_member(std::function<std::size_t(const Team&, std::size_t, std::size_t)> source) {
  return for_each_member([source = std::move(source)](const Team& team, std::size_t id) {
    const std::size_t other = source(team, id, team.members[id].argument);
    if (other >= team.size() || !team.members[other].is_active) return Accepted{};
    return Accepted::exactly(team.members[other].x[team.lane]);
  });
}

std::size_t cluster_size(const Team& team, std::size_t argument) {
  return std::bit_floor(std::clamp<std::size_t>(team.max_size, 1, std::size_t{1} << argument % 4));
}

std::vector<Operator> core_operators() {
  return {{"add", Fold::add}, {"min", Fold::min}, {"max", Fold::max}};
}

std::vector<Operator> extended_operators() {
  std::vector<Operator> operators = core_operators();
  operators.insert(operators.end(), {{"mul", Fold::mul},
                                     {"and", Fold::bit_and},
                                     {"or", Fold::bit_or},
                                     {"xor", Fold::bit_xor},
                                     {"logical_and", Fold::logical_and},
                                     {"logical_or", Fold::logical_or},
                                     {"logical_xor", Fold::logical_xor}});
  return operators;
}

Collective folding(const std::string& function, const std::string& shape, const Operator& op) {
  const std::string call = shape == "clustered_reduce" ? "IN_CLUSTERS(CLUSTER_CALL)" : function + "(x)";
  return {.call = op.is_logical() ? call + " != 0" : call,
          .inputs = inputs_for(op),
          .model = [=](const Team& team) { return fold_team(team, op.fold, shape); },
          .takes_predicates = op.is_logical(),
          .macros = {{"CLUSTER_CALL(size)", function + "(x, size)"}}};
}

Collective voting(const std::string& function) {
  return folding(function, "reduce",
                 {"logical", function.ends_with("any") ? Fold::logical_or : Fold::logical_and});
}

}  // namespace clexact
