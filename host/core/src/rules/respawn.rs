//! Decisions, and the one grant that ends a death.

use crate::{
    config::Trigger,
    mods::ModEvent,
    protocol::{
        Answer, Audience, AuditKind, Blocked, EventKind, Json, Refusal, RespawnRecord, Spawn,
        SpawnCause,
        command::{Confirm, ForceSpawn, Respawn},
        refuse,
    },
    state::{Dead, Decision, Life, Phase, Player, PlayerId, State},
};

impl State {
    /// The death of `victim`, if it is still waiting for its grant.
    #[inline]
    pub(crate) fn unfinished_death(&self, victim: Life) -> Result<&Dead, Refusal> {
        let player = self.player(victim.player)?;
        match player.dead().filter(|_| player.life == victim.number) {
            Some(dead) => Ok(dead),
            None => refuse!(
                PlayerNotDead,
                "life {} is not waiting for a respawn: `{}` is {} in life {}",
                victim.number,
                player.key,
                player.state(self.now()),
                player.life
            ),
        }
    }

    /// `choose-spawn` has the last word on the point, and no say in the time.
    #[inline]
    pub(super) fn check_not_choosing(&self, life: Life) -> Result<(), Refusal> {
        if self.choosing == Some(life.player) {
            return refuse!(
                AlreadyDecided,
                "this respawn is being granted; return a point instead"
            );
        }
        Ok(())
    }

    /// What to ask the mods if this death is about to get its grant, and has no point.
    pub(crate) fn spawn_question(
        &self,
        id: PlayerId,
        request: Option<&Respawn>,
    ) -> Option<ModEvent> {
        let (player, rules, now) = (self.tables.players.get(id)?, &self.config.respawn, self.now());
        let dead =
            player.dead().filter(|_| player.is_online() && player.blocked(now, rules).is_none())?;
        let is_granted = match request {
            Some(_) => now >= dead.granted_on_request_at(rules),
            None => rules.trigger == Trigger::Timer && now >= dead.ready_at(rules),
        };
        let has_point = dead.decision.as_ref().is_some_and(|decision| decision.point.is_some());
        let wish = request.and_then(|request| request.data.clone()).or(dead.wish.clone());
        let victim = Life { player: id, number: player.life };
        (is_granted && !has_point).then_some(ModEvent::ChooseSpawn { victim, wish })
    }

    #[inline]
    pub(crate) fn decide(&mut self, victim: Life, mut decision: Decision) -> Result<(), Refusal> {
        let dead = self.unfinished_death(victim)?;
        self.check_not_choosing(victim)?;
        if let Some(Decision { by, .. }) = &dead.decision {
            return refuse!(AlreadyDecided, "`{by}` has decided life {}", victim.number);
        }
        let most = self.config.respawn.max_delay_ms;
        if let Some(delay_ms) = decision.delay_ms.filter(|&delay_ms| delay_ms > most) {
            return match delay_ms {
                // What the SDKs send for a number that does not fit.
                u32::MAX => refuse!(InvalidDelay, "the delay is negative, NaN or over {most} ms"),
                _ => refuse!(InvalidDelay, "{delay_ms} ms is over the maximum of {most} ms"),
            };
        }
        if let Some(point) = &mut decision.point {
            self.check_point(point)?;
        }
        if !dead.holds.is_empty() {
            self.set_hold(victim, &decision.by, false)?;
        }
        self.write_decision(victim.player, decision);
        Ok(())
    }

    pub(crate) fn request_respawn(&mut self, request: &Respawn) -> Result<Answer, Refusal> {
        let (key, wish) = (&request.player, &request.data);
        let (id, player) = self.online(key)?;
        let (now, rules) = (self.now(), &self.config.respawn);
        if let Some(blocked) = player.blocked(now, rules) {
            return Ok(self.not_yet(id, wish, None, Some(blocked)));
        }
        let (life, point) = match &player.phase {
            Phase::Respawning { until, grant } if now < *until => (player.life, grant.clone()),
            Phase::Alive | Phase::Respawning { .. } => {
                return refuse!(PlayerNotDead, "`{key}` is alive; report the death first");
            }
            Phase::Dead(dead) => match dead.granted_on_request_at(rules).saturating_sub(now) {
                0 => self.grant_as_decided(id)?,
                wait_ms => return Ok(self.not_yet(id, wish, Some(wait_ms), None)),
            },
            Phase::Waiting { .. } => self.grant_as_decided(id)?,
        };
        Ok(Answer::Granted { granted: true, life, point })
    }

    fn not_yet(
        &mut self,
        id: PlayerId,
        wish: &Option<Json>,
        wait_ms: Option<u64>,
        blocked: Option<Blocked>,
    ) -> Answer {
        self.edit_death(id, |dead| {
            (dead.asked, dead.wish) = (true, wish.clone().or(dead.wish.take()))
        });
        Answer::NotYet { granted: false, wait_ms, blocked }
    }

    /// Writes only if the player is dead and `edit` changes something, so asking again is free.
    pub(crate) fn edit_death(&mut self, id: PlayerId, edit: impl FnOnce(&mut Dead)) {
        let Some(before) = self.tables.players.get(id).and_then(Player::dead) else { return };
        let mut after = before.clone();
        edit(&mut after);
        if after != *before {
            self.edit_player(id, |player| player.phase = Phase::Dead(after));
        }
    }

    /// Acts on a player's deadline.
    pub(crate) fn player_is_due(&mut self, id: PlayerId) -> Result<(), Refusal> {
        let (player, rules) = (self.player(id)?, &self.config.respawn);
        if player.is_online() {
            let needs_request = |dead: &Dead| {
                rules.trigger == Trigger::Request || self.now() < dead.ready_at(rules)
            };
            if !player.dead().is_some_and(needs_request) {
                return self.grant_as_decided(id).map(drop);
            }
            let (to, life) = (player.key.clone(), player.life);
            let ready = EventKind::RespawnReady { player: to.clone(), life };
            self.raise(Audience::Player { to }, ready);
            self.edit_death(id, |dead| dead.asked = false);
            return Ok(());
        }
        let Some(lock) = self.lock_info(id) else { return Ok(()) };
        self.edit_player(id, |player| {
            if let Phase::Dead(dead) = &mut player.phase {
                dead.lock_settled = true;
            }
        });
        self.release_lock(Life { player: id, number: lock.life }, lock.position, lock.interior);
        let message = format!("`{}` stayed offline; their kept items went back", lock.player);
        self.audit(AuditKind::DeathLockSettled, lock.player, lock.life, message);
        Ok(())
    }

    fn grant_as_decided(&mut self, id: PlayerId) -> Result<(u64, Spawn), Refusal> {
        let player @ &Player { position, interior, .. } = self.player(id)?;
        let (point, cause) = match &player.phase {
            Phase::Waiting { placed: true, .. } => {
                (Some(Spawn { position, interior, ..Spawn::default() }), SpawnCause::Join)
            }
            Phase::Waiting { point, .. } => (point.clone(), SpawnCause::Join),
            Phase::Dead(Dead { decision: Some(decision), .. }) => {
                (decision.point.clone(), SpawnCause::Respawn)
            }
            _ => (None, SpawnCause::Respawn),
        };
        // The bounds may have shrunk since the point was stored.
        let point = point.filter(|point| self.config.bounds.contains(point.position));
        let point = self.chosen_point.take().or(point).unwrap_or_else(|| self.policy_point(id));
        Ok((self.grant(id, point.clone(), cause)?, point))
    }

    /// The game's `spawn`.
    pub(crate) fn force_spawn(&mut self, spawn: &ForceSpawn) -> Result<u64, Refusal> {
        let (id, _) = self.online(&spawn.player)?;
        let mut point = match spawn.position {
            Some(position) => Spawn { position, ..Spawn::default() },
            None => self.policy_point(id),
        };
        point.heading = spawn.heading.unwrap_or(point.heading);
        point.interior = spawn.interior.unwrap_or(point.interior);
        self.grant(id, self.checked_point(point)?, SpawnCause::Forced)
    }

    /// A mod's `spawn-now`.
    pub(crate) fn spawn_now(&mut self, current: Life, point: Option<Spawn>) -> Result<(), Refusal> {
        let player = self.player(current.player)?;
        let key = &player.key;
        if !player.is_online() {
            return refuse!(
                UnknownPlayer,
                "`{key}` is offline, and is granted nothing until they join"
            );
        }
        self.check_current(current)?;
        self.check_not_choosing(current)?;
        if self.doomed.contains(&current) {
            return refuse!(StaleLife, "`{key}` has been killed; spawn them from `player-death`");
        }
        let living = matches!(player.phase, Phase::Alive | Phase::Respawning { .. });
        if player.duel && (living || player.blocked(self.now(), &self.config.respawn).is_some()) {
            return refuse!(InDuel, "`{key}` is in a duel, which only the game can end");
        }
        let point = match point {
            Some(point) => self.checked_point(point)?,
            None => self.policy_point(current.player),
        };
        self.grant(current.player, point, SpawnCause::Forced).map(drop)
    }

    /// The only place where a life starts.
    fn grant(&mut self, id: PlayerId, point: Spawn, cause: SpawnCause) -> Result<u64, Refusal> {
        let player = self.player(id)?;
        let (key, ended) = (player.key.clone(), Life { player: id, number: player.life });
        let death = player.dead().map(|dead| (dead.position, dead.interior));
        let placed = cause == SpawnCause::Join
            && matches!(player.phase, Phase::Waiting { placed: true, .. });
        let phase = match u64::from(self.config.respawn.confirm_ms) {
            confirm_ms if confirm_ms == 0 || cause == SpawnCause::Join => Phase::Alive,
            confirm_ms => {
                Phase::Respawning { until: self.now() + confirm_ms, grant: point.clone() }
            }
        };
        if let Some(mut record) = self.present_death(player) {
            let (at, Spawn { position, interior, .. }) = (self.now(), &point);
            let by_mod = self.acting_mod().cloned();
            let (position, interior) = (*position, *interior);
            record.respawn = Some(RespawnRecord { at, cause, by_mod, position, interior });
            self.file_death(record);
        }
        self.clock.last_life += 1;
        let life = self.clock.last_life;
        self.edit_player(id, |player| {
            (player.life, player.phase, player.cause) = (life, phase, None);
            player.eliminators.clear();
            (player.position, player.interior) = (point.position, point.interior);
            if death.is_some() {
                (player.skulled, player.protect_item) = (false, false);
            }
        });
        let spawned = EventKind::Spawned { player: key, life, cause, point: point.clone(), placed };
        self.raise(Audience::All, spawned);
        self.queue(ModEvent::Spawn { player: Life { player: id, number: life }, point, cause });
        // While the mods are hearing the death, its items are not settled; that releases the lock.
        if let Some((position, interior)) = death.filter(|_| !self.is_dying(id)) {
            self.release_lock(ended, position, interior);
        }
        Ok(life)
    }

    pub(crate) fn confirm(&mut self, confirm: &Confirm) -> Result<(), Refusal> {
        let (id, player) = self.online(&confirm.player)?;
        if let Some(named) = confirm.life.filter(|&named| named != player.life) {
            return refuse!(StaleLife, "`{}` is in life {}, not {named}", player.key, player.life);
        }
        if matches!(player.phase, Phase::Respawning { .. }) {
            self.edit_player(id, |player| player.phase = Phase::Alive);
        }
        Ok(())
    }
}
