# Builds the wheels and the static site, and attaches them to a GitHub release. It publishes nowhere else.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:
    inputs:
      tag:
        description: An existing tag, such as v0.1.0
        required: true
        type: string

permissions: {}

concurrency: release-${{ inputs.tag || github.ref_name }}

env:
  TAG: ${{ inputs.tag || github.ref_name }}

jobs:
  build:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          ref: refs/tags/${{ env.TAG }}
          persist-credentials: false

      - name: Check that the tag names this version
        run: |
          version=$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml)
          if [ "$TAG" != "v$version" ]; then
            echo "The tag is $TAG, but Cargo.toml has version $version." >&2
            exit 1
          fi

      - name: Build the wheel
        run: |
          ./do build wheel
          mkdir release
          cp packages/wheels/*.whl release/

      - name: Try the installed wheel
        run: |
          python3 -m venv "$RUNNER_TEMP/trial"
          "$RUNNER_TEMP/trial/bin/pip" install --no-index release/*.whl
          "$RUNNER_TEMP/trial/bin/photofinish" check web/examples/bank.py --expect fails --quiet
          "$RUNNER_TEMP/trial/bin/photofinish" site "$RUNNER_TEMP/photofinish-site"

      # The site runs on any platform, so one copy will do.
      - name: Pack the site
        if: matrix.runner == 'ubuntu-24.04'
        run: tar -czf "release/photofinish-site-${TAG#v}.tar.gz" -C "$RUNNER_TEMP" photofinish-site

      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.runner }}
          path: release/
          if-no-files-found: error

  # Only this job can write, and it runs none of the project's code.
  release:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          path: release
          merge-multiple: true

      - name: Attach them to the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          if gh release view "$TAG" >/dev/null 2>&1; then
            gh release upload "$TAG" release/* --clobber
          else
            gh release create "$TAG" release/* --verify-tag --title "Photofinish ${TAG#v}" --generate-notes
          fi
