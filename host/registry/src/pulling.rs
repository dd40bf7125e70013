//! Bringing one mod's file up to date, unless that would surprise its host or stop their server.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use bardo::{
    Config, Manifest, Package, Permission,
    config::ModConfig,
    internal::{decode::brief, signature_path},
};
use semver::Version;

use crate::{
    changes::{Change, changes},
    fetching::{Fetched, fetch},
    placing::{place, read_present},
    reference::Reference,
    reply::Progress,
    session::Access,
};

pub struct Pull {
    pub source: Reference,
    pub name: String,
    /// It has the keys, the version and the permissions for the mod of that name.
    pub config: Config,
    pub path: PathBuf,
    /// Permissions that the host agrees to, beyond the config's.
    pub allowed: Vec<Permission>,
    /// Whether what is there may give way to something that is no plain upgrade.
    pub may_replace: bool,
}

/// What a pull would do.
pub struct Update {
    pub fetched: Fetched,
    /// The mod that is there, if it can be read.
    pub present: Option<Package>,
    /// Whether both files are there already.
    pub is_current: bool,
    pub changes: Vec<Change>,
    /// The permissions that it asks for, and the config does not give.
    pub ungranted: Vec<Permission>,
    /// Why it must not be applied, each with its mend.
    pub objections: Vec<String>,
}

impl Pull {
    /// Whether anything but the registry's word vouches for what comes.
    pub fn is_verified(&self) -> bool {
        self.config.trusted_keys_for(&self.name).is_some()
            || self.entry().sha256.is_some()
            || self.source.digest.is_some()
    }

    /// Fetches and verifies the mod, and writes nothing.
    pub fn prepare(&self, access: &Access, progress: Progress) -> Result<Update> {
        let is_wasm = self.path.extension().is_some_and(|it| it.eq_ignore_ascii_case("wasm"));
        ensure!(is_wasm, "{} must end in .wasm, as a pulled mod does", self.path.display());
        let there = read_present(&self.path)?;
        let wanted = (self.name.as_str(), &self.config);
        let fetched = fetch(&self.source, wanted, there.as_deref(), access, progress)?;
        let is_same = there.as_ref() == Some(&fetched.component);
        let signature = read_present(&signature_path(&self.path))?;
        let is_current =
            is_same && signature.as_deref() == fetched.signature.as_deref().map(str::as_bytes);
        let present = there.map(|bytes| Package::from_component(&self.name, bytes).ok());
        let entry = self.entry();
        let mut ungranted = Permission::ALL.to_vec();
        ungranted
            .retain(|&it| permissions_of(&fetched.package).contains(&it) && !entry.permits(it));
        let mut objections = Vec::new();
        if let Some(present) = present.as_ref().filter(|_| !is_same) {
            objections.extend(self.object_to_growth(present.as_ref(), &ungranted));
            let surprise = match present {
                Some(old) => surprise(old.manifest(), fetched.package.manifest(), &entry),
                None => Some("the file that is there cannot be read as a mod".into()),
            };
            let surprise = surprise.filter(|_| !self.may_replace);
            objections
                .extend(surprise.map(|why| format!("{why}; if you mean that, pass --replace")));
        }
        let present = present.flatten();
        let changes =
            present.as_ref().map(|old| changes(old, &fetched.package)).unwrap_or_default();
        Ok(Update { fetched, present, is_current, changes, ungranted, objections })
    }

    pub fn apply(&self, Update { fetched, .. }: &Update) -> Result<()> {
        place(&self.path, &fetched.component, fetched.signature.as_deref())
    }

    fn entry(&self) -> ModConfig {
        self.config.mods.iter().find(|entry| entry.name == *self.name).cloned().unwrap_or_default()
    }

    /// A server that runs the old file would refuse to start with the new one.
    fn object_to_growth(&self, old: Option<&Package>, ungranted: &[Permission]) -> Option<String> {
        let had = old.map(permissions_of).unwrap_or_default();
        let is_new = |it: &&Permission| !had.contains(it) && !self.allowed.contains(it);
        let names: Vec<_> = ungranted.iter().filter(is_new).map(|it| it.as_str()).collect();
        (!names.is_empty()).then(|| {
            format!(
                "it asks for more permissions than the file that is there; if you trust it, give \
                 it them in the config that you pass as --config, or pass --allow {}",
                names.join(",")
            )
        })
    }
}

pub fn permissions_of(package: &Package) -> &[Permission] {
    package.manifest().map_or(&[], |manifest| &manifest.permissions)
}

/// Why going from `old` to `new` is no plain upgrade.
fn surprise(old: Option<&Manifest>, new: Option<&Manifest>, entry: &ModConfig) -> Option<String> {
    let version = |manifest: &Manifest| Version::parse(manifest.version.as_ref()?).ok();
    let storage = |manifest: &Manifest| manifest.storage_version.map_or(1, u32::from);
    let unordered = || Some("the two files have no versions to tell which is newer".into());
    let Some((old, new)) = old.zip(new) else { return unordered() };
    if old.name != new.name {
        return Some(format!("the file that is there is another mod, `{}`", old.name));
    }
    let Some((was, is)) = version(old).zip(version(new)) else { return unordered() };
    let shown = |version: &Version| brief(&version.to_string(), 64);
    if storage(new) < storage(old) {
        return Some(format!(
            "its storage version goes back from {} to {}, so a world that has run the file that \
             is there would refuse it",
            storage(old),
            storage(new)
        ));
    }
    if is.cmp_precedence(&was).is_lt() {
        return Some(format!("the version goes back from {} to {}", shown(&was), shown(&is)));
    }
    if is == was {
        return Some(format!("the file that is there is {} too, with other bytes", shown(&is)));
    }
    let misfit = new.settings_with(&entry.settings).err();
    misfit.map(|why| format!("it would not start under the config's settings ({why})"))
}
