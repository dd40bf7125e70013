//! What a config demands of where its mods come from: signing keys and versions.

use semver::{Version, VersionReq};

use super::{Config, ModConfig};
use crate::decode::Mismatch;

/// Authors write `1.2` for `1.2.0`.
pub(crate) fn parse_version(text: &str) -> Option<Version> {
    ["", ".0", ".0.0"].iter().find_map(|rest| Version::parse(&format!("{text}{rest}")).ok())
}

impl ModConfig {
    /// Whether the entry's `version`, if it has one, takes in this version of the mod.
    pub fn admits_version(&self, version: Option<&str>) -> bool {
        let Some(wanted) = &self.version else { return true };
        version.and_then(parse_version).is_some_and(|version| match Version::parse(wanted) {
            Ok(exact) => exact == version,
            Err(_) => VersionReq::parse(wanted).is_ok_and(|range| range.matches(&version)),
        })
    }
}

impl Config {
    /// The keys of which one must have signed the mod of this name. None if it needs no signature.
    pub fn trusted_keys_for(&self, name: &str) -> Option<&[String]> {
        match self.mods.iter().find(|entry| entry.name == name) {
            Some(ModConfig { trusted_keys: Some(keys), .. }) => Some(keys),
            Some(ModConfig { sha256: Some(_), .. }) => None,
            _ => self.trusted_keys.as_deref(),
        }
    }

    /// Lets other code stand in for each mod: for replays and the fuzzer, where nothing is at stake.
    #[doc(hidden)]
    pub fn forget_origins(&mut self) {
        self.trusted_keys = None;
        for entry in &mut self.mods {
            (entry.sha256, entry.trusted_keys, entry.version) = (None, None, None);
            (entry.signed_as, entry.source) = (None, None);
        }
    }

    pub(super) fn check_origins(&self) -> Result<(), Mismatch> {
        check_keys(self.trusted_keys.as_deref(), &["trusted_keys"])?;
        for (index, entry) in self.mods.iter().enumerate() {
            let index = &index.to_string();
            check_keys(entry.trusted_keys.as_deref(), &["mods", index, "trusted_keys"])?;
            if entry.version.as_ref().is_some_and(|wanted| VersionReq::parse(wanted).is_err()) {
                let mend = "write one version, such as `1.2.0`, or a range, such as `>=1.2, <2`";
                return Err(Mismatch::new(&["mods", index, "version"], mend));
            }
            if entry.signed_as.is_some() && self.trusted_keys_for(&entry.name).is_none() {
                let mend = "no signature is checked for this mod; give it `trusted_keys`";
                return Err(Mismatch::new(&["mods", index, "signed_as"], mend));
            }
        }
        Ok(())
    }
}

/// The message never repeats a value, which may be a secret key pasted by mistake.
fn check_keys(keys: Option<&[String]>, path: &[&str]) -> Result<(), Mismatch> {
    let is_base64 = |byte: u8| byte.is_ascii_alphanumeric() || b"+/".contains(&byte);
    let is_key =
        |key: &String| key.len() == 56 && key.starts_with("RW") && key.bytes().all(is_base64);
    let mend = match keys {
        Some([]) => "is empty; name a key, or leave this out to ask for no signature",
        Some(keys) if !keys.iter().all(is_key) => {
            "each must be a minisign public key: the last line of its .pub file, which is 56 \
             characters that begin with `RW`"
        }
        _ => return Ok(()),
    };
    Err(Mismatch::new(path, mend))
}
