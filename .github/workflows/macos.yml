# Lints and tests on a Mac, and builds the app with an ad hoc signature.
name: macOS

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: macos-${{ github.ref }}
  cancel-in-progress: true

jobs:
  macos:
    # Its image logs a user in, has Chrome, and grants Accessibility and Screen Recording to the job's parents.
    runs-on: macos-15
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # A newer clippy has new warnings, so this is the version of scripts/check-macos.
      - name: Install Rust
        run: |
          rustup toolchain install 1.96.0 --profile minimal --component clippy,rustfmt
          rustup override set 1.96.0
      - name: Lint and test
        run: scripts/test
      - name: Build the app
        if: ${{ !cancelled() }}
        run: scripts/package-macos
