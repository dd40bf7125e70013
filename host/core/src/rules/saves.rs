//! What the game says of its own save: which orders it has, and which are on its disk. Only here is
//! an order booked.

use super::{check_name, transfer::divide};
use crate::{
    config::Inventories,
    decode::brief,
    protocol::{
        Answer, AuditKind, Refusal, Text,
        command::{Orders, Saved},
        refuse,
    },
    state::{Order, Row, State},
};

/// Bardo's numbers may follow the game's, and must stay exact in an engine that has only floats.
const MAX_NUMBER: u64 = 1 << 52;

impl State {
    pub(crate) fn orders(&mut self, ask: &Orders) -> Result<Answer, Refusal> {
        let Orders { player: key, after, world } = ask;
        self.check_claim("orders", key, *after)?;
        let mut mismatch = self.follow_other_world(key, *after, world.as_ref());
        let issued = self.last_order(key);
        // A game that is ahead of all that was issued got there without this world's own orders.
        let is_next = |(number, order): &(u64, &Order)| match *after > issued {
            true => order.world == self.world,
            false => number > after,
        };
        let from = self.unsettled_after(key, 0).find(is_next).map_or(issued, |(next, _)| next - 1);
        if from != *after {
            self.audit_mismatch(key, *after, &format!("it goes on from {from}"));
            mismatch = true;
        }
        let orders = self.unsettled_after(key, from);
        let orders =
            orders.map(|(number, order)| self.describe_order(key, number, order)).collect();
        let (world, settled) = (self.world.clone(), self.last_settled(key));
        Ok(Answer::Orders { orders, from, world, settled, mismatch })
    }

    pub(crate) fn saved(&mut self, saved: &Saved) -> Result<Answer, Refusal> {
        let Saved { player: key, order: last, world, short } = saved;
        self.check_claim("saved", key, *last)?;
        let shorts = short.as_deref().unwrap_or_default();
        if let Some(later) = shorts.iter().map(|short| short.order).find(|order| order > last) {
            return refuse!(
                InvalidCommand,
                "order {later} is short, but only {last} is saved; send a short once its order is on the disk"
            );
        }
        let mismatch = self.follow_other_world(key, *last, world.as_ref());
        if *last > self.last_order(key) {
            self.audit_mismatch(key, *last, "nothing is booked until it asks with `orders`");
            return Ok(Answer::Saved { settled: self.last_settled(key), mismatch: true });
        }
        let due = self.unsettled_after(key, 0).take_while(|(number, _)| number <= last);
        for (number, order) in due.map(|(n, order)| (n, order.clone())).collect::<Vec<_>>() {
            let own = shorts.iter().filter(|short| short.order == number);
            match divide(&order.stacks, own.flat_map(|short| short.stacks.iter())) {
                Ok((done, short)) => self.settle_order(key, number, &order, &done, &short),
                Err(excess) => {
                    let item = brief(&excess.item, 64);
                    return refuse!(
                        InvalidItem,
                        "order {number} has less `{item}` with that data than is short; name the order's own stacks"
                    );
                }
            }
        }
        Ok(Answer::Saved { settled: self.last_settled(key), mismatch })
    }

    fn check_claim(&self, op: &str, key: &str, number: u64) -> Result<(), Refusal> {
        self.require_mode(Inventories::Game, op)?;
        check_name("player key", key)?;
        if number > MAX_NUMBER {
            return refuse!(OverLimit, "{number} is no order's number; they count from 1");
        }
        Ok(())
    }

    fn last_settled(&self, key: &Text) -> u64 {
        let first = self.unsettled_after(key, 0).next();
        first.map_or_else(|| self.last_order(key), |(number, _)| number - 1)
    }

    /// If the game's `number` is from another world, moves Bardo's own numbers past it. They never
    /// go back, so a late message under the old id can touch nothing new. Returns whether any moved.
    fn follow_other_world(&mut self, key: &Text, number: u64, world: Option<&Text>) -> bool {
        let Some(world) = world.filter(|world| !world.is_empty() && **world != self.world) else {
            return false;
        };
        let issued = self.last_order(key);
        let strangers = self.unsettled_after(key, 0).skip_while(|(_, order)| order.world == *world);
        let mut moving: Vec<_> = strangers.map(|(old, order)| (old, order.clone())).collect();
        if moving.first().is_none_or(|(first, _)| *first > number) {
            if number <= issued {
                return false;
            }
            moving.clear();
        }
        let last = issued.max(number);
        let renumbered = moving.len() as u64;
        let outcome = format!(
            "that is of the world `{}`, so {renumbered} orders get numbers above {last}",
            brief(world, 64)
        );
        self.audit_mismatch(key, number, &outcome);
        self.set_last_order(key, last + renumbered);
        for ((old, order), new) in moving.into_iter().zip(last + 1..) {
            self.write(Row::Order(key.clone(), old, None));
            self.write(Row::Order(
                key.clone(),
                new,
                Some(Order { world: self.world.clone(), ..order }),
            ));
            self.announce_order(key, new);
        }
        self.renumber_view(key);
        true
    }

    fn audit_mismatch(&mut self, key: &Text, number: u64, outcome: &str) {
        let (settled, issued) = (self.last_settled(key), self.last_order(key));
        let message = format!(
            "the game has order {number} for `{key}`, and Bardo has settled {settled} of {issued}: one side was restored from a backup; {outcome}"
        );
        self.audit(AuditKind::SaveMismatch, key.clone(), None, message);
    }
}
