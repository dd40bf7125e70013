//! One account of a match, for people or as JSON.

use std::io;

use bardo::{Answer, Event, EventKind, ModInfo, Reply, SpawnCause, Usage};
use bardo_lab::{Host, game::Count};
use serde::Serialize;

use crate::terminal::{bytes, count, grouped, safe, say, say_table, time};

#[derive(Default, Serialize)]
pub struct Summary {
    /// World time at the end.
    pub at: u64,
    pub commands: u64,
    pub refused: u64,
    pub deaths: u64,
    /// Late and repeated reports, which changed nothing.
    pub ignored_reports: u64,
    pub respawns: u64,
    pub faults: u64,
    /// Of a match of bots. A scenario ends at the first.
    pub failed_checks: u64,
    pub balanced: bool,
    /// Only when bots keep the inventories, as the ledger then sees just Bardo's side.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub items: Option<Count>,
    pub mods: Vec<ModInfo>,
}

impl Summary {
    pub fn add<'a>(&mut self, events: impl Iterator<Item = &'a Event>, reply: Option<&Reply>) {
        for event in events {
            match event.kind {
                EventKind::Died { .. } => self.deaths += 1,
                EventKind::Spawned { cause, .. } => {
                    self.respawns += u64::from(cause != SpawnCause::Join)
                }
                EventKind::ModFault { .. } => self.faults += 1,
                _ => {}
            }
        }
        let Some(reply) = reply else { return };
        self.commands += 1;
        self.refused += u64::from(reply.result.is_err());
        self.ignored_reports +=
            u64::from(matches!(reply.result, Ok(Answer::Death { committed: false, .. })));
    }

    pub fn close(self, host: &Host) -> Self {
        let mods = host.mods_across_restarts();
        Self { at: host.world().now(), balanced: host.is_balanced(), mods, ..self }
    }

    pub fn print(&self) -> io::Result<()> {
        say("")?;
        say(format!(
            "By {}: {}, {}, {} ignored. {}, {} refused. The ledger {}.",
            time(self.at),
            count(self.deaths, "death"),
            count(self.respawns, "respawn"),
            count(self.ignored_reports, "late or repeated report"),
            count(self.commands, "command"),
            grouped(self.refused),
            if self.balanced { "balances" } else { "DOES NOT BALANCE" },
        ))?;
        self.items.iter().try_for_each(|items| say(describe(items)))?;
        if self.failed_checks > 0 {
            say(format!("{} FAILED.", count(self.failed_checks, "check")))?;
        }
        if self.mods.is_empty() {
            return Ok(());
        }
        let against = |usage: Usage, show: fn(u64) -> String| {
            let percent = usage.peak as f64 * 100.0 / usage.limit.max(1) as f64;
            format!("{} of {} ({percent:.1}%)", show(usage.peak), show(usage.limit))
        };
        let row = |info: &ModInfo| {
            let (calls, faults) = (grouped(info.calls), grouped(info.faults));
            let (fuel, memory) = (against(info.fuel, grouped), against(info.memory, bytes));
            [info.name.to_string(), info.state.to_string(), calls, faults, fuel, memory]
        };
        say("")?;
        let heading = ["mod", "state", "calls", "faults", "peak fuel", "peak memory"];
        say_table(heading, &self.mods.iter().map(row).collect::<Vec<_>>())
    }
}

fn describe(items: &Count) -> String {
    let wrong = items.surplus.iter().map(|(item, units)| format!("{units:+} {}", safe(item)));
    let verdict = match items.is_right() {
        true => "none was doubled or lost".into(),
        false => format!("THE COUNT IS WRONG by {}", wrong.collect::<Vec<_>>().join(", ")),
    };
    let (carried, held) = (count(items.carried, "item"), grouped(items.held));
    format!("The bots carry {carried} and Bardo holds {held}: {verdict}.")
}
