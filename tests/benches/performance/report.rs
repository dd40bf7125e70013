//! Taking turns at timing, and printing the results.

use std::time::{Duration, Instant};

pub struct Report {
    pub with_peers: bool,
    /// What a death costs in each host, in nanoseconds.
    pub bars: Vec<(&'static str, f64)>,
}

pub enum Target {
    AtMost(f64),
    AtLeast(f64),
}

impl Report {
    pub fn new(with_peers: bool) -> Self {
        Self { with_peers, bars: Vec::new() }
    }

    pub fn heading(&self, text: &str) {
        println!("\n{text}");
    }

    pub fn figure(&self, what: &str, value: impl AsRef<str>) {
        println!("  {what:52} {}", value.as_ref());
    }

    pub fn time(&self, what: &str, nanoseconds: f64) {
        self.figure(what, show(nanoseconds));
    }

    pub fn against(&self, what: &str, value: f64, unit: &str, target: Target) {
        let (is_met, bound) = match target {
            Target::AtMost(most) => (value <= most, format!("at most {most}")),
            Target::AtLeast(least) => (value >= least, format!("at least {least}")),
        };
        self.figure(
            what,
            format!("{value:.2}{unit} ({bound}{unit}: {})", if is_met { "met" } else { "MISSED" }),
        );
    }
}

pub fn show(nanoseconds: f64) -> String {
    match nanoseconds {
        ..1e3 => format!("{nanoseconds:.0} ns"),
        ..1e6 => format!("{:.2} µs", nanoseconds / 1e3),
        ..1e9 => format!("{:.1} ms", nanoseconds / 1e6),
        _ => format!("{:.2} s", nanoseconds / 1e9),
    }
}

/// Nanoseconds for each of `count` things that `work` does.
#[inline(never)] // So that a profiler can count what is inside.
pub fn time_each(count: usize, work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    per(started.elapsed(), count)
}

pub fn per(elapsed: Duration, count: usize) -> f64 {
    elapsed.as_nanos() as f64 / count as f64
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The median of each contender's rounds. They take turns, so that noise falls on all alike.
pub fn in_turns<const N: usize>(
    rounds: usize,
    mut contenders: [&mut dyn FnMut() -> f64; N],
) -> [f64; N] {
    let results: Vec<[f64; N]> =
        (0..=rounds).map(|_| contenders.each_mut().map(|run| run())).collect();
    // The first round only warms up.
    std::array::from_fn(|contender| {
        median(results[1..].iter().map(|round| round[contender]).collect())
    })
}
