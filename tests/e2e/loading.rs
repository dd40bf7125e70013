//! What loads, what is refused, and the compile cache.

use std::{fs, time::Duration};

use bardo::{Config, Package, Runtime, World};
use bardo_tests::{Game, Run, bardo, guests::*, profile_dir};
use serde_json::json;

/// A guest that holds every respawn, built against an edited contract.
fn built_against(version: &str, edit: (&str, &str), import: &str) -> Vec<u8> {
    let wit = contract().replace("gamemode@1.0.0", &format!("gamemode@{version}"));
    assert!(wit.contains(edit.0));
    let module = format!(
        r#"(module (import "bardo:gamemode/respawn@{version}" "{import}" (func $hold (param i64 i64 i32)))
          (memory (export "memory") 1)
          (func (export "cabi_realloc") (param i32 i32 i32 i32) (result i32) (i32.const 1024))
          (func (export "bardo:gamemode/death-events@{version}#player-death") (param {DEATH_PARAMS})
            (call $hold (local.get 0) (local.get 1) (i32.const 0))))"#
    );
    component(
        &[&wit.replace(edit.0, edit.1)],
        &format!("include bardo:gamemode/minimal@{version};"),
        &module,
    )
}

#[test]
fn older_and_newer_minor_versions_load_if_what_they_use_is_there() {
    let added = ("hold-respawn:", "freeze: func(); hold-respawn:");
    let lacking = ("release-respawn: func(victim: life) -> result<_, error>;", "");
    for (version, edit) in [("1.0.0-rc.1", lacking), ("1.0.7", lacking), ("1.4.0", added)] {
        let mut game = Game::new(
            json!({}),
            &[compile("m", &built_against(version, edit, "hold-respawn")).unwrap()],
        );
        game.join("a");
        game.kill("a");
        assert_eq!(game.respawn("a")["blocked"], "hold", "{version}");
    }
}

#[test]
fn the_rest_are_refused_with_the_item_both_versions_and_the_mend() {
    let good = built_against("1.0.0", ("", ""), "hold-respawn");
    let foreign = r#"(component (import "acme:db/query@1.0.0" (instance (export "run" (func)))))"#;
    for (bytes, words) in [
        (
            built_against("1.4.0", ("hold-respawn:", "freeze:"), "freeze"),
            &["freeze", "@1.4.0", "@1.1.0", "build"][..],
        ),
        (built_against("2.0.0", ("", ""), "hold-respawn"), &["@2.0.0", "@1.1.0", "major", "build"]),
        (
            built_against("1.2.0", ("in-duel,\n", "in-duel, asleep,\n"), "hold-respawn"),
            &["hold-respawn", "@1.2.0", "@1.1.0"],
        ),
        (
            built_against("1.2.0", ("at-ms: u64", "at-ms: s64"), "hold-respawn"),
            &["player-death", "at-ms", "@1.2.0", "@1.1.0"],
        ),
        (
            wat::parse_str("(component)").unwrap(),
            &["does not export", "death-events@1.1.0", "minimal"],
        ),
        (wat::parse_str(foreign).unwrap(), &["acme:db/query", "may import only"]),
        (wat::parse_str("(module)").unwrap(), &["core wasm module", "wasm32-wasip2"]),
        (
            wat::parse_str("(component (core module (memory 1 1 shared)))").unwrap(),
            &["not a valid component", "thread"],
        ),
        (good[..good.len() / 2].to_vec(), &["cut off"]),
        (Vec::new(), &["not a wasm component"]),
        (b"\x7fELF precompiled".to_vec(), &["not a wasm component"]),
        ([&good[..], &vec![0; Package::MAX_BYTES]].concat(), &["64 MiB"]),
    ] {
        let error = compile("m", &bytes).err().unwrap().to_string();
        words.iter().for_each(|word| assert!(error.contains(word), "no `{word}` in: {error}"));
    }
}

#[test]
fn a_manifest_travels_in_the_component_and_is_held_against_the_config() {
    let manifest = "name = 'vault'\nlanguage = 'lua'\npermissions = ['give-items']\n[settings]\nwave_ms = 5\nlabel = 'x'";
    let package = Package::from_lua("main.lua", "function start(s) print(s.wave_ms, s.label) end")
        .with_manifest(manifest)
        .unwrap();
    let gamemode = compile("any-file-name", &package.to_bytes()).unwrap();
    for (entry, words) in [
        (json!({}), "name = \"vault\"\nallow = [\"give-items\"]"),
        (json!({"allow": ["give-items"], "settings": {"wave": 1}}), "did you mean `wave_ms`"),
        (json!({"allow": ["give-items"], "settings": {"wave_ms": "1"}}), "use a value like 5"),
        (json!({"allow": ["give-items"], "sha256": "0".repeat(64)}), gamemode.sha256()),
    ] {
        let mut entry = entry;
        entry["name"] = json!("vault");
        let config = Config::from_json(json!({"mods": [entry]}), "config").unwrap();
        let error = World::builder(config).gamemode(&gamemode).open().err().unwrap().to_string();
        assert!(error.contains(words), "{error}");
    }
    let entry = json!({"name": "vault", "allow": ["give-items"], "settings": {"wave_ms": 7}, "sha256": gamemode.sha256().to_uppercase()});
    assert_eq!(Game::new(json!({"mods": [entry]}), &[gamemode]).wait(0).log(), ["7\tx"]);
}

#[test]
fn require_reaches_the_gamemodes_folder_and_no_further() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("mode");
    fs::create_dir_all(folder.join("lib")).unwrap();
    fs::write(root.path().join("secret.lua"), "return 'secret'").unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink("../secret.lua", folder.join("link.lua")).unwrap();
    fs::write(folder.join("lib/util.lua"), "\u{feff}return 'util'\r\n").unwrap();
    let script = "print((require 'lib.util'), (pcall(require, '../secret')), (pcall(require, 'link'))) function player_death() end";
    fs::write(folder.join("Mode.LUA"), script).unwrap();
    let gamemode = runtime().compile(&Package::read(folder.join("Mode.LUA")).unwrap()).unwrap();
    assert_eq!(Game::new(json!({}), &[gamemode]).wait(0).log(), ["util\tfalse\tfalse"]);
}

#[test]
fn a_folder_named_target_is_source_unless_a_tool_made_it() {
    let script =
        "print((require 'ai.target.pick'), (require 'ai.build.wall')) function player_death() end";
    let files = bardo_tests::network::folder(&[
        ("gamemode.toml", "name = 'm'\nlanguage = 'lua'"),
        ("main.lua", script),
        ("ai/target/pick.lua", "return 'nearest'"),
        ("ai/build/wall.lua", "return 'stone'"),
        ("target/out.lua", ""),
        ("build/out.lua", ""),
        ("tool/target/CACHEDIR.TAG", ""),
        ("tool/target/out.lua", ""),
        ("tool/node_modules/out.lua", ""),
    ]);
    let package = Package::read(files.path()).unwrap();
    let scripts: Vec<_> = package.scripts().map(|(path, _)| path).collect();
    assert_eq!(scripts, ["ai/build/wall.lua", "ai/target/pick.lua", "main.lua"]);

    Run::of(bardo().arg("build").arg(files.path())).expect(0, &[]);
    fs::write(files.path().join("ai/target/pick.lua"), "return 'weakest'").unwrap();
    Run::of(bardo().arg("build").arg(files.path())).expect(0, &[]);
    let built = Package::read(files.path().join(Package::BUILT_PATH)).unwrap();
    let mut game = Game::new(json!({}), &[runtime().compile(&built).unwrap()]);
    assert_eq!(game.wait(0).log(), ["weakest\tstone"]);
}

#[test]
fn the_environment_sets_how_long_a_compile_may_take() {
    let files = bardo_tests::network::folder(&[("m.lua", "")]);
    let check = |seconds| {
        let mut command = bardo();
        command.env("BARDO_CACHE_DIR", files.path()).env("BARDO_COMPILE_SECONDS", seconds);
        Run::of(command.arg("check").arg(files.path().join("m.lua")))
    };
    check("0").expect(1, &["to compile"]);
    check("soon").expect(2, &["BARDO_COMPILE_SECONDS", "whole number"]);
}

#[test]
fn the_cache_spares_the_compiler_and_a_cut_off_entry_is_compiled_again() {
    let folder = tempfile::tempdir().unwrap();
    let (guest, cache) = (folder.path().join("m.wasm"), folder.path().join("cache"));
    fs::write(&guest, stock_guest()).unwrap();
    let check = |seconds: &str| {
        Run::of(
            bardo()
                .env("BARDO_CACHE_DIR", &cache)
                .args(["check", "--compile-seconds", seconds])
                .arg(&guest),
        )
    };
    check("0").expect(1, &["to compile"]);
    check("180").expect(0, &["would load"]);
    check("0").expect(0, &["would load"]);
    let entry = fs::read_dir(cache.join("code")).unwrap().next().unwrap().unwrap().path();
    let whole = fs::read(&entry).unwrap();
    fs::write(&entry, &whole[..whole.len() / 2]).unwrap();
    check("0").expect(1, &["to compile"]);
    check("180").expect(0, &["would load"]);
    assert_eq!(fs::read(&entry).unwrap(), whole);
}

#[cfg(unix)]
#[test]
fn no_cache_is_used_that_another_user_could_swap() {
    use std::os::unix::fs::{PermissionsExt, chown, symlink};

    let folder = tempfile::tempdir().unwrap();
    let guest = folder.path().join("m.wasm");
    fs::write(&guest, built_against("1.0.0", ("", ""), "hold-respawn")).unwrap();
    let mut cases =
        vec![(0o755, None, true), (0o1777, None, true), (0o777, None, false), (0o770, None, false)];
    if rustix::process::geteuid().is_root() {
        cases.push((0o755, Some(65534), false));
    }
    for (n, (mode, owner, is_used)) in cases.into_iter().enumerate() {
        let (above, link) =
            (folder.path().join(n.to_string()), folder.path().join(format!("to-{n}")));
        fs::create_dir_all(above.join("mine")).unwrap();
        fs::set_permissions(above.join("mine"), fs::Permissions::from_mode(0o700)).unwrap();
        fs::set_permissions(&above, fs::Permissions::from_mode(mode)).unwrap();
        chown(&above, owner, None).unwrap();
        symlink(above.join("mine"), &link).unwrap();
        let check = Run::of(bardo().env("BARDO_CACHE_DIR", &link).arg("check").arg(&guest));
        let warning = check.expect(0, &["would load"]).stderr;
        assert_eq!(warning.contains(&format!("{} ", above.display())), !is_used, "{warning}");
        assert_eq!(fs::read_dir(above.join("mine/code")).unwrap().count(), usize::from(is_used));
    }
}

#[test]
fn the_compiling_child_explains_a_bad_component() {
    let child = Runtime::builder().compile_in_child(
        profile_dir().join("bardo"),
        ["compile"],
        Duration::from_secs(180),
    );
    let bad = wat::parse_str("(component (core module (func (result i32))))").unwrap();
    let error =
        child.build().unwrap().compile(&Package::from_component("m", bad).unwrap()).err().unwrap();
    assert!(error.to_string().contains("is not a valid component"), "{error}");
}
