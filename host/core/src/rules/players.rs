//! Who is in the world: finding, joining, leaving and the facts that the game sets.

use super::check_name;
use crate::{
    config::OnLeave,
    decode::{self, brief},
    mods::ModEvent,
    protocol::{
        AuditKind, Code, Level, Refusal, Spawn, Text, Vec3,
        command::{Join, Move, Set},
        refuse,
    },
    sanitise::sanitise,
    state::{Life, Phase, Player, PlayerId, Row, State},
};

fn non_empty(text: Text) -> Option<Text> {
    (!text.is_empty()).then_some(text)
}

impl State {
    #[inline]
    pub(crate) fn player(&self, id: PlayerId) -> Result<&Player, Refusal> {
        match self.tables.players.get(id) {
            Some(player) => Ok(player),
            None => refuse!(UnknownPlayer, "no player has the id {id}; they may have left"),
        }
    }

    /// A player who is online or kept.
    #[inline]
    pub(crate) fn known(&self, key: &str) -> Result<(PlayerId, &Player), Refusal> {
        match self.tables.players.find(key) {
            Some(found) => Ok(found),
            None => Err(self.unknown_player(key)),
        }
    }

    #[cold]
    fn unknown_player(&self, key: &str) -> Refusal {
        let message = match self.departure(key) {
            Some(departure) => format!("`{key}` has left for `{}`", departure.to),
            None => format!("`{}` is no player; send `join` first", brief(key, 64)),
        };
        Refusal::new(Code::UnknownPlayer, message)
    }

    #[inline]
    pub(crate) fn online(&self, key: &str) -> Result<(PlayerId, &Player), Refusal> {
        let (id, player) = self.known(key)?;
        if !player.is_online() {
            return refuse!(UnknownPlayer, "`{key}` is offline; send `join` first");
        }
        Ok((id, player))
    }

    pub(super) fn key_of(&self, id: PlayerId) -> Text {
        self.tables.players.get(id).map(|player| player.key.clone()).unwrap_or_default()
    }

    pub(crate) fn life(&self, id: PlayerId) -> Result<Life, Refusal> {
        Ok(Life { player: id, number: self.player(id)?.life })
    }

    /// Adds a waiting player, who spawns as soon as no mod holds them.
    pub(crate) fn add_player(&mut self, join: Join) -> Result<PlayerId, Refusal> {
        if join.player.is_empty() {
            return refuse!(InvalidCommand, "`player` is empty; name the player by a key");
        }
        check_name("player key", &join.player)?;
        if let Some(departure) = self.departure(&join.player) {
            return Err(departure.in_transit());
        }
        let (limit, tables) = (self.config.limits.players, &self.tables);
        // Whoever is on their way out may come back.
        if tables.players.len() + tables.travel.departures.len() >= limit as usize {
            return refuse!(OverLimit, "the world has {limit} players; raise `limits.players`");
        }
        let player = self.new_player(join)?;
        self.clock.last_player += 1;
        self.write(Row::Player(self.clock.last_player, Some(player.into())));
        Ok(self.clock.last_player)
    }

    pub(super) fn new_player(&mut self, join: Join) -> Result<Player, Refusal> {
        check_name("team", join.team.as_deref().unwrap_or_default())?;
        let (placed, interior) = (join.placed == Some(true), join.interior.unwrap_or(0));
        let position = match join.position {
            Some(position) if placed => Some(self.whereabouts(&join.player, position, None)?),
            position => position,
        };
        let point = position.map(|position| Spawn { position, interior, ..Spawn::default() });
        let point = point.map(|point| self.checked_point(point)).transpose()?;
        let (since, holds) = (self.now(), Vec::new());
        Ok(Player {
            name: sanitise(join.name.as_ref().unwrap_or(&join.player)),
            key: join.player,
            team: join.team.and_then(non_empty),
            left_at: None,
            life: 0,
            position: self.config.bounds.clamp(position.unwrap_or_default()),
            phase: Phase::Waiting { since, point, holds, placed, arrived: false },
            interior,
            duel: false,
            skulled: false,
            protect_item: false,
            prayer: 0,
            grave_tier: None,
            last_death: None,
            eliminators: Vec::new(),
            public_team: None,
            cause: None,
        })
    }

    /// A kept player comes back as they left, though their name, team and place may be new.
    pub(crate) fn bring_back(&mut self, id: PlayerId, join: Join) -> Result<(), Refusal> {
        if let Some(team) = &join.team {
            self.move_to_team(id, team)?;
        }
        let placed = join.placed == Some(true);
        let position = join.position.filter(|_| placed);
        let position = position.map(|at| self.whereabouts(&join.player, at, None)).transpose()?;
        self.edit_player(id, |player| {
            player.left_at = None;
            if let Some(position) = position {
                player.position = position;
                player.interior = join.interior.unwrap_or(player.interior);
            }
            if let Phase::Waiting { placed: was_placed, .. } = &mut player.phase {
                *was_placed = placed;
            }
            if let Some(name) = &join.name {
                player.name = sanitise(name);
            }
        });
        if let Some(lock) = self.lock_info(id) {
            let (key, life, stacks) = (lock.player, lock.life, lock.kept.len());
            let message =
                format!("`{key}` came back dead in life {life}, with {stacks} kept stacks");
            self.audit(AuditKind::ReconnectWithDeathLock, key, life, message);
        }
        Ok(())
    }

    /// An empty name is no team. Returns whether that is a change, which the other mods then hear.
    pub(crate) fn move_to_team(&mut self, id: PlayerId, team: &Text) -> Result<bool, Refusal> {
        check_name("team", team)?;
        let (old_team, new_team) = (self.player(id)?.team.clone(), non_empty(team.clone()));
        if old_team == new_team {
            return Ok(false);
        }
        self.edit_player(id, |player| (player.team, player.public_team) = (new_team.clone(), None));
        // A change of team was never refused for this, so it stands, unheard.
        if let Err(refusal) =
            self.tell_others(ModEvent::TeamChanged { player: self.life(id)?, old_team, new_team })
        {
            self.api().log(Level::Warn, &format!("no mod hears this change of team: {refusal}"));
        }
        Ok(true)
    }

    pub(crate) fn take_offline(&mut self, id: PlayerId) {
        let now = self.now();
        self.edit_player(id, |player| {
            player.left_at = Some(now);
            player.duel = false;
        });
    }

    /// A stored world that is opened without its preset would lose its players' items one by one.
    pub(crate) fn warn_if_no_longer_keeping(&mut self) {
        let has_left = |player: &Player| !player.is_online() && !player.has_just_arrived();
        if self.config.respawn.on_leave == OnLeave::Forget
            && self.tables.players.iter().any(|(_, player)| has_left(player))
        {
            self.warn(
                "this world has kept players who left, but under this config the next to leave is \
                 forgotten, with all that they carry; use `--preset rpg`, or `respawn.on_leave = \"keep\"`"
                    .into(),
            );
        }
    }

    /// Runs after the mods have heard the player leave.
    pub(crate) fn forget_unless_kept(&mut self, id: PlayerId) {
        if self.config.respawn.on_leave == OnLeave::Forget {
            if let Some(death) = self.tables.players.get(id).and_then(|it| self.present_death(it)) {
                self.file_death(death);
            }
            self.surrender_items(id);
            self.hits.remove(&id);
            self.start_grave_clocks(id);
            self.write(Row::Player(id, None));
        }
    }

    pub(crate) fn move_player(&mut self, to: &Move) -> Result<(), Refusal> {
        let (id, player) = self.online(&to.player)?;
        let position = self.whereabouts(&to.player, to.position, Some(player.position))?;
        self.note_position(id, position, to.interior);
        Ok(())
    }

    /// A position that the game reports, within the bounds. A player who stays outside them, against
    /// the edges where they `last` were, is warned of once.
    fn whereabouts(
        &mut self,
        key: &str,
        position: Vec3,
        last: Option<Vec3>,
    ) -> Result<Vec3, Refusal> {
        if !position.is_finite() {
            return refuse!(InvalidPoint, "{position} is not finite; send three numbers");
        }
        let clamped = self.config.bounds.clamp(position);
        let [told, held] = [position, clamped].map(<[f64; 3]>::from);
        let is_known = last.map(<[f64; 3]>::from).is_some_and(|last| {
            (0..3).all(|axis| held[axis] == told[axis] || held[axis] == last[axis])
        });
        Ok(if is_known { clamped } else { self.clamp_position(key, position) })
    }

    pub(crate) fn set_facts(&mut self, set: Set) -> Result<(), Refusal> {
        let (id, _) = self.known(&set.player)?;
        if let Some(team) = &set.team {
            self.move_to_team(id, team)?;
        }
        let tiers = &self.config.graves.tiers;
        if let Some(tier) = set.grave_tier.as_ref().filter(|tier| !tier.is_empty())
            && !tiers.contains_key(tier)
        {
            let known: Vec<_> = tiers.keys().map(Text::as_str).collect();
            return refuse!(
                UnknownTier,
                "{} (see [graves.tiers])",
                decode::unknown("tier", tier, &known)
            );
        }
        self.edit_player(id, |player| {
            if let Some(tier) = set.grave_tier {
                player.grave_tier = non_empty(tier);
            }
            player.duel = set.duel.unwrap_or(player.duel);
            player.skulled = set.skulled.unwrap_or(player.skulled);
            player.protect_item = set.protect_item.unwrap_or(player.protect_item);
            player.prayer = set.prayer.unwrap_or(player.prayer);
        });
        Ok(())
    }
}
