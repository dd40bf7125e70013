//! A run of many worlds, each from a seed of its own.
//!
//! `BARDO_SIMULATION_STEPS` is the length of a longer run, which the simulations share among them.
//! `BARDO_SIMULATION_SEED` is its first seed. To split a run, start the parts at multiples of a
//! million.

use std::{
    collections::BTreeMap,
    env,
    panic::{AssertUnwindSafe, catch_unwind},
    time::Instant,
};

const STEPS_PER_REPORT: u64 = 1_000_000;

/// How often each kind of thing happened, to show that a run was not idle.
pub type Seen = BTreeMap<String, u64>;

pub struct Length {
    pub steps: u64,
    pub steps_per_world: u64,
    /// This simulation's part of a longer run.
    pub long_percent: u64,
    pub long_steps_per_world: u64,
}

fn number(name: &str) -> Option<u64> {
    env::var(name).ok().map(|text| text.parse().expect(name))
}

pub fn first_seed() -> u64 {
    number("BARDO_SIMULATION_SEED").unwrap_or(0)
}

/// Calls `play` with each seed and a number of steps, and adds up what it saw.
pub fn play_worlds(name: &str, length: &Length, play: impl Fn(u64, u64) -> Seen) -> Seen {
    let (steps, each) = match number("BARDO_SIMULATION_STEPS") {
        Some(all) => (all * length.long_percent / 100, length.long_steps_per_world),
        None => (length.steps, length.steps_per_world),
    };
    let (mut seen, first, started) = (Seen::new(), first_seed(), Instant::now());
    let worlds = steps.div_ceil(each);
    for (count, seed) in (1..=worlds).zip(first..) {
        let Ok(own) = catch_unwind(AssertUnwindSafe(|| play(seed, each))) else {
            panic!("repeat it with BARDO_SIMULATION_SEED={seed}, and the same number of steps");
        };
        own.into_iter().for_each(|(what, times)| *seen.entry(what).or_default() += times);
        let (done, seconds) = (count * each, started.elapsed().as_secs_f64());
        if count == worlds || done % STEPS_PER_REPORT < each {
            println!("{name}: {done} steps in {seconds:.1} s, seeds {first} to {seed}");
        }
    }
    println!("{name}: {seen:?}");
    seen
}

#[track_caller]
pub fn must_have_met<'a>(seen: &Seen, all: impl IntoIterator<Item = &'a str>) {
    let missed: Vec<_> = all.into_iter().filter(|what| !seen.contains_key(*what)).collect();
    assert!(missed.is_empty(), "the run never met {missed:?}");
}
