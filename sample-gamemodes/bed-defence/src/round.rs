//! The beds and the round's clock. They are in storage and timers, so a restart loses nothing.

use std::collections::{BTreeMap, BTreeSet};

use bardo_sdk::vocabulary::show;
use bardo_sdk::{
    Audience, Json, PlayerId, Refusal, emit, json, players, release_all, storage, timers,
};
use serde::{Deserialize, Serialize};

use crate::{Settings, is_alive};

const KEY: &str = "round";
/// Ends the round, or the intermission after it.
const CLOCK: &str = "clock";
const REGROUP: &str = "regroup";
/// Spawning no more than this in one call bounds its fuel on a full server.
const SPAWNS_PER_CALL: usize = 200;

#[derive(Default, Serialize, Deserialize)]
pub struct Round {
    /// The hits that each team's bed has taken.
    hits: BTreeMap<String, u32>,
    is_over: bool,
}

impl Round {
    pub fn load() -> Result<Self, Refusal> {
        Ok(storage::get(KEY)?.unwrap_or_default())
    }

    fn health(&self, team: &str, settings: &Settings) -> u32 {
        settings.bed_health.saturating_sub(self.hits.get(team).copied().unwrap_or(0))
    }

    pub fn lets_respawn(&self, team: &str, settings: &Settings) -> bool {
        self.is_over || self.health(team, settings) > 0
    }

    pub fn show(&self, settings: &Settings, to: Audience) -> Result<(), Refusal> {
        let teams = settings.teams.iter().map(String::as_str);
        let rows: Vec<_> = teams.map(|team| (team, self.health(team, settings).into())).collect();
        show::scoreboard(Some("Beds"), &rows, to)
    }

    pub fn hit_bed(mut self, team: &str, by: &str, settings: &Settings) -> Result<(), Refusal> {
        if self.is_over || self.health(team, settings) == 0 {
            return Ok(());
        }
        *self.hits.entry(team.into()).or_default() += 1;
        storage::set(KEY, &self)?;
        if self.health(team, settings) == 0 {
            emit("bed-broken", Some(json!({ "team": team })), Audience::All)?;
            show::announce(&format!("{by} broke the {team} bed"), Audience::All)?;
        }
        self.show(settings, Audience::All)
    }

    fn end(self, news: &str, settings: &Settings) -> Result<(), Refusal> {
        storage::set(KEY, &Self { is_over: true, ..self })?;
        timers::set(CLOCK, settings.intermission_ms, None)?;
        release_all()?;
        show::announce(news, Audience::All)?;
        show::countdown(CLOCK, "Next round in", settings.intermission_ms, Audience::All)
    }
}

/// Starts the first round's clock.
pub fn resume(settings: &Settings) -> Result<(), Refusal> {
    match timers::remaining_ms(CLOCK)? {
        Some(_) => Ok(()),
        None => timers::set(CLOCK, settings.round_ms, None),
    }
}

pub fn end_if_won(settings: &Settings) -> Result<(), Refusal> {
    let round = Round::load()?;
    let with_beds = settings.teams.iter().filter(|team| round.lets_respawn(team, settings));
    let mut left: BTreeSet<_> = with_beds.cloned().collect();
    for life in players::all()? {
        if left.len() > 1 {
            break;
        }
        let player = life.info()?;
        if is_alive(&player) {
            left.extend(player.team.filter(|team| settings.teams.contains(team)));
        }
    }
    match left.first() {
        _ if round.is_over || left.len() > 1 => Ok(()),
        Some(team) => round.end(&format!("Team {team} wins"), settings),
        None => round.end("A draw", settings),
    }
}

pub fn timer(name: &str, data: Option<Json>, settings: &Settings) -> Result<(), Refusal> {
    let round = Round::load()?;
    match name {
        REGROUP => regroup(data.and_then(|data| data.parse().ok()).unwrap_or(0)),
        _ if round.is_over => begin(settings),
        _ => round.end("Time is up: a draw", settings),
    }
}

fn begin(settings: &Settings) -> Result<(), Refusal> {
    storage::remove(KEY)?;
    timers::set(CLOCK, settings.round_ms, None)?;
    emit("round-start", None, Audience::All)?;
    Round::default().show(settings, Audience::All)?;
    regroup(0)
}

/// Sends the players from the id `first` to their team's spawn points, a batch at a time.
fn regroup(first: PlayerId) -> Result<(), Refusal> {
    let mut waiting = players::all()?.into_iter().filter(|life| life.player >= first);
    for life in waiting.by_ref().take(SPAWNS_PER_CALL) {
        // A player in a duel stays where they are.
        life.spawn_now(None).ok();
    }
    waiting.next().map_or(Ok(()), |life| timers::set(REGROUP, 0, Some(json!(life.player))))
}
