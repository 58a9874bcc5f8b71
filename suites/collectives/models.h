#pragma once

// The parts from which work-group and sub-group functions are described.

#include <optional>

#include "suites/collectives/collective.h"

namespace clexact {

// Any values that a move must keep, which leaves out subnormals and NaNs.
Values distinct_values(Random& random, Type type, std::size_t count, std::size_t variant);
// All false, all true, all but one, or mixed. Two true ones seldom share a bit.
Values predicates(Random& random, Type type, std::size_t count, std::size_t variant);

// Each member gets accepted(team, its id).
Model for_each_member(std::function<Accepted(const Team&, std::size_t)> accepted);
// Each member gets the operand of another. The result is undefined if that one is absent or inactive.
Model from_member(std::function<std::size_t(const Team&, std::size_t id, std::size_t argument)> source);

// The size that IN_CLUSTERS chooses.
std::size_t cluster_size(const Team& team, std::size_t argument);

struct Operator {
  std::string name;
  Fold fold;

  bool is_logical() const { return name.starts_with("logical"); }
  bool is_bitwise() const { return name == "and" || name == "or" || name == "xor"; }
};

std::vector<Operator> core_operators();
std::vector<Operator> extended_operators();

// `shape` is "reduce", "scan_inclusive", "scan_exclusive" or "clustered_reduce".
Collective folding(const std::string& function, const std::string& shape, const Operator& op);
inline const std::vector<std::string> reduce_and_scans = {"reduce", "scan_inclusive", "scan_exclusive"};

// A function that ends in "any" or "all".
Collective voting(const std::string& function);

}  // namespace clexact
