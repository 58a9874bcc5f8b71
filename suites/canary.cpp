#include "fixtures/device/canary.h"

#include "fixtures/cases/case.h"
#include "fixtures/cases/current_test.h"

namespace clexact {
namespace {

// After a hang, the canary decides whether a device is lost. This shows that it can be trusted to.
CLEXACT_CASE(Claims, canary) {
  run_canary(device);
  ++current_test().findings.checked;
}

}  // namespace
}  // namespace clexact
