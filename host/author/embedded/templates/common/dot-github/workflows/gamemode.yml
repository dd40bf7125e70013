# Runs this gamemode's scenarios and fuzzes it, both under tests/checks.lua. It keeps the findings
# and what each reached.
# Set the repository variable BARDO_GIT to the git URL that you installed Bardo from.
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
      BARDO_GIT: ${{ vars.BARDO_GIT }}
      GAMEMODE_LANGUAGE: {{language}}
    steps:
      - uses: actions/checkout@v4
      - name: Find Bardo's latest commit
        run: |
          commit=$(git ls-remote "${BARDO_GIT:?set the repository variable BARDO_GIT}" HEAD)
          echo "BARDO_COMMIT=${commit%%[[:space:]]*}" >> "$GITHUB_ENV"
      - uses: actions/cache@v4
        id: bardo
        with:
          path: ~/.cargo/bin/bardo
          key: bardo-${{ runner.os }}-${{ env.BARDO_COMMIT }}
      - if: steps.bardo.outputs.cache-hit != 'true'
        run: cargo install --locked --git "$BARDO_GIT" --rev "$BARDO_COMMIT" bardo-cli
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
