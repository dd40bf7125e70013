//! What a running handler can do with items.

use std::slice;

use super::{Api, Looters, Loss};
use crate::{
    config::{Permission, ZoneKind},
    protocol::{Audience, Code, EventKind, Refusal, Stack, Stacks, Text, Vec3, refuse},
    state::{Life, PlayerId, State},
};

const MAX_STACKS_PER_CALL: usize = 1024;

/// A stack as a mod gives it: unchecked, with `data` still text.
#[derive(Clone, Debug)]
pub struct RawStack {
    pub item: Text,
    pub quantity: u32,
    pub data: Option<String>,
}

/// Where a mod takes items from, or puts them.
#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    Inventory(PlayerId),
    Slot(PlayerId, Text),
    Grave(Text),
    NewPile(NewPile),
}

#[derive(Clone, Debug, PartialEq)]
pub struct NewPile {
    pub position: Vec3,
    pub interior: u32,
    pub lifetime_ms: Option<u32>,
    pub looters: Looters,
}

/// A grave or pile, as a mod reads it.
#[derive(Clone, Debug)]
pub struct GraveView {
    pub id: Text,
    pub pile: bool,
    /// None for a pile that a mod made.
    pub owner: Option<Life>,
    pub position: Vec3,
    pub interior: u32,
    pub expires_at_ms: Option<u64>,
    pub pending: bool,
    pub contents: Stacks,
}

impl State {
    fn checked_stacks(&self, raw: Vec<RawStack>) -> Result<Vec<Stack>, Refusal> {
        if raw.is_empty() {
            return refuse!(InvalidItem, "there are no stacks; name at least one");
        }
        if raw.len() > MAX_STACKS_PER_CALL {
            return refuse!(OverLimit, "name at most {MAX_STACKS_PER_CALL} stacks at once");
        }
        let check = |raw| {
            let stack = self.parse_stack(raw)?;
            self.check_stack(&stack).map(|()| stack)
        };
        raw.into_iter().map(check).collect()
    }

    fn parse_stack(&self, RawStack { item, quantity, data }: RawStack) -> Result<Stack, Refusal> {
        let data = self.parse_data(data.as_deref(), Code::InvalidItem)?;
        Ok(Stack::new(item, quantity).with_data(data))
    }
}

impl Api<'_> {
    /// Each stack, after its equipment slot.
    pub fn carried(&mut self, id: PlayerId) -> Result<Vec<(Option<Text>, Stack)>, Refusal> {
        let state = self.reader("carried", Permission::Players)?;
        let belongings = state.player(id).map(|_| state.belongings(id))?;
        Ok(belongings.carried().map(|(slot, stack)| (slot.cloned(), stack.clone())).collect())
    }

    pub fn item_value(&self, item: &str) -> u64 {
        self.state.config.item(item).value
    }

    pub fn zone_at(&self, position: Vec3) -> ZoneKind {
        self.state.config.zone_at(position)
    }

    pub fn is_skulled(&mut self, id: PlayerId) -> Result<bool, Refusal> {
        self.player(id).map(|player| player.skulled)
    }

    pub fn set_skulled(&mut self, id: PlayerId, skulled: bool) -> Result<(), Refusal> {
        self.guarded("set-skulled", Permission::ItemLoss, |state, _| {
            let player = state.player(id)?;
            if player.skulled != skulled {
                let player = player.key.clone();
                state.edit_player(id, |player| player.skulled = skulled);
                state.raise(Audience::All, EventKind::SkullChanged { player, skulled });
            }
            Ok(())
        })
    }

    pub fn set_item_loss(&mut self, victim: Life, loss: Loss) -> Result<(), Refusal> {
        self.guarded("set-item-loss", Permission::ItemLoss, |state, by| {
            state.choose_loss(victim, by, loss)
        })
    }

    pub fn give(&mut self, id: PlayerId, stack: RawStack) -> Result<(), Refusal> {
        self.guarded("give", Permission::GiveItems, |state, by| {
            let stack = state.parse_stack(stack)?;
            state.tally.note(&by, slice::from_ref(&stack), 1);
            state.give(id, stack).map(drop)
        })
    }

    pub fn take(&mut self, id: PlayerId, stack: RawStack) -> Result<(), Refusal> {
        self.guarded("take", Permission::TakeItems, |state, by| {
            let stack = state.parse_stack(stack)?;
            state.tally.note(&by, slice::from_ref(&stack), -1);
            state.take(id, stack).map(drop)
        })
    }

    /// Returns the id of a new pile.
    pub fn transfer(
        &mut self,
        from: Place,
        to: Place,
        stacks: Vec<RawStack>,
    ) -> Result<Option<Text>, Refusal> {
        self.guarded("transfer", Permission::MoveItems, |state, by| {
            state.move_items(&by, &from, &to, &state.checked_stacks(stacks)?)
        })
    }

    pub fn drop_pile(&mut self, stacks: Vec<RawStack>, pile: NewPile) -> Result<Text, Refusal> {
        self.guarded("drop-pile", Permission::GiveItems, |state, by| {
            let stacks = state.checked_stacks(stacks)?;
            state.tally.note(&by, &stacks, 1);
            state.drop_pile(&by, &pile, &stacks)
        })
    }

    pub fn graves(
        &mut self,
        owner: Option<PlayerId>,
        after: Option<&str>,
    ) -> Result<Vec<GraveView>, Refusal> {
        self.reader("graves", Permission::Players)?.view_graves(owner, after)
    }
}
