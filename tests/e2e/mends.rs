//! `return-grave` and `move-grave`, whoever keeps the inventories.

use bardo_tests::Game;
use serde_json::{Value, json};

use crate::history::{each, history};

const GRAVE: &str = "gravestone_1";

fn stack(item: &str, quantity: u32) -> Value {
    json!({"item": item, "quantity": quantity})
}

/// `ada` lies dead far from the spawn, and has lost 7 gold and 2 ore. She has two slots.
fn after_a_death(inventories: &str) -> Game {
    let keys =
        json!({"preset": "rpg", "inventories": inventories, "limits": {"inventory_slots": 2}});
    let mut game = Game::new(keys, &[]);
    game.join("ada");
    game.ok(json!({"op": "set", "player": "ada", "skulled": true}));
    let inventory = [stack("gold", 7), stack("ore", 2)];
    game.ok(
        json!({"op": "death", "player": "ada", "position": [500, 0, 0], "inventory": inventory}),
    );
    game
}

fn give_back(game: &mut Game) -> Value {
    game.send(json!({"op": "return-grave", "grave": GRAVE})).reply
}

fn carried(game: &mut Game) -> Value {
    game.ok(json!({"op": "player", "player": "ada"})).reply["inventory"].take()
}

fn fates(game: &mut Game) -> Value {
    history(game, "ada")["deaths"][0]["fates"].take()
}

#[test]
fn a_grave_out_of_reach_is_returned_once_and_the_audit_says_by_whom() {
    let mut game = after_a_death("bardo");
    game.wait(10_000);
    let loot = json!({"op": "loot", "player": "ada", "grave": GRAVE});
    assert_eq!(game.send(loot).reply["error"], "out-of-reach");
    let owned = |game: &mut Game, owner| {
        each(&game.ok(json!({"op": "graves", "owner": owner})).reply["graves"], "grave")
    };
    assert_eq!((owned(&mut game, "ada"), owned(&mut game, "ad")), (json!([GRAVE]), json!([])));

    let mend =
        json!({"op": "return-grave", "grave": GRAVE, "by": "sam", "reason": "lava", "key": "k"});
    let done = game.ok(mend.clone());
    let audit = done.one("audit");
    assert_eq!([&audit["name"], &audit["by"], &audit["player"]], ["grave-returned", "sam", "ada"]);
    assert!(!audit.to_string().contains("gold"), "viewers read this: {audit}");
    done.one("grave-removed");
    let again = game.ok(mend);
    assert!(again.events.is_empty() && again.reply == done.reply);
    assert_eq!(give_back(&mut game)["error"], "unknown-grave");
    assert_eq!(carried(&mut game), json!([stack("gold", 7), stack("ore", 2)]));
    let fate = json!({"what": "returned", "at": 10_000, "grave": GRAVE, "by": "sam",
                      "reason": "lava", "items": {"gold": 7, "ore": 2}});
    assert_eq!(fates(&mut game), json!([fate]));
}

#[test]
fn the_dead_and_the_offline_get_theirs_when_they_come_back() {
    let mut game = after_a_death("bardo");
    game.ok(json!({"op": "leave", "player": "ada"}));
    assert_eq!(give_back(&mut game)["ok"], true);
    game.join("ada");
    game.wait(10_000);
    assert_eq!(carried(&mut game), json!([stack("gold", 7), stack("ore", 2)]));
}

#[test]
fn what_does_not_fit_waits_at_the_owners_feet_and_does_not_expire() {
    let mut game = after_a_death("bardo");
    game.wait(10_000);
    game.ok(json!({"op": "give", "player": "ada", "item": "stick", "quantity": 1}));
    // By now it is a pile that anyone may loot.
    game.wait(20 * 60_000);
    let done = give_back(&mut game);
    assert_eq!(done["returned"], json!([stack("gold", 7)]));
    let left = &done["left"];
    assert_eq!(
        json!([left["kind"], left["position"], left["count"], left["expires_at"]]),
        json!(["grave", [0.0, 0.0, 0.0], 1, null])
    );
    assert_eq!(give_back(&mut game)["error"], "inventory-full");
    game.wait(600 * 60_000);
    game.ok(json!({"op": "take", "player": "ada", "item": "stick", "quantity": 1}));
    game.ok(json!({"op": "loot", "player": "ada", "grave": GRAVE}));
    assert_eq!(carried(&mut game), json!([stack("gold", 7), stack("ore", 2)]));
}

#[test]
fn a_game_with_its_own_inventories_gets_an_order_and_hands_back_what_is_short() {
    let mut game = after_a_death("game");
    assert_eq!(give_back(&mut game)["error"], "not-saved");
    assert_eq!(history(&mut game, "ada")["deaths"][0]["pending"], true);
    game.ok(json!({"op": "saved", "player": "ada", "order": 1}));
    game.wait(10_000);
    let done = game.ok(json!({"op": "return-grave", "grave": GRAVE}));
    let order = done.one("item-order");
    assert_eq!(
        json!([order["cause"], order["order"], order["add"]]),
        json!(["return", done.reply["order"], [stack("gold", 7), stack("ore", 2)]])
    );
    assert_eq!(give_back(&mut game)["error"], "unknown-grave");

    let short = json!([{"order": 2, "stacks": [stack("ore", 2)]}]);
    let saved = game.ok(json!({"op": "saved", "player": "ada", "order": 2, "short": short}));
    let rest = saved.one("grave");
    assert_eq!(json!([rest["position"], rest["expires_at"]]), json!([[0.0, 0.0, 0.0], null]));
    let inside = game.ok(json!({"op": "grave", "grave": rest["grave"]})).reply["items"].take();
    assert_eq!(inside, json!([stack("ore", 2)]));
    assert_eq!(each(&fates(&mut game), "what"), json!(["returned", "no-room"]));
}

#[test]
fn a_grave_is_moved_to_a_place_or_to_its_living_owner() {
    for inventories in ["bardo", "game"] {
        let mut game = after_a_death(inventories);
        let to =
            |position: Value| json!({"op": "move-grave", "grave": GRAVE, "position": position});
        for nowhere in [Value::Null, json!([1e30, 0, 0]), json!([null, 0, 0])] {
            assert_eq!(game.send(to(nowhere)).reply["error"], "invalid-point");
        }
        let moved = game.ok(to(json!([90, 0, 0])));
        assert_eq!(moved.one("grave")["position"], json!([90.0, 0.0, 0.0]));
        assert_eq!(moved.one("audit")["by"], "the game");
        assert!(game.ok(to(json!([90, 0, 0]))).events.is_empty());
        game.send(json!({"op": "saved", "player": "ada", "order": 1}));
        game.wait(10_000);
        game.ok(to(Value::Null));
        game.ok(json!({"op": "loot", "player": "ada", "grave": GRAVE}));
        assert_eq!(each(&fates(&mut game), "what"), json!(["moved", "moved", "looted"]));
    }
}
