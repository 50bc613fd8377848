# A tag such as v1.2.3 builds every platform, tries each package as a user would, and publishes them.
# Started by hand, it does all but publish, and leaves the tarballs as artifacts.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUST_VERSION: "1.95"

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        # Linux builds in a container, so that the binaries ask for glibc 2.28 at most, as Node 20 does, or for musl.
        # Debian 10, "buster", has just that glibc.
        include:
          - { platform: linux-x64-gnu, runner: ubuntu-24.04, builder: quay.io/pypa/manylinux_2_28_x86_64, user: "node:20-buster" }
          - { platform: linux-arm64-gnu, runner: ubuntu-24.04-arm, builder: quay.io/pypa/manylinux_2_28_aarch64, user: "node:20-buster" }
          - { platform: linux-x64-musl, runner: ubuntu-24.04, builder: quay.io/pypa/musllinux_1_2_x86_64, user: "node:20-alpine" }
          - { platform: linux-arm64-musl, runner: ubuntu-24.04-arm, builder: quay.io/pypa/musllinux_1_2_aarch64, user: "node:20-alpine" }
          # Apple's linker leaves the symbols out itself, since Rust's stripping is not safe there: see Cargo.toml.
          - { platform: darwin-x64, runner: macos-15-intel, rustflags: "-C link-arg=-Wl,-S,-x" }
          - { platform: darwin-arm64, runner: macos-15, rustflags: "-C link-arg=-Wl,-S,-x" }
          # With the C runtime linked in, Windows needs no redistributable.
          - { platform: win32-x64-msvc, runner: windows-2025, rustflags: -C target-feature=+crt-static }
    env:
      PLATFORM: ${{ matrix.platform }}
      BUILDER_IMAGE: ${{ matrix.builder }}
      USER_IMAGE: ${{ matrix.user }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          package-manager-cache: false
      # Packing needs it too, for the licence notices.
      - run: rustup toolchain install "$RUST_VERSION" --profile minimal && rustup default "$RUST_VERSION"
      - name: Build in a container
        if: matrix.builder
        run: |
          docker run --rm --interactive --volume "$PWD:/src" --workdir /src --env RUST_VERSION "$BUILDER_IMAGE" bash -euo pipefail <<'SCRIPT'
          curl --proto =https -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal --default-toolchain "$RUST_VERSION"
          # musl links statically by default, which rules out a shared library.
          RUSTFLAGS="-C target-feature=-crt-static" ~/.cargo/bin/cargo build --release --locked </dev/null
          SCRIPT
          node scripts/build.mjs --copy-only
      - name: Build
        if: ${{ !matrix.builder }}
        env:
          RUSTFLAGS: ${{ matrix.rustflags }}
          MACOSX_DEPLOYMENT_TARGET: "11.0"
        run: npm run build
      - name: Pack
        run: npm run pack -- --out tarballs main "$PLATFORM"
      - name: Install the tarballs, map our source and ask it a question
        env:
          TRIAL: |
            source=$PWD
            mkdir -p ../trial/project
            cd ../trial
            npm init -y
            npm install "$source"/tarballs/*.tgz
            # A copy: in a container git refuses the checkout, which is another user's, and Alpine's image has no git.
            cp -R "$source/src" project/
            if command -v git; then git -C project init -q; git -C project add .; fi
            npx project-map init -C project
            npx project-map validate -C project
            npx project-map context "squarified treemap layout" -C project >answer
            grep -q src/hosts/view/layout.rs answer
            # The CLI is the executable; this is the addon, with the executable as its parser.
            node -e "require('pi-project-map').reinit({ root: 'project' })"
        run: |
          if [ -n "$USER_IMAGE" ]; then
            docker run --rm --volume "$PWD:/src" --workdir /src "$USER_IMAGE" sh -ec "$TRIAL"
          else
            sh -ec "$TRIAL"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: tarballs/pi-project-map-${{ matrix.platform }}-*.tgz
          if-no-files-found: error
      - if: matrix.platform == 'linux-x64-gnu'
        uses: actions/upload-artifact@v4
        with:
          name: main
          path: tarballs/pi-project-map-[0-9]*.tgz
          if-no-files-found: error

  # npm trusts this workflow in this environment, so there is no token. docs/install.md says how that is set up.
  publish:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-24.04
    environment: npm
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          # Its npm is past 11.5.1, which trusted publishing needs.
          node-version: 24
          package-manager-cache: false
      - name: Check that the tag is the version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - uses: actions/download-artifact@v5
        with:
          path: tarballs
      - run: npm run release -- tarballs
