//! The flags that describe a world, and the config that they add up to.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bardo::{
    Config, Gamemode, Permission, Preset,
    internal::{decode, read_text},
};
use bardo_lab::{Setup, recording::Recorder, scenario::Scenario};
use bardo_runner::mods::{Loader, Role, is_same_file};
use serde_json::{Value, json};

use crate::{
    required::{self, SUGGESTED_CONFIG},
    settings::{self, Assignment, Setting},
    terminal::{quoted, safe},
};

#[derive(clap::Args, Clone)]
pub struct WorldOptions {
    /// A TOML config
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// arena or rpg, in place of the config's
    #[arg(long, value_name = "NAME")]
    pub preset: Option<Preset>,
    /// The source of all chance [default: the config's, or 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Store the world in this SQLite file
    #[arg(long, value_name = "FILE")]
    pub db: Option<PathBuf>,
    /// Give every mod a permission, such as item-loss, give-items, move-items or kill
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub allow: Vec<Permission>,
    /// Change a mod's setting: NAME=VALUE, or MOD.NAME=VALUE for one mod of several
    #[arg(long, value_name = "NAME=VALUE", value_parser = Assignment::parse)]
    pub set: Vec<Assignment>,
    /// Record everything for `bardo replay`. With --db, a restart adds to the file
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Give up on compiling a mod after this long [default: $BARDO_COMPILE_SECONDS, or 180]
    #[arg(long, value_name = "N")]
    pub compile_seconds: Option<u64>,
}

/// The config and the compiled mods, from which any number of worlds can be set up.
pub struct Plan {
    pub loader: Loader,
    pub gamemodes: Vec<Gamemode>,
    config: Config,
    /// Just the keys that the config file and the flags set, for a scenario to lay its own over.
    keys: Value,
    /// Those of `--set`, which the config and the keys have already.
    settings: Vec<Setting>,
    options: WorldOptions,
    role: Role,
    recorder: Option<Recorder>,
}

impl WorldOptions {
    /// The same, with the first mod's own `bardo.toml` if no config is named. Not for a host: that
    /// file is the author's.
    pub fn or_suggested_config(&self, mods: &[PathBuf]) -> Self {
        let suggested = mods.first().map(|folder| folder.join(SUGGESTED_CONFIG));
        Self {
            config: self.config.clone().or(suggested.filter(|path| path.is_file())),
            ..self.clone()
        }
    }

    /// Tells a host of each mod folder's own `bardo.toml`, if no config is named in its place.
    pub fn warn_of_ignored_configs(&self, mods: &[PathBuf]) {
        let suggested = mods.iter().map(|folder| folder.join(SUGGESTED_CONFIG));
        for path in suggested.filter(|path| self.config.is_none() && path.is_file()) {
            let path = safe(&quoted(&path));
            tracing::warn!(
                "{path} is ignored, since a config can grant permissions; \
                 read it, and pass `--config {path}` to use it"
            );
        }
    }

    /// Compiles the config's mods, then `mods`.
    pub fn plan(&self, mods: &[PathBuf], role: Role) -> Result<Plan> {
        self.plan_with(Loader::new(self.compile_seconds, role, bardo_author::tend)?, mods)
    }

    /// The same, sharing compiled code with every clone of `loader`.
    pub fn plan_with(&self, loader: Loader, mods: &[PathBuf]) -> Result<Plan> {
        self.plan_under(self.read_config()?, loader, mods)
    }

    /// The same, with a config that has been read already, and the keys that it was read from.
    pub fn plan_under(
        &self,
        (mut config, mut keys): (Config, Value),
        mut loader: Loader,
        mods: &[PathBuf],
    ) -> Result<Plan> {
        let role = loader.role();
        let folder = self.config.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        let mut gamemodes = loader.load_all(&config, folder, mods)?;
        if let Some(preset) = self.preset {
            keys["preset"] = json!(preset);
        }
        if let Some(seed) = self.seed {
            (config.seed, keys["seed"]) = (seed, json!(seed));
        }
        if role == Role::Author && self.config.is_none() {
            let required = required::load(mods, &gamemodes, &mut loader)?;
            gamemodes.splice(..0, required);
        }
        let settings = settings::resolve(&self.set, &gamemodes, &config)?;
        if !settings.is_empty() {
            settings::apply(&settings, &mut config);
            overlay_settings(&config, &mut keys);
        }
        settings::warn_of_fractions(&gamemodes, &config);
        let recorder = self.recorder()?;
        Ok(Plan {
            loader,
            gamemodes,
            config,
            keys,
            settings,
            options: self.clone(),
            role,
            recorder,
        })
    }

    pub fn recorder(&self) -> Result<Option<Recorder>> {
        let Some(path) = &self.record else { return Ok(None) };
        let is_shared = self.db.as_ref().is_some_and(|db| is_same_file(db, path));
        ensure!(!is_shared, "--db and --record name the same file; give each its own");
        let warn = |error: bardo::FileError| {
            eprintln!("warning: {}", safe(&error.to_string()));
        };
        let start = if self.db.is_some() { Recorder::resume } else { Recorder::create };
        Ok(Some(start(path, warn)?))
    }

    /// The config file's name and text.
    pub fn config_text(&self) -> Result<Option<(String, String)>> {
        let Some(path) = &self.config else { return Ok(None) };
        let file = path.display().to_string();
        let text = read_text(path).with_context(|| format!("{file}: cannot be read"))?;
        Ok(Some((file, text)))
    }

    fn read_config(&self) -> Result<(Config, Value)> {
        let Some((file, text)) = self.config_text()? else {
            return Ok((Config::preset(self.preset.unwrap_or(Preset::Arena)), json!({})));
        };
        Ok((Config::from_toml(&text, &file, self.preset)?, decode::from_toml(&text, &file, Ok)?))
    }
}

/// The config's entries begin with those of the keys, in the same order.
fn overlay_settings(config: &Config, keys: &mut Value) {
    let mut written = keys["mods"].as_array().cloned().unwrap_or_default().into_iter();
    let entries = config.mods.iter().map(|entry| {
        let mut keys = written.next().unwrap_or_else(|| json!({ "name": entry.name }));
        keys["settings"] = json!(entry.settings);
        keys
    });
    keys["mods"] = entries.collect();
}

impl Plan {
    /// A scenario about the first of the mods that were `named`, which come after any others.
    pub fn read_scenario(&self, path: &Path, named: &[PathBuf]) -> Result<Scenario> {
        let mut scenario = Scenario::read(path)?;
        let named = self.gamemodes.get(self.gamemodes.len().saturating_sub(named.len()));
        if let Some((named, first)) = named.zip(self.gamemodes.first()) {
            scenario.prefer_mod(named, first);
        }
        Ok(scenario)
    }

    pub fn setup(&self) -> Setup {
        for entry in self.config.mods.iter().filter(|entry| !entry.on_demand) {
            // Its `deny` or its pin would silently apply to nothing.
            if self.gamemodes.iter().all(|gamemode| entry.name != gamemode.name()) {
                let name = safe(&entry.name);
                eprintln!(
                    "note: the config has a mod named `{name}`, but none of that name is loaded"
                );
            }
        }
        self.with_config(self.config.clone())
    }

    /// The mods on a plain preset, in place of the config.
    pub fn setup_under(&self, preset: Preset) -> Setup {
        let mut config = Config::preset(preset);
        settings::apply(&self.settings, &mut config);
        self.with_config(config)
    }

    pub fn setup_for(&self, scenario: &Scenario) -> Result<Setup> {
        Ok(self.with_config(scenario.config(self.keys.clone(), &self.gamemodes)?))
    }

    fn with_config(&self, mut config: Config) -> Setup {
        let loaded = self.gamemodes.iter().map(Gamemode::name);
        let on_demand = self.config.mods.iter().filter(|entry| entry.on_demand);
        for name in loaded.chain(on_demand.map(|entry| entry.name.as_str())) {
            config.mod_entry(name).allow.extend(&self.options.allow);
        }
        let mut setup = Setup::new(config, self.gamemodes.clone());
        setup.database.clone_from(&self.options.db);
        setup.recorder.clone_from(&self.recorder);
        if self.role == Role::Author && setup.database.is_none() {
            setup.grant_needs();
        }
        setup
    }
}
