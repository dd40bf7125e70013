//! Ranges, choices and `--set`.

use serde_json::{Value, json};

use super::{Folder, script};

const TELL: &str = "function start(settings) bardo.emit('settings', settings) end";
const KEYS: &str = r#"[settings]
    lives = 3
    code = "000"
    map = "dust"
    waves = [1, 2]
    hard = false
    [ranges]
    lives = { min = 1, max = 9 }
    waves = { min = 0 }
    [choices]
    map = ["dust", "ice"]"#;

fn folder() -> Folder {
    Folder::with(&[
        ("a.lua", &script(KEYS, TELL)),
        ("b.lua", &script("settings = { lives = 1 }", TELL)),
        ("bare.lua", TELL),
        ("wide.toml", "[[mods]]\nname = \"a\"\nsettings = { lives = 10, map = \"ice\" }"),
        ("tick.jsonl", "{\"op\": \"tick\"}"),
    ])
}

/// What each mod started with.
fn started(folder: &Folder, args: &str) -> Vec<Value> {
    let run = folder.run(&format!("run --json --scenario tick.jsonl {args}")).expect(0, &[]);
    let told = run.json_lines().into_iter().filter(|line| line["name"] == "settings");
    told.map(|mut line| line["data"].take()).collect()
}

#[test]
fn set_reads_a_value_as_its_defaults_type_and_wins_over_the_config() {
    let folder = folder();
    let args =
        "a.lua --config wide.toml --set lives=9 --set code=007 --set waves=[0,5] --set hard=true";
    let all = json!({"lives": 9, "code": "007", "map": "ice", "waves": [0, 5], "hard": true});
    assert_eq!(started(&folder, args), [all]);

    let lives = |args| Vec::from_iter(started(&folder, args).iter().map(|it| it["lives"].as_u64()));
    assert_eq!(lives("a.lua b.lua bare.lua --set lives=2"), [Some(2), Some(2), None]);
    assert_eq!(lives("a.lua b.lua --set b.lives=20"), [Some(3), Some(20)]);
    assert_eq!(lives("bare.lua --set lives=4"), [Some(4)]);
}

#[test]
fn a_value_that_does_not_fit_is_refused_with_those_that_do() {
    let folder = folder();
    for (args, words) in [
        ("--config wide.toml", "the setting `lives` is 10; use a number from 1 to 9"),
        ("--set lives=0", "use a number from 1 to 9"),
        ("--set lives=2.5", "is 2.5, and its default is an integer; use a whole number"),
        ("--set lives=many", "use a value like 3"),
        ("--set waves=[1,-1]", "the setting `waves` holds -1; use a number of 0 or more"),
        ("--set map=Ice", "use one of \"dust\", \"ice\""),
        ("--set live=2", "`lives`"),
        ("--set c.lives=2", "mod `c`"),
        ("--set lives", "NAME=VALUE"),
    ] {
        folder.run(&format!("serve --stdio a.lua {args}")).expect(2, &[words]);
    }
    folder.run("check a.lua --set lives=0").expect(1, &["This host would refuse it"]);
}

#[test]
fn a_fraction_is_taken_where_the_manifest_shows_one_and_only_warned_of_under_api_1_0() {
    let keys = "settings = { speed = 2.0, share = 1 }\nranges = { share = { min = 0.5 } }";
    let folder = Folder::with(&[
        ("new.lua", &script(keys, TELL)),
        ("old/gamemode.toml", "name = 'old'\nlanguage = 'lua'\nsettings = { lives = 3 }"),
        ("old/main.lua", TELL),
        ("tick.jsonl", "{\"op\": \"tick\"}"),
    ]);
    let told = started(&folder, "new.lua old --set speed=2.5 --set share=0.75 --set lives=2.5");
    assert_eq!(told, [json!({"speed": 2.5, "share": 0.75}), json!({"lives": 2.5})]);
    folder
        .run("check old --set lives=2.5")
        .expect(0, &["warning: old: the setting `lives` is 2.5"]);
}

#[test]
fn a_recording_carries_a_scripts_manifest_and_what_was_set() {
    let folder = folder();
    folder.run("run a.lua --set lives=7 --minutes 1 --quiet --record match").expect(0, &[]);
    std::fs::remove_file(folder.path("a.lua")).unwrap();
    folder.run("replay match").expect(0, &["identical"]);
}
