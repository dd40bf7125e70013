# Runs this gamemode's scenarios and fuzzes it, both under tests/checks.lua. It keeps the findings
# and what each reached.
# Set two repository variables: BARDO_URL, where Bardo's archive for linux-x64 can be downloaded,
# and BARDO_SHA256, its checksum from SHA256SUMS. Bardo is on no package registry.
name: gamemode

on: [push, pull_request]

permissions:
  contents: read

defaults:
  run:
    # Named, so that a failure before `tee` fails the step.
    shell: bash

jobs:
  check:
    runs-on: ubuntu-latest
    env:
      BARDO_URL: ${{ vars.BARDO_URL }}
      BARDO_SHA256: ${{ vars.BARDO_SHA256 }}
      GAMEMODE_LANGUAGE: {{language}}
    steps:
      - uses: actions/checkout@v4
      - name: Install Bardo
        run: |
          : "${BARDO_URL:?set this repository variable}" "${BARDO_SHA256:?set this repository variable}"
          mkdir "$RUNNER_TEMP/bardo" && cd "$RUNNER_TEMP/bardo"
          curl --fail --silent --show-error --location --retry 3 --output archive --url "$BARDO_URL"
          echo "$BARDO_SHA256  archive" | sha256sum --check
          tar --extract --gzip --file archive --strip-components 1
          echo "$PWD/bin" >> "$GITHUB_PATH"
      - if: env.GAMEMODE_LANGUAGE == 'rust'
        run: rustup target add wasm32-wasip2
      - if: env.GAMEMODE_LANGUAGE == 'go'
        uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: mkdir -p build/reports
      - run: >-
          bardo test . --junit build/reports/test.xml --lcov build/reports/test.info
          | tee build/reports/test.txt
      # Counted and seeded, so that a failure here repeats on your own machine.
      - run: >-
          bardo fuzz . --runs 5000 --seed 1 --junit build/reports/fuzz.xml
          --lcov build/reports/fuzz.info | tee build/reports/fuzz.txt
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: findings-and-coverage
          path: |
            build/fuzz
            build/reports
