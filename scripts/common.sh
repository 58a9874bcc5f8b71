# shellcheck shell=bash
# Sourced by the other scripts. All that it prints goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck disable=SC2034 # used by the scripts that source this file
cache_directory=${XDG_CACHE_HOME:-$HOME/.cache}/clexact

fail() {
  echo "$(basename "$0"): $*" >&2
  exit 2
}

apt_get() {
  local sudo=()
  [[ $EUID == 0 ]] || sudo=(sudo)
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q -y --no-install-recommends \
    -o DPkg::Lock::Timeout=300 "$@" >&2
}

# Installs those of the named Debian packages that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt-get, so install the likes of these yourself: $*" >&2
    return
  fi
  local package missing=()
  for package in "$@"; do
    grep -qx installed < <(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) ||
      missing+=("$package")
  done
  [[ ${#missing[@]} == 0 ]] && return
  apt_get update || true # one dead source must not stop the others from serving
  apt_get install "${missing[@]}" || fail "could not install ${missing[*]}"
}

# Takes a prefix and conda-forge package specifications.
install_conda_packages() {
  local conda
  conda=$(type -P micromamba mamba conda | head -n 1 || true)
  [[ $conda ]] || fail "${*:2} comes from conda-forge, so micromamba, mamba or conda must be on the PATH"
  "$conda" create --yes --prefix "$1" --override-channels --channel conda-forge "${@:2}" >&2
}

install_project_packages() {
  command -v cmake >/dev/null || fail "CMake 4.4 must be on the PATH"
  local packages
  mapfile -t packages < <(grep -v '^#' "$root/scripts/packages.txt")
  install_packages "${packages[@]}"
}

install_test_packages() {
  install_packages chromium libxml2-utils # these read the reports
  install_packages locales # the tests build some, in a temporary folder
  install_packages cmake # version 3.25, the oldest ctest that the installed CTest files support
  install_packages binutils dpkg-dev file # these make the .deb
  install_packages iproute2 munge oclgrind procps slurm-client slurmctld slurmd # a private Slurm, and a second driver
}

# Takes a CMake preset, its folder, and targets. It installs what the build needs.
build_preset() {
  install_project_packages
  if [[ ! -f $2/build.ninja && ! -f $2/Makefile ]]; then
    cmake -S "$root" --preset "$1" >&2 || fail "could not configure the build"
  fi
  cmake --build "$2" --parallel "$(nproc)" --target "${@:3}" >&2 || fail "the build failed"
}

# Builds the named targets in build/.
build() {
  build_preset default "$root/build" "$@"
}

# Takes a build folder, and arguments for ctest.
run_project_tests() {
  ctest --test-dir "$1/tests" --output-on-failure --no-tests=error --parallel "$(nproc)" "${@:2}"
}
