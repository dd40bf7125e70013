//! The items on a death report. A `set-items` can be refused and sent again, but a death cannot, so
//! all that is usable is taken, and the rest is named.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::{check_name, transfer::subtract};
use crate::{
    decode::brief,
    protocol::{
        AuditKind, Equipment, LeftOut, Refusal, Stack, Stacks, Text, command::Death, refuse,
    },
    state::{Belongings, Life, PlayerId, State},
};

/// The reply names them all.
const NAMED_IN_AUDIT: usize = 20;

/// What the reply to a death says of its items.
#[derive(Default)]
pub(crate) struct Adoption {
    pub left_out: Vec<LeftOut>,
    pub stale_revision: bool,
}

/// One list of a report: each stack under its index or equipment slot.
type Placed<'a> = Vec<(Text, &'a Stack)>;

fn placed<'a>(
    inventory: Option<&'a Stacks>,
    equipment: Option<&'a Equipment>,
) -> [(&'static str, Option<Placed<'a>>); 2] {
    // Games write an empty slot as none of an item.
    fn filled<'a>(all: impl Iterator<Item = (Text, &'a Stack)>) -> Placed<'a> {
        all.filter(|(_, stack)| stack.quantity > 0).collect()
    }
    let numbered = |(index, stack): (usize, _)| (index.to_string().into(), stack);
    [
        ("inventory", inventory.map(|stacks| filled(stacks.iter().enumerate().map(numbered)))),
        ("equipment", equipment.map(|slots| filled(slots.iter().map(|(k, s)| (k.clone(), s))))),
    ]
}

fn left_out(field: &str, place: &str, stack: &Stack, reason: &str) -> LeftOut {
    let place = format!("{field}.{}", brief(place, 64));
    match stack.unreadable() {
        Some(unread) => LeftOut { place, item: unread.item, quantity: 0, reason: unread.reason },
        None => {
            let (item, quantity) = (brief(&stack.item, 256).into(), stack.quantity);
            LeftOut { place, item, quantity, reason: reason.into() }
        }
    }
}

impl State {
    pub(super) fn adopt_reported_items(&mut self, victim: Life, report: &Death) -> Adoption {
        let (id, inventory, equipment) =
            (victim.player, report.inventory.as_ref(), report.equipment.as_ref());
        let held = self.belongings(id);
        let is_stale = report.revision.is_some_and(|revision| revision != held.revision);
        let stale_revision = is_stale && !self.game_keeps_items();
        let left_out = if stale_revision {
            self.warn(format!(
                "`{}` died with items from before revision {}; using Bardo's own copy",
                report.player, held.revision
            ));
            beyond(&held, inventory, equipment)
        } else {
            let (carried, left_out) = self.read_report(id, inventory, equipment);
            match self.game_keeps_items() {
                true => self.replace_view(id, carried, report.order),
                false => self.exchange(id, carried.inventory, carried.equipment),
            }
            left_out
        };
        if !left_out.is_empty() {
            let reported =
                placed(inventory, equipment).map(|(_, all)| all.map_or(0, |all| all.len()));
            self.account_for(&report.player, victim.number, &left_out, reported.iter().sum());
        }
        Adoption { left_out, stale_revision }
    }

    /// What a player carries by a report, and the stacks that cannot be used. For a list that is
    /// absent, or has no usable stack and must still be items, the last known one is the best guess.
    pub(super) fn read_report(
        &self,
        id: PlayerId,
        inventory: Option<&Stacks>,
        equipment: Option<&Equipment>,
    ) -> (Belongings, Vec<LeftOut>) {
        let (mut unusable, mut new_ids) = (Vec::new(), BTreeSet::new());
        let [inventory, equipment] = placed(inventory, equipment).map(|(field, stacks)| {
            let (stacks, mut usable) = (stacks?, Vec::new());
            for (place, stack) in &stacks {
                match self.admit(place, stack, usable.len(), &mut new_ids) {
                    Ok(()) => usable.push((place.clone(), (*stack).clone())),
                    Err(refusal) => unusable.push(left_out(field, place, stack, &refusal.message)),
                }
            }
            let is_hopeless = !stacks.is_empty() && usable.is_empty() && !self.game_keeps_items();
            if let Some(last) = unusable.last_mut().filter(|_| is_hopeless) {
                last.reason += &format!("; using the last known `{field}`");
            }
            (!is_hopeless).then_some(usable)
        });
        let mut carried = self.belongings(id);
        if let Some(stacks) = inventory {
            carried.inventory = stacks.into_iter().map(|(_, stack)| stack).collect();
        }
        if let Some(slots) = equipment {
            carried.equipment = Arc::new(BTreeMap::from_iter(slots));
        }
        (carried, unusable)
    }

    fn admit(
        &self,
        place: &str,
        stack: &Stack,
        admitted: usize,
        new_ids: &mut BTreeSet<Text>,
    ) -> Result<(), Refusal> {
        check_name("slot", place)?;
        self.check_stack(stack)?;
        let most = self.config.limits.reported_stacks();
        if admitted >= most as usize {
            return refuse!(
                OverLimit,
                "a list holds {most} stacks; raise `limits.inventory_slots`"
            );
        }
        self.check_gift(&stack.item, new_ids)
    }

    fn account_for(&mut self, key: &Text, life: u64, left_out: &[LeftOut], reported: usize) {
        let name = |LeftOut { place, item, quantity, reason }: &LeftOut| match quantity {
            0 => format!("`{item}` at `{place}`: {reason}"),
            _ => format!("{quantity} of `{item}` at `{place}`: {reason}"),
        };
        let mut names: Vec<_> = left_out.iter().take(NAMED_IN_AUDIT).map(name).collect();
        if let Some(more @ 1..) = left_out.len().checked_sub(NAMED_IN_AUDIT) {
            names.push(format!("{more} more, which the reply names"));
        }
        let fate = if self.game_keeps_items() { "leaving them" } else { "leaving out" };
        let (count, names) = (left_out.len(), names.join(" | "));
        let message =
            format!("`{key}` died with bad items ({names}); {fate} {count} of {reported} stacks");
        self.warn(message.clone());
        self.audit(AuditKind::ItemsLeftOut, key.clone(), life, message);
    }
}

/// The units of a stale report that Bardo's own copy does not have.
fn beyond(
    held: &Belongings,
    inventory: Option<&Stacks>,
    equipment: Option<&Equipment>,
) -> Vec<LeftOut> {
    let reason = "the report's `revision` is stale, and Bardo's own copy lacks these; `give` them if they are real";
    let mut own: Vec<_> = held.carried().map(|(_, stack)| stack.clone()).collect();
    let mut extra = Vec::new();
    for (field, stacks) in placed(inventory, equipment) {
        for (place, stack) in stacks.into_iter().flatten() {
            if let lacking @ 1.. = subtract(&mut own, stack, stack.quantity) {
                extra.push(left_out(field, &place, &stack.part(lacking), reason));
            }
        }
    }
    extra
}
