//! What an admin can do about a loss. A mend only moves what exists, and leaves an audit event.

use super::{check_name, orders::keep_what_fits, transfer::Holder};
use crate::{
    mods::{GraveEvent, ModEvent},
    protocol::{
        Answer, Audience, AuditKind, EventKind, Fate, FateKind, GraveKind, OrderCause, Refusal,
        Stack, Stacks, Text,
        command::{MoveGrave, ReturnGrave},
        refuse,
    },
    state::{Access, Expiry, Grave, GraveId, Life, Order, Phase, Player, PlayerId, Row, State},
};

/// Who makes a mend, and why.
struct Signature {
    by: Text,
    reason: Option<Text>,
}

impl Signature {
    fn new(by: &Option<Text>, reason: &Option<Text>) -> Result<Self, Refusal> {
        let filled = |text: &Option<Text>| text.clone().filter(|text| !text.trim().is_empty());
        let (by, reason) = (filled(by).unwrap_or_else(|| "the game".into()), filled(reason));
        check_name("name in `by`", &by)?;
        check_name("reason", reason.as_deref().unwrap_or_default())?;
        Ok(Self { by, reason })
    }
}

impl State {
    /// What does not fit stays in the grave, which is then set aside for its owner.
    pub(crate) fn return_grave(&mut self, mend: &ReturnGrave) -> Result<Answer, Refusal> {
        let signature = Signature::new(&mend.by, &mend.reason)?;
        let (id, grave) = self.find_grave(&mend.grave).map(|(id, grave)| (id, grave.clone()))?;
        let (name, key) = (Grave::name(id), &grave.owner_key);
        if let Some(maker) = &grave.by_mod {
            return refuse!(
                NotAGrave,
                "`{maker}` made {name}, so it has no owner; move it instead"
            );
        }
        if grave.pending.is_some() {
            return refuse!(NotSaved, "{name} is pending; try again once the game has saved");
        }
        let owner = self.player_id(key).map(|id| self.life(id)).transpose()?;
        let (returned, order) = match owner {
            _ if self.game_keeps_items() => self.order_return(id, &grave, owner)?,
            Some(owner) => (self.hand_back(id, &grave, owner.player)?, None),
            None => {
                return refuse!(
                    UnknownPlayer,
                    "`{key}` has left, and has no inventory; return {name} once they are back"
                );
            }
        };
        if returned.is_empty() {
            return refuse!(
                InventoryFull,
                "`{key}` has no room; have them free a slot, or move {name} to them"
            );
        }
        self.set_aside_for_owner(id);
        self.announce_grave(id);
        let left = self.tables.graves.get(&id).map(|left| Box::new(left.info(id)));
        // Viewers read audit events, so this names no item.
        let (given, stayed) = (returned.len(), left.as_ref().map_or(0, |left| left.count));
        let deed = format!("returned {name} to `{key}` (stacks: {given} given, {stayed} left)");
        let fate = self.fate(FateKind::Returned, id, &returned);
        self.sign(AuditKind::GraveReturned, &grave, signature, fate, &deed);
        let returned = Stacks::from(returned);
        if let Some(looter) = owner {
            let (grave, taken) = (GraveEvent::of(id, &grave), returned.clone());
            self.queue(ModEvent::GraveLooted { grave, looter, taken });
        }
        Ok(Answer::Returned { returned, order, left })
    }

    /// The dead get theirs with their kept items, and no more than will then fit beside those.
    fn hand_back(
        &mut self,
        id: GraveId,
        grave: &Grave,
        to: PlayerId,
    ) -> Result<Vec<Stack>, Refusal> {
        if self.player(to)?.lock().is_none() {
            return Ok(self.transfer(Holder::Grave(id), Holder::Inventory(to), &grave.items));
        }
        let (all, slots) = (self.belongings(to), self.config.limits.inventory_slots as usize);
        let room = slots.saturating_sub(all.inventory.len() + all.kept.len());
        let fitting = &grave.items[..room.min(grave.items.len())];
        Ok(self.transfer(Holder::Grave(id), Holder::Lock(to), fitting))
    }

    /// An order waits under its key, so the owner may be offline, or even forgotten.
    fn order_return(
        &mut self,
        id: GraveId,
        grave: &Grave,
        owner: Option<Life>,
    ) -> Result<(Vec<Stack>, Option<u64>), Refusal> {
        self.check_room_for_order(&grave.owner_key)?;
        let mut stacks = grave.items.to_vec();
        keep_what_fits(&mut stacks);
        let order = Order {
            world: self.world.clone(),
            cause: OrderCause::Return,
            stacks: Stacks::default(),
            grave: Some(id),
            owner: owner.unwrap_or(grave.owner),
            position: grave.position,
            interior: grave.interior,
            by_mod: None,
            onward: None,
            death: grave.death,
        };
        Ok((stacks.clone(), Some(self.append_order(&grave.owner_key, order, stacks))))
    }

    /// Makes what is left of a return a private grave at its owner's feet. Its clock stands still
    /// until their next respawn, so that they have time to make room.
    pub(super) fn set_aside_for_owner(&mut self, id: GraveId) {
        let Some(mut grave) = self.tables.graves.get(&id).cloned() else { return };
        if grave.items.is_empty() {
            return;
        }
        grave.owner.player = self.player_id(&grave.owner_key).unwrap_or(grave.owner.player);
        if let Some(owner) = self.standing_owner(&grave) {
            (grave.position, grave.interior) = (owner.position, owner.interior);
        }
        let lifetime_ms = grave.lifetime_ms.max(self.config.graves.lifetime_ms.into());
        let (kind, expiry) = (GraveKind::Grave, Expiry::Stopped { left_ms: lifetime_ms });
        let access = Access::Only(vec![grave.owner.player]);
        self.write(Row::Grave(id, Some(Grave { kind, access, lifetime_ms, expiry, ..grave })));
    }

    /// The dead lie where the trouble was, so they give no place.
    fn standing_owner(&self, grave: &Grave) -> Option<&Player> {
        let (_, owner) = self.tables.players.find(&grave.owner_key)?;
        matches!(owner.phase, Phase::Alive | Phase::Respawning { .. }).then_some(owner)
    }

    pub(crate) fn move_grave(&mut self, mend: &MoveGrave) -> Result<Answer, Refusal> {
        let signature = Signature::new(&mend.by, &mend.reason)?;
        let (id, grave) = self.find_grave(&mend.grave).map(|(id, grave)| (id, grave.clone()))?;
        let name = Grave::name(id);
        let (position, interior) = match (mend.position, self.standing_owner(&grave)) {
            (Some(position), _) => (position, grave.interior),
            (None, Some(owner)) => (owner.position, owner.interior),
            (None, None) => {
                return refuse!(
                    InvalidPoint,
                    "{name} has no living owner to go to; give a position"
                );
            }
        };
        self.check_position(position)?;
        let moved =
            Grave { position, interior: mend.interior.unwrap_or(interior), ..grave.clone() };
        let info = Box::new(moved.info(id));
        if moved != grave {
            self.change_grave(id, moved);
            let deed = format!("moved {name} from {} to {position}", grave.position);
            let fate = Fate { position: Some(position), ..self.fate(FateKind::Moved, id, &[]) };
            self.sign(AuditKind::GraveMoved, &grave, signature, fate, &deed);
        }
        Ok(Answer::Moved { grave: info })
    }

    fn sign(
        &mut self,
        name: AuditKind,
        grave: &Grave,
        signature: Signature,
        fate: Fate,
        deed: &str,
    ) {
        let Signature { by, reason } = signature;
        let why = reason.as_ref().map_or_else(String::new, |reason| format!(": {reason}"));
        let audit = EventKind::Audit {
            name,
            message: format!("{by} {deed}{why}"),
            player: grave.by_mod.is_none().then(|| grave.owner_key.clone()),
            lock: grave.death,
            error: None,
            by: Some(by.clone()),
        };
        self.raise(Audience::Operator, audit);
        self.note_fate(grave, Fate { by: Some(by), reason, ..fate });
    }
}
