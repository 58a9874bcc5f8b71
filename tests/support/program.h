#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "fixtures/isolation/shell.h"

namespace clexact {

std::filesystem::path source_dir();
std::filesystem::path binary_dir();

// Runs a shell command, with the programs of this build first on the PATH.
Finished shell(const std::string& command);

// For EXPECT_TRUE; on failure it shows the whole text.
testing::AssertionResult contains(const std::string& text, const std::string& part);

}  // namespace clexact
