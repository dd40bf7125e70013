//! The latest log lines, public emits, audit events and faults.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use bardo::{Audience, Event, EventKind, Text, internal::decode::brief};
use serde::Serialize;
use serde_json::Value;

const MAX_LINE_CHARS: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Line,
    Emit,
    Audit,
    Fault,
}

/// A line's kind and its mod. Each shelf has room of its own, so no chatter pushes out a fault.
type Shelf = (Kind, Option<Text>);

fn shelf_of(event: &Event) -> Option<Shelf> {
    Some(match &event.kind {
        EventKind::Log { r#mod, .. } => (Kind::Line, r#mod.clone()),
        EventKind::Emitted { r#mod, .. } if event.audience == Audience::All => {
            (Kind::Emit, Some(r#mod.clone()))
        }
        EventKind::Audit { .. } => (Kind::Audit, None),
        EventKind::ModFault { r#mod, .. } | EventKind::ModDisabled { r#mod, .. } => {
            (Kind::Fault, Some(r#mod.clone()))
        }
        _ => return None,
    })
}

/// A mod since it was last loaded.
#[derive(Clone, Default, Serialize)]
struct Version {
    /// What it did up to this `seq` is an earlier version's.
    after_seq: u64,
    faults: u64,
}

/// What tells the page that a line is old, or that lines are missing.
#[derive(Clone, Default, Serialize)]
pub struct Margins {
    /// Kept or not.
    line_count: u64,
    /// Lines up to this `seq` are from before the world was opened.
    recalled_seq: u64,
    versions: BTreeMap<Text, Version>,
}

#[derive(Default)]
pub struct Logbook {
    shelves: BTreeMap<Shelf, VecDeque<Arc<Event>>>,
    pub margins: Margins,
}

impl Logbook {
    /// With the faults and audit events of a stored world's past.
    pub fn recalling<'a>(past: impl Iterator<Item = &'a Event>) -> Self {
        let mut logbook = Self::default();
        for event in past {
            if matches!(shelf_of(event), Some((Kind::Audit | Kind::Fault, _))) {
                logbook.note(event);
                logbook.margins.recalled_seq = event.seq;
            }
        }
        logbook.margins.versions.clear();
        logbook
    }

    pub fn note(&mut self, event: &Event) {
        let Some(shelf) = shelf_of(event) else { return };
        if let EventKind::ModFault { r#mod, .. } = &event.kind {
            self.margins.versions.entry(r#mod.clone()).or_default().faults += 1;
        }
        let most = if matches!(shelf.0, Kind::Line | Kind::Audit) { 200 } else { 50 };
        let lines = self.shelves.entry(shelf).or_default();
        if lines.len() == most {
            lines.pop_front();
        }
        lines.push_back(shortened(event).into());
        self.margins.line_count += 1;
    }

    /// The mod was loaded, reloaded or unloaded after this `seq`.
    pub fn note_swap(&mut self, name: Text, after_seq: u64) {
        self.margins.versions.insert(name, Version { after_seq, faults: 0 });
    }

    pub fn lines(&self) -> Vec<Arc<Event>> {
        self.shelves.values().flatten().cloned().collect()
    }
}

fn shortened(event: &Event) -> Event {
    let mut event = event.clone();
    match &mut event.kind {
        EventKind::Log { message, .. } | EventKind::ModFault { message, .. } => {
            *message = brief(message, MAX_LINE_CHARS);
        }
        EventKind::Emitted { data: Some(data), .. } if data.as_str().len() > MAX_LINE_CHARS => {
            let start = Value::from(brief(data.as_str(), MAX_LINE_CHARS));
            start.try_into().into_iter().for_each(|start| *data = start);
        }
        _ => {}
    }
    event
}
