name: Build

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    container:
      image: debian:12
      # The Swift toolchain runs in a mount namespace of its own.
      options: --privileged --init --shm-size 2g
    steps:
      - name: Install what the checkout and the set-up need
        run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm test

  macos:
    runs-on: macos-15
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm run test:native
      - name: Package with an ad-hoc signature
        if: github.ref_type != 'tag'
        run: npm run package
        env:
          # electron-builder signs nothing for a pull request unless told to. This step has no secrets.
          CSC_FOR_PULL_REQUEST: 'true'
      - name: Package, sign and notarize
        if: github.ref_type == 'tag'
        run: npm run package
        env:
          CSC_LINK: ${{ secrets.CSC_LINK }}
          CSC_KEY_PASSWORD: ${{ secrets.CSC_KEY_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ secrets.APPLE_APP_SPECIFIC_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
      - name: Check the bundle
        run: |
          app=release/mac-universal/Offhand.app
          codesign --verify --deep --strict "$app"
          # npm skips an optional dependency that fails to compile, and the app cannot start without this one.
          addon="$app/Contents/Resources/app.asar.unpacked/node_modules/node-mac-permissions/build/Release/permissions.node"
          for code in "$app"/Contents/Resources/bin/* "$addon"; do lipo "$code" -verify_arch arm64 x86_64; done
          "$app/Contents/Resources/bin/offhand" --version
      - uses: actions/upload-artifact@v4
        with:
          name: dmg
          path: release/*.dmg
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [linux, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: dmg
      - run: gh release create "$GITHUB_REF_NAME" ./*.dmg --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
