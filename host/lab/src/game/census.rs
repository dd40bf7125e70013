//! Counting items from the game's side. The ledger alone balances even when a game doubles them.

use bardo::{Account, Answer, EventKind, OrderCause, Step, World, command};
use serde::Serialize;

use super::{Inventory, Units};

/// Where the items are, in units.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Count {
    /// In the game's inventories.
    pub carried: u64,
    /// In graves, piles and unsettled orders.
    pub held: u64,
    /// How many more of each item there are than there should be; negative for a loss.
    pub surplus: Units,
}

impl Count {
    /// Whether no item was doubled or lost.
    pub fn is_right(&self) -> bool {
        self.surplus.is_empty()
    }
}

/// Follows what comes into being on Bardo's side.
#[derive(Default)]
pub struct Census {
    made: Units,
    last_seq: u64,
}

fn ledger(world: &World, column: fn(&Account) -> u64) -> Units {
    let mut units = Units::default();
    if let Ok(Answer::Ledger { items, .. }) = world.peek(command::Ledger::new()) {
        items.iter().for_each(|(item, account)| units.add(item, column(account).cast_signed()));
    }
    units
}

/// What Bardo holds or has destroyed, less what mods have made as piles.
fn absorbed(world: &World) -> Units {
    let mut units = ledger(world, |account| account.held.saturating_add(account.destroyed));
    units.add_all(&ledger(world, |account| account.dropped), -1);
    units
}

impl Census {
    /// Starts from what the world has now. Show it only the steps that run after this.
    pub fn of(world: &World) -> Self {
        Self { made: absorbed(world), last_seq: 0 }
    }

    /// Notes the step's gifts.
    pub fn watch(&mut self, step: &Step) {
        for event in &step.events {
            if let EventKind::ItemOrder(order) = &event.kind
                && order.cause == OrderCause::Give
                && event.seq > self.last_seq
            {
                self.made.add_stacks(order.add.as_deref().unwrap_or_default());
            }
            self.last_seq = self.last_seq.max(event.seq);
        }
    }

    /// Counts. Bardo must have had `saved` for every order that these inventories have applied.
    pub fn count<'a>(&self, all: impl IntoIterator<Item = &'a Inventory>, world: &World) -> Count {
        let (mut carried, mut surplus) = (Units::default(), absorbed(world));
        for inventory in all {
            carried.add_stacks(inventory.pack.stacks());
            surplus.add_all(&inventory.books().found, -1);
        }
        surplus.add_all(&carried, 1);
        surplus.add_all(&self.made, -1);
        let held = ledger(world, |account| account.held).total();
        Count { carried: carried.total(), held, surplus }
    }
}
