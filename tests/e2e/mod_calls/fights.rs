//! `kill`, `attackers`, elimination and the choice of a point.

use bardo_tests::Game;
use serde_json::json;

use super::{act, answer, player, world};

fn hit(game: &mut Game, attacker: &str, damage: f64) {
    game.ok(json!({"op": "hit", "player": "ann", "attacker": attacker, "damage": damage}));
}

#[test]
fn a_player_who_leaves_a_fight_dies_for_the_latest_attacker() {
    let punish = "function player_leave(life)
      local latest = life:attackers()[1]
      if latest then life:kill{ killer = latest.life, weapon = 'fled' } end
    end";
    let mut game = world(json!({}), &[("m", punish)]);
    for (attacker, damage) in [("bob", 1.0), ("cy", 2.0), ("bob", 0.5)] {
        hit(&mut game, attacker, damage);
    }
    assert_eq!(answer(&mut game, "life:attackers()[1].damage"), 1.5);
    let left = game.ok(json!({"op": "leave", "player": "ann"}));
    let died = left.one("died");
    assert_eq!(
        json!([died["killer"], died["assists"], died["by_mod"], died["weapon"]]),
        json!(["bob", ["cy"], "m", "fled"])
    );
    assert!(game.ok(json!({"op": "leave", "player": "cy"})).all("died").is_empty());
}

#[test]
fn a_kill_is_undone_by_a_fault_and_commits_once() {
    let mut game = world(json!({}), &[("m", "")]);
    assert!(act(&mut game, "assert(life:kill()) error('late')").all("died").is_empty());
    let life = player(&mut game, "ann")["life"].take();
    act(&mut game, "assert(life:kill()) assert(not life:kill())").one("died");
    let again = json!({"op": "death", "player": "ann", "life": life, "position": [0, 0, 0]});
    assert_eq!(game.ok(again).reply["committed"], false);
}

#[test]
fn kills_and_spawns_that_answer_each_other_end_and_the_first_death_stands() {
    let killer =
        "function player_spawn(life, _, cause) if cause == 'forced' then life:kill() end end";
    let healer = "function player_death(victim) victim:spawn_now() end";
    for mods in [&[("m", killer), ("healer", healer)][..], &[("m", &format!("{killer} {healer}"))]]
    {
        let mut game = world(json!({}), mods);
        let first = player(&mut game, "ann")["life"].take();
        let output = game.kill("ann");
        let deaths = output.all("died");
        assert!((2..=6).contains(&deaths.len()), "{output:#?}");
        assert_eq!((&deaths[0]["life"], deaths[0].get("by_mod")), (&first, None));
        assert!(output.log().iter().any(|line| line.contains("again and again")));
        assert!(game.wait(1).all("died").is_empty());
    }
}

#[test]
fn an_elimination_outlasts_the_maximum_delay_but_not_its_own_limit() {
    let config = json!({"respawn": {"max_delay_ms": 10_000, "max_elimination_ms": 100_000}});
    let mut game = world(config, &[("m", "function player_death(victim) victim:eliminate() end")]);
    let is_out = |game: &mut Game, key| {
        game.respawn(key);
        player(game, key)["state"] == "dead"
    };
    game.kill("bob");
    game.wait(50_000);
    game.kill("cy");
    assert!(is_out(&mut game, "bob"));
    game.wait(50_000);
    assert!(!is_out(&mut game, "bob") && is_out(&mut game, "cy"));
    game.ok(json!({"op": "unload", "mod": "m"}));
    game.wait(1);
    assert!(!is_out(&mut game, "cy"));
}

#[test]
fn the_first_valid_chosen_point_wins_and_no_mod_delays_the_grant() {
    let mods = [
        ("broken", "function choose_spawn() error('no') end"),
        ("wrong", "function choose_spawn() return { x = 0/0, y = 0, z = 0 } end"),
        ("silent", "function choose_spawn() end"),
        ("m", "function choose_spawn(_, wish) return { x = wish.x, y = 0, z = 0 } end"),
        ("late", "function choose_spawn() return { x = 9, y = 9, z = 9 } end"),
    ];
    let mut game = world(json!({"respawn": {"trigger": "request"}}), &mods);
    game.kill("ann");
    game.wait(60_000);
    let granted = game.ok(json!({"op": "respawn", "player": "ann", "data": {"x": 5}}));
    assert_eq!(granted.one("spawned")["position"], json!([5.0, 0.0, 0.0]));
}
