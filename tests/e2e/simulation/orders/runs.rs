//! The runs: honest ones, which must add up, and one for each shortcut, which must not.

use super::{Simulation, game::Shortcut};
use crate::simulation::{
    chaos::DEEDS,
    seeds::{Length, must_have_met, play_worlds},
};

#[test]
fn no_crash_of_either_side_doubles_or_loses_an_item() {
    let must_meet = [
        "death order",
        "loot order",
        "return order",
        "give order",
        "take order",
        "transfer-out order",
        "transfer-in order",
        "assisted",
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
    let length = Length {
        steps: 16_000,
        steps_per_world: 4000,
        long_percent: 35,
        long_steps_per_world: 25_000,
    };
    let seen = play_worlds("Item orders", &length, |seed, steps| {
        Simulation::new(seed, None, false).run(steps).unwrap()
    });
    must_have_met(&seen, DEEDS.into_iter().chain(must_meet));
}

#[test]
fn after_a_restore_no_order_is_skipped_or_done_twice() {
    let must_meet = ["bardo restored", "game restored", "save-mismatch", "told of a mismatch"];
    let length = Length {
        steps: 8000,
        steps_per_world: 2000,
        long_percent: 10,
        long_steps_per_world: 10_000,
    };
    let seen = play_worlds("Item orders and restores", &length, |seed, steps| {
        Simulation::new(seed, None, true).run(steps).unwrap()
    });
    must_have_met(&seen, must_meet);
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
