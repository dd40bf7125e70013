//! Holds: a mod keeps a player from their grant, for a while or for a whole round.

use crate::{
    protocol::{Refusal, Text},
    state::{Life, State},
};

impl State {
    /// Adds or ends a mod's hold on a life that is dead or yet to begin.
    pub(crate) fn set_hold(
        &mut self,
        life: Life,
        holder: &Text,
        held: bool,
    ) -> Result<(), Refusal> {
        let player = self.player(life.player)?;
        if (player.life, life.number) != (0, 0) {
            self.unfinished_death(life)?;
        }
        if held {
            self.check_not_choosing(life)?;
        }
        if player.holds().contains(holder) != held {
            let is_gone = |other: &Text| other == holder;
            self.edit_player(life.player, |player| {
                player.change_holds(is_gone, held.then(|| holder.clone()))
            });
        }
        Ok(())
    }

    /// A hold that `respawn.max_elimination_ms` ends, in place of the maximum delay.
    pub(crate) fn eliminate(&mut self, life: Life, by: Text) -> Result<(), Refusal> {
        self.set_hold(life, &by, true)?;
        if !self.player(life.player)?.eliminators.contains(&by) {
            self.edit_player(life.player, |player| player.eliminators.push(by));
        }
        Ok(())
    }

    /// Ends the holds of every mod that `is_gone`.
    pub(crate) fn end_holds(&mut self, is_gone: impl Fn(&Text) -> bool) {
        let held = self.tables.players.iter().filter(|(_, p)| p.holds().iter().any(&is_gone));
        for id in held.map(|(id, _)| id).collect::<Vec<_>>() {
            self.edit_player(id, |player| player.change_holds(&is_gone, None));
        }
    }
}
