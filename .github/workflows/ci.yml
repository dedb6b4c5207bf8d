name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      # The release whose wording the compile-fail snapshots hold.
      - run: rustup toolchain install 1.95 --profile default && rustup default 1.95
      - run: .ci/run

  full:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.95 --profile default && rustup default 1.95
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: .ci/full
        env:
          POOL_REQUIRE_ALL: 1

  miri:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    env:
      # Process-wide pools are never dropped.
      MIRIFLAGS: -Zmiri-strict-provenance -Zmiri-ignore-leaks
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install nightly --component miri,rust-src && rustup default nightly
      - run: cargo miri test --locked -p pool-core --doc
      - run: cargo miri test --locked --test fixed
      - run: "cargo miri test --locked --test pool -- lifetime:: layouts:: mapped:: panics:: reach:: shared::"

  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.95 --profile default && rustup default 1.95
      - run: cargo test --locked --features containers,metrics
      - run: cargo test --locked --release --test pool --test stress
