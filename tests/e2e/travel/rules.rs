//! What travels with a player, what stays, and who is turned away.

use bardo::Courier;
use bardo_tests::{Game, guests::lua};
use serde_json::{Value, json};

use super::{about, ada, drive, give, gold, keyed, rpg, send, trip, with_ada};

fn account(game: &mut Game, item: &str) -> Value {
    game.ok(json!({"op": "ledger"})).reply["items"][item].take()
}

const DOORMAN: &str = "
function player_join(player, returning) print('join ' .. tostring(returning)) end
function player_leave(player) print('leave') player:give{ item = 'ticket', quantity = 1 } end";

fn with_doorman(preset: &str) -> Game {
    let config = json!({"preset": preset, "mods": [{"name": "m", "allow": ["give-items"]}]});
    Game::new(config, &[lua("m", DOORMAN)])
}

#[test]
fn a_player_arrives_with_their_items_and_facts_and_starts_a_new_life() {
    let (mut here, mut there) = (rpg(), Game::new(json!({}), &[]));
    here.ok(json!({"op": "join", "player": "ada", "name": "Ada L", "team": "red"}));
    let stack = |n| json!({"item": "gold", "quantity": n, "data": {"mint": "a\u{0}b"}});
    let (inventory, equipment) =
        (json!([stack(2), stack(5)]), json!({"hand": {"item": "axe", "quantity": 1}}));
    here.ok(json!({"op": "set-items", "player": "ada", "revision": 0, "inventory": inventory, "equipment": equipment}));
    here.ok(json!({"op": "set", "player": "ada", "skulled": true, "prayer": 9}));

    let sent = trip(&mut here, Some(&mut there)).ok();
    assert_eq!(sent.reply["to"], "there");
    assert_eq!(sent.one("player-sent")["destination"], "there");
    assert_eq!(sent.one("player-arrived")["from"], "here");
    assert_eq!(ada(&mut here), "unknown-player");
    let books = |given, sent, received, held| {
        let mut all = json!({"given": given, "taken": 0, "destroyed": 0, "held": held, "sent": sent, "received": received});
        all.as_object_mut()
            .unwrap()
            .retain(|k, v| *v != 0 || !["sent", "received"].contains(&&**k));
        all
    };
    assert_eq!(account(&mut here, "gold"), books(7, 7, 0, 0));
    assert_eq!(account(&mut there, "gold"), books(0, 0, 7, 7));

    // A world that forgets leavers still keeps her until she has joined, and does not warn of it.
    there.host = there.host.restart().unwrap();
    let joined = there.ok(json!({"op": "join", "player": "ada", "position": [4, 5, 6]}));
    assert!(joined.log().is_empty() && joined.reply["state"] == "alive");
    assert_eq!(joined.one("spawned")["position"], json!([4.0, 5.0, 6.0]));
    assert_eq!(joined.one("items-changed")["inventory"], inventory);
    let info = there.ok(about("player", "ada")).reply;
    assert_eq!((&info["equipment"], &info["name"]), (&equipment, &json!("Ada L")));
    assert_eq!(json!([info["skulled"], info["prayer"], info["team"]]), json!([true, 9, null]));

    trip(&mut there, Some(&mut here)).ok();
    assert_eq!((ada(&mut here), ada(&mut there)), (inventory, json!("unknown-player")));
    // A snapshot from before she left must not pass for a fresh one.
    let stale = json!({"op": "set-items", "player": "ada", "revision": 1, "inventory": [], "equipment": {}});
    assert_eq!(here.send(stale).reply["error"], "stale-revision");
    let journeys = here.ok(about("history", "ada")).reply["journeys"].take();
    assert_eq!(json!([journeys[0]["what"], journeys[1]["what"]]), json!(["arrived", "sent"]));
    assert_eq!(journeys[1]["items"], json!({"axe": 1, "gold": 7}));
}

#[test]
fn mods_hear_a_leave_and_then_a_newcomer() {
    let (mut here, mut there) = (with_ada(with_doorman("arena")), with_doorman("rpg"));
    assert_eq!(trip(&mut here, Some(&mut there)).ok().log(), ["leave"]);
    assert_eq!(there.join("ada").log(), ["join false"]);
    assert_eq!(ada(&mut there)[1]["item"], "ticket");
    assert_eq!(trip(&mut there, None).log(), ["leave", "join true"]);
}

#[test]
fn nobody_takes_a_travellers_place() {
    let mut here = with_ada(Game::new(json!({"limits": {"players": 1}}), &[]));
    for (command, error) in [
        (send("ada", "there"), "in-transit"),
        (send("ada", "there"), "in-transit"),
        (send("ada", "elsewhere"), "unknown-player"),
        (give("ada", "gold", 1), "unknown-player"),
        (keyed(about("join", "ada"), "again"), "in-transit"),
        (about("join", "bo"), "over-limit"),
    ] {
        assert_eq!(here.send(command).reply["error"], error);
    }
    assert_eq!(here.ok(about("history", "ada")).reply["journeys"][0]["what"], "in-transit");
    // She disconnects on the way, so she comes back offline.
    here.ok(about("leave", "ada"));
    here.host = here.host.restart().unwrap();
    drive(&mut Courier::new("here", "there"), &mut here, None, 20);
    assert_eq!(here.ok(about("player", "ada")).reply["online"], false);
    here.ok(keyed(about("join", "ada"), "again"));
    assert_eq!(ada(&mut here), gold(7));
}

#[test]
fn a_player_who_is_turned_away_is_back_as_they_were() {
    let online = || with_ada(rpg());
    let world = |config: Value| Game::new(config, &[]);
    let mut crowded = world(json!({"limits": {"players": 1}}));
    crowded.join("bo");
    for (mut there, error) in [
        (None, "unknown-world"),
        (Some(online()), "player-exists"),
        (Some(crowded), "over-limit"),
        (Some(world(json!({"inventories": "game"}))), "wrong-mode"),
        (Some(world(json!({"limits": {"inventory_slots": 1}}))), "inventory-full"),
        (Some(world(json!({"limits": {"data_bytes": 8}}))), "over-limit"),
        (Some(world(json!({"limits": {"item_ids": 1}}))), "over-limit"),
    ] {
        let mut here = online();
        here.ok(json!({"op": "give", "player": "ada", "item": "map", "quantity": 1, "data": "of the whole world"}));
        let seen = |game: &mut Game| {
            let mut info = game.send(about("player", "ada")).reply;
            info["revision"].take();
            info
        };
        let before = (seen(&mut here), there.as_mut().map(seen));
        let refused = trip(&mut here, there.as_mut());
        assert_eq!(refused.reply["error"], error, "{refused:#?}");
        assert_eq!(refused.one("send-failed")["back"], true);
        assert_eq!((seen(&mut here), there.as_mut().map(seen)), before);
        assert!(here.host.is_balanced());
    }
}

#[test]
fn items_join_those_of_a_kept_player_and_fit_the_new_limits() {
    let config = json!({"preset": "rpg", "items": {"gold": {"max_stack": 5}}});
    let (mut here, mut there) = (with_ada(rpg()), Game::new(config, &[]));
    there.join("ada");
    for (game, item) in [(&mut here, "axe"), (&mut there, "bow")] {
        game.ok(give("ada", item, 1));
        game.ok(json!({"op": "equip", "player": "ada", "slot": "hand", "item": item}));
    }
    there.ok(about("leave", "ada"));
    trip(&mut here, Some(&mut there)).ok();
    let stack = |item, quantity| json!({"item": item, "quantity": quantity});
    assert_eq!(ada(&mut there), json!([stack("gold", 5), stack("gold", 2), stack("axe", 1)]));
    assert_eq!(there.ok(about("player", "ada")).reply["equipment"]["hand"], stack("bow", 1));
}

#[test]
fn too_much_for_one_line_stays() {
    let mut here = with_ada(Game::new(json!({"limits": {"inventory_slots": 40}}), &[]));
    for n in 0..35 {
        let data = "x".repeat(32_000);
        here.ok(json!({"op": "give", "player": "ada", "item": n, "quantity": 1, "data": data}));
    }
    assert_eq!(trip(&mut here, Some(&mut rpg())).reply["error"], "over-limit");
    assert_eq!(ada(&mut here).as_array().unwrap().len(), 36);
}

#[test]
fn the_dead_stay_and_a_grave_waits_for_its_owner() {
    let (mut here, mut there) = (with_ada(rpg()), rpg());
    here.kill("ada");
    assert_eq!(here.send(send("ada", "there")).reply["error"], "player-dead");
    here.ok(about("spawn", "ada"));
    here.ok(json!({"op": "set", "player": "ada", "duel": true}));
    assert_eq!(here.send(send("ada", "there")).reply["error"], "in-duel");
    here.ok(json!({"op": "set", "player": "ada", "duel": false}));
    trip(&mut here, Some(&mut there)).ok();
    assert_eq!(ada(&mut there), gold(3));
    trip(&mut there, Some(&mut here)).ok();
    here.join("ada");
    here.ok(json!({"op": "loot", "player": "ada", "grave": "gravestone_1"}));
    assert_eq!(ada(&mut here), gold(7));
}

#[test]
fn orders_are_settled_first() {
    let world = || Game::new(json!({"preset": "rpg", "inventories": "game"}), &[]);
    let (mut here, mut there) = (with_ada(world()), world());
    assert_eq!(here.send(send("ada", "there")).reply["error"], "not-saved");
    here.ok(json!({"op": "saved", "player": "ada", "order": 1}));
    assert_eq!(trip(&mut here, None).reply["error"], "unknown-world");
    assert_eq!(ada(&mut here), gold(7));
    trip(&mut here, Some(&mut there)).ok();
    assert_eq!(there.join("ada").reply["state"], "alive");
    assert_eq!((ada(&mut there), account(&mut there, "gold")), (json!([]), Value::Null));
}

#[test]
fn the_history_of_journeys_is_bounded() {
    let mut here = with_ada(Game::new(json!({"limits": {"deaths_per_player": 2}}), &[]));
    (0..5).for_each(|_| drop(trip(&mut here, None)));
    let journeys = here.ok(about("history", "ada")).reply["journeys"].take();
    assert_eq!(json!([journeys[0]["at"], journeys[1]["at"], journeys[2]]), json!([4, 3, null]));
}
