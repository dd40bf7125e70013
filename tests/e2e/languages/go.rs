//! Go's runtime inside the sandbox: its goroutines, clocks, collector and ways of dying.

use std::{fs, path::Path, sync::LazyLock};

use bardo::{Gamemode, Package};
use bardo_tests::{Game, Output, Run, Served, bardo, guests, repo, run, with_toolchains};
use serde_json::{Value, json};

use super::{Project, read};

const ORDINARY: &str = "tests/e2e/languages/ordinary-go";
const SAMPLE: &str = "sample-gamemodes/bounty";

fn built(folder: &str) -> Gamemode {
    run(&["build", folder]).expect(0, &[]);
    guests::runtime().compile(&Package::read(repo(folder)).unwrap()).unwrap()
}

/// With the default limits, but for the wall clock, which a busy machine could meet.
fn game(gamemode: &Gamemode) -> Game {
    Game::new(json!({"mod_limits": {"timeout_ms": 600_000}}), std::slice::from_ref(gamemode))
}

fn ordinary() -> Game {
    static GAMEMODE: LazyLock<Gamemode> = LazyLock::new(|| built(ORDINARY));
    game(&GAMEMODE)
}

fn raise(game: &mut Game, name: &str, data: Value) -> Output {
    game.ok(json!({"op": "event", "name": name, "data": data}))
}

/// What the handler emitted, with no fault.
#[track_caller]
fn said(game: &mut Game, name: &str, data: Value) -> Value {
    let output = raise(game, name, data);
    assert_eq!(output.all("mod-fault"), [&Value::Null; 0], "on `{name}`");
    output.all("emitted").iter().map(|event| event["data"].clone()).collect()
}

#[test]
fn ordinary_code_works() {
    let mut game = ordinary();
    for (name, data, expected) in [
        ("embed", json!(null), json!(["Never say die"])),
        ("file", json!(null), json!([true])),
        ("crypto", json!(null), json!([26])),
        ("refusal", json!(null), json!([true])),
        ("reshaped", json!(null), json!([true])),
        ("large", json!(null), json!([40_002])),
        ("wait-group", json!(null), json!([[0, 1, 4, 9]])),
        ("unawaited", json!(null), json!(["late"])),
        ("worker", json!(null), json!([])),
        ("job", json!(1), json!(["1"])),
        ("job", json!(2), json!(["2"])),
        (
            "round-trip",
            json!({"id": u64::MAX, "state": "dead"}),
            json!([r#"{"id":18446744073709551615,"state":"dead"}"#]),
        ),
    ] {
        assert_eq!(said(&mut game, name, data), expected, "{name}");
    }
    assert_eq!(raise(&mut game, "print", Value::Null).log(), ["aé", "1970/01/01 00:00:00 b"]);
}

#[test]
fn gos_own_timers_go_by_world_time_and_nothing_waits() {
    let mut game = ordinary();
    assert_eq!(said(&mut game, "after-func", Value::Null), json!([]));
    game.wait(999);
    assert_eq!(said(&mut game, "nothing", Value::Null), json!([]));
    game.wait(1);
    assert_eq!(said(&mut game, "nothing", Value::Null), json!(["rang"]));

    let slept = raise(&mut game, "sleep", Value::Null);
    assert_eq!(slept.one("emitted")["data"], 1000);
    assert!(slept.log()[0].contains("use bardo.Timers"), "{slept:#?}");
    assert_eq!(said(&mut game, "timeout", Value::Null), json!(["context deadline exceeded"]));
}

#[test]
fn each_way_of_dying_is_a_fault_that_says_where() {
    let source = read(format!("{ORDINARY}/main.go"));
    let line_of = |name: &str| {
        let at = source.lines().position(|line| line.contains(&format!("\"{name}\":")));
        format!("main.go:{}", at.unwrap() + 1)
    };
    for (name, reason, message, place) in [
        ("nil", "error", "nil pointer dereference", line_of("nil")),
        ("bytes", "error", "is not UTF-8", line_of("bytes")),
        ("goroutine", "error", "panic: in a goroutine", line_of("goroutine")),
        ("deadlock", "error", "deadlock", line_of("deadlock")),
        ("hoard", "out-of-memory", "memory", "main.".into()),
        ("exit", "error", "os.Exit", "log.Fatal".into()),
        ("recursion", "out-of-fuel", "fuel", "main.depth".into()),
        ("loop", "out-of-fuel", "fuel", "main.".into()),
    ] {
        let mut game = ordinary();
        let output = raise(&mut game, name, Value::Null);
        let fault = output.one("mod-fault");
        let has = |field: &str, words: &str| fault[field].as_str().unwrap().contains(words);
        assert!(fault["reason"] == reason && has("message", message), "{name}: {fault:#}");
        assert!(has("backtrace", &place), "{name}: {fault:#}");
        assert_eq!(said(&mut game, "crypto", Value::Null), json!([26]), "after {name}");
    }
}

#[test]
fn garbage_is_collected_within_the_limits() {
    let mut game = ordinary();
    // Several times `memory_bytes`, and then a live heap that grows through a few collections.
    for name in [["litter"; 300], ["keep"; 300], ["keep"; 300], ["keep"; 300]].concat() {
        said(&mut game, name, Value::Null);
    }
}

/// With stock bindings, a few deaths in 100,000 trap: the collector starts while the host is copying
/// a value in.
#[test]
#[ignore = "takes minutes: tests/run go"]
fn half_a_million_deaths_never_fault() {
    const DEATHS: u64 = 500_000;
    let project = Project::new("first-go", "go");
    project.run("build", &[]).expect(0, &[]);
    project.write("host.toml", "mod_limits.timeout_ms = 600000");
    let mut serve = bardo();
    serve.args(["serve", ".", "--stdio", "--clock", "manual", "--config", "host.toml"]);
    let mut server = Served::spawn(serve.current_dir(&project.dir));
    let mut send = |command: Value| server.send(command).ok();
    send(json!({"op": "join", "player": "bob"}));
    send(json!({"op": "join", "player": "ann"}));
    for kills in 1..=DEATHS {
        let died = send(json!({
            "op": "death", "at": kills * 1000, "player": "ann", "life": kills + 1, "killer": "bob",
            "weapon": "crossbow", "position": [0, 0, 0],
        }));
        assert_eq!(died.one("emitted")["data"], kills);
        send(json!({"op": "spawn", "player": "ann"}));
        send(json!({"op": "confirm", "player": "ann", "life": kills + 2}));
    }
    let info = &send(json!({"op": "mods"})).reply["mods"][0];
    assert!(info["faults"] == 0 && info["handlers"]["player-death"] == DEATHS, "{info}");
}

#[test]
fn the_samples_books_balance_through_many_collections() {
    let deaths = 2000;
    let mut game = game(&built(SAMPLE));
    let players = ["a", "b", "c", "d", "e", "f", "g"];
    players.iter().for_each(|player| drop(game.join(player)));
    let (mut bounties, mut paid) = ([0; 7], 0);
    for n in 0..deaths {
        let [victim, killer, helper] = [0, 1 + n % 5, 6].map(|step| (n + step) % 7);
        let player = players[victim];
        game.wait(1000);
        game.ok(json!({"op": "hit", "player": player, "attacker": players[helper], "damage": 1}));
        game.ok(json!({"op": "hit", "player": player, "attacker": players[killer], "damage": 2}));
        if n % 50 == 0 {
            // Too large for the SDK's usual buffer.
            said(&mut game, "noise", json!("x".repeat(20_000)));
        }
        let life = game.ok(json!({"op": "player", "player": player})).reply["life"].clone();
        let died = game.ok(json!({
            "op": "death", "player": player, "life": life, "killer": players[killer],
            "weapon": "w".repeat(1 + n % 40), "position": [0, 0, 0],
        }));
        assert_eq!(died.all("mod-fault"), [&Value::Null; 0], "death {n}");
        let shares = died.all("emitted").into_iter().filter(|event| event["name"] == "paid");
        paid += shares.map(|event| event["data"].as_u64().unwrap()).sum::<u64>();
        (bounties[victim], bounties[killer]) = (0, bounties[killer] + 100);
        game.ok(json!({"op": "spawn", "player": player, "position": [0, 0, 0]}));
        game.ok(json!({"op": "confirm", "player": player}));
    }
    assert_eq!(paid + bounties.iter().sum::<u64>(), 100 * deaths as u64);
    let info = json!(game.mod_info(0));
    assert!(info["faults"] == 0 && info["handlers"]["player-death"] == deaths, "{info}");
}

#[test]
fn plain_go_test_runs_a_gamemodes_own_logic() {
    run(&["build", SAMPLE]).expect(0, &[]);
    let mut go = with_toolchains("go");
    go.args(["test", "-vet=off", "-v", "."]).env("CGO_ENABLED", "0").current_dir(repo(SAMPLE));
    Run::of(&mut go).expect(0, &["--- PASS: TestSplit"]);
}

#[test]
fn a_change_to_another_module_or_an_embedded_file_is_noticed() {
    let project = Project::new("sharing-go", "go");
    fs::create_dir(project.dir.join("../shared")).unwrap();
    project.write("../shared/go.mod", "module shared\n");
    project.write("../shared/shared.go", "package shared\n");
    project.replace(
        "go.mod",
        "require",
        "require shared v0.0.0\nreplace shared => ../shared\nrequire",
    );
    project.write(
        "map.go",
        "package main\nimport (_ \"embed\"; _ \"shared\")\n//go:embed map.txt\nvar m string\n",
    );
    project.write("map.txt", "1");
    project.run("build", &[]).expect(0, &[]);
    // Changes that break the build, which spares compiling a component for each.
    project.write("../shared/shared.go", "package shared\nbroken");
    project.run("test", &[]).expect(2, &["Building", "shared.go:2"]);
    project.write("../shared/shared.go", "package shared\n");
    fs::remove_file(project.dir.join("map.txt")).unwrap();
    project.run("test", &[]).expect(2, &["Building", "map.txt"]);
}

#[test]
fn handlers_named_too_late_refuse_the_load() {
    let project = Project::new("unhandled", "go");
    let main = "package main\nimport \"bardo\"\nfunc main() { bardo.Handle(bardo.Handlers{}) }\n";
    project.write("main.go", main);
    project.run("run", &[]).expect(2, &["call bardo.Handle from func init"]);
}

#[test]
fn a_handler_of_a_later_level_refuses_the_load() {
    // Waits for the build.
    ordinary();
    let older = Package::read(repo(ORDINARY)).unwrap();
    let older = older.with_manifest("name = 'older'\nlanguage = 'go'").unwrap();
    let file = tempfile::Builder::new().suffix(".wasm").tempfile().unwrap();
    fs::write(&file, older.to_bytes()).unwrap();
    run(&[Path::new("run"), file.path()]).expect(2, &["PileExpired needs api = \"1.1\""]);
}
