//! One run: a new world, the moves played in it, and what went wrong.

use bardo::{Command, Error, ModInfo, Op, Step, World, command, config::Inventories};
use serde_json::json;

use super::{
    Kind,
    case::{Case, DAY_MS, Move},
    keeper::Keeper,
    oracle::{Oracle, Symptom},
};
use crate::{Host, Setup, driving::bind};

/// The fuel that is as much work as one command.
const FUEL_PER_COMMAND: u64 = 20_000;
/// What a game with no `spawn` waits, before it asks for a respawn.
const RESPAWN_WAIT_MS: u64 = 30_000;

/// What a run leaves behind.
#[derive(Default)]
pub(super) struct Played {
    pub moves: Vec<Move>,
    /// How many of them came before the waiting that ends a run.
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
    pub host: Option<Host>,
    pub oracle: Oracle,
    /// The commands that the gamemode's game never sends.
    without: Vec<String>,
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
        let manifest = setup.gamemodes.last().and_then(|gamemode| gamemode.manifest());
        let without = manifest.map(|it| it.fuzz.without.clone()).unwrap_or_default();
        let mut play = Self { host: None, oracle, without, keeper, keeps_transcript, played };
        play.adopt(Host::open(setup));
        play
    }

    /// A run that has played all of a case.
    pub fn through(setup: Setup, case: &Case, keeps_transcript: bool) -> Self {
        let mut play = Self::open(setup, case.seed, keeps_transcript);
        case.moves.iter().for_each(|next| drop(play.apply(next)));
        play
    }

    /// Plays a case just as it is, with no waiting after it.
    pub fn exactly(setup: Setup, case: &Case, keeps_transcript: bool) -> Played {
        Self::through(setup, case, keeps_transcript).finish()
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

    pub fn note(&mut self, symptom: Symptom) {
        if self.played.symptom(&symptom.key).is_none() {
            self.played.symptoms.push((self.played.moves.len(), symptom));
        }
    }

    /// What to play in place of a command that the game never sends. Its time still passes.
    fn substitute(&self, next: &Move) -> Option<Move> {
        let is_banned = |name: &str| self.without.iter().any(|banned| banned == name);
        is_banned(next.op().map_or("restart", Op::name)).then(|| match next.op() {
            Some(Op::ForceSpawn(spawn)) if !is_banned("respawn") => {
                Move::after(next.wait_ms + RESPAWN_WAIT_MS, command::Respawn::new(&spawn.player))
            }
            _ => Move::after(next.wait_ms, command::Tick::new()),
        })
    }

    pub fn apply(&mut self, next: &Move) -> Option<Step> {
        let substitute = self.substitute(next);
        let next = substitute.as_ref().unwrap_or(next);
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
        let host = self.host.as_ref()?;
        let (world, breaches) = (host.world(), host.breaches().into_iter().map(Symptom::from));
        let symptoms = self.oracle.judge(next.op(), &step, world.now(), world.config());
        symptoms.into_iter().chain(breaches).for_each(|symptom| self.note(symptom));
        Some(step)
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
            Play::exactly(Setup::new(config, Vec::new()), &case, true)
        };
        let mut played = play(1);
        played.compare(&play(1));
        assert!(played.symptoms.is_empty());
        played.compare(&play(2));
        assert!(matches!(played.symptoms[..], [(3, Symptom { kind: Kind::Nondeterminism, .. })]));
    }
}
