//! What an author has probably meant, though the gamemode loads as it is.

use crate::{Api, Package};

/// Keys of a manifest that are seldom meant as settings.
const MISPLACED: [&str; 6] =
    ["api", "permissions", "subscribes", "requires", "conflicts", "storage_version"];

pub(crate) fn warnings(package: &Package) -> Vec<String> {
    let Some(manifest) = package.manifest() else { return Vec::new() };
    let misplaced = MISPLACED.iter().filter(|key| manifest.settings.contains_key(**key));
    let misplaced = misplaced.map(|key| {
        format!("has a setting named `{key}`; if the manifest's key is meant, move it above `[settings]`")
    });
    let is_deaf = manifest.api >= Api::V1_1
        && manifest.subscribes.is_empty()
        && package.sources.define_function("message");
    let deaf =
        "defines `message`, which hears nothing; list its topics in the manifest's `subscribes`";
    misplaced.chain(is_deaf.then(|| deaf.into())).collect()
}
