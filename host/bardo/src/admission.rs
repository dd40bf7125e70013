//! Holding a gamemode to the digest, the keys and the version that a config demands of it.

use std::path::Path;

use bardo_core::{config::ModConfig, decode::brief};

use crate::{
    Config, Error, Package,
    files::read_file,
    package::{match_pin, sha256_hex},
    scripts,
    signature::{Signed, read_signature},
};

const CANNOT_BE_SIGNED: &str = "must be signed under this config, and only a .wasm file can be; \
                                get one with `bardo pull`, or pin this mod by its `sha256`";

impl Package {
    /// As [`Self::read`], but refuses a gamemode that breaks the `sha256`, the `trusted_keys` or the
    /// `version` that `config` has for it. A file is read once, so what is checked is what runs.
    ///
    /// The package takes `name`, and with one, no byte of a file is parsed before it has been
    /// verified. With none, the gamemode's own name picks the config's entry.
    pub fn read_under(
        path: impl AsRef<Path>,
        config: &Config,
        name: Option<&str>,
    ) -> Result<Self, Error> {
        let path = path.as_ref();
        let refused = |why| Error::gamemode(path.display(), why);
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        // Or else a changed file could escape its keys by claiming another name.
        let by_stem =
            entry_of(config, &stem).filter(|it| it.trusted_keys.is_some() && it.path.is_none());
        let name = name.or(by_stem.map(|entry| entry.name.as_str()));
        if !path.is_dir() && !scripts::is_lua(path) {
            let signature = || read_signature(path);
            return Self::admit(&stem, &read_file(path)?, signature, config, name).map_err(refused);
        }
        let check_needs_no_signature = |name: &str| match config.trusted_keys_for(name) {
            Some(_) => Err(refused(CANNOT_BE_SIGNED.into())),
            None => Ok(()),
        };
        name.map(check_needs_no_signature).transpose()?;
        let mut package = Self::read_pinned(path, name.and_then(|name| pin_of(config, name)))?;
        if let Some(name) = name {
            package.name = name.into();
        } else {
            check_needs_no_signature(&package.name)?;
            pin_of(config, &package.name).map(|pin| package.check_pin(pin)).transpose()?;
        }
        package.check_origin(config, &package.name).map_err(refused)?;
        Ok(package)
    }

    /// The same as [`Self::read_under`], for a component's bytes and the text of its signature.
    pub fn from_component_under(
        name: &str,
        bytes: impl AsRef<[u8]>,
        signature: Option<&str>,
        config: &Config,
    ) -> Result<Self, Error> {
        let unsigned = "has no signature; ask its author to publish it with `bardo publish`";
        let signature = || signature.map(String::from).ok_or_else(|| unsigned.into());
        Self::admit(name, bytes.as_ref(), signature, config, Some(name))
            .map_err(|why| Error::gamemode(name, why))
    }

    /// What its signature says, if a config asked for one as it was read.
    pub fn signed(&self) -> Option<&Signed> {
        self.signed.as_ref()
    }

    fn admit(
        stem: &str,
        bytes: &[u8],
        signature: impl Fn() -> Result<String, String>,
        config: &Config,
        name: Option<&str>,
    ) -> Result<Self, String> {
        let (name, parsed) = match name {
            Some(name) => (name.to_owned(), None),
            None => Self::split(stem, bytes).map(|it| (it.name.clone(), Some(it)))?,
        };
        pin_of(config, &name).map(|pin| match_pin(&sha256_hex(bytes), pin)).transpose()?;
        let verify = |keys| Signed::verify(bytes, &signature()?, keys);
        let signed = config.trusted_keys_for(&name).map(verify).transpose()?;
        let mut package = parsed.map_or_else(|| Self::split(stem, bytes), Ok)?;
        (package.name, package.signed) = (name, signed);
        package.check_origin(config, &package.name)?;
        Ok(package)
    }

    /// Every world asks this again, since a package can be read under one config and run under another.
    pub(crate) fn check_origin(&self, config: &Config, name: &str) -> Result<(), String> {
        let entry = entry_of(config, name);
        let mut version = self.manifest().and_then(|manifest| manifest.version.as_deref());
        if let Some(keys) = config.trusted_keys_for(name) {
            let signed = self.signed().filter(|signed| keys.contains(&signed.key)).ok_or(
                "has not been verified by a key that this config trusts for it; list its file \
                 in the config, or read it with `Package::read_under`",
            )?;
            let expected = entry.and_then(|entry| entry.signed_as.as_deref()).unwrap_or(name);
            self.check_claims(signed, expected)?;
            version = Some(&signed.version);
        }
        match entry.filter(|entry| !entry.admits_version(version)) {
            Some(ModConfig { version: Some(wanted), .. }) => Err(format!(
                "{}, but the config asks for version `{wanted}`; get that, or change `version`",
                version
                    .map_or("has no version".into(), |it| format!("is version {}", brief(it, 64)))
            )),
            _ => Ok(()),
        }
    }

    fn check_claims(&self, signed: &Signed, expected: &str) -> Result<(), String> {
        let (name, version) = (brief(&signed.name, 64), brief(&signed.version, 64));
        if signed.name != expected {
            return Err(format!(
                "its signature is for the mod `{name}`, not `{expected}`; get the right file, \
                 or ask for it by that name"
            ));
        }
        let Some(manifest) = self.manifest() else { return Ok(()) };
        let own_version = manifest.version.as_ref().unwrap_or(&signed.version);
        if manifest.name != signed.name || *own_version != signed.version {
            return Err(format!(
                "its signature is for {name} {version}, but it is {} {}; have it signed again",
                manifest.name,
                brief(own_version, 64)
            ));
        }
        Ok(())
    }
}

fn entry_of<'a>(config: &'a Config, name: &str) -> Option<&'a ModConfig> {
    config.mods.iter().find(|entry| entry.name == name)
}

fn pin_of<'a>(config: &'a Config, name: &str) -> Option<&'a str> {
    entry_of(config, name)?.sha256.as_deref()
}
