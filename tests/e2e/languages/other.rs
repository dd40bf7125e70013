//! Any other language, through the manifest's own build command.

use std::{fs, os::unix::fs::PermissionsExt};

use bardo_tests::{Run, bardo, guests, repo, run};
use serde_json::json;

use super::{Project, read};

/// A core module with no world, whose `player-death` asks for a respawn after `delay_ms`.
fn module(version: &str, delay_ms: u32) -> String {
    format!(
        r#"(module
  (import "bardo:gamemode/respawn@{version}" "set-respawn"
    (func $set (param i64 i64 i32 i32 i32 f64 f64 f64 f64 i32 i32 i32 i32 i32)))
  (memory (export "memory") 1)
  (func (export "cabi_realloc") (param i32 i32 i32 i32) (result i32) i32.const 1024)
  (func (export "bardo:gamemode/death-events@{version}#player-death") (param {})
    local.get 0 local.get 1 i32.const 1 i32.const {delay_ms}
    i32.const 0 f64.const 0 f64.const 0 f64.const 0 f64.const 0
    i32.const 0 i32.const 0 i32.const 0 i32.const 0 i32.const 16 call $set))"#,
        guests::DEATH_PARAMS
    )
}

const COPY: &str = r#"command = ["cp", "mode.bin", "build/mode.wasm"]
output = "build/mode.wasm""#;

/// A folder whose "compiler" copies `mode.bin`, and whose scenario expects a delay of 700 ms.
fn project(build: &str) -> Project {
    let project = Project::new("brought", "lua");
    for file in ["main.lua", "tests/checks.lua"] {
        fs::remove_file(project.dir.join(file)).unwrap();
    }
    project
        .write("gamemode.toml", &format!("name = 'brought'\nlanguage = 'other'\n[build]\n{build}"));
    let scenario = r#"{"op": "join", "player": "ann"}
{"op": "death", "at": 0, "player": "ann"}
{"op": "respawn", "at": 0, "player": "ann", "expect": {"wait_ms": 700}}"#;
    project.write("tests/respawn.jsonl", scenario);
    set_module(&project, &module("1.0.0", 700));
    project
}

fn set_module(project: &Project, text: &str) {
    fs::write(project.dir.join("mode.bin"), wat::parse_str(text).unwrap()).unwrap();
}

fn builds(project: &Project) -> bool {
    project.run("test", &[]).stderr.contains("Building")
}

#[test]
fn the_zig_sample_passes_and_plays() {
    let folder = "sample-gamemodes/ring";
    run(&["test", folder]).expect(0, &[" 0 failed"]);
    let lines = run(&["run", folder, "--minutes", "3", "--json"]).expect(0, &[]).json_lines();
    let summary = &lines.last().unwrap()["summary"];
    assert!(summary["faults"] == 0 && summary["respawns"].as_u64().unwrap() > 10, "{summary}");
    assert_eq!(run(&["check", folder]).expect(0, &["other"]).stderr, "");
    let built = fs::read(repo(folder).join("build/gamemode.wasm")).unwrap();
    assert!(!String::from_utf8_lossy(&built).contains("sample-gamemodes"), "it holds a path");
}

#[test]
fn the_page_shows_the_samples_command() {
    let manifest = read("sample-gamemodes/ring/gamemode.toml");
    let table =
        &manifest[manifest.find("[build]").unwrap()..manifest.find("\n[settings]").unwrap()];
    assert!(read("docs/other-languages.md").contains(table));
}

#[test]
fn a_core_module_of_either_version_or_a_component_will_do() {
    let project = project(COPY);
    for version in ["1.0.0", "1.1.0"] {
        set_module(&project, &module(version, 700));
        project.run("test", &[]).expect(0, &["Running cp mode.bin build/mode.wasm", "1 passed"]);
    }
    let world = "include bardo:gamemode/minimal@1.0.0;";
    let component = guests::component(&[&guests::contract()], world, &module("1.0.0", 700));
    fs::write(project.dir.join("mode.bin"), component).unwrap();
    project.run("test", &[]).expect(0, &["Building", "1 passed"]);
}

#[test]
fn a_listed_language_is_fuzzed_as_its_own_command_builds_it() {
    let project = project(COPY);
    project.replace("gamemode.toml", "'other'", "'js'");
    let fuzzed = project.run("fuzz", &["--runs", "5"]).expect(0, &["Running cp"]);
    assert!(!fuzzed.stderr.contains("probes"), "{}", fuzzed.stderr);
}

#[test]
fn it_is_built_again_when_a_file_has_changed() {
    let project = project(COPY);
    assert!(builds(&project) && !builds(&project));
    for product in ["shipped.wasm", "match.jsonl", "world.db", "bardo.toml"] {
        project.write(product, "");
    }
    assert!(!builds(&project));
    set_module(&project, &module("1.0.0", 701));
    project.run("test", &[]).expect(1, &["Building", "701"]);
}

#[test]
fn listed_sources_are_all_that_count_even_outside_the_folder() {
    let project = project(&format!("{COPY}\nsources = ['./mode.bin', '../shared']"));
    fs::create_dir(project.dir.join("../shared")).unwrap();
    project.write("../shared/library", "1");
    assert!(builds(&project));
    project.write("notes", "");
    assert!(!builds(&project));
    project.write("../shared/library", "2");
    assert!(builds(&project));
    set_module(&project, &module("1.0.0", 701));
    assert!(builds(&project) && !builds(&project));
}

/// Each run of its command adds a line to `runs`, in the folder.
fn counting_project() -> Project {
    let project = project("command = ['./make it', 'a b; $HOME']\noutput = 'mode.out'");
    project.write("make it", "#!/bin/sh\necho \"$1\" >>runs; echo chatter; cp mode.bin mode.out\n");
    fs::set_permissions(project.dir.join("make it"), fs::Permissions::from_mode(0o755)).unwrap();
    project
}

#[test]
fn a_command_gets_its_arguments_as_written_and_is_told_off_for_littering() {
    let project = counting_project();
    let built = project.run("build", &["--json"]).expect(0, &["chatter", "list `sources`"]);
    assert_eq!(built.json_lines().len(), 1);
    assert_eq!(read(project.dir.join("runs")), "a b; $HOME\n");
}

#[test]
fn serve_and_check_never_run_the_command() {
    let project = counting_project();
    let config = project.dir.with_file_name("host.toml");
    fs::write(&config, format!("[[mods]]\nname = 'brought'\npath = {}", json!(project.dir)))
        .unwrap();
    let serve = |args: &[&std::path::Path]| Run::of(bardo().args(["serve", "--stdio"]).args(args));
    project.run("check", &[]).expect(1, &["is not built"]);
    serve(&[&project.dir]).expect(2, &["is not built"]);
    serve(&["--config".as_ref(), &config]).expect(2, &["is not built"]);
    assert!(!project.dir.join("runs").exists());

    project.run("build", &[]).expect(0, &[]);
    set_module(&project, &module("1.0.0", 701));
    project.run("check", &[]).expect(0, &["has changed since it was built"]);
    serve(&[&project.dir]).expect(0, &["has changed since it was built"]);
    assert_eq!(read(project.dir.join("runs")).lines().count(), 1);
}

#[test]
fn mistakes_in_the_table_are_named() {
    for (from, to, words) in [
        (r#"["cp", "mode.bin", "build/mode.wasm"]"#, "[]", "is empty"),
        (r#"", "mode.bin", ""#, " mode.bin ", "there is no shell"),
        ("\"cp\"", "'no-such-compiler'", "cannot run `no-such-compiler`: install it"),
        ("mode.bin", "missing.bin", "the message from `cp` is above"),
        ("mode.bin", "gamemode.toml", "is not WebAssembly"),
        ("output = \"build/mode", "output = \"build/other", "set `output`"),
        ("output", "sources = ['*.zig']\noutput", "cannot read `*.zig`"),
        (&format!("[build]\n{COPY}"), "", "needs a [build] table"),
        ("'other'", "'lua'", "Lua runs from its sources"),
    ] {
        let project = project(COPY);
        project.replace("gamemode.toml", from, to);
        project.run("build", &[]).expect(2, &[words]);
    }
    run(&["new", "--lang", "other", "target/never-made"]).expect(2, &["other-languages.md"]);
}

#[test]
fn mistakes_in_the_module_are_named() {
    let project = project(COPY);
    for (from, to, words) in [
        ("#player-death", "#player_death", "player-events@1.0.0#player-join"),
        ("bardo:gamemode/death-events@1.0.0#", "", "must export a function named"),
        ("events@1.0.0", "events@1.9.0", "is written for bardo:gamemode@1.9.0"),
        ("\"set-respawn\"", "\"set_respawn\"", "set_respawn"),
        ("bardo:gamemode/respawn@1.0.0", "env", "`env`"),
        ("f64 i32 i64)", "f64 i32 i32)", "type mismatch for function `player-death`"),
        ("(export \"cabi_realloc\")", "", "cabi_realloc"),
    ] {
        let text = module("1.0.0", 700);
        assert!(text.contains(from), "{from}");
        set_module(&project, &text.replace(from, to));
        project.run("build", &[]).expect(2, &["mode.wasm is no gamemode", words]);
    }
    fs::write(project.dir.join("mode.bin"), b"\0asm\x01\0\0\0\x07\xff").unwrap();
    project.run("build", &[]).expect(2, &["mode.wasm is no gamemode"]);
}
