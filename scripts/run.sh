#!/usr/bin/env bash
# Installs what is missing, builds build/clexact, and runs it with these arguments.
set -euo pipefail
source "$(dirname "$0")/common.sh"

build clexact
exec "$root/build/clexact" "$@"
