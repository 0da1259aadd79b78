# shellcheck shell=bash
# Shared by scripts/demo and scripts/test, which it moves to the top of the checkout.
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# shellcheck disable=SC2034
build_packages=(gcc libc6-dev gfortran make cmake pkgconf libclang-19-dev libxml2-dev libisl-dev
  libgmp-dev libxxhash-dev libjansson-dev libboost-context-dev uthash-dev)

# Installs whichever of these Debian packages are missing.
install_packages() {
  local package missing=() sudo=()
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian. Make sure that you have: $*"
    return
  fi
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing the missing packages: ${missing[*]}"
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" apt-get -qq update
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null
}

# build_in FOLDER [CMAKE OPTION...]
build_in() {
  echo "Building in $1/"
  cmake -S . -B "$@" -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF >/dev/null
  cmake --build "$1" --parallel "$(nproc)" >"$1/build.log" 2>&1 || {
    tail -n 60 "$1/build.log" >&2
    return 1
  }
}
