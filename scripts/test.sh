#!/usr/bin/env bash
# Installs what is missing, builds everything, and runs the project's own tests. Arguments go to ctest.
set -euo pipefail
source "$(dirname "$0")/common.sh"

install_test_packages
build all
run_project_tests "$root/build" "$@"
