#!/usr/bin/env bash
# Builds clexact in build/gcc13 with conda-forge's GCC 13, the version on the GPU machines, and runs a few tests.
set -euo pipefail
source "$(dirname "$0")/common.sh"

prefix=$cache_directory/gcc13
compiler=$prefix/bin/x86_64-conda-linux-gnu-g++
[[ -x $compiler ]] || install_conda_packages "$prefix" 'gxx_linux-64=13'

# The libraries are Debian's, so the compiler must not use the sysroot that conda-forge gives it.
multiarch=x86_64-linux-gnu
CXX=$compiler CXXFLAGS="--sysroot=/ -idirafter /usr/include/$multiarch -B/usr/lib/$multiarch" \
  LDFLAGS="-L/usr/lib/$multiarch -Wl,-rpath-link,/usr/lib/$multiarch" build_preset gcc13 "$root/build/gcc13" clexact
"$root/build/gcc13/clexact" --no-env --tier=smoke --device=pocl_cpu --ledger=off \
  --gtest_filter='Claims.canary/*:*.add_f*:Math.is*_f32/*:Math.exp_f*'
