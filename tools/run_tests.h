#pragma once

namespace clexact {

// The program without a subcommand: GoogleTest, with a proxy for each case on each device.
int run_tests(int argc, char** argv);

}  // namespace clexact
