//! The runs: honest ones, which must add up, and one for each shortcut, which must not.

use super::{Seen, Simulation, game::Shortcut};
use crate::simulation::steps;

fn run_worlds(steps: u64, has_restores: bool, must_meet: &[&str]) {
    let (steps_per_world, mut seen) = ((steps / 4).min(25_000), Seen::new());
    for seed in 0..steps / steps_per_world {
        println!("seed {seed}");
        let run = Simulation::new(seed, None, has_restores).run(steps_per_world).unwrap();
        run.into_iter().for_each(|(what, times)| *seen.entry(what).or_default() += times);
    }
    println!("{steps} steps: {seen:#?}");
    for what in must_meet {
        assert!(seen.contains_key(*what), "the run never met `{what}`");
    }
}

#[test]
fn no_crash_of_either_side_doubles_or_loses_an_item() {
    let must_meet = [
        "death order",
        "loot order",
        "return order",
        "grave-moved",
        "give order",
        "take order",
        "transfer-out order",
        "transfer-in order",
        "player to player",
        "player to pile",
        "player to grave",
        "grave to player",
        "grave to grave",
        "killed by a mod",
        "message",
        "short heard",
        "short",
        "order-short",
        "not-saved",
        "over-limit",
        "too-many-orders",
        "unknown-player",
        "rotted",
        "fault",
        "game crash",
        "bardo crash",
        "crash in an outage",
        "storage-failed",
        "count",
    ];
    run_worlds(steps(), false, &must_meet);
}

#[test]
fn after_a_restore_no_order_is_skipped_or_done_twice() {
    let must_meet = ["bardo restored", "game restored", "save-mismatch", "told of a mismatch"];
    run_worlds(steps() / 2, true, &must_meet);
}

/// The same seeds are right without the shortcut, in the first test.
fn fails_the_count(shortcut: Shortcut) {
    for seed in 0..2 {
        let wrong = Simulation::new(seed, Some(shortcut), false).run(4000).unwrap_err();
        println!("{shortcut:?}: {wrong}");
        assert!(wrong.contains(" off by "), "{wrong}");
    }
}

#[test]
fn looting_before_saved_fails_the_count() {
    fails_the_count(Shortcut::LootBeforeSaved);
}

#[test]
fn sending_saved_before_the_save_fails_the_count() {
    fails_the_count(Shortcut::SavedBeforeTheSave);
}

#[test]
fn leaving_out_short_fails_the_count() {
    fails_the_count(Shortcut::NoShort);
}
