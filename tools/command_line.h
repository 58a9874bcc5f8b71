#pragma once

#include <memory>
#include <string>
#include <vector>

#include "fixtures/run/options.h"
#include "tools/subcommand.h"

namespace clexact {

// Parses one command's flags. It keeps CLI11, which is slow to compile, in one file.
class CommandLine {
 public:
  // `name` is as the user types it, such as "clexact devices".
  CommandLine(const std::string& name, const std::string& description, const std::string& footer = "");
  ~CommandLine();

  // A name without leading dashes is a positional argument. `choices` match in any letter case.
  void option(const std::string& name, std::string& value, const std::string& help,
              const std::vector<std::string>& choices = {});
  void option(const std::string& name, std::vector<std::string>& values, const std::string& help);
  void option(const std::string& name, int& value, const std::string& help);
  void option(const std::string& name, double& value, const std::string& help);
  void flag(const std::string& name, bool& value, const std::string& help);
  void require(const std::string& name);

  // The flags that choose devices and manifests. Each is also read from CLEXACT_<NAME>.
  void device_options(RunOptions& options);
  // Those, and all the others that a Session follows.
  void run_options(RunOptions& options);

  // Throws UsageError. For --help it prints the help and exits.
  void parse(const Arguments& arguments);

  // Throws UsageError for a misspelt CLEXACT_ variable, and warns of any other unknown one. `parse` calls it
  // for a command that reads them.
  static void check_variables();

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
};

// Whether they have --no-env.
bool ignores_environment(const Arguments& arguments);

}  // namespace clexact
