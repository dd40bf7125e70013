//! What is built or copied from other files in the repository must match them.

use std::collections::BTreeMap;
use std::fs;

use bardo_tests::repo;
use sha2::{Digest, Sha256};

const REBUILD: &str =
    "cargo run --manifest-path guest-sdk/lua/builder/Cargo.toml --target-dir target/guests";

/// The digests of the files at or under `path`, by their paths from the repository's root.
fn digests(path: &str) -> BTreeMap<String, String> {
    let Ok(entries) = fs::read_dir(repo(path)) else {
        let digest = format!("{:x}", Sha256::digest(fs::read(repo(path)).unwrap()));
        return [(path.to_owned(), digest)].into();
    };
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let products = ["target", "node_modules", "__pycache__"];
    let sources = names.filter(|name| !name.starts_with('.') && !products.contains(&&**name));
    sources.flat_map(|name| digests(&format!("{path}/{name}"))).collect()
}

#[test]
fn the_lua_engine_is_built_from_the_present_sources() {
    let inputs =
        ["guest-sdk/lua/builder", "guest-sdk/lua/engine", "host/bardo/engines/lua.wasm", "wit"];
    let present: BTreeMap<_, _> = inputs.into_iter().flat_map(digests).collect();
    let recorded = super::read("host/bardo/engines/lua.sha256");
    let recorded = recorded.lines().map(|line| line.split_once("  ").unwrap());
    let recorded: BTreeMap<_, _> =
        recorded.map(|(digest, path)| (path.to_owned(), digest.to_owned())).collect();
    for path in present.keys().chain(recorded.keys()) {
        assert!(present.get(path) == recorded.get(path), "{path} has changed; run `{REBUILD}`");
    }
}

#[test]
fn the_lua_engine_holds_no_path_of_its_builder() {
    let engine = fs::read(repo("host/bardo/engines/lua.wasm")).unwrap();
    let text = String::from_utf8_lossy(&engine);
    for part in [".cargo", "lua-src", "guest-sdk", "target/", "ziglang/lib"] {
        assert!(!text.contains(part), "the engine holds `{part}`");
    }
}
