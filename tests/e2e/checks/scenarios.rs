//! Scenarios that speak of storage and of bounds, and those that assert nothing.

use super::{LIVES, MANIFEST, Mode};

fn play(mode: &Mode, lines: &[&str]) -> bardo_tests::Run {
    mode.write("tests/one.jsonl", &lines.join("\n"));
    mode.bardo("test")
}

const JOIN: &str = r#"{"op": "join", "player": "a"}"#;

#[test]
fn a_scenario_starts_from_a_storage_and_expects_one() {
    let mode = Mode::of(&[("main.lua", LIVES)]);
    let given = r#"{"op": "setup", "storage": {"lives:1": 7, "round": {"n": 2, "over": false}}}"#;
    let death = r#"{"op": "death", "player": "a", "expect_storage": {"lives:1": 6, "round": {"n": {"at_least": 2}}, "lives:2": null}}"#;
    let restart = r#"{"op": "restart", "expect_storage": {"lives:1": 6}}"#;
    play(&mode, &[given, JOIN, death, restart]).expect(0, &[]);
    play(&mode, &[JOIN, death]).expect(1, &["`mode` to store 6 under `lives:1`, where it has 1"]);
    let absent = r#"{"op": "tick", "expect_storage": {"round": null}}"#;
    play(&mode, &[given, absent]).expect(1, &[r#"where it has {"n":2,"over":false}"#]);
    play(&mode, &[absent]).expect(0, &[]);

    play(&mode, &[r#"{"op": "setup", "storage": {"": 1}}"#, JOIN])
        .expect(2, &["one.jsonl:1", "cannot be stored"]);
    play(&mode, &[r#"{"op": "setup", "mod": "mood"}"#, JOIN]).expect(2, &["unknown mod `mood`"]);
}

#[test]
fn storage_goes_to_the_mod_that_is_named_and_into_a_database() {
    let scenario = r#"{"op": "setup", "mod": "mode", "storage": {"lives:1": 7}}
{"op": "restart"}
{"op": "join", "player": "a"}
{"op": "death", "player": "a", "expect_storage": {"lives:1": 6}}"#;
    let mode =
        Mode::of(&[("main.lua", LIVES), ("other/first.lua", LIVES), ("one.jsonl", scenario)]);
    mode.bardo("run other/first.lua . --scenario one.jsonl --db world.db").expect(0, &[]);
}

#[test]
fn a_scenario_is_about_the_mod_under_test_and_not_a_configs_add_on() {
    let config = "[[mods]]\nname = 'extra'\npath = 'other/extra.lua'";
    let add_on = ("other/extra.lua", "function player_death() end");
    let mode = Mode::of(&[("main.lua", LIVES), add_on, ("both.toml", config)]);
    let death = r#"{"op": "death", "player": "a", "expect_storage": {"lives:1": 6}}"#;
    play(&mode, &[r#"{"op": "setup", "storage": {"lives:1": 7}}"#, JOIN, death]).expect(0, &[]);
    mode.bardo("test --config both.toml").expect(0, &["1 passed"]);

    let listed = r#"{"op": "setup", "config": {"mods": [{"name": "mode", "path": "gone.lua"}]}}"#;
    play(&mode, &[listed, JOIN]).expect(0, &["one.jsonl:1", "`path` is ignored"]);
}

#[test]
fn a_given_storage_is_in_the_manifests_version_unless_it_says_otherwise() {
    let manifest = format!("{MANIFEST}storage_version = 3");
    let mode = Mode::of(&[("main.lua", LIVES), ("gamemode.toml", &manifest)]);
    play(&mode, &[r#"{"op": "setup", "storage": {"a": 1}}"#, JOIN]).expect(0, &[]);
    let later = r#"{"op": "setup", "storage": {"a": 1}, "storage_version": 4}"#;
    play(&mode, &[later, JOIN]).expect(2, &["which is at 4"]);
}

#[test]
fn a_number_may_have_either_bound_or_both() {
    let mode = Mode::of(&[("main.lua", LIVES)]);
    for (bounds, code) in [
        (r#""at_least": 3000"#, 0),
        (r#""at_least": 3001"#, 1),
        (r#""at_least": 1, "at_most": 3000.5"#, 0),
        (r#""at_least": 1, "at_most": 2999"#, 1),
        (r#""at_lest": 1"#, 1),
        ("", 1),
    ] {
        let ask =
            format!(r#"{{"op": "respawn", "player": "a", "expect": {{"wait_ms": {{{bounds}}}}}}}"#);
        play(&mode, &[JOIN, r#"{"op": "death", "player": "a"}"#, &ask]).expect(code, &[]);
    }
}

#[test]
fn an_empty_expectation_is_a_warning() {
    let mode = Mode::of(&[("main.lua", LIVES)]);
    let idle = r#"{"op": "join", "player": "a", "expect_events": []}"#;
    let warning =
        ["one.jsonl:2: an empty `expect_events` asserts nothing", r#""expect_no_events": [{}]"#];
    play(&mode, &["# A comment", idle]).expect(0, &warning);
    mode.bardo("run . --scenario tests/one.jsonl").expect(0, &warning);
    let mended = idle.replace(r#"events": []"#, r#"no_events": [{}]"#);
    assert_eq!(play(&mode, &[&mended]).expect(1, &["no event with {}"]).stderr, "");
}

#[test]
fn a_scenario_may_leave_the_checks_out() {
    let mode = Mode::checked(LIVES, "function check(step) error('never') end");
    play(&mode, &[JOIN]).expect(1, &["expected every check to hold, but", "never"]);
    play(&mode, &[r#"{"op": "setup", "checks": false}"#, JOIN]).expect(0, &[]);
}
