//! The world of a replay, with a disk that fails where the recorded one did.

use bardo::{BadCommand, Code, Config, Event, EventKind, Refusal, SimulatedDisk, Step, World};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json, value::RawValue};

use super::{
    additions::Additions,
    cast::Cast,
    format::{ModName, WorldStart},
};

/// Fuel still bounds every call. A replay must not time out just because this machine is busy.
const MIN_TIMEOUT_MS: u32 = 30_000;

/// A recorded config has every key of its day. Those that came later are set to change nothing.
fn as_it_ran(recorded: Value) -> Value {
    let mut config = json!({
        "mod_limits": {"fade_ms": 0, "retry_ms": 0, "output_bytes": 1_000_000_000_000_u64},
    });
    bardo::internal::decode::merge(&mut config, recorded);
    config
}

pub(super) struct Stage {
    pub world: World,
    /// Only if the recording has a failed write: storing every step is slow.
    disk: Option<SimulatedDisk>,
}

impl Stage {
    pub fn open(
        start: WorldStart,
        mods: &[ModName],
        previous: Option<Self>,
        cast: &Cast,
        needs_disk: bool,
    ) -> Result<Self, String> {
        let mut config =
            Config::from_json(as_it_ran(start.config), "its config").map_err(|e| e.to_string())?;
        cast.admit(&mut config);
        crate::driving::relax_timeouts(&mut config, MIN_TIMEOUT_MS);
        let snapshot = match (start.state, previous.filter(|_| start.continues)) {
            (Some(state), _) => Some(BASE64_STANDARD.decode(state).map_err(|error| {
                format!("the starting state is damaged ({error}); copy the recording again")
            })?),
            (None, Some(mut stage)) => Some(stage.world.snapshot().map_err(|e| e.to_string())?),
            (None, None) => None,
        };
        let disk = needs_disk.then(|| SimulatedDisk::new(snapshot.as_deref()));
        let disk = disk.transpose().map_err(|error| error.to_string())?;
        let mut builder = World::builder(config).id(start.id);
        builder = match (&disk, snapshot) {
            (Some(disk), _) => builder.simulated_disk(disk),
            (None, Some(snapshot)) => builder.snapshot(snapshot),
            (None, None) => builder,
        };
        if start.keeps_events {
            builder = builder.keep_events();
        }
        builder = cast.roster(mods)?.iter().fold(builder, |builder, each| builder.gamemode(each));
        Ok(Self { world: builder.open().map_err(|error| error.to_string())?, disk })
    }

    /// Puts back the faults in a step's output that running it would not repeat. Returns whether
    /// there were any.
    pub fn plan_faults(
        &mut self,
        output: &[Box<RawValue>],
        cast: &Cast,
        additions: &Additions,
    ) -> bool {
        if !output.iter().any(|line| line.get().contains("mod-fault")) {
            return false;
        }
        let mut events: Vec<Event> =
            output.iter().filter_map(|line| serde_json::from_str(line.get()).ok()).collect();
        events.iter_mut().for_each(|event| event.seq = additions.translate(event.seq));
        let mut planned = false;
        for (index, event) in events.iter().enumerate() {
            if let EventKind::ModFault { r#mod: name, reason, .. } = &event.kind
                && !reason.is_deterministic()
                && !cast.is_replaced(name)
            {
                let is_log = |event: &&Event| matches!(event.kind, EventKind::Log { .. });
                let logged = events[..index].iter().rev().take_while(is_log);
                logged.chain([event]).for_each(|event| self.world.plan_fault(event));
                planned = true;
            }
        }
        planned
    }

    /// A refusal changes nothing, but it waits for the disk in its turn.
    pub fn queue_rejection(&mut self) {
        self.world.reject(BadCommand::new(None, Refusal::new(Code::Busy, "as recorded")));
    }

    /// Fails the write of all that waits, and returns the notice. None if nothing was to be written.
    pub fn fail_write(&mut self, error: &str) -> Option<Step> {
        let disk = self.disk.clone()?;
        disk.fail(error);
        let mut notice = self.drain();
        notice.reply = None;
        if !self.world.is_failing() {
            disk.heal();
            return None;
        }
        Some(notice)
    }

    /// Lets the probe through, and no write after it.
    pub fn heal(&mut self) {
        if let Some(disk) = self.disk.as_ref().filter(|_| self.world.is_failing()) {
            disk.heal();
            disk.finish_write();
            self.world.poll();
        }
    }

    pub fn drain(&mut self) -> Step {
        crate::driving::drain(&mut self.world)
    }
}
