# On a tag such as v0.2.0: tests, then drafts a release with the page, the npm package and the command line.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  page:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          # The released commit is compared with this one.
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      # This leaves the release build in dist/, which `npm pack` makes again from Cargo's cache.
      - run: npm test
      - run: npm run test:packages -- --no-build released
      - run: mkdir assets && npm pack --pack-destination assets && cp dist/segscope.html assets/
      - uses: actions/upload-artifact@v4
        with:
          name: page
          path: assets

  command-line:
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, ending: .exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: segscope${{ matrix.ending }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --target "$TARGET" --no-self-update && rustup default stable
      - run: cargo build --release --locked --target "$TARGET"
      - run: |
          mkdir assets && cp "target/$TARGET/release/$PROGRAM" .
          "./$PROGRAM" www/samples/plan/segments-differ.json
          tar -czf "assets/segscope-$TARGET.tar.gz" "$PROGRAM" LICENSE
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: assets

  release:
    needs: [page, command-line]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum segscope* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag --generate-notes segscope* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
