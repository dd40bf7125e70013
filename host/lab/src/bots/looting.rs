//! Finding, wearing and looting items.

use bardo::{GraveKind, Text, command};
use rand::{RngExt, seq::IteratorRandom};

use super::Bots;

/// For a config with no item manifest, each with the most that is found at once.
const STOCK_ITEMS: [(&str, u32); 5] =
    [("coins", 500), ("lobster", 10), ("bones", 3), ("rune_scimitar", 1), ("iron_helm", 1)];
pub(super) const COMFORTABLE_STACKS: usize = 12;
const TRIED_GRAVES_KEPT: usize = 64;

impl Bots {
    pub(super) fn handle_items(&mut self, index: usize) {
        match self.bots[index].own {
            Some(_) => self.handle_own_items(index),
            None => self.handle_bardos_items(index),
        }
        if self.once_in(120.0) {
            self.send(command::Set::new(&self.bots[index].key).protect_item(true).prayer(10));
        }
        self.visit_graves(index);
    }

    fn handle_bardos_items(&mut self, index: usize) {
        let key = self.bots[index].key.clone();
        let carried = self.bots[index].inventory.iter().choose(&mut self.rng).cloned();
        if self.bots[index].inventory.len() < COMFORTABLE_STACKS && self.once_in(8.0) {
            let (item, most) = self.find();
            let quantity = self.rng.random_range(1..=most);
            self.send(command::Give::new(&key, item, quantity));
        } else if let Some(stack) = carried.filter(|_| self.once_in(30.0)) {
            match stack.quantity {
                1 => self.send(command::Equip::new(&key, "hand", stack.item)),
                _ => self.send(command::Take::new(&key, stack.item, 1)),
            }
        }
    }

    pub(super) fn find(&mut self) -> (Text, u32) {
        let listed = self.config.items.iter().choose(&mut self.rng);
        let listed = listed.map(|(id, item)| (id.clone(), item.max_stack.min(20)));
        listed.unwrap_or_else(|| {
            let (id, most) = STOCK_ITEMS[self.rng.random_range(0..STOCK_ITEMS.len())];
            (id.into(), most)
        })
    }

    /// Heads for the bot's own grave or any pile, and loots it on arrival.
    fn visit_graves(&mut self, index: usize) {
        let bot = &mut self.bots[index];
        let mut worth_a_walk = self.graves.values().filter(|grave| {
            (grave.owner == bot.key || grave.kind == GraveKind::Pile)
                && !grave.pending
                && grave.interior == bot.interior
                && !bot.tried.contains(&grave.grave)
        });
        let Some(grave) = worth_a_walk.next_back() else { return };
        if bot.position.distance(grave.position) > self.config.graves.reach {
            bot.goal = Some(grave.position);
            return;
        }
        let (key, grave) = (bot.key.clone(), grave.grave.clone());
        bot.tried.drain(..bot.tried.len().saturating_sub(TRIED_GRAVES_KEPT));
        bot.tried.push(grave.clone());
        let position = bot.own.is_some().then_some(bot.position);
        // Some graves are left, so that they expire and others get to loot them.
        match self.rng.random_range(0..10) {
            0 => self.send(command::Repair::new(key, grave)),
            1 => self.send(command::Open::new(key, grave)),
            _ => {
                let mut loot = command::Loot::new(key, grave);
                loot.position = position;
                self.send(loot);
            }
        }
    }
}
