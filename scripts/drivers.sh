#!/usr/bin/env bash
# Sets up other CPU drivers in the user's cache folder, registers none of them system-wide, and prints
# the variables that select each.
set -euo pipefail
source "$(dirname "$0")/common.sh"

drivers=$cache_directory/drivers
usage="usage: drivers.sh NAME..., where NAME is intel, pocl7, rusticl or oclgrind"

register() {
  mkdir -p "$vendors"
  echo "$2" >"$vendors/$1.icd"
}

set_up_intel() {
  install_conda_packages "$prefix" 'intel-opencl-rt=2026'
}

set_up_pocl7() {
  install_conda_packages "$prefix" 'pocl-cpu=7.1'
}

# Installing the package would add its devices to every run, so only what it depends on is installed.
set_up_rusticl() {
  mkdir -p "$prefix"
  apt_get update || true
  (cd "$prefix" && rm -f ./*.deb && apt-get -q download mesa-opencl-icd >&2)
  apt_get satisfy "$(dpkg-deb --field "$prefix"/*.deb Depends)"
  dpkg-deb --extract "$prefix"/*.deb "$prefix/package"
  register rusticl "$prefix"/package/usr/lib/*/libRusticlOpenCL.so.1
}

# The package registers no driver.
set_up_oclgrind() {
  install_packages oclgrind
  register oclgrind "$(dpkg -S liboclgrind-rt-icd.so | sed -n '1s/.*: //p')"
}

[[ $# -gt 0 ]] || fail "$usage"
for name in "${@,,}"; do
  declare -F "set_up_$name" >/dev/null || fail "no driver is called '$name'; $usage"
done

for name in "${@,,}"; do
  prefix=$drivers/$name
  vendors=$prefix/etc/OpenCL/vendors
  compgen -G "$vendors/*.icd" >/dev/null || "set_up_$name"
  variables="OCL_ICD_VENDORS=$(printf %q "$vendors")"
  [[ $name != rusticl ]] || variables+=" RUSTICL_ENABLE=llvmpipe"
  echo "To select $name, put this before a command:" >&2
  echo "$variables"
done
