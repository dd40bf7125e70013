//! From a path to a compiled gamemode.

use std::{
    collections::BTreeMap,
    env, fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use bardo::{
    Config, Gamemode, Manifest, Package, Runtime,
    internal::{lock, read_text},
};

use crate::{
    cache,
    text::{quoted, safe},
};

/// How long a compile may take when no flag says.
fn usual_compile_seconds() -> Result<u64> {
    let Some(text) = env::var_os("BARDO_COMPILE_SECONDS").filter(|text| !text.is_empty()) else {
        return Ok(180);
    };
    let seconds = text.to_str().and_then(|text| text.trim().parse().ok());
    seconds.with_context(|| format!("BARDO_COMPILE_SECONDS is {text:?}; set it to a whole number"))
}

/// Who runs the command. Building runs an author's toolchain outside the sandbox, so a host's
/// commands never build.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Author,
    Host,
}

/// Looks after a gamemode's folder: builds it for an author, and tells a host if it needs building.
pub type Tend = fn(&Path, Role) -> Result<()>;

#[derive(Clone)]
pub struct Loader {
    tend: Tend,
    runtime: Runtime,
    role: Role,
    /// Where each mod came from, by name.
    paths: BTreeMap<String, PathBuf>,
    /// The mods that have no file, by name. They load as they are.
    fixed: BTreeMap<String, Gamemode>,
    /// What loads in place of a folder's own build. Every clone sees a change.
    stand_ins: Arc<Mutex<BTreeMap<PathBuf, Gamemode>>>,
    /// The names that the config gives a `path`. No other file may take one, with its permissions.
    listed: BTreeMap<String, PathBuf>,
    /// It has the digests, the keys and the versions that mods are held to.
    config: Arc<Config>,
}

impl Loader {
    pub fn new(compile_seconds: Option<u64>, role: Role, tend: Tend) -> Result<Self> {
        let this_program = env::current_exe().context("cannot find the `bardo` program itself")?;
        let timeout = Duration::from_secs(compile_seconds.map_or_else(usual_compile_seconds, Ok)?);
        let builder = Runtime::builder().compile_in_child(this_program, ["compile"], timeout);
        let runtime =
            cache::compiled_code().into_iter().fold(builder, |builder, dir| builder.cache_dir(dir));
        Ok(Self::with_runtime(runtime.build()?, role, tend))
    }

    /// For a program other than `bardo`, which cannot be its own compiler.
    pub fn with_runtime(runtime: Runtime, role: Role, tend: Tend) -> Self {
        Self {
            tend,
            runtime,
            role,
            paths: BTreeMap::new(),
            fixed: BTreeMap::new(),
            stand_ins: Arc::default(),
            listed: BTreeMap::new(),
            config: Arc::default(),
        }
    }

    pub fn load(&mut self, path: &Path, name: Option<&str>) -> Result<Gamemode> {
        if let Some(gamemode) = name.and_then(|name| self.fixed.get(name)) {
            tracing::info!(
                "loading a mod as it was stored; for a new file, put the world's config"
            );
            return Ok(gamemode.clone());
        }
        let listed_as = self.listed.iter().find(|(_, listed)| is_same_file(listed, path));
        let known_as = name.or(listed_as.map(|(name, _)| name.as_str()));
        let gamemode = match self.stand_in_for(path) {
            Some(gamemode) => {
                let name = known_as.unwrap_or(gamemode.name()).to_owned();
                self.check_name_is_free(&name, path)?;
                gamemode.named(name)
            }
            None => {
                let package = self.read(path, known_as)?;
                self.check_name_is_free(package.name(), path)?;
                self.runtime.compile(&package)?
            }
        };
        for warning in gamemode.warnings() {
            eprintln!("warning: {} {}", safe(&quoted(path)), safe(warning));
        }
        self.paths.insert(gamemode.name().into(), path.into());
        Ok(gamemode)
    }

    fn check_name_is_free(&self, name: &str, path: &Path) -> Result<()> {
        if let Some(listed) = self.listed.get(name).filter(|listed| !is_same_file(listed, path)) {
            bail!(
                "{}: the config keeps the name `{name}` for {}; give this file a `[[mods]]` entry",
                path.display(),
                listed.display()
            );
        }
        Ok(())
    }

    /// From now on, this folder loads as `gamemode`, or with None as what it holds.
    pub fn stand_in(&self, folder: &Path, gamemode: Option<Gamemode>) {
        match gamemode {
            Some(gamemode) => lock(&self.stand_ins).insert(folder.into(), gamemode),
            None => lock(&self.stand_ins).remove(folder),
        };
    }

    fn stand_in_for(&self, path: &Path) -> Option<Gamemode> {
        let stand_ins = lock(&self.stand_ins);
        stand_ins.iter().find(|(folder, _)| is_same_file(folder, path)).map(|(_, it)| it.clone())
    }

    /// Pins `config`, and loads the mods that it starts with, then `named`. Its paths start from
    /// `folder`.
    pub fn load_all(
        &mut self,
        config: &Config,
        folder: &Path,
        named: &[PathBuf],
    ) -> Result<Vec<Gamemode>> {
        self.pin(config);
        let listed: Vec<_> = (config.mods.iter())
            .filter_map(|entry| Some((entry, folder.join(entry.path.as_ref()?))))
            .collect();
        listed.iter().for_each(|(entry, path)| self.list(&entry.name, path.clone()));
        let mut gamemodes = Vec::new();
        for (entry, path) in &listed {
            if !entry.on_demand && !named.iter().any(|named| is_same_file(named, path)) {
                ensure!(
                    entry.source.is_none() || path.exists(),
                    "{}: is not there yet; fetch it from its `source` with `bardo pull --config FILE`",
                    path.display()
                );
                gamemodes.push(self.load(path, Some(&entry.name))?);
            }
        }
        for path in named {
            gamemodes.push(self.load(path, None)?);
        }
        Ok(gamemodes)
    }

    pub fn runtime(&self) -> &Runtime {
        &self.runtime
    }

    /// From now on, its name loads this gamemode, whatever any file holds.
    pub fn fix(&mut self, gamemode: Gamemode) {
        self.paths.insert(gamemode.name().into(), PathBuf::new());
        self.fixed.insert(gamemode.name().into(), gamemode);
    }

    /// Notes where the config says that a mod is.
    pub fn list(&mut self, name: &str, path: PathBuf) {
        self.listed.insert(name.into(), path.clone());
        self.paths.insert(name.into(), path);
    }

    /// From now on, a mod that breaks its pin, its keys or its version in `config` is not compiled.
    pub fn pin(&mut self, config: &Config) {
        self.config = config.clone().into();
    }

    pub fn names(&self) -> Vec<&str> {
        self.paths.keys().map(String::as_str).collect()
    }

    pub fn role(&self) -> Role {
        self.role
    }

    /// Where the mod of this name was loaded from.
    pub fn path_of(&self, name: &str) -> Option<&Path> {
        self.paths.get(name).map(PathBuf::as_path)
    }

    fn read(&self, path: &Path, name: Option<&str>) -> Result<Package> {
        let is_folder = path.join(Manifest::FILE_NAME).is_file();
        if is_folder && self.role == Role::Author {
            match name.map(String::from).or_else(|| name_in_manifest(path)) {
                // A folder has no signature, so it is refused, and none of its build may run first.
                Some(name) if self.config.trusted_keys_for(&name).is_some() => {
                    return Ok(Package::read_under(path, &self.config, Some(&name))?);
                }
                _ => (self.tend)(path, Role::Author)?,
            }
        }
        let package = Package::read_under(path, &self.config, name)?;
        let is_built = is_folder && path.join(Package::BUILT_PATH).exists();
        if is_built && self.role == Role::Host {
            (self.tend)(path, Role::Host)?;
        }
        Ok(package)
    }
}

fn name_in_manifest(folder: &Path) -> Option<String> {
    let text = read_text(folder.join(Manifest::FILE_NAME)).ok()?;
    Some(Manifest::parse(&text, Manifest::FILE_NAME).ok()?.name)
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a == b || fs::canonicalize(a).is_ok_and(|a| fs::canonicalize(b).is_ok_and(|b| a == b))
}
