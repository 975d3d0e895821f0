# A tag such as v0.2.0 builds every package, attaches them to a release, and publishes the
# playground. Started by hand, it only builds them. The repository's Pages must take their source
# from GitHub Actions, and its environment `github-pages` must allow these tags.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: stable

jobs:
  page:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: .ci/page
      - run: .ci/release/site
      - run: .ci/release/crate
      - uses: actions/upload-artifact@v4
        with:
          name: page
          path: web/dist/tiltyard.html
      - uses: actions/upload-artifact@v4
        with:
          name: dist-any
          path: target/dist
      - uses: actions/upload-pages-artifact@v4
        with:
          path: target/site

  packages:
    needs: page
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/download-artifact@v5
        with:
          name: page
          path: web/dist
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: .ci/release/binary
      - run: .ci/release/wheel
      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ matrix.os }}
          path: target/dist

  release:
    if: github.event_name == 'push'
    needs: packages
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          pattern: dist-*
          path: target/dist
          merge-multiple: true
      - run: .ci/release/notes "$GITHUB_REF_NAME" >target/notes.md
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file target/notes.md target/dist/*
        env:
          GH_TOKEN: ${{ github.token }}

  site:
    needs: release
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
