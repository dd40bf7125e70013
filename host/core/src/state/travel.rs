//! The tables of players on their way out, of verdicts on those who came, and of past journeys.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use super::{Player, PlayerId, View};
use crate::protocol::{
    Journey, Refusal, Stack, Text,
    errands::{Label, Luggage},
};

/// A player who has left for another world, with all that it takes to put them back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Departure {
    pub to: Text,
    pub at: u64,
    pub id: PlayerId,
    pub player: Player,
    /// They were online, and the game has not said since that they have left.
    pub is_connected: bool,
    pub luggage: Luggage,
    pub view: Option<View>,
    /// None while the destination cannot have them.
    pub handover: Option<Handover>,
    /// The retry keys, with their fingerprints, that are owed the final reply.
    pub askers: Vec<(Text, u64)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Handover {
    pub label: Label,
    pub address: u64,
    /// An earlier delivery got no verdict, so one that misses proves nothing.
    pub is_repeated: bool,
}

/// The verdicts that one origin may still ask for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Receipts {
    /// No lower serial is ever taken.
    pub floor: u64,
    /// By serial. None is an acceptance.
    pub refusals: BTreeMap<u64, Option<Refusal>>,
}

impl Luggage {
    pub fn stacks(&self) -> impl Iterator<Item = &Stack> {
        self.inventory.iter().chain(self.equipment.values())
    }
}

#[derive(Default)]
pub(crate) struct Travel {
    /// By player key.
    pub departures: BTreeMap<Text, Box<Departure>>,
    /// By origin.
    pub receipts: BTreeMap<Text, Box<Receipts>>,
    /// Oldest first.
    pub journeys: BTreeMap<u64, Arc<Journey>>,

    /// By destination, whether they still lack a handover, and key.
    queue: BTreeSet<(Text, bool, Text)>,
    journeys_by_key: BTreeSet<(Text, u64)>,
}

impl Travel {
    /// Those who have a handover come first.
    pub fn bound_for(&self, to: &Text) -> impl Iterator<Item = &Departure> {
        let queue = self.queue.range((to.clone(), false, Text::default())..);
        queue.take_while(move |entry| entry.0 == *to).map(|(.., key)| &*self.departures[key])
    }

    /// Oldest first.
    pub fn journeys_of(&self, key: &Text) -> impl DoubleEndedIterator<Item = u64> {
        let own = self.journeys_by_key.range((key.clone(), 0)..=(key.clone(), u64::MAX));
        own.map(|(_, number)| *number)
    }

    pub(super) fn swap_departure(
        &mut self,
        key: &Text,
        new: Option<Box<Departure>>,
    ) -> Option<Box<Departure>> {
        let entry = |it: &Departure| (it.to.clone(), it.handover.is_none(), key.clone());
        let old = self.departures.remove(key).inspect(|old| _ = self.queue.remove(&entry(old)));
        if let Some(new) = new {
            self.queue.insert(entry(&new));
            self.departures.insert(key.clone(), new);
        }
        old
    }

    pub(super) fn swap_journey(
        &mut self,
        number: u64,
        new: Option<Arc<Journey>>,
    ) -> Option<Arc<Journey>> {
        let old = self.journeys.remove(&number);
        if let Some(old) = &old {
            self.journeys_by_key.remove(&(old.player.clone(), number));
        }
        if let Some(new) = new {
            self.journeys_by_key.insert((new.player.clone(), number));
            self.journeys.insert(number, new);
        }
        old
    }
}
