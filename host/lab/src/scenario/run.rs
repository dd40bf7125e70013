use std::{collections::VecDeque, fmt};

use bardo::{
    Answer, Code, Command, Error, EventKind, FileError, Gamemode, Reply, Step, Text, command::Tick,
    internal::decode::brief,
};
use serde::Serialize;

use super::{Action, Line, Scenario};
use crate::{Host, Setup, checks::Breach, driving::bind};

const LOG_LINES: usize = 30;
const MAX_KEY_BYTES: usize = 256;

/// How a scenario ended.
#[non_exhaustive]
pub struct Outcome {
    /// The first line that did not go as expected.
    pub failure: Option<Failure>,
    /// The world as the scenario left it.
    pub host: Host,
}

/// A line that did not go as expected.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// The scenario's file.
    pub file: String,
    /// The line's number.
    pub line: usize,
    /// The line itself.
    pub source: String,
    /// What was expected, in words.
    pub expected: String,
    /// The step's events and reply, as JSON lines.
    pub happened: Vec<String>,
    /// The latest log lines and faults.
    pub log: Vec<String>,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}\nexpected {}", self.file, self.line, self.source, self.expected)?;
        for (heading, lines) in [("what happened", &self.happened), ("the log", &self.log)] {
            if !lines.is_empty() {
                write!(f, "\n{heading}:")?;
            }
            lines.iter().try_for_each(|line| write!(f, "\n  {}", line.replace('\n', "\n    ")))?;
        }
        Ok(())
    }
}

impl Scenario {
    /// Runs to the end or the first failure, showing `watch` each step. Take the config for `setup`
    /// from [`Self::config`]. An error means that the world could not be opened, or that the
    /// checks are broken.
    pub fn run(&self, setup: Setup, mut watch: impl FnMut(&Step)) -> Result<Outcome, Error> {
        self.run_watching(setup, |_, step| watch(step))
    }

    /// The same, showing `watch` the command too, if the line is one.
    pub(crate) fn run_watching(
        &self,
        mut setup: Setup,
        mut watch: impl FnMut(Option<&Command>, &Step),
    ) -> Result<Outcome, Error> {
        if self.setup.checks == Some(false) {
            setup.checks.clear();
        }
        let subject = self.subject(&setup.gamemodes)?.cloned();
        let name = subject.as_ref().map_or("", Gamemode::name);
        let mut host = self.open(setup, subject.as_ref())?;
        let mut log = VecDeque::new();
        for line in &self.lines {
            let step;
            (host, step) = act(host, &line.action)?;
            match &line.action {
                Action::Run(command) | Action::Again(command) => watch(Some(command), &step),
                _ => watch(None, &step),
            }
            log.extend(step.events.iter().filter_map(|event| log_line(event.at, &event.kind)));
            log.drain(..log.len().saturating_sub(LOG_LINES));
            let breaches = host.breaches().into_iter().map(Breach::blame);
            let breach = breaches.collect::<Result<Vec<_>, _>>()?.into_iter().next();
            let unmet = (line.expectations.unmet(&step))
                .or_else(|| line.expectations.unmet_storage(host.world(), name))
                .or(breach.map(|breach| format!("every check to hold, but {breach}")));
            if let Some(expected) = unmet {
                return Ok(Outcome {
                    failure: Some(self.failure(line, expected, &step, log)),
                    host,
                });
            }
        }
        Ok(Outcome { failure: None, host })
    }

    /// Opens the world on the storage that the scenario gives, which a mod could have written.
    fn open(&self, setup: Setup, subject: Option<&Gamemode>) -> Result<Host, Error> {
        let Some(storage) = &self.setup.storage else { return Host::open(setup) };
        let refused = |why: String| FileError::new(&self.file, self.setup.number, why);
        let subject = subject.ok_or_else(|| refused("`storage` needs a mod; name one".into()))?;
        let stored = storage.iter().filter(|(_, value)| !value.is_null());
        let entries: Vec<(Text, Text)> =
            stored.map(|(key, value)| (key.as_str().into(), value.to_string().into())).collect();
        let most = setup.config.limits.value_bytes as usize;
        let is_unfit = |(key, value): &&(Text, Text)| {
            !(1..=MAX_KEY_BYTES).contains(&key.len()) || value.len() > most
        };
        if let Some((key, _)) = entries.iter().find(is_unfit) {
            return Err(refused(format!(
                "`{}` cannot be stored: a key has 1 to {MAX_KEY_BYTES} bytes, and a value up to {most}",
                brief(key, 64)
            ))
            .into());
        }
        let own = subject.manifest().and_then(|manifest| manifest.storage_version);
        let version = self.setup.storage_version.or(own).map_or(1, u32::from);
        Host::open_with(setup.builder().mod_storage(subject.name(), version, entries), setup)
    }

    fn failure(
        &self,
        line: &Line,
        expected: String,
        step: &Step,
        log: VecDeque<String>,
    ) -> Failure {
        Failure {
            file: self.file.clone(),
            line: line.number,
            source: line.source.clone(),
            expected,
            happened: step.lines().collect(),
            log: log.into(),
        }
    }
}

fn act(mut host: Host, action: &Action) -> Result<(Host, Step), Error> {
    let step = match action {
        Action::Start => host.drain(),
        Action::Run(command) => host.execute((**command).clone()),
        Action::Again(command) => {
            let mut command = bind((**command).clone(), host.world());
            host.bind_order(&mut command.op);
            let mut step = host.execute(command);
            // What a command is refused may change from round to round, but a bad time is a slip.
            step.reply
                .take_if(|reply| reply.result.as_ref().is_err_and(|r| r.code != Code::InvalidTime));
            step
        }
        Action::Reject(bad) => host.reject(bad.clone()),
        Action::Restart { at } => {
            let mut tick = Command::from(Tick::new());
            tick.at = *at;
            let mut step = host.execute(tick);
            if let Some(Reply { result: Ok(Answer::Done { .. }), .. }) = step.reply {
                host = host.restart()?;
                step.events.extend(host.drain().events);
            }
            step
        }
    };
    Ok((host, step))
}

fn log_line(at: u64, kind: &EventKind) -> Option<String> {
    match kind {
        EventKind::Log { r#mod, level, message, .. } => {
            Some(format!("{at} ms {} {level}: {message}", r#mod.as_deref().unwrap_or("bardo")))
        }
        EventKind::ModFault { r#mod: name, handler, reason, message, backtrace, .. } => {
            let line =
                format!("{at} ms {name} faulted in {handler} ({reason}): {message}\n{backtrace}");
            Some(line.trim_end().into())
        }
        _ => None,
    }
}
