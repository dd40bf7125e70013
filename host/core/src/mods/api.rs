//! What a running handler can do: respawns, players and the environment.

use super::{Call, Deed, JoinChoice, ModEvent, Point};
use crate::{
    config::{Permission, SpawnPoint},
    decode::brief,
    protocol::{
        Audience, Code, EventKind, Json, Level, PlayerState, Refusal, Spawn, Text, refuse,
        written_bytes,
    },
    state::{Decision, Life, Phase, Player, PlayerId, State},
};

const MAX_LOG_CHARS: usize = 2000;
/// What an event's line holds beside the mod's own text.
const ENVELOPE_BYTES: usize = 100;
/// Ends a handler that causes its own event, yet lets a round start spawn everyone.
const MAX_FORCED_SPAWNS_PER_CHAIN: u32 = 4;

/// The core, as the mod whose handler is running may use it. A refused call changes nothing.
pub struct Api<'a> {
    pub(super) state: &'a mut State,
}

/// Who an emit is for.
#[derive(Clone, Copy, Debug)]
pub enum To {
    All,
    Player(PlayerId),
    Server,
}

/// A player, as a mod reads them.
pub struct PlayerView<'a> {
    pub life: Life,
    pub state: PlayerState,
    pub player: &'a Player,
}

impl Call {
    /// Whether there is room for a log line or an emit whose own text is this long.
    pub(super) fn pay_for_output(&mut self, bytes: usize) -> bool {
        let total = self.output + (ENVELOPE_BYTES + self.setup.name.len() + bytes) as u64;
        let fits = total <= self.output_limit;
        if fits {
            self.output = total;
        }
        fits
    }
}

impl State {
    /// How long the running call may take by the wall clock.
    #[inline]
    pub fn call_timeout_ms(&self) -> u32 {
        self.call.as_ref().map_or(0, |call| call.timeout_ms)
    }

    #[inline]
    pub fn api(&mut self) -> Api<'_> {
        Api { state: self }
    }

    /// Counts a spawn or a kill against the chain's limit.
    pub(super) fn count_life(&mut self, by: Text, player: PlayerId) -> Result<(), Refusal> {
        if self.chain.count(by, Deed::Life(player)) > MAX_FORCED_SPAWNS_PER_CHAIN {
            return refuse!(
                OverLimit,
                "this player is spawned again and again; check the spawn's cause"
            );
        }
        Ok(())
    }

    /// The running call, if its mod has `permission`.
    #[inline]
    pub(super) fn permit(&self, permission: Permission) -> Result<&Call, Refusal> {
        match self.call.as_ref().filter(|call| call.setup.permissions.contains(&permission)) {
            Some(call) => Ok(call),
            None => {
                refuse!(Denied, "the host has not given this mod the `{permission}` permission")
            }
        }
    }

    #[inline]
    fn checked_mod_point(&self, point: Option<Point>) -> Result<Option<Spawn>, Refusal> {
        let Some(Point { position, heading, interior, data }) = point else { return Ok(None) };
        let data = self.parse_data(data.as_deref(), Code::InvalidPoint)?;
        Ok(Some(Spawn { position, heading, interior, data }))
    }

    /// The length is checked first, so that a flood is refused unparsed.
    #[inline]
    pub(super) fn parse_data(
        &self,
        text: Option<&str>,
        code: Code,
    ) -> Result<Option<Json>, Refusal> {
        let Some(text) = text else { return Ok(None) };
        self.check_value_text(text)?;
        // `null` is no data, as it is in a command and in a stored row.
        let data: Option<Json> = serde_json::from_str(text)
            .map_err(|e| Refusal::new(code, format!("`data` is not JSON: {e}")))?;
        self.check_value(data.as_ref()).map(|()| data)
    }

    pub(super) fn check_value_text(&self, text: &str) -> Result<(), Refusal> {
        let limit = self.config.limits.value_bytes;
        if text.len() > limit as usize {
            return refuse!(
                OverLimit,
                "the value is {} bytes, and the limit is {limit}",
                text.len()
            );
        }
        Ok(())
    }
}

impl Api<'_> {
    /// Runs `act` for the calling mod, whole or not at all, and logs a refusal for its author.
    #[inline]
    pub(super) fn guarded<T>(
        &mut self,
        function: &str,
        permission: Permission,
        act: impl FnOnce(&mut State, Text) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let mark = self.state.mark();
        let caller = self.state.permit(permission).map(|call| call.setup.name.clone());
        let result = caller.and_then(|caller| act(self.state, caller));
        if let Err(refusal) = &result {
            self.state.roll_back(mark);
            self.log(Level::Warn, &format!("{function} refused: {refusal}"));
        }
        result
    }

    /// For reads, where a miss is an ordinary answer and only a missing permission is logged.
    pub(super) fn reader(
        &mut self,
        function: &str,
        permission: Permission,
    ) -> Result<&State, Refusal> {
        self.guarded(function, permission, |_, _| Ok(()))?;
        Ok(self.state)
    }

    #[inline]
    pub fn set_respawn(
        &mut self,
        victim: Life,
        delay_ms: Option<u32>,
        point: Option<Point>,
    ) -> Result<(), Refusal> {
        let result = self.guarded("set-respawn", Permission::Respawn, |state, by| {
            let point = state.checked_mod_point(point)?;
            state.decide(victim, Decision { by, delay_ms, point })
        });
        if result.as_ref().is_err_and(|refusal| refusal.code == Code::AlreadyDecided) {
            self.release_respawn(victim)?;
        }
        result
    }

    pub fn hold_respawn(&mut self, victim: Life) -> Result<(), Refusal> {
        self.guarded("hold-respawn", Permission::Respawn, |s, by| s.set_hold(victim, &by, true))
    }

    pub fn release_respawn(&mut self, victim: Life) -> Result<(), Refusal> {
        self.guarded("release-respawn", Permission::Respawn, |s, by| s.set_hold(victim, &by, false))
    }

    pub fn spawn_now(&mut self, current: Life, point: Option<Point>) -> Result<(), Refusal> {
        self.guarded("spawn-now", Permission::SpawnNow, |state, by| {
            state.spawn_now(current, state.checked_mod_point(point)?)?;
            state.count_life(by, current.player)
        })
    }

    /// Carries out what the handler of `event` returned.
    #[inline]
    pub(crate) fn apply_returned(&mut self, event: &ModEvent, returned: JoinChoice) {
        match (event, returned) {
            (&ModEvent::Join { player, returning: false }, choice) => {
                self.apply_join_choice(player, choice)
            }
            (ModEvent::ChooseSpawn { .. }, JoinChoice::At(point)) => {
                let _logged = self.guarded("the chosen point", Permission::Respawn, |state, _| {
                    let chosen = state.checked_mod_point(Some(*point))?;
                    state.chosen_point =
                        chosen.map(|point| state.checked_point(point)).transpose()?;
                    Ok(())
                });
            }
            _ => {}
        }
    }

    /// Carries out what `player-join` returned for a new player. A refusal is only logged.
    pub(crate) fn apply_join_choice(&mut self, player: Life, choice: JoinChoice) {
        let _logged = match choice {
            JoinChoice::Usual => Ok(()),
            JoinChoice::Hold => self.hold_respawn(player),
            JoinChoice::At(point) => {
                self.guarded("the join point", Permission::Respawn, |state, _| {
                    let chosen = state.checked_mod_point(Some(*point))?;
                    let chosen = chosen.map(|point| state.checked_point(point)).transpose()?;
                    state.edit_player(player.player, |player| {
                        if let Phase::Waiting { point: point @ None, .. } = &mut player.phase {
                            *point = chosen;
                        }
                    });
                    Ok(())
                })
            }
        };
    }

    pub fn online_players(&mut self) -> Result<Vec<Life>, Refusal> {
        let state = self.reader("players.all", Permission::Players)?;
        state.tables.online.iter().map(|&id| state.life(id)).collect()
    }

    pub(super) fn player(&mut self, id: PlayerId) -> Result<&Player, Refusal> {
        self.reader("players.get", Permission::Players)?.player(id)
    }

    pub fn view_player(&mut self, id: PlayerId) -> Result<PlayerView<'_>, Refusal> {
        let now = self.state.now();
        let player = self.player(id)?;
        let life = Life { player: id, number: player.life };
        Ok(PlayerView { life, state: player.state(now), player })
    }

    pub fn in_duel(&mut self, id: PlayerId) -> Result<bool, Refusal> {
        self.player(id).map(|player| player.duel)
    }

    pub fn find_player(&mut self, key: &str) -> Result<Life, Refusal> {
        let (id, player) = self.reader("players.find", Permission::Players)?.known(key)?;
        Ok(Life { player: id, number: player.life })
    }

    pub fn killed_by(&mut self, victim: Life) -> Result<Text, Refusal> {
        match &self.player(victim.player)?.last_death {
            Some(last) if last.life == victim.number => Ok(last.killed_by.clone()),
            _ => refuse!(PlayerNotDead, "life {} is not the latest to have ended", victim.number),
        }
    }

    pub fn set_team(&mut self, id: PlayerId, team: Option<&str>) -> Result<(), Refusal> {
        self.change_team("set-team", id, team, false)
    }

    pub fn set_secret_team(&mut self, id: PlayerId, team: Option<&str>) -> Result<(), Refusal> {
        self.change_team("set-secret-team", id, team, true)
    }

    fn change_team(
        &mut self,
        function: &str,
        id: PlayerId,
        team: Option<&str>,
        is_secret: bool,
    ) -> Result<(), Refusal> {
        self.guarded(function, Permission::Players, |state, _| {
            let (before, team) = (state.player(id)?, Text::from(team.unwrap_or_default()));
            let (player, is_revealed) =
                (before.key.clone(), !is_secret && before.public_team.is_some());
            let known = before.public_team.clone().or(before.team.clone()).unwrap_or_default();
            if state.move_to_team(id, &team)? || is_revealed {
                if is_secret || is_revealed {
                    state.edit_player(id, |player| player.public_team = is_secret.then_some(known));
                }
                let audience =
                    if is_secret { Audience::Player { to: player.clone() } } else { Audience::All };
                let team = (!team.is_empty()).then_some(team);
                state.raise(audience, EventKind::TeamChanged { player, team });
            }
            Ok(())
        })
    }

    pub fn now_ms(&self) -> u64 {
        self.state.now()
    }

    pub fn spawn_points(&self) -> &[SpawnPoint] {
        &self.state.config.spawns
    }

    /// A number in [0, 1) from the mod's own stream.
    pub fn random(&mut self) -> f64 {
        let name = self.state.call.as_ref().map_or("", |call| &call.setup.name);
        let bits = self.state.draw(format!("mod:{name}").into());
        (bits >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn log(&mut self, level: Level, message: &str) {
        let Some(call) = &mut self.state.call else { return };
        let quota = call.setup.limits.log_lines;
        if call.log_lines > quota {
            return;
        }
        let (mut level, mut message) = (level, brief(message, MAX_LOG_CHARS));
        if call.log_lines == quota || !call.pay_for_output(written_bytes(&message)) {
            let (lines, rate) = (call.log_lines, call.setup.limits.output_bytes);
            message = format!("over-limit: dropping this handler's log after {lines} lines");
            if lines < quota {
                message += &format!(", since the mod writes over {rate} bytes a second");
            }
            (level, call.log_lines) = (Level::Warn, quota);
        }
        call.log_lines = call.log_lines.saturating_add(1);
        let r#mod = Some(call.setup.name.clone());
        self.state.raise(Audience::Operator, EventKind::Log { r#mod, level, message });
    }
}
