#!/usr/bin/env bash
# Checks formatting, the shell scripts and the types of the report's script, then runs clang-tidy.
set -euo pipefail
source "$(dirname "$0")/common.sh"
cd "$root"

install_project_packages
install_packages clang-format-22 clang-tidy-22 git shellcheck
npm ci --engine-strict --no-audit --no-fund >&2

git ls-files -z '*.cpp' '*.h' | xargs -0 clang-format-22 --dry-run --Werror
git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck
npx tsc --project fixtures/report/page/jsconfig.json

[[ -f build/compile_commands.json ]] || cmake --preset default >&2
git ls-files -z '*.cpp' | xargs -0 -n 1 -P "$(nproc)" clang-tidy-22 -p build --quiet
