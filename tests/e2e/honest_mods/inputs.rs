//! The largest input of each kind, read through each language's SDK.

use std::fs;

use bardo::{Config, Gamemode, Package};
use bardo_lab::{Host, Setup};
use bardo_tests::{Game, Output, Run, bardo, guests, repo};
use serde_json::{Value, json};

use super::{game, limits, raise};

const VALUE_BYTES: usize = 64 << 10;
const DATA_BYTES: usize = 32 << 10;

/// The longest list of `item`s that fits in `bytes`, and its length.
fn filled(item: &Value, bytes: usize) -> (Value, usize) {
    let length = (bytes - 1) / (item.to_string().len() + 1);
    (vec![item.clone(); length].into(), length)
}

/// What some SDK is slowest at, byte for byte.
fn dense_items() -> [Value; 6] {
    let nested = (0..30).fold(json!([]), |inner, _| json!([inner]));
    [json!(0), json!({}), json!({"number": 0}), json!("\n"), json!(100.13), nested]
}

#[track_caller]
fn reports(output: &Output, entries: usize) {
    assert_eq!(output.all("mod-fault"), [&Value::Null; 0]);
    assert_eq!(output.log(), [entries.to_string()]);
}

fn reads_events(reader: &Gamemode, language: &str) {
    let mut game = game(reader.clone());
    // Go's own parser pays more for the very smallest numbers than any call can be given.
    let smallest = if language == "go" { 2.3e-308 } else { 5e-324 };
    for item in dense_items().iter().chain(&[json!(1.7e308), json!(smallest)]) {
        let (data, length) = filled(item, VALUE_BYTES);
        reports(&raise(&mut game, "data", data).0, length);
    }
}

/// An earlier mod of the same name leaves the data, so that only reading it counts.
fn reads_storage_and_timers(reader: &Gamemode) {
    let script = "function game_event(_, _, data)
      assert(bardo.storage.set('kept', data) and bardo.timers.set('kept', 1, data)) end";
    for item in dense_items() {
        let folder = tempfile::tempdir().unwrap();
        let open = |gamemode| {
            let config = Config::from_json(limits(), "config").unwrap();
            let mut setup = Setup::new(config, vec![gamemode]);
            setup.database = Some(folder.path().join("world.db"));
            Game { host: Host::open(setup).unwrap() }
        };
        // Lua writes a line feed in six bytes.
        let (data, length) = filled(&if item == "\n" { json!("\\") } else { item }, VALUE_BYTES);
        raise(&mut open(guests::lua(reader.name(), script)), "keep", data);
        let mut game = open(reader.clone());
        reports(&game.wait(1), length);
        reports(&raise(&mut game, "recall", Value::Null).0, length);
    }
}

fn reads_a_full_inventory(reader: &Gamemode) {
    let mut game = game(reader.clone());
    game.join("ann");
    let (data, length) =
        filled(&json!({"slot": 7, "id": "pick", "wear": 0.25, "mods": [{}]}), DATA_BYTES);
    for n in 0..60 {
        let item = format!("box-{n}");
        game.ok(json!({"op": "give", "player": "ann", "item": item, "quantity": 1, "data": data}));
        if n < 32 {
            game.ok(
                json!({"op": "equip", "player": "ann", "slot": item, "item": item, "data": data}),
            );
        }
    }
    reports(&game.ok(json!({"op": "event", "name": "carried", "player": "ann"})), 60 * length);
}

fn reads_a_full_report_and_its_grave(reader: &Gamemode) {
    let mut config = limits();
    config["death"] = json!({"keep": 0});
    config["limits"] = json!({"inventory_slots": 256});
    let mut game = Game::new(config, std::slice::from_ref(reader));
    game.join("ann");
    let (data, length) = filled(&json!({}), 4000);
    let stacks: Vec<_> =
        (0..256).map(|n| json!({"item": n.to_string(), "quantity": 1, "data": data})).collect();
    let death = json!({"op": "death", "player": "ann", "position": [0, 0, 0], "inventory": stacks});
    let grave = game.ok(death).one("grave")["grave"].clone();
    game.ok(json!({"op": "spawn", "player": "ann", "position": [0, 0, 0]}));
    game.ok(json!({"op": "confirm", "player": "ann"}));
    reports(&game.ok(json!({"op": "loot", "player": "ann", "grave": grave})), 256 * length);
}

fn reads_ten_thousand_players(reader: &Gamemode) {
    let mut game = game(reader.clone());
    (0..10_000).for_each(|n| drop(game.join(&n.to_string())));
    reports(&raise(&mut game, "all", Value::Null).0, 10_000);
}

#[test]
fn one_handler_can_respawn_ten_thousand_players() {
    let script = r#"function player_death(victim) victim:hold_respawn() end
      function game_event()
        local lives = bardo.players.all()
        for _, life in ipairs(lives) do
          assert(life:set_respawn{ delay_ms = 0 } and life:release_respawn())
          assert(life:spawn_now{ x = 1, y = 2, z = 3 })
        end
      end"#;
    let config = json!({"mod_limits": limits()["mod_limits"]});
    let mut game = Game::new(config, &[guests::lua("round", script)]);
    for player in (0..10_000).map(|n| n.to_string()) {
        game.join(&player);
        game.ok(json!({"op": "death", "player": player, "position": [0, 0, 0]}));
    }
    assert_eq!(raise(&mut game, "round", Value::Null).0.all("spawned").len(), 10_000);
}

fn reads_everything(language: &str, file: &str) {
    let parent = tempfile::tempdir().unwrap();
    let project = parent.path().join("reader");
    Run::of(bardo().arg("new").arg(&project).args(["--lang", language])).expect(0, &[]);
    let extension = file.rsplit('.').next().unwrap();
    fs::copy(repo(&format!("tests/e2e/honest_mods/reader.{extension}")), project.join(file))
        .unwrap();
    if let Ok(manifest) = fs::read_to_string(project.join("Cargo.toml")) {
        let manifest = manifest.replace("[dependencies]", "[dependencies]\nserde_json = \"1\"");
        fs::write(project.join("Cargo.toml"), manifest).unwrap();
    }
    Run::of(bardo().arg("build").arg(&project)).expect(0, &[]);
    let reader = guests::runtime().compile(&Package::read(&project).unwrap()).unwrap();
    assert_eq!(reader.warnings(), [""; 0]);

    reads_events(&reader, language);
    reads_storage_and_timers(&reader);
    reads_a_full_inventory(&reader);
    reads_a_full_report_and_its_grave(&reader);
    reads_ten_thousand_players(&reader);
}

#[test]
fn lua() {
    reads_everything("lua", "main.lua");
}

/// TypeScript has the same SDK and engine.
#[test]
fn js() {
    reads_everything("js", "main.js");
}

#[test]
fn python() {
    reads_everything("python", "main.py");
}

#[test]
fn rust() {
    reads_everything("rust", "src/lib.rs");
}

#[test]
fn c() {
    reads_everything("c", "main.c");
}

#[test]
fn go() {
    reads_everything("go", "main.go");
}
