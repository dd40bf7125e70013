use std::{collections::VecDeque, fmt};

use bardo::{Answer, Code, Command, Error, EventKind, Reply, Step, command::Tick};
use serde::Serialize;

use super::{Action, Line, Scenario};
use crate::{Host, Setup, host::bind};

const LOG_LINES: usize = 30;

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
    /// from [`Self::config`]. An error means that the world could not be opened.
    pub fn run(&self, setup: Setup, mut watch: impl FnMut(&Step)) -> Result<Outcome, Error> {
        let mut host = Host::open(setup)?;
        let mut log = VecDeque::new();
        for line in &self.lines {
            let step;
            (host, step) = act(host, &line.action)?;
            watch(&step);
            log.extend(step.events.iter().filter_map(|event| log_line(event.at, &event.kind)));
            log.drain(..log.len().saturating_sub(LOG_LINES));
            if let Some(expected) = line.expectations.unmet(&step) {
                return Ok(Outcome {
                    failure: Some(self.failure(line, expected, &step, log)),
                    host,
                });
            }
        }
        Ok(Outcome { failure: None, host })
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
