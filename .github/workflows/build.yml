name: Test and package

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        # The corpus is not public. The tests that need what a system goes without are reported as skipped.
        include:
          - { os: ubuntu-24.04, without: corpus }
          - { os: macos-latest, without: corpus LibreOffice MariaDB PostgreSQL redis bzip2 }
          - { os: windows-latest, without: corpus LibreOffice MariaDB PostgreSQL redis bzip2 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      LONGSHORE_TEST_WITHOUT: ${{ matrix.without }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 26, cache: npm }
      - uses: actions/setup-java@v5
        with: { distribution: temurin, java-version: 21 }
      - uses: google-github-actions/setup-gcloud@v3
        with:
          install_components: cloud-datastore-emulator,cloud-firestore-emulator
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends libreoffice-calc-nogui fonts-noto-cjk xvfb xauth \
            mariadb-server postgresql redis-server
      - run: npm run lint
      - run: npm run typecheck
      - if: runner.os != 'Windows'
        run: npm test
      - name: Test, less what is driven by POSIX signals
        if: runner.os == 'Windows'
        run: |
          npm test -- --exclude test/jobs/long-jobs.test.ts
          npm test -- e2e
      - name: Install the .deb, the tarball and the git URL
        if: runner.os == 'Linux'
        run: |
          sudo git config --system --add safe.directory "$PWD"
          sudo git config --system --add safe.directory "$PWD/.git"
          sudo env "PATH=$PATH" CI=true npm run test:install

  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, installer: deb }
          - { os: macos-latest, installer: dmg }
          - { os: windows-latest, installer: exe }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 26, cache: npm }
      # Before the secrets are in the environment.
      - run: npm ci
      - name: Package, signed where the secrets are given
        env:
          CSC_LINK: ${{ runner.os == 'macOS' && secrets.MAC_CERTIFICATE || runner.os == 'Windows' && secrets.WINDOWS_CERTIFICATE || '' }}
          CSC_KEY_PASSWORD: ${{ runner.os == 'macOS' && secrets.MAC_CERTIFICATE_PASSWORD || runner.os == 'Windows' && secrets.WINDOWS_CERTIFICATE_PASSWORD || '' }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ secrets.APPLE_APP_SPECIFIC_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
        run: |
          # A missing secret is an empty string, which electron-builder takes for a certificate.
          [ -n "$CSC_LINK" ] || unset CSC_LINK
          npm run package
      - if: runner.os == 'Linux'
        run: npm pack --pack-destination release/installers
      - uses: actions/upload-artifact@v4
        with:
          name: longshore-${{ runner.os }}
          path: |
            release/installers/*.${{ matrix.installer }}
            release/installers/*.tgz
          if-no-files-found: error
