//! A world whose mods burn fuel without pause runs behind the others, so that they never wait for
//! a core that it holds. With a core to spare, it loses nothing unless they fault too.

use std::{
    thread,
    time::{Duration, Instant},
};

use bardo::ModInfo;

/// An ordinary call, in any language, is not counted: a busy game is not its mods' fault.
const FREE_FUEL_PER_CALL: u64 = 100_000;
/// Five calls at the default limit.
const FUEL_PER_SECOND: f64 = 100e6;
/// What a world may burn at once, over that rate.
const BURST_FUEL: f64 = 200e6;
/// How long it must keep within the rate to be forgiven.
const RECOVERY: Duration = Duration::from_secs(10);
/// Replacing an instance maps and unmaps memory, which stalls the other threads at any priority.
/// So a world that burns and faults rests this many times as long as it worked.
const REST_AFTER_FAULT: u32 = 3;
const LONGEST_REST: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    #[default]
    Normal,
    /// It gets a small share of a busy core, and others may wait out its time slice.
    Behind,
    /// Others never wait for it. A busy machine can starve it into timeouts, so this is only for
    /// calls that come near their limit anyway.
    Last,
}

/// What a world's mods have used so far.
#[derive(Clone, Copy, Default)]
pub struct Meter {
    fuel: u64,
    calls: u64,
    faults: u64,
    is_near_limit: bool,
}

impl Meter {
    pub fn read(mods: &[ModInfo]) -> Self {
        Self {
            fuel: mods.iter().map(|info| info.fuel_total).sum(),
            calls: mods.iter().map(|info| info.calls).sum(),
            faults: mods.iter().map(|info| info.faults).sum(),
            is_near_limit: mods.iter().any(|info| info.fuel.used >= info.fuel.limit / 2),
        }
    }
}

#[derive(Default)]
pub struct Appetite {
    last: Option<(Instant, Meter)>,
    over_the_rate: f64,
    has_just_faulted: bool,
    lowered: Option<(Rank, Instant)>,
}

impl Appetite {
    pub fn record(&mut self, now: Instant, meter: Meter) {
        let Some((then, before)) = self.last.replace((now, meter)) else { return };
        self.has_just_faulted = meter.faults > before.faults;
        let free = meter.calls.saturating_sub(before.calls) * FREE_FUEL_PER_CALL;
        let burnt = meter.fuel.saturating_sub(before.fuel + free) as f64;
        let allowed = (now - then).as_secs_f64() * FUEL_PER_SECOND;
        self.over_the_rate = (self.over_the_rate - allowed).max(0.0) + burnt;
        self.lowered.take_if(|(_, until)| *until <= now);
        if self.over_the_rate > BURST_FUEL {
            let rank = self.rank().max(if meter.is_near_limit { Rank::Last } else { Rank::Behind });
            (self.over_the_rate, self.lowered) = (BURST_FUEL, Some((rank, now + RECOVERY)));
        }
    }

    pub fn rank(&self) -> Rank {
        self.lowered.map(|(rank, _)| rank).unwrap_or_default()
    }

    /// How long to do nothing after the work that was last recorded.
    pub fn rest_after(&self, worked: Duration) -> Duration {
        let must_rest = self.has_just_faulted && self.rank() == Rank::Last;
        if must_rest { (worked * REST_AFTER_FAULT).min(LONGEST_REST) } else { Duration::ZERO }
    }

    pub fn time_to_recover(&self) -> Option<Duration> {
        self.lowered.map(|(_, until)| until.saturating_duration_since(Instant::now()))
    }
}

/// Runs `work` on a thread of its own, since one that has lowered its priority cannot raise it.
/// If no thread can be had, it does not run.
pub fn run_at(rank: Rank, thread: thread::Builder, work: impl FnOnce() + Send) {
    let span = tracing::Span::current();
    let lowered = move || {
        let _world = span.enter();
        tracing::warn!(?rank, "the mods burn much fuel, so this world runs at a lower priority");
        #[cfg(target_os = "linux")]
        lower_this_thread(rank);
        work();
    };
    thread::scope(|scope| drop(thread.spawn_scoped(scope, lowered)));
}

/// Elsewhere, `nice` would lower the whole process. Neither call needs a privilege.
#[cfg(target_os = "linux")]
fn lower_this_thread(rank: Rank) {
    use thread_priority::{NormalThreadSchedulePolicy, ThreadPriority, ThreadSchedulePolicy};

    let _ = rustix::process::nice(10);
    if rank == Rank::Last {
        let idle = ThreadSchedulePolicy::Normal(NormalThreadSchedulePolicy::Idle);
        let this = thread_priority::thread_native_id();
        let _ = thread_priority::set_thread_priority_and_policy(this, ThreadPriority::Min, idle);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lasting_burn_lowers_a_world_and_it_is_forgiven() {
        let (mut appetite, mut meter) = (Appetite::default(), Meter::default());
        let mut now = Instant::now();
        let mut burn = |fuel: u64, every_us: u64, times: u32| {
            for _ in 0..times {
                now += Duration::from_micros(every_us);
                let is_near_limit = fuel >= 10_000_000;
                meter = Meter {
                    fuel: meter.fuel + fuel,
                    calls: meter.calls + 1,
                    faults: 0,
                    is_near_limit,
                };
                appetite.record(now, meter);
            }
            appetite.rank()
        };
        assert_eq!(burn(90_000, 20, 100_000), Rank::Normal);
        assert_eq!(burn(20_000_000, 250_000, 1000), Rank::Normal);
        assert_eq!(burn(20_000_000, 10_000, 5), Rank::Normal);
        assert_eq!(burn(2_000_000, 1000, 100), Rank::Behind);
        assert_eq!(burn(20_000_000, 10_000, 1), Rank::Last);
        assert_eq!(burn(0, 1_000_000, 9), Rank::Last);
        assert_eq!(burn(0, 1_000_000, 1), Rank::Normal);
    }

    #[test]
    fn a_world_rests_only_if_it_both_burns_and_faults() {
        let (mut appetite, now) = (Appetite::default(), Instant::now());
        let mut rest_ms = |fuel: u64, faults: u64| {
            appetite.record(now, Meter { fuel, calls: 0, faults, is_near_limit: true });
            appetite.rest_after(Duration::from_millis(2)).as_millis()
        };
        assert_eq!([rest_ms(0, 0), rest_ms(20_000_000, 1)], [0, 0]);
        assert_eq!([rest_ms(900_000_000, 1), rest_ms(920_000_000, 2)], [0, 6]);
    }
}
