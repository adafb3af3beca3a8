# shellcheck shell=bash
# Prepares the system for the other scripts, which source this file.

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

# Runs a program of this checkout as someone other than root. Where `nobody` cannot read the checkout, root goes
# by another name in a user namespace: not by `nobody`, whose folder in /tmp it could not enter there.
as_ordinary_user() {
  local become=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups)
  if ((EUID != 0)); then
    become=()
  elif ! "${become[@]}" test -x "$1" -a -r "$PWD/Cargo.toml"; then
    become=(unshare --map-user daemon --map-group daemon)
  fi
  PATH=/usr/local/bin:/usr/bin:/bin "${become[@]}" "$@"
}

# An X server that runs as an ordinary user cannot make this folder.
need_x11_socket_folder() {
  [[ -d /tmp/.X11-unix ]] || as_root install --directory --mode 1777 /tmp/.X11-unix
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
