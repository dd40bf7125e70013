//! Scenarios: files of commands, with what each should bring about.

mod expect;
mod parse;
mod run;
#[cfg(feature = "schema")]
mod schema;
mod vocabulary;

use bardo::{BadCommand, Command, Config, FileError, Gamemode, internal::decode::merge};
use expect::Expectations;
pub use run::{Failure, Outcome};
use serde::Deserialize;
use serde_json::{Map, Value, json};

/// A parsed scenario.
#[derive(Clone, Debug)]
pub struct Scenario {
    file: String,
    setup: SetupLine,
    lines: Vec<Line>,
}

/// The world to play in. It must be the first line.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
struct SetupLine {
    #[serde(skip)]
    number: Option<usize>,
    /// The version of the scenario format.
    format: Option<u64>,
    /// In place of the config's preset.
    preset: Option<bardo::Preset>,
    /// Keys to lay over the config.
    config: Option<Map<String, Value>>,
    /// In place of the config's seed.
    seed: Option<u64>,
    /// Settings for the first mod.
    settings: Option<Map<String, Value>>,
}

#[derive(Clone, Debug)]
struct Line {
    number: usize,
    source: String,
    action: Action,
    expectations: Expectations,
}

#[derive(Clone, Debug)]
enum Action {
    /// A `setup` line that expects something of the mods' start.
    Start,
    Restart {
        at: Option<u64>,
    },
    Run(Box<Command>),
    /// A command that a `repeat` line sends again.
    Again(Box<Command>),
    /// A bad command that the scenario expects to be refused.
    Reject(BadCommand),
}

impl Scenario {
    /// The config to run under: the scenario's `setup` laid over `base`, which holds a config
    /// file's keys as JSON. Its `settings` go to the first mod.
    pub fn config(&self, mut base: Value, gamemodes: &[Gamemode]) -> Result<Config, FileError> {
        let SetupLine { number, preset, config, seed, settings, .. } = &self.setup;
        merge(&mut base, config.clone().unwrap_or_default().into());
        if let Some(preset) = preset {
            merge(&mut base, json!({ "preset": preset }));
        }
        let mut config = Config::from_json(base, &self.file)
            .map_err(|error| FileError::new(&self.file, *number, error.message))?;
        config.seed = seed.unwrap_or(config.seed);
        if let (Some(settings), Some(first)) = (settings, gamemodes.first()) {
            config.mod_entry(first.name()).settings.extend(settings.clone());
        }
        Ok(config)
    }

    /// The commands, in order.
    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        self.lines.iter().filter_map(|line| match &line.action {
            Action::Run(command) => Some(&**command),
            _ => None,
        })
    }
}
