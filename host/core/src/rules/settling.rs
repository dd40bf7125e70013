//! Booking an order that the game has saved: where what it did goes, and what it could not do.

use super::{history::tally, transfer::Holder};
use crate::{
    mods::ModEvent,
    protocol::{AuditKind, FateKind, OrderCause, Stack, Stacks, Text},
    state::{Grave, GraveId, Onward, Order, Row, State},
};

impl State {
    pub(super) fn settle_order(
        &mut self,
        key: &Text,
        number: u64,
        order: &Order,
        done: &[Stack],
        short: &[Stack],
    ) {
        if order.cause.adds() {
            self.transfer(Holder::Order(key, number), Holder::Game, done);
            self.put_in_grave(Holder::Order(key, number), order.grave, key, order, short);
            self.unsee(key, number, short);
        } else {
            self.receive(key, order, done);
        }
        self.write(Row::Order(key.clone(), number, None));
        if order.cause == OrderCause::Death {
            let grave = order.grave.filter(|grave| self.tables.graves.contains_key(grave));
            self.amend_death(key, order.owner.number, |death| {
                (death.lost, death.short, death.pending) = (tally(done), tally(short), false);
                death.grave = grave.map(Grave::name);
            });
            return self.queue(ModEvent::DeathSettled {
                victim: order.owner,
                grave: grave.map(Grave::name),
            });
        }
        let (Some(Stack { item, quantity, .. }), adding) = (short.first(), order.cause.adds())
        else {
            return;
        };
        if !adding {
            let more = if short.len() > 1 {
                format!(", and {} more stacks,", short.len() - 1)
            } else {
                String::new()
            };
            let message = format!("`{key}` lacked {quantity} of `{item}`{more} for order {number}");
            self.audit(AuditKind::OrderShort, key.clone(), None, message);
        }
        if let Some(by) = order.by_mod.clone() {
            if order.cause == OrderCause::Take {
                self.tally.note(&by, short, 1);
            }
            let player = self.life(order.owner.player).unwrap_or(order.owner);
            self.queue(ModEvent::OrderShort { by, player, stacks: short.into(), adding });
        }
    }

    /// Takes in what the game has removed.
    fn receive(&mut self, key: &Text, order: &Order, stacks: &[Stack]) {
        match (order.grave, &order.onward) {
            (Some(pending), _) => {
                self.transfer(Holder::Game, Holder::Grave(pending), stacks);
                self.end_pending(pending);
            }
            _ if stacks.is_empty() => {}
            (None, Some(Onward::Grave(grave))) => {
                self.put_in_grave(Holder::Game, Some(*grave), key, order, stacks)
            }
            (None, Some(Onward::Player { key, life, slot })) => {
                let (world, cause) = (self.world.clone(), OrderCause::TransferIn);
                let next = Order {
                    world,
                    cause,
                    stacks: Stacks::default(),
                    owner: *life,
                    onward: None,
                    ..order.clone()
                };
                let placed = |stack: &Stack| Stack { slot: slot.clone(), ..stack.clone() };
                self.append_order(key, next, stacks.iter().map(placed).collect());
            }
            (None, None) => {
                let to =
                    if order.cause == OrderCause::Death { Holder::Destroyed } else { Holder::Game };
                self.transfer(Holder::Game, to, stacks);
            }
        }
    }

    /// Into `grave` if that is still there, and else into a new one of the order's player.
    fn put_in_grave(
        &mut self,
        from: Holder,
        grave: Option<GraveId>,
        key: &Text,
        order: &Order,
        stacks: &[Stack],
    ) {
        if stacks.is_empty() {
            return;
        }
        if let Some(grave) = grave.filter(|grave| self.tables.graves.contains_key(grave)) {
            self.transfer(from, Holder::Grave(grave), stacks);
            self.account_for_arrival(grave, order, stacks);
            return self.announce_grave(grave);
        }
        let (owner, position, interior) = match (self.tables.players.find(key), order.cause) {
            (Some((player, _)), OrderCause::Loot) => (player, order.position, order.interior),
            (Some((player, now)), _) => (player, now.position, now.interior),
            (None, _) => (order.owner.player, order.position, order.interior),
        };
        let owner = self.life(owner).unwrap_or(order.owner);
        let grave =
            Grave { death: order.death, ..self.plain_grave(key, owner, position, interior) };
        let grave = self.bury(grave.awaiting(stacks.len()));
        self.transfer(from, Holder::Grave(grave), stacks);
        if order.cause == OrderCause::Return {
            // Neither may its clock start, nor may it push an older grave out.
            let filled = self.tables.graves.get(&grave).cloned();
            self.write(Row::Grave(grave, filled.map(|it| Grave { pending: None, ..it })));
            self.account_for_arrival(grave, order, stacks);
            return self.announce_grave(grave);
        }
        self.account_for_arrival(grave, order, stacks);
        self.end_pending(grave);
    }

    fn account_for_arrival(&mut self, grave: GraveId, order: &Order, stacks: &[Stack]) {
        if order.cause == OrderCause::Return {
            self.set_aside_for_owner(grave);
        }
        match order.cause.adds() {
            true => self.note_arrival(FateKind::NoRoom, grave, stacks, None),
            false => self.note_arrival(FateKind::Added, grave, stacks, order.by_mod.clone()),
        }
    }
}
