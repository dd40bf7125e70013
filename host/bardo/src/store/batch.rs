//! What a store is given to commit.

use bardo_core::{
    config::Inventories,
    state::{Changes, Clock, State, rows},
};
use serde::{Deserialize, Serialize};

use crate::{Event, EventKind, Text};

/// The kind of the one row that every batch writes.
pub(super) const HEADER: &str = "world";

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub format: u32,
    pub id: Text,
    pub clock: Clock,
    pub inventories: Inventories,
    pub events_floor: u64,
}

/// One row of a world, as it is after a batch.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// A short ASCII name. Later versions add kinds, so keep whichever comes.
    pub kind: &'static str,
    /// Unique within its kind. Compare it as bytes.
    pub key: Vec<u8>,
    /// None deletes the row, which may not be there.
    pub value: Option<Vec<u8>>,
}

/// Whole steps, to be stored in one transaction.
pub struct Batch {
    pub(crate) number: u64,
    pub(crate) world: Text,
    pub(crate) changes: Changes,
    pub(crate) events: Vec<Event>,
    pub(crate) events_floor: u64,
    /// For a whole world, whose audit events go back further than its events.
    pub(crate) audit: Option<Vec<Event>>,
    pub(crate) audit_rows: u32,
    /// Set on the probe after a failure: the last `seq` that is known to be stored. SQLite's failed
    /// commit may have reached the disk all the same, so it removes anything later.
    pub(crate) repairs_after: Option<u64>,
}

impl Batch {
    /// The first batch, with no events.
    pub(crate) fn new(world: &str, state: &State, changes: Changes) -> Self {
        Self {
            number: 1,
            world: world.into(),
            changes,
            events: Vec::new(),
            events_floor: 0,
            audit: None,
            audit_rows: state.config().limits.audit_rows,
            repairs_after: None,
        }
    }

    /// One more than that of the last batch that was stored, or than what
    /// [`Loader::last_batch`](super::Loader::last_batch) was told. So a batch that has failed leaves
    /// its number to the next.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The rows that changed, each once. They are encoded as they are taken.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        let header = Header {
            format: rows::FORMAT,
            id: self.world.clone(),
            clock: self.changes.clock,
            inventories: self.changes.inventories,
            events_floor: self.events_floor,
        };
        // Not empty, which some stores take for no key.
        let header = (HEADER, b"0".into(), Some(rows::to_bytes(&header)));
        let all = [header].into_iter().chain(self.changes.rows.iter().filter_map(rows::encode));
        all.map(|(kind, key, value)| Row { kind, key, value })
    }

    /// The events to add, each as its `seq` and a line of the protocol. `seq` rises, with gaps.
    pub fn events(&self) -> impl Iterator<Item = (u64, Vec<u8>)> {
        self.events.iter().map(|event| (event.seq, rows::to_bytes(event)))
    }

    /// Events up to this `seq` may be deleted, now or later.
    pub fn events_floor(&self) -> u64 {
        self.events_floor
    }

    /// The lines of the audit events to add, oldest first. A store may keep these for longer than
    /// the other events, for an [`Archive`](super::Archive).
    pub fn audit_events(&self) -> impl Iterator<Item = Vec<u8>> {
        self.audited().map(rows::to_bytes)
    }

    /// How many of the latest audit events are worth keeping.
    pub fn audit_events_kept(&self) -> u32 {
        self.audit_rows
    }

    pub(crate) fn audited(&self) -> impl Iterator<Item = &Event> {
        let events = self.audit.as_ref().unwrap_or(&self.events).iter();
        events.filter(|event| matches!(event.kind, EventKind::Audit { .. }))
    }
}
