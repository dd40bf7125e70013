//! Old faults fade, and a disabled mod is tried again.

use bardo::ModState;
use bardo_tests::{Game, guests::lua};
use serde_json::{Value, json};

use super::patient;

const MINUTE: u64 = 60_000;

fn casino(config: Value) -> Game {
    let script = "function game_event(_, _, bet) bardo.emit('won', bet * 2) end
      function player_death(victim) victim:set_respawn({ delay_ms = 7 }) end";
    Game::new(patient(config), &[lua("m", script)])
}

/// Returns the wait that the typos earn the mod, if they disable it.
fn typos(game: &mut Game, count: u32) -> Option<u64> {
    let steps: Vec<_> =
        (0..count).map(|_| game.ok(json!({"op": "event", "name": "bet", "data": "abc"}))).collect();
    let disabled = steps.iter().flat_map(|step| step.all("mod-disabled")).next()?;
    Some(disabled["retry_at"].as_u64().map_or(u64::MAX, |at| at - game.host.world().now()))
}

#[test]
fn faults_that_are_far_apart_never_add_up() {
    let mut game = casino(json!({}));
    for _ in 0..3 {
        assert_eq!(typos(&mut game, 4), None);
        game.wait(10 * MINUTE);
    }
    assert_eq!(game.mod_info(0).faults, 12);
}

#[test]
fn a_disabled_mod_comes_back_after_a_wait_that_grows_and_is_forgiven() {
    let mut game = casino(json!({}));
    for wait_ms in [30_000, 60_000, 120_000, 240_000, 480_000, 600_000, 600_000] {
        assert_eq!(typos(&mut game, 9), Some(wait_ms));
        game.wait(wait_ms - 1);
        assert_eq!(game.mod_info(0).state, ModState::Disabled);
        assert!(game.wait(1).log()[0].contains("tried again"));
    }
    assert_eq!(game.mod_info(0).faults, 35, "a disabled mod is not called");
    game.join("a");
    game.kill("a");
    assert_eq!(game.respawn("a")["wait_ms"], 7);
    game.wait(10 * MINUTE);
    assert_eq!(typos(&mut game, 5), Some(30_000));
}

#[test]
fn a_host_can_have_a_disabled_mod_wait_for_a_reload() {
    let mut game = casino(json!({"mod_limits": {"retry_ms": 0}}));
    assert_eq!(typos(&mut game, 5), Some(u64::MAX));
    assert!(game.wait(86_400_000).events.is_empty());
}
