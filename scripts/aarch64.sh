#!/usr/bin/env bash
# Cross-builds for aarch64 in build-aarch64/, and runs the reference's tests under qemu.
# Arguments are further targets, such as clexact.
set -euo pipefail
source "$(dirname "$0")/common.sh"

folder=$root/build-aarch64
export CLEXACT_SYSROOT=$folder/sysroot

# Under an apt state of its own, so that the system gains no foreign architecture.
unpack_libraries() {
  local state=$folder/apt package
  local apt=(apt-get -q -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::State::Lists=$state"
    -o "Dir::Cache=$state" -o Dir::State::status=/dev/null)
  mkdir -p "$state/partial"
  cd "$state"
  "${apt[@]}" update
  "${apt[@]}" download libgmp-dev libgmp10 libgtest-dev libmpfr-dev libmpfr6 libsleef-dev libsleef3 \
    libsqlite3-dev libsqlite3-0 libtomlplusplus-dev libxxhash-dev libxxhash0 ocl-icd-opencl-dev ocl-icd-libopencl1 \
    libgmock-dev libfmt-dev libfmt9 zlib1g-dev libc6 libc6-dev libcrypt-dev linux-libc-dev \
    libboost1.74-dev libcli11-dev nlohmann-json3-dev opencl-c-headers opencl-clhpp-headers
  for package in *.deb; do dpkg-deb --extract "$package" unpacked; done
  find unpacked -type l -lname '/*' -exec sh -c 'ln -sfr "unpacked$(readlink "$1")" "$1"' sh {} \;
  mv unpacked "$CLEXACT_SYSROOT"
}

install_project_packages
install_packages qemu-user
# Debian 12's cross compiler is GCC 12, which lacks parts of C++23.
compiler_prefix=$cache_directory/gcc-aarch64
export CXX=$compiler_prefix/bin/aarch64-conda-linux-gnu-g++
[[ -x $CXX ]] || install_conda_packages "$compiler_prefix" gxx_linux-aarch64
[[ -d $CLEXACT_SYSROOT ]] || (unpack_libraries) >&2
cmake -S "$root" -B "$folder" -G Ninja --toolchain "$root/cmake/aarch64.cmake" >&2
cmake --build "$folder" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target test_reference "$@"
