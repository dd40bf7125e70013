//! Bed defence. The rules, with the default settings:
//!
//! 1. Each team has a bed. A player with none of the teams joins the smallest whose bed stands.
//! 2. A bed breaks at the tenth hit by living players of other teams.
//! 3. While their bed stands, the dead come back after 5 s. Whoever dies or first joins with no bed
//!    is out until the round is over.
//! 4. A death costs the victim their resources, and nothing else. They go to the killer, or else to
//!    the latest enemy to hurt the victim in the last 10 s. With no such enemy, or no room for
//!    them, they lie in a pile for a minute.
//! 5. A team with no bed and nobody alive is beaten. The last team wins, and after 20 minutes the
//!    round is a draw.
//! 6. The next round starts 10 s later, with new beds and everyone at their base.

mod loot;
mod round;

use bardo_sdk::players::{self, Player, State};
use bardo_sdk::vocabulary::show;
use bardo_sdk::{Audience, Death, Gamemode, JoinChoice, Json, Life, Refusal};
use serde::Deserialize;

use round::Round;

#[derive(Default, Deserialize)]
struct Settings {
    teams: Vec<String>,
    bed_health: u32,
    respawn_ms: u32,
    round_ms: u32,
    intermission_ms: u32,
    resources: Vec<String>,
}

#[derive(Default)]
struct BedDefence {
    settings: Settings,
}

bardo_sdk::gamemode!(BedDefence);

// The host logs every refusal, so the handlers only stop at one.
impl Gamemode for BedDefence {
    fn start(&mut self, settings: Json) {
        self.settings = settings.parse().expect("the settings need whole numbers and names");
        assert!(self.settings.teams.len() >= 2, "the setting `teams` needs two names or more");
        round::resume(&self.settings).ok();
    }

    fn player_join(&mut self, player: Life, _returning: bool) -> JoinChoice {
        self.admit(player).ok();
        JoinChoice::Usual
    }

    fn player_death(&mut self, death: Death) {
        loot::take_from(&death, &self.settings.resources).ok();
        self.decide_respawn(death.victim).ok();
        round::end_if_won(&self.settings).ok();
    }

    fn death_settled(&mut self, victim: Life, grave: Option<&str>) {
        loot::hand_over(victim, grave).ok();
    }

    fn player_leave(&mut self, _player: Life) {
        round::end_if_won(&self.settings).ok();
    }

    fn team_changed(&mut self, _player: Life, _old: Option<&str>, _new: Option<&str>) {
        round::end_if_won(&self.settings).ok();
    }

    fn game_event(&mut self, name: &str, player: Option<Life>, data: Option<Json>) {
        let hit = data.and_then(|data| data.parse::<BedHit>().ok());
        if let ("bed-hit", Some(player), Some(hit)) = (name, player, hit) {
            self.hit_bed(player, hit.bed).ok();
        }
    }

    fn timer(&mut self, name: &str, data: Option<Json>) {
        round::timer(name, data, &self.settings).ok();
    }
}

#[derive(Deserialize)]
struct BedHit {
    bed: usize,
}

fn is_alive(player: &Player) -> bool {
    player.online && matches!(player.state, State::Alive | State::Respawning)
}

impl BedDefence {
    fn admit(&self, life: Life) -> Result<(), Refusal> {
        let (player, round) = (life.info()?, Round::load()?);
        let team = match player.team.filter(|team| self.settings.teams.contains(team)) {
            Some(team) => team,
            None => {
                let team = self.smallest_team(&round)?;
                life.set_team(Some(team))?;
                team.to_owned()
            }
        };
        round.show(&self.settings, Audience::Player(life.player))?;
        if player.state == State::Waiting && !round.lets_respawn(&team, &self.settings) {
            put_out(life)?;
        }
        Ok(())
    }

    fn smallest_team(&self, round: &Round) -> Result<&str, Refusal> {
        let all = players::all()?.into_iter();
        let taken: Vec<_> = all.filter_map(|life| life.info().ok()?.team).collect();
        let rank = |team: &&String| {
            let size = taken.iter().filter(|other| other == team).count();
            (!round.lets_respawn(team, &self.settings), size)
        };
        Ok(self.settings.teams.iter().min_by_key(rank).map_or("", String::as_str))
    }

    fn decide_respawn(&self, victim: Life) -> Result<(), Refusal> {
        let team = victim.info()?.team.unwrap_or_default();
        if !Round::load()?.lets_respawn(&team, &self.settings) {
            return put_out(victim);
        }
        victim.set_respawn(Some(self.settings.respawn_ms), None)?;
        let to = Audience::Player(victim.player);
        show::countdown("respawn", "Back in", self.settings.respawn_ms, to)
    }

    fn hit_bed(&self, life: Life, bed: usize) -> Result<(), Refusal> {
        let player = life.info()?;
        let Some(team) = self.settings.teams.get(bed) else { return Ok(()) };
        if is_alive(&player) && player.team.as_ref() != Some(team) {
            Round::load()?.hit_bed(team, &player.name, &self.settings)?;
        }
        round::end_if_won(&self.settings)
    }
}

fn put_out(life: Life) -> Result<(), Refusal> {
    life.eliminate()?;
    show::chat("You have no bed, so you wait for the next round.", Audience::Player(life.player))
}
