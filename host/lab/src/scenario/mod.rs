//! Scenarios: files of commands, with what each should bring about.

mod expect;
mod parse;
mod run;
#[cfg(feature = "schema")]
mod schema;
mod vocabulary;

use bardo::{
    BadCommand, Command, Config, FileError, Gamemode,
    internal::decode::{self, merge},
};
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
    warnings: Vec<FileError>,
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
    /// The mod that `settings`, `storage` and `expect_storage` are about, if not the first.
    r#mod: Option<String>,
    /// Settings for that mod.
    settings: Option<Map<String, Value>>,
    /// What it has stored before it starts, by key.
    storage: Option<Map<String, Value>>,
    /// The version that this is in, if not the manifest's `storage_version`.
    storage_version: Option<std::num::NonZeroU32>,
    /// With `false`, the gamemode's checks do not judge this scenario.
    checks: Option<bool>,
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
    /// file's keys as JSON. Its `settings` go to the mod that it names, or else the first.
    pub fn config(&self, mut base: Value, gamemodes: &[Gamemode]) -> Result<Config, FileError> {
        let SetupLine { number, preset, config, seed, settings, .. } = &self.setup;
        merge(&mut base, config.clone().unwrap_or_default().into());
        if let Some(preset) = preset {
            merge(&mut base, json!({ "preset": preset }));
        }
        let mut config = Config::from_json(base, &self.file)
            .map_err(|error| FileError::new(&self.file, *number, error.message))?;
        config.seed = seed.unwrap_or(config.seed);
        if let (Some(settings), Some(subject)) = (settings, self.subject(gamemodes)?) {
            config.mod_entry(subject.name()).settings.extend(settings.clone());
        }
        Ok(config)
    }

    /// Makes `named` the mod that the scenario is about, rather than the `first` to be loaded. One
    /// that names its mod, or has settings that only `first` knows, stays as it is.
    pub fn prefer_mod(&mut self, named: &Gamemode, first: &Gamemode) {
        let knows_all = |gamemode: &Gamemode| {
            let mut keys = self.setup.settings.iter().flat_map(Map::keys);
            keys.all(|key| gamemode.manifest().is_none_or(|it| it.settings.contains_key(key)))
        };
        if self.setup.r#mod.is_none() && (knows_all(named) || !knows_all(first)) {
            self.setup.r#mod = Some(named.name().into());
        }
    }

    /// The mod that the scenario's settings and storage are about.
    fn subject<'a>(&self, gamemodes: &'a [Gamemode]) -> Result<Option<&'a Gamemode>, FileError> {
        let Some(name) = &self.setup.r#mod else { return Ok(gamemodes.first()) };
        let found = gamemodes.iter().find(|gamemode| gamemode.name() == name);
        found.map(Some).ok_or_else(|| {
            let known: Vec<_> = gamemodes.iter().map(Gamemode::name).collect();
            FileError::new(&self.file, self.setup.number, decode::unknown("mod", name, &known))
        })
    }

    /// What its author should know, though it runs: parts that have no effect.
    pub fn warnings(&self) -> &[FileError] {
        &self.warnings
    }

    /// The commands, in order.
    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        self.lines.iter().filter_map(|line| match &line.action {
            Action::Run(command) => Some(&**command),
            _ => None,
        })
    }
}
