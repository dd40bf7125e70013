# Runs this gamemode's scenarios, then fuzzes it.
# Set the repository variable BARDO_GIT to the git URL that you installed Bardo from.
name: gamemode

on: [push, pull_request]

permissions:
  contents: read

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
      - run: bardo test . --junit build/reports/test.xml
      # Counted and seeded, so that a failure here repeats on your own machine.
      - run: bardo fuzz . --runs 5000 --seed 1 --junit build/reports/fuzz.xml
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: findings
          path: |
            build/fuzz
            build/reports
