//! Generated mods that set timers, spawn, emit and log in loops. No step goes over its budget.

use bardo_tests::{Game, guests::lua};
use rand::{RngExt, seq::IndexedRandom};
use rand_pcg::Pcg64Mcg;
use serde_json::json;

use super::{for_seeds, guests::command};

const FUEL: u64 = 300_000;
const OUTPUT_BYTES: u64 = 5000;
const MODS: [&str; 2] = ["first", "second"];

fn script(rng: &mut Pcg64Mcg) -> String {
    let mut script = String::from("function start() bardo.timers.set('0', 1) end\n");
    for handler in ["timer", "player_spawn", "player_death", "player_leave", "game_event"] {
        script += &format!("function {handler}()\n");
        for _ in 0..rng.random_range(0..4) {
            let (size, times) = (*[1, 300, 2000].choose(rng).unwrap(), rng.random_range(1..6));
            let act = match rng.random_range(0..6) {
                0 | 1 => format!("bardo.timers.set(tostring(n), {})", rng.random_range(0..3)),
                2 => "for _, life in ipairs(bardo.players.all()) do life:spawn_now() end".into(),
                3 => format!("bardo.emit('e', ('x'):rep({size}))"),
                4 => format!("bardo.log('info', ('\\1'):rep({size}))"),
                _ => format!("for _ = 1, {size} do end"),
            };
            script += &format!("  for n = 1, {times} do {act} end\n");
        }
        script += "end\n";
    }
    script
}

#[test]
fn no_step_goes_over_its_budget() {
    let (mut waited, mut fullest) = (0, 0);
    for_seeds("loops", 12, |rng| {
        let limits = json!({"fuel": FUEL, "output_bytes": OUTPUT_BYTES, "timeout_ms": 60_000});
        let scripts = MODS.map(|name| lua(name, &script(rng)));
        let preset = if rng.random() { "rpg" } else { "arena" };
        let mut game = Game::new(json!({"preset": preset, "mod_limits": limits}), &scripts);
        game.wait(0);
        for _ in 0..40 {
            let (before, command) = (game.host.mods(), command(rng, game.host.world().now()));
            // A reload begins a share of its own.
            let shares = if command["op"] == "reload" { 4 } else { 2 };
            let step = game.send(command);
            assert_ne!(step.reply["error"], "internal", "{step:#?}");
            for (before, after) in before.iter().zip(game.host.mods()) {
                // Beside its shares: the call that overruns each, two that the command is owed, and
                // a fresh start before any of those, with what a call is granted for its input.
                let fuel = after.fuel_total - before.fuel_total;
                assert!(fuel <= (10 * shares + 4 * 6) * FUEL + 4 * after.fuel.peak, "{fuel} fuel");
                let own = step.events.iter().filter(|event| event["mod"] == after.name.as_str());
                let bytes: usize = own.map(|event| event.to_string().len()).sum();
                assert!(bytes as u64 <= (shares * 12 + 8) * OUTPUT_BYTES + 16_384, "{bytes} bytes");
                (waited, fullest) = (waited + after.waiting, fullest.max(fuel));
            }
        }
    });
    assert!(waited > 0 && fullest >= 10 * FUEL, "the mods must reach the budget to test it");
}
