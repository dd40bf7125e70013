//! Item orders when one side comes back from a backup, or the mode changes.

use std::path::Path;

use bardo::{Config, Error};
use bardo_lab::{Host, Setup};
use bardo_tests::Game;
use serde_json::{Value, json};

use super::{config, held, save, world};

fn give(game: &mut Game) -> Value {
    game.ok(json!({"op": "give", "player": "a", "item": "diamond", "quantity": 1})).reply
}

fn open(database: &Path, inventories: &str) -> Result<Game, Error> {
    let mut config = Config::from_json(config(), "config").unwrap();
    config.inventories = inventories.parse().unwrap();
    let mut setup = Setup::new(config, Vec::new());
    setup.database = Some(database.into());
    Ok(Game { host: Host::open(setup)? })
}

fn numbers(reply: &Value) -> (u64, Vec<u64>, bool) {
    let orders = reply["orders"].as_array().unwrap().iter().map(|o| o["order"].as_u64().unwrap());
    (reply["from"].as_u64().unwrap(), orders.collect(), reply["mismatch"] == true)
}

#[test]
fn a_game_that_is_behind_or_ahead_is_told_where_to_go_on() {
    let mut game = world();
    (0..3).for_each(|_| drop(give(&mut game)));
    save(&mut game, 2, json!([]));
    for (after, expected) in [
        (2, (2, vec![3], false)),
        (3, (3, vec![], false)),
        (1, (2, vec![3], true)),
        (9, (2, vec![3], true)),
    ] {
        let asked = game.ok(json!({"op": "orders", "player": "a", "after": after}));
        assert_eq!(numbers(&asked.reply), expected);
        assert_eq!(asked.all("audit").len(), usize::from(expected.2));
    }
    let ahead = save(&mut game, 9, json!([]));
    assert_eq!((&ahead.one("audit")["name"], held(&mut game)), (&json!("save-mismatch"), 1));
}

#[test]
fn a_number_never_settles_an_order_of_another_world() {
    let folder = tempfile::tempdir().unwrap();
    let (live, backup) = (folder.path().join("live.db"), folder.path().join("backup.db"));
    let mut game = open(&live, "game").unwrap();
    let old = game.ok(json!({"op": "hello"})).reply["world"].take();
    game.join("a");
    give(&mut game);
    bardo::backup(&live, &backup).unwrap();

    // The game went on to order 3, and the restored world now issues a 2 of its own.
    let mut game = open(&backup, "game").unwrap();
    assert_eq!(give(&mut game)["order"], 2);
    let late = json!({"op": "saved", "player": "a", "order": 3, "world": old});
    let saved = game.ok(late.clone());
    assert_eq!((&saved.one("audit")["name"], held(&mut game)), (&json!("save-mismatch"), 1));
    assert_eq!(saved.one("item-order")["order"], 4);

    let asked = game.ok(json!({"op": "orders", "player": "a", "after": 3, "world": old})).reply;
    assert_eq!(numbers(&asked), (3, vec![4], false));
    assert!(game.ok(late).events.is_empty());
    game.ok(json!({"op": "saved", "player": "a", "order": 4, "world": asked["world"]}));
    assert_eq!((held(&mut game), &give(&mut game)["order"]), (0, &json!(5)));
}

#[test]
fn the_mode_changes_only_while_the_old_one_holds_no_items() {
    let folder = tempfile::tempdir().unwrap();
    let database = folder.path().join("world.db");
    let refusal = |mode| open(&database, mode).err().unwrap().to_string();
    let mut game = open(&database, "bardo").unwrap();
    game.join("a");
    give(&mut game);
    drop(game);
    assert!(refusal("game").contains("1 inventories hold items"));
    let take = json!({"op": "take", "player": "a", "item": "diamond", "quantity": 1});
    open(&database, "bardo").unwrap().ok(take);

    give(&mut open(&database, "game").unwrap());
    assert!(refusal("bardo").contains("1 item orders are unsettled"));
    assert_eq!(bardo::audit(&database).unwrap().items["diamond"].held, 1);
    save(&mut open(&database, "game").unwrap(), 1, json!([]));
    let player = open(&database, "bardo").unwrap().ok(json!({"op": "player", "player": "a"})).reply;
    assert_eq!(player["inventory"], json!([]), "a view is no inventory");
}
