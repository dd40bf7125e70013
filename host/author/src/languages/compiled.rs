//! What a toolchain makes, and what every route does with it.

use std::path::PathBuf;

use anyhow::{Context, Result};
use wasi_preview1_component_adapter_provider as adapter;

/// The world that the SDKs are generated from.
pub(super) const WORLD: &str = "gamemode-v2";

pub struct Compiled {
    pub component: Vec<u8>,
    /// The files that went into it.
    pub inputs: Vec<PathBuf>,
}

/// The files that Makefile rules depend on, as cargo and clang list them.
pub(super) fn prerequisites(rules: &str) -> Vec<PathBuf> {
    let rules = rules.replace("\\ ", "\0").replace("\\#", "#");
    let words = rules.split_ascii_whitespace().filter(|word| *word != "\\" && !word.ends_with(':'));
    words.map(|word| word.replace('\0', " ").into()).collect()
}

/// Wraps a core module, which carries its world in a custom section, as a component.
pub(super) fn componentize(module: &[u8]) -> Result<Vec<u8>> {
    wit_component::ComponentEncoder::default()
        .validate(true)
        // The C SDK frees what its `cabi_realloc` gave out after each call.
        .realloc_via_memory_grow(true)
        .module(module)?
        .adapter(
            adapter::WASI_SNAPSHOT_PREVIEW1_ADAPTER_NAME,
            adapter::WASI_SNAPSHOT_PREVIEW1_REACTOR_ADAPTER,
        )?
        .encode()
        .context("the compiled module cannot be made a component")
}
