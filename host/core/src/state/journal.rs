//! The one undo log. A fault rolls back to a mark, a failed write rolls back all that is unstored,
//! and the same entries tell the store which rows changed.

use std::collections::BTreeSet;

use super::{Cause, Clock, Decision, GraveId, Player, PlayerId, Row, State, Vitals};
use crate::{
    config::Inventories,
    mods::Lane,
    protocol::{Event, EventKind, LockInfo, Text, Vec3},
};

pub(crate) struct Journal {
    /// Whether a store follows this log.
    durable: bool,
    /// What each write replaced, oldest first.
    undo: Vec<Row>,
    /// How many of those entries the store is writing.
    sealed: usize,
    /// Rows that cause no write, but ride along with the next one.
    riders: BTreeSet<Key>,
}

impl Journal {
    pub fn new(durable: bool) -> Self {
        Self { durable, undo: Vec::new(), sealed: 0, riders: BTreeSet::new() }
    }
}

/// A point to roll back to, within one step.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    undo: usize,
    events: usize,
    queued: usize,
    doomed: usize,
    items_touched: usize,
    made: usize,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Player(PlayerId),
    Belongings(PlayerId),
    View(PlayerId),
    Order(Text, u64),
    Grave(GraveId),
    Death(u64, Text),
    Totals(Text),
    Storage(Text, Text),
    Timer(Text, Text),
    Waiting(Text, u64),
    Counter(Text),
    Retry(Text),
    Departure(Text),
    Receipts(Text),
    Journey(u64),
}

impl Key {
    fn of(row: &Row) -> Option<Self> {
        Some(match row {
            Row::Player(id, _) | Row::Vitals(id, _) | Row::Undecided(id) => Self::Player(*id),
            Row::Belongings(id, _) => Self::Belongings(*id),
            Row::View(id, _) => Self::View(*id),
            Row::Order(key, number, _) => Self::Order(key.clone(), *number),
            Row::Grave(id, _) => Self::Grave(*id),
            Row::Death(key, life, _) => Self::Death(*life, key.clone()),
            Row::Totals(item, _) => Self::Totals(item.clone()),
            Row::Storage(owner, key, _) => Self::Storage(owner.clone(), key.clone()),
            Row::Timer(owner, name, _) => Self::Timer(owner.clone(), name.clone()),
            Row::Waiting(owner, order, _) => Self::Waiting(owner.clone(), *order),
            Row::Counter(name, _) => Self::Counter(name.clone()),
            Row::Retry(key, _) => Self::Retry(key.clone()),
            Row::Departure(key, _) => Self::Departure(key.clone()),
            Row::Receipts(origin, _) => Self::Receipts(origin.clone()),
            Row::Journey(number, _) => Self::Journey(*number),
            Row::ChosenLoss(_) | Row::Roster(_) => return None,
        })
    }
}

/// The present value of every row that some whole steps changed.
pub struct Changes {
    pub clock: Clock,
    pub inventories: Inventories,
    pub rows: Vec<Row>,
    pub locks: Vec<(PlayerId, Option<LockInfo>)>,
}

impl State {
    pub(crate) fn write(&mut self, row: Row) {
        let replaced = self.tables.swap(row, &self.config);
        self.journal.undo.push(replaced);
    }

    #[inline]
    pub(crate) fn edit_player(&mut self, id: PlayerId, edit: impl FnOnce(&mut Player)) {
        self.tables.edit_player(id, &self.config, |player| {
            self.journal.undo.push(Row::Player(id, Some(Box::new(player.clone()))));
            edit(player);
        });
    }

    #[inline]
    pub(crate) fn write_vitals(&mut self, id: PlayerId, mut vitals: Vitals, cause: Option<Cause>) {
        self.tables.edit_player(id, &self.config, |player| {
            player.swap_vitals(&mut vitals);
            player.cause = cause;
        });
        self.journal.undo.push(Row::Vitals(id, vitals));
    }

    /// For a dead player who has no decision yet.
    #[inline]
    pub(crate) fn write_decision(&mut self, id: PlayerId, decision: Decision) {
        self.tables.edit_player(id, &self.config, |player| player.set_decision(Some(decision)));
        self.journal.undo.push(Row::Undecided(id));
    }

    /// Players move far too often for the undo log or the disk to follow.
    pub(crate) fn note_position(&mut self, id: PlayerId, position: Vec3, interior: Option<u32>) {
        let Some(player) = self.tables.players.get_mut(id) else { return };
        player.position = position;
        player.interior = interior.unwrap_or(player.interior);
        if self.journal.durable {
            self.journal.riders.insert(Key::Player(id));
        }
    }

    #[inline]
    pub(crate) fn mark(&self) -> Mark {
        Mark {
            undo: self.journal.undo.len(),
            events: self.events.len(),
            queued: self.queued.len(),
            doomed: self.doomed.len(),
            items_touched: self.items_touched.len(),
            made: self.tally.entries.len(),
        }
    }

    /// Undoes every write and event since `mark`. Log lines stay.
    pub(crate) fn roll_back(&mut self, mark: Mark) {
        self.undo_to(mark.undo);
        let since = self.events.split_off(mark.events);
        let is_log = |kind: &EventKind| matches!(kind, EventKind::Log { .. });
        self.events.extend(since.into_iter().filter(|event| is_log(&event.kind)));
        self.queued.truncate(mark.queued);
        self.doomed.truncate(mark.doomed);
        self.items_touched.truncate(mark.items_touched);
        self.tally.entries.truncate(mark.made);
    }

    /// The bytes that the game will be sent for what has happened since `mark`.
    #[inline]
    pub(crate) fn output_since(&self, mark: Mark) -> usize {
        let events = self.events[mark.events..].iter().map(Event::written_bytes);
        // Each will be sent all that they carry. That is estimated, since it may be megabytes.
        let touched = self.items_touched[mark.items_touched..].chunk_by(|a, b| a == b);
        let carried = touched.filter_map(|same| self.tables.belongings.get(&same[0]));
        let stacks = carried.flat_map(|all| all.carried()).map(|(_, stack)| stack.weight());
        events.chain(stacks).sum()
    }

    fn undo_to(&mut self, length: usize) {
        for row in self.journal.undo.drain(length..).rev() {
            self.tables.swap(row, &self.config);
        }
    }

    #[inline]
    pub(crate) fn end_step(&mut self) {
        if !self.journal.durable {
            self.journal.undo.clear();
        }
    }

    /// A world's first mods stay loaded even if its first write fails.
    pub(crate) fn pin_roster(&mut self) {
        self.journal.undo.retain(|row| !matches!(row, Row::Roster(_)));
    }

    /// How many writes are not stored yet.
    pub fn unstored_writes(&self) -> usize {
        self.journal.undo.len()
    }

    /// Gathers all that is unstored for one write. Answer with [`Self::sealed_is_stored`] or
    /// [`Self::undo_unstored`] before sealing again.
    pub fn seal(&mut self) -> Changes {
        let mut keys: Vec<Key> = self.journal.undo.iter().filter_map(Key::of).collect();
        keys.extend(self.journal.riders.iter().cloned());
        keys.sort_unstable();
        keys.dedup();
        self.journal.riders.clear();
        self.journal.sealed = self.journal.undo.len();
        self.changes(keys)
    }

    /// Every row, as if all had changed.
    pub fn everything(&self) -> Changes {
        let tables = &self.tables;
        let mut keys: Vec<Key> = tables.player_ids.iter().copied().map(Key::Player).collect();
        keys.extend(tables.belongings.keys().copied().map(Key::Belongings));
        keys.extend(tables.views.keys().copied().map(Key::View));
        keys.extend(tables.orders.keys().map(|(key, number)| Key::Order(key.clone(), *number)));
        keys.extend(tables.graves.keys().copied().map(Key::Grave));
        keys.extend(tables.history.iter().map(|it| Key::Death(it.life, it.player.clone())));
        keys.extend(tables.totals.keys().cloned().map(Key::Totals));
        keys.extend(tables.counters.keys().cloned().map(Key::Counter));
        keys.extend(tables.retries.keys().cloned().map(Key::Retry));
        keys.extend(tables.travel.departures.keys().cloned().map(Key::Departure));
        keys.extend(tables.travel.receipts.keys().cloned().map(Key::Receipts));
        keys.extend(tables.travel.journeys.keys().copied().map(Key::Journey));
        for (owner, data) in &tables.mods {
            keys.extend(data.storage.keys().map(|key| Key::Storage(owner.clone(), key.clone())));
            keys.extend(data.timers.keys().map(|name| Key::Timer(owner.clone(), name.clone())));
            keys.extend(data.waiting().map(|order| Key::Waiting(owner.clone(), order)));
        }
        keys.sort_unstable();
        self.changes(keys)
    }

    fn changes(&self, keys: Vec<Key>) -> Changes {
        let with_lock = |key: &Key| match key {
            Key::Player(id) | Key::Belongings(id) => Some(*id),
            _ => None,
        };
        let players: BTreeSet<_> = keys.iter().filter_map(with_lock).collect();
        Changes {
            clock: self.clock,
            inventories: self.config.inventories,
            locks: players.into_iter().map(|id| (id, self.lock_info(id))).collect(),
            rows: keys.into_iter().map(|key| self.present(key)).collect(),
        }
    }

    pub fn sealed_is_stored(&mut self) {
        self.journal.undo.drain(..std::mem::take(&mut self.journal.sealed));
    }

    /// Goes back to what is stored. The `failed` write may have reached the disk all the same, so
    /// its rows ride along with the next one, which overwrites them.
    pub fn undo_unstored(&mut self, failed: &Changes) {
        self.undo_to(0);
        self.journal.sealed = 0;
        self.journal.riders.extend(failed.rows.iter().filter_map(Key::of));
    }

    fn present(&self, key: Key) -> Row {
        let tables = &self.tables;
        match key {
            Key::Player(id) => Row::Player(id, tables.players.get(id).cloned().map(Box::new)),
            Key::Belongings(id) => Row::Belongings(id, tables.belongings.get(&id).cloned()),
            Key::View(id) => Row::View(id, tables.views.get(&id).cloned()),
            Key::Order(key, number) => {
                let order = tables.orders.get(&(key.clone(), number));
                Row::Order(key, number, order.cloned())
            }
            Key::Grave(id) => Row::Grave(id, tables.graves.get(&id).cloned()),
            Key::Death(life, key) => {
                let death = tables.history.get(&key, life).cloned();
                Row::Death(key, life, death)
            }
            Key::Totals(item) => Row::Totals(item.clone(), tables.totals.get(&item).copied()),
            Key::Storage(owner, key) => {
                let value = tables.mods.get(&owner).and_then(|data| data.storage.get(&key));
                Row::Storage(owner, key, value.cloned())
            }
            Key::Timer(owner, name) => {
                let timer = tables.mods.get(&owner).and_then(|data| data.timers.get(&name));
                Row::Timer(owner, name, timer.cloned())
            }
            Key::Waiting(owner, order) => {
                let in_lane = |lane| tables.mods.get(&owner)?.backlog(lane).events.get(&order);
                let waiting = Lane::ALL.into_iter().find_map(in_lane).cloned();
                Row::Waiting(owner, order, waiting)
            }
            Key::Counter(name) => Row::Counter(name.clone(), tables.counters.get(&name).copied()),
            Key::Retry(key) => Row::Retry(key.clone(), tables.retries.get(&key).cloned()),
            Key::Departure(key) => {
                Row::Departure(key.clone(), tables.travel.departures.get(&key).cloned())
            }
            Key::Receipts(origin) => {
                Row::Receipts(origin.clone(), tables.travel.receipts.get(&origin).cloned())
            }
            Key::Journey(number) => {
                Row::Journey(number, tables.travel.journeys.get(&number).cloned())
            }
        }
    }
}
