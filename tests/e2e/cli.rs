//! `bardo run`, `serve --stdio` and `check`, as people and games meet them.

use std::fs;

use bardo_tests::{Run, Served, bardo, guests::FOUR_LINES, run};
use serde_json::{Value, json};

/// Runs `bardo` in a new folder that holds these files.
fn run_with(files: &[(&str, &str)], args: &[&str]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    Run::of(bardo().current_dir(&folder).args(args))
}

#[test]
fn the_same_seed_gives_the_same_output_byte_for_byte() {
    for sample in ["sample-gamemodes/team-deathmatch", "sample-gamemodes/rpg"] {
        let play = |seed| {
            run(&["run", sample, "--minutes", "1", "--seed", seed])
                .expect(0, &["killed", "peak fuel"])
                .stdout
        };
        assert_eq!(play("1"), play("1"));
        assert_ne!(play("1"), play("2"));
    }
}

#[test]
fn bots_fight_leave_send_bad_reports_and_under_rpg_lose_and_loot_items() {
    let lines =
        run(&["run", "--preset", "rpg", "--minutes", "6", "--json"]).expect(0, &[]).json_lines();
    let count = |name: &str| lines.iter().filter(|line| line["event"] == name).count();
    let summary = &lines.last().unwrap()["summary"];
    assert!(
        count("grave") > 0
            && count("grave-removed") > 0
            && summary["ignored_reports"].as_u64() > Some(0)
    );
    assert_eq!((&summary["deaths"], &summary["balanced"]), (&json!(count("died")), &json!(true)));
}

#[test]
fn a_mods_text_cannot_drive_the_terminal() {
    let script = r#"function player_death() print("\27[2J\r\u{202e}") bardo.emit("\27]0;x\7") error("\27[31m\n00:00.000  forged") end"#;
    let shown = run_with(&[("m.lua", script)], &["run", "m.lua", "--minutes", "0.2"])
        .expect(0, &["FAULT", "m.lua:1:", r"\u{1b}[2J"]);
    assert!(
        !shown.stdout.contains(['\u{1b}', '\r', '\u{7}', '\u{202e}'])
            && !shown.stdout.contains("\n00:00.000  forged")
    );
}

#[test]
fn a_scenario_passes_as_windows_saves_it_and_a_failure_says_what_happened() {
    let scenario = |wait_ms: u32| {
        let text = format!(
            "\u{feff}# a comment\n{{\"op\": \"setup\", \"preset\": \"ARENA\", \"seed\": 2.0}}\n\n{{\"op\": \"join\", \"player\": \"Зоя\"}} # another\n\
             {{\"op\": \"death\", \"player\": \"Зоя\", \"expect_events\": [{{\"event\": \"died\", \"position\": [0, 0, 0]}}]}}\n{{\"op\": \"restart\"}}\n\
             {{\"op\": \"respawn\", \"player\": \"Зоя\", \"at\": 4000, \"expect\": {{\"wait_ms\": {wait_ms}}}}}\n"
        );
        run_with(
            &[("m.lua", FOUR_LINES), ("s.jsonl", &text.replace('\n', "\r\n"))],
            &["run", "m.lua", "--scenario", "s.jsonl"],
        )
    };
    scenario(6000).expect(0, &["Зоя died"]);
    scenario(1).expect(
        1,
        &[
            "s.jsonl:7",
            r#"expected a reply with {"wait_ms":1}"#,
            r#""wait_ms":6000"#,
            "no finite position",
        ],
    );
}

#[test]
fn what_a_scenario_does_not_expect_fails_it_and_a_typing_error_is_bad_input() {
    const JOIN: &str = "{\"op\": \"join\", \"player\": \"a\"}\n";
    for (line, code, words) in [
        (r#"{"op": "leave", "player": "b"}"#, 1, "not to be refused"),
        (r#"{"op": "leave", "player": "b", "expect": {"error": "unknown-player"}}"#, 0, ""),
        (r#"{"op": "death", "player": "a"}"#, 1, "no mod to fault"),
        (r#"{"op": "death", "player": "a", "expect_events": [{"event": "mod-fault"}]}"#, 0, ""),
        (
            r#"{"op": "death", "player": "a", "expect_events": [{"event": "mod-fault"}, {"event": "died"}]}"#,
            1,
            "after the ones",
        ),
        (
            r#"{"op": "spawn", "player": "a", "expect_no_events": [{"cause": "forced"}]}"#,
            1,
            "no event with",
        ),
        (
            r#"{"op": "tick", "expect_no_events": [{"event": "spawn"}]}"#,
            2,
            "did you mean `spawned`",
        ),
        (r#"{"op": "tick", "expect_no_events": [{"playr": "a"}]}"#, 2, "did you mean `player`"),
        (r#"{"op": "tick", "expect_no_events": [{"event": "grave", "player": "a"}]}"#, 2, "owner"),
        (r#"{"op": "tick", "expect_no_events": [{"kind": "Grave"}]}"#, 2, "did you mean `grave`"),
        (r#"{"op": "tick", "expect": {"eror": null}}"#, 2, "did you mean `error`"),
        (r#"{"op": "tick", "expects": {}}"#, 2, "did you mean `expect`"),
        (r#"{"op": "tick""#, 2, "s.jsonl:2: not JSON"),
        (r#"{"op": "setup"}"#, 2, "must be the first line"),
    ] {
        let files = [
            ("m.lua", "function player_death() error('x') end"),
            ("s.jsonl", &format!("{JOIN}{line}")),
        ];
        run_with(&files, &["run", "m.lua", "--scenario", "s.jsonl"]).expect(code, &[words]);
    }
}

#[test]
fn a_bad_config_names_the_file_the_line_the_key_and_the_mend() {
    for (text, words) in [
        (
            "\u{feff}preset = \"RPG\"\r\n\r\n[respawn]\r\ndelay = 5\r\n",
            &["c.toml:4", "`respawn.delay`", "did you mean `delay_ms`"][..],
        ),
        ("preset = \"rgp\"", &["c.toml:1", "arena, rpg"]),
        (
            "[[zones]]\nkind = \"safe\"\nmin = [0, 0]\nmax = [1, 1]\n[[zones]]\nkind = \"wildernes\"",
            &["c.toml:6", "did you mean `wilderness`"],
        ),
        ("[[spawns]]\nposition = [0, 9999, 0]", &["c.toml:2", "within the bounds"]),
        ("[items.gold]\nvalue = -1", &["c.toml:2", "`items.gold.value`", "whole number"]),
        ("[[mods]]\nname = \"m\"\nlimits = { feul = 1 }", &["c.toml:3", "did you mean `fuel`"]),
        ("[[mods]]\nname = \"m\"\npath = \"gone.lua\"", &["gone.lua", "cannot be read"]),
        ("\npreset = rpg", &["c.toml:2", "not TOML"]),
        ("format = 2\nfuture = 1", &["upgrade"]),
    ] {
        run_with(&[("c.toml", text)], &["run", "--config", "c.toml"]).expect(2, words);
    }
}

#[test]
fn check_says_whether_a_mod_would_load_and_why_not() {
    let check = |script| run_with(&[("m.lua", script)], &["check", "m.lua"]);
    check(FOUR_LINES).expect(0, &["death-events@1.1.0", "would load"]);
    check("local function player_death() end").expect(0, &["no handler", "without `local`"]);
    check("function player_death(\n\n").expect(1, &["would refuse", "m.lua:3:"]);
    run(&["check", "sample-gamemodes/rpg"]).expect(1, &["--allow", "allow = ["]);
    assert_eq!(
        run(&["check", "sample-gamemodes/team-deathmatch", "--json"]).json_lines()[0]["manifest"]["language"],
        "lua"
    );
    run(&["check", "nothing.wasm"]).expect(2, &["nothing.wasm"]);
}

#[test]
fn a_bad_line_gets_a_reply_and_the_world_goes_on_unchanged() {
    let mut served = Served::start(&["--clock", "manual"]);
    served.write("\u{feff}{\"op\": \"join\", \"player\": \"a\"}\r\n\r");
    served.output().ok();
    let before = served.send(json!({"op": "players"})).reply;
    let (deep, long) =
        (format!("{}{}", "[".repeat(5000), "]".repeat(5000)), " ".repeat(3 << 20) + "{}");
    for (line, id, error, words) in [
        (&b"nonsense"[..], Value::Null, "invalid-json", "not JSON"),
        (b"{\"op\": \"join\", \"player\": \"Jos\xe9\"}", Value::Null, "invalid-json", "UTF-8"),
        (b"[1]", Value::Null, "invalid-json", "object"),
        (deep.as_bytes(), Value::Null, "invalid-json", "recursion"),
        (long.as_bytes(), Value::Null, "over-limit", "1048576"),
        (br#"{"id": 1}"#, json!(1), "invalid-command", "`op` is missing"),
        (br#"{"id": "x", "op": "deth"}"#, json!("x"), "invalid-command", "did you mean `death`"),
        (
            br#"{"id": 3, "op": "death", "player": "a", "bodypart": "x"}"#,
            json!(3),
            "invalid-command",
            "did you mean `body_part`",
        ),
        (
            br#"{"op": "give", "player": "a", "item": "x", "quantity": 1.5}"#,
            Value::Null,
            "invalid-command",
            "`quantity`",
        ),
        (
            br#"{"op": "move", "player": "a", "position": [1, 2]}"#,
            Value::Null,
            "invalid-command",
            "[x, y, z]",
        ),
        (br#"{"op": "leave"}"#, Value::Null, "invalid-command", "missing field `player`"),
        (br#"{"op": "reload", "mod": "nothing"}"#, Value::Null, "unknown-mod", "nothing"),
    ] {
        served.write(line);
        let reply = served.output().reply;
        assert_eq!((&reply["reply"], &reply["error"]), (&id, &json!(error)), "{reply}");
        assert!(reply["message"].as_str().unwrap().contains(words), "{reply}");
    }
    assert_eq!(served.send(json!({"op": "players"})).reply, before);
    served.send(json!({"op": "give", "player": "a", "item": "x", "quantity": 2.0, "at": 1e3})).ok();
}

#[test]
fn on_the_real_clock_a_grant_comes_unasked_and_at_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let config = folder.path().join("c.toml");
    fs::write(&config, "preset = 'rpg'\nrespawn.delay_ms = 150").unwrap();
    let mut served = Served::start(&["--config", config.to_str().unwrap()]);
    assert_eq!(served.send(json!({"op": "tick", "at": 5})).reply["error"], "invalid-time");
    served.send(json!({"op": "join", "player": "a"}));
    let died_at =
        served.send(json!({"op": "death", "player": "a"})).one("died")["at"].as_u64().unwrap();
    let spawned = served.line().unwrap();
    assert_eq!((&spawned["event"], &spawned["at"]), (&json!("spawned"), &json!(died_at + 150)));
    served.stdin = None;
    assert!(served.child.wait().unwrap().success());
}

#[test]
fn a_name_that_the_config_gives_a_path_is_that_files_alone() {
    let entry = "[[mods]]\nname = 'trusted'\npath = 'v2.lua'\non_demand = true\n";
    let pinned = format!("{entry}sha256 = '{}'", "0".repeat(64));
    let files = [
        ("v2.lua", FOUR_LINES),
        ("trusted.lua", FOUR_LINES),
        ("c.toml", entry),
        ("pinned.toml", &pinned),
    ];
    run_with(&files, &["run", "trusted.lua", "--config", "c.toml"])
        .expect(2, &["keeps the name `trusted` for v2.lua"]);
    run_with(&files, &["check", "./v2.lua", "--config", "c.toml"]).expect(0, &["trusted"]);
    run_with(&files, &["check", "v2.lua", "--config", "pinned.toml"]).expect(1, &["pins"]);
    run_with(&files, &["check", "v2.lua", "--record", "c.toml"]).expect(2, &["--record"]);
}

#[test]
fn a_refused_load_leaves_the_name_where_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = ["first", "second"].map(|which| {
        let path = folder.path().join(which).join("mode.lua");
        fs::create_dir(path.parent().unwrap()).unwrap();
        fs::write(&path, format!("function start() print('{which}') end")).unwrap();
        path
    });
    let mut served = Served::start(&[first]);
    assert_eq!(served.send(json!({"op": "load", "mod": second})).reply["error"], "already-loaded");
    assert_eq!(served.send(json!({"op": "reload", "mod": "mode"})).log(), ["first"]);
}

#[test]
fn events_that_hello_repeats_are_no_news() {
    let scenario = r#"{"op": "setup", "seed": 987654321}
        {"op": "join", "player": "a"}
        {"op": "death", "player": "a"}
        {"op": "respawn", "player": "a", "at": 10000}
        {"op": "death", "player": "a", "life": 2, "at": 20000}
        {"op": "hello", "since": 2, "expect": {"world": "unstored"}, "expect_events": [{"event": "died"}]}"#;
    let folder = tempfile::tempdir().unwrap();
    let in_folder = |args: &[&str]| Run::of(bardo().current_dir(&folder).args(args));
    in_folder(&["new", "."]).expect(0, &[]);
    fs::write(folder.path().join("tests/respawn.jsonl"), scenario).unwrap();
    in_folder(&["run", ".", "--scenario", "tests/respawn.jsonl"])
        .expect(0, &["2 deaths, 1 respawn"]);
    in_folder(&["fuzz", "--runs", "10"]).expect(0, &["0 findings"]);
}

#[test]
fn an_audit_prints_a_lock_of_any_width() {
    let give = |n: u32| json!({"op": "give", "player": "a", "item": format!("{n}{}", "\u{1b}".repeat(250)), "quantity": 1});
    let lines = [json!({"op": "join", "player": "a"}), json!({"op": "death", "player": "a"})];
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.db").display().to_string();
    let mut served = Served::start(&["--db", &path]);
    lines.into_iter().chain((0..50).map(give)).for_each(|line| drop(served.send(line).ok()));
    run(&["audit", &path]).expect(0, &["1 death lock", r"49\u{1b}"]);
}
