//! What a bridge to a real game needs beyond deaths and respawns.

use bardo_tests::{Game, guests::lua};
use serde_json::json;

#[test]
fn hello_tells_the_rules() {
    let config =
        json!({"inventories": "game", "bounds": {"max": [1, 2, 3]}, "limits": {"players": 9}});
    let hello = Game::new(config, &[]).ok(json!({"op": "hello"})).reply;
    assert_eq!((&hello["trigger"], &hello["inventories"]), (&json!("request"), &json!("game")));
    assert_eq!(hello["bounds"]["max"], json!([1.0, 2.0, 3.0]));
    assert_eq!(
        (&hello["limits"]["players"], &hello["limits"]["line_bytes"]),
        (&json!(9), &json!(1 << 20))
    );
}

#[test]
fn an_early_request_is_told_once_when_it_would_be_granted() {
    let mut game = Game::new(json!({}), &[]);
    game.join("a");
    game.kill("a");
    assert_eq!([game.respawn("a"), game.respawn("a")].map(|r| r["wait_ms"].clone()), [3000, 3000]);
    game.host = game.host.restart().unwrap();
    let waited = game.wait(60_000);
    let ready = waited.one("respawn-ready");
    assert_eq!((&ready["at"], &ready["to"], waited.events.len()), (&json!(3000), &json!("a"), 1));
    assert_eq!(game.respawn("a")["granted"], true);
}

#[test]
fn the_end_of_a_hold_is_told_under_either_trigger() {
    let script = "function player_death(victim) victim:hold_respawn() end
      function game_event(_, life) life:release_respawn() end";
    for preset in ["arena", "rpg"] {
        let mut game = Game::new(json!({"preset": preset}), &[lua("m", script)]);
        game.join("a");
        game.kill("a");
        assert_eq!(game.respawn("a")["blocked"], "hold");
        assert!(game.wait(5000).events.is_empty());
        game.ok(json!({"op": "event", "name": "go", "player": "a"})).one("respawn-ready");
        assert_eq!(game.respawn("a")["granted"], true);
    }
}

#[test]
fn a_visit_to_a_grave_needs_no_move_before_it() {
    let mut game = Game::new(json!({"preset": "rpg"}), &[]);
    game.join("a");
    game.ok(json!({"op": "death", "player": "a", "position": [90, 0, 0], "interior": 2,
        "inventory": [{"item": "ore", "quantity": 9}]}));
    game.wait(10_000);
    let visit = |op, x| json!({"op": op, "player": "a", "grave": "gravestone_1", "position": [x, 0, 0], "interior": 2});
    assert_eq!(game.send(visit("loot", 70)).reply["error"], "out-of-reach");
    assert_eq!(game.ok(visit("open", 85)).reply["items"][0]["quantity"], 6);
    let place = |game: &mut Game| {
        game.ok(json!({"op": "player", "player": "a"})).reply["position"][0].take()
    };
    assert_eq!(place(&mut game), 0.0);
    game.ok(visit("loot", 85));
    assert_eq!(place(&mut game), 85.0);
}

#[test]
fn one_command_takes_everyone_offline() {
    let script = "function player_leave(life) print(life:info().key) end";
    let mut game = Game::new(json!({"preset": "rpg"}), &[lua("m", script)]);
    ["a", "b", "c"].iter().for_each(|key| drop(game.join(key)));
    game.ok(json!({"op": "leave", "player": "b"}));
    let left = game.ok(json!({"op": "leave-all"}));
    assert_eq!((&left.reply["left"], left.log()), (&json!(2), vec!["a", "c"]));
    assert_eq!(game.ok(json!({"op": "leave-all"})).reply["left"], 0);
}

#[test]
fn a_placed_player_is_not_moved() {
    let script = "function player_join() return { x = 9, y = 9, z = 9 } end";
    let mut game = Game::new(json!({"preset": "rpg"}), &[lua("m", script)]);
    let join = |x| json!({"op": "join", "player": "a", "placed": true, "position": [x, 1, 2], "interior": 4});
    let joined = game.ok(join(20_000));
    let spawned = joined.one("spawned");
    assert_eq!((&spawned["placed"], &spawned["interior"]), (&json!(true), &json!(4)));
    assert_eq!((&spawned["position"], joined.log().len()), (&json!([10_000.0, 1.0, 2.0]), 1));
    game.ok(json!({"op": "leave", "player": "a"}));
    assert!(game.ok(join(5)).events.is_empty());
    assert_eq!(game.ok(json!({"op": "player", "player": "a"})).reply["position"][0], 5.0);
    assert!(game.join("b").one("spawned").get("placed").is_none());
}

#[test]
fn keyed_moves_give_way_in_the_retry_table_and_a_death_always_finds_room() {
    let mut game = Game::new(json!({"limits": {"retry_keys": 3}}), &[]);
    game.join("a");
    let give = |key| json!({"op": "give", "player": "a", "item": "ore", "quantity": 1, "key": key});
    game.ok(give("g1"));
    for step in 0..9 {
        game.ok(json!({"op": "move", "player": "a", "position": [step, 0, 0], "key": format!("m{step}")}));
    }
    ["g2", "g3", "g1"].iter().for_each(|key| drop(game.ok(give(key))));
    assert_eq!(game.send(give("g4")).reply["error"], "over-limit");
    let death = json!({"op": "death", "player": "a", "key": "d"});
    assert_eq!(
        [game.ok(death.clone()), game.ok(death)].map(|sent| sent.reply["committed"].clone()),
        [true, true]
    );
    assert_eq!(game.ok(json!({"op": "ledger"})).reply["items"]["ore"]["given"], 3);
}
