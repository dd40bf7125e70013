//! Keeping the inventories, as a game does under `inventories = "game"`.

use bardo::{Answer, Command, EventKind, Stack, Step, command};
use rand::{RngExt, seq::IndexedRandom};

use super::{Bots, looting::COMFORTABLE_STACKS};
use crate::game::Inventory;

/// So few that loot does not always fit.
pub(super) const SLOTS: usize = COMFORTABLE_STACKS + 2;
const SAVE_EVERY_MS: u64 = 5000;

impl Bots {
    /// The bots' own inventories. There are none unless the game keeps them.
    #[doc(hidden)]
    pub fn inventories(&self) -> impl Iterator<Item = &Inventory> {
        self.bots.iter().filter_map(|bot| bot.own.as_ref())
    }

    /// What the game sends after its last save. The bots need not see what comes of it.
    pub fn last_save(&self) -> Vec<Command> {
        self.inventories().map(|own| own.saved().into()).collect()
    }

    /// Word of a save comes late, and sometimes twice.
    pub(super) fn save(&mut self, now: u64) {
        if now < self.saves_at {
            return;
        }
        self.saves_at = now + SAVE_EVERY_MS;
        for (index, bot) in self.bots.iter_mut().enumerate() {
            let Some(own) = &bot.own else { continue };
            // The answer has had a whole save's time to come.
            bot.must_ask |= own.is_asking();
            if own.number() > bot.settled {
                let saved = Command::from(own.saved()).id(index as u64);
                for _ in 0..1 + u8::from(self.rng.random_bool(0.1)) {
                    self.late.push((now + self.rng.random_range(0..3000), saved.clone()));
                }
            }
        }
    }

    pub(super) fn ask_for_orders(&mut self, index: usize) {
        let bot = &mut self.bots[index];
        if let Some(own) = bot.own.as_mut().filter(|_| std::mem::take(&mut bot.must_ask)) {
            self.out.push(Command::from(own.ask()).id(index as u64));
        }
    }

    pub(super) fn follow_orders(&mut self, step: &Step, asker: Option<usize>) {
        for event in &step.events {
            if let EventKind::ItemOrder(order) = &event.kind
                && let Some(bot) = self.by_key.get(&order.player).map(|&at| &mut self.bots[at])
            {
                bot.must_ask |= bot.own.as_mut().is_some_and(|own| own.hear(order));
            }
        }
        let Some(bot) = asker.and_then(|index| self.bots.get_mut(index)) else { return };
        let Some((own, reply)) = bot.own.as_mut().zip(step.reply.as_ref()) else { return };
        match &reply.result {
            Ok(answer @ Answer::Orders { settled, .. }) => {
                own.answered(answer);
                bot.settled = *settled;
            }
            Ok(Answer::Saved { settled, mismatch, .. }) => {
                own.booked(*settled);
                bot.settled = *settled;
                bot.must_ask |= mismatch;
            }
            _ => {}
        }
    }

    /// Most of what a bot finds and uses, Bardo hears of only from the next view.
    pub(super) fn handle_own_items(&mut self, index: usize) {
        let (finds, spends, reports) = (self.once_in(8.0), self.once_in(30.0), self.once_in(20.0));
        let found = finds.then(|| self.find());
        let by_order = self.rng.random_bool(0.2);
        let bot = &mut self.bots[index];
        let Some(own) = &mut bot.own else { return };
        let found = found.filter(|_| own.pack.stacks().len() < COMFORTABLE_STACKS);
        let spent = own.pack.stacks().choose(&mut self.rng).filter(|_| spends);
        match (found, spent.map(|stack| stack.item.clone())) {
            (Some((item, most)), _) => {
                let quantity = self.rng.random_range(1..=most);
                match by_order {
                    true => self.out.push(command::Give::new(&bot.key, item, quantity).into()),
                    false => own.find(&Stack::new(item, quantity)),
                }
            }
            (_, Some(item)) if by_order => {
                self.out.push(command::Take::new(&bot.key, item, 1).into())
            }
            (_, Some(item)) => own.spend(&Stack::new(item, 1)),
            (None, None) => {}
        }
        if reports {
            let view = command::Carrying::new(&bot.key).inventory(own.pack.view());
            self.out.push(view.order(own.number()).into());
        }
    }
}
