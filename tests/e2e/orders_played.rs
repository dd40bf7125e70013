//! Bots, scenarios, the fuzzer and replays, in a game that keeps the inventories.

use std::{fs, path::Path};

use bardo::{Config, EventKind, Op};
use bardo_lab::{
    Host, Setup,
    bots::{Bots, TICK_MS},
    game::Census,
};
use bardo_tests::{Run, bardo, repo};
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

const CONFIG: &str = "preset = \"rpg\"\ninventories = \"game\"\n";

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempdir().unwrap();
    for (name, text) in files.iter().chain(&[("game.toml", CONFIG)]) {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn run(folder: &Path, arguments: &str) -> Run {
    Run::of(bardo().current_dir(folder).args(arguments.split_whitespace()))
}

fn first(run: &Run, what: &str) -> Value {
    run.json_lines().iter().find_map(|line| line.get(what).cloned()).unwrap()
}

/// Ten minutes of bots, whose commands `tamper` may change. Returns the ops that were accepted, the
/// deaths' positions, and whether the count is right.
fn play(keys: Value, tamper: impl Fn(&mut Op)) -> (Vec<Op>, Vec<bardo::Vec3>, bool) {
    let config = Config::from_json(keys, "config").unwrap();
    let mut bots = Bots::new(8, &config, &[]);
    let mut host = Host::open(Setup::new(config, Vec::new())).unwrap();
    let (mut census, mut ops, mut deaths) = (Census::of(host.world()), Vec::new(), Vec::new());
    for now in (0..600_000).step_by(TICK_MS as usize) {
        for mut command in bots.commands(now) {
            command.at = Some(now);
            tamper(&mut command.op);
            let step = host.execute(command.clone());
            bots.observe(&step);
            census.watch(&step);
            ops.extend(step.reply.unwrap().result.is_ok().then_some(command.op));
            deaths.extend(step.events.iter().filter_map(|event| match event.kind {
                EventKind::Died { position, .. } => Some(position),
                _ => None,
            }));
        }
    }
    bots.last_save().into_iter().for_each(|saved| census.watch(&host.execute(saved)));
    assert!(host.is_balanced());
    (ops, deaths, census.count(bots.inventories(), host.world()).is_right())
}

#[test]
fn bots_keep_their_own_items_and_their_count_sees_what_the_ledger_cannot() {
    let keys = json!({"preset": "rpg", "inventories": "game", "respawn": {"trigger": "request"}});
    let (ops, deaths, is_right) = play(keys.clone(), |_| {});
    let times = |name| ops.iter().filter(|op| op.name() == name).count();
    for name in ["saved", "orders", "carrying", "loot", "give", "take", "respawn"] {
        assert!(times(name) > 0, "no `{name}`");
    }
    assert!(is_right && deaths.len() > 20);
    assert!(times("respawn") <= 3 * deaths.len(), "they wait for `respawn-ready`");

    let without_shorts = |op: &mut Op| {
        if let Op::Saved(saved) = op {
            saved.short = None;
        }
    };
    assert!(!play(keys, without_shorts).2);
}

#[test]
fn bots_stay_on_the_ground_when_z_is_up() {
    let (_, deaths, _) = play(json!({"up": "z", "inventories": "game"}), |_| {});
    assert!(deaths.iter().all(|position| position.z == deaths[0].z), "{deaths:?}");
    assert!(deaths.iter().any(|position| position.y.abs() > 10.0));
}

#[test]
fn a_run_counts_the_items_and_its_bots_type_commands() {
    let (folder, survival) = (folder(&[]), repo("sample-gamemodes/survival"));
    let run = |flags: &str| {
        let mut bardo = bardo();
        bardo.current_dir(folder.path()).arg("run").arg(&survival).args(["--config", "game.toml"]);
        Run::of(bardo.args(flags.split_whitespace()))
    };
    run("--quiet").expect(0, &["The bots carry", "none was doubled or lost"]);
    // The second match finds the first one's graves and numbers.
    for _ in 0..2 {
        let summary = first(&run("--quiet --json --db w.db").expect(0, &[]), "summary");
        assert_eq!(summary["items"]["surplus"], json!({}));
        assert!(summary["items"]["carried"].as_u64() > Some(0), "{summary}");
        assert!(summary["mods"][0]["handlers"]["game-event"].as_u64() > Some(0), "{summary}");
    }
}

#[test]
fn a_repeat_renumbers_orders_and_their_shorts() {
    let scenario = r#"{"op": "setup", "preset": "rpg", "config": {"inventories": "game"}}
{"op": "join", "player": "a"}
{"op": "give", "player": "a", "item": "gem", "quantity": 5}
{"op": "saved", "player": "a", "order": 1, "short": [{"order": 1, "stacks": [{"item": "gem", "quantity": 2}]}]}
{"op": "repeat", "last": 2, "times": 3, "every_ms": 10}
{"op": "orders", "player": "a", "after": 4, "expect": {"settled": 4, "mismatch": false}}
{"op": "ledger", "expect": {"items": {"gem": {"given": 20, "held": 8}}}}"#;
    let folder = folder(&[("s.jsonl", scenario)]);
    run(folder.path(), "run --scenario s.jsonl").expect(0, &[]);
}

#[test]
fn the_fuzzer_gets_as_far_as_a_loot_and_its_finding_replays() {
    let folder = folder(&[("m.lua", "function grave_looted() error('looted') end")]);
    let fuzz = "fuzz m.lua --config game.toml --runs 3000 --seed 1 --max-findings 1 --json";
    let finding = first(&run(folder.path(), fuzz).expect(1, &[]), "finding");
    let commands = finding["commands"].to_string();
    assert!(finding["kind"] == "fault" && commands.contains("saved"), "{finding:#}");
    assert!(finding["commands"].as_array().unwrap().len() <= 8, "{finding:#}");
    let replay = format!("run m.lua --scenario {}", finding["file"].as_str().unwrap());
    run(folder.path(), &replay).expect(1, &["looted", "FAILED"]);
    fs::write(folder.path().join("m.lua"), "function grave_looted() end").unwrap();
    run(folder.path(), &replay).expect(0, &[]);
}

#[test]
fn the_fuzzer_finds_every_item_under_a_mod_that_gives_and_takes() {
    let script = "function player_spawn(p) p:give{ item = 'gold', quantity = 150 } end
        function player_death(p) p:take{ item = 'gold', quantity = 70 } end";
    let config =
        format!("{CONFIG}[[mods]]\nname = \"m\"\nallow = [\"give-items\", \"take-items\"]");
    let folder = folder(&[("m.lua", script), ("own.toml", &config)]);
    let fuzz = "fuzz m.lua --config own.toml --runs 90 --seed 1 --corpus c.json";
    run(folder.path(), fuzz).expect(0, &[]);
    let corpus = fs::read_to_string(folder.path().join("c.json")).unwrap();
    assert!(corpus.contains("\"saved\"") && corpus.contains("\"carrying\""), "{corpus}");
}

#[test]
fn a_replay_follows_orders_that_a_changed_mod_has_shifted() {
    let scenario = r#"{"op": "setup", "preset": "rpg", "config": {"inventories": "game", "mods": [{"name": "m", "allow": ["give-items", "item-loss"]}]}}
{"op": "join", "player": "a"}
{"op": "death", "player": "a", "life": 1, "position": [0, 0, 0], "order": 0, "inventory": [{"item": "gem", "quantity": 10}]}
{"op": "saved", "player": "a", "order": 1, "short": [{"order": 1, "stacks": [{"item": "gem", "quantity": 1}]}]}
{"op": "spawn", "player": "a", "position": [0, 0, 0]}
{"op": "loot", "player": "a", "grave": "gravestone_1"}
{"op": "saved", "player": "a", "order": 2}"#;
    let keeps = |n: u32| {
        format!("function player_death(p) p:set_item_loss{{ keep = {n}, rest = 'grave' }} end\n")
    };
    let folder = folder(&[("s.jsonl", scenario), ("m.lua", &keeps(0))]);
    run(folder.path(), "run m.lua --scenario s.jsonl --record r.jsonl").expect(0, &[]);
    let gives = "function player_join(p) p:give{ item = 'gem', quantity = 1 } end";
    fs::write(folder.path().join("m.lua"), keeps(2) + gives).unwrap();
    let lines = run(folder.path(), "replay r.jsonl m.lua --json").json_lines();
    let report = lines.last().unwrap();
    let changes = &report["summary"]["changes"];
    // The gift is the only event more: the grave was still filled, looted and removed.
    assert_eq!(
        changes["events"],
        json!({"item-order": {"recorded": 2, "replayed": 3}}),
        "{report}"
    );
    let removed = |side: &str| changes["losses"][0][side]["removed"][0]["quantity"].clone();
    assert_eq!((removed("recorded"), removed("replayed")), (json!(10), json!(8)), "{report}");
}
