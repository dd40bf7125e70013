#!/usr/bin/env bash
# Installs `bardo` from git and again from the crates that `cargo package` makes, and with each
# takes every language from `new` to `test` outside the checkout. It checks what is committed.
#
# Usage: guest-sdk/check-packaging.sh [SCRATCH]. Name the same folder again to reuse its build.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=${1:-$(mktemp -d)}
mkdir -p "$scratch"
cd "$scratch"
scratch=$PWD
rm -rf checkout crates from-git from-crates
git clone --quiet "$root" checkout
export CARGO_TARGET_DIR=$scratch/target

try_every_language() {
  local bardo=$scratch/$1/bin/bardo
  for language in lua rust js ts python c go; do
    local folder=$scratch/$1/$1-$language
    "$bardo" new "$folder" --lang $language
    "$bardo" build "$folder" -o "$folder.wasm"
    "$bardo" check "$folder.wasm" >/dev/null
    "$bardo" test "$folder"
  done
  echo "ok: every language, $1"
}

cargo install --debug --locked --git "file://$scratch/checkout" --root from-git bardo-cli
try_every_language from-git

(cd checkout && cargo package --no-verify -p bardo -p bardo-core -p bardo-runner -p bardo-lab \
  -p bardo-server -p bardo-author -p bardo-cli)
mkdir crates
# A package has no workspace, so it gets the workspace's profiles here, and its siblings by path.
sed -n '/^\[profile/,$p' checkout/Cargo.toml >crates/config.toml
echo '[patch.crates-io]' >>crates/config.toml
for name in bardo-core bardo bardo-runner bardo-lab bardo-server bardo-author bardo-cli; do
  mkdir crates/$name
  tar -xzmf "$CARGO_TARGET_DIR"/package/$name-[0-9]*.crate -C crates/$name --strip-components=1
  [ $name = bardo-cli ] || echo "$name.path = '$scratch/crates/$name'" >>crates/config.toml
done
config=(--config "$scratch/crates/config.toml")
cargo "${config[@]}" update --manifest-path crates/bardo-cli/Cargo.toml --workspace
cargo "${config[@]}" install --debug --locked --path crates/bardo-cli --root from-crates
try_every_language from-crates
