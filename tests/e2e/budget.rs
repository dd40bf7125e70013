//! The one budget for a step, and what becomes of a mod that keeps failing.

mod faults;
mod real_time;

use bardo::ModState;
use bardo_tests::{Game, Output, guests::lua};
use serde_json::{Value, json};

/// A step's share of fuel, and the call that may overrun it.
const MOST_FUEL: u64 = 230_000_000;
const ROUND: &str =
    "function game_event() for _, life in ipairs(bardo.players.all()) do life:spawn_now() end end";

/// No call ends by the wall clock, however busy the machine is.
fn patient(mut config: Value) -> Value {
    config["mod_limits"]["timeout_ms"] = json!(120_000);
    config
}

fn crowd(game: &mut Game, players: u32) {
    (0..players).for_each(|n| drop(game.join(&n.to_string())));
}

/// Ticks at the same instant until nothing waits, and returns the steps.
fn drain(game: &mut Game) -> Vec<Output> {
    let mut steps = Vec::new();
    while game.host.mods().iter().any(|info| info.waiting > 0) {
        steps.push(game.wait(0));
        assert!(steps.len() < 1000, "the work never ends");
    }
    steps
}

fn bytes(output: &Output) -> usize {
    output.events.iter().map(|event| event.to_string().len()).sum()
}

#[test]
fn a_timer_that_sets_itself_again_is_bounded() {
    for work in ["", "for _ = 1, 100000 do end"] {
        let script = format!(
            "function start() bardo.timers.set('t', 0) end function timer() {work} bardo.timers.set('t', 0) end"
        );
        let mut game = Game::new(patient(json!({})), &[lua("m", &script)]);
        game.join("a");
        (0..10).for_each(|_| drop(game.wait(100)));
        let after_a_second = game.mod_info(0).fuel_total;
        assert!(after_a_second < MOST_FUEL, "a second's worth at once, and one second's refill");
        game.wait(86_400_000);
        assert!(game.mod_info(0).fuel_total - after_a_second < MOST_FUEL);
        game.kill("a").one("died");
        assert_eq!(game.mod_info(0).faults, 0);
    }
}

#[test]
fn one_tick_costs_one_share_however_many_chains_it_starts_and_each_still_ends() {
    let script = "function player_spawn(life, _, cause)
        if cause == 'respawn' then
          for _, other in ipairs(bardo.players.all()) do
            if other:info().state ~= 'dead' then other:spawn_now() end
          end
        elseif cause == 'forced' then
          life:spawn_now()
          for _ = 1, 2000 do end
        end
      end";
    let config = json!({"preset": "rpg", "mod_limits": {"fuel": 2_000_000}});
    let mut game = Game::new(patient(config), &[lua("m", script)]);
    crowd(&mut game, 20);
    (0..5).for_each(|n| drop(game.kill(&n.to_string())));
    let before = game.mod_info(0).fuel_total;
    let tick = game.wait(10_000);
    let respawns = tick.all("spawned").into_iter().filter(|event| event["cause"] == "respawn");
    assert_eq!(respawns.count(), 5, "no grant waits for a mod");
    assert!(game.mod_info(0).fuel_total - before < MOST_FUEL / 10);
    assert!(game.mod_info(0).waiting > 0);

    let spawns: usize =
        drain(&mut game).iter().chain([&tick]).map(|s| s.all("spawned").len()).sum();
    assert!(spawns <= 5 + 5 * 20 * 4, "4 for each player and chain, across steps: {spawns}");
    assert_eq!(game.mod_info(0).faults, 0);
}

#[test]
fn a_mod_that_spawns_whoever_spawns_is_stopped_after_four() {
    let script = "function player_spawn(player) player:spawn_now() end";
    let joined = Game::new(patient(json!({})), &[lua("m", script)]).join("a");
    assert_eq!((joined.all("spawned").len(), joined.log().len()), (5, 1));
}

#[test]
fn what_a_neighbour_causes_is_heard_in_order_and_costs_a_mod_none_of_its_own_share() {
    let honest = "function start() bardo.timers.set('t', 5) end
      function timer() print('on time') end
      function player_spawn(life, _, cause)
        if cause == 'forced' then for _ = 1, 2500 do end end
        print(cause, life:info().key)
      end";
    let config = patient(json!({"mods": [{"name": "honest", "limits": {"fuel": 2_000_000}}]}));
    let mut game = Game::new(config, &[lua("round", ROUND), lua("honest", honest)]);
    crowd(&mut game, 300);
    let mut steps = vec![game.ok(json!({"op": "event", "name": "round"}))];
    assert_eq!(steps[0].all("spawned").len(), 300);
    steps.push(game.ok(json!({"op": "join", "player": "late", "at": 5})));
    assert!(steps[1].log().contains(&"on time") && steps[1].log().contains(&"join\tlate"));
    assert!(game.mod_info(1).waiting > 0, "all that while it was behind");

    game.host = game.host.restart().unwrap();
    steps.extend(drain(&mut game));
    let heard = steps.iter().flat_map(Output::log).filter_map(|line| line.strip_prefix("forced\t"));
    assert!(heard.eq((0..300).map(|n| n.to_string())), "once each, across a restart");
    assert_eq!((game.mod_info(1).faults, game.mod_info(1).state), (0, ModState::Running));
}

#[test]
fn leaving_all_at_once_keeps_to_the_share() {
    let script = "function player_leave() for _ = 1, 10000 do end end";
    let config = patient(json!({"mod_limits": {"fuel": 2_000_000}}));
    let mut game = Game::new(config, &[lua("m", script)]);
    crowd(&mut game, 100);
    assert_eq!(game.ok(json!({"op": "leave-all"})).reply["left"], 100);
    assert!(game.mod_info(0).waiting > 0);
    let unloaded = game.ok(json!({"op": "unload", "mod": "m"}));
    assert!(unloaded.log()[0].contains("waiting events"), "{unloaded:?}");
}

#[test]
fn a_timers_output_waits_for_its_rate() {
    let script = "local line = ('\\1'):rep(2000)
      function start() bardo.timers.set('t', 1) end
      function timer() for _ = 1, 5 do bardo.log('debug', line) end bardo.timers.set('t', 1) end";
    let config = patient(json!({"mod_limits": {"output_bytes": 100_000}}));
    let mut game = Game::new(config, &[lua("m", script)]);
    let steps: Vec<_> = (0..100).map(|_| game.wait(100)).collect();
    let written: usize = steps.iter().map(bytes).sum();
    assert!((1_300_000..1_500_000).contains(&written), "4 s at once and 10 more: {written}");
    assert!(steps.iter().flat_map(Output::log).all(|line| line.len() == 2000), "none is dropped");
    assert!(bytes(&game.wait(86_400_000)) < 500_000);
}

#[test]
fn output_that_cannot_wait_is_refused_past_the_rate_with_a_word_and_small_output_never_is() {
    let script = "function game_event(_, _, size)
        local sent, why = bardo.emit('e', ('x'):rep(size))
        assert(sent or why == 'over-limit')
      end";
    let config = patient(json!({"mod_limits": {"output_bytes": 10_000}}));
    let mut game = Game::new(config, &[lua("m", script)]);
    let mut emit =
        |size: u32, at: u64| game.ok(json!({"op": "event", "name": "e", "data": size, "at": at}));
    assert!((0..200).all(|_| emit(3000, 0).all("emitted").len() == 1));
    assert_eq!([0; 3].map(|at| emit(40_000, at).all("emitted").len()), [1, 1, 0]);
    assert!(emit(40_000, 0).log()[0].contains("`output_bytes`"));
    emit(3000, 0).one("emitted");
    emit(40_000, 4000).one("emitted");
}
