//! A mod's own dealings with items: reading graves, moving what exists, and making piles.

use std::{collections::BTreeSet, ops::Bound};

use super::{
    Dying, check_name,
    loss::check_looters,
    orders::keep_what_fits,
    transfer::{Holder, divide},
};
use crate::{
    mods::{Destination, GraveView, Keep, Loss, NewPile, Place},
    protocol::{Fate, FateKind, GraveKind, OrderCause, Refusal, Stack, Text, refuse},
    state::{Grave, GraveId, Life, Onward, PlayerId, Row, State},
};

const GRAVES_PER_PAGE: usize = 100;
const PAGE_BYTES: usize = 1 << 20;
/// A mod may not fill one grave without end.
const MAX_GRAVE_STACKS: usize = 1024;

impl State {
    pub(crate) fn view_graves(
        &self,
        owner: Option<PlayerId>,
        after: Option<&str>,
    ) -> Result<Vec<GraveView>, Refusal> {
        let Some(after) = after.map_or(Some(0), Grave::id_of) else {
            return refuse!(
                UnknownGrave,
                "`after` is no grave's id; pass the last one of the page before"
            );
        };
        let ids: Box<dyn Iterator<Item = GraveId>> = match owner {
            None => Box::new(
                self.tables
                    .graves
                    .range((Bound::Excluded(after), Bound::Unbounded))
                    .map(|(id, _)| *id),
            ),
            // A game that keeps the items knows a player by their key, through any number of joins.
            Some(owner) => match self.player(owner).ok().filter(|_| self.game_keeps_items()) {
                Some(player) => Box::new(self.graves_of_key(&player.key, after)),
                None => {
                    let range =
                        (Bound::Excluded((owner, after)), Bound::Included((owner, GraveId::MAX)));
                    Box::new(self.tables.graves_by_victim.range(range).map(|(_, id)| *id))
                }
            },
        };
        let graves = ids.map(|id| (id, &self.tables.graves[&id]));
        let (mut page, mut bytes) = (Vec::new(), 0);
        for (id, grave) in graves.take(GRAVES_PER_PAGE) {
            bytes += grave.items.iter().map(Stack::weight).sum::<usize>();
            if bytes > PAGE_BYTES && !page.is_empty() {
                break;
            }
            page.push(GraveView {
                id: Grave::name(id),
                pile: grave.kind == GraveKind::Pile,
                owner: grave.by_mod.is_none().then_some(grave.owner),
                position: grave.position,
                interior: grave.interior,
                expires_at_ms: grave.expires_at(),
                pending: grave.pending.is_some(),
                contents: grave.items.clone(),
            });
        }
        Ok(page)
    }

    pub(super) fn graves_of_key(
        &self,
        key: &Text,
        after: GraveId,
    ) -> impl Iterator<Item = GraveId> + use<'_> {
        let range =
            (Bound::Excluded((key.clone(), after)), Bound::Included((key.clone(), GraveId::MAX)));
        self.tables.graves_by_key.range(range).map(|(_, id)| *id)
    }

    pub(crate) fn drop_pile(
        &mut self,
        by: &Text,
        pile: &NewPile,
        stacks: &[Stack],
    ) -> Result<Text, Refusal> {
        let mut new_ids = BTreeSet::new();
        stacks.iter().try_for_each(|stack| self.check_gift(&stack.item, &mut new_ids))?;
        let id = self.bury(self.new_pile(by, pile)?);
        self.fill_grave(Holder::Game, id, stacks)?;
        for Stack { item, quantity, .. } in stacks {
            let units = self.dropped(item) + u64::from(*quantity);
            self.write(Row::Counter(drop_counter(item), Some(units)));
        }
        Ok(Grave::name(id))
    }

    /// How many units of an item mods have made as piles.
    pub(super) fn dropped(&self, item: &str) -> u64 {
        self.tables.counters.get(&drop_counter(item)).copied().unwrap_or(0)
    }

    /// All of the stacks or none, as far as Bardo knows the source. Returns the id of a new pile.
    pub(crate) fn move_items(
        &mut self,
        by: &Text,
        from: &Place,
        to: &Place,
        wanted: &[Stack],
    ) -> Result<Option<Text>, Refusal> {
        let robbed = match from {
            Place::Grave(name) => self.find_grave(name).ok().map(|(id, it)| (id, it.clone())),
            _ => None,
        };
        let pile = self.carry(by, from, to, wanted)?;
        if let Some((id, grave)) = robbed {
            let to = match to {
                Place::Inventory(id) | Place::Slot(id, _) => Some(self.key_of(*id)),
                Place::Grave(name) => Some(Text::from(name)),
                Place::NewPile(_) => pile.clone(),
            };
            let fate = Fate { by: Some(by.clone()), to, ..self.fate(FateKind::Taken, id, wanted) };
            self.note_fate(&grave, fate);
        }
        Ok(pile)
    }

    fn carry(
        &mut self,
        by: &Text,
        from: &Place,
        to: &Place,
        wanted: &[Stack],
    ) -> Result<Option<Text>, Refusal> {
        let (source, held) = self.source(from)?;
        let mut stacks = match divide(&held, wanted) {
            Ok((_, stacks)) => stacks,
            Err(Stack { item, quantity, .. }) => {
                return refuse!(
                    NotEnoughItems,
                    "the source has less than {quantity} of `{item}` with that data"
                );
            }
        };
        let (id, slot) = match to {
            Place::Inventory(id) => (*id, None),
            Place::Slot(id, slot) => check_name("slot", slot).map(|()| (*id, Some(slot)))?,
            Place::Grave(name) => {
                let grave = self.settled_grave(name)?;
                return self.move_to_grave(source, grave, stacks).map(|()| None);
            }
            Place::NewPile(pile) => {
                let pile = self.new_pile(by, pile)?;
                let waits = self.ordered_from(source).is_some();
                let pile = self.bury(if waits { pile.awaiting(stacks.len()) } else { pile });
                return self.move_to_grave(source, pile, stacks).map(|()| Some(Grave::name(pile)));
            }
        };
        match (self.ordered_from(source), source) {
            (Some(giver), _) => {
                let (key, life) = (self.player(id)?.key.clone(), self.life(id)?);
                self.check_room_for_order(&key)?;
                self.order_move(
                    giver,
                    stacks,
                    None,
                    Some(Onward::Player { key, life, slot: slot.cloned() }),
                )?;
            }
            (None, Holder::Grave(grave)) if self.game_keeps_items() => {
                if slot.is_some() {
                    stacks.iter_mut().for_each(|stack| stack.slot = slot.cloned());
                }
                check_fit(&mut stacks)?;
                self.issue(id, OrderCause::TransferIn, stacks, Some(grave), None)?;
            }
            (None, _) => self.hand_over(source, id, slot, &stacks)?,
        }
        if let Holder::Grave(grave) = source {
            self.announce_grave(grave);
        }
        Ok(None)
    }

    /// Who holds the items of a place, and what they are.
    fn source<'a>(&self, place: &'a Place) -> Result<(Holder<'a>, Vec<Stack>), Refusal> {
        Ok(match place {
            Place::Inventory(id) => {
                self.check_not_dead(*id)?;
                (Holder::Inventory(*id), self.belongings(*id).inventory.to_vec())
            }
            Place::Slot(id, slot) => {
                self.check_not_dead(*id)?;
                (
                    Holder::Slot(*id, slot),
                    self.belongings(*id).equipment.get(slot).cloned().into_iter().collect(),
                )
            }
            Place::Grave(name) => {
                let grave = Holder::Grave(self.settled_grave(name)?);
                (grave, self.contents(grave))
            }
            Place::NewPile(_) => {
                return refuse!(InvalidItem, "a new pile is empty, so it can only be the target");
            }
        })
    }

    /// The player who must be sent an order, if the game holds what `source` names.
    fn ordered_from(&self, source: Holder) -> Option<PlayerId> {
        match source {
            Holder::Inventory(id) | Holder::Slot(id, _) if self.game_keeps_items() => Some(id),
            _ => None,
        }
    }

    fn settled_grave(&self, name: &str) -> Result<GraveId, Refusal> {
        match self.find_grave(name)? {
            (_, Grave { pending: Some(_), .. }) => {
                refuse!(NotSaved, "{name} is pending; wait for `death-settled`")
            }
            (id, _) => Ok(id),
        }
    }

    fn move_to_grave(
        &mut self,
        source: Holder,
        grave: GraveId,
        stacks: Vec<Stack>,
    ) -> Result<(), Refusal> {
        let Some(giver) = self.ordered_from(source) else {
            self.fill_grave(source, grave, &stacks)?;
            if let Holder::Grave(emptied) = source {
                self.announce_grave(emptied);
            }
            return Ok(());
        };
        let target = &self.tables.graves[&grave];
        check_grave_size(target.items.len() + stacks.len())?;
        if target.pending.is_none() {
            return self.order_move(giver, stacks, None, Some(Onward::Grave(grave)));
        }
        self.order_move(giver, stacks, Some(grave), None).map(|()| self.announce_grave(grave))
    }

    fn fill_grave(
        &mut self,
        from: Holder,
        grave: GraveId,
        stacks: &[Stack],
    ) -> Result<(), Refusal> {
        if from == Holder::Grave(grave) {
            return refuse!(InvalidItem, "the items are there already");
        }
        self.transfer(from, Holder::Grave(grave), stacks);
        self.note_arrival(FateKind::Added, grave, stacks, self.acting_mod().cloned());
        self.announce_grave(grave);
        check_grave_size(self.tables.graves[&grave].items.len())
    }

    fn order_move(
        &mut self,
        giver: PlayerId,
        mut stacks: Vec<Stack>,
        pile: Option<GraveId>,
        onward: Option<Onward>,
    ) -> Result<(), Refusal> {
        check_fit(&mut stacks)?;
        let mut new_ids = BTreeSet::new();
        stacks.iter().try_for_each(|stack| self.check_gift(&stack.item, &mut new_ids))?;
        self.issue(giver, OrderCause::TransferOut, stacks, pile, onward).map(drop)
    }

    fn new_pile(&self, by: &Text, pile: &NewPile) -> Result<Grave, Refusal> {
        let NewPile { position, interior, lifetime_ms, looters } = pile.clone();
        self.check_position(position)?;
        check_looters(&looters)?;
        let most = self.call.as_ref().map_or(0, |call| call.setup.limits.piles);
        if self.tables.mods.get(by).map_or(0, |data| data.piles) >= most {
            return refuse!(
                OverLimit,
                "the mod is at its `piles` limit of {most}; let some expire"
            );
        }
        let usual_loss =
            Loss { lifetime_ms, looters, ..Loss::new(Keep::Top(0), Destination::Pile) };
        let site = Dying {
            victim: Life { player: 0, number: 0 },
            killer: None,
            position,
            interior,
            usual_loss,
        };
        Ok(Grave {
            by_mod: Some(by.clone()),
            death: None,
            ..self.new_grave(&Text::default(), &site, &site.usual_loss)
        })
    }
}

fn drop_counter(item: &str) -> Text {
    format!("dropped:{item}").into()
}

fn check_fit(stacks: &mut Vec<Stack>) -> Result<(), Refusal> {
    match keep_what_fits(stacks) {
        0 => Ok(()),
        _ => refuse!(OverLimit, "the stacks do not fit an order's one line; move fewer at once"),
    }
}

fn check_grave_size(stacks: usize) -> Result<(), Refusal> {
    if stacks > MAX_GRAVE_STACKS {
        return refuse!(InventoryFull, "a grave or pile holds {MAX_GRAVE_STACKS} stacks");
    }
    Ok(())
}
