#!/usr/bin/env bash
# Builds, runs the suite against every planted fault, and prints the score. See docs/internals/fault-injection.md.
set -euo pipefail
source "$(dirname "$0")/common.sh"

build clexact_faults
exec "$root/build/clexact_faults" "$@"
