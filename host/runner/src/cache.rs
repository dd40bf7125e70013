//! Where Bardo keeps what it can make or fetch again.

use std::{env, path::PathBuf};

pub fn compiled_code() -> Option<PathBuf> {
    Some(folder("BARDO_CACHE_DIR", "bardo")?.join("code"))
}

pub fn toolchains() -> Option<PathBuf> {
    folder("BARDO_TOOLS", "bardo-tools")
}

/// The folder that `setting` names, or else `name` in the user's cache.
fn folder(setting: &str, name: &str) -> Option<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let shared = variable("XDG_CACHE_HOME")
        .or_else(|| variable("LOCALAPPDATA"))
        .or_else(|| Some(env::home_dir()?.join(".cache")));
    variable(setting).or_else(|| Some(shared?.join(name)))
}
