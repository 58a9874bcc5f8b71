#!/usr/bin/env bash
# Runs the given clexact_faults on one part of the plants. The commit chooses the part, so a failure repeats.
set -euo pipefail

parts=16
commit=$(git -C "$(dirname "$0")" rev-parse HEAD 2>/dev/null || echo 0)
GTEST_TOTAL_SHARDS=$parts GTEST_SHARD_INDEX=$((16#${commit:0:7} % parts)) exec "$@" --gtest_filter='-Long*'
