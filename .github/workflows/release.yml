# A tag such as v1.2.3 builds every platform, tries each package as a user would, and publishes them.
# Started by hand, it does all but publish.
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
        include:
          - { platform: linux-x64-gnu, runner: ubuntu-24.04, builder: quay.io/pypa/manylinux_2_28_x86_64, user: "node:20-bullseye" }
          - { platform: linux-arm64-gnu, runner: ubuntu-24.04-arm, builder: quay.io/pypa/manylinux_2_28_aarch64, user: "node:20-bullseye" }
          - { platform: linux-x64-musl, runner: ubuntu-24.04, builder: quay.io/pypa/musllinux_1_2_x86_64, user: "node:20-alpine" }
          - { platform: linux-arm64-musl, runner: ubuntu-24.04-arm, builder: quay.io/pypa/musllinux_1_2_aarch64, user: "node:20-alpine" }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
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
        run: |
          rustup toolchain install "$RUST_VERSION" --profile minimal
          RUSTUP_TOOLCHAIN="$RUST_VERSION" npm run build
      - name: Pack
        run: npm run pack -- --out tarballs main "$PLATFORM"
      - name: Install the tarballs, map this repository and ask it a question
        env:
          TRIAL: |
            source=$PWD
            mkdir ../trial
            cd ../trial
            npm init -y
            npm install "$source"/tarballs/*.tgz
            npx project-map init -C "$source"
            npx project-map validate -C "$source"
            npx project-map context "squarified treemap layout" -C "$source" >answer
            grep -q src/hosts/view/layout.rs answer
            # The CLI is the executable; this is the addon, with the executable as its parser.
            node -e 'require("pi-project-map").reinit({ root: process.argv[1] })' "$source"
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
          node-version: 24
          registry-url: https://registry.npmjs.org
          package-manager-cache: false
      - name: Check that the tag is the version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - uses: actions/download-artifact@v5
        with:
          path: platforms
          merge-multiple: true
      - name: Publish the platforms, then the package that needs them
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          version=${GITHUB_REF_NAME#v}
          [[ $version == *-* ]] && channel=next || channel=latest
          for tarball in ./platforms/*.tgz "$(node scripts/pack.mjs --out main main)"; do
            # A run that failed half way can be started again.
            name=$(basename "$tarball" "-$version.tgz")
            [ -n "$(npm view "$name@$version" version 2>/dev/null)" ] || npm publish "$tarball" --tag "$channel" --provenance --access public
          done
