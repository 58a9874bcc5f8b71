#include "tools/subcommand.h"

#include <algorithm>

namespace clexact {
namespace {

std::vector<const Subcommand*>& registry() {
  static std::vector<const Subcommand*> added;
  return added;
}

}  // namespace

Subcommand::Subcommand(std::string name, std::string summary, int (*run)(const Arguments&))
    : name(std::move(name)), summary(std::move(summary)), run(run) {
  registry().push_back(this);
  std::ranges::sort(registry(), {}, &Subcommand::name);
}

const std::vector<const Subcommand*>& subcommands() {
  return registry();
}

}  // namespace clexact
