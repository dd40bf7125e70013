//! Who hurt whom, and a mod's `kill`.

use super::{Report, death::label};
use crate::{
    mods::{Attacker, Kill, ModEvent, Task},
    protocol::{
        Refusal, ReportedAttacker, Text,
        command::{Death, Hit},
        refuse,
    },
    state::{Life, Phase, Player, PutOff, State},
};

const MAX_ATTACKERS: usize = 16;
const MAX_DOOMED: usize = 1000;

impl State {
    pub(crate) fn check_current(&self, life: Life) -> Result<&Player, Refusal> {
        let player = self.player(life.player)?;
        if player.life != life.number {
            return refuse!(
                StaleLife,
                "`{}` is in life {}, not {}",
                player.key,
                player.life,
                life.number
            );
        }
        Ok(player)
    }

    fn check_living(&self, life: Life) -> Result<&Player, Refusal> {
        let player = self.check_current(life)?;
        if matches!(player.phase, Phase::Dead(_) | Phase::Waiting { .. }) {
            return refuse!(PlayerDead, "`{}` is not alive; wait for their spawn", player.key);
        }
        Ok(player)
    }

    /// The latest first.
    #[inline]
    pub(crate) fn attackers(&self, victim: Life) -> &[Attacker] {
        let hits = self.hits.get(&victim.player).filter(|(life, _)| *life == victim.number);
        hits.map_or(&[], |(_, attackers)| attackers)
    }

    pub(crate) fn hit(&mut self, hit: &Hit) -> Result<(), Refusal> {
        let (player, victim) = self.online(&hit.player)?;
        let victim = Life { player, number: hit.life.unwrap_or(victim.life) };
        self.check_living(victim)?;
        self.note_attack(victim, &hit.attacker, hit.damage, &hit.weapon)
    }

    /// A report's own list replaces what the hits said.
    pub(super) fn adopt_attackers(&mut self, victim: Life, reported: &[ReportedAttacker]) {
        self.hits.remove(&victim.player);
        let mut first_fault = None;
        for ReportedAttacker { attacker, damage, weapon } in reported.iter().rev() {
            first_fault = self.note_attack(victim, attacker, *damage, weapon).err().or(first_fault);
        }
        if let Some(Refusal { message, .. }) = first_fault {
            self.warn(format!(
                "`{}` died with bad `attackers` ({message}); leaving those out",
                self.key_of(victim.player)
            ));
        }
    }

    fn note_attack(
        &mut self,
        victim: Life,
        key: &Text,
        damage: Option<f64>,
        weapon: &Option<Text>,
    ) -> Result<(), Refusal> {
        let (life, damage) = (self.life(self.known(key)?.0)?, damage.unwrap_or(0.0));
        if !(0.0..=f64::MAX).contains(&damage) {
            return refuse!(InvalidCommand, "the damage {damage} must be finite, and 0 or more");
        }
        if life.player == victim.player {
            return Ok(());
        }
        let mut attackers = self.attackers(victim).to_vec();
        let earlier = attackers.iter().position(|other| other.life.player == life.player);
        let damage = (damage + earlier.map_or(0.0, |at| attackers.remove(at).damage)).min(f64::MAX);
        attackers.truncate(MAX_ATTACKERS - 1);
        attackers.insert(
            0,
            Attacker {
                life,
                key: key.clone(),
                damage,
                weapon: label(weapon),
                last_at_ms: self.now(),
            },
        );
        self.hits.insert(victim.player, (victim.number, attackers));
        Ok(())
    }

    fn check_killable(&self, victim: Life) -> Result<&Player, Refusal> {
        let player = self.check_living(victim)?;
        if !player.is_online() && self.leaving != Some(victim.player) {
            return refuse!(UnknownPlayer, "`{}` is offline", player.key);
        }
        if player.duel {
            return refuse!(InDuel, "`{}` is in a duel, which only the game can end", player.key);
        }
        Ok(player)
    }

    /// Queues a kill, since every mod must hear the death and one is running.
    pub(crate) fn doom(&mut self, kill: Kill) -> Result<(), Refusal> {
        let key = &self.check_killable(kill.victim)?.key;
        if self.doomed.contains(&kill.victim) {
            return refuse!(PlayerDead, "`{key}` has been killed already");
        }
        if self.doomed.len() >= MAX_DOOMED {
            return refuse!(OverLimit, "{MAX_DOOMED} kills are waiting; go on from a timer");
        }
        self.doomed.push(kill.victim);
        self.queue_task(Task::Kill(kill), self.chain.depth);
        Ok(())
    }

    /// Commits the death, unless that life has ended meanwhile: the first death stands.
    pub(crate) fn commit_kill(&mut self, kill: &Kill) -> Option<ModEvent> {
        let victim = self.check_killable(kill.victim).ok()?;
        let mut report = Death::new(&victim.key)
            .life(victim.life)
            .position(victim.position)
            .weapon(&kill.weapon);
        report.killer = kill.killer.map(|killer| self.key_of(killer.player));
        let Ok(Report::Committed { event, .. }) = self.report_death(&report, Some(&kill.by)) else {
            return None;
        };
        // With no delay at all, a mod that kills whoever spawns would keep time from moving.
        let put_off = PutOff { since: self.now(), until: self.now() + 1 };
        self.edit_death(kill.victim.player, |dead| dead.put_off = Some(put_off.into()));
        Some(event)
    }
}
