//! One run: a new world, the moves played in it, and what went wrong.

use bardo::{
    Answer, Command, Error, ModInfo, PlayerInfo, Step, World, command, config::Inventories,
};
use serde_json::json;

use super::{
    Kind,
    case::{Case, DAY_MS, Move},
    keeper::Keeper,
    oracle::{Oracle, Symptom},
};
use crate::{Host, Setup, host::bind};

/// The fuel that is as much work as one command.
const FUEL_PER_COMMAND: u64 = 20_000;

/// What a run leaves behind.
#[derive(Default)]
pub(super) struct Played {
    pub moves: Vec<Move>,
    /// How many of them came before the waiting for holds to end.
    pub own_moves: usize,
    /// Each distinct symptom, with how many moves it took.
    pub symptoms: Vec<(usize, Symptom)>,
    /// If it was asked for: each move's command as it was sent, or None for a restart, and its step.
    pub transcript: Vec<(Option<Command>, Step)>,
    /// Each mod's record, for every stretch between restarts.
    pub usage: Vec<ModInfo>,
}

impl Played {
    pub fn symptom(&self, key: &str) -> Option<&(usize, Symptom)> {
        self.symptoms.iter().find(|(_, symptom)| symptom.key == key)
    }

    /// The work done, in commands. Unlike time, it is the same on every machine.
    pub fn cost(&self) -> u64 {
        self.moves.len() as u64 + fuel_cost(&self.usage)
    }

    /// Finds the first move whose output is not the same in another run of the same case.
    pub fn compare(&mut self, again: &Self) {
        let lines = |played: &Self, index: usize| -> Vec<String> {
            played.transcript.get(index).into_iter().flat_map(|(_, step)| step.lines()).collect()
        };
        let step =
            |played: &'_ Self, index: usize| played.transcript.get(index).map(|(_, s)| s.clone());
        let differs = |&index: &usize| step(self, index) != step(again, index);
        if let Some(index) = (0..self.transcript.len()).find(differs) {
            let [first, second] = [&*self, again].map(|played| lines(played, index).join("\n"));
            let message = format!("two runs of the same commands differ:\n{first}\nand\n{second}");
            self.symptoms.push((index + 1, Symptom::new(Kind::Nondeterminism, "", message)));
        }
    }
}

pub(super) fn fuel_cost(usage: &[ModInfo]) -> u64 {
    usage.iter().map(|info| info.fuel_total / FUEL_PER_COMMAND).sum()
}

pub(super) struct Play {
    /// None once the world has failed to open.
    host: Option<Host>,
    oracle: Oracle,
    /// None unless the game keeps the inventories.
    keeper: Option<Keeper>,
    keeps_transcript: bool,
    pub played: Played,
}

impl Play {
    pub fn open(mut setup: Setup, seed: u64, keeps_transcript: bool) -> Self {
        setup.config.seed = seed;
        let (oracle, played) = Default::default();
        let keeper = (setup.config.inventories == Inventories::Game)
            .then(|| Keeper::new(setup.config.limits.inventory_slots));
        let mut play = Self { host: None, oracle, keeper, keeps_transcript, played };
        play.adopt(Host::open(setup));
        play
    }

    /// Plays a whole case, just as it is.
    pub fn case(setup: Setup, case: &Case, keeps_transcript: bool) -> Played {
        let mut play = Self::open(setup, case.seed, keeps_transcript);
        case.moves.iter().for_each(|next| drop(play.apply(next)));
        play.outwait_holds();
        play.finish()
    }

    pub fn world(&self) -> Option<&World> {
        self.host.as_ref().map(Host::world)
    }

    pub fn mods(&self) -> Vec<ModInfo> {
        self.host.as_ref().map(Host::mods).unwrap_or_default()
    }

    fn adopt(&mut self, opened: Result<Host, Error>) {
        match opened {
            Ok(host) => self.host = Some(host),
            Err(Error::Start(refusal)) => {
                let (message, backtrace) =
                    refusal.message.split_once('\n').unwrap_or((&refusal.message, ""));
                let symptom = Symptom::new(Kind::Fault, "start", message.into());
                self.note(Symptom { backtrace: backtrace.into(), ..symptom });
            }
            Err(error) => self.note(Symptom::host_bug(&format!("the world did not open: {error}"))),
        }
    }

    fn note(&mut self, symptom: Symptom) {
        if self.played.symptom(&symptom.key).is_none() {
            self.played.symptoms.push((self.played.moves.len(), symptom));
        }
    }

    pub fn apply(&mut self, next: &Move) -> Option<Step> {
        let host = self.host.as_mut()?;
        let command = next.command.clone().unwrap_or_else(|| command::Tick::new().into());
        let mut command = bind(command, host.world());
        self.keeper.iter_mut().for_each(|keeper| keeper.complete(&mut command.op));
        command.at = (next.wait_ms > 0).then(|| host.world().now() + next.wait_ms.min(DAY_MS));
        let sent = self.keeps_transcript.then(|| next.command.as_ref().map(|_| command.clone()));
        let mut step = host.execute(command);
        self.played.moves.push(next.clone());
        if next.command.is_none() {
            self.played.usage.extend(self.mods());
            let restarted = self.host.take()?.restart();
            self.adopt(restarted);
            step.events.extend(self.host.iter_mut().flat_map(|host| host.drain().events));
        }
        self.played.transcript.extend(sent.map(|sent| (sent, step.clone())));
        if let Some(symptom) = self.keeper.as_mut().and_then(|keeper| keeper.hear(next.op(), &step))
        {
            self.note(symptom);
        }
        let world = self.host.as_ref()?.world();
        for symptom in self.oracle.judge(next.op(), &step, world.now(), world.config()) {
            self.note(symptom);
        }
        Some(step)
    }

    /// Lets time pass with no commands, to see whether the gamemode ever lets the held go.
    pub fn outwait_holds(&mut self) {
        self.played.own_moves = self.played.moves.len();
        let Some(world) = self.world() else { return };
        let (began, cap_ms) = (world.now(), u64::from(world.config().respawn.max_delay_ms));
        // A hold that began shortly before the cap could not show whether it would have ended.
        let judged = |info: PlayerInfo| {
            let since = *self.oracle.out_since.get(&info.player)?;
            (began < since + cap_ms / 2).then(|| (since + cap_ms - 1, info))
        };
        let mut suspects: Vec<_> = held(world).into_iter().filter_map(judged).collect();
        let mut stride_ms = 10_000;
        while let Some(world) = self.world() {
            let still = held(world);
            suspects.retain(|(_, info)| {
                still.iter().any(|s| (&s.player, s.life) == (&info.player, info.life))
            });
            let Some((last_ms, info)) = suspects.iter().min_by_key(|(last_ms, _)| *last_ms) else {
                return;
            };
            let now = world.now();
            if now < *last_ms {
                self.apply(&Move::after(stride_ms.min(last_ms - now), command::Tick::new()));
                stride_ms = DAY_MS.min(stride_ms * 3);
                continue;
            }
            // Timers that are behind might yet have ended the hold.
            if world.next_deadline().is_none_or(|deadline| deadline > now) {
                self.played
                    .symptoms
                    .push((self.played.own_moves, held_to_cap(info, began, *last_ms, cap_ms)));
            }
            return;
        }
    }

    pub fn finish(mut self) -> Played {
        if self.host.as_ref().is_some_and(|host| !host.is_balanced()) {
            let epilogue = vec![json!({ "op": "ledger", "expect": { "balanced": true } })];
            self.note(Symptom { epilogue, ..Symptom::host_bug("the ledger does not balance") });
        }
        self.played.usage.extend(self.mods());
        let sides = self.keeper.as_mut().zip(self.host.as_mut());
        if let Some(symptom) = sides.and_then(|(keeper, host)| keeper.count(host)) {
            self.note(symptom);
        }
        self.played
    }
}

fn held(world: &World) -> Vec<PlayerInfo> {
    let Ok(Answer::Players { mut players, .. }) = world.peek(command::Players::new()) else {
        return Vec::new();
    };
    players.retain(|info| info.online && info.blocked.is_some() && !info.held_by.is_empty());
    players
}

fn held_to_cap(info: &PlayerInfo, from_ms: u64, last_ms: u64, cap_ms: u64) -> Symptom {
    let PlayerInfo { player, state, held_by, .. } = info;
    let holder = held_by.first().cloned().unwrap_or_default();
    let message = format!(
        "`{holder}` holds `{player}`, who is {state}, until the cap of {cap_ms} ms ends it; set a \
         timer that releases or respawns them"
    );
    let days = (from_ms..last_ms).step_by(DAY_MS as usize).skip(1);
    let mut epilogue: Vec<_> = days.map(|at| json!({ "op": "tick", "at": at })).collect();
    epilogue.push(
        json!({ "op": "player", "player": player, "at": last_ms, "expect": { "held_by": [] } }),
    );
    Symptom { epilogue, ..Symptom::new(Kind::HeldToCap, &format!("{holder} {state}"), message) }
}

#[cfg(test)]
mod tests {
    use bardo::Config;

    use super::*;

    /// No guest can be made to differ from itself, so two configs stand in for one that does.
    #[test]
    fn output_that_differs_is_found_at_its_move() {
        let moves = vec![
            Move::now(command::Join::new("a")),
            Move::now(command::Death::new("a")),
            Move::now(command::Respawn::new("a")),
        ];
        let case = Case::default().with_moves(moves);
        let play = |delay_ms| {
            let mut config = Config::default();
            config.respawn.delay_ms = delay_ms;
            Play::case(Setup::new(config, Vec::new()), &case, true)
        };
        let mut played = play(1);
        played.compare(&play(1));
        assert!(played.symptoms.is_empty());
        played.compare(&play(2));
        assert!(matches!(played.symptoms[..], [(3, Symptom { kind: Kind::Nondeterminism, .. })]));
    }
}
