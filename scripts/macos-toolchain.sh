# shellcheck shell=bash
# Finds or installs a Rust toolchain for an Apple silicon Mac, for the scripts that source this file.

# shellcheck source=scripts/packages.sh
source scripts/packages.sh

readonly TARGET=aarch64-apple-darwin VERSION=1.96.0
readonly TOOLCHAIN=$PWD/target/tools/rust-$VERSION

has_target() {
  local library
  library=$("$1" --print target-libdir --target $TARGET 2>/dev/null) && [[ -d $library ]]
}

# A standard library suits only its own compiler, so conda-forge's comes with a whole toolchain.
has_conda_toolchain() {
  has_target "$TOOLCHAIN/bin/rustc" && return
  has micromamba && ! is_mac || return
  say "Installing Rust $VERSION for $TARGET in target/tools"
  rm -rf "$TOOLCHAIN"
  micromamba create --quiet --yes --no-deps --prefix "$TOOLCHAIN" --channel conda-forge \
    rust=$VERSION rust-std-{$TARGET,"$(uname -m)"-unknown-linux-gnu}=$VERSION
  has_target "$TOOLCHAIN/bin/rustc"
}

need_macos_toolchain() {
  if has_target rustc; then
    need_rust_linters
  elif has_conda_toolchain; then
    # Two compilers in one folder would rebuild each other's work.
    export PATH=$TOOLCHAIN/bin:$PATH CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-target}/mac
  elif has rustup && say "Installing the target $TARGET with rustup" && rustup target add $TARGET; then
    need_rust_linters
  else
    say "No toolchain for $TARGET could be installed. That needs rustup or micromamba, and their servers."
    return 1
  fi
}
