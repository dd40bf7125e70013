//! Issuing item orders, in a game that keeps the inventories. `saves` settles them.

use std::ops::Bound;

use super::{Dying, transfer::Holder};
use crate::{
    mods::{Destination, Loss},
    protocol::{
        Audience, AuditKind, EventKind, ItemOrder, MAX_LINE_BYTES, OrderCause, Refusal, Stack,
        Stacks, Text, refuse, written_bytes,
    },
    state::{Grave, GraveId, Onward, Order, PlayerId, Row, State},
};

/// The game must be able to send a whole order back as short, in one line.
const MAX_ORDER_BYTES: usize = MAX_LINE_BYTES - (4 << 10);

/// Keeps the stacks that fit one order, and returns how many did not.
pub(super) fn keep_what_fits(stacks: &mut Vec<Stack>) -> usize {
    let (count, mut room) = (stacks.len(), MAX_ORDER_BYTES);
    stacks.retain(|stack| {
        room.checked_sub(written_bytes(stack) + 1).map(|left| room = left).is_some()
    });
    count - stacks.len()
}

fn counter(key: &str) -> Text {
    format!("orders:{key}").into()
}

impl State {
    /// The highest number that this key has been given.
    pub(crate) fn last_order(&self, key: &str) -> u64 {
        self.tables.counters.get(&counter(key)).copied().unwrap_or(0)
    }

    pub(super) fn set_last_order(&mut self, key: &str, number: u64) {
        self.write(Row::Counter(counter(key), Some(number)));
    }

    pub(super) fn order(&self, key: &Text, number: u64) -> Option<&Order> {
        self.tables.orders.get(&(key.clone(), number))
    }

    pub(super) fn unsettled_after(
        &self,
        key: &Text,
        after: u64,
    ) -> impl Iterator<Item = (u64, &Order)> + use<'_> {
        let range =
            (Bound::Excluded((key.clone(), after)), Bound::Included((key.clone(), u64::MAX)));
        self.tables.orders.range(range).map(|((_, number), order)| (*number, order))
    }

    pub(super) fn check_room_for_order(&self, key: &Text) -> Result<(), Refusal> {
        let limit = self.config.limits.unsettled_orders;
        if self.unsettled_after(key, 0).count() >= limit as usize {
            return refuse!(
                OverLimit,
                "`{key}` has {limit} unsettled orders; have the game send `saved`, or raise `limits.unsettled_orders`"
            );
        }
        Ok(())
    }

    /// A `give` or a `take`.
    pub(super) fn order_stack(
        &mut self,
        id: PlayerId,
        cause: OrderCause,
        stack: Stack,
    ) -> Result<u64, Refusal> {
        self.issue(id, cause, vec![stack], None, None)
    }

    /// Returns its number. What an order adds comes out of `grave`, or else is a gift.
    pub(super) fn issue(
        &mut self,
        id: PlayerId,
        cause: OrderCause,
        stacks: Vec<Stack>,
        grave: Option<GraveId>,
        onward: Option<Onward>,
    ) -> Result<u64, Refusal> {
        let (player, world) = (self.player(id)?, self.world.clone());
        let key = player.key.clone();
        self.check_room_for_order(&key)?;
        let site = grave.and_then(|grave| self.tables.graves.get(&grave));
        let (position, interior) =
            site.map_or((player.position, player.interior), |site| (site.position, site.interior));
        let death = site.filter(|site| site.owner_key == key).and_then(|site| site.death);
        let owner = self.life(id)?;
        let by_mod = self.acting_mod().cloned();
        let order = Order {
            world,
            cause,
            stacks: Stacks::default(),
            grave,
            owner,
            position,
            interior,
            by_mod,
            onward,
            death,
        };
        Ok(self.append_order(&key, order, stacks))
    }

    pub(super) fn append_order(&mut self, key: &Text, order: Order, stacks: Vec<Stack>) -> u64 {
        let (number, id) = (self.last_order(key) + 1, order.owner.player);
        self.set_last_order(key, number);
        if order.cause.adds() {
            let from = order.grave.map_or(Holder::Game, Holder::Grave);
            self.write(Row::Order(key.clone(), number, Some(order)));
            self.transfer(from, Holder::Order(key, number), &stacks);
        } else {
            self.write(Row::Order(
                key.clone(),
                number,
                Some(Order { stacks: stacks.into(), ..order }),
            ));
        }
        self.announce_order(key, number);
        self.update_view(id);
        number
    }

    /// A death's loss, as one order and a pending grave. Returns the order's number.
    pub(super) fn order_loss(
        &mut self,
        dying: &Dying,
        loss: &Loss,
        mut lost: Vec<Stack>,
    ) -> Option<u64> {
        let Dying { victim: owner, position, interior, .. } = *dying;
        let key = self.tables.players.get(owner.player)?.key.clone();
        if let spared @ 1.. = keep_what_fits(&mut lost) {
            self.warn(format!("`{key}` keeps {spared} stacks that do not fit an order's one line"));
        }
        if lost.is_empty() {
            return None;
        }
        if let Err(Refusal { message, .. }) = self.check_room_for_order(&key) {
            let message = format!("this death costs nothing: {message}");
            self.audit(AuditKind::TooManyOrders, key, owner.number, message);
            return None;
        }
        let grave = (loss.rest != Destination::Destroy).then(|| {
            let grave = self.new_grave(&key, dying, loss);
            self.bury(grave.awaiting(lost.len()))
        });
        let (world, cause, stacks) = (self.world.clone(), OrderCause::Death, Stacks::default());
        let order = Order {
            world,
            cause,
            stacks,
            grave,
            owner,
            position,
            interior,
            by_mod: None,
            onward: None,
            death: None,
        };
        let number = self.append_order(&key, order, lost);
        grave.inspect(|&grave| self.announce_grave(grave));
        Some(number)
    }

    pub(super) fn announce_order(&mut self, key: &Text, number: u64) {
        if let Some(order) = self.order(key, number) {
            let order = self.describe_order(key, number, order);
            self.raise(Audience::Server, EventKind::ItemOrder(order));
        }
    }

    pub(super) fn describe_order(&self, key: &Text, number: u64, order: &Order) -> ItemOrder {
        let &Order { cause, grave, owner, .. } = order;
        ItemOrder {
            player: key.clone(),
            order: number,
            world: self.world.clone(),
            cause,
            remove: (!cause.adds()).then(|| order.stacks.clone()),
            add: cause.adds().then(|| order.stacks.clone()),
            life: (cause == OrderCause::Death).then_some(owner.number),
            grave: grave.map(Grave::name),
        }
    }
}
