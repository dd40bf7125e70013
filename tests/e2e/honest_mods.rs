//! An honest mod stays up, on any input that the default limits allow and on any system.

mod decimals;
mod heap;
mod inputs;
mod loading;

use bardo::Gamemode;
use bardo_tests::{Game, Output};
use serde_json::{Value, json};

/// The default limits, but for the wall clock, which a busy machine could meet.
fn limits() -> Value {
    json!({"preset": "rpg", "mod_limits": {"timeout_ms": 600_000}})
}

fn game(gamemode: Gamemode) -> Game {
    Game::new(limits(), &[gamemode])
}

/// Sends a game event, on which the mod must not fault. Returns the fuel that it burned, too.
#[track_caller]
fn raise(game: &mut Game, name: &str, data: Value) -> (Output, u64) {
    let before = game.mod_info(0).fuel_total;
    let output = game.ok(json!({"op": "event", "name": name, "data": data}));
    assert_eq!(output.all("mod-fault"), [&Value::Null; 0], "on `{name}`");
    (output, game.mod_info(0).fuel_total - before)
}
