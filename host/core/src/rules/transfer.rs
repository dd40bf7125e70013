//! Every movement of items, and the ledger that follows them. No other file changes a list of
//! stacks, so conservation is checked here alone: what one holder gives up, the other receives.

mod luggage;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use crate::{
    protocol::{Account, Equipment, Refusal, Stack, Stacks, Text, refuse},
    state::{Belongings, Grave, GraveId, Order, PlayerId, Row, State, Totals, View},
};

/// Totals must fit SQLite's integers, even after all that is admitted below this has been booked.
const MAX_TOTAL: u64 = i64::MAX as u64 - (1 << 56);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holder<'a> {
    /// Outside the world: the source of gifts, and where taken items go.
    Game,
    Destroyed,
    Inventory(PlayerId),
    /// An inventory that takes all it is given, for the middle of a swap.
    Hands(PlayerId),
    Slot(PlayerId, &'a Text),
    Lock(PlayerId),
    Grave(GraveId),
    /// An unsettled order that adds, by player key and number.
    Order(&'a Text, u64),
}

impl State {
    /// What a player carries or, if the game keeps that, the view of it.
    pub(crate) fn belongings(&self, id: PlayerId) -> Belongings {
        if self.game_keeps_items() {
            let View { inventory, equipment, .. } = self.view(id);
            return Belongings { inventory, equipment, ..Belongings::default() };
        }
        self.tables.belongings.get(&id).cloned().unwrap_or_default()
    }

    /// Moves as much of `wanted` as `from` has and `to` can take, and returns what moved.
    /// Gifts must have passed [`Self::check_gift`].
    pub(crate) fn transfer(&mut self, from: Holder, to: Holder, wanted: &[Stack]) -> Vec<Stack> {
        let (mut source, mut target) = (self.contents(from), self.contents(to));
        let mut moved = Vec::with_capacity(wanted.len());
        for stack in wanted {
            let available = match from {
                Holder::Game => stack.quantity,
                _ => units(&source, stack).min(stack.quantity.into()) as u32,
            };
            let quantity = self.deposit(to, &mut target, stack, available);
            if quantity > 0 {
                subtract(&mut source, stack, quantity);
                source.retain(|stack| stack.quantity > 0);
                moved.push(stack.part(quantity));
            }
        }
        if moved.is_empty() {
            return moved;
        }
        self.set_contents(from, source);
        self.set_contents(to, target);
        for stack in &moved {
            let quantity = u64::from(stack.quantity);
            if let Holder::Game = from {
                self.book(&stack.item, |totals| totals.given += quantity);
            }
            match to {
                Holder::Game => self.book(&stack.item, |totals| totals.taken += quantity),
                Holder::Destroyed => self.book(&stack.item, |totals| totals.destroyed += quantity),
                _ => {}
            }
        }
        moved
    }

    /// Sets what a player carries, as given, and books the difference as given or taken. New stacks
    /// must have passed [`Self::check_gift`].
    pub(super) fn exchange(&mut self, id: PlayerId, inventory: Stacks, equipment: Equipment) {
        let old = self.belongings(id);
        let new = Belongings { inventory, equipment, ..old.clone() };
        let mut gains = BTreeMap::<&Text, i64>::new();
        for (belongings, sign) in [(&old, -1), (&new, 1)] {
            for (_, stack) in belongings.carried() {
                *gains.entry(&stack.item).or_default() += sign * i64::from(stack.quantity);
            }
        }
        for (item, gain) in gains {
            let quantity = gain.unsigned_abs();
            if gain > 0 {
                self.book(item, |totals| totals.given += quantity);
            } else if gain < 0 {
                self.book(item, |totals| totals.taken += quantity);
            }
        }
        self.set_belongings(id, new);
    }

    /// Whether the ledger has room for more of `item`, beside the `new_ids` of the same command.
    pub(super) fn check_gift(
        &self,
        item: &Text,
        new_ids: &mut BTreeSet<Text>,
    ) -> Result<(), Refusal> {
        let limit = self.config.limits.item_ids;
        match self.tables.totals.get(item) {
            None if new_ids.contains(item) => Ok(()),
            None if self.tables.totals.len() + new_ids.len() >= limit as usize => {
                refuse!(OverLimit, "the ledger has {limit} item ids; raise `limits.item_ids`")
            }
            None => {
                new_ids.insert(item.clone());
                Ok(())
            }
            Some(totals) if totals.given.saturating_add(totals.received) > MAX_TOTAL => {
                refuse!(OverLimit, "the ledger cannot count more `{item}`; use another item id")
            }
            _ => Ok(()),
        }
    }

    /// Counts every unit afresh, beside what the ledger says.
    pub fn ledger(&self) -> (bool, BTreeMap<Text, Account>) {
        let account = |item: &Text, &Totals { given, taken, destroyed, sent, received }| Account {
            given,
            taken,
            destroyed,
            held: 0,
            dropped: self.dropped(item),
            sent,
            received,
        };
        let totals = self.tables.totals.iter();
        let mut items: BTreeMap<_, _> =
            totals.map(|(item, t)| (item.clone(), account(item, t))).collect();
        let owned = (self.tables.belongings.values())
            .flat_map(|all| all.carried().map(|(_, stack)| stack).chain(all.kept.iter()));
        let buried = self.tables.graves.values().flat_map(|grave| grave.items.iter());
        let adds = self.tables.orders.values().filter(|order| order.cause.adds());
        for stack in owned.chain(buried).chain(adds.flat_map(|order| order.stacks.iter())) {
            items.entry(stack.item.clone()).or_default().held += u64::from(stack.quantity);
        }
        (items.values().all(|account| account.unaccounted() == 0), items)
    }

    fn book(&mut self, item: &Text, entry: impl FnOnce(&mut Totals)) {
        let mut totals = self.tables.totals.get(item).copied().unwrap_or_default();
        entry(&mut totals);
        self.write(Row::Totals(item.clone(), Some(totals)));
    }

    /// Adds up to `offered` units like `kind` to `stacks`, and returns how many fitted.
    fn deposit(&self, holder: Holder, stacks: &mut Vec<Stack>, kind: &Stack, offered: u32) -> u32 {
        let slots = self.config.limits.inventory_slots as usize;
        let max_stack = self.config.item(&kind.item).max_stack;
        let room = match holder {
            Holder::Game | Holder::Destroyed => return offered,
            _ if offered == 0 => return 0,
            Holder::Slot(..) if !stacks.is_empty() => return 0,
            Holder::Slot(..) | Holder::Order(..) => {
                stacks.push(kind.part(offered));
                return offered;
            }
            Holder::Inventory(_) => slots,
            Holder::Hands(_) | Holder::Lock(_) | Holder::Grave(_) => stacks.len() + slots,
        };
        let (mut kind, mut left) = (kind.clone(), offered);
        // In an inventory a slot names one stack: it goes back there if it can, and else anywhere.
        // Elsewhere stacks stay apart by slot, so that they can go back.
        let is_carried = matches!(holder, Holder::Inventory(_) | Holder::Hands(_));
        if is_carried && kind.slot.is_some() {
            if stacks.len() < room && stacks.iter().all(|stack| stack.slot != kind.slot) {
                stacks.push(kind.part(left.min(max_stack)));
                left -= left.min(max_stack);
            }
            kind.slot = None;
        }
        let merges =
            |stack: &Stack| stack.same_kind(&kind) && (is_carried || stack.slot == kind.slot);
        for stack in stacks.iter_mut().filter(|stack| merges(stack)) {
            let added = left.min(max_stack.saturating_sub(stack.quantity));
            stack.quantity += added;
            left -= added;
        }
        while left > 0 && stacks.len() < room {
            stacks.push(kind.part(left.min(max_stack)));
            left -= left.min(max_stack);
        }
        // A stack from before its limit was lowered stays whole, rather than become millions.
        if left > 0 && !matches!(holder, Holder::Inventory(_)) {
            stacks.push(kind.part(std::mem::take(&mut left)));
        }
        offered - left
    }

    pub(super) fn contents(&self, holder: Holder) -> Vec<Stack> {
        let of = |id| self.tables.belongings.get(&id);
        let stacks: Option<&[Stack]> = match holder {
            Holder::Game | Holder::Destroyed => None,
            Holder::Inventory(id) | Holder::Hands(id) => of(id).map(|all| &*all.inventory),
            Holder::Slot(id, slot) => {
                of(id).and_then(|all| all.equipment.get(slot)).map(std::slice::from_ref)
            }
            Holder::Lock(id) => of(id).map(|all| &*all.kept),
            Holder::Grave(id) => self.tables.graves.get(&id).map(|grave| &*grave.items),
            Holder::Order(key, number) => self.order(key, number).map(|order| &*order.stacks),
        };
        stacks.unwrap_or_default().to_vec()
    }

    fn set_contents(&mut self, holder: Holder, mut stacks: Vec<Stack>) {
        match holder {
            Holder::Game | Holder::Destroyed => {}
            Holder::Inventory(id) | Holder::Hands(id) => {
                self.set_belongings(
                    id,
                    Belongings { inventory: stacks.into(), ..self.belongings(id) },
                );
            }
            Holder::Slot(id, slot) => {
                let mut belongings = self.belongings(id);
                let equipment = Arc::make_mut(&mut belongings.equipment);
                equipment.remove(slot);
                equipment.extend(stacks.pop().map(|stack| (slot.clone(), stack)));
                self.set_belongings(id, belongings);
            }
            Holder::Lock(id) => {
                self.set_belongings(id, Belongings { kept: stacks.into(), ..self.belongings(id) });
            }
            Holder::Grave(id) => {
                let grave = self.tables.graves.get(&id).cloned();
                self.write(Row::Grave(
                    id,
                    grave.map(|grave| Grave { items: stacks.into(), ..grave }),
                ));
            }
            Holder::Order(key, number) => {
                let order = self.order(key, number).cloned();
                let order = order.map(|order| Order { stacks: stacks.into(), ..order });
                self.write(Row::Order(key.clone(), number, order));
            }
        }
    }

    fn set_belongings(&mut self, id: PlayerId, belongings: Belongings) {
        self.write(Row::Belongings(id, Some(belongings)));
        self.items_touched.push(id);
    }
}

pub(super) fn units(stacks: &[Stack], kind: &Stack) -> u64 {
    stacks.iter().filter(|stack| stack.same_kind(kind)).map(|stack| u64::from(stack.quantity)).sum()
}

/// Lowers stacks of this kind by `quantity` in all, and returns how many units were lacking. The
/// kind's own slot goes first: a stack of just that size if there is one, else from the end.
pub(super) fn subtract(stacks: &mut [Stack], kind: &Stack, quantity: u32) -> u32 {
    let is_meant =
        |stack: &Stack, in_slot| (stack.slot == kind.slot) == in_slot && stack.same_kind(kind);
    if let Some(whole) = stacks.iter_mut().find(|s| s.quantity == quantity && is_meant(s, true)) {
        whole.quantity = 0;
        return 0;
    }
    let mut left = quantity;
    for in_slot in [true, false] {
        for stack in stacks.iter_mut().rev().filter(|stack| is_meant(stack, in_slot)) {
            let removed = left.min(stack.quantity);
            stack.quantity -= removed;
            left -= removed;
        }
    }
    left
}

/// Splits `all` into what is left and the `wanted` units, each in its slot. Fails with the first
/// wanted stack that is not all there.
pub(super) fn divide<'a>(
    all: &[Stack],
    wanted: impl IntoIterator<Item = &'a Stack>,
) -> Result<(Vec<Stack>, Vec<Stack>), &'a Stack> {
    let mut left = all.to_vec();
    if let Some(lacking) =
        wanted.into_iter().find(|stack| subtract(&mut left, stack, stack.quantity) > 0)
    {
        return Err(lacking);
    }
    let is_filled = |stack: &Stack| stack.quantity > 0;
    let picked = all.iter().zip(&left).map(|(all, left)| all.part(all.quantity - left.quantity));
    let picked = picked.filter(is_filled).collect();
    Ok((left.into_iter().filter(is_filled).collect(), picked))
}
