//! The standard vocabulary in the terminal and in what the console is sent. `languages::conformance`
//! has the SDKs' helpers, and `tests/browser` the page.

use bardo_tests::{
    Run, bardo,
    network::{Server, eventually, folder},
};
use serde_json::{Value, json};

/// Emits whatever the game sends, to its player or else to all.
const ECHO: &str = "function game_event(name, player, data) bardo.emit(name, data, player) end";

fn emit(word: &str, data: Value) -> Value {
    json!({"op": "event", "name": format!("bardo:{word}"), "data": data})
}

fn to_ann(mut command: Value) -> Value {
    command["player"] = "ann".into();
    command
}

fn many_rows() -> Value {
    json!({"rows": Vec::from_iter((0..15).map(|n| json!({"name": "p", "score": n})))})
}

/// The feed's lines after Ann's join, without their times.
fn feed(config: &str, commands: &[Value]) -> Vec<String> {
    let join = json!({"op": "join", "player": "ann", "at": 1000});
    let scenario: String = [&join].into_iter().chain(commands).map(|c| format!("{c}\n")).collect();
    let files = folder(&[("m.lua", ECHO), ("s.jsonl", &scenario), ("c.toml", config)]);
    let args = ["run", "m.lua", "--scenario", "s.jsonl", "--config", "c.toml"];
    let run = Run::of(bardo().args(args).current_dir(&files)).expect(0, &[]);
    let lines = run.stdout.lines().skip(1).take_while(|line| !line.is_empty());
    lines.map(|line| line.split_once("  ").unwrap().1.to_owned()).collect()
}

#[test]
fn the_terminal_shows_each_word() {
    let rows = json!([{"name": "Ann", "score": 3}, {"name": "Bob", "score": -0.5}]);
    let commands = [
        to_ann(emit("chat", json!({"text": "hi\u{1b}[2J\nthere"}))),
        emit("announce", json!({"text": "Go", "later_field": 1})),
        emit("hud", json!({"id": "lap", "text": "Lap 2"})),
        emit("hud", json!({"id": "wave", "text": "Next wave in", "ends_at": 3500.0})),
        emit("hud", json!({"id": "lap"})),
        emit("scoreboard", json!({"title": "Kills", "rows": rows})),
        emit("scoreboard", json!({"rows": {}})),
    ];
    let expected = [
        r"[m] chat to ann: hi\u{1b}[2J\nthere",
        "[m] announcement: Go",
        "[m] HUD lap: Lap 2",
        "[m] HUD wave: Next wave in 2.5 s",
        "[m] HUD lap: cleared",
        "[m] scoreboard: Kills: Ann 3, Bob -0.5",
        "[m] scoreboard: hidden",
    ];
    assert_eq!(feed("", &commands), expected);
}

#[test]
fn the_terminal_shows_malformed_data_as_a_plain_emit_and_says_what_it_cuts() {
    let malformed = [
        ("chat", json!("hi")),
        ("chat", json!({"text": 5})),
        ("announce", json!({"duration_ms": -1, "text": "Go"})),
        ("hud", json!({"text": "no id"})),
        ("hud", json!({"ends_at": "soon", "id": "a"})),
        ("scoreboard", json!({"rows": [{"name": "Ann"}]})),
        ("scoreboard", json!([1])),
        ("whisper", json!({"text": "hi"})),
    ];
    let mut commands = Vec::from(malformed.clone().map(|(word, data)| emit(word, data)));
    commands.push(emit("chat", json!({"text": "é".repeat(5000)})));
    commands.push(emit("scoreboard", many_rows()));
    let lines = feed("", &commands);
    assert_eq!(lines[..8], malformed.map(|(word, data)| format!("[m] bardo:{word} {data}")));
    assert_eq!(lines[8], format!("[m] chat: {}…", "é".repeat(300)));
    assert!(lines[9].ends_with("p 10, p 11, and 3 more"), "{}", lines[9]);
}

#[test]
fn the_console_keeps_what_is_shown_to_all_until_it_ends() {
    let files = folder(&[("m.lua", ECHO)]);
    let server = Server::start(files.path(), "m.lua --clock manual");
    let mut link = server.link("main");
    // A view is reused for a moment, so each look waits for a time of its own.
    let mut screen_after = |commands: &[Value], at: u64| {
        commands.iter().for_each(|command| drop(link.ok(command.clone())));
        link.ok(json!({"op": "tick", "at": at}));
        let mut view = Value::Null;
        eventually("a fresh view", || {
            view = server.http("GET /console/worlds/main", &[], "").lines().remove(0);
            view["at"] == at
        });
        view["screen"].take()
    };

    let commands = [
        json!({"op": "join", "player": "ann"}),
        emit("chat", json!({"text": "hello"})),
        to_ann(emit("chat", json!({"text": "private"}))),
        emit("announce", json!({"text": "Go"})),
        emit("hud", json!({"id": "lap", "text": "Lap 1"})),
        emit("hud", json!({"id": "wave", "ends_at": 4000})),
        emit("hud", json!({"id": "lap", "text": "Lap 2"})),
        emit("scoreboard", many_rows()),
        emit("scoreboard", json!({"rows": 7})),
    ];
    let screen = screen_after(&commands, 3999);
    let lap = json!({"text": "Lap 2", "ends_at": null});
    assert_eq!(screen["chat"], json!([{"text": "hello"}]));
    assert_eq!(screen["announcement"], json!({"text": "Go"}));
    assert_eq!(screen["hud"], json!([lap, {"text": null, "ends_at": 4000}]));
    assert_eq!(screen["scoreboard"]["rows"][11], json!(["p", 11]));
    assert_eq!(screen["scoreboard"]["more_rows"], 3);

    let screen = screen_after(&[], 4000);
    assert_eq!((&screen["announcement"], &screen["hud"]), (&Value::Null, &json!([lap])));

    let line = |n: u32| json!({"id": n.to_string(), "text": n.to_string()});
    let flood = Vec::from_iter((0..40).flat_map(|n| [emit("hud", line(n)), emit("chat", line(n))]));
    let screen = screen_after(&flood, 5000);
    let length = |field: &str| screen[field].as_array().unwrap().len();
    assert_eq!((length("hud"), length("chat"), &screen["is_hud_cut"]), (8, 5, &json!(true)));
    assert_eq!(screen["hud"][7]["text"], "39");
}

#[test]
fn the_terminal_follows_an_order_its_grave_and_an_early_respawn() {
    let config = "preset = 'rpg'\ninventories = 'game'\nrespawn.trigger = 'request'";
    let stack = |item: &str| json!({"item": item, "quantity": 10});
    let inventory = ["a", "b", "c", "d", "e", "f"].map(stack);
    let commands = [
        json!({"op": "death", "player": "ann", "position": [1, 2, 3], "inventory": inventory}),
        json!({"op": "respawn", "player": "ann"}),
        json!({"op": "saved", "player": "ann", "order": 1}),
        json!({"op": "tick", "at": 11000}),
    ];
    let mut lines = feed(config, &commands);
    lines.retain(|line| line != "ann died");
    let expected = [
        "order 1 for ann (death): remove 7 a, 10 b, 10 c, 10 d, and 2 more",
        "ann's grave gravestone_1 at (1, 2, 3) waits for the game to save",
        "ann's grave gravestone_1 is saved, and holds 6 stacks",
        "ann may respawn",
    ];
    assert_eq!(lines, expected);
}
