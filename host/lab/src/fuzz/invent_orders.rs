//! The moves of a game that keeps the inventories. `keeper` fills in their numbers.

use bardo::{Op, Stack, Text, World, command, config::Inventories};
use rand::RngExt;

use super::{
    case::{CURRENT_ORDER, STALE},
    invent::Inventor,
};
use crate::driving::player;

impl Inventor<'_> {
    pub fn keeps_items(&self) -> bool {
        self.values.config.inventories == Inventories::Game
    }

    /// The `order` of a view or a save.
    pub fn some_order(&mut self) -> u64 {
        if self.values.chance(70) { CURRENT_ORDER } else { STALE }
    }

    pub fn own_items(&mut self, key: Text, world: &World) -> Op {
        let held = player(world, &key).and_then(|info| self.values.pick(&info.inventory));
        match (self.values.rng.random_range(0..12), held) {
            (0..3, _) => command::Saved::new(key, self.some_order()).into(),
            (3, _) => command::Orders::new(key, CURRENT_ORDER).into(),
            (4, _) => command::Carrying::new(key).order(self.some_order()).into(),
            (5..8, _) => {
                let view = command::Carrying::new(key).inventory(self.inventory());
                view.order(self.some_order()).into()
            }
            (8 | 9, Some(held)) => {
                command::Take::new(key, held.item, self.values.one_of([1, 500])).into()
            }
            _ => {
                let Stack { item, quantity, data, .. } = self.values.stack();
                let mut give = command::Give::new(key, item, quantity);
                give.data = data;
                give.into()
            }
        }
    }
}
