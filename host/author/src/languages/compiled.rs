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

/// Where the WASI adapter gets its own memory, which it keeps for good.
#[derive(PartialEq)]
pub(super) enum AdapterMemory {
    /// From `cabi_realloc`, as other tools have it.
    Allocated,
    /// From new pages, since the C SDK frees what its `cabi_realloc` gave out after each call.
    Grown,
}

/// Wraps a core module, which carries its world in a custom section, as a component.
pub(super) fn componentize(module: &[u8]) -> Result<Vec<u8>> {
    componentize_with(module, AdapterMemory::Grown)
}

pub(super) fn componentize_with(module: &[u8], memory: AdapterMemory) -> Result<Vec<u8>> {
    wit_component::ComponentEncoder::default()
        .validate(true)
        .realloc_via_memory_grow(memory == AdapterMemory::Grown)
        .module(module)?
        .adapter(
            adapter::WASI_SNAPSHOT_PREVIEW1_ADAPTER_NAME,
            adapter::WASI_SNAPSHOT_PREVIEW1_REACTOR_ADAPTER,
        )?
        .encode()
        .context("the compiled module cannot be made a component")
}

/// DWARF is most of the module and holds the author's paths. zig can strip it only together with
/// the function names, which backtraces need.
pub(super) fn without_dwarf(module: &[u8]) -> Result<Vec<u8>> {
    let (header, sections) =
        module.split_at_checked(8).context("the compiler wrote no wasm module")?;
    let mut kept = header.to_vec();
    let mut reader = wasmparser::BinaryReader::new(sections, 0);
    while !reader.eof() {
        let start = reader.current_position();
        let (id, mut section) = (reader.read_u8()?, reader.read_reader()?);
        if id != 0 || !section.read_string()?.starts_with(".debug_") {
            kept.extend(&sections[start..reader.current_position()]);
        }
    }
    Ok(kept)
}
