//! The one budget: what a mod may spend in a step and over time, before the rest of its work waits.
//! It scales with the mod's limits; the figures in comments are for the default ones.

use std::time::Duration;

use crate::config::ModLimits;

/// A step holds 200 million fuel.
const CALLS_PER_STEP: u64 = 10;
/// A call costs at least 10,000, so cheap ones are bounded too.
const CHEAP_CALLS_PER_CALL: u64 = 2000;
/// Timers, and what they cause, get 100 million fuel a second, and may use a second's at once.
const TIMER_CALLS_PER_SECOND: u64 = 5;
/// Work waits while output is this many seconds' worth ahead, or has been that much in one step:
/// 4 MiB. Calls that cannot wait may go as far again, and then their logs and emits are refused.
const OUTPUT_SECONDS: u64 = 4;
/// Each call that the game causes may write this much for nothing, so output scales with play.
const FREE_OUTPUT_BYTES: u64 = 4 << 10;

/// An amount that drains at a steady rate, in world time.
struct Meter {
    per_ms: u64,
    /// Work waits while the level is at this or more.
    mark: u64,
    level: u64,
    at: u64,
}

impl Meter {
    fn new(per_second: u64, seconds: u64) -> Self {
        Self { per_ms: per_second.div_ceil(1000), mark: per_second * seconds, level: 0, at: 0 }
    }

    #[inline]
    fn level_at(&self, now: u64) -> u64 {
        self.level.saturating_sub((now - self.at).saturating_mul(self.per_ms))
    }

    fn add(&mut self, now: u64, amount: u64) {
        (self.level, self.at) = (self.level_at(now) + amount, now);
    }

    #[inline]
    fn has_room_at(&self) -> u64 {
        self.level.checked_sub(self.mark).map_or(0, |excess| self.at + excess / self.per_ms + 1)
    }
}

/// What a call used.
pub(super) struct Cost {
    pub fuel: u64,
    pub output: u64,
    pub from_timer: bool,
    pub from_game: bool,
}

/// One mod's share, for one of its lanes.
pub(super) struct Share {
    fuel_per_step: u64,
    least_fuel: u64,
    /// What is left of this step's. Once either is 0, work waits for the next step.
    fuel_left: u64,
    output_left: u64,
    /// The wall time of this step's calls, on a real clock.
    pub time: Duration,
    timer_fuel: Meter,
    output: Meter,
    rests_until: u64,
}

impl Share {
    pub fn new(limits: &ModLimits) -> Self {
        let mut share = Self {
            fuel_per_step: limits.fuel * CALLS_PER_STEP,
            least_fuel: limits.fuel.div_ceil(CHEAP_CALLS_PER_CALL),
            fuel_left: 0,
            output_left: 0,
            time: Duration::ZERO,
            timer_fuel: Meter::new(limits.fuel * TIMER_CALLS_PER_SECOND, 1),
            output: Meter::new(limits.output_bytes, OUTPUT_SECONDS),
            rests_until: 0,
        };
        share.begin_step();
        share
    }

    #[inline]
    pub fn begin_step(&mut self) {
        (self.fuel_left, self.output_left) = (self.fuel_per_step, self.output.mark);
        self.time = Duration::ZERO;
    }

    #[inline]
    pub fn step_is_spent(&self) -> bool {
        self.fuel_left == 0 || self.output_left == 0
    }

    /// The world time from which work may run.
    #[inline]
    pub fn ready_at(&self) -> u64 {
        self.rests_until.max(self.output.has_room_at())
    }

    #[inline]
    pub fn timers_ready_at(&self) -> u64 {
        self.ready_at().max(self.timer_fuel.has_room_at())
    }

    #[inline]
    pub fn output_limit(&self, now: u64, from_game: bool) -> u64 {
        let free = if from_game { FREE_OUTPUT_BYTES } else { 0 };
        (2 * self.output.mark).saturating_sub(self.output.level_at(now)) + free
    }

    #[inline]
    pub fn pay(&mut self, now: u64, Cost { fuel, output, from_timer, from_game }: Cost) {
        let fuel = fuel.max(self.least_fuel);
        self.fuel_left = self.fuel_left.saturating_sub(fuel);
        if from_timer {
            self.timer_fuel.add(now, fuel);
        }
        if output > 0 {
            self.output_left = self.output_left.saturating_sub(output);
            self.output
                .add(now, output.saturating_sub(if from_game { FREE_OUTPUT_BYTES } else { 0 }));
        }
    }

    /// Ends this step's share, and gives none before `until`.
    pub fn rest(&mut self, until: u64) {
        (self.fuel_left, self.rests_until) = (0, self.rests_until.max(until));
    }
}
