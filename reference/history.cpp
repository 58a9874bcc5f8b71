#include "reference/history.h"

#include <unordered_map>
#include <vector>

namespace clexact {

// Such an order is an Eulerian path through the values: each value is left as often as it is reached, and
// every step can be reached from the first value.
bool can_be_ordered(Bits first, std::span<const Step> steps, Bits last) {
  struct Value {
    int balance = 0;
    std::vector<Bits> successors;
  };
  std::unordered_map<Bits, Value> values;
  ++values[first].balance;
  --values[last].balance;
  for (const Step& step : steps) {
    --values[step.before].balance;
    values[step.before].successors.push_back(step.after);
    ++values[step.after].balance;
  }
  for (const auto& [bits, value] : values) {
    if (value.balance != 0) return false;
  }
  std::vector<Bits> reached = {first};
  for (std::size_t next = 0; next < reached.size(); ++next) {
    std::vector<Bits>& successors = values[reached[next]].successors;
    reached.insert(reached.end(), successors.begin(), successors.end());
    successors.clear();
  }
  return reached.size() == steps.size() + 1;
}

}  // namespace clexact
