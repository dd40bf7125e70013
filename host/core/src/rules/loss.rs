//! What a death costs: choosing the rule, splitting the items by it, and giving back what is kept.

use std::cmp::Reverse;

use super::{
    Dying,
    history::{tally, tally_units},
    transfer::Holder,
};
use crate::{
    config::ZoneKind,
    mods::{Destination, Handler, Keep, Looters, Loss, ModEvent},
    protocol::{FateKind, Refusal, Stack, Text, Vec3, refuse},
    state::{Belongings, Grave, GraveId, Life, Player, Row, State},
};

const MAX_LOOTERS: usize = 64;

pub(super) fn check_looters(looters: &Looters) -> Result<(), Refusal> {
    if matches!(looters, Looters::Only(players) if players.len() > MAX_LOOTERS) {
        return refuse!(OverLimit, "name at most {MAX_LOOTERS} looters, or let everyone loot");
    }
    Ok(())
}

impl State {
    #[inline]
    pub(super) fn usual_loss(&self, player: &Player, position: Vec3) -> Loss {
        let protected = u32::from(player.protect_item && player.prayer > 0);
        let kept = if player.skulled { 0 } else { self.config.death.keep };
        match self.config.zone_at(position) {
            _ if player.duel => Loss::new(Keep::Everything, Destination::Grave),
            ZoneKind::None => Loss::new(Keep::Everything, Destination::Grave),
            ZoneKind::Safe => {
                Loss::new(Keep::Top(kept.saturating_add(protected)), Destination::Grave)
            }
            ZoneKind::Wilderness => Loss::new(Keep::Top(protected), Destination::Pile),
        }
    }

    pub(crate) fn choose_loss(
        &mut self,
        victim: Life,
        by: Text,
        loss: Loss,
    ) -> Result<(), Refusal> {
        self.player(victim.player)?;
        if self.dying.as_ref().is_none_or(|dying| dying.victim != victim) {
            return refuse!(PlayerNotDead, "a loss is chosen only in that life's `player-death`");
        }
        if self.tables.chosen_loss.is_some() {
            return refuse!(AlreadyDecided, "a mod has chosen the loss for life {}", victim.number);
        }
        if let Some(position) = loss.position {
            self.check_position(position)?;
        }
        let carried = self.belongings(victim.player).carried().count();
        if let Keep::Stacks(indexes) = &loss.keep
            && let Some(index) = indexes.iter().find(|&&index| index as usize >= carried)
        {
            return refuse!(InvalidItem, "there is no stack {index}: the victim carries {carried}");
        }
        check_looters(&loss.looters)?;
        self.write(Row::ChosenLoss(Some((by, loss))));
        Ok(())
    }

    /// Runs once every mod has heard the death. Returns the number of the order that it causes.
    #[inline]
    pub(crate) fn settle_death(&mut self) -> Option<u64> {
        // A game that has never given this player an item need not hear of items.
        let is_itemless = |dying: &Dying| {
            matches!(dying.usual_loss.keep, Keep::Everything)
                && !self.tables.belongings.contains_key(&dying.victim.player)
                && !self.game_keeps_items()
        };
        if self.tables.chosen_loss.is_none() && self.dying.as_ref().is_none_or(is_itemless) {
            if let Some(Dying { victim, .. }) = self.dying.take()
                && self.is_heard(Handler::DeathSettled)
            {
                self.queue(ModEvent::DeathSettled { victim, grave: None });
            }
            return None;
        }
        self.settle_items()
    }

    fn settle_items(&mut self) -> Option<u64> {
        let dying = self.dying.take()?;
        let chosen = self.tables.chosen_loss.clone();
        if chosen.is_some() {
            self.write(Row::ChosenLoss(None));
        }
        let (by, loss) =
            chosen.as_ref().map_or((None, &dying.usual_loss), |(by, loss)| (Some(by), loss));
        let id = dying.victim.player;
        let belongings = self.belongings(id);
        let kept = self.kept_units(&belongings, &loss.keep);
        if loss.rest == Destination::Destroy && self.tally.is_kept {
            let by = by.cloned().unwrap_or_default();
            for ((_, all), kept) in belongings.carried().zip(&kept) {
                self.tally.note(&by, &[all.part(all.quantity - kept)], -1);
            }
        }
        let shares = || belongings.carried().map(|(_, stack)| stack).zip(kept.iter().copied());
        let lost = || shares().map(|(stack, kept)| (stack, stack.quantity - kept));
        let (order, grave, tallies);
        if self.game_keeps_items() {
            let wanted = lost().filter(|&(_, units)| units > 0).map(|(all, units)| all.part(units));
            order = self.order_loss(&dying, loss, wanted.collect());
            self.update_view(id);
            // An order may ask for less than the rule does.
            let issued = order.and_then(|number| self.order(&self.key_of(id), number));
            let lost = tally(issued.iter().flat_map(|order| &*order.stacks));
            let mut kept = tally(shares().map(|(stack, _)| stack));
            kept.retain(|item, units| {
                *units = units.saturating_sub(lost.get(item).copied().unwrap_or(0));
                *units > 0
            });
            (grave, tallies) = (issued.and_then(|order| order.grave), [kept, lost]);
        } else {
            // Even if nothing moves, a new revision refuses a `set-items` from before the death.
            self.items_touched.push(id);
            (order, tallies) = (None, [tally_units(shares()), tally_units(lost())]);
            grave = self.split_items(&dying, loss, &belongings, &kept);
        }
        self.note_loss(&dying, (by, loss), tallies, grave);
        // With an order, the items are at rest only once it is saved.
        if order.is_none() {
            self.queue(ModEvent::DeathSettled {
                victim: dying.victim,
                grave: grave.map(Grave::name),
            });
        }
        if self.unfinished_death(dying.victim).is_err() {
            self.release_lock(dying.victim, dying.position, dying.interior);
        }
        order
    }

    fn split_items(
        &mut self,
        dying: &Dying,
        loss: &Loss,
        belongings: &Belongings,
        kept: &[u32],
    ) -> Option<GraveId> {
        let id = dying.victim.player;
        if belongings.carried().zip(kept).all(|((_, stack), &kept)| kept == stack.quantity) {
            return None;
        }
        let grave = (loss.rest != Destination::Destroy)
            .then(|| self.bury(self.new_grave(&self.key_of(id), dying, loss)));
        let rest = grave.map_or(Holder::Destroyed, Holder::Grave);
        let carried: Vec<_> = belongings.carried().zip(kept.iter().copied()).collect();
        for group in carried.chunk_by(|((a, _), _), ((b, _), _)| a == b) {
            let slot: Option<&Text> = group[0].0.0;
            let from = slot.map_or(Holder::Inventory(id), |slot| Holder::Slot(id, slot));
            let share = |units: fn(&Stack, u32) -> u32| -> Vec<Stack> {
                let shares = group.iter().map(|&((_, stack), kept)| (stack, units(stack, kept)));
                shares
                    .filter(|&(_, units)| units > 0)
                    .map(|(stack, units)| stack.part(units))
                    .collect()
            };
            self.transfer(from, Holder::Lock(id), &share(|_, kept| kept));
            self.transfer(from, rest, &share(|stack, kept| stack.quantity - kept));
        }
        grave.inspect(|&grave| self.announce_new_grave(grave))
    }

    /// How many units of each carried stack are kept. The work does not depend on quantities.
    fn kept_units(&self, belongings: &Belongings, keep: &Keep) -> Vec<u32> {
        let stacks: Vec<_> = belongings.carried().map(|(_, stack)| stack).collect();
        let mut kept = vec![0; stacks.len()];
        let mut order: Vec<usize> = (0..stacks.len()).collect();
        let mut left = u64::MAX;
        match keep {
            Keep::Everything => {}
            Keep::Stacks(indexes) => order.retain(|&index| indexes.contains(&(index as u32))),
            Keep::Top(units) => {
                // The sort is stable, which gives ties to the earlier stack.
                order.sort_by_cached_key(|&index| {
                    Reverse(self.config.item(&stacks[index].item).value)
                });
                left = (*units).into();
            }
        }
        for index in order {
            kept[index] = left.min(stacks[index].quantity.into()) as u32;
            left -= u64::from(kept[index]);
        }
        kept
    }

    /// Ends a death's lock: kept items go back, what cannot fit goes to a grave where the player
    /// died, and their graves' clocks start.
    #[inline]
    pub(super) fn release_lock(&mut self, victim: Life, position: Vec3, interior: u32) {
        let id = victim.player;
        if let Some(kept) = self.tables.belongings.get(&id).map(|all| all.kept.clone()) {
            self.transfer(Holder::Lock(id), Holder::Inventory(id), &kept);
            let overflow = self.belongings(id).kept;
            if !overflow.is_empty() {
                let grave =
                    self.bury(self.plain_grave(&self.key_of(id), victim, position, interior));
                self.transfer(Holder::Lock(id), Holder::Grave(grave), &overflow);
                self.note_arrival(FateKind::NoRoom, grave, &overflow, None);
                self.announce_new_grave(grave);
            }
        }
        self.start_grave_clocks(id);
    }
}
