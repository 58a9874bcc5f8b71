#!/usr/bin/env bash
# Times clexact against a Khronos CTS that was built elsewhere. Usage: bench.sh CTS_BUILD_FOLDER [--help]
set -euo pipefail
source "$(dirname "$0")/common.sh"

build clexact_bench
exec "$root/build/clexact_bench" cts "$@"
