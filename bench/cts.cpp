#include "bench/cts.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "fixtures/text/text.h"
#include "reference/catalog.h"

namespace clexact {
namespace {

// Its half program stores each result three times, from each address space.
constexpr double half_store_repeats = 3;

std::string find_program(const std::filesystem::path& folder, std::string_view name) {
  std::error_code error;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder, error)) {
    if (entry.path().filename() == name && entry.is_regular_file())
      return shell_quoted(entry.path().string());
  }
  throw UsageError(fmt::format("there is no {} under {}; build the CTS first", name, folder.string()));
}

std::string name_in_cts(const Builtin& builtin) {
  if (builtin.area == "Convert") return builtin.name.substr(builtin.name.find('_') + 1) + "_float";
  const std::map<std::string, std::string> operators = {
      {"div", "divide"}, {"mul", "multiply"}, {"sub", "subtract"}};
  const auto renamed = operators.find(builtin.name);
  return renamed != operators.end() ? renamed->second : builtin.name;
}

// With -w and a factor of 1, the CTS takes one input in so many.
int least_reduction(const Builtin& builtin) {
  if (builtin.area == "Half") return 1;
  const Operation& operation = builtin.operations.front();
  const bool goes_by_buffers =
      operation.operands.size() == 3 || operation.outputs.size() == 2 || builtin.name == "ilogb";
  return static_cast<int>(size_of(builtin.type)) * (goes_by_buffers ? 4 : 2);
}

}  // namespace

// The flag of a type is a toggle, which would turn on one that the device lacks.
Cts::Cts(const std::filesystem::path& folder, const Claims& claims, int width, std::filesystem::path log)
    : math_(find_program(folder, "test_bruteforce")),
      conversions_(find_program(folder, "test_conversions")),
      half_(find_program(folder, "test_half")),
      width_flag_(width == 0 ? "" : fmt::format(" -{}", width)),
      no_half_(claims.has_type(Type::f16) ? " -g" : ""),
      no_double_(claims.has_type(Type::f64) ? " -d" : ""),
      log_(std::move(log)) {}

std::vector<const Builtin*> Cts::shared_functions() const {
  timed_run(math_ + " --list", log_);
  const std::vector<std::string> names = split(read_text_file(log_, 1 << 20), " \t\n");
  std::vector<const Builtin*> shared;
  for (const Builtin& builtin : catalog()) {
    const bool is_wide_float = builtin.type == Type::f32 || builtin.type == Type::f64;
    // The CTS runs mad and checks nothing.
    if (is_wide_float && builtin.name != "mad" && std::ranges::contains(names, name_in_cts(builtin)))
      shared.push_back(&builtin);
  }
  return shared;
}

bool Cts::needs_every_width(const Builtin& builtin) {
  return builtin.area == "Half";
}

// -r turns relaxed math off, and -f float.
std::string Cts::command_for(const Builtin& builtin) const {
  if (builtin.area == "Half") return half_ + no_double_;
  if (builtin.area == "Convert") return conversions_ + width_flag_;
  return fmt::format("{}{} -r{}{}{}", math_, width_flag_, builtin.type == Type::f16 ? "" : no_half_,
                     builtin.type == Type::f32 ? "" : " -f", builtin.type == Type::f64 ? "" : no_double_);
}

CtsCost Cts::full(const Builtin& builtin, int reduction) const {
  const std::string command = command_for(builtin) + " " + name_in_cts(builtin);
  const bool is_one_half = builtin.type == Type::f16 && builtin.operations.front().operands.size() == 1;
  CtsCost result{.inputs = is_one_half ? 0x1p16 : 0x1p32};
  result.is_projected = reduction > 1 && !is_one_half && builtin.area != "Convert";
  if (result.is_projected) {
    // -w strides over the whole range, so what exceeds the cost of starting and compiling scales with it.
    const int least = least_reduction(builtin);
    const int factor = std::max(1, reduction / least);
    const Cost fixed = timed_run(command + " -w '-[512]'", log_);
    result.cost = timed_run(fmt::format("{} -w '-[{}]'", command, factor), log_);
    result.cost.seconds = fixed.seconds + (result.cost.seconds - fixed.seconds) * least * factor;
  } else {
    result.cost = timed_run(command + (builtin.area == "Convert" ? " -a" : ""), log_);
  }
  if (builtin.area == "Half") result.cost.seconds /= half_store_repeats;
  return result;
}

Cost Cts::quick(const std::vector<const Builtin*>& builtins) const {
  std::map<std::string, std::string> names_by_command;
  for (const Builtin* builtin : builtins)
    names_by_command[command_for(*builtin)] += " " + name_in_cts(*builtin);
  Cost total{.succeeded = true};
  for (const auto& [command, names] : names_by_command) {
    const Cost cost = timed_run(fmt::format("{} -w{}", command, names), log_);
    total = {total.seconds + cost.seconds, std::max(total.peak_mib, cost.peak_mib),
             total.succeeded && cost.succeeded};
  }
  return total;
}

Cost Cts::start_up() const {
  return timed_run(fmt::format("{} -r -f{}{} sin", math_, no_half_, no_double_), log_);
}

}  // namespace clexact
