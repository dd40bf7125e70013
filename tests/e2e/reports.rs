//! A death's report as real games write it: nothing is lost, and what is set aside is named.

use bardo::{Command, Op};
use bardo_tests::{Game, Output};
use serde_json::{Value, json};

fn world(mut config: Value) -> Game {
    (config["preset"], config["death"]) = (json!("rpg"), json!({"keep": 0}));
    let mut game = Game::new(config, &[]);
    game.join("a");
    game
}

fn die(game: &mut Game, mut report: Value) -> Output {
    (report["op"], report["player"]) = (json!("death"), json!("a"));
    report.as_object_mut().unwrap().entry("position").or_insert(json!([0, 0, 0]));
    game.ok(report)
}

fn things(count: usize) -> Vec<Value> {
    (0..count).map(|n| json!({"item": format!("thing{n}"), "quantity": 1})).collect()
}

fn grave(game: &mut Game) -> Value {
    game.wait(10_000);
    game.ok(json!({"op": "open", "player": "a", "grave": "gravestone_1"})).reply["items"].take()
}

#[test]
fn real_items_fit_by_default() {
    let (mut game, mut inventory) = (world(json!({})), things(150));
    inventory[7]["data"] = json!({"pages": "é".repeat(16_000)});
    let death = die(&mut game, json!({"inventory": inventory}));
    assert!(death.log().is_empty() && death.reply.get("left_out").is_none());
    assert_eq!(grave(&mut game), json!(inventory));
}

#[test]
fn what_does_not_fit_is_named_in_the_reply_and_the_audit() {
    let mut inventory = things(260);
    inventory[0]["data"] = json!("x".repeat(40_000));
    inventory[1]["count"] = json!(2);
    let mut game = world(json!({}));
    let death = die(&mut game, json!({"inventory": inventory}));
    let left_out = death.reply["left_out"].as_array().unwrap();
    let expected = [(0, "data_bytes"), (1, "`count`"), (258, "256 stacks"), (259, "256 stacks")];
    assert_eq!(left_out.len(), expected.len());
    for (named, (index, mend)) in left_out.iter().zip(expected) {
        assert_eq!(named["place"], format!("inventory.{index}"));
        assert_eq!(named["item"], format!("thing{index}"));
        assert!(named["reason"].as_str().unwrap().contains(mend), "{named}");
        assert!(
            death.one("audit")["message"].as_str().unwrap().contains(&format!("`thing{index}`"))
        );
    }
    assert_eq!(grave(&mut game), json!(inventory[2..258]));

    let mut game = world(json!({"limits": {"item_ids": 2}}));
    assert_eq!(
        die(&mut game, json!({"inventory": things(3)})).reply["left_out"][0]["item"],
        "thing2"
    );
    assert_eq!(grave(&mut game), json!(things(2)));
}

#[test]
fn stacks_keep_their_slots_through_a_grave_unless_the_slot_is_taken() {
    let stack = |item, slot| json!({"item": item, "quantity": 2, "slot": slot});
    let inventory = json!([stack("ore", "1"), stack("ore", "2"), stack("gem", "3")]);
    let mut game = world(json!({}));
    die(&mut game, json!({"inventory": inventory}));
    assert_eq!(grave(&mut game), inventory);
    let revision = game.ok(json!({"op": "player", "player": "a"})).reply["revision"].take();
    game.ok(json!({"op": "set-items", "player": "a", "revision": revision,
        "inventory": [stack("axe", "3")], "equipment": {}}));
    let looted = game.ok(json!({"op": "loot", "player": "a", "grave": "gravestone_1"}));
    assert_eq!(
        looted.one("items-changed")["inventory"],
        json!([stack("axe", "3"), stack("ore", "1"), stack("ore", "2"), {"item": "gem", "quantity": 2}])
    );
}

#[test]
fn numbers_are_names_and_empty_data_is_none() {
    let mut game = world(json!({}));
    game.ok(json!({"op": "join", "player": 76561198000000001_u64}));
    for data in [json!(null), json!({}), json!([]), json!("")] {
        game.ok(json!({"op": "give", "player": 76561198000000001_u64, "item": 35, "quantity": 1, "data": data}));
    }
    game.ok(json!({"op": "take", "player": "76561198000000001", "item": "35", "quantity": 4}));
    die(&mut game, json!({"inventory": [{"item": 276.0, "quantity": 1, "slot": 0, "data": {}}]}));
    assert_eq!(grave(&mut game), json!([{"item": "276", "quantity": 1, "slot": "0"}]));
}

#[test]
fn a_report_that_crossed_a_loot_stands_on_bardos_own_copy() {
    let mut game = world(json!({}));
    die(&mut game, json!({"inventory": [{"item": "gold", "quantity": 10}]}));
    game.wait(10_000);
    let seen = game.ok(json!({"op": "player", "player": "a"})).reply["revision"].take();
    game.ok(json!({"op": "loot", "player": "a", "grave": "gravestone_1"}));
    let inventory = json!([{"item": "gold", "quantity": 1}, {"item": "pearl", "quantity": 2}]);
    let death = die(&mut game, json!({"revision": seen, "inventory": inventory}));
    assert_eq!(
        (&death.reply["committed"], &death.reply["stale_revision"]),
        (&json!(true), &json!(true))
    );
    assert_eq!(death.reply["left_out"].as_array().unwrap().len(), 1);
    assert_eq!(death.reply["left_out"][0]["item"], "pearl");
    assert_eq!(game.ok(json!({"op": "ledger"})).reply["items"]["gold"]["held"], 10);
}

#[test]
fn broken_text_costs_no_death() {
    for (raw, name) in [
        (&br"Ace \ud83d"[..], "Ace \u{fffd}"),
        (br"\ude00\ud83d\ud83d\ude00", "\u{fffd}\u{fffd}😀"),
        (b"\\\\ud83d \xf0\x9f", "\\ud83d \u{fffd}"),
    ] {
        let line = [br#"{"op": "death", "player": "a", "killed_by": ""#, raw, br#""}"#].concat();
        let Op::Death(death) = Command::parse(line).unwrap().op else { panic!() };
        assert_eq!(death.killed_by.unwrap(), name);
    }
}

#[test]
fn a_line_that_is_no_json_still_gets_its_id_back() {
    let flood = format!(r#"{{"id": 7, "op": "event", "data": "{}"}}"#, "x".repeat(2 << 20));
    for (line, id) in [
        (r#"{"op": "move", "position": [NaN, 0, 0], "id": 7}"#, Some("7")),
        (r#"{"data": {"id": 1}, "name": "\"id\": 2", "id": "b", "op": "#, Some(r#""b""#)),
        (&flood, Some("7")),
        (r#"{"op": "tick", "id": 12"#, None),
    ] {
        assert_eq!(Command::parse(line).unwrap_err().id.as_ref().map(|id| id.as_str()), id);
    }
}

#[test]
fn a_clamped_position_and_an_unreadable_interior_say_what_to_set() {
    let mut game = world(json!({}));
    let mut go =
        |x, y| game.ok(json!({"op": "move", "player": "a", "position": [x, y, 0]})).log().len();
    assert_eq!([go(0, -60), go(5, -70), go(5, 0), go(5, -60)], [1, 0, 0, 1]);

    let report = json!({"op": "death", "player": "a", "position": [1, 2000, 30], "interior": -1});
    let recorded = json!(Command::from_value(report).unwrap());
    let death = game.ok(recorded);
    assert!(death.log()[0].contains("`bounds.min`") && death.log()[0].contains(r#"`up = "z"`"#));
    assert!(death.log()[1].contains("interior -1"), "{:?}", death.log());
}

#[test]
fn a_game_whose_up_axis_is_z_has_its_bounds_and_zones_on_x_and_y() {
    let zones = json!([{"kind": "wilderness", "min": [0, 1000], "max": [10, 3000]}]);
    let mut game = world(json!({"up": "Z", "zones": zones}));
    let death = die(&mut game, json!({"position": [1, 2000, 30], "inventory": things(1)}));
    assert!(death.log().is_empty());
    assert_eq!(death.one("grave")["kind"], "pile");
    assert_eq!(death.one("grave")["position"], json!([1.0, 2000.0, 30.0]));
}
