//! Growth without bound: the same few moves, with the same few players, thousands of times.

use bardo::{Language, ModInfo, Usage};
use serde_json::{Value, json};

use super::{
    Kind,
    case::{Case, DAY_MS},
    oracle::Symptom,
    play::{Play, Played, fuel_cost},
    shrink::shrink,
};
use crate::Setup;

/// The rest between rounds, which gives what is meant to expire time to do so.
const REST_MS: u64 = 10_000;
/// Enough to see storage and timers move.
pub(super) const GLANCE: u64 = 32;
/// Enough to see memory move, which goes by pages and collections.
pub(super) const LOOK: u64 = 2048;
/// What still grows between half of this and this counts as unbounded.
const PROOF: u64 = 4096;
/// The most work for one series of rounds, in commands.
const BUDGET: u64 = 200_000;
/// Go collects nothing until it has 4 MiB of garbage, so its memory grows this far with no leak.
const GO_SLACK_BYTES: u64 = 6 << 20;

pub(super) const KINDS: [Kind; 3] = [Kind::TimerGrowth, Kind::StorageGrowth, Kind::MemoryGrowth];

/// A round that leaks.
pub(super) struct Leak {
    pub round: Case,
    pub symptom: Symptom,
}

/// The target's use after 1, 2, 4… rounds.
pub(super) struct Series {
    samples: Vec<(u64, ModInfo)>,
    /// How far memory may grow from the first sample before that means anything.
    slack_bytes: u64,
    pub played: Played,
}

fn usage(kind: Kind, info: &ModInfo) -> Usage {
    match kind {
        Kind::TimerGrowth => info.timers,
        Kind::StorageGrowth => info.storage,
        _ => info.memory,
    }
}

/// The round as it is played: with a rest before it.
pub(super) fn rested(round: &Case) -> Case {
    let mut round = round.clone();
    if let Some(first) = round.moves.first_mut() {
        first.wait_ms = DAY_MS.min(first.wait_ms + REST_MS);
    }
    round
}

impl Series {
    /// Plays `rounds`, or fewer if something goes wrong, the work runs out or `goes_on` says no.
    pub fn play(setup: &Setup, round: &Case, rounds: u64, goes_on: impl Fn(&Self) -> bool) -> Self {
        let (mut play, round) = (Play::open(setup.clone(), round.seed, false), rested(round));
        let manifest = setup.gamemodes.last().and_then(|target| target.manifest());
        let is_go = manifest.is_some_and(|manifest| manifest.language == Language::Go);
        let slack_bytes = if is_go { GO_SLACK_BYTES } else { 0 };
        let mut series = Self { samples: Vec::new(), slack_bytes, played: Played::default() };
        for done in 1..=rounds {
            round.moves.iter().for_each(|next| drop(play.apply(next)));
            if play.played.symptoms.iter().any(|(_, symptom)| !symptom.kind.is_of_checks()) {
                series.samples.clear();
                break;
            }
            if done.is_power_of_two() {
                let mut mods = play.mods();
                let cost = play.played.moves.len() as u64 + fuel_cost(&mods);
                series.samples.extend(mods.pop().map(|info| (done, info)));
                if cost > BUDGET / 2 || !goes_on(&series) {
                    break;
                }
            }
        }
        Self { played: play.finish(), ..series }
    }

    /// Whether it grew in step with the rounds, over each of the last two doublings. A counter's
    /// digits, or a heap that is settling, grow more slowly.
    fn grows_by(&self, samples: &[(u64, ModInfo)], kind: Kind) -> bool {
        let [.., (_, early), (_, middle), (rounds, late)] = samples else { return false };
        let [early, middle, late] = [early, middle, late].map(|info| usage(kind, info).used);
        if kind == Kind::MemoryGrowth && late < samples[0].1.memory.used + self.slack_bytes {
            return false;
        }
        let least = match kind {
            Kind::TimerGrowth => rounds / 8,
            Kind::StorageGrowth => rounds / 2,
            _ => (rounds * 8).max(64 << 10),
        };
        *rounds >= GLANCE && middle > early && late.saturating_sub(middle) >= least
    }

    pub fn grows(&self, kind: Kind) -> bool {
        self.grows_by(&self.samples, kind)
    }

    /// The fewest rounds from which the growth shows every time.
    fn shows_after(&self, kind: Kind) -> u64 {
        let shows = |&count: &usize| self.grows_by(&self.samples[..count], kind);
        let first = (1..=self.samples.len()).rev().take_while(shows).last();
        first.map_or(LOOK, |count| self.samples[count - 1].0)
    }

    pub fn is_near_limit(&self, kind: Kind) -> bool {
        let latest = self.samples.last().map(|(_, info)| usage(kind, info));
        latest.is_some_and(|usage| usage.used >= usage.limit / 4) && self.grows(kind)
    }
}

/// Shrinks a round under which `suspect` grew, and plays it long enough to rule out a large cap.
pub(super) fn prove(setup: &Setup, round: Case, suspect: &Series, kind: Kind) -> Option<Leak> {
    let rounds = suspect.shows_after(kind);
    let (world, seed) = (round.world, round.seed);
    let round = shrink(round, |round| {
        if round.world != world || round.seed != seed {
            return (false, 0);
        }
        let series = Series::play(setup, round, rounds, |_| true);
        (series.grows(kind), series.played.cost())
    });
    let goes_on = |series: &Series| {
        let is_early = series.samples.last().is_none_or(|(done, _)| *done < rounds);
        (is_early || series.grows(kind)) && !series.is_near_limit(kind)
    };
    let series = Series::play(setup, &round, PROOF, goes_on);
    let [.., (half, before), (rounds, after)] = &series.samples[..] else { return None };
    if !series.grows(kind) {
        return None;
    }
    let (field, unit) = match kind {
        Kind::TimerGrowth => ("timers", "timers"),
        Kind::StorageGrowth => ("storage", "bytes of storage"),
        _ => ("memory", "bytes of memory"),
    };
    let (name, before, Usage { used, limit, .. }) =
        (&after.name, usage(kind, before).used, usage(kind, after));
    let message = format!(
        "`{name}` has {before} {unit} after {half} rounds of the same commands and {used} after \
         {rounds}, and its limit is {limit}; remove what is no longer needed"
    );
    let mut mods: Vec<Value> = vec![json!({}); setup.gamemodes.len() - 1];
    mods.push(json!({ field: { "used": { "at_most": before.midpoint(used) } } }));
    let every_ms: u64 = rested(&round).moves.iter().map(|one| one.wait_ms).sum();
    let epilogue = vec![
        json!({ "op": "repeat", "last": round.moves.len(), "times": rounds - 1, "every_ms": every_ms }),
        json!({ "op": "mods", "expect": { "mods": mods } }),
    ];
    Some(Leak {
        round: rested(&round),
        symptom: Symptom { epilogue, ..Symptom::new(kind, "", message) },
    })
}
