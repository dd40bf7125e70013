//! A circuit race. The game reports checkpoints; this keeps the order, the times and the places.

mod standings;
mod track;

use bardo_sdk::players::{self, State};
use bardo_sdk::vocabulary::show;
use bardo_sdk::{
    Audience, Death, Gamemode, JoinChoice, Json, Life, PlayerId, Refusal, emit, json, now_ms,
    timers,
};
use serde::Deserialize;

use standings::{Race, Racer};
use track::Track;

const NEXT_RACE: &str = "next-race";
const LINE_UP: &str = "line-up";
/// Spawning no more than this in one call bounds its fuel on a full server.
const SPAWNS_PER_CALL: usize = 200;

#[derive(Default)]
struct Circuit {
    track: Track,
}

bardo_sdk::gamemode!(Circuit);

// The host logs every refusal, so the handlers only stop at one.
impl Gamemode for Circuit {
    fn start(&mut self, settings: Json) {
        self.track = settings.parse().expect("the settings do not describe a track");
        assert!(
            self.track.is_drivable(),
            "the settings need two `checkpoints` or more, and `laps` above 0"
        );
    }

    fn player_join(&mut self, player: Life, _returning: bool) -> JoinChoice {
        Racer::on_the_grid().save(player.player).ok();
        let racers = players::all().map_or(0, |lives| lives.len());
        JoinChoice::At(self.track.grid_point(racers.saturating_sub(1)))
    }

    fn player_leave(&mut self, player: Life) {
        Racer::retire(player.player).ok();
    }

    fn player_death(&mut self, death: Death) {
        let passed = Racer::load(death.victim.player).map_or(0, |racer| racer.passed);
        let point = self.track.respawn_point(passed);
        death.victim.set_respawn(Some(self.track.respawn_ms), Some(point)).ok();
    }

    fn game_event(&mut self, name: &str, player: Option<Life>, data: Option<Json>) {
        match (name, player) {
            ("checkpoint", Some(player)) => self.pass_checkpoint(player, data).ok(),
            ("reset", _) => self.next_race().ok(),
            _ => None,
        };
    }

    fn timer(&mut self, _name: &str, data: Option<Json>) {
        match data.and_then(|data| data.parse().ok()) {
            Some(first) => self.line_up(first).ok(),
            None => self.next_race().ok(),
        };
    }
}

#[derive(Deserialize)]
struct Checkpoint {
    index: usize,
}

impl Circuit {
    /// Ignores a checkpoint that is out of order, which is a short cut or a repeated report.
    fn pass_checkpoint(&self, life: Life, data: Option<Json>) -> Result<(), Refusal> {
        let player = life.info()?;
        let mut racer = Racer::load(life.player)?;
        let index = self.track.next_index(racer.passed);
        let in_order =
            data.is_none_or(|data| data.parse().is_ok_and(|at: Checkpoint| at.index == index));
        let driving = player.online && matches!(player.state, State::Alive | State::Respawning);
        if !in_order || !driving || self.track.is_finished(racer.passed) {
            return Ok(());
        }
        racer.passed += 1;
        racer.save(life.player)?;
        if self.track.is_finished(racer.passed) {
            show::hud("lap", None, Audience::Player(life.player))?;
            return self.finish(&player.name, now_ms() - racer.started_ms);
        }
        let progress = json!({
            "lap": self.track.lap(racer.passed),
            "next": self.track.next_index(racer.passed),
        });
        emit("progress", Some(progress), Audience::Player(life.player))?;
        self.show_lap(life, racer.passed)
    }

    fn show_lap(&self, life: Life, passed: usize) -> Result<(), Refusal> {
        let text = format!("Lap {}", self.track.lap(passed));
        show::hud("lap", Some(&text), Audience::Player(life.player))
    }

    fn finish(&self, name: &str, time_ms: u64) -> Result<(), Refusal> {
        let mut race = Race::load()?;
        let record = race.record_ms.is_none_or(|record_ms| time_ms < record_ms);
        if record {
            race.record_ms = Some(time_ms);
        }
        race.finishers += 1;
        race.save()?;
        if race.finishers == 1 {
            timers::set(NEXT_RACE, self.track.finish_window_ms, None)?;
            show::announce(&format!("{name} wins"), Audience::All)?;
            show::countdown(NEXT_RACE, "Next race in", self.track.finish_window_ms, Audience::All)?;
        }
        let result =
            json!({ "name": name, "place": race.finishers, "time_ms": time_ms, "record": record });
        emit("finished", Some(result), Audience::All)?;
        let seconds = time_ms as f64 / 1000.0;
        show::chat(&format!("{}. {name}, {seconds} s", race.finishers), Audience::All)
    }

    fn next_race(&self) -> Result<(), Refusal> {
        timers::cancel(NEXT_RACE)?;
        timers::cancel(LINE_UP)?;
        let last = Race::load()?;
        let race = Race { number: last.number + 1, finishers: 0, ..last };
        race.save()?;
        emit("race-start", Some(json!({ "race": race.number })), Audience::All)?;
        show::hud(NEXT_RACE, None, Audience::All)?;
        show::hud("lap", None, Audience::All)?;
        show::announce(&format!("Race {}", race.number), Audience::All)?;
        self.line_up(0)
    }

    /// Puts the players from the id `first` on the grid, a batch at a time.
    fn line_up(&self, first: PlayerId) -> Result<(), Refusal> {
        let grid = players::all()?.into_iter().enumerate();
        let mut waiting = grid.filter(|(_, life)| life.player >= first);
        for (place, life) in waiting.by_ref().take(SPAWNS_PER_CALL) {
            Racer::on_the_grid().save(life.player)?;
            // A player in a duel stays where they are.
            life.spawn_now(Some(self.track.grid_point(place))).ok();
        }
        waiting.next().map_or(Ok(()), |(_, life)| timers::set(LINE_UP, 0, Some(json!(life.player))))
    }
}
