//! What a player can do at a grave: open, loot, bless and repair it.

use super::{orders::keep_what_fits, transfer::Holder};
use crate::{
    decode::brief,
    mods::{GraveEvent, ModEvent},
    protocol::{
        Fate, FateKind, GraveKind, OrderCause, Refusal, Stack, Stacks, Text, Vec3,
        command::{Bless, Loot, Move, Open, Repair},
        refuse,
    },
    state::{Access, Expiry, Grave, GraveId, Life, Phase, State},
};

/// Who comes to which grave, and where they stand if the command says.
struct Visit<'a> {
    key: &'a Text,
    name: &'a Text,
    position: Option<Vec3>,
    interior: Option<u32>,
}

macro_rules! visit {
    ($op:ident) => {
        &Visit {
            key: &$op.player,
            name: &$op.grave,
            position: $op.position,
            interior: $op.interior,
        }
    };
}

impl State {
    pub(crate) fn find_grave(&self, name: &str) -> Result<(GraveId, &Grave), Refusal> {
        match Grave::id_of(name).and_then(|id| self.tables.graves.get_key_value(&id)) {
            Some((&id, grave)) => Ok((id, grave)),
            None => refuse!(
                UnknownGrave,
                "there is no `{}`; it may be emptied or expired",
                brief(name, 64)
            ),
        }
    }

    /// A living, online player within reach of a grave.
    fn visit(&self, visit: &Visit) -> Result<(Life, GraveId, Grave), Refusal> {
        let Visit { key, name, .. } = visit;
        let (player_id, player) = self.online(key)?;
        if matches!(player.phase, Phase::Dead(_) | Phase::Waiting { .. }) {
            return refuse!(PlayerDead, "`{key}` is not alive; wait for their spawn");
        }
        let (id, grave) = self.find_grave(name)?;
        let position = visit.position.unwrap_or(player.position);
        if !position.is_finite() {
            return refuse!(InvalidPoint, "{position} is not finite; send three numbers");
        }
        if visit.interior.unwrap_or(player.interior) != grave.interior {
            return refuse!(OutOfReach, "`{key}` must be in interior {}", grave.interior);
        }
        let (distance, reach) =
            (self.config.bounds.clamp(position).distance(grave.position), self.config.graves.reach);
        if distance > reach {
            let distance = (distance * 100.0).ceil() / 100.0;
            return refuse!(OutOfReach, "`{key}` is {distance} away; move within {reach}");
        }
        Ok((Life { player: player_id, number: player.life }, id, grave.clone()))
    }

    /// A visit that succeeded is also a `move`.
    fn note_visit(&mut self, visit: &Visit) -> Result<(), Refusal> {
        let position = visit.position.unwrap_or(self.online(visit.key)?.1.position);
        self.move_player(&Move { interior: visit.interior, ..Move::new(visit.key, position) })
    }

    fn visit_to_loot(&self, visit: &Visit) -> Result<(Life, GraveId, Grave), Refusal> {
        let ((looter, id, grave), Visit { key, name, .. }) = (self.visit(visit)?, visit);
        // Where a key names one saved inventory, an owner who was forgotten is still the owner.
        let is_owner = self.game_keeps_items() && grave.owner_key == **key;
        let is_looter = |&id| id == looter.player || (is_owner && id == grave.owner.player);
        let may_loot = match &grave.access {
            Access::Everyone => true,
            Access::Only(players) => players.iter().any(is_looter),
            Access::FirstTo { killer, until } => looter.player == *killer || self.now() >= *until,
        };
        if !may_loot {
            return refuse!(Denied, "`{key}` may not loot {name} while it is private");
        }
        if grave.pending.is_some() {
            return refuse!(
                NotSaved,
                "{name} is pending; try again once the game has sent `saved`"
            );
        }
        Ok((looter, id, grave))
    }

    fn visit_to_tend(&self, visit: &Visit) -> Result<(Life, GraveId, Grave), Refusal> {
        let ((visitor, id, grave), name) = (self.visit(visit)?, visit.name);
        if grave.kind == GraveKind::Pile {
            return refuse!(NotAGrave, "{name} is a pile, which cannot be blessed or repaired");
        }
        Ok((visitor, id, grave))
    }

    pub(crate) fn open_grave(&self, open: &Open) -> Result<Stacks, Refusal> {
        Ok(self.visit_to_loot(visit!(open))?.2.items)
    }

    /// Returns what was taken and, if the game keeps the inventories, the order's number.
    pub(crate) fn loot(&mut self, loot: &Loot) -> Result<(Stacks, Option<u64>), Refusal> {
        if loot.quantity.is_some_and(|quantity| quantity == 0 || loot.item.is_none()) {
            return refuse!(InvalidItem, "`quantity` must be 1 or more, and needs an `item`");
        }
        let (looter, id, grave) = self.visit_to_loot(visit!(loot))?;
        let mut left = loot.quantity.map_or(u64::MAX, u64::from);
        let is_meant = |stack: &&Stack| loot.item.as_ref().is_none_or(|item| *item == stack.item);
        let mut wanted: Vec<_> = (grave.items.iter().filter(is_meant))
            .map(|stack| {
                let quantity = left.min(stack.quantity.into());
                left -= quantity;
                stack.part(quantity as u32)
            })
            .filter(|stack| stack.quantity > 0)
            .collect();
        if wanted.is_empty() {
            return refuse!(NotEnoughItems, "{} holds none of that item", loot.grave);
        }
        let (taken, order) = if self.game_keeps_items() {
            keep_what_fits(&mut wanted);
            (
                wanted.clone(),
                Some(self.issue(looter.player, OrderCause::Loot, wanted, Some(id), None)?),
            )
        } else {
            (self.transfer(Holder::Grave(id), Holder::Inventory(looter.player), &wanted), None)
        };
        if taken.is_empty() {
            return refuse!(InventoryFull, "`{}` has no room; free a slot", loot.player);
        }
        self.announce_grave(id);
        let by_name =
            Some(self.player(looter.player)?.name.clone()).filter(|it| *it != loot.player);
        let by = Some(loot.player.clone());
        self.note_fate(&grave, Fate { by, by_name, ..self.fate(FateKind::Looted, id, &taken) });
        let taken = Stacks::from(taken);
        self.queue(match grave.by_mod {
            Some(_) => ModEvent::PileLooted { pile: Grave::name(id), looter, taken: taken.clone() },
            None => ModEvent::GraveLooted {
                grave: GraveEvent::of(id, &grave),
                looter,
                taken: taken.clone(),
            },
        });
        self.note_visit(visit!(loot)).map(|()| (taken, order))
    }

    pub(crate) fn bless(&mut self, bless: &Bless) -> Result<(), Refusal> {
        let (visitor, id, mut grave) = self.visit_to_tend(visit!(bless))?;
        if visitor.player == grave.owner.player {
            return refuse!(Denied, "a grave is blessed by another player, not by its owner");
        }
        if grave.blessed {
            return refuse!(AlreadyBlessed, "{} has had its one blessing", bless.grave);
        }
        let (Expiry::Stopped { left_ms: time } | Expiry::At(time)) = &mut grave.expiry;
        *time += u64::from(self.config.graves.bless_ms);
        self.change_grave(id, Grave { blessed: true, ..grave });
        self.note_visit(visit!(bless))
    }

    pub(crate) fn repair(&mut self, repair: &Repair) -> Result<(), Refusal> {
        let (_, id, mut grave) = self.visit_to_tend(visit!(repair))?;
        if grave.repaired {
            return refuse!(AlreadyRepaired, "{} has had its one repair", repair.grave);
        }
        if let Expiry::At(at) = &mut grave.expiry {
            *at = (*at).max(self.now() + grave.lifetime_ms);
        }
        self.change_grave(id, Grave { repaired: true, ..grave });
        self.note_visit(visit!(repair))
    }
}
