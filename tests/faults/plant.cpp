#include "tests/faults/plant.h"

#include <set>

#include "fixtures/text/toml_file.h"

namespace clexact {
namespace {

using namespace toml_file;

// Spaces count here, and a replacement may be empty.
Plant::Replacements replacements_in(const toml::node& node) {
  if (!node.is_table()) reject(node.source(), R"(write this as key."from" = "to")");
  Plant::Replacements pairs;
  for (const auto& [from, to] : *node.as_table()) {
    if (from.empty() || !to.is_string()) reject(to.source(), "a replacement is from some text to text");
    pairs.emplace(from, to.as_string()->get());
  }
  return pairs;
}

double number_in(const toml::node& node) {
  if (!node.is_number()) reject(node.source(), "this value must be a number");
  return node.value_or(0.0);
}

Plant plant_in(std::string_view name, const toml::node& node) {
  const TomlTable table(
      node, "[a_plant]",
      {"story", "report", "on", "where", "prelude", "gives", "edits", "options", "claims", "calls", "flags",
       "fails", "outcome", "passes", "skips", "fact", "min_ulp", "long", "native_to"});
  table.required("passes");
  return {.name = std::string(name),
          .story = text_in(table.required("story")),
          .report = table.get("report", text_in),
          .on = table.get("on", text_in),
          .where = table.get("where", text_in),
          .prelude = table.get("prelude", text_in),
          .gives = table.get("gives", replacements_in),
          .edits = table.get("edits", replacements_in),
          .options = table.get("options", replacements_in),
          .claims = table.list("claims", text_in),
          .calls = table.get("calls", text_in),
          .flags = table.get("flags", text_in),
          .fails = table.list("fails", text_in),
          .outcome = table.find("outcome") == nullptr ? "wrong" : table.get("outcome", text_in),
          .passes = table.list("passes", text_in),
          .skips = table.list("skips", text_in),
          .fact = table.get("fact", text_in),
          .min_ulp = table.get("min_ulp", number_in),
          .is_long = table.get("long", truth_in),
          .native_to = table.get("native_to", text_in)};
}

}  // namespace

std::filesystem::path plants_folder() {
  const std::string chosen = environment_value("PLANTS_FOLDER");
  return chosen.empty() ? CLEXACT_PLANTS_DIR : chosen;
}

std::vector<Plant> read_plants() {
  std::vector<Plant> plants;
  const std::set<std::filesystem::path> files(std::filesystem::directory_iterator(plants_folder()), {});
  for (const std::filesystem::path& file : files) {
    if (file.extension() != ".toml") continue;
    for (const auto& [name, node] : parse(file)) plants.push_back(plant_in(name, node));
  }
  return plants;
}

}  // namespace clexact
