//! Which checks a gamemode has, and following one match with them.

use std::{
    collections::BTreeSet,
    fs,
    path::Path,
    sync::{Arc, Mutex},
};

use bardo::{
    Api, Command, Config, Error, FuzzRules, Gamemode, Op, Runtime, Step, Text, World, WorldBuilder,
    internal::{CHECKS_PATH, lock},
};
use serde_json::{Value, json};

use super::{
    breach::{Breach, Rule},
    promises::Promises,
    script::{Running, Script, Seen, has_word},
};

/// All the checks of one gamemode. It is cheap to clone.
#[derive(Clone)]
pub struct Checks {
    judged: Gamemode,
    script: Option<Script>,
}

impl Checks {
    /// Those of the gamemode's manifest, and of this script.
    pub fn new(runtime: &Runtime, judged: &Gamemode, file: Option<&Path>) -> Result<Self, Error> {
        let script = file.map(|file| Script::read(runtime, file)).transpose()?;
        Ok(Self { judged: judged.clone(), script })
    }

    /// The same, with the folder's `tests/checks.lua` if it has one. A gamemode may have
    /// another use for that name, and then `warn` is told.
    pub fn in_folder(
        runtime: &Runtime,
        judged: &Gamemode,
        folder: &Path,
        warn: impl FnOnce(String),
    ) -> Result<Self, Error> {
        let file = folder.join(CHECKS_PATH);
        let is_other = |text: Vec<u8>| !has_word(&text, "check") && !has_word(&text, "step");
        let is_own = judged.package().scripts().any(|(path, _)| path == CHECKS_PATH);
        let is_other = file.is_file()
            && (is_own
                || (judged.package().api() < Api::V1_1 && fs::read(&file).is_ok_and(is_other)));
        if is_other {
            let why =
                if is_own { "is part of the gamemode" } else { "has no `function check(step)`" };
            warn(format!("{} {why}, so it is ignored as checks", file.display()));
        }
        Self::new(runtime, judged, Some(&*file).filter(|file| !is_other && file.is_file()))
    }

    fn rules(&self) -> FuzzRules {
        self.judged.manifest().map(|manifest| manifest.fuzz.clone()).unwrap_or_default()
    }

    /// Whether there is nothing to judge.
    pub fn is_empty(&self) -> bool {
        let FuzzRules { conserve, eventually, .. } = self.rules();
        self.script.is_none() && conserve.is_empty() && eventually.is_empty()
    }

    /// Differs whenever a match that is under way could not go on under these checks.
    pub fn fingerprint(&self) -> Value {
        let script = self.script.as_ref().map(|script| script.guest.sha256());
        json!([script, self.rules(), self.judged.manifest().map(|manifest| &manifest.settings)])
    }
}

/// One gamemode's checks in one match.
struct Bench {
    promises: Promises,
    /// None once it has broken.
    script: Option<Running>,
}

struct Trial {
    benches: Vec<Bench>,
    quiet_ms: u64,
    waits_for_quiet: bool,
    /// The time of the latest command that did more than let time pass or ask.
    stopped_at: u64,
    has_begun: bool,
    told: BTreeSet<(usize, String)>,
    tell: Box<dyn FnMut(Breach) + Send>,
}

/// Follows one match, across the restarts of its world.
pub struct Judge(Arc<Mutex<Trial>>);

impl Judge {
    /// `tell` hears of each rule the first time that it fails, on the world's thread.
    pub fn new(
        checks: &[Checks],
        config: &Config,
        tell: impl FnMut(Breach) + Send + 'static,
    ) -> Result<Self, Error> {
        let bench = |checks @ Checks { judged, script }: &Checks| {
            let script = script.as_ref().map(|script| script.begin(judged, config)).transpose()?;
            Ok(Bench { promises: Promises::new(judged.name(), &checks.rules(), config), script })
        };
        let mut scripts = checks.iter().filter_map(|checks| checks.script.as_ref());
        let trial = Trial {
            benches: checks.iter().map(bench).collect::<Result<_, Error>>()?,
            quiet_ms: config.respawn.max_delay_ms.into(),
            waits_for_quiet: scripts.any(|script| script.waits_for_quiet),
            stopped_at: 0,
            has_begun: false,
            told: BTreeSet::new(),
            tell: Box::new(tell),
        };
        Ok(Self(Arc::new(trial.into())))
    }

    /// Judges every step of this world.
    pub fn watch(&self, world: WorldBuilder) -> WorldBuilder {
        let (trial, mut is_opening) = (self.0.clone(), true);
        if lock(&trial).benches.is_empty() {
            return world;
        }
        world.after_each_step(move |world, command, step| {
            lock(&trial).judge(world, std::mem::take(&mut is_opening), command, step);
        })
    }

    /// The times at which there is more to judge if no command comes.
    pub(crate) fn deadlines(&self) -> Vec<u64> {
        let trial = lock(&self.0);
        let quiet = trial.waits_for_quiet.then_some(trial.stopped_at + trial.quiet_ms);
        let owed = trial.benches.iter().flat_map(|it| it.promises.deadlines(trial.stopped_at));
        owed.chain(quiet).collect()
    }
}

impl Trial {
    fn judge(
        &mut self,
        world: &mut World,
        is_opening: bool,
        command: Option<&Command>,
        step: &Step,
    ) {
        let at = world.now();
        let is_idle =
            |command: &Command| command.op.is_query() || matches!(command.op, Op::Tick(_));
        // A mod that is behind has not had its time.
        let behind = self.benches.iter().any(|bench| world.is_mod_behind(&bench.promises.name));
        let is_idle = !is_opening && !behind && command.is_none_or(is_idle);
        if !is_idle {
            self.stopped_at = at;
        }
        let command = match (command, is_opening, std::mem::replace(&mut self.has_begun, true)) {
            (Some(command), ..) => json!(command),
            (None, true, false) => json!({ "op": "start" }),
            (None, true, true) => json!({ "op": "restart" }),
            (None, false, _) => json!({ "op": "tick" }),
        };
        let quiet = is_idle && at >= self.stopped_at + self.quiet_ms;
        let seen = Seen {
            command: &command,
            reply: step.reply.as_ref(),
            events: &step.events,
            at,
            quiet,
            behind,
        };
        let made = world.take_made().into_iter().map(|made| (made.by, made.item, made.units));
        let made: Vec<(Text, Text, i64)> = made.collect();
        for (index, Bench { promises, script }) in self.benches.iter_mut().enumerate() {
            let mut breaches = promises.conserve(&made, at);
            promises.hear(&step.events);
            if is_idle {
                breaches.extend(promises.overdue(world, self.stopped_at));
            }
            let verdict = script.as_mut().and_then(|script| script.judge(world, &seen));
            script.take_if(|_| verdict.as_ref().is_some_and(|it| it.kind == Rule::BrokenChecks));
            for breach in breaches.into_iter().chain(verdict) {
                if self.told.insert((index, format!("{:?} {}", breach.kind, breach.key))) {
                    (self.tell)(breach);
                }
            }
        }
    }
}
