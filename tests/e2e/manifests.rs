//! What a manifest says, and how a host holds a mod to it.

mod relations;
mod settings;
mod storage;

use std::{fs, path::PathBuf};

use bardo::{Api, Gamemode, Manifest, Package};
use bardo_tests::{Game, Run, bardo, guests::lua};
use serde_json::json;
use tempfile::TempDir;

const HEAD: &str = "name = \"m\"\nlanguage = \"lua\"\n";

/// A loose script with these lines of manifest.
fn script(keys: &str, source: &str) -> String {
    let lines = ["api = \"1.1\""].into_iter().chain(keys.lines());
    lines.map(|line| format!("--! {}\n", line.trim())).collect::<String>() + source
}

fn gamemode(name: &str, keys: &str, source: &str) -> Gamemode {
    lua(name, &script(keys, source))
}

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
            fs::write(folder.path(name), text).unwrap();
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// `line` is split at spaces.
    fn run(&self, line: &str) -> Run {
        Run::of(bardo().current_dir(self.0.path()).args(line.split(' ')))
    }
}

#[test]
fn a_mistake_is_named_with_its_line_and_its_mend() {
    for (keys, words) in [
        ("api = \"1.9\"\nlater = 1", "it needs API 1.9, and this Bardo has"),
        ("api = \"2.0\"", "upgrade Bardo"),
        ("api = 1.1", "in quotes"),
        ("subscribes = [\"a\"]", "messages need `api = \"1.1\"`"),
        ("emits = [\"a*b\"]", "matches nothing"),
        ("requires = [\"gun-game newest\"]", "such as `gun-game >=1.2`"),
        ("requires = [\"gun-game>=1\"]", "put a space"),
        ("conflicts = [\"m\"]", "that is this mod"),
        ("needs = [\"hit\"]", "`hits`"),
        ("storage_version = 0", "storage_version"),
        ("ranges = { live = { min = 1 } }\nsettings = { lives = 3 }", "`lives`"),
        ("ranges = { lives = { min = 4 } }\nsettings = { lives = 3 }", "a number of 4 or more"),
        ("ranges = { lives = { min = 4, max = 1 } }\nsettings = { lives = 3 }", "swap them"),
        ("choices = { map = [\"a\"] }\nsettings = { map = \"b\" }", "one of \"a\""),
        ("choices = { map = [] }\nsettings = { map = \"b\" }", "nothing to choose"),
    ] {
        let error = Manifest::parse(&format!("{HEAD}{keys}"), "file").unwrap_err().to_string();
        assert!(error.starts_with("file:3") && error.contains(words), "{keys}: {error}");
    }
}

#[test]
fn a_setting_that_lists_a_later_permission_is_refused_only_under_that_api() {
    let settings = "[settings]\npermissions = [\"kill\"]";
    assert!(Manifest::parse(&format!("{HEAD}{settings}"), "file").is_ok());
    assert!(Manifest::parse(&format!("{HEAD}api = \"1.1\"\n{settings}"), "file").is_err());
}

#[test]
fn a_loose_scripts_first_comments_are_its_manifest() {
    let clean =
        "-- A mode.\n--! api = \"1.1\"\n\n--! [settings]\n--! lives = 3\nlocal a\n--! lives = 4\n";
    for text in [clean.to_owned(), format!("\u{feff}{}", clean.replace('\n', "\r\n"))] {
        let package = Package::from_lua("mode.lua", text);
        let built = Package::from_component("other", package.to_bytes()).unwrap();
        assert_eq!(built.manifest(), package.manifest());
        let manifest = built.manifest().unwrap();
        assert_eq!((&*manifest.name, manifest.api), ("mode", Api::V1_1));
        assert_eq!(json!(manifest.settings), json!({"lives": 3}));
    }

    let folder = Folder::with(&[
        ("typo.lua", "--! api = \"1.1\"\n\n--! subscribe = []\n"),
        ("strict.lua", "--!strict\nfunction player_death() end"),
        ("vague.lua", "--! needs = [\"hits\"]\nfunction player_death() end"),
        ("both/gamemode.toml", HEAD),
        ("both/main.lua", "--! api = \"1.1\"\nfunction player_death() end"),
    ]);
    folder.run("run typo.lua").expect(2, &["typo.lua:3", "`subscribes`"]);
    assert!(!folder.run("check strict.lua").expect(0, &[]).stdout.contains("warnings"));
    folder.run("check vague.lua").expect(0, &["add `--! api = \"1.1\"`"]);
    folder.run("check both").expect(0, &["`--!` lines are ignored"]);
}

#[test]
fn check_shows_the_terms_and_only_the_host_can_grant_the_dangerous_permissions() {
    let keys = r#"author = "The \u001b[2J Guild"
        license = "MIT"
        permissions = ["kill", "move-items", "eliminate"]
        needs = ["hits"]
        conflicts = ["peace <2"]
        subscribes = ["gun.*"]
        emits = []
        storage_version = 3
        settings = { lives = 3, map = "dust" }
        ranges = { lives = { min = 1, max = 9 } }
        choices = { map = ["dust", "ice"] }"#;
    let folder = Folder::with(&[("war.lua", &script(keys, "function player_death() end"))]);
    let mend = "--allow kill --allow move-items --allow eliminate";
    folder.run("check war.lua").expect(1, &["This host would refuse it", mend]);
    folder.run("serve --stdio war.lua").expect(2, &[mend]);
    folder.run("run war.lua --db world.db").expect(2, &[mend]);

    let shown = folder.run(&format!("check war.lua {mend}")).expect(0, &[]).stdout;
    assert!(!shown.contains('\u{1b}'), "{shown}");
    let shown = shown.split_whitespace().collect::<Vec<_>>().join(" ");
    for words in [
        "Guild license MIT language lua api 1.1",
        "game must do kill hits transfers conflicts peace <2 subscribes gun.* emits nothing",
        "storage version 3",
        "lives = 3 (a number from 1 to 9) map = \"dust\" (one of \"dust\", \"ice\")",
    ] {
        assert!(shown.contains(words), "no `{words}` in {shown}");
    }
    let report = folder.run(&format!("check war.lua --json {mend}")).json_lines().remove(0);
    assert_eq!(report["manifest"]["ranges"]["lives"]["max"], 9.0);
}

#[test]
fn the_json_of_check_keeps_the_first_releases_keys() {
    let folder = Folder::with(&[("gamemode.toml", HEAD), ("main.lua", "function start() end")]);
    let report = folder.run("check . --json").expect(0, &[]).json_lines().remove(0);
    let first = json!({"name": "m", "version": null, "language": "lua", "description": null,
        "entry": null, "permissions": [], "settings": {}, "events": []});
    for (key, value) in first.as_object().unwrap() {
        assert_eq!(report["manifest"].get(key), Some(value), "{key}");
    }
}

#[test]
fn a_mod_that_declares_its_emits_can_make_no_other() {
    let source = "function game_event()
        print(bardo.emit('score'), bardo.show.chat('Hi'), select(2, bardo.emit('scores')))
      end";
    let mut game =
        Game::new(json!({}), &[gamemode("m", "emits = [\"score\", \"bardo:*\"]", source)]);
    let output = game.ok(json!({"op": "event", "name": "go"}));
    assert_eq!(output.all("emitted").len(), 2);
    assert!(output.log()[0].contains("add it to `emits`"), "{output:?}");
    assert_eq!(output.log()[1], "true\ttrue\tdenied");
}
