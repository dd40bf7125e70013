//! The rows, and the indexes that are derived from them. [`Tables::swap`] keeps the two in step,
//! whether a row is being written, undone or loaded.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
    sync::Arc,
};

use rustc_hash::FxHashMap;

use super::{
    history::History,
    item_records::*,
    players::Players,
    records::*,
    travel::{Departure, Receipts, Travel},
};
use crate::{
    config::Config,
    mods::{Handler, Lane, Loss, ModSetup, Waiting},
    protocol::{DeathRecord, GraveKind, Journey, Text},
};

/// One key of one table, with its value or its absence.
#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "a box would cost each death an allocation")]
pub enum Row {
    Player(PlayerId, Option<Box<Player>>),
    /// Only in the undo log: a player as they were before a death.
    Vitals(PlayerId, Vitals),
    /// Only in the undo log: a dead player had no decision.
    Undecided(PlayerId),
    Belongings(PlayerId, Option<Belongings>),
    View(PlayerId, Option<View>),
    /// By player key and number.
    Order(Text, u64, Option<Order>),
    Grave(GraveId, Option<Grave>),
    /// By player key and life.
    Death(Text, u64, Option<Arc<DeathRecord>>),
    Totals(Text, Option<Totals>),
    /// By mod and key.
    Storage(Text, Text, Option<Text>),
    /// By mod and name.
    Timer(Text, Text, Option<Timer>),
    /// By mod and the order in which they came.
    Waiting(Text, u64, Option<Box<Waiting>>),
    /// How far a random stream, a round of spawn points or a key's order numbers have got.
    Counter(Text, Option<u64>),
    Retry(Text, Option<Retry>),
    /// By player key.
    Departure(Text, Option<Box<Departure>>),
    /// By origin.
    Receipts(Text, Option<Box<Receipts>>),
    /// In the order in which they ended.
    Journey(u64, Option<Arc<Journey>>),
    /// With the mod that chose it. Undone like the rest, but never stored.
    ChosenLoss(Option<(Text, Loss)>),
    /// Undone like the rest, but never stored.
    Roster(Vec<Arc<ModSetup>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Due {
    Player(PlayerId),
    Grave(GraveId),
}

#[derive(Default)]
pub(crate) struct ModData {
    pub storage: BTreeMap<Text, Text>,
    pub timers: BTreeMap<Text, Timer>,
    /// Timer names by due time and order.
    pub agenda: BTreeMap<(u64, u64), Text>,
    pub bytes: u64,
    /// How many of the piles that it made are still there.
    pub piles: u32,
    backlogs: [Backlog; 2],
}

/// The events that wait in one lane, oldest first.
#[derive(Default)]
pub(crate) struct Backlog {
    pub events: BTreeMap<u64, Box<Waiting>>,
    pub bytes: u64,
}

/// Read freely; write only through the journal.
#[derive(Default)]
pub(crate) struct Tables {
    pub players: Players,
    pub belongings: FxHashMap<PlayerId, Belongings>,
    pub views: BTreeMap<PlayerId, View>,
    pub orders: BTreeMap<(Text, u64), Order>,
    pub graves: BTreeMap<GraveId, Grave>,
    pub history: History,
    pub totals: BTreeMap<Text, Totals>,
    pub mods: BTreeMap<Text, ModData>,
    pub counters: BTreeMap<Text, u64>,
    pub retries: BTreeMap<Text, Retry>,
    pub chosen_loss: Option<(Text, Loss)>,
    /// The loaded mods, in order.
    pub roster: Vec<Arc<ModSetup>>,

    pub player_ids: BTreeSet<PlayerId>,
    pub online: BTreeSet<PlayerId>,
    /// Graves, oldest first, but not piles or pending ones.
    pub graves_by_owner: BTreeSet<(PlayerId, GraveId)>,
    /// Graves and piles of every kind, by their owner's key.
    pub graves_by_key: BTreeSet<(Text, GraveId)>,
    /// All that a death has left, by a victim who may since have been forgotten.
    pub graves_by_victim: BTreeSet<(PlayerId, GraveId)>,
    /// For each handler, whether any loaded mod has it.
    pub heard: [bool; Handler::ALL.len()],
    pub deadlines: BTreeSet<(u64, Due)>,
    pub retries_by_age: BTreeSet<(u64, Text)>,
    pub fleeting_retries_by_age: BTreeSet<(u64, Text)>,

    pub travel: Travel,
}

fn put<K: Ord + Clone, V>(map: &mut BTreeMap<K, V>, key: &K, value: Option<V>) -> Option<V> {
    match value {
        Some(value) => map.insert(key.clone(), value),
        None => map.remove(key),
    }
}

/// Moves an index entry; `None` is no entry.
#[inline]
fn reindex<T: Ord>(index: &mut BTreeSet<T>, old: Option<T>, new: Option<T>) {
    if old != new {
        if let Some(old) = old {
            index.remove(&old);
        }
        index.extend(new);
    }
}

/// What the indexes know of a player.
#[derive(Clone, Copy, Default)]
struct Listing {
    online: Option<PlayerId>,
    deadline: Option<(u64, Due)>,
}

impl Listing {
    #[inline]
    fn of(id: PlayerId, player: Option<&Player>, config: &Config) -> Self {
        player.map_or_else(Self::default, |player| Self {
            online: player.is_online().then_some(id),
            deadline: player.due_at(config).map(|at| (at, Due::Player(id))),
        })
    }
}

impl Tables {
    /// Writes a row and returns the one that it replaced.
    pub fn swap(&mut self, row: Row, config: &Config) -> Row {
        match row {
            Row::Player(id, new) => Row::Player(id, self.swap_player(id, new, config)),
            Row::Vitals(id, mut vitals) => {
                self.edit_player(id, config, |player| {
                    player.swap_vitals(&mut vitals);
                    // The living have none.
                    player.cause = None;
                });
                Row::Vitals(id, vitals)
            }
            Row::Undecided(id) => {
                self.edit_player(id, config, |player| player.set_decision(None));
                Row::Undecided(id)
            }
            Row::Belongings(id, Some(new)) => Row::Belongings(id, self.belongings.insert(id, new)),
            Row::Belongings(id, None) => Row::Belongings(id, self.belongings.remove(&id)),
            Row::View(id, new) => Row::View(id, put(&mut self.views, &id, new)),
            Row::Order(key, number, new) => {
                let old = put(&mut self.orders, &(key.clone(), number), new);
                Row::Order(key, number, old)
            }
            Row::Grave(id, new) => Row::Grave(id, self.swap_grave(id, new)),
            Row::Death(key, life, new) => {
                let old = self.history.swap(&key, life, new);
                Row::Death(key, life, old)
            }
            Row::Totals(item, new) => Row::Totals(item.clone(), put(&mut self.totals, &item, new)),
            Row::Storage(owner, key, new) => {
                let old = self.mods.entry(owner.clone()).or_default().swap_value(&key, new);
                Row::Storage(owner, key, old)
            }
            Row::Timer(owner, name, new) => {
                let old = self.mods.entry(owner.clone()).or_default().swap_timer(&name, new);
                Row::Timer(owner, name, old)
            }
            Row::Waiting(owner, order, new) => {
                let old = self.mods.entry(owner.clone()).or_default().swap_waiting(order, new);
                Row::Waiting(owner, order, old)
            }
            Row::Counter(name, new) => {
                Row::Counter(name.clone(), put(&mut self.counters, &name, new))
            }
            Row::Retry(key, new) => {
                let age = |retry: Option<&Retry>| retry.map(|retry| (retry.at, key.clone()));
                let fleeting = |retry: Option<&Retry>| age(retry.filter(|retry| retry.fleeting));
                let (before, after) = (self.retries.get(&key), new.as_ref());
                reindex(&mut self.retries_by_age, age(before), age(after));
                reindex(&mut self.fleeting_retries_by_age, fleeting(before), fleeting(after));
                let old = put(&mut self.retries, &key, new);
                Row::Retry(key, old)
            }
            Row::Departure(key, new) => {
                Row::Departure(key.clone(), self.travel.swap_departure(&key, new))
            }
            Row::Receipts(origin, new) => {
                Row::Receipts(origin.clone(), put(&mut self.travel.receipts, &origin, new))
            }
            Row::Journey(number, new) => {
                Row::Journey(number, self.travel.swap_journey(number, new))
            }
            Row::ChosenLoss(new) => Row::ChosenLoss(mem::replace(&mut self.chosen_loss, new)),
            Row::Roster(new) => {
                let is_heard =
                    |at: usize| new.iter().any(|it| it.program.handles(Handler::ALL[at]));
                self.heard = std::array::from_fn(is_heard);
                Row::Roster(mem::replace(&mut self.roster, new))
            }
        }
    }

    /// Changes a player in place. `edit` must leave the key alone.
    #[inline]
    pub fn edit_player(&mut self, id: PlayerId, config: &Config, edit: impl FnOnce(&mut Player)) {
        let Some(player) = self.players.get_mut(id) else { return };
        let before = Listing::of(id, Some(player), config);
        edit(player);
        let after = Listing::of(id, Some(player), config);
        self.relist(before, after);
    }

    #[inline]
    fn relist(&mut self, before: Listing, after: Listing) {
        reindex(&mut self.online, before.online, after.online);
        reindex(&mut self.deadlines, before.deadline, after.deadline);
    }

    fn swap_player(
        &mut self,
        id: PlayerId,
        new: Option<Box<Player>>,
        config: &Config,
    ) -> Option<Box<Player>> {
        let old = self.players.remove(id).map(Box::new);
        self.relist(
            Listing::of(id, old.as_deref(), config),
            Listing::of(id, new.as_deref(), config),
        );
        reindex(&mut self.player_ids, old.as_ref().map(|_| id), new.as_ref().map(|_| id));
        if let Some(new) = new {
            self.players.insert(id, *new);
        }
        old
    }

    fn swap_grave(&mut self, id: GraveId, new: Option<Grave>) -> Option<Grave> {
        let owned = |grave: Option<&Grave>| {
            grave
                .filter(|grave| grave.kind == GraveKind::Grave && grave.pending.is_none())
                .map(|grave| (grave.owner.player, id))
        };
        let deadline = |grave: Option<&Grave>| Some((grave?.expires_at()?, Due::Grave(id)));
        let old = self.graves.get(&id);
        reindex(&mut self.graves_by_owner, owned(old), owned(new.as_ref()));
        reindex(&mut self.deadlines, deadline(old), deadline(new.as_ref()));
        let keyed = |grave: Option<&Grave>| grave.map(|grave| (grave.owner_key.clone(), id));
        reindex(&mut self.graves_by_key, keyed(old), keyed(new.as_ref()));
        let left = |grave: Option<&Grave>| {
            grave.filter(|grave| grave.by_mod.is_none()).map(|grave| (grave.owner.player, id))
        };
        reindex(&mut self.graves_by_victim, left(old), left(new.as_ref()));
        for (grave, change) in [(old, -1), (new.as_ref(), 1)] {
            if let Some(maker) = grave.and_then(|grave| grave.by_mod.clone()) {
                let piles = &mut self.mods.entry(maker).or_default().piles;
                *piles = piles.saturating_add_signed(change);
            }
        }
        put(&mut self.graves, &id, new)
    }
}

impl ModData {
    #[inline]
    pub fn backlog(&self, lane: Lane) -> &Backlog {
        &self.backlogs[lane as usize]
    }

    pub fn waiting(&self) -> impl Iterator<Item = u64> {
        self.backlogs.iter().flat_map(|backlog| backlog.events.keys().copied())
    }

    fn swap_waiting(&mut self, order: u64, new: Option<Box<Waiting>>) -> Option<Box<Waiting>> {
        let old = self.backlogs.iter_mut().find_map(|backlog| {
            backlog.events.remove(&order).inspect(|old| backlog.bytes -= old.bytes())
        });
        if let Some(new) = new {
            let backlog = &mut self.backlogs[new.lane as usize];
            backlog.bytes += new.bytes();
            backlog.events.insert(order, new);
        }
        old
    }

    fn swap_value(&mut self, key: &Text, new: Option<Text>) -> Option<Text> {
        let bytes =
            |value: &Option<Text>| value.as_ref().map_or(0, |v| (key.len() + v.len()) as u64);
        self.bytes += bytes(&new);
        let old = put(&mut self.storage, key, new);
        self.bytes -= bytes(&old);
        old
    }

    fn swap_timer(&mut self, name: &Text, new: Option<Timer>) -> Option<Timer> {
        let bytes = |timer: &Timer| {
            (name.len() + timer.data.as_ref().map_or(0, |data| data.as_str().len())) as u64
        };
        let old = self.timers.remove(name);
        if let Some(old) = &old {
            self.agenda.remove(&(old.due_at, old.order));
            self.bytes -= bytes(old);
        }
        if let Some(new) = new {
            self.agenda.insert((new.due_at, new.order), name.clone());
            self.bytes += bytes(&new);
            self.timers.insert(name.clone(), new);
        }
        old
    }
}
