# shellcheck shell=bash
# Installs system packages for the other scripts, which source this file.

say() {
  printf '==> %s\n' "$*" >&2
}

has() {
  command -v "$1" >/dev/null
}

is_mac() {
  [[ $(uname -s) == Darwin ]]
}

has_apt() {
  has apt-get && has dpkg-query
}

is_installed() {
  [[ $(dpkg-query --show --showformat=' ${db:Status-Status}' "$1" 2>/dev/null) == *' installed'* ]]
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Takes Debian package names. `PROGRAM=PACKAGE` is content with that program from any source.
need_packages() {
  local wanted missing=()
  for wanted; do
    if [[ $wanted == *=* ]]; then
      has "${wanted%=*}" || missing+=("${wanted#*=}")
    elif ! is_installed "$wanted"; then
      missing+=("$wanted")
    fi
  done
  ((${#missing[@]})) || return 0
  if ! has_apt; then
    say "This needs your system's equivalents of these Debian packages: ${missing[*]}"
    return 0
  fi
  if ((EUID != 0)) && ! has sudo; then
    say "Run this as root first: apt-get install --no-install-recommends ${missing[*]}"
    return 1
  fi
  say "Installing with apt-get: ${missing[*]}"
  # One unreachable source is no reason to stop, and a missing package fails below.
  as_root apt-get update --quiet=2 || true
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install --quiet=2 --yes --no-install-recommends "${missing[@]}"
}

need_rust() {
  if ! has cargo; then
    say "This needs Rust 1.95 or later: https://rustup.rs"
    return 1
  fi
}

need_rust_linters() {
  if ! { cargo fmt --version && cargo clippy --version; } &>/dev/null; then
    say "Installing rustfmt and clippy with rustup"
    rustup component add rustfmt clippy
  fi
}

# Apple's tools bring the linker and Python.
need_mac_basics() {
  need_rust || return
  if ! xcode-select --print-path &>/dev/null; then
    say "This needs Apple's command line tools: xcode-select --install"
    return 1
  fi
}

# What building and `desktop-tools headless` need.
need_basics() {
  need_rust || return
  need_packages cc=gcc libc6-dev python3 xvfb xauth openbox dbus-daemon at-spi2-core \
    fonts-dejavu-core adwaita-icon-theme "$@"
}
