#include "tests/support/program.h"

#include <fmt/core.h>

#include "fixtures/text/text.h"

namespace clexact {

std::filesystem::path source_dir() {
  return CLEXACT_SOURCE_DIR;
}

std::filesystem::path binary_dir() {
  return CLEXACT_BINARY_DIR;
}

Finished shell(const std::string& command) {
  // The user's own settings must not reach the programs under test.
  constexpr const char* clean = R"(unset $(env | sed -nE 's/^((CLEXACT|GTEST)_[A-Z_]*)=.*/\1/p'))";
  return capture_shell(
      fmt::format("{}; PATH={}:$PATH; {}", clean, shell_quoted(binary_dir().string()), command));
}

testing::AssertionResult contains(const std::string& text, const std::string& part) {
  if (text.contains(part)) return testing::AssertionSuccess() << "'" << part << "' is in:\n" << text;
  return testing::AssertionFailure() << "'" << part << "' is not in:\n" << text;
}

}  // namespace clexact
