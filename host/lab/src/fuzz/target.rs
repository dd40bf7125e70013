//! What is fuzzed: a gamemode, the worlds to try it in, and what is known of it.

use bardo::{Config, Error, EventKind, FuzzRules, Gamemode, Op, Runtime, command};

use super::{
    case::{CURRENT_LIFE, Case, DAY_MS, Move},
    play::Play,
    words::{Harvest, Words},
};
use crate::{
    Host, Setup,
    checks::Checks,
    coverage::{Probed, Reach},
    driving::relax_timeouts,
    scenario::Scenario,
};

const MIN_TIMEOUT_MS: u32 = 10_000;

/// A gamemode to fuzz. It is the last mod of each world.
pub struct Target {
    runtime: Runtime,
    worlds: Vec<Setup>,
    checks: Vec<Checks>,
    probed: Option<Probed>,
    sources: Vec<String>,
    harvest: Harvest,
    seeds: Vec<Case>,
}

/// A target that is ready to be played.
pub(super) struct Prepared {
    pub worlds: Vec<Setup>,
    /// Their configs as they were given, which is how findings state them.
    pub configs: Vec<Config>,
    /// The gamemode to explore with: a copy with probes, if it is a script that can take them.
    pub explorer: Gamemode,
    pub rules: FuzzRules,
    pub words: Words,
    pub seeds: Vec<Case>,
}

impl Target {
    /// The last mod of `world`, in that world and under its checks. `runtime` is the one that
    /// compiled it.
    pub fn new(runtime: &Runtime, world: Setup) -> Self {
        let (harvest, seeds, worlds, probed, sources) = Default::default();
        let (runtime, checks) = (runtime.clone(), world.checks.clone());
        let mut target = Self { runtime, worlds, checks, probed, sources, harvest, seeds };
        target.add_world(world);
        target
    }

    /// Also tries the same mods in this world. Nothing is stored or recorded.
    pub fn add_world(&mut self, world: Setup) {
        self.index_of(world);
    }

    fn index_of(&mut self, world: Setup) -> usize {
        let mut world = Setup::new(world.config, world.gamemodes);
        world.config.seed = 0;
        self.worlds.iter().position(|known| known.config == world.config).unwrap_or_else(|| {
            self.harvest.config(&world.config);
            self.worlds.push(world);
            self.worlds.len() - 1
        })
    }

    /// Starts from this scenario's commands, in `world` if one is given and the mods start there.
    pub fn add_scenario(&mut self, scenario: &Scenario, world: Option<Setup>) {
        self.harvest.scenario(scenario);
        let seed = world.as_ref().map_or(0, |world| world.config.seed);
        let starts = |world: &Setup| {
            Host::open(Setup::new(world.config.clone(), world.gamemodes.clone())).is_ok()
        };
        let world = world.filter(starts).map_or(0, |world| self.index_of(world));
        let (mut moves, mut now) = (Vec::new(), 0);
        for command in scenario.commands() {
            let at = command.at.unwrap_or(now).clamp(now, now + DAY_MS);
            moves.push(Move::after(at - now, command.op.clone()));
            now = at;
        }
        self.seeds.push(Case { world, seed, moves });
    }

    /// Takes names and numbers from source code in any language.
    pub fn add_source(&mut self, text: &str) {
        self.harvest.source(text);
        self.sources.push(text.into());
    }

    /// Explores with this copy of the gamemode. One in Lua needs none to be given.
    pub fn explore_with(&mut self, probed: Probed) {
        self.probed = Some(probed);
    }

    pub(super) fn prepare(
        mut self,
        uses_probes: bool,
        mut note: impl FnMut(&str),
    ) -> Result<(Prepared, Reach), Error> {
        let Some(gamemode) = self.worlds[0].gamemodes.last().cloned() else {
            return Err(bardo::FileError::new("the target", None, "has no mod; add one").into());
        };
        let configs = self.worlds.iter().map(|world| world.config.clone()).collect();
        for world in &mut self.worlds {
            // A mod that faults in `start` is a finding. One that may not load is the user's error.
            match Host::open(world.clone()) {
                Ok(_) | Err(Error::Start(_)) => {}
                Err(error) => return Err(error),
            }
            relax_timeouts(&mut world.config, MIN_TIMEOUT_MS);
            world.config.forget_origins();
        }
        self.harvest.gamemode(&gamemode);
        let words = std::mem::take(&mut self.harvest).finish();
        let of_lua = || Probed::of_lua(&self.runtime, &gamemode);
        let mut probed = uses_probes.then(|| self.probed.take().or_else(of_lua)).flatten();
        let sample = Case::default().with_moves(everyday_round(&words));
        let output = |gamemode: &Gamemode| {
            let world = with_target(&self.worlds[0], gamemode.clone());
            let steps = Play::exactly(world, &sample, true).transcript.into_iter();
            let mut events: Vec<_> = steps.flat_map(|(_, step)| step.events).collect();
            // Where a call runs out of fuel is not the same with probes.
            events.retain(|event| !matches!(event.kind, EventKind::ModFault { .. }));
            events
        };
        if probed.take_if(|probed| output(&probed.gamemode) != output(&gamemode)).is_some() {
            note(
                "the gamemode does not act the same with probes in it, so no branch is followed \
                 and no line is counted; is a handler near its limit of fuel?",
            );
        }
        let explorer = probed.as_ref().map_or(&gamemode, |probed| &probed.gamemode).clone();
        let rules = gamemode.manifest().map(|it| it.fuzz.clone()).unwrap_or_default();
        let reach = Reach::new(&gamemode, &self.sources, probed);
        let Self { mut worlds, seeds, checks, .. } = self;
        worlds.iter_mut().for_each(|world| world.checks.clone_from(&checks));
        Ok((Prepared { worlds, configs, explorer, rules, words, seeds }, reach))
    }
}

pub(super) fn with_target(world: &Setup, target: Gamemode) -> Setup {
    let mut world = world.clone();
    world.gamemodes.pop();
    world.gamemodes.push(target);
    world
}

/// What happens all night on any server. It leaves the world as it found it.
pub(super) fn everyday_round(words: &Words) -> Vec<Move> {
    let death = command::Death::new("a").life(CURRENT_LIFE).killer("b").weapon("rifle");
    let mut ops: Vec<Op> = vec![command::Join::new("a").into(), command::Join::new("b").into()];
    ops.extend(words.events.iter().take(3).map(|(name, data)| {
        let mut event = command::GameEvent::new(name).player("b");
        event.data = data.clone().and_then(|data| data.try_into().ok());
        event.into()
    }));
    ops.extend([
        death.into(),
        command::ForceSpawn::new("a").into(),
        command::Leave::new("b").into(),
    ]);
    ops.into_iter().map(Move::now).collect()
}
