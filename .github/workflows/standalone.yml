name: Stand-alone program

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # A Linux build runs on systems as new as the one that built it, so this is the oldest runner.
        system: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y xvfb fonts-dejavu-core libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 \
            libxkbcommon0 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 \
            libxcb-image0 libxcb-render-util0
      - run: python -m pip install -e ".[test,standalone]"
      - run: python -m pytest -q
      - run: python .ci/standalone/build.py
      - run: python .ci/standalone/check.py
      - uses: actions/upload-artifact@v7
        with:
          name: ml-playground-${{ matrix.system }}
          path: |
            dist/ml-playground-*
            dist/check

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - run: gh run download "$GITHUB_RUN_ID" --dir builds
      - run: gh release create "$GITHUB_REF_NAME" builds/*/ml-playground-* --notes "CHANGELOG.md lists the changes."
