#!/usr/bin/env bash
# Runs one of the project's tests for CTest. gtest_discover_tests counts any test that prints "[  SKIPPED ]" as skipped,
# whatever its exit status. A failure message can quote that marker from clexact's output, so it is rewritten here.
output=$("$@" 2>&1)
status=$?
((status == 0)) || output=${output//'[  SKIPPED ]'/'[  skipped ]'}
printf '%s\n' "$output"
exit "$status"
