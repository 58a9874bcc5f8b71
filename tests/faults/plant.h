#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace clexact {

// One change to a real driver, and what the suite must make of it. docs/internals/fault-injection.md has the
// keys.
struct Plant {
  using Replacements = std::map<std::string, std::string>;

  std::string name;
  std::string story;
  std::string report;  // the address of a public report that it is modelled on
  std::string on;      // another plant, which the run without this one has too

  std::string where;
  std::string prelude;
  Replacements gives;
  Replacements edits;
  Replacements options;
  std::vector<std::string> claims;
  std::string calls;

  std::string flags;
  std::vector<std::string> fails;  // none if the behaviour is legal
  std::string outcome;
  std::vector<std::string> passes;
  std::vector<std::string> skips;
  std::string fact;
  double min_ulp = 0;
  bool is_long = false;
  std::string native_to;  // a glob on devices whose driver has this very fault
};

std::filesystem::path plants_folder();
// Throws UsageError.
std::vector<Plant> read_plants();

// The layer prints this whenever it changes something, so that a pass is known to have met the plant.
inline constexpr const char* planted_mark = "[planted]";

}  // namespace clexact
