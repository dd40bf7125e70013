//! A compiled gamemode, and what a config makes of it.

use std::{sync::Arc, time::UNIX_EPOCH};

use bardo_core::{config::ModConfig, mods::ModSetup};
use sha2::{Digest, Sha256};

use crate::{
    Config, Error, Json, Manifest, Package, Permission, oversights,
    package::match_pin,
    sandbox::{Revision, WasmProgram},
};

/// A compiled gamemode. It is cheap to clone, and any number of worlds can run it.
#[derive(Clone)]
pub struct Gamemode {
    name: String,
    sha256: String,
    package: Arc<Package>,
    program: Arc<WasmProgram>,
    warnings: Arc<[String]>,
    is_tried_alone: bool,
}

/// What comes of [`Gamemode::revised`].
pub enum Revised {
    /// The gamemode with the newer sources.
    Runs(Gamemode),
    /// They have this error, which a build would meet too.
    Fails(String),
    /// Only a build can take them, for this reason.
    NeedsBuild(String),
}

impl Gamemode {
    pub(crate) fn new(package: &Package, program: WasmProgram) -> Self {
        let of_header = package.header_note.clone().ok().flatten();
        Self {
            name: package.name.clone(),
            sha256: package.sha256(),
            package: package.clone().into(),
            warnings: of_header
                .into_iter()
                .chain(oversights::warnings(package))
                .chain(program.warnings())
                .collect(),
            program: program.into(),
            is_tried_alone: false,
        }
    }

    /// The name that its storage, timers, holds and config entry are under.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The same gamemode under a name of the host's choosing.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// The same gamemode, let off its `requires`: for a tool that only sees whether it starts.
    #[must_use]
    #[doc(hidden)]
    pub fn tried_alone(self) -> Self {
        Self { is_tried_alone: true, ..self }
    }

    /// For the draft that `bardo dev` builds: the same, with these sources in place of its own.
    #[doc(hidden)]
    pub fn revised(self, files: Vec<(String, Vec<u8>)>) -> Revised {
        let add =
            |hash: Sha256, (_, text): &(String, Vec<u8>)| hash.chain_update(Sha256::digest(text));
        let digest = files.iter().fold(Sha256::new_with_prefix(&self.sha256), add).finalize();
        let unix_ms = UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
        let revision = Revision { files, unix_ms };
        match self.program.try_revision(&revision) {
            Ok(Ok(())) => {
                let program =
                    WasmProgram { revision: Some(revision.into()), ..(*self.program).clone() };
                Revised::Runs(Self {
                    sha256: format!("{digest:x}"),
                    program: program.into(),
                    ..self
                })
            }
            Ok(Err(error)) => Revised::Fails(error),
            Err(trap) => Revised::NeedsBuild(trap.root_cause().to_string()),
        }
    }

    /// See [`Package::sha256`].
    pub fn sha256(&self) -> &str {
        &self.sha256
    }

    /// What the gamemode says of itself, if anything.
    pub fn manifest(&self) -> Option<&Manifest> {
        self.package.manifest()
    }

    /// What it was compiled from.
    pub fn package(&self) -> &Package {
        &self.package
    }

    /// The same gamemode, telling `tracer` what it does as it runs: feedback for a fuzzer. It
    /// behaves the same, and uses the same fuel.
    #[must_use]
    #[cfg(feature = "hooks")]
    #[doc(hidden)]
    pub fn traced(self, tracer: impl Fn(crate::sandbox::Trace) + Send + Sync + 'static) -> Self {
        let program = WasmProgram { tracer: Some(Arc::new(tracer)), ..(*self.program).clone() };
        Self { program: program.into(), ..self }
    }

    /// Whether the component exports this handler. An SDK exports some that the author left out.
    #[cfg(feature = "hooks")]
    #[doc(hidden)]
    pub fn exports_handler(&self, handler: bardo_core::mods::Handler) -> bool {
        bardo_core::mods::Program::handles(&*self.program, handler)
    }

    /// The interfaces that the component imports. Some toolchains import all, used or not.
    pub fn imports(&self) -> &[String] {
        &self.program.code.imports
    }

    /// The interfaces that the component exports.
    pub fn exports(&self) -> &[String] {
        &self.program.code.exports
    }

    /// What its author or the operator should know, though it loads: exports that this host never
    /// calls. Show these to whoever chose the gamemode; they quote names from the file.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub(crate) fn setup(&self, config: &Config) -> Result<ModSetup, Error> {
        let refused = |message: String| Error::gamemode(&self.name, message);
        let unlisted = ModConfig::default();
        let entry = config.mods.iter().find(|entry| entry.name == *self.name).unwrap_or(&unlisted);
        if let Some(pin) = &entry.sha256 {
            match_pin(&self.sha256, pin).map_err(refused)?;
        }
        self.package.check_origin(config, &self.name).map_err(refused)?;
        self.check_permissions(entry).map_err(refused)?;
        let settings = match self.manifest() {
            Some(manifest) => manifest.settings_with(&entry.settings).map_err(refused)?,
            None => entry.settings.clone().into(),
        };
        let terms = self.manifest().map(Manifest::terms).transpose();
        let mut terms = terms.map_err(|why| refused(why.to_string()))?.unwrap_or_default();
        if self.is_tried_alone {
            terms.requires.clear();
        }
        Ok(ModSetup {
            name: self.name.as_str().into(),
            program: self.program.clone(),
            permissions: Permission::ALL.iter().copied().filter(|&p| entry.permits(p)).collect(),
            settings: Json::try_from(settings).map_err(|e| refused(format!("settings: {e}")))?,
            limits: entry.limits.clone().unwrap_or_else(|| config.mod_limits.clone()),
            terms,
        })
    }

    fn check_permissions(&self, entry: &ModConfig) -> Result<(), String> {
        let needed = self.manifest().into_iter().flat_map(|manifest| &manifest.permissions);
        if let Some(denied) = needed.clone().find(|needed| entry.deny.contains(needed)) {
            return Err(format!(
                "needs `{denied}`; take it out of this mod's `deny` in the config"
            ));
        }
        let missing: Vec<_> = needed.filter(|&&p| !entry.permits(p)).map(|p| p.as_str()).collect();
        if missing.is_empty() {
            return Ok(());
        }
        Err(format!(
            "needs more permissions than it has. If you trust it, run `bardo` with `--allow {}`, or add \
             to the config:\n[[mods]]\nname = {}\nallow = {missing:?}",
            missing.join(" --allow "),
            toml::Value::from(self.name.as_str()),
        ))
    }
}
