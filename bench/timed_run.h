#pragma once

#include <filesystem>
#include <string>

namespace clexact {

struct Cost {
  double seconds = 0;      // from start to exit
  double peak_mib = 0;     // of the largest process
  bool succeeded = false;  // it exited with status 0
};

// Runs a shell command, and sends all that it prints to `log`.
Cost timed_run(const std::string& command, const std::filesystem::path& log);

}  // namespace clexact
