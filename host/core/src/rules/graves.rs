//! Graves and piles, from digging to expiry.

use super::{Dying, transfer::Holder};
use crate::{
    mods::{Destination, GraveEvent, Keep, Looters, Loss, ModEvent},
    protocol::{Audience, AuditKind, EventKind, FateKind, GraveKind, Stacks, Text, Vec3},
    state::{Access, Expiry, Grave, GraveId, Life, PlayerId, Row, State},
};

impl Grave {
    /// The same, with its clock stopped until these many stacks arrive.
    pub(super) fn awaiting(self, stacks: usize) -> Self {
        let expiry = Expiry::Stopped { left_ms: self.lifetime_ms };
        Self { pending: Some(stacks), expiry, ..self }
    }
}

impl State {
    /// An empty grave or pile, to be buried, filled and then announced.
    pub(super) fn new_grave(&self, key: &Text, dying: &Dying, loss: &Loss) -> Grave {
        let (rules, now) = (&self.config.graves, self.now());
        let owner = self.tables.players.get(dying.victim.player);
        let tier = owner.and_then(|owner| rules.tiers.get(owner.grave_tier.as_ref()?));
        let is_pile = loss.rest == Destination::Pile;
        let lifetime_ms = u64::from(match loss.lifetime_ms {
            Some(chosen) => chosen.min(rules.max_lifetime_ms),
            None if is_pile => rules.pile_lifetime_ms,
            None => tier.copied().unwrap_or(rules.lifetime_ms),
        });
        let access = match (&loss.looters, dying.killer) {
            (Looters::Only(players), _) => Access::Only(players.clone()),
            (Looters::Usual, _) if !is_pile => Access::Only(vec![dying.victim.player]),
            (Looters::Usual, Some(killer)) => {
                Access::FirstTo { killer, until: now + u64::from(rules.killer_window_ms) }
            }
            (Looters::Usual, None) | (Looters::Everyone, _) => Access::Everyone,
        };
        let (kind, expiry) = match is_pile {
            true => (GraveKind::Pile, Expiry::At(now + lifetime_ms)),
            false => (GraveKind::Grave, Expiry::Stopped { left_ms: lifetime_ms }),
        };
        Grave {
            kind,
            owner: dying.victim,
            owner_key: key.clone(),
            position: loss.position.unwrap_or(dying.position),
            interior: dying.interior,
            items: Stacks::default(),
            access,
            lifetime_ms,
            expiry,
            blessed: false,
            repaired: false,
            pending: None,
            by_mod: None,
            death: Some(dying.victim.number),
        }
    }

    /// A private grave for what a player has no room for.
    pub(super) fn plain_grave(
        &self,
        key: &Text,
        victim: Life,
        position: Vec3,
        interior: u32,
    ) -> Grave {
        let usual_loss = Loss::new(Keep::Top(0), Destination::Grave);
        let dying = Dying { victim, killer: None, position, interior, usual_loss };
        self.new_grave(key, &dying, &dying.usual_loss)
    }

    pub(super) fn bury(&mut self, grave: Grave) -> GraveId {
        self.clock.last_grave += 1;
        self.write(Row::Grave(self.clock.last_grave, Some(grave)));
        self.clock.last_grave
    }

    /// A pending grave has all that it will get, so its time begins as if it were dug now.
    pub(super) fn end_pending(&mut self, id: GraveId) {
        let Some(mut grave) = self.tables.graves.get(&id).cloned() else { return };
        let (now, owner) = (self.now(), self.tables.players.get(grave.owner.player));
        let waits =
            grave.kind == GraveKind::Grave && owner.is_some_and(|owner| owner.lock().is_some());
        if let (Expiry::Stopped { left_ms }, false) = (grave.expiry, waits) {
            grave.expiry = Expiry::At(now + left_ms);
        }
        if let Access::FirstTo { until, .. } = &mut grave.access {
            *until = now + u64::from(self.config.graves.killer_window_ms);
        }
        self.write(Row::Grave(id, Some(Grave { pending: None, ..grave })));
        self.announce_new_grave(id);
    }

    pub(super) fn announce_new_grave(&mut self, id: GraveId) {
        self.announce_grave(id);
        let Some(grave) = self.tables.graves.get(&id).cloned() else { return };
        let owned = self.graves_of(grave.owner.player);
        let excess = owned.len().saturating_sub(self.config.graves.max_per_player as usize);
        for &oldest in &owned[..excess] {
            let (key, name) = (&grave.owner_key, Grave::name(oldest));
            let message = format!("`{key}` has too many graves, so {name} became a public pile");
            self.audit(AuditKind::GraveExpiredEarly, key.clone(), grave.owner.number, message);
            self.end_grave(oldest, FateKind::ExpiredEarly);
        }
    }

    fn graves_of(&self, owner: PlayerId) -> Vec<GraveId> {
        let owned = self.tables.graves_by_owner.range((owner, 0)..=(owner, GraveId::MAX));
        owned.map(|&(_, id)| id).collect()
    }

    pub(super) fn start_grave_clocks(&mut self, owner: PlayerId) {
        for id in self.graves_of(owner) {
            if let Some(grave) = self.tables.graves.get(&id)
                && let Expiry::Stopped { left_ms } = grave.expiry
            {
                let expiry = Expiry::At(self.now() + left_ms);
                self.change_grave(id, Grave { expiry, ..grave.clone() });
            }
        }
    }

    pub(crate) fn expire_grave(&mut self, id: GraveId) {
        self.end_grave(id, FateKind::Expired);
    }

    /// A grave becomes a public pile, and a pile is destroyed.
    fn end_grave(&mut self, id: GraveId, why: FateKind) {
        let Some(grave) = self.tables.graves.get(&id).cloned() else { return };
        self.queue(match grave.by_mod {
            Some(_) => ModEvent::PileExpired { pile: Grave::name(id) },
            None => ModEvent::GraveExpired { grave: GraveEvent::of(id, &grave) },
        });
        if grave.kind == GraveKind::Pile {
            self.transfer(Holder::Grave(id), Holder::Destroyed, &grave.items);
            self.note_fate(&grave, self.fate(FateKind::Destroyed, id, &grave.items));
            return self.announce_grave(id);
        }
        self.note_fate(&grave, self.fate(why, id, &[]));
        let lifetime_ms = u64::from(self.config.graves.pile_lifetime_ms);
        let (kind, access) = (GraveKind::Pile, Access::Everyone);
        let expiry = Expiry::At(self.now() + lifetime_ms);
        self.change_grave(id, Grave { kind, access, lifetime_ms, expiry, ..grave });
    }

    pub(super) fn change_grave(&mut self, id: GraveId, grave: Grave) {
        self.raise(Audience::All, EventKind::Grave(grave.info(id)));
        self.write(Row::Grave(id, Some(grave)));
    }

    /// An emptied grave disappears in the same step.
    pub(super) fn announce_grave(&mut self, id: GraveId) {
        let Some(info) = self.tables.graves.get(&id).map(|grave| grave.info(id)) else { return };
        if info.count > 0 {
            return self.raise(Audience::All, EventKind::Grave(info));
        }
        self.write(Row::Grave(id, None));
        self.raise(Audience::All, EventKind::GraveRemoved(info));
    }
}
