# Builds and tests the packages of a tag, and leaves them with the run. A person publishes them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  packages:
    runs-on: ubuntu-24.04
    # The packages need the C library that they were built with, or a later one.
    container:
      image: rust:1.95.0-bookworm
      options: --init
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
          # Cargo cannot install from a shallow clone.
          fetch-depth: 0
      - name: Trust the checkout, which belongs to the runner's user
        run: |
          git config --system --add safe.directory "$GITHUB_WORKSPACE"
          git config --system --add safe.directory "$GITHUB_WORKSPACE/.git"
      - name: Compare the tag with the version
        if: github.ref_type == 'tag'
        run: |
          version=$(cargo pkgid desktop-tools)
          if [ "$GITHUB_REF_NAME" != "v${version##*@}" ]; then
            echo "The tag is $GITHUB_REF_NAME, but the version is ${version##*@}." >&2
            exit 1
          fi
      - name: Build twice, compare, install and click
        run: scripts/test-packages full
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: target/package/
          if-no-files-found: error
