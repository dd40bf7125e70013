//! The committed Lua engine. `tools/generate/run --check` compares it with its sources.

use std::fs;

use bardo_tests::repo;

#[test]
fn the_lua_engine_holds_no_path_of_its_builder() {
    let engine = fs::read(repo("host/bardo/engines/lua.wasm")).unwrap();
    let text = String::from_utf8_lossy(&engine);
    for part in [".cargo", "lua-src", "guest-sdk", "target/", "ziglang/lib"] {
        assert!(!text.contains(part), "the engine holds `{part}`");
    }
}
