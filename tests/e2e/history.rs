//! The commands that explain a loss: `history`, `storage`, and searching `players` and `graves`.

use std::fs;

use bardo::{Config, Gamemode};
use bardo_lab::{Host, Setup};
use bardo_tests::{Game, Served, guests::lua, repo};
use serde_json::{Value, json};

const MINUTE: u64 = 60_000;

pub fn history(game: &mut Game, player: &str) -> Value {
    game.ok(json!({"op": "history", "player": player})).reply
}

/// One field of each entry of a list.
pub fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|entry| entry[field].clone()).collect()
}

/// A stored world, and its folder.
fn stored(keys: Value, mods: &[Gamemode]) -> (Game, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let mut setup = Setup::new(Config::from_json(keys, "config").unwrap(), mods.into());
    setup.database = Some(folder.path().join("world.db"));
    (Game { host: Host::open(setup).unwrap() }, folder)
}

fn restart(game: Game) -> Game {
    Game { host: game.host.restart().unwrap() }
}

#[test]
fn a_death_is_told_from_its_cause_to_the_end_of_its_grave_across_restarts() {
    let script = "function player_death(victim) victim:set_respawn{ delay_ms = 7000 } end";
    let (mut game, _folder) = stored(json!({"preset": "rpg"}), &[lua("slow", script)]);
    game.ok(json!({"op": "join", "player": "ada", "name": "Ada L"}));
    game.ok(json!({"op": "join", "player": "bob", "name": "Bob"}));
    game.ok(json!({"op": "give", "player": "ada", "item": "gold", "quantity": 10}));
    game.ok(json!({"op": "death", "player": "ada", "killer": "bob", "weapon": "axe",
                   "position": [1, 2, 3], "at": 5000}));
    let mut expected = json!({
        "player": "ada", "name": "Ada L", "life": 1, "number": 1, "at": 5000, "killer": "bob",
        "killed_by": "Bob", "weapon": "axe", "position": [1.0, 2.0, 3.0], "interior": 0,
        "rule": {"keep": "top", "units": 3, "rest": "grave", "zone": "safe"},
        "kept": {"gold": 3}, "lost": {"gold": 7}, "grave": "gravestone_1",
        "decided_by": "slow", "delay_ms": 7000,
    });
    game = restart(game);
    assert_eq!(history(&mut game, "ada")["deaths"], json!([expected]));

    game.wait(7000);
    game.respawn("ada");
    let loot = |player| json!({"op": "loot", "player": player, "grave": "gravestone_1", "item": "gold", "quantity": 1});
    game.ok(loot("ada"));
    game.ok(loot("ada"));
    game.wait(15 * MINUTE);
    game.ok(loot("bob"));
    game.wait(60 * MINUTE);
    game = restart(game);
    let fate = |what, at: u64, rest: Value| {
        let mut fate = rest;
        (fate["what"], fate["at"], fate["grave"]) = (json!(what), json!(at), json!("gravestone_1"));
        fate
    };
    expected["respawn"] =
        json!({"at": 12_000, "cause": "respawn", "position": [0.0, 0.0, 0.0], "interior": 0});
    expected["fates"] = json!([
        fate("looted", 12_000, json!({"by": "ada", "by_name": "Ada L", "items": {"gold": 2}})),
        fate("expired", 12_000 + 15 * MINUTE, json!({})),
        fate(
            "looted",
            12_000 + 15 * MINUTE,
            json!({"by": "bob", "by_name": "Bob", "items": {"gold": 1}})
        ),
        fate("destroyed", 12_000 + 75 * MINUTE, json!({"items": {"gold": 4}})),
    ]);
    assert_eq!(history(&mut game, "ada")["deaths"], json!([expected]));
    assert_eq!(history(&mut game, "bob")["deaths"], json!([]));
}

#[test]
fn it_names_the_mod_that_chose_the_loss_and_not_one_that_faulted() {
    let choose =
        "function player_death(victim) victim:set_item_loss{ keep = 0, rest = 'destroy' } ";
    let mods = [
        lua("buggy", &format!("{choose} error('no') end")),
        lua("harsh", &format!("{choose} end")),
    ];
    let allow = ["buggy", "harsh"].map(|name| json!({"name": name, "allow": ["item-loss"]}));
    let mut game = Game::new(json!({"preset": "rpg", "mods": allow}), &mods);
    game.join("ada");
    game.ok(json!({"op": "give", "player": "ada", "item": "gold", "quantity": 10}));
    game.kill("ada").one("mod-fault");
    let death = &history(&mut game, "ada")["deaths"][0];
    assert_eq!(
        (&death["rule"]["by"], &death["rule"]["rest"]),
        (&json!("harsh"), &json!("destroy"))
    );
    assert_eq!((&death["lost"], &death["grave"]), (&json!({"gold": 10}), &Value::Null));
}

#[test]
fn it_is_bounded_comes_in_pages_and_says_what_it_has_dropped() {
    let (mut game, _folder) = stored(json!({"limits": {"deaths_per_player": 3, "deaths": 4}}), &[]);
    let die = |game: &mut Game, player| {
        game.join(player);
        game.kill(player);
        game.wait(10_000);
        game.respawn(player);
    };
    (0..5).for_each(|_| die(&mut game, "ada"));
    let first = game.ok(json!({"op": "history", "player": "ada", "limit": 2})).reply;
    let rest = game.ok(json!({"op": "history", "player": "ada", "after": first["next"]})).reply;
    assert_eq!(
        [&first, &rest].map(|it| each(&it["deaths"], "number")),
        [json!([5, 4]), json!([3])]
    );
    assert_eq!(json!([rest["next"], rest["dropped"], rest["since"]]), json!([null, 2, 0]));

    // An arena forgets whoever leaves, but not their deaths.
    die(&mut game, "bob");
    game.kill("bob");
    game.ok(json!({"op": "leave", "player": "bob"}));
    game = restart(game);
    assert_eq!(each(&history(&mut game, "bob")["deaths"], "number"), json!([2, 1]));
    let ada = history(&mut game, "ada");
    assert_eq!((each(&ada["deaths"], "number"), &ada["since"]), (json!([5, 4]), &json!(20_000)));

    let mut without = Game::new(json!({"limits": {"deaths_per_player": 0}}), &[]);
    die(&mut without, "ada");
    assert_eq!(history(&mut without, "ada")["deaths"], json!([]));
}

#[test]
fn a_database_of_the_first_release_has_none_and_says_from_when_it_counts() {
    let (folder, release) = (tempfile::tempdir().unwrap(), repo("tests/released/0.1.0"));
    let copy = folder.path().join("season.db");
    fs::write(&copy, fs::read(release.join("season.db")).unwrap()).unwrap();
    let open = || {
        let (config, db) = (release.join("season.toml"), copy.to_str().unwrap());
        Served::start(&["--clock", "manual", "--config", config.to_str().unwrap(), "--db", db])
    };
    let mut served = open();
    let opened_at = served.send(json!({"op": "hello"})).reply["at"].as_u64().unwrap();
    let players = served.send(json!({"op": "players"})).reply["players"].take();
    assert!(opened_at > 0 && players[0].is_object());
    for player in players.as_array().unwrap() {
        let told = served.send(json!({"op": "history", "player": player["player"]})).reply;
        assert_eq!((&told["deaths"], &told["since"]), (&json!([]), &json!(opened_at)));
    }
    served.send(json!({"op": "join", "player": "new"})).ok();
    served.send(json!({"op": "spawn", "player": "new"})).ok();
    served.send(json!({"op": "death", "player": "new", "at": opened_at + 60_000})).ok();
    drop(served);
    let told = open().send(json!({"op": "history", "player": "new"})).reply;
    assert_eq!((each(&told["deaths"], "number"), &told["since"]), (json!([1]), &json!(opened_at)));
}

#[test]
fn players_are_found_by_part_of_a_key_or_a_name_as_people_type_it() {
    let mut game = Game::new(json!({"preset": "rpg"}), &[]);
    for (key, name) in [("76561", "O'Brien"), ("k2", "Straße"), ("k3", "ΟΔΥΣΣΕΥΣ"), ("k4", "Zoé")]
    {
        game.ok(json!({"op": "join", "player": key, "name": name}));
    }
    game.ok(json!({"op": "leave", "player": "k4"}));
    let mut find = |mut ask: Value| {
        ask["op"] = json!("players");
        each(&game.ok(ask).reply["players"], "player")
    };
    for (search, key) in [
        (json!(656), "76561"),
        (json!(" o'bri "), "76561"),
        (json!("STRASSE"), "k2"),
        (json!("σσευς"), "k3"),
        (json!("zoe\u{301}"), "k4"),
    ] {
        assert_eq!(find(json!({"search": search})), json!([key]));
    }
    assert_eq!(find(json!({"search": "<"})), json!([]));
    assert_eq!(find(json!({"search": "K", "online": true})), json!(["k2", "k3"]));
    assert_eq!(find(json!({"search": "", "online": false})), json!(["k4"]));
}

#[test]
fn a_search_looks_at_a_bounded_number_of_players_and_goes_on_from_there() {
    let mut game = Game::new(json!({}), &[]);
    (0..10_050).for_each(|n| drop(game.join(&format!("p{n}"))));
    let first = game.ok(json!({"op": "players", "search": "p10049"})).reply;
    assert_eq!(json!([first["players"], first["next"]]), json!([[], 10_000]));
    let rest = game.ok(json!({"op": "players", "search": "p10049", "after": 10_000})).reply;
    assert_eq!(json!([each(&rest["players"], "player"), rest["next"]]), json!([["p10049"], null]));
}

#[test]
fn a_mods_storage_comes_in_pages_even_once_it_is_unloaded() {
    let script = "function game_event() for _, key in ipairs{'a', 'k:1', 'k:2', 'k:3', 'z'} do
        bardo.storage.set(key, 7) end end";
    let mut game = Game::new(json!({}), &[lua("scores", script)]);
    assert_eq!(game.ok(json!({"op": "storage", "mod": "scores"})).reply["keys"], 0);
    game.ok(json!({"op": "event", "name": "fill"}));
    game.ok(json!({"op": "unload", "mod": "scores"}));
    let mut ask = json!({"op": "storage", "mod": "scores", "prefix": "k:", "limit": 2});
    let first = game.ok(ask.clone()).reply;
    assert_eq!(
        (each(&first["entries"], "key"), &first["keys"]),
        (json!(["k:1", "k:2"]), &json!(5))
    );
    ask["after"] = first["next"].clone();
    let rest = game.ok(ask).reply;
    assert_eq!(
        json!([rest["entries"], rest["next"]]),
        json!([[{"key": "k:3", "value": "7"}], null])
    );
    assert_eq!(game.send(json!({"op": "storage", "mod": "score"})).reply["error"], "unknown-mod");
}
