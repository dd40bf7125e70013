//! An author's mistakes are named, with the mend.

use bardo_tests::Run;

use super::{Project, bardo};

/// Makes each mistake in a new project's `file`, and expects a failed build with those words.
fn builds_fail(language: &str, file: &str, mistakes: &[(&str, &str, &[&str])]) {
    let project = Project::new(&format!("mistaken-{language}"), language);
    let sound = super::read(project.dir.join(file));
    for (from, to, words) in mistakes {
        project.write(file, &sound);
        project.replace(file, from, to);
        let build = project.run("build", &[]).expect(2, words);
        assert_eq!(build.stdout, "");
        assert!(!project.dir.join("build/gamemode.wasm").exists());
    }
}

#[test]
fn in_lua() {
    builds_fail(
        "lua",
        "main.lua",
        &[
            ("local respawn_ms", "local = 1", &["main.lua:1:", "<name> expected"]),
            ("player_death", "player_daeth", &["main.lua:9:", "'player_daeth'", "'player_death'"]),
            ("player_leave", "onPlayerLeave", &["'onPlayerLeave'", "'player_leave'"]),
        ],
    );
}

#[test]
fn in_rust() {
    builds_fail(
        "rust",
        "src/lib.rs",
        &[
            (
                "fn player_death",
                "fn player_daeth",
                &["src/lib.rs:15", "player_daeth", "`player_death`"],
            ),
            ("bardo_sdk::gamemode!(Mode);", "", &["bardo_sdk::gamemode!"]),
        ],
    );
}

#[test]
fn in_js() {
    builds_fail(
        "js",
        "main.js",
        &[
            ("let respawnMs = 0", "let respawnMs = = 0", &["main.js:3:", "Unexpected"]),
            ("playerDeath", "player_death", &["'player_death'", "playerDeath"]),
        ],
    );
}

#[test]
fn in_ts() {
    builds_fail("ts", "main.ts", &[("delayMs:", "delay:", &["main.ts", "'delay'", "TS2"])]);
}

#[test]
fn in_python() {
    builds_fail(
        "python",
        "main.py",
        &[
            ("def start(", "def start((", &["main.py", "SyntaxError"]),
            (
                "def player_death",
                "def player_daeth",
                &["main.py:12", "'player_daeth'", "'player_death'"],
            ),
            ("= {}", "= storage.get('x')", &["main.py", "move this call into start()"]),
        ],
    );
}

#[test]
fn in_c() {
    builds_fail(
        "c",
        "main.c",
        &[(".player_death", ".player_daeth", &["main.c:", "player_daeth", "start, player_death,"])],
    );
}

#[test]
fn in_go() {
    builds_fail(
        "go",
        "main.go",
        &[("PlayerDeath:", "PlayerDaeth:", &["main.go:15", "PlayerDaeth"])],
    );
    let sdk_lines = "require bardo v0.0.0\n\nreplace bardo => ./.bardo/sdk/go";
    builds_fail("go", "go.mod", &[(sdk_lines, "", &["`replace bardo => ./.bardo/sdk/go`"])]);
}

#[test]
fn in_the_manifest() {
    builds_fail(
        "js",
        "gamemode.toml",
        &[
            ("permissions", "permisions", &["gamemode.toml:5", "`permissions`"]),
            (
                "respawn_ms",
                "permissions = ['emit']\nrespawn_ms",
                &["gamemode.toml:9", "move it above"],
            ),
            ("5000", "[1, inf]", &["gamemode.toml:9", "`settings.respawn_ms.1`", "not finite"]),
            ("language", "entry = \"mode.js\"\nlanguage", &["has no mode.js", "`entry`"]),
        ],
    );
}

#[test]
fn a_mistyped_setting() {
    let project = Project::new("settings", "lua");
    let setup = r#"{"op": "setup", "settings": {"respwan_ms": 1}}"#;
    project.replace("tests/respawn.jsonl", "{", &format!("{setup}\n{{"));
    project.run("test", &[]).expect(2, &["respwan_ms", "`respawn_ms`"]);
}

#[test]
fn a_missing_toolchain() {
    let mends = [
        ("rust", "install Rust"),
        ("js", "install Node.js"),
        ("python", "install Python"),
        ("c", "install Python"),
        ("go", "install Go"),
    ];
    for (language, mend) in mends {
        let project = Project::new("bare", language);
        let mut build = bardo();
        build.arg("build").arg(&project.dir).env("PATH", &project.dir);
        Run::of(build.env("BARDO_TOOLS", project.dir.join(".tools"))).expect(2, &[mend]);
    }
}

#[test]
fn a_folder_in_use_is_left_alone() {
    let project = Project::new("mine", "lua");
    project.run("new", &["--lang", "c"]).expect(2, &["is not empty"]);
    assert!(!project.dir.join("main.c").exists());
}

#[test]
fn a_source_file_is_not_written_over() {
    let project = Project::new("slip", "lua");
    let main = project.dir.join("main.lua");
    project.run("build", &["-o", main.to_str().unwrap()]).expect(2, &["is no component"]);
    for command in ["test", "fuzz"] {
        project.run(command, &["--junit", main.to_str().unwrap()]).expect(2, &["is no report"]);
    }
    assert!(super::read(main).contains("player_death"));
}

#[test]
fn data_that_json_would_change_is_an_error() {
    for (language, file, data, words) in [
        ("js", "main.js", "[new Map()]", "a Map or a Set"),
        ("js", "main.js", "{ ratio: 0 / 0 }", "not NaN"),
        ("python", "main.py", "[{'scores': {1: 2}}]", "not 1; use str(key)"),
    ] {
        let project = Project::new("lossy", language);
        project.replace(file, "\"kills\", kills", &format!("\"kills\", {data}"));
        project.run("test", &[]).expect(1, &[words, file]);
    }
}
