//! The world's data, and the undo log that every write goes through.
//!
//! The records in here are stored as JSON: a change to their fields is a change to the database's
//! format, and needs a migration.
#![allow(missing_docs)]

mod history;
mod item_records;
mod journal;
mod made;
mod players;
mod random;
mod records;
pub mod rows;
mod survey;
mod tables;
mod travel;

use std::{
    collections::VecDeque,
    sync::{Arc, LazyLock},
};

pub use item_records::*;
pub use journal::Changes;
pub(crate) use journal::Journal;
pub use made::{Made, Tally};
pub(crate) use random::stable_hash;
pub use records::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
pub use survey::{Census, Glance};
pub use tables::Row;
pub(crate) use tables::{Due, ModData, Tables};
pub use travel::{Departure, Handover, Receipts};

use crate::{
    config::{Config, Inventories},
    mods::{Attacker, Call, Chain, ModEvent, Queued, Task},
    protocol::{Audience, AuditKind, Event, EventKind, Level, MAX_QUANTITY, Spawn, Stack, Text},
    rules::Dying,
};

/// Time and the id counters, which no rollback rewinds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clock {
    pub now: u64,
    pub last_seq: u64,
    pub last_player: u64,
    pub last_life: u64,
    pub last_grave: u64,
    /// Orders timers and waiting events.
    pub last_timer: u64,
}

/// No database holds a larger number, and one near the end of its type would overflow.
fn can_count_on(number: u64) -> bool {
    number <= i64::MAX as u64
}

/// Everything that the rules read and write. Mods reach it through [`State::api`].
pub struct State {
    pub(crate) config: Arc<Config>,
    /// The id that `hello` reports.
    pub(crate) world: Text,
    pub(crate) clock: Clock,
    pub(crate) tables: Tables,
    pub(crate) journal: Journal,
    /// This step's events, for the game.
    pub(crate) events: Vec<Event>,
    /// Events that the mods have yet to hear.
    pub(crate) queued: VecDeque<Queued>,
    /// Players who are owed an `items-changed`.
    pub(crate) items_touched: Vec<PlayerId>,
    /// The death that the mods are hearing.
    pub(crate) dying: Option<Dying>,
    /// The first mods are starting, and what one causes may be for one that is not loaded yet.
    pub(crate) is_opening: bool,
    /// Lives whose `kill` is queued.
    pub(crate) doomed: Vec<Life>,
    /// The mod whose `kill` is being carried out.
    pub(crate) killing_for: Option<Text>,
    /// The player whose `leave` the mods are hearing.
    pub(crate) leaving: Option<PlayerId>,
    /// The player whose point the mods are choosing, and the first valid answer.
    pub(crate) choosing: Option<PlayerId>,
    pub(crate) chosen_point: Option<Spawn>,
    /// Who has hurt each player, in the life of that number. Like positions, it is never undone.
    pub(crate) hits: FxHashMap<PlayerId, (u64, Vec<Attacker>)>,
    pub tally: Tally,
    /// The handler that is running.
    pub(crate) call: Option<Call>,
    pub(crate) chain: Chain,
}

impl State {
    /// An empty world. A `durable` one keeps its undo log until the store has the changes.
    pub fn new(config: Arc<Config>, durable: bool) -> Box<Self> {
        Box::new(Self {
            config,
            world: Text::default(),
            clock: Clock::default(),
            tables: Tables::default(),
            journal: Journal::new(durable),
            events: Vec::new(),
            queued: VecDeque::new(),
            items_touched: Vec::new(),
            dying: None,
            is_opening: false,
            doomed: Vec::new(),
            killing_for: None,
            leaving: None,
            choosing: None,
            chosen_point: None,
            hits: FxHashMap::default(),
            tally: Tally::default(),
            call: None,
            chain: Chain::default(),
        })
    }

    /// What a sandbox holds between calls, to swap for the real state.
    pub fn spare() -> Box<Self> {
        static CONFIG: LazyLock<Arc<Config>> = LazyLock::new(Arc::default);
        Self::new(CONFIG.clone(), false)
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    #[inline]
    pub fn now(&self) -> u64 {
        self.clock.now
    }

    #[inline]
    pub(crate) fn game_keeps_items(&self) -> bool {
        self.config.inventories == Inventories::Game
    }

    /// Refuses a world that was stored in the other mode, while that mode alone can reach its items.
    pub fn check_mode(&self, stored: Inventories) -> Result<(), String> {
        let holds_items =
            |all: &&Belongings| all.carried().next().is_some() || !all.kept.is_empty();
        let travelling = self.tables.travel.departures.values();
        let travelling = travelling.filter(|it| it.luggage.stacks().next().is_some());
        let (count, mend) = match stored {
            _ if stored == self.config.inventories => return Ok(()),
            Inventories::Bardo => (
                self.tables.belongings.values().filter(holds_items).count() + travelling.count(),
                "inventories hold items; `take` them all first",
            ),
            Inventories::Game => (
                self.tables.orders.len(),
                "item orders are unsettled; let the game send `saved` for them first",
            ),
        };
        match count {
            0 => Ok(()),
            _ => Err(format!(
                "was stored with `inventories = \"{stored}\"`, and cannot change while {count} {mend}, or keep that mode"
            )),
        }
    }

    pub fn last_seq(&self) -> u64 {
        self.clock.last_seq
    }

    /// Puts back a stored row, after the clock and after any player, grave or counter that it
    /// belongs to. A row that
    /// the rules could not have written is refused.
    pub fn restore(&mut self, row: Row) -> Result<(), &'static str> {
        let (clock, tables) = (&self.clock, &self.tables);
        let is_stack = |stack: &Stack| (1..=MAX_QUANTITY).contains(&stack.quantity);
        let is_new_player = |id: PlayerId, player: &Player| {
            id <= clock.last_player
                && player.life <= clock.last_life
                && player.latest_time() <= clock.now
                && tables.players.find(&player.key).is_none()
        };
        let fits = match &row {
            Row::Player(id, Some(player)) => is_new_player(*id, player),
            Row::Departure(key, Some(departure)) => {
                let Departure { id, player, luggage, .. } = &**departure;
                *key == player.key
                    && is_new_player(*id, player)
                    && tables.players.get(*id).is_none()
                    && luggage.stacks().all(is_stack)
            }
            Row::Journey(number, Some(journey)) => {
                *number < i64::MAX as u64 && journey.at <= clock.now
            }
            Row::Counter(_, Some(count)) => can_count_on(*count),
            Row::Totals(_, Some(it)) => [it.given, it.taken, it.destroyed, it.sent, it.received]
                .into_iter()
                .all(can_count_on),
            Row::Belongings(id, Some(all)) => {
                let may_keep = |player: &Player| all.kept.is_empty() || player.lock().is_some();
                tables.players.get(*id).is_some_and(may_keep)
                    && can_count_on(all.revision)
                    && all.carried().map(|(_, stack)| stack).chain(&*all.kept).all(is_stack)
            }
            Row::Grave(id, Some(grave)) => {
                *id <= clock.last_grave && grave.items.iter().all(is_stack)
            }
            Row::View(id, Some(view)) => {
                tables.players.get(*id).is_some()
                    && view.inventory.iter().chain(view.equipment.values()).all(is_stack)
            }
            Row::Order(key, number, Some(order)) => {
                let is_pending = |id| tables.graves.get(&id).is_some_and(|g| g.pending.is_some());
                (1..=self.last_order(key)).contains(number)
                    && order.stacks.iter().all(is_stack)
                    && (order.cause.adds() || order.grave.is_none_or(is_pending))
            }
            Row::Death(key, life, Some(death)) => {
                (key, *life) == (&death.player, death.life)
                    && *life <= clock.last_life
                    && death.at <= clock.now
            }
            Row::Timer(_, _, Some(timer)) => timer.order <= clock.last_timer,
            Row::Waiting(_, order, Some(waiting)) => {
                *order <= clock.last_timer
                    && !matches!(waiting.task, Task::Tell(ModEvent::Start { .. }))
            }
            _ => true,
        };
        if !fits {
            return Err("a row contradicts the rest of the world");
        }
        self.tables.swap(row, &self.config);
        Ok(())
    }

    pub fn mod_storage(&self, name: &str) -> impl Iterator<Item = (&Text, &Text)> + use<'_> {
        self.tables.mods.get(name).into_iter().flat_map(|data| &data.storage)
    }

    /// Whether the mod has events or timers that are due, and that its budget has had no room for.
    pub fn is_mod_behind(&self, name: &str) -> bool {
        self.tables.mods.get(name).is_some_and(|data| {
            data.waiting().next().is_some()
                || data.timers.values().any(|timer| timer.due_at <= self.now())
        })
    }

    /// What the calls that look through the players are charged by.
    pub fn player_count(&self) -> usize {
        self.tables.players.len()
    }

    pub fn online_count(&self) -> usize {
        self.tables.online.len()
    }

    /// For a test that starts from a given storage.
    pub fn set_mod_storage(&mut self, name: Text, key: Text, value: Text) {
        self.write(Row::Storage(name, key, Some(value)));
    }

    pub fn restore_clock(&mut self, clock: Clock) -> Result<(), &'static str> {
        let Clock { now, last_seq, last_player, last_life, last_grave, last_timer } = clock;
        let numbers = [now, last_seq, last_player, last_life, last_grave, last_timer];
        if !numbers.into_iter().all(can_count_on) {
            return Err("its time or one of its counters is out of range");
        }
        self.clock = clock;
        Ok(())
    }

    #[inline]
    pub(crate) fn raise(&mut self, audience: Audience, kind: EventKind) {
        // `seq` is given when the step ends, so that a rollback leaves no gap.
        self.events.push(Event { kind, seq: 0, at: self.now(), audience });
    }

    pub(crate) fn warn(&mut self, message: String) {
        self.raise(Audience::Operator, EventKind::Log { r#mod: None, level: Level::Warn, message });
    }

    pub(crate) fn audit(
        &mut self,
        name: AuditKind,
        player: Text,
        lock: impl Into<Option<u64>>,
        message: String,
    ) {
        let (player, lock) = (Some(player), lock.into());
        self.raise(
            Audience::Operator,
            EventKind::Audit { name, message, player, lock, error: None, by: None },
        );
    }
}
