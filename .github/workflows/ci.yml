# This workflow has never run. `.ci/run` has run on Debian 12, but not on a hosted runner, and
# spinseek has never been built on a Mac.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # The runner has no GPU, CUDA toolkit or real photons, so the tests that need them are skipped.
  debian:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container:
      image: debian:12
      # The tests of Slurm and of BOINC's client make namespaces of their own.
      options: --privileged --init
    steps:
      - name: Install git, from which the linters take their list of files
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates git
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
      - run: .ci/run

  macos:
    runs-on: macos-15
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: brew install cmake ninja fmt highway cli11 nlohmann-json opencl-headers
      - name: Build the cruncher
        run: |
          cmake --preset macos "-DCMAKE_PREFIX_PATH=$(brew --prefix opencl-headers)"
          cmake --build --preset macos
      - name: Check that it gives the same bytes as Linux
        run: |
          build/spinseek selftest --backend cpu
          for unit in tests/unit/samples/v3/*.wu; do
            out=build/results/$(basename "$unit" .wu).result
            build/spinseek crunch "$unit" --out "$out" --backend cpu
            cmp "$out" "${unit%.wu}.result"
          done
