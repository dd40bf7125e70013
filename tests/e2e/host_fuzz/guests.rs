//! Two generated guests in one world. Whatever they call, the core's rules hold.

use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex},
};

use bardo::{Config, Gamemode, internal::Trace};
use bardo_tests::Game;
use rand::{RngExt, seq::IndexedRandom};
use rand_pcg::Pcg64Mcg;
use serde_json::{Value, json};

use super::{for_seeds, puppet::Puppets};

const PLAYERS: [&str; 3] = ["a", "b", "c"];

pub fn command(rng: &mut Pcg64Mcg, now: u64) -> Value {
    let [player, other] = [(); 2].map(|()| *PLAYERS.choose(rng).unwrap());
    let grave = format!("gravestone_{}", rng.random_range(1..5));
    let wait_ms = *[1, 50, 3000, 3000, 11_000].choose(rng).unwrap();
    let mut command = match rng.random_range(0..25) {
        0..4 => json!({"op": "join", "player": player}),
        4 => json!({"op": "leave", "player": player}),
        5..11 => json!({"op": "death", "player": player, "killer": other, "position": [0, 0, 0]}),
        11..14 => json!({"op": "respawn", "player": player}),
        14 => json!({"op": "spawn", "player": player}),
        15..18 => json!({"op": "give", "player": player, "item": "gold", "quantity": 9}),
        18 | 19 => json!({"op": "loot", "player": player, "grave": grave}),
        20 => json!({"op": "set", "player": player, "duel": rng.random_ratio(1, 3)}),
        21 => json!({"op": "reload", "mod": "first"}),
        22 => json!({"op": "hit", "player": player, "attacker": other, "damage": 1}),
        _ => json!({"op": "event", "name": "poke", "player": player}),
    };
    command["at"] = (now + if rng.random_ratio(1, 2) { wait_ms } else { 0 }).into();
    command
}

/// Returns every event.
fn play(gamemodes: &[Gamemode], mut rng: Pcg64Mcg) -> Vec<Value> {
    let allow = ["item-loss", "give-items", "take-items", "move-items", "kill", "eliminate"];
    let config = json!({
        "preset": if rng.random() { "rpg" } else { "arena" },
        "seed": rng.random::<u32>(),
        "mod_limits": {"fuel": 1_000_000, "timeout_ms": 60_000, "timers": 4, "storage_keys": 4,
            "faults_in_a_row": rng.random_range(2..30)},
        "limits": {"inventory_slots": rng.random_range(1..5)},
        "mods": [{"name": "first", "allow": allow}, {"name": "second", "allow": allow[..rng.random_range(0..=allow.len())]}],
    });
    let (mut game, mut events) = (Game::new(config, gamemodes), Vec::new());
    for _ in 0..80 {
        // `send` checks the ledger.
        let output = game.send(command(&mut rng, game.host.world().now()));
        assert_ne!(output.reply["error"], "internal", "{output:#?}");
        events.extend(output.events);
        if rng.random_ratio(1, 80) {
            // What is stored must load, whatever the guests wrote.
            game.host = game.host.restart().unwrap();
        }
    }
    check_lives(&events, game.host.world().config());
    everyone_comes_back(&mut game);
    events
}

fn check_lives(events: &[Value], config: &Config) {
    let (mut begun, mut ended) = (BTreeSet::new(), BTreeSet::new());
    for event in events {
        let life = event["life"].as_u64();
        if event["event"] == "spawned" {
            assert!(begun.insert(life), "{event}");
            let position = serde_json::from_value(event["position"].clone()).unwrap();
            assert!(config.bounds.contains(position), "{event}");
            assert!((0.0..360.0).contains(&event["heading"].as_f64().unwrap()), "{event}");
        } else if event["event"] == "died" {
            assert!(begun.contains(&life) && ended.insert(life), "{event}");
        }
    }
}

/// With the guests gone, no decision or hold of theirs outlasts the maximum delay.
fn everyone_comes_back(game: &mut Game) {
    for name in ["first", "second"] {
        game.ok(json!({"op": "unload", "mod": name}));
    }
    game.wait(3_600_000);
    for player in PLAYERS {
        game.join(player);
        game.respawn(player);
        let state = game.ok(json!({"op": "player", "player": player})).reply["state"].clone();
        assert!(state == "alive" || state == "respawning", "{player} is {state}");
    }
}

#[test]
fn generated_guests_break_no_rule() {
    let puppets = Puppets::new();
    let (functions, mut seen) = (Arc::new(Mutex::new(BTreeSet::new())), BTreeSet::new());
    // Held, so that the component is linked once.
    let mut held = None;
    for_seeds("guests", 30, |rng| {
        let gamemodes = ["first", "second"].map(|name| {
            let functions = functions.clone();
            puppets.generate(rng).named(name).traced(move |trace| {
                if let Trace::HostCall { function, .. } = trace {
                    functions.lock().unwrap().insert(function);
                }
            })
        });
        let plays_twice = rng.random_ratio(1, 4);
        let events = play(&gamemodes, rng.clone());
        if plays_twice {
            assert!(events == play(&gamemodes, rng.clone()), "two runs differ");
        }
        let label = |event: &Value| {
            ["event", "cause", "reason", "by_mod"]
                .map(|key| event[key].as_str().unwrap_or(""))
                .concat()
        };
        seen.extend(events.iter().map(label));
        held = Some(gamemodes);
    });
    // The calls get past the host's checks, and do not only bounce off them. Four that only
    // SDKs make leave no trace.
    assert!(functions.lock().unwrap().len() >= puppets.imports.len() - 4);
    for label in [
        "emitted",
        "team-changed",
        "skull-changed",
        "grave",
        "gravefirst",
        "diedfirst",
        "spawnedforced",
        "mod-faulttrap",
        "mod-faulterror",
    ] {
        assert!(seen.contains(label), "no {label} in {seen:?}");
    }
}
