//! Committing a death, once per life.

use super::Adoption;
use crate::{
    decode::brief,
    mods::{DeathEvent, Loss, ModEvent},
    protocol::{Audience, EventKind, Ignored, PlayerState, Refusal, Text, Vec3, command::Death},
    sanitise::{MAX_CHARS, sanitise},
    state::{Cause, Dead, LastDeath, Life, Phase, Player, PlayerId, State, Vitals},
};

pub(crate) enum Report {
    Committed { life: u64, event: ModEvent, items: Option<Box<Adoption>> },
    Ignored { life: u64, reason: Ignored },
}

/// A death between its commit and the settling of its items. A mod may spawn the victim in that
/// time, so all that settling needs is noted here.
pub(crate) struct Dying {
    pub victim: Life,
    pub killer: Option<PlayerId>,
    pub position: Vec3,
    pub interior: u32,
    /// The zone's rule, which holds unless a mod chooses another.
    pub usual_loss: Loss,
}

impl State {
    #[inline]
    pub(crate) fn report_death(
        &mut self,
        report: &Death,
        by_mod: Option<&Text>,
    ) -> Result<Report, Refusal> {
        // Looked up together, so that their waits for memory overlap.
        let killer = report.killer.as_ref().and_then(|key| self.killer(key));
        // A mod may kill a player who is just leaving.
        let (id, player) = if by_mod.is_some() {
            self.known(&report.player)?
        } else {
            self.online(&report.player)?
        };
        let victim = Life { player: id, number: player.life };
        if let Some(reason) = self.reason_to_ignore(player, report.life) {
            return Ok(Report::Ignored { life: victim.number, reason });
        }

        let reported = report.position.filter(|position| position.is_finite());
        let position = self.config.bounds.clamp(reported.unwrap_or(player.position));
        let interior = report.interior.unwrap_or(player.interior);
        let usual_loss = self.usual_loss(player, position);
        let killed_by = match (&report.killed_by, killer) {
            (Some(text), _) => sanitise(text),
            (None, Some((_, killer))) => killer.name.clone(),
            (None, None) => Text::UNKNOWN,
        };
        let killer = killer.map(|(life, _)| life);
        let (weapon, body_part) = (label(&report.weapon), label(&report.body_part));
        let prayer = if player.protect_item { 0 } else { player.prayer };
        let killer_key = killer.and_then(|_| report.killer.clone());
        let cause = (self.config.limits.deaths_per_player > 0).then(|| Cause {
            killer: killer_key.clone(),
            weapon: weapon.clone(),
            duel: player.duel,
            skulled: player.skulled,
            protected: player.protect_item && player.prayer > 0,
        });

        if reported != Some(position) || report.unread_interior.is_some() {
            self.warn_of_place(report, interior);
        }
        let has_items = report.inventory.is_some() || report.equipment.is_some();
        let items = has_items.then(|| self.adopt_reported_items(victim, report).into());
        let (life, at) = (victim.number, self.now());
        let (decision, holds, lock_settled, asked) = (None, Vec::new(), false, false);
        let phase = Phase::Dead(Dead {
            at,
            position,
            interior,
            decision,
            holds,
            lock_settled,
            asked,
            wish: None,
            put_off: None,
        });
        let last_death = Some(LastDeath { life, at, killed_by: killed_by.clone() });
        self.write_vitals(id, Vitals { phase, position, interior, prayer, last_death }, cause);
        if let Some(attackers) = &report.attackers {
            self.adopt_attackers(victim, attackers);
        }
        let killer_id = killer.map(|life| life.player);
        let assists = self.attackers(victim).iter().filter(|it| Some(it.life.player) != killer_id);
        let assists: Vec<_> = assists.map(|attacker| attacker.key.clone()).collect();
        if !assists.is_empty() || by_mod.is_some() {
            self.note_attackers(victim, &assists, by_mod);
        }
        let died = EventKind::Died {
            player: report.player.clone(),
            life,
            killer: killer_key,
            killed_by,
            weapon: weapon.clone(),
            body_part: body_part.clone(),
            position,
            interior,
            assists,
            by_mod: by_mod.cloned(),
        };
        self.raise(Audience::All, died);
        self.dying = Some(Dying { victim, killer: killer_id, position, interior, usual_loss });
        let death = DeathEvent { victim, killer, weapon, body_part, position, interior, at };
        Ok(Report::Committed { life, event: ModEvent::Death(death), items })
    }

    #[cold]
    fn warn_of_place(&mut self, report: &Death, interior: u32) {
        let key = &report.player;
        match report.position.filter(|position| position.is_finite()) {
            Some(position) => _ = self.clamp_position(key, position),
            None => {
                self.warn(format!("`{key}` died with no finite position; using the last known one"))
            }
        }
        if let Some(unread) = &report.unread_interior {
            let (unread, most) = (brief(unread.as_str(), 64), u32::MAX);
            self.warn(format!(
                "`{key}` died in the interior {unread}, which cannot be read, and counts as in {interior}; number the game's interiors from 0 to {most}"
            ));
        }
    }

    fn reason_to_ignore(&self, player: &Player, named_life: Option<u64>) -> Option<Ignored> {
        let cooldown_ms = u64::from(self.config.respawn.cooldown_ms);
        let cooling =
            || player.last_death.as_ref().is_some_and(|last| self.now() < last.at + cooldown_ms);
        match (player.state(self.now()), named_life) {
            (_, Some(life)) if life != player.life => Some(Ignored::StaleLife),
            (PlayerState::Dead, _) => Some(Ignored::AlreadyDead),
            (PlayerState::Waiting, _) => Some(Ignored::Waiting),
            (PlayerState::Respawning, None) => Some(Ignored::Respawning),
            (PlayerState::Alive, None) if cooling() => Some(Ignored::Cooldown),
            (PlayerState::Alive | PlayerState::Respawning, _) => None,
        }
    }

    #[inline]
    fn killer(&self, key: &str) -> Option<(Life, &Player)> {
        let (id, killer) =
            self.tables.players.find(key).filter(|(_, killer)| killer.is_online())?;
        Some((Life { player: id, number: killer.life }, killer))
    }

    /// Whether the mods are hearing this player's death.
    #[inline]
    pub(crate) fn is_dying(&self, id: PlayerId) -> bool {
        self.dying.as_ref().is_some_and(|dying| dying.victim.player == id)
    }
}

#[inline]
pub(super) fn label(text: &Option<Text>) -> Text {
    match text {
        Some(text) if text.len() > MAX_CHARS => {
            text.chars().take(MAX_CHARS).collect::<String>().into()
        }
        Some(text) if !text.is_empty() => text.clone(),
        _ => Text::UNKNOWN,
    }
}
