//! Joining, dying and coming back, with and without a mod.

use bardo_tests::{Game, guests::*};
use serde_json::{Value, json};

/// Emits each death that it hears, with what it was told.
const WITNESS: &str = r#"function player_death(victim, killer, weapon, body_part, death)
  bardo.emit("heard", { life = victim.number, killer = killer and killer.number, weapon = weapon,
    killed_by = victim:killed_by(), x = death.position.x })
end"#;

fn rpg() -> Value {
    json!({"preset": "rpg"})
}

#[test]
fn the_four_line_gamemode_respawns_at_its_point_after_exactly_ten_seconds() {
    for gamemode in [lua("four", FOUR_LINES), compile("minimal", &stock_guest()).unwrap()] {
        let mut game = Game::new(json!({}), &[gamemode]);
        game.join("a");
        game.wait(500);
        game.kill("a");
        game.wait(9_999);
        assert_eq!(
            game.respawn("a"),
            json!({"reply": null, "ok": true, "granted": false, "wait_ms": 1})
        );
        game.wait(1);
        let grant = game.respawn("a");
        assert_eq!(
            (&grant["position"], &grant["heading"]),
            (&json!([1.0, 2.0, 3.0]), &json!(90.0))
        );
    }
}

#[test]
fn with_no_mod_it_is_three_seconds_and_the_policys_point() {
    let mut game = Game::new(json!({"spawns": [{"position": [5, 6, 7], "heading": -90}]}), &[]);
    game.join("a");
    game.kill("a");
    game.wait(2_999);
    assert_eq!(game.respawn("a")["wait_ms"], 1);
    game.wait(1);
    let grant = game.respawn("a");
    assert_eq!((&grant["position"], &grant["heading"]), (&json!([5.0, 6.0, 7.0]), &json!(270.0)));
}

#[test]
fn a_repeated_request_gets_the_same_grant_until_it_is_confirmed_or_old() {
    for confirm in [true, false] {
        let mut game = Game::new(json!({}), &[]);
        game.join("a");
        game.kill("a");
        game.wait(3000);
        let first = game.ok(json!({"op": "respawn", "player": "a"}));
        assert_eq!(first.one("spawned")["cause"], "respawn");
        game.wait(4999);
        let second = game.ok(json!({"op": "respawn", "player": "a"}));
        assert_eq!((second.reply, second.events.len()), (first.reply, 0));
        assert_eq!(game.ok(json!({"op": "death", "player": "a"})).reply["reason"], "respawning");
        if confirm {
            assert_eq!(
                game.send(json!({"op": "confirm", "player": "a", "life": 1})).reply["error"],
                "stale-life"
            );
            game.ok(json!({"op": "confirm", "player": "a", "life": 2}));
        } else {
            game.wait(1);
        }
        assert_eq!(game.respawn("a")["error"], "player-not-dead");
    }
}

#[test]
fn a_death_commits_once_across_repeats_rejoining_and_a_restart() {
    let mut game = Game::new(rpg(), &[lua("witness", WITNESS)]);
    game.join("a");
    game.ok(json!({"op": "give", "player": "a", "item": "coins", "quantity": 10}));
    let first = game.ok(json!({"op": "death", "player": "a"}));
    for name in ["died", "emitted", "grave"] {
        first.one(name);
    }
    let repeat = |game: &mut Game| {
        for life in [json!(null), json!(1)] {
            let again = game.ok(json!({"op": "death", "player": "a", "life": life}));
            assert_eq!((&again.reply["reason"], again.events.len()), (&json!("already-dead"), 0));
        }
    };
    repeat(&mut game);
    game.ok(json!({"op": "leave", "player": "a"}));
    assert_eq!(game.join("a").one("audit")["name"], "reconnect-with-death-lock");
    repeat(&mut game);
    game.host = game.host.restart().unwrap();
    let rejoined = game.join("a");
    assert_eq!((&rejoined.reply["state"], rejoined.events.len()), (&json!("dead"), 0));
    repeat(&mut game);
    assert_eq!(game.ok(json!({"op": "graves"})).reply["graves"].as_array().unwrap().len(), 1);
}

#[test]
fn a_late_report_is_ignored_and_one_of_the_new_life_commits_despite_the_cooldown() {
    for (preset, confirm) in [("arena", false), ("arena", true), ("rpg", false), ("rpg", true)] {
        let config = json!({"preset": preset, "respawn": {"trigger": "request", "delay_ms": 0, "cooldown_ms": 2000}});
        let mut game = Game::new(config, &[lua("witness", WITNESS)]);
        game.join("a");
        game.kill("a");
        assert_eq!(game.respawn("a")["life"], 2);
        if confirm {
            game.ok(json!({"op": "confirm", "player": "a"}));
            assert_eq!(game.ok(json!({"op": "death", "player": "a"})).reply["reason"], "cooldown");
        }
        assert_eq!(
            game.ok(json!({"op": "death", "player": "a", "life": 1})).reply["reason"],
            "stale-life"
        );
        game.wait(1);
        assert_eq!(game.kill("a").one("emitted")["data"]["life"], 2);
        game.ok(json!({"op": "confirm", "player": "a", "life": 2}));
        assert_eq!(game.ok(json!({"op": "player", "player": "a"})).reply["state"], "dead");
    }
}

#[test]
fn any_killer_gives_one_event_and_a_respawn() {
    let mut game = Game::new(rpg(), &[lua("witness", WITNESS)]);
    for player in ["a", "gone", "corpse"] {
        game.join(player);
    }
    game.ok(json!({"op": "leave", "player": "gone"}));
    for (killer, is_known) in [
        (json!(null), false),
        (json!("a"), true),
        (json!("nobody"), false),
        (json!("gone"), false),
        (json!("corpse"), true),
        (json!(7), false),
    ] {
        game.kill("corpse");
        let death = game.ok(json!({"op": "death", "player": "a", "killer": killer}));
        assert_eq!(
            death.one("died")["killer"],
            if is_known { killer.clone() } else { json!(null) }
        );
        assert_eq!(
            death.one("died")["killed_by"],
            if is_known { killer } else { json!("unknown") }
        );
        assert_eq!(death.one("emitted")["data"]["killer"].is_u64(), is_known);
        assert_eq!(game.wait(10_000).all("spawned").len(), 2);
    }
}

#[test]
fn bad_details_never_lose_a_death() {
    let mut game = Game::new(rpg(), &[lua("witness", WITNESS)]);
    game.join("a");
    for (details, field, value) in [
        (json!({"position": [15000, -9000, 0]}), "position", json!([10000.0, -50.0, 0.0])),
        (json!({"position": [1, null, 3]}), "position", json!([7.0, 8.0, 9.0])),
        (json!({"position": "here"}), "position", json!([7.0, 8.0, 9.0])),
        (
            json!({"killed_by": "Goblin<script>alert(1)</script>"}),
            "killed_by",
            json!("Goblinscriptalert(1)/script"),
        ),
        (json!({"killed_by": {"name": 1}, "killer": "a"}), "killed_by", json!("unknown")),
        (json!({"weapon": 24.0, "interior": -1}), "weapon", json!("24")),
        (json!({"body_part": [9]}), "body_part", json!("unknown")),
        (json!({"weapon": "é".repeat(5000)}), "weapon", json!("é".repeat(64))),
        (
            json!({"inventory": [{"item": "x", "quantity": -1}], "equipment": 3}),
            "interior",
            json!(0),
        ),
    ] {
        game.ok(json!({"op": "move", "player": "a", "position": [7, 8, 9]}));
        let mut report = json!({"op": "death", "player": "a"});
        report.as_object_mut().unwrap().extend(details.as_object().unwrap().clone());
        let death = game.ok(report);
        assert_eq!(death.one("died")[field], value);
        assert_eq!(death.one("emitted")["data"]["killed_by"], death.one("died")["killed_by"]);
        assert!(!death.log().is_empty(), "{death:?}");
        game.wait(10_000).one("spawned");
    }
    assert_eq!(
        game.send(json!({"op": "death", "player": "gravestone_1"})).reply["error"],
        "unknown-player"
    );
}

#[test]
fn reconnecting_shortens_no_wait() {
    let slow = lua(
        "slow",
        "function player_death(v) v:set_respawn{ delay_ms = 60000, x = 4, y = 5, z = 6 } end",
    );
    let mut game = Game::new(rpg(), &[slow]);
    game.join("a");
    game.kill("a");
    game.wait(1000);
    game.ok(json!({"op": "leave", "player": "a"}));
    game.join("a");
    game.wait(3000);
    assert_eq!(game.respawn("a")["wait_ms"], 56_000);
    let spawned = game.wait(100_000).one("spawned").clone();
    assert_eq!((&spawned["at"], &spawned["position"]), (&json!(60_000), &json!([4.0, 5.0, 6.0])));
}

#[test]
fn a_request_skips_the_default_delay_of_the_timer_trigger() {
    let mut game = Game::new(
        rpg(),
        &[lua("point", "function player_death(v) v:set_respawn{ x = 4, y = 5, z = 6 } end")],
    );
    game.join("a");
    game.kill("a");
    assert_eq!(game.respawn("a")["position"], json!([4.0, 5.0, 6.0]));
    assert!(game.wait(20_000).events.is_empty());
}

#[test]
fn kept_items_return_exactly_once_however_the_player_leaves() {
    let mut game = Game::new(json!({"preset": "rpg", "respawn": {"confirm_ms": 5000}}), &[]);
    let (leave, look) =
        (json!({"op": "leave", "player": "a"}), json!({"op": "player", "player": "a"}));
    let kept = json!([{"item": "coins", "quantity": 3}]);
    game.join("a");
    game.ok(json!({"op": "give", "player": "a", "item": "coins", "quantity": 10}));
    game.kill("a");
    game.ok(leave.clone());
    let offline = game.wait(600_000);
    assert_eq!((&offline.one("audit")["at"], offline.all("spawned").len()), (&json!(300_000), 0));
    assert_eq!(game.ok(json!({"op": "locks"})).reply["locks"], json!([]));
    assert_eq!(game.join("a").one("spawned")["cause"], "respawn");
    assert_eq!(game.ok(look.clone()).reply["inventory"], kept);

    game.ok(json!({"op": "give", "player": "a", "item": "coins", "quantity": 10}));
    game.kill("a");
    game.wait(10_000).one("spawned");
    game.ok(leave);
    game.wait(600_000);
    assert!(game.join("a").all("spawned").is_empty());
    let player = game.ok(look).reply;
    assert_eq!(
        (&player["inventory"], &player["kept"], &player["state"]),
        (&kept, &json!([]), &json!("alive"))
    );
}

#[test]
fn the_policy_picks_by_team_in_turn_or_by_the_seed() {
    let picks = |pick: &str, seed: u64, team: &str| -> Vec<u64> {
        let spawns: Vec<_> = (0..8)
            .map(|x| json!({"position": [x, 0, 0], "team": (x >= 6).then_some("red")}))
            .collect();
        let mut game =
            Game::new(json!({"seed": seed, "respawn": {"pick": pick}, "spawns": spawns}), &[]);
        let join = |n: u32| game.ok(json!({"op": "join", "player": n.to_string(), "team": team}));
        (0..8)
            .map(join)
            .map(|out| out.one("spawned")["position"][0].as_f64().unwrap() as u64)
            .collect()
    };
    assert_eq!(picks("first", 0, "red"), [6; 8]);
    assert_eq!(picks("round-robin", 0, "red"), [6, 7, 6, 7, 6, 7, 6, 7]);
    assert_eq!(picks("round-robin", 0, "green"), [0, 1, 2, 3, 4, 5, 0, 1]);
    assert_eq!(picks("random", 1, ""), picks("random", 1, ""));
    assert_ne!(picks("random", 1, ""), picks("random", 2, ""));
}

#[test]
fn time_never_goes_back_or_leaps() {
    let mut game = Game::new(json!({}), &[]);
    game.wait(1000);
    for at in [999, 1000 + 86_400_001, u64::MAX] {
        assert_eq!(
            game.send(json!({"op": "join", "player": "a", "at": at})).reply["error"],
            "invalid-time"
        );
    }
    assert_eq!(game.ok(json!({"op": "players"})).reply["players"], json!([]));
    game.wait(86_400_000);
}
