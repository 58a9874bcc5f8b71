#pragma once

#include <gtest/gtest.h>

#include "fixtures/cases/current_test.h"
#include "fixtures/device/device.h"
#include "fixtures/isolation/capture.h"
#include "fixtures/sweep/sweep.h"
#include "reference/catalog.h"

namespace clexact {

// Sweeps a row on the first device, in this process, with its expression replaced by a faulty one.
struct Planted {
  std::string subject;
  std::string expression;
  Settings settings{.widths = {1}, .threads = 2};
  std::vector<KnownFault> faults;
  std::function<void(Sweep&)> adjust = [](Sweep&) {};
  std::string later_prelude;  // if set, the sweep runs again with it

  TestResult run() const {
    static const Device device(cl::Device::getDefault());
    current_test() = {.name = "Planted." + subject, .settings = settings, .known_faults = faults};
    return capture([&] {
      Sweep sweep = plain_sweep(device, find_builtin(subject)->operations.front(), "#anchor");
      if (!expression.empty()) sweep.operation.expression = expression;
      sweep.is_exhaustive = false;
      adjust(sweep);
      std::vector<Sweep> sweeps = {sweep};
      if (!later_prelude.empty()) sweeps.emplace_back(sweep).operation.prelude = later_prelude;
      run_sweeps(device, sweeps);
    });
  }
};

}  // namespace clexact
