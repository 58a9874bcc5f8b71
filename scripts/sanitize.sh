#!/usr/bin/env bash
# Runs the project's tests under AddressSanitizer and UBSan, then those with threads under ThreadSanitizer.
# Name `address` or `thread` for only one. Further arguments go to ctest.
set -euo pipefail
source "$(dirname "$0")/common.sh"

# A crash must end as it would without them, since tests look at how it did.
export ASAN_OPTIONS=handle_segv=0
export LSAN_OPTIONS="suppressions='$root/tests/sanitizers/leaks.txt':print_suppressions=0"
export UBSAN_OPTIONS=print_stacktrace=1
export TSAN_OPTIONS=handle_segv=0:halt_on_error=1

sanitize() {
  case $1 in
    # A sanitized program needs libraries that no package brings.
    address) selection=(--exclude-regex '^Package\.') ;;
    thread) selection=(--tests-regex '^(Sweep|LedgerTest|Isolation|Misdeeds/Survival|Reports|FeaturesCommand)\.') ;;
    *) fail "there is no sanitizer '$1'; name address or thread" ;;
  esac
  build_preset "$1" "$root/build/$1" clexact_tests clexact_faults
  run_project_tests "$root/build/$1" "${selection[@]}" "${@:2}"
}

install_test_packages
if [[ $# == 0 ]]; then
  sanitize address
  sanitize thread
else
  sanitize "$@"
fi
