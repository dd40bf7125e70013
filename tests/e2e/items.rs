//! What players carry, and what a death costs them.

use bardo::Gamemode;
use bardo_tests::{Game, guests::*};
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};

const MAX: u64 = 2_147_483_647;

/// An RPG world with players `a` and `b`, a wilderness with a sanctuary in it, and trusted mods.
pub fn world(gamemodes: &[Gamemode]) -> Game {
    let allow = ["item-loss", "give-items", "take-items"];
    let config = json!({
        "preset": "rpg",
        "items": {"scimitar": {"value": 15000, "max_stack": 1}, "lobster": {"value": 150, "max_stack": 20},
            "bones": {"value": 3000}, "gem": {"value": i64::MAX}},
        "zones": [{"kind": "wilderness", "min": [1000, 1000], "max": [2000, 2000]},
            {"kind": "none", "min": [1500, 1500], "max": [1600, 1600]}],
        "graves": {"tiers": {"marble": 3_600_000}},
        "mods": gamemodes.iter().map(|g| json!({"name": g.name(), "allow": allow})).collect::<Vec<_>>(),
    });
    let mut game = Game::new(config, gamemodes);
    game.join("a");
    game.join("b");
    game
}

pub fn give(game: &mut Game, player: &str, item: &str, quantity: u64) {
    game.ok(json!({"op": "give", "player": player, "item": item, "quantity": quantity}));
}

pub fn look(game: &mut Game, player: &str) -> Value {
    game.ok(json!({"op": "player", "player": player})).reply
}

pub fn stacks(list: &[(&str, u64)]) -> Value {
    list.iter().map(|(item, quantity)| json!({"item": item, "quantity": quantity})).collect()
}

fn adventurer(gamemodes: &[Gamemode]) -> Game {
    let mut game = world(gamemodes);
    for (item, quantity) in [("scimitar", 1), ("lobster", 20), ("bones", 5)] {
        give(&mut game, "a", item, quantity);
    }
    game.ok(json!({"op": "equip", "player": "a", "slot": "hand", "item": "scimitar"}));
    game
}

#[test]
fn the_zone_the_skull_and_protect_item_decide_what_is_kept() {
    let (wild, protect) = ([1200, 0, 1200], json!({"protect_item": true, "prayer": 1}));
    for (position, facts, kept, kind) in [
        ([0, 0, 0], json!({}), &[("bones", 2), ("scimitar", 1)][..], "grave"),
        ([0, 0, 0], protect.clone(), &[("bones", 3), ("scimitar", 1)], "grave"),
        ([0, 0, 0], json!({"protect_item": true}), &[("bones", 2), ("scimitar", 1)], "grave"),
        ([0, 0, 0], json!({"skulled": true}), &[], "grave"),
        (
            [0, 0, 0],
            json!({"skulled": true, "protect_item": true, "prayer": 9}),
            &[("scimitar", 1)],
            "grave",
        ),
        (wild, json!({}), &[], "pile"),
        (wild, protect, &[("scimitar", 1)], "pile"),
    ] {
        let mut game = adventurer(&[]);
        let mut set = facts.clone();
        (set["op"], set["player"]) = (json!("set"), json!("a"));
        game.ok(set);
        let death = game.ok(json!({"op": "death", "player": "a", "position": position}));
        assert_eq!(death.one("grave")["kind"], kind);
        assert_eq!(death.one("items-changed")["inventory"], json!([]));
        assert_eq!(
            game.ok(json!({"op": "locks"})).reply["locks"][0]["kept"],
            stacks(kept),
            "{facts}"
        );
        game.wait(10_000);
        let after = look(&mut game, "a");
        assert_eq!((&after["inventory"], &after["equipment"]), (&stacks(kept), &json!({})));
        assert_eq!(
            [&after["skulled"], &after["protect_item"], &after["prayer"]],
            [&json!(false), &json!(false), &json!(0)]
        );
    }
}

#[test]
fn when_nothing_is_lost_nothing_moves() {
    for (position, duel) in [([1550, 0, 1550], false), ([1200, 0, 1200], true)] {
        let mut game = adventurer(&[]);
        let before = look(&mut game, "a");
        game.ok(json!({"op": "set", "player": "a", "duel": duel}));
        assert!(
            game.ok(json!({"op": "death", "player": "a", "position": position}))
                .all("grave")
                .is_empty()
        );
        let after = look(&mut game, "a");
        assert_eq!(
            (&after["inventory"], &after["equipment"]),
            (&before["inventory"], &before["equipment"])
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(300) })]

    #[test]
    fn keep_n_agrees_with_a_model_that_goes_unit_by_unit(
        values in prop::collection::vec(prop_oneof![0..3u64, 0..100_000u64], 6),
        carried in prop::collection::vec((0..7usize, 1..6u32, any::<bool>()), 0..12),
        keep in 0..12usize,
    ) {
        // Each stack has its own data, so that a tie between two of one item can be seen.
        let stack = |n: usize| json!({"item": format!("i{}", carried[n].0), "quantity": carried[n].1, "data": n});
        let (worn, held): (Vec<_>, Vec<_>) = (0..carried.len()).partition(|&n| carried[n].2);
        let mut units: Vec<_> = held.iter().chain(&worn).flat_map(|&n| vec![n; carried[n].1 as usize]).collect();
        let mut expected = vec![0; carried.len()];
        for _ in 0..keep.min(units.len()) {
            let value = |unit: usize| values.get(carried[units[unit]].0).copied().unwrap_or(0);
            let best = (1..units.len()).fold(0, |best, unit| if value(unit) > value(best) { unit } else { best });
            expected[units.remove(best)] += 1;
        }

        let items: Value = values.iter().enumerate().map(|(n, v)| (format!("i{n}"), json!({"value": v}))).collect();
        let mut game = Game::new(json!({"preset": "rpg", "items": items, "death": {"keep": keep}}), &[]);
        game.join("a");
        let inventory: Value = held.iter().map(|&n| stack(n)).collect();
        let equipment: Value = worn.iter().map(|&n| (format!("slot-{n:02}"), stack(n))).collect();
        game.ok(json!({"op": "death", "player": "a", "inventory": inventory, "equipment": equipment}));
        game.wait(10_000);
        let (after, mut actual) = (look(&mut game, "a"), vec![0; carried.len()]);
        for stack in after["inventory"].as_array().unwrap().iter().chain(after["equipment"].as_object().unwrap().values()) {
            actual[stack["data"].as_u64().unwrap() as usize] += stack["quantity"].as_u64().unwrap();
        }
        prop_assert_eq!(actual, expected);
    }
}

#[test]
fn giving_and_taking_are_all_or_nothing_and_respect_data() {
    let mut game = world(&[]);
    let mut error = |command: Value| game.send(command).reply["error"].clone();
    let op = |op: &str, item: &str, quantity: u64, data: Value| json!({"op": op, "player": "a", "item": item, "quantity": quantity, "data": data});
    assert_eq!(error(op("give", "scimitar", 29, json!(null))), "inventory-full");
    assert_eq!(error(op("give", "scimitar", MAX, json!(null))), "inventory-full");
    assert_eq!(error(op("give", "bones", 0, json!(null))), "invalid-item");
    assert_eq!(error(op("give", "bones", MAX + 1, json!(null))), "invalid-item");
    assert_eq!(error(op("give", "bones", 1, json!("x".repeat(33_000)))), "over-limit");
    for data in [json!({"wear": 2, "by": "é"}), json!({"by": "é", "wear": 2.0}), json!(null)] {
        assert_eq!(error(op("give", "bones", 2, data)), json!(null));
    }
    assert_eq!(error(op("take", "bones", 3, json!(null))), "not-enough-items");
    assert_eq!(error(op("take", "bones", 2, json!(null))), json!(null));
    assert_eq!(
        look(&mut game, "a")["inventory"],
        json!([{"item": "bones", "quantity": 4, "data": {"by": "é", "wear": 2}}])
    );
}

#[test]
fn equipping_swaps_even_with_a_full_inventory() {
    let mut game = adventurer(&[]);
    give(&mut game, "a", "scimitar", 26);
    assert_eq!(
        game.send(json!({"op": "unequip", "player": "a", "slot": "hand"})).reply["error"],
        "inventory-full"
    );
    let swapped = game.ok(json!({"op": "equip", "player": "a", "slot": "hand", "item": "bones"}));
    assert_eq!(
        swapped.one("items-changed")["equipment"],
        json!({"hand": {"item": "bones", "quantity": 5}})
    );
    assert_eq!(swapped.one("items-changed")["inventory"].as_array().unwrap().len(), 28);
}

#[test]
fn a_dead_players_items_are_frozen_and_gifts_wait_or_overflow_to_a_grave() {
    let mut game = adventurer(&[]);
    game.kill("a");
    for command in [
        json!({"op": "take", "player": "a", "item": "bones", "quantity": 1}),
        json!({"op": "equip", "player": "a", "slot": "hand", "item": "bones"}),
        json!({"op": "set-items", "player": "a", "revision": look(&mut game, "a")["revision"], "inventory": null, "equipment": null}),
    ] {
        assert_eq!(game.send(command).reply["error"], "player-dead");
    }
    give(&mut game, "a", "scimitar", 28);
    assert_eq!(look(&mut game, "a")["inventory"], json!([]));
    game.wait(10_000);
    assert_eq!(look(&mut game, "a")["inventory"].as_array().unwrap().len(), 28);
    let overflow = game.ok(json!({"op": "open", "player": "a", "grave": "gravestone_2"}));
    assert_eq!(overflow.reply["items"], stacks(&[("scimitar", 1), ("scimitar", 1)]));
}

#[test]
fn a_set_items_from_before_a_death_or_a_loot_is_refused() {
    let mut game = world(&[]);
    let set = |revision: &Value, coins: u64| json!({"op": "set-items", "player": "a", "revision": revision, "inventory": stacks(&[("coins", coins)]), "equipment": []});
    let first = game.ok(set(&json!(0), 10)).reply["revision"].clone();
    let before_death = game.ok(set(&first, 8)).reply["revision"].clone();
    game.kill("a");
    game.wait(10_000);
    assert_eq!(game.send(set(&before_death, 8)).reply["error"], "stale-revision");
    let before_loot = look(&mut game, "a")["revision"].clone();
    game.ok(json!({"op": "loot", "player": "a", "grave": "gravestone_1"}));
    assert_eq!(game.send(set(&before_loot, 3)).reply["error"], "stale-revision");
    assert_eq!(
        game.ok(json!({"op": "ledger"})).reply["items"]["coins"],
        json!({"given": 10, "taken": 2, "destroyed": 0, "held": 8})
    );
}

#[test]
fn a_bad_stack_on_a_death_report_costs_no_other() {
    let die_with = |inventory: Value, equipment: Value| {
        let mut game = world(&[]);
        give(&mut game, "a", "bones", 5);
        let death = game.ok(json!({"op": "death", "player": "a", "position": [1550, 0, 1550],
            "inventory": inventory, "equipment": equipment}));
        (look(&mut game, "a"), death.log().concat())
    };
    let (coins, typo) =
        (json!({"item": "coins", "quantity": 9}), json!({"item": "gem", "count": 1}));
    let oversized = json!({"item": "lobster", "quantity": 50});

    let (after, log) = die_with(
        json!([coins, null, typo, {"item": "axe", "quantity": 0}, oversized]),
        json!({"head": null, "hand": coins}),
    );
    assert_eq!(after["inventory"], json!([coins, oversized]));
    assert_eq!(after["equipment"], json!({"hand": coins}));
    assert!(log.contains("`inventory.2`") && log.contains("leaving out 1 of 4"), "{log}");

    let (after, log) = die_with(json!(vec![&coins; 40]), json!({}));
    assert_eq!((after["inventory"].as_array().unwrap().len(), log.as_str()), (40, ""));

    for hopeless in [json!([typo]), json!("coins")] {
        let (after, log) = die_with(hopeless, json!({"hand": coins}));
        assert_eq!(after["inventory"], stacks(&[("bones", 5)]));
        assert!(after["equipment"]["hand"] == coins && log.contains("last known"), "{log}");
    }
}

#[test]
fn the_first_mod_to_choose_a_loss_wins() {
    let keeper =
        lua("keeper", r#"function player_death(v) v:set_item_loss{ keep = "everything" } end"#);
    let reaper = lua("reaper", "function player_death(v) print(v:set_item_loss{ keep = 0 }) end");
    let mut game = adventurer(&[keeper, reaper]);
    let death = game.kill("a");
    assert!(death.log().contains(&"nil\talready-decided") && death.all("grave").is_empty());
    assert_eq!(game.ok(json!({"op": "ledger"})).reply["items"]["scimitar"]["held"], 1);
    assert_eq!(look(&mut game, "a")["equipment"]["hand"]["item"], "scimitar");
}

#[test]
fn a_mod_picks_stacks_a_place_a_lifetime_and_the_looters() {
    let script = r#"function player_death(victim, killer)
      assert(select(2, victim:set_item_loss{ keep = { 9 } }) == "invalid-item")
      assert(select(2, victim:take{ item = "bones", quantity = 1 }) == "player-dead")
      assert(victim:set_item_loss{ keep = { 1 }, rest = "pile", position = { x = 3, y = 0, z = 0 }, lifetime_ms = 4e9, looters = { killer } })
    end
    function game_event(_, player) print(player:set_item_loss{ keep = "everything" }) end"#;
    let mut game = adventurer(&[lua("m", script)]);
    let pile = game.ok(json!({"op": "death", "player": "a", "killer": "b"})).one("grave").clone();
    assert_eq!(
        (&pile["position"], &pile["expires_at"]),
        (&json!([3.0, 0.0, 0.0]), &json!(86_400_000))
    );
    assert!(
        game.ok(json!({"op": "event", "name": "late", "player": "a"}))
            .log()
            .contains(&"nil\tplayer-not-dead")
    );
    game.wait(600_000);
    assert_eq!(look(&mut game, "a")["inventory"], stacks(&[("lobster", 20)]));
    assert_eq!(
        game.send(json!({"op": "loot", "player": "a", "grave": "gravestone_1"})).reply["error"],
        "denied"
    );
    let taken = game.ok(json!({"op": "loot", "player": "b", "grave": "gravestone_1"}));
    assert_eq!(taken.reply["taken"], stacks(&[("bones", 5), ("scimitar", 1)]));
}

#[test]
fn a_revive_and_a_kit_in_the_death_handler_do_not_change_the_loss() {
    let script = r#"function player_death(v)
      v:spawn_now() v:give{ item = "kit", quantity = 1 } v:set_item_loss{ keep = 1, rest = "destroy" }
    end"#;
    let mut game = adventurer(&[lua("m", script)]);
    assert_eq!(
        game.kill("a").one("items-changed")["inventory"],
        stacks(&[("kit", 1), ("scimitar", 1)])
    );
    assert_eq!(game.ok(json!({"op": "ledger"})).reply["items"]["bones"]["destroyed"], 5);
}

#[test]
fn the_largest_quantities_and_values_do_not_overflow() {
    let mut game = world(&[]);
    give(&mut game, "a", "gem", MAX);
    give(&mut game, "a", "gem", MAX);
    game.kill("a");
    game.wait(10_000);
    give(&mut game, "a", "gem", MAX - 4);
    game.ok(json!({"op": "loot", "player": "a", "grave": "gravestone_1"})).one("grave-removed");
    assert_eq!(
        look(&mut game, "a")["inventory"],
        stacks(&[("gem", MAX), ("gem", MAX), ("gem", MAX - 4)])
    );
}

#[test]
fn a_gift_with_null_data_is_one_with_none() {
    let script = "function game_event(_, player)
      assert(player:give{ item = 'gem', quantity = 1, data = bardo.json.null })
    end";
    let mut game = world(&[lua("giver", script)]);
    game.ok(json!({"op": "event", "name": "gift", "player": "a"}));
    game.ok(json!({"op": "take", "player": "a", "item": "gem", "quantity": 1}));
}
