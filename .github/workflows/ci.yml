name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: rustup toolchain install 1.95 --profile minimal --component rustfmt,clippy && rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run

  test:
    name: ${{ matrix.runner }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: macos-15, browser: /Applications/Google Chrome.app/Contents/MacOS/Google Chrome }
          - { runner: windows-2025, browser: 'C:\Program Files\Google\Chrome\Application\chrome.exe' }
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install 1.95 --profile minimal --component clippy && rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      - run: npm ci
      # Only .ci/run installs the other projects' tools. Without `CI`, a test that lacks one is skipped.
      - run: env -u CI npm test
        env:
          CHROMIUM_PATH: ${{ matrix.browser }}
      - if: ${{ !cancelled() }}
        run: cargo clippy --release --locked --all-targets -- -D warnings
