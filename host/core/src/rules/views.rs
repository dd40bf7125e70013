//! Views: what a player is thought to carry, in a game that keeps the inventories. A wrong view can
//! make a death cost too much or too little, but never doubles or loses an item.

use std::sync::Arc;

use super::transfer::subtract;
use crate::{
    config::Inventories,
    protocol::{LeftOut, MAX_QUANTITY, Refusal, Stack, command::Carrying},
    state::{Belongings, PlayerId, Row, State, View},
};

impl View {
    fn remove(&mut self, stacks: &[Stack]) {
        let mut all: Vec<_> =
            self.inventory.iter().chain(self.equipment.values()).cloned().collect();
        stacks.iter().for_each(|stack| _ = subtract(&mut all, stack, stack.quantity));
        let worn = self.equipment.keys().cloned().zip(all.split_off(self.inventory.len()));
        self.equipment = Arc::new(worn.filter(|(_, stack)| stack.quantity > 0).collect());
        self.inventory = all.into_iter().filter(|stack| stack.quantity > 0).collect();
    }

    /// A game that never reports must not make the view grow for ever, so it stops at `most` stacks.
    fn add(&mut self, stacks: &[Stack], most: usize) {
        let mut all = self.inventory.to_vec();
        for stack in stacks {
            let has_room = |held: &Stack| held.quantity <= MAX_QUANTITY - stack.quantity;
            let takes_it = |held: &Stack| {
                held.same_kind(stack)
                    && (stack.slot.is_none() || held.slot == stack.slot)
                    && has_room(held)
            };
            match all.iter().position(takes_it) {
                Some(index) => all[index].quantity += stack.quantity,
                None if all.len() < most => all.push(stack.clone()),
                None => {}
            }
        }
        self.inventory = all.into();
    }
}

impl State {
    pub(super) fn view(&self, id: PlayerId) -> View {
        self.tables.views.get(&id).cloned().unwrap_or_default()
    }

    fn set_view(&mut self, id: PlayerId, view: View) {
        if self.tables.views.get(&id) != Some(&view) {
            self.write(Row::View(id, Some(view)));
        }
    }

    pub(crate) fn carrying(&mut self, report: &Carrying) -> Result<Vec<LeftOut>, Refusal> {
        self.require_mode(Inventories::Game, "carrying")?;
        let (id, _) = self.known(&report.player)?;
        let (carried, left_out) =
            self.read_report(id, report.inventory.as_ref(), report.equipment.as_ref());
        self.replace_view(id, carried, report.order);
        Ok(left_out)
    }

    /// Takes what the game saw after it had applied `order`, or if it does not say, every order.
    pub(super) fn replace_view(&mut self, id: PlayerId, seen: Belongings, order: Option<u64>) {
        let Some(player) = self.tables.players.get(id) else { return };
        let laid = self.last_order(&player.key).min(order.unwrap_or(u64::MAX));
        let Belongings { inventory, mut equipment, .. } = seen;
        for (slot, stack) in Arc::make_mut(&mut equipment) {
            stack.slot.get_or_insert_with(|| slot.clone());
        }
        let view = View { inventory, equipment, reported_after: laid, laid };
        self.set_view(id, self.with_later_orders(id, view));
    }

    /// Lays the orders that it lacks over the view. While the mods hear the player's death, that
    /// waits: a gift is no part of the loss, and must not shift the stacks that a mod chose.
    pub(super) fn update_view(&mut self, id: PlayerId) {
        if !self.is_dying(id) && self.tables.players.get(id).is_some() {
            self.set_view(id, self.with_later_orders(id, self.view(id)));
        }
    }

    fn with_later_orders(&self, id: PlayerId, mut view: View) -> View {
        let Some(player) = self.tables.players.get(id) else { return view };
        let most = 2 * self.config.limits.reported_stacks() as usize;
        for (number, order) in self.unsettled_after(&player.key, view.laid) {
            match order.cause.adds() {
                true => view.add(&order.stacks, most),
                false => view.remove(&order.stacks),
            }
            view.laid = number;
        }
        view
    }

    /// Takes back what an order could not add, unless the game has reported since.
    pub(super) fn unsee(&mut self, key: &str, order: u64, not_added: &[Stack]) {
        let Some((id, _)) = self.tables.players.find(key) else { return };
        let mut view = self.view(id);
        if !not_added.is_empty() && view.reported_after < order && order <= view.laid {
            view.remove(not_added);
            self.set_view(id, view);
        }
    }

    /// After orders got new numbers: they are in the view already.
    pub(super) fn renumber_view(&mut self, key: &str) {
        if let Some((id, player)) = self.tables.players.find(key) {
            self.set_view(id, View { laid: self.last_order(&player.key), ..self.view(id) });
        }
    }
}
