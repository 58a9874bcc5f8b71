#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "bench/timed_run.h"
#include "fixtures/device/claims.h"
#include "reference/operation.h"

namespace clexact {

// What the Khronos CTS took over one function in its full mode.
struct CtsCost {
  Cost cost;
  double inputs = 0;
  bool is_projected = false;  // from a share of those inputs
};

// A build of the Khronos CTS. Its flags and input counts are those of commit b8f8906.
class Cts {
 public:
  // Throws UsageError unless its programs are somewhere under `folder`. A `width` of 0 means all six.
  Cts(const std::filesystem::path& folder, const Claims& claims, int width, std::filesystem::path log);

  // The rows of the catalog, in float and double, that its math program tests too.
  std::vector<const Builtin*> shared_functions() const;

  // Its half program cannot be kept to one width.
  static bool needs_every_width(const Builtin& builtin);

  // With a `reduction` above 1, the time is projected from about one input in so many, where the CTS can.
  CtsCost full(const Builtin& builtin, int reduction) const;
  // Its -w mode, with as few processes as its flags allow.
  Cost quick(const std::vector<const Builtin*>& builtins) const;
  // A run that tests nothing.
  Cost start_up() const;

 private:
  std::string command_for(const Builtin& builtin) const;

  std::string math_;
  std::string conversions_;
  std::string half_;
  std::string width_flag_;
  std::string no_half_;
  std::string no_double_;
  std::filesystem::path log_;
};

}  // namespace clexact
