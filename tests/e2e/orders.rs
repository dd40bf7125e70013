//! Item orders: a game that keeps the inventories, one command at a time.

mod restores;

use bardo::Gamemode;
use bardo_tests::{Game, Output, guests::lua};
use serde_json::{Value, json};

fn config() -> Value {
    json!({
        "preset": "rpg", "inventories": "game", "items": {"diamond": {"value": 100}},
        "mods": [{"name": "m", "allow": ["item-loss", "give-items", "take-items"]}],
    })
}

fn world_with(changes: Value, gamemodes: &[Gamemode]) -> Game {
    let mut config = config();
    bardo::internal::decode::merge(&mut config, changes);
    let mut game = Game::new(config, gamemodes);
    game.join("a");
    game.join("b");
    game
}

fn world() -> Game {
    world_with(json!({}), &[])
}

fn diamonds(quantity: u32) -> Value {
    json!([{"item": "diamond", "quantity": quantity, "slot": "main:1"}])
}

/// `a` dies at the origin, having applied `order`.
fn die(game: &mut Game, order: u64, inventory: Value) -> Output {
    let life = game.ok(json!({"op": "player", "player": "a"})).reply["life"].clone();
    game.ok(json!({"op": "death", "player": "a", "life": life, "position": [0, 0, 0],
        "order": order, "inventory": inventory}))
}

fn save(game: &mut Game, order: u64, short: Value) -> Output {
    game.ok(json!({"op": "saved", "player": "a", "order": order, "short": short}))
}

fn loot(game: &mut Game, player: &str) -> Output {
    game.send(json!({"op": "loot", "player": player, "grave": "gravestone_1"}))
}

fn held(game: &mut Game) -> u64 {
    game.ok(json!({"op": "ledger"})).reply["items"]["diamond"]["held"].as_u64().unwrap_or(0)
}

/// `a` is alive again, beside `gravestone_1` and its 7 diamonds.
fn with_a_grave() -> Game {
    let mut game = world();
    die(&mut game, 0, diamonds(10));
    save(&mut game, 1, json!([]));
    game.wait(10_000);
    game
}

#[test]
fn a_loss_is_one_order_and_reaches_the_grave_only_once_it_is_saved() {
    let mut game = world();
    let death = die(&mut game, 0, diamonds(10));
    let order = death.one("item-order");
    assert_eq!((&order["order"], &order["remove"]), (&json!(1), &diamonds(7)));
    assert_eq!((&order["audience"], &order["life"]), (&json!("server"), &death.reply["life"]));
    assert_eq!((&death.one("grave")["pending"], &death.reply["order"]), (&json!(true), &json!(1)));
    assert!(death.all("items-changed").is_empty());

    let respawn = game.wait(3_600_000);
    assert_eq!((respawn.all("spawned").len(), respawn.all("grave").len()), (1, 0));
    assert_eq!((&loot(&mut game, "a").reply["error"], held(&mut game)), (&json!("not-saved"), 0));

    let saved = save(&mut game, 1, json!({}));
    assert_eq!(saved.one("grave")["expires_at"], 3_600_000 + 900_000);
    assert!(saved.one("grave").get("pending").is_none());
    assert!(save(&mut game, 1, json!(null)).events.is_empty());
    assert_eq!((&loot(&mut game, "b").reply["error"], held(&mut game)), (&json!("denied"), 7));

    let looted = loot(&mut game, "a").ok();
    assert_eq!((&looted.one("item-order")["add"], held(&mut game)), (&diamonds(7), 7));
    save(&mut game, 2, json!([]));
    assert_eq!(held(&mut game), 0);
}

#[test]
fn only_what_was_really_removed_reaches_the_grave() {
    for (short, left, event) in [(2, 5, "grave"), (7, 0, "grave-removed")] {
        let mut game = world();
        die(&mut game, 0, diamonds(10));
        let stacks = json!([{"item": "diamond", "quantity": short}]);
        save(&mut game, 1, json!([{"order": 1, "stacks": stacks}])).one(event);
        assert_eq!(held(&mut game), left);
    }
}

#[test]
fn a_short_that_the_order_cannot_have_had_books_nothing() {
    let mut game = world();
    die(&mut game, 0, diamonds(10));
    for (order, stacks, error) in
        [(1, diamonds(8), "invalid-item"), (2, diamonds(1), "invalid-command")]
    {
        let short = json!([{"order": order, "stacks": stacks}]);
        let refused = game.send(json!({"op": "saved", "player": "a", "order": 1, "short": short}));
        assert_eq!((&refused.reply["error"], held(&mut game)), (&json!(error), 0));
    }
}

#[test]
fn loot_that_did_not_fit_goes_back_to_its_grave_or_to_a_new_one() {
    let mut game = with_a_grave();
    let some = json!({"op": "loot", "player": "a", "grave": "gravestone_1", "item": "diamond", "quantity": 4});
    game.ok(some);
    let back = save(&mut game, 2, json!([{"order": 2, "stacks": diamonds(3)}]));
    assert_eq!((&back.one("grave")["grave"], held(&mut game)), (&json!("gravestone_1"), 6));

    loot(&mut game, "a").one("grave-removed");
    let anew = save(&mut game, 3, json!([{"order": 3, "stacks": diamonds(5)}]));
    assert_eq!(anew.one("grave")["expires_at"], 10_000 + 900_000);
    let open = |player| json!({"op": "open", "player": player, "grave": "gravestone_2"});
    assert_eq!(game.ok(open("a")).reply["items"], diamonds(5));
    assert_eq!(game.send(open("b")).reply["error"], "denied");
    let view = game.ok(json!({"op": "player", "player": "a"})).reply;
    assert_eq!(view["inventory"], diamonds(5), "3 kept, and 1 of each loot");
}

#[test]
fn later_orders_are_laid_over_a_stale_view() {
    let mut game = world();
    die(&mut game, 0, diamonds(10));
    game.wait(10_000);
    assert!(die(&mut game, 0, diamonds(10)).all("item-order").is_empty(), "3 are left to keep");

    let mut game = with_a_grave();
    loot(&mut game, "a").ok();
    assert_eq!(die(&mut game, 1, diamonds(3)).one("item-order")["remove"], diamonds(7));
}

#[test]
fn equipment_keeps_its_slot_and_what_cannot_be_read_stays_with_the_player() {
    let mut game = world_with(json!({"death": {"keep": 0}}), &[]);
    let death = game.ok(json!({"op": "death", "player": "a", "position": [0, 0, 0],
        "inventory": [{"item": "odd", "quantity": 1.5}], "equipment": {"head": {"item": 7, "quantity": 1}}}));
    assert_eq!(
        death.one("item-order")["remove"],
        json!([{"item": "7", "quantity": 1, "slot": "head"}])
    );
    assert_eq!(death.reply["left_out"][0]["item"], "odd");
}

#[test]
fn a_mods_gift_and_take_are_orders_that_a_fault_undoes() {
    let script = r#"
      function game_event(name, life)
        life:give({ item = "diamond", quantity = 2 })
        life:take({ item = "dirt", quantity = 9 })
        print(#life:carried(), life:carried()[1].quantity)
        assert(name == "fine")
      end
      function player_death(victim)
        victim:give({ item = "bread", quantity = 1 })
        victim:set_item_loss({ keep = 0, rest = "destroy" })
      end"#;
    let mut game = world_with(json!({}), &[lua("m", script)]);
    game.ok(json!({"op": "carrying", "player": "a", "inventory": diamonds(1)}));
    let event = |name| json!({"op": "event", "name": name, "player": "a"});
    assert!(game.ok(event("faulty")).all("item-order").is_empty());
    let fine = game.ok(event("fine"));
    assert_eq!((&fine.all("item-order")[1]["order"], fine.log()), (&json!(2), vec!["1\t3"]));
    let saved =
        save(&mut game, 2, json!([{"order": 2, "stacks": [{"item": "dirt", "quantity": 4}]}]));
    assert_eq!(saved.one("audit")["name"], "order-short");

    let death = game.kill("a");
    assert_eq!(
        death.all("item-order")[1]["remove"],
        diamonds(3),
        "the gift is no part of the loss"
    );
    save(&mut game, 4, json!([]));
    assert_eq!(game.ok(json!({"op": "ledger"})).reply["items"]["diamond"]["destroyed"], 3);
}

#[test]
fn each_mode_refuses_the_others_commands() {
    let (mut theirs, mut ours) = (world(), world_with(json!({"inventories": "bardo"}), &[]));
    for command in [
        json!({"op": "set-items", "player": "a", "revision": 0, "inventory": [], "equipment": {}}),
        json!({"op": "equip", "player": "a", "slot": "s", "item": "i"}),
        json!({"op": "unequip", "player": "a", "slot": "s"}),
    ] {
        assert_eq!(theirs.send(command).reply["error"], "wrong-mode");
    }
    for command in [
        json!({"op": "orders", "player": "a", "after": 0}),
        json!({"op": "saved", "player": "a", "order": 0}),
        json!({"op": "carrying", "player": "a"}),
    ] {
        assert_eq!(ours.send(command).reply["error"], "wrong-mode");
    }
}

#[test]
fn orders_and_graves_outlive_a_forgotten_player_and_a_restart() {
    let mut game = world_with(json!({"respawn": {"on_leave": "forget"}}), &[]);
    die(&mut game, 0, diamonds(10));
    game.ok(json!({"op": "leave", "player": "a"}));
    game.host = game.host.restart().unwrap();
    let asked = game.ok(json!({"op": "orders", "player": "a", "after": 0})).reply;
    assert_eq!((&asked["from"], &asked["orders"][0]["remove"]), (&json!(0), &diamonds(7)));
    assert_eq!(save(&mut game, 1, json!([])).one("grave")["expires_at"], 900_000);
    game.join("a");
    assert_eq!(loot(&mut game, "a").ok().reply["order"], 2);
    let stranger = game.ok(json!({"op": "orders", "player": "never seen", "after": 0})).reply;
    assert_eq!((&stranger["orders"], &stranger["mismatch"]), (&json!([]), &json!(false)));
}

#[test]
fn a_game_that_never_saves_loses_nothing() {
    let changes = json!({"limits": {"unsettled_orders": 3}, "graves": {"max_per_player": 1}});
    let mut game = world_with(changes, &[]);
    for order in 0..3 {
        assert!(die(&mut game, order, diamonds(10)).all("audit").is_empty());
        assert!(game.wait(86_400_000).all("grave").is_empty());
    }
    let give = json!({"op": "give", "player": "a", "item": "diamond", "quantity": 1});
    assert_eq!(game.send(give).reply["error"], "over-limit");
    let free = die(&mut game, 3, diamonds(10));
    assert_eq!(free.one("audit")["name"], "too-many-orders");
    assert!(free.all("item-order").is_empty() && free.all("grave").is_empty());
    assert_eq!(save(&mut game, 3, json!([])).all("audit").len(), 2, "now they count as graves");
    assert_eq!(held(&mut game), 21);
}

#[test]
fn a_piles_clock_and_its_killers_window_begin_at_the_save() {
    let mut game = world_with(json!({"death": {"default_zone": "wilderness"}}), &[]);
    game.ok(json!({"op": "death", "player": "a", "killer": "b", "position": [0, 0, 0], "inventory": diamonds(10)}));
    game.wait(7_200_000);
    assert_eq!(save(&mut game, 1, json!([])).one("grave")["expires_at"], 10_800_000);
    assert_eq!(loot(&mut game, "a").reply["error"], "denied");
    assert_eq!(loot(&mut game, "b").ok().one("item-order")["player"], "b");
}

#[test]
fn an_order_fits_one_line_so_that_its_short_does() {
    let mut game = world_with(json!({"death": {"keep": 0}}), &[]);
    for book in 0..40 {
        let data = format!("{book}{}", "x".repeat(32_000));
        game.ok(json!({"op": "give", "player": "a", "item": "book", "quantity": 1, "data": data}));
    }
    let death = game.kill("a");
    assert!(death.log()[0].contains("keeps 8 stacks"), "{:?}", death.log());
    let short = json!([{"order": 41, "stacks": death.one("item-order")["remove"]}]);
    let line = json!({"op": "saved", "player": "a", "order": 41, "short": short}).to_string();
    assert!(bardo::Command::parse(line).is_ok());
}
