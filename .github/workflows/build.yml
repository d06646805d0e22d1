name: Test and build

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  app:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - name: Check, test, build and self-test
        if: runner.os == 'Linux'
        run: bash .ci/run
      - name: Test
        if: runner.os != 'Linux'
        run: uv run --locked pytest
      - name: Build and self-test
        if: runner.os != 'Linux'
        run: uv run --locked python build_scripts/app/build.py
      - uses: actions/upload-artifact@v4
        with:
          name: Baserate-${{ runner.os }}
          path: dist/Baserate-*
