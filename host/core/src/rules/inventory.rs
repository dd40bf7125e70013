//! What a player carries: giving, taking, equipping and replacing.

use std::{collections::BTreeSet, slice};

use super::{
    check_name,
    transfer::{Holder, units},
};
use crate::{
    config::Inventories,
    decode::brief,
    protocol::{
        Audience, Equipment, EventKind, Json, OrderCause, Refusal, Stack, Stacks, Text,
        command::{Equip, SetItems, Unequip},
        refuse,
    },
    state::{Belongings, PlayerId, Row, State},
};

impl State {
    pub(super) fn check_not_dead(&self, id: PlayerId) -> Result<(), Refusal> {
        let player = self.player(id)?;
        if player.dead().is_some() || self.is_dying(id) {
            return refuse!(PlayerDead, "`{}` is dead; wait for their respawn", player.key);
        }
        Ok(())
    }

    /// Returns the order's number, if the game keeps the inventories. So does [`Self::take`].
    pub(crate) fn give(&mut self, id: PlayerId, stack: Stack) -> Result<Option<u64>, Refusal> {
        self.player(id)?;
        self.check_stack(&stack)?;
        self.check_gift(&stack.item, &mut BTreeSet::new())?;
        if self.game_keeps_items() {
            return self.order_stack(id, OrderCause::Give, stack).map(Some);
        }
        self.hand_over(Holder::Game, id, None, &[stack]).map(|()| None)
    }

    /// All of the stacks, or a refusal. For the dead, they wait with the kept items.
    pub(super) fn hand_over(
        &mut self,
        from: Holder,
        id: PlayerId,
        slot: Option<&Text>,
        stacks: &[Stack],
    ) -> Result<(), Refusal> {
        let (player, before) = (self.player(id)?, self.belongings(id));
        let (key, waits) = (player.key.clone(), player.lock().is_some() || self.is_dying(id));
        let carried = slot.map_or(Holder::Inventory(id), |slot| Holder::Slot(id, slot));
        let to = if waits { Holder::Lock(id) } else { carried };
        if to == from {
            return refuse!(InvalidItem, "the items are there already");
        }
        let moved = self.transfer(from, to, stacks);
        // A lock may hold more than fits the inventory, but not without bound.
        let most_kept = 2 * self.config.limits.inventory_slots as usize;
        if moved != stacks || (waits && self.belongings(id).kept.len() > most_kept) {
            let lacking = stacks.iter().find(|stack| !moved.contains(stack)).unwrap_or(&stacks[0]);
            let (item, quantity) = (&lacking.item, lacking.quantity);
            return refuse!(InventoryFull, "`{key}` has no room for {quantity} of `{item}`");
        }
        self.check_counts(&before, &self.belongings(id))
    }

    pub(crate) fn take(&mut self, id: PlayerId, stack: Stack) -> Result<Option<u64>, Refusal> {
        self.check_not_dead(id)?;
        self.check_stack(&stack)?;
        if self.game_keeps_items() {
            self.check_gift(&stack.item, &mut BTreeSet::new())?;
            return self.order_stack(id, OrderCause::Take, stack).map(Some);
        }
        let held = units(&self.belongings(id).inventory, &stack);
        if held < stack.quantity.into() {
            let (item, wanted) = (&stack.item, stack.quantity);
            return refuse!(
                NotEnoughItems,
                "the inventory has {held} of `{item}` with that data, not {wanted}"
            );
        }
        self.transfer(Holder::Inventory(id), Holder::Game, &[stack]);
        Ok(None)
    }

    pub(crate) fn equip(&mut self, equip: &Equip) -> Result<(), Refusal> {
        self.require_mode(Inventories::Bardo, "equip")?;
        let (id, _) = self.known(&equip.player)?;
        self.check_not_dead(id)?;
        let before = self.belongings(id);
        let data = equip.data.clone().filter(Json::is_filled);
        let is_meant = |stack: &&Stack| {
            stack.item == equip.item && (equip.data.is_none() || stack.data == data)
        };
        let Some(stack) = before.inventory.iter().find(is_meant) else {
            return refuse!(NotEnoughItems, "the inventory has no `{}`", brief(&equip.item, 64));
        };
        let slot = Holder::Slot(id, &equip.slot);
        if let Some(worn) = before.equipment.get(&equip.slot) {
            self.transfer(slot, Holder::Hands(id), slice::from_ref(worn));
        }
        self.transfer(Holder::Inventory(id), slot, slice::from_ref(stack));
        check_name("slot", &equip.slot)?;
        self.check_counts(&before, &self.belongings(id))
    }

    pub(crate) fn unequip(&mut self, unequip: &Unequip) -> Result<(), Refusal> {
        self.require_mode(Inventories::Bardo, "unequip")?;
        let (id, _) = self.known(&unequip.player)?;
        self.check_not_dead(id)?;
        let Some(worn) = self.belongings(id).equipment.get(&unequip.slot).cloned() else {
            return refuse!(NotEnoughItems, "the slot `{}` is empty", brief(&unequip.slot, 64));
        };
        let (slot, worn) = (Holder::Slot(id, &unequip.slot), [worn]);
        if self.transfer(slot, Holder::Inventory(id), &worn) != worn {
            return refuse!(InventoryFull, "the inventory has no room for `{}`", worn[0].item);
        }
        Ok(())
    }

    /// Returns the revision that the player's items will have.
    pub(crate) fn set_items(&mut self, set: SetItems) -> Result<u64, Refusal> {
        self.require_mode(Inventories::Bardo, "set-items")?;
        let (id, _) = self.known(&set.player)?;
        self.check_not_dead(id)?;
        let revision = self.belongings(id).revision;
        if set.revision != revision {
            return refuse!(
                StaleRevision,
                "the items are at revision {revision}, not {}; start from the last `items-changed`",
                set.revision
            );
        }
        self.replace_items(id, set.inventory, set.equipment).map(|()| revision + 1)
    }

    fn replace_items(
        &mut self,
        id: PlayerId,
        inventory: Stacks,
        equipment: Equipment,
    ) -> Result<(), Refusal> {
        let old = self.belongings(id);
        let new = Belongings { inventory, equipment, ..old.clone() };
        self.check_counts(&old, &new)?;
        let mut new_ids = BTreeSet::new();
        for (slot, stack) in new.carried() {
            check_name("slot", slot.map_or("", |slot| slot))?;
            self.check_stack(stack)?;
            self.check_gift(&stack.item, &mut new_ids)?;
            let (item, max_stack) = (&stack.item, self.config.item(&stack.item).max_stack);
            let was_held = |held: &Stack| held.same_kind(stack) && held.quantity >= stack.quantity;
            if stack.quantity > max_stack && !old.carried().any(|(_, held)| was_held(held)) {
                return refuse!(
                    OverLimit,
                    "a stack of `{item}` holds {max_stack} at most; split it"
                );
            }
        }
        self.exchange(id, new.inventory, new.equipment);
        Ok(())
    }

    /// What was stored under a roomier config may stay, but not grow.
    pub(super) fn check_counts(&self, old: &Belongings, new: &Belongings) -> Result<(), Refusal> {
        let limits = &self.config.limits;
        let (slots, equipment_slots) = (limits.inventory_slots, limits.equipment_slots);
        if new.inventory.len() > old.inventory.len().max(slots as usize) {
            return refuse!(
                OverLimit,
                "an inventory holds {slots} stacks (`limits.inventory_slots`)"
            );
        }
        if new.equipment.len() > old.equipment.len().max(equipment_slots as usize) {
            return refuse!(
                OverLimit,
                "{equipment_slots} slots are full (`limits.equipment_slots`)"
            );
        }
        Ok(())
    }

    /// A forgotten player's items leave through the ledger.
    pub(super) fn surrender_items(&mut self, id: PlayerId) {
        if self.tables.views.contains_key(&id) {
            self.write(Row::View(id, None));
        }
        let Some(all) = self.tables.belongings.get(&id).cloned() else { return };
        self.transfer(Holder::Inventory(id), Holder::Game, &all.inventory);
        self.transfer(Holder::Lock(id), Holder::Game, &all.kept);
        for (slot, stack) in all.equipment.iter() {
            self.transfer(Holder::Slot(id, slot), Holder::Game, slice::from_ref(stack));
        }
        self.write(Row::Belongings(id, None));
    }

    /// One new revision and one event for each player whose items were touched.
    pub(crate) fn announce_items(&mut self) {
        let mut touched = std::mem::take(&mut self.items_touched);
        touched.sort_unstable();
        touched.dedup();
        for id in touched {
            let Some(player) = self.tables.players.get(id) else { continue };
            let (to, mut all) = (player.key.clone(), self.belongings(id));
            all.revision += 1;
            let Belongings { revision, inventory, equipment, .. } = all.clone();
            self.write(Row::Belongings(id, Some(all)));
            let changed = EventKind::ItemsChanged { revision, inventory, equipment };
            self.raise(Audience::Player { to }, changed);
        }
    }
}
