#pragma once

#include "fixtures/run/session.h"

namespace clexact {

// Runs the jobs as GoogleTest tests, which must be initialised, and gives the exit status. That is
// `skip_status` if every test was skipped.
int run_in_googletest(Session& session, const std::vector<Job>& jobs, int skip_status);

}  // namespace clexact
