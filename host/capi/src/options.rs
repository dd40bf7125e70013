//! What `bardo_open` is told, and the world that it describes.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, Weak},
    time::Duration,
};

use anyhow::{Context, Result};
use bardo::{
    Config, Runtime, World, WorldBuilder,
    internal::{lock, read_text},
};
use bardo_runner::{
    cache,
    clock::ClockKind,
    mods::{Loader, Role},
    text::safe,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::status::{Failure, Status};

const USUAL_COMPILE_SECONDS: u32 = 180;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object")]
pub(crate) struct Options {
    /// A file's path, or the keys themselves.
    config: Option<Value>,
    mods: Vec<PathBuf>,
    db: Option<PathBuf>,
    clock: ClockName,
    compiler: Option<PathBuf>,
    compile_seconds: Option<u32>,
    cache_dir: Option<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ClockName {
    #[default]
    Real,
    Manual,
}

/// The compiler with its time limit, and the cache.
type Recipe = (Option<(PathBuf, Duration)>, Option<PathBuf>);

static RUNTIMES: Mutex<Vec<(Recipe, Weak<Runtime>)>> = Mutex::new(Vec::new());

impl Options {
    pub fn parse(text: &[u8]) -> Result<Self, Failure> {
        let invalid = |why: String| Failure::new(Status::InvalidArgument, why);
        let text = str::from_utf8(text).map_err(|error| {
            invalid(format!("the options are not UTF-8 ({error}); convert them, paths too"))
        })?;
        let options: Self = serde_json::from_str(text).map_err(|error| {
            let mend = r#"pass JSON such as {"db": "world.db"}, and its length without the NUL"#;
            invalid(format!("the options cannot be read: {error}; {mend}"))
        })?;
        if options.compile_seconds.is_some() && options.compiler.is_none() {
            let why = "only a process can be ended, so `compile_seconds` needs a `compiler`";
            return Err(invalid(why.into()));
        }
        Ok(options)
    }

    pub fn clock(&self) -> ClockKind {
        match self.clock {
            ClockName::Real => ClockKind::Real,
            ClockName::Manual => ClockKind::Manual,
        }
    }

    /// That of an open world, if one was made the same way.
    pub fn runtime(&self) -> Result<Arc<Runtime>> {
        let seconds = self.compile_seconds.unwrap_or(USUAL_COMPILE_SECONDS);
        let compiler = self.compiler.clone().zip(Some(Duration::from_secs(seconds.into())));
        let recipe = (compiler, self.cache_dir.clone().or_else(cache::compiled_code));
        let mut runtimes = lock(&RUNTIMES);
        runtimes.retain(|(_, runtime)| runtime.strong_count() > 0);
        let mut alike = runtimes.iter().filter(|(other, _)| *other == recipe);
        if let Some(runtime) = alike.find_map(|(_, runtime)| runtime.upgrade()) {
            return Ok(runtime);
        }
        let mut builder = Runtime::builder();
        if let Some((program, timeout)) = &recipe.0 {
            builder = builder.compile_in_child(program, ["compile"], *timeout);
        }
        if let Some(dir) = &recipe.1 {
            builder = builder.cache_dir(dir);
        }
        let runtime = Arc::new(builder.build()?);
        runtimes.push((recipe, Arc::downgrade(&runtime)));
        Ok(runtime)
    }

    /// Compiles the config's mods, then those of `mods`, as `bardo serve` does.
    pub fn plan(&self, runtime: &Runtime) -> Result<(WorldBuilder, Loader)> {
        let (config, folder) = self.read_config()?;
        let mut loader = Loader::with_runtime(runtime.clone(), Role::Host, |_, _| Ok(()));
        let gamemodes = loader.load_all(&config, folder, &self.mods)?;
        for entry in config.mods.iter().filter(|entry| !entry.on_demand) {
            if gamemodes.iter().all(|gamemode| entry.name != gamemode.name()) {
                let name = safe(&entry.name);
                eprintln!("note: the config has a mod named `{name}`, but none is loaded");
            }
        }
        let mut builder = gamemodes.iter().fold(World::builder(config), WorldBuilder::gamemode);
        if let Some(db) = &self.db {
            builder = builder.database(db);
        }
        Ok((self.clock().prepare(builder), loader))
    }

    /// The config, and the folder that its paths start from.
    fn read_config(&self) -> Result<(Config, &Path)> {
        let Some(Value::String(file)) = &self.config else {
            let keys = self.config.clone().unwrap_or(json!({}));
            return Ok((Config::from_json(keys, "config")?, Path::new("")));
        };
        let text = read_text(file).with_context(|| format!("{file}: cannot be read"))?;
        let folder = Path::new(file).parent().unwrap_or(Path::new(""));
        Ok((Config::from_toml(&text, file, None)?, folder))
    }
}
