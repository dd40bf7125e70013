//! From a store's rows to a world. No mod runs: recovery is loading.

use std::{collections::BTreeMap, fmt::Display, sync::Arc};

use bardo_core::{
    config::Inventories,
    decode::brief,
    state::{Row, State, rows},
};
use serde::Deserialize;

use super::{
    Batch, LoadError, Store,
    batch::{HEADER, Header},
};
use crate::{Config, Error, Event, Text};

/// In errors, in the place of a file's path.
pub(super) const NAME: &str = "the store";

/// All that a store holds of a world.
pub(crate) struct Stored {
    pub id: Text,
    pub state: Box<State>,
    pub events: Vec<Event>,
    pub events_floor: u64,
    /// The mode that it was last stored in.
    pub inventories: Inventories,
    pub last_batch: u64,
}

impl Stored {
    pub fn empty(id: &str, config: Arc<Config>, durable: bool) -> Self {
        let (inventories, state) = (config.inventories, State::new(config, durable));
        let (id, events) = (id.into(), Vec::new());
        Self { id, state, events, events_floor: 0, inventories, last_batch: 0 }
    }

    /// Every row and event.
    pub fn to_batch(&self) -> Batch {
        let batch = Batch::new(&self.id, &self.state, self.state.everything());
        Batch { events: self.events.clone(), events_floor: self.events_floor, ..batch }
    }
}

/// Takes what [`Store::load`] finds, in any order. If any of it cannot be read, the world does not
/// open.
pub struct Loader {
    /// For a world that is new or restored.
    pub(super) new_id: Text,
    pub(super) config: Arc<Config>,
    /// From a store that reads the core's rows itself.
    pub(super) ready: Option<Stored>,
    header: Option<Vec<u8>>,
    /// By the place of their kind in the order of loading, then by key, with numbers in order.
    rows: BTreeMap<(Option<usize>, usize, Vec<u8>), Row>,
    events: Vec<Event>,
    pub(super) audit: Vec<Event>,
    last_batch: u64,
    pub(super) is_restored: bool,
    flaw: Option<String>,
}

impl Loader {
    pub(super) fn new(new_id: &str, config: Arc<Config>) -> Self {
        Self {
            new_id: new_id.into(),
            config,
            ready: None,
            header: None,
            rows: BTreeMap::new(),
            events: Vec::new(),
            audit: Vec::new(),
            last_batch: 0,
            is_restored: false,
            flaw: None,
        }
    }

    pub(super) fn fill(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<(), LoadError>,
    ) -> Result<(), Error> {
        read(self).map_err(|error| match error.downcast() {
            Ok(ours) => *ours,
            Err(error) => Error::database(NAME, format!("cannot be loaded: {error}")),
        })
    }

    /// Gives a row as its latest batch left it.
    pub fn row(&mut self, kind: &str, key: &[u8], value: &[u8]) {
        let place = (rows::KINDS.iter().position(|known| *known == kind), key.len(), key.into());
        let is_repeated = match kind {
            HEADER => Ok(self.header.replace(value.into()).is_some()),
            _ => rows::decode(kind, key, value).map(|row| self.rows.insert(place, row).is_some()),
        };
        let flaw = is_repeated.map_or_else(Some, |again| again.then(|| "it comes twice".into()));
        if let Some(why) = flaw {
            let row = brief(&format!("{kind} {}", String::from_utf8_lossy(key)), 100);
            self.flaw.get_or_insert(format!("in the row `{row}`: {}", brief(&why, 200)));
        }
    }

    /// Gives an event's line.
    pub fn event(&mut self, line: &[u8]) {
        let event = self.read_event(line);
        self.events.extend(event);
    }

    /// Gives an audit event's line, which only an [`Archive`](super::Archive) has a use for.
    pub fn audit_event(&mut self, line: &[u8]) {
        let event = self.read_event(line);
        self.audit.extend(event);
    }

    fn read_event(&mut self, line: &[u8]) -> Option<Event> {
        let note = |why: serde_json::Error| {
            self.flaw.get_or_insert(format!("in an event: {}", brief(&why.to_string(), 200)));
        };
        serde_json::from_slice(line).map_err(note).ok()
    }

    /// Gives the number of the last batch that is stored, for a store that goes by it. Without this,
    /// numbers begin at 1 again.
    pub fn last_batch(&mut self, number: u64) {
        self.last_batch = number;
    }

    /// Says that this is an earlier state than a game may have seen, as from a backup. The world
    /// takes a new id, so that games read it afresh.
    pub fn restored(&mut self) {
        self.is_restored = true;
    }

    /// None for a new world.
    fn finish(self) -> Result<Option<Stored>, Error> {
        let Some(stored) = self.assemble()? else { return Ok(None) };
        if !stored.state.ledger().0 {
            return Err(damaged("its ledger does not balance"));
        }
        stored.state.check_mode(stored.inventories).map_err(|why| Error::database(NAME, why))?;
        Ok(Some(stored))
    }

    /// The same, whether or not the world is fit to run.
    pub(super) fn assemble(self) -> Result<Option<Stored>, Error> {
        if self.header.is_none() && self.rows.is_empty() && self.events.is_empty() {
            return self.flaw.map_or(Ok(None), |why| Err(damaged(why)));
        }
        // First, since a newer format may have kinds and shapes that look like damage.
        let header = read_header(&self.header.ok_or_else(|| damaged("it has no `world` row"))?)?;
        self.flaw.map_or(Ok(()), |why| Err(damaged(why)))?;
        let mut state = State::new(self.config, true);
        state.restore_clock(header.clock).map_err(damaged)?;
        self.rows.into_values().try_for_each(|row| state.restore(row)).map_err(damaged)?;
        let Header { id, inventories, events_floor, clock, .. } = header;
        let mut events = self.events;
        events.retain(|event| event.seq > events_floor);
        events.sort_by_key(|event| event.seq);
        let seqs = events.iter().map(|event| event.seq).chain([clock.last_seq.saturating_add(1)]);
        if !seqs.is_sorted_by(|earlier, later| earlier < later) {
            return Err(damaged("an event comes twice, or is later than its rows"));
        }
        Ok(Some(Stored { id, state, events, events_floor, inventories, last_batch: 0 }))
    }
}

fn damaged(why: impl Display) -> Error {
    Error::database(NAME, format!("is damaged ({why}); restore it from a backup"))
}

fn read_header(bytes: &[u8]) -> Result<Header, Error> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }

    let unreadable = |why| damaged(format!("in the row `{HEADER}`: {why}"));
    let (found, ours) =
        (serde_json::from_slice::<Versioned>(bytes).map_err(unreadable)?.format, rows::FORMAT);
    if found > ours {
        let mend =
            format!("is from a newer Bardo (format {found}; this one reads {ours}); upgrade");
        return Err(Error::database(NAME, mend));
    }
    serde_json::from_slice(bytes).map_err(unreadable)
}

/// Loads a world. One that is new or restored takes `id`, and stores it before any game can hear it.
pub(crate) fn open(store: &mut dyn Store, id: &str, config: Arc<Config>) -> Result<Stored, Error> {
    let mut loader = Loader::new(id, config.clone());
    loader.fill(|loader| store.load(loader))?;
    let (last_batch, is_restored, new_id) =
        (loader.last_batch, loader.is_restored, loader.new_id.clone());
    let found = loader.ready.take().map_or_else(|| loader.finish(), |ready| Ok(Some(ready)))?;
    let takes_id = is_restored || found.is_none();
    let mut stored =
        Stored { last_batch, ..found.unwrap_or_else(|| Stored::empty(id, config, true)) };
    if takes_id {
        (stored.id, stored.last_batch) = (new_id, last_batch + 1);
        let nothing = stored.state.seal();
        let batch = Batch::new(&stored.id, &stored.state, nothing);
        let batch = Batch { number: stored.last_batch, events_floor: stored.events_floor, ..batch };
        store
            .commit(&batch)
            .map_err(|e| Error::database(NAME, format!("cannot be written: {e}")))?;
    }
    Ok(stored)
}
