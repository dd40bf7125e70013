//! The mods that a replay runs: the recorded ones, or others in their place.

use std::collections::BTreeMap;

use bardo::{Config, Gamemode, Package, Runtime};
use serde::Serialize;

use super::format::ModName;

/// A mod that a replay runs in place of the recorded one.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Replacement {
    /// The recorded mod's name.
    pub name: String,
    /// The digest of its latest version in the recording. None if the recording has no mods.
    pub recorded_sha256: Option<String>,
    /// The digest of the one that runs.
    pub sha256: String,
}

pub(super) struct Cast {
    runtime: Runtime,
    /// By digest.
    packages: BTreeMap<String, Package>,
    /// By the recorded name, which they take, so that they get its storage and settings.
    stand_ins: BTreeMap<String, Gamemode>,
    pub replacements: Vec<Replacement>,
}

impl Cast {
    /// Each of `given` stands in for the recorded mod of its name. The rest pair up in order.
    pub fn new(
        runtime: &Runtime,
        recorded: &[ModName],
        given: &[Gamemode],
    ) -> Result<Self, String> {
        let mut names: Vec<&str> = Vec::new();
        for ModName { name, .. } in recorded {
            if !names.contains(&name.as_str()) {
                names.push(name);
            }
        }
        let (named, strangers): (Vec<_>, Vec<_>) =
            given.iter().partition(|gamemode| names.contains(&gamemode.name()));
        let mut open = names.clone();
        open.retain(|name| named.iter().all(|gamemode| gamemode.name() != *name));
        if recorded.is_empty() {
            open = strangers.iter().map(|gamemode| gamemode.name()).collect();
        }
        if let Some(stranger) = strangers.first().filter(|_| strangers.len() != open.len()) {
            return Err(format!(
                "cannot tell which mod `{}` replaces; the recording has {}: give it one of those \
                 names, or name one mod for each",
                stranger.name(),
                names.join(", ")
            ));
        }
        let (mut stand_ins, mut replacements) = (BTreeMap::new(), Vec::new());
        let named = named.into_iter().map(|gamemode| (gamemode.name(), gamemode));
        for (name, gamemode) in named.chain(open.into_iter().zip(strangers)) {
            let mut versions = recorded.iter().filter(|version| version.name == name);
            if versions.clone().all(|version| version.sha256 != gamemode.sha256()) {
                replacements.push(Replacement {
                    name: name.into(),
                    recorded_sha256: versions.next_back().map(|version| version.sha256.clone()),
                    sha256: gamemode.sha256().into(),
                });
                stand_ins.insert(name.to_owned(), gamemode.clone().named(name));
            }
        }
        Ok(Self { runtime: runtime.clone(), packages: BTreeMap::new(), stand_ins, replacements })
    }

    pub fn is_changed(&self) -> bool {
        !self.stand_ins.is_empty()
    }

    pub fn is_replaced(&self, name: &str) -> bool {
        self.stand_ins.contains_key(name)
    }

    pub fn learn(&mut self, sha256: String, package: Package) {
        self.packages.insert(sha256, package);
    }

    pub fn gamemode(&self, ModName { name, sha256 }: &ModName) -> Result<Gamemode, String> {
        if let Some(stand_in) = self.stand_ins.get(name) {
            return Ok(stand_in.clone());
        }
        let package = (self.packages.get(sha256))
            .ok_or_else(|| format!("the recording has lost the code of `{name}`; copy it again"))?;
        Ok(self.runtime.compile(package).map_err(|error| error.to_string())?.named(name))
    }

    /// The mods that a world opens with.
    pub fn roster(&self, recorded: &[ModName]) -> Result<Vec<Gamemode>, String> {
        let added = self.replacements.iter().filter(|added| added.recorded_sha256.is_none());
        let added = added.filter_map(|added| self.stand_ins.get(&added.name).cloned().map(Ok));
        recorded.iter().map(|name| self.gamemode(name)).chain(added).collect()
    }

    /// Nothing is at stake in a replay, so a new version gets the permissions that it needs.
    pub fn admit(&self, config: &mut Config) {
        config.forget_origins();
        for (name, gamemode) in &self.stand_ins {
            let needs = gamemode.manifest().into_iter().flat_map(|manifest| &manifest.permissions);
            config.mod_entry(name).allow.extend(needs);
        }
    }
}
