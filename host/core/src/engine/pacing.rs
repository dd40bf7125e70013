//! The wall clock's part of the budget. What it decides is part of the step, so that a replay can
//! decide the same with no clock.

use std::time::Duration;

use super::{Engine, deliver::Turn};
use crate::protocol::Pause;

/// The slow calls of one mod that a reply can wait for may together take this much more than one.
const GRACE: Duration = Duration::from_millis(200);
/// After a pause no mod's work runs for this long, so that the game's commands get in between.
const GAP_MS: u64 = 2;

/// Tells the time since any fixed moment.
pub type Stopwatch = Box<dyn Fn() -> Duration + Send>;

/// A mod's latest calls that each took a step's whole time.
#[derive(Default)]
pub(super) struct SlowCalls {
    /// Those of the latest command.
    pub asked: Duration,
    unasked: Duration,
    ended: Duration,
}

impl SlowCalls {
    /// They are forgotten for as long as the mod has since left the world alone.
    fn fade(&mut self, now: Duration) {
        let idle = now.saturating_sub(std::mem::replace(&mut self.ended, now));
        self.asked = self.asked.saturating_sub(idle);
        self.unasked = self.unasked.saturating_sub(idle);
    }
}

#[derive(Default)]
pub(super) struct Pacing {
    stopwatch: Option<Stopwatch>,
    /// For a replay: the next step's pauses.
    planned: Vec<Pause>,
    /// Whether a step is running that may pause.
    is_on: bool,
    /// The world time that the step runs up to, which is when it began by the wall clock.
    until: u64,
    calls: u32,
    taken: Vec<Pause>,
    pub resumes_at: u64,
}

impl Pacing {
    #[inline]
    pub fn begin_step(&mut self, until: u64) {
        self.is_on = self.stopwatch.is_some() || !self.planned.is_empty();
        (self.until, self.calls) = (until, 0);
    }

    #[inline]
    pub fn end_step(&mut self) -> Vec<Pause> {
        self.is_on = false;
        self.planned.clear();
        std::mem::take(&mut self.taken)
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        self.is_on
    }

    pub fn until(&self) -> u64 {
        self.until
    }

    pub fn now(&self) -> Duration {
        self.stopwatch.as_ref().map_or(Duration::ZERO, |stopwatch| stopwatch())
    }
}

impl Engine {
    /// From now on, a mod that takes over `limits.step_ms` in a step leaves the rest for later.
    pub fn pace_by(&mut self, stopwatch: Stopwatch) {
        self.pacing.stopwatch = Some(stopwatch);
    }

    /// Makes the next step pause where a recorded one did.
    pub fn plan_pauses(&mut self, pauses: Vec<Pause>) {
        self.pacing.planned = pauses;
    }

    /// When a call begins, and its timeout. A reply may have waited for one slow call already, and
    /// must not wait for another in full.
    pub(super) fn begin_paced_call(&mut self, index: usize) -> (Duration, u32) {
        let (now, slot) = (self.pacing.now(), &mut self.slots[index]);
        slot.slow_calls.fade(now);
        let whole = Duration::from_millis(slot.setup.limits.timeout_ms.into());
        let left = (whole + GRACE).saturating_sub(slot.slow_calls.asked + slot.slow_calls.unasked);
        (now, left.min(whole).as_millis() as u32)
    }

    /// Counts a call that `began` then, and pauses the mod if its time is up.
    pub(super) fn pace(&mut self, index: usize, turn: Turn, began: Duration) {
        let (pacing, slot) = (&mut self.pacing, &mut self.slots[index]);
        let (took, share) =
            (pacing.now().saturating_sub(began), &mut slot.shares[turn.lane as usize]);
        pacing.calls += 1;
        share.time += took;
        let step_time = Duration::from_millis(self.state.config.limits.step_ms.into());
        if took >= step_time {
            let SlowCalls { asked, unasked, ended } = &mut slot.slow_calls;
            *(if turn.is_asked { asked } else { unasked }) += took;
            *ended += took;
        }
        let is_up = share.time >= step_time;
        // Resting for what the game asked of it would keep a busy mod's timers waiting for ever.
        let ms = if turn.is_asked { 0 } else { share.time.as_millis() as u32 };
        let planned = pacing.planned.iter().find(|pause| pause.call == pacing.calls).copied();
        let Some(pause) = planned.or(is_up.then_some(Pause { call: pacing.calls, ms })) else {
            return;
        };
        pacing.taken.push(pause);
        match u64::from(pause.ms) {
            0 => share.rest(0),
            // It rests for as long as it worked, so it gets half of the world's time at most.
            ms => {
                share.rest(pacing.until + 2 * ms);
                pacing.resumes_at = pacing.until + ms + GAP_MS;
            }
        }
    }
}
