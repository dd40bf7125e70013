//! What a world counts as it runs.

use std::{
    fmt::{self, Write},
    time::Duration,
};

use bardo::{Code, EventKind, ModInfo, SpawnCause, Step};

const BUCKET_SECONDS: [f64; 12] =
    [0.00001, 0.00005, 0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.05, 0.25, 1.0];

#[derive(Clone, Default)]
pub struct Histogram {
    /// The last is for whatever is over every bound.
    counts: [u64; BUCKET_SECONDS.len() + 1],
    sum: Duration,
}

impl Histogram {
    pub fn record(&mut self, time: Duration) {
        self.counts[BUCKET_SECONDS.partition_point(|&bound| bound < time.as_secs_f64())] += 1;
        self.sum += time;
    }

    pub fn write(&self, out: &mut String, name: &str, labels: &str) -> fmt::Result {
        let bounds = BUCKET_SECONDS.iter().map(f64::to_string).chain(["+Inf".into()]);
        let mut total = 0;
        for (bound, count) in bounds.zip(self.counts) {
            total += count;
            writeln!(out, "{name}_bucket{{{labels},le=\"{bound}\"}} {total}")?;
        }
        writeln!(out, "{name}_sum{{{labels}}} {}", self.sum.as_secs_f64())?;
        writeln!(out, "{name}_count{{{labels}}} {total}")
    }
}

/// One world's record since it was opened.
#[derive(Clone, Default)]
pub struct Stats {
    pub step: Histogram,
    pub mods: Vec<ModInfo>,
    pub is_deprioritised: bool,
    pub commit: Histogram,
    pub commands: u64,
    pub refusals: u64,
    pub deaths: u64,
    pub grants: u64,
    pub audits: u64,
    pub players_sent: u64,
    pub players_arrived: u64,
    pub failed_sends: u64,
}

impl Stats {
    /// Counts a durable step, which waited this long after its command ran.
    pub fn count(&mut self, step: &Step, waited: Option<Duration>) {
        waited.inspect(|waited| self.commit.record(*waited));
        self.commands += u64::from(step.reply.is_some());
        let refusal = step.reply.as_ref().and_then(|reply| reply.result.as_ref().err());
        // Every `send-player` begins so.
        self.refusals += u64::from(refusal.is_some_and(|it| it.code != Code::InTransit));
        for event in &step.events {
            match event.kind {
                EventKind::Died { .. } => self.deaths += 1,
                EventKind::Spawned { cause, .. } if cause != SpawnCause::Join => self.grants += 1,
                EventKind::Audit { .. } => self.audits += 1,
                EventKind::PlayerSent { .. } => self.players_sent += 1,
                EventKind::PlayerArrived { .. } => self.players_arrived += 1,
                EventKind::SendFailed { .. } => self.failed_sends += 1,
                _ => {}
            }
        }
    }
}
