//! What a running handler can do with items.

use super::{Api, Loss};
use crate::{
    config::Permission,
    protocol::{Audience, Code, EventKind, Refusal, Stack},
    state::{Belongings, Life, PlayerId},
};

impl Api<'_> {
    pub fn belongings(&mut self, id: PlayerId) -> Result<Belongings, Refusal> {
        let state = self.reader("carried", Permission::Players)?;
        state.player(id).map(|_| state.belongings(id))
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
        self.guarded("set-item-loss", Permission::ItemLoss, |state, _| {
            state.choose_loss(victim, loss)
        })
    }

    pub fn give(&mut self, id: PlayerId, stack: Stack, data: Option<&str>) -> Result<(), Refusal> {
        self.guarded("give", Permission::GiveItems, |state, _| {
            state.give(id, stack.with_data(state.parse_data(data, Code::InvalidItem)?)).map(drop)
        })
    }

    pub fn take(&mut self, id: PlayerId, stack: Stack, data: Option<&str>) -> Result<(), Refusal> {
        self.guarded("take", Permission::TakeItems, |state, _| {
            state.take(id, stack.with_data(state.parse_data(data, Code::InvalidItem)?)).map(drop)
        })
    }
}
