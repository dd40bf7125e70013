//! What a running handler can do about a fight, and about who is out of the round.

use super::{Api, Attacker, Kill};
use crate::{config::Permission, protocol::Refusal, state::Life};

impl Api<'_> {
    pub fn attackers(&mut self, victim: Life) -> Result<Vec<Attacker>, Refusal> {
        let state = self.reader("attackers", Permission::Players)?;
        state.check_current(victim).map(|_| state.attackers(victim).to_vec())
    }

    pub fn kill(
        &mut self,
        victim: Life,
        killer: Option<Life>,
        weapon: Option<&str>,
    ) -> Result<(), Refusal> {
        self.guarded("kill", Permission::Kill, |state, by| {
            let weapon = crate::decode::brief(weapon.unwrap_or("unknown"), 256).into();
            state.doom(Kill { by: by.clone(), victim, killer, weapon })?;
            state.count_life(by, victim.player)
        })
    }

    pub fn eliminate(&mut self, life: Life) -> Result<(), Refusal> {
        self.guarded("eliminate", Permission::Eliminate, |state, by| state.eliminate(life, by))
    }

    pub fn release_all(&mut self) -> Result<(), Refusal> {
        self.guarded("release-all", Permission::Respawn, |state, by| {
            state.end_holds(|holder| *holder == by);
            Ok(())
        })
    }
}
