//! What a gamemode gets for its `api` and its permissions, and no more.

use std::collections::BTreeMap;

use bardo_tests::{Game, guests::lua, repo};
use serde_json::{Value, json};

use super::{HEADER, world};

#[test]
fn a_script_of_1_0_keeps_its_own_names() {
    let script = "function message(text) print('own', text) end
      function team_change() end
      function player_death() message(bardo.publish) end
function team_changed() error('no handler') end";
    let (old, talker) =
        (lua("old", script), format!("{HEADER}function player_death() bardo.publish('x') end"));
    assert!(
        matches!(old.warnings(), [only] if only.contains("team_changed") && only.contains("api = "))
    );
    let mut game = Game::new(json!({}), &[old, lua("new", &talker)]);
    game.join("ann");
    assert!(
        game.ok(json!({"op": "set", "player": "ann", "team": "red"})).all("mod-fault").is_empty()
    );
    assert_eq!(game.kill("ann").log(), ["own\tnil"]);
}

#[test]
fn a_misplaced_key_and_a_handler_that_cannot_hear_are_warned_of() {
    for (script, words) in [
        ("--! api = '1.1'\n--! [settings]\n--! storage_version = 2", "above `[settings]`"),
        ("--! api = '1.1'\nfunction message() end", "`subscribes`"),
    ] {
        assert!(matches!(lua("m", script).warnings(), [only] if only.contains(words)), "{script}");
    }
    assert!(lua("m", &format!("{HEADER}function message() end")).warnings().is_empty());
}

#[test]
fn a_later_call_in_a_script_of_1_0_names_the_mend() {
    for call in ["victim:kill()", "bardo.items.graves()"] {
        let mut game =
            Game::new(json!({}), &[lua("m", &format!("function player_death(victim) {call} end"))]);
        game.join("ann");
        let message = game.kill("ann").one("mod-fault")["message"].to_string();
        assert!(message.contains("needs `api = "), "{message}");
    }
}

#[test]
fn a_handler_that_a_script_lacks_is_never_called() {
    let mut game = world(json!({}), &[("m", "function death_settled() end")]);
    game.ok(json!({"op": "set", "player": "ann", "team": "red"}));
    game.kill("ann");
    game.wait(60_000);
    game.respawn("ann");
    let called = json!(game.mod_info(0).handlers);
    assert_eq!(
        json!([called["death-settled"], called["team-changed"], called["choose-spawn"]]),
        json!([1, null, null])
    );
}

/// Each call of api.toml that needs a permission, as Lua makes it.
const CALLS: &str = r#"
local here, gem = { x = 0, y = 0, z = 0 }, { item = "gem" }
local items, storage, timers = bardo.items, bardo.storage, bardo.timers
function game_event(_, life)
  local denied = bardo.json.list()
  for name, call in pairs({
    ["respawn.set-respawn"] = { life.set_respawn, life },
    ["respawn.hold-respawn"] = { life.hold_respawn, life },
    ["respawn.release-respawn"] = { life.release_respawn, life },
    ["respawn.spawn-now"] = { life.spawn_now, life },
    ["respawn.eliminate"] = { life.eliminate, life },
    ["respawn.release-all"] = { bardo.release_all },
    ["players.all"] = { bardo.players.all },
    ["players.get"] = { life.info, life },
    ["players.find"] = { bardo.players.find, "ann" },
    ["players.killed-by"] = { life.killed_by, life },
    ["players.in-duel"] = { life.in_duel, life },
    ["players.set-team"] = { life.set_team, life },
    ["players.set-secret-team"] = { life.set_secret_team, life },
    ["combat.attackers"] = { life.attackers, life },
    ["combat.kill"] = { life.kill, life },
    ["items.carried"] = { life.carried, life },
    ["items.is-skulled"] = { life.is_skulled, life },
    ["items.set-skulled"] = { life.set_skulled, life, true },
    ["items.set-item-loss"] = { life.set_item_loss, life, { keep = 0 } },
    ["items.give"] = { life.give, life, gem },
    ["items.take"] = { life.take, life, gem },
    ["holders.transfer"] = { items.transfer, { from = life, to = life, stacks = { gem } } },
    ["holders.drop-pile"] = { items.drop_pile, { gem }, { position = here } },
    ["holders.graves"] = { items.graves },
    ["storage.get"] = { storage.get, "k" },
    ["storage.set"] = { storage.set, "k", 1 },
    ["storage.remove"] = { storage.remove, "k" },
    ["storage.keys"] = { storage.keys },
    ["storage.version"] = { storage.version },
    ["timers.set"] = { timers.set, "t", 1 },
    ["timers.cancel"] = { timers.cancel, "t" },
    ["timers.remaining-ms"] = { timers.remaining_ms, "t" },
    ["env.emit"] = { bardo.emit, "e" },
    ["env.emit-to-team"] = { bardo.emit_to_team, "t", "e" },
    ["messages.publish"] = { bardo.publish, "t" },
  }) do
    if select(2, call[1](table.unpack(call, 2))) == "denied" then table.insert(denied, name) end
  end
  table.sort(denied)
  print(bardo.json.encode(denied))
end"#;

/// The docs and the SDKs take each call's permission from api.toml, and the core has its own.
#[test]
fn each_call_needs_just_the_permission_that_is_documented() {
    let spec: Value =
        toml::from_str(&std::fs::read_to_string(repo("wit/api.toml")).unwrap()).unwrap();
    let mut by_permission = BTreeMap::<_, Vec<_>>::new();
    for (interface, calls) in spec["calls"].as_object().unwrap() {
        for (name, call) in calls.as_object().unwrap() {
            if let Some(permission) = call["permission"].as_str() {
                by_permission.entry(permission).or_default().push(format!("{interface}.{name}"));
            }
        }
    }
    let gamemode = lua("m", &format!("{HEADER}{CALLS}"));
    for (permission, calls) in &by_permission {
        let allow: Vec<_> = by_permission.keys().filter(|other| *other != permission).collect();
        let entry = json!({"name": "m", "allow": allow, "deny": [permission]});
        let mut game = Game::new(json!({"mods": [entry]}), std::slice::from_ref(&gamemode));
        game.join("ann");
        let output = game.ok(json!({"op": "event", "name": "x", "player": "ann"}));
        let mut calls = calls.clone();
        calls.sort();
        assert!(output.log().contains(&&*json!(calls).to_string()), "{permission}: {output:#?}");
    }
}

#[test]
fn the_dangerous_permissions_come_only_from_the_host() {
    let mut game = Game::new(json!({}), &[lua("m", &format!("{HEADER}{CALLS}"))]);
    game.join("ann");
    let output = game.ok(json!({"op": "event", "name": "x", "player": "ann"}));
    let denied = output.log().into_iter().find(|line| line.starts_with('[')).unwrap();
    for call in ["combat.kill", "holders.transfer", "holders.drop-pile", "respawn.eliminate"] {
        assert!(denied.contains(call), "{call}");
    }
}
