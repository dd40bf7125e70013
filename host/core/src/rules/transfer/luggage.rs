//! Items that cross from one world to another.

use std::{collections::BTreeSet, sync::Arc};

use crate::{
    protocol::{Refusal, Stack, errands::Luggage, refuse},
    rules::check_name,
    state::{Belongings, PlayerId, Row, State},
};

impl State {
    /// Takes all that a living player carries out of the world.
    pub(in crate::rules) fn ship(&mut self, id: PlayerId) -> Luggage {
        let Some(all) = self.tables.belongings.get(&id).cloned() else { return Luggage::default() };
        for (_, stack) in all.carried() {
            self.book(&stack.item, |totals| totals.sent += u64::from(stack.quantity));
        }
        self.write(Row::Belongings(id, None));
        Luggage { revision: all.revision, inventory: all.inventory, equipment: all.equipment }
    }

    /// Gives a player back what [`Self::ship`] took, whatever the limits are now.
    pub(in crate::rules) fn unship(&mut self, id: PlayerId, luggage: &Luggage) {
        let Luggage { revision, inventory, equipment } = luggage.clone();
        self.land(id, luggage, Belongings { revision, inventory, equipment, ..Default::default() });
    }

    /// Adds another world's items to what a player has here: all of them, or a refusal.
    pub(in crate::rules) fn unpack(
        &mut self,
        id: PlayerId,
        luggage: &Luggage,
    ) -> Result<(), Refusal> {
        let mut new_ids = BTreeSet::new();
        for stack in luggage.stacks() {
            if self.game_keeps_items() {
                return refuse!(WrongMode, "its game keeps the inventories; `take` their items");
            }
            self.check_stack(stack)?;
            self.check_gift(&stack.item, &mut new_ids)?;
        }
        let before = self.tables.belongings.get(&id).cloned().unwrap_or_default();
        let mut after = before.clone();
        let mut loose: Vec<_> = luggage.inventory.iter().collect();
        for (slot, stack) in luggage.equipment.iter() {
            check_name("slot", slot)?;
            match before.equipment.contains_key(slot) {
                true => loose.push(stack),
                false => {
                    _ = Arc::make_mut(&mut after.equipment).insert(slot.clone(), stack.clone())
                }
            }
        }
        after.inventory = self.stowed(&before.inventory, loose)?.into();
        after.revision = before.revision.max(luggage.revision);
        self.check_counts(&before, &after)?;
        self.land(id, luggage, after);
        Ok(())
    }

    /// Stacks keep their order and stay apart. One over this world's limit is split.
    fn stowed(&self, held: &[Stack], loose: Vec<&Stack>) -> Result<Vec<Stack>, Refusal> {
        let (mut all, slots) = (held.to_vec(), self.config.limits.inventory_slots);
        for stack in loose {
            let mut slot =
                stack.slot.clone().filter(|_| held.iter().all(|it| it.slot != stack.slot));
            let (mut left, max_stack) = (stack.quantity, self.config.item(&stack.item).max_stack);
            while left > 0 {
                if all.len() >= slots as usize {
                    let item = &stack.item;
                    return refuse!(
                        InventoryFull,
                        "its {slots} inventory slots have no room for `{item}`; free a slot"
                    );
                }
                all.push(Stack { slot: slot.take(), ..stack.part(left.min(max_stack)) });
                left -= left.min(max_stack);
            }
        }
        Ok(all)
    }

    fn land(&mut self, id: PlayerId, luggage: &Luggage, whole: Belongings) {
        for stack in luggage.stacks() {
            self.book(&stack.item, |totals| totals.received += u64::from(stack.quantity));
        }
        if !self.game_keeps_items() && whole != Belongings::default() {
            self.set_belongings(id, whole);
        }
    }
}
