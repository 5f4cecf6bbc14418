# A tag such as v0.1.0 gives a draft release with one file for each system.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # docs/students.md finds the file by `uname -s` and `uname -m`.
          - { file: viva-Linux-x86_64, runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { file: viva-Linux-aarch64, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { file: viva-Darwin-arm64, runner: macos-15, target: aarch64-apple-darwin }
          - { file: viva-Darwin-x86_64, runner: macos-15-intel, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    env:
      FILE: ${{ matrix.file }}
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup toolchain install stable --profile minimal --target "$TARGET" && rustup default stable
      - name: Link statically, and optimise everything so that the binary is small
        if: runner.os == 'Linux'
        run: echo 'RUSTFLAGS=-C target-feature=+crt-static -C opt-level=s' >> "$GITHUB_ENV"
      - name: Build
        run: |
          cargo build --release --locked --package vivavoce --target "$TARGET"
          cp "target/$TARGET/release/viva" "$FILE"
      - name: See that it is static
        if: runner.os == 'Linux'
        run: file "$FILE" | grep -E 'static(ally|-pie) linked'
      - name: Grade a submission
        run: '"./$FILE" check guess reference/src/bin/guess.rs'
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.file }}
          path: ${{ matrix.file }}
          if-no-files-found: error

  publish:
    needs: build
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum viva-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes viva-* SHA256SUMS
