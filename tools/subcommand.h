#pragma once

#include <string>
#include <vector>

namespace clexact {

// What follows the subcommand's name on the command line.
using Arguments = std::vector<std::string>;

inline constexpr int exit_as_expected = 0;
inline constexpr int exit_unexpected = 1;
inline constexpr int exit_could_not_run = 2;

// A static instance in any file under tools/ adds `clexact NAME`; see devices.cpp. `run` returns the exit
// status. If it throws, `main` prints the message and exits with status 2.
struct Subcommand {
  Subcommand(std::string name, std::string summary, int (*run)(const Arguments&));

  std::string name;
  std::string summary;
  int (*run)(const Arguments&);
};

const std::vector<const Subcommand*>& subcommands();

}  // namespace clexact
