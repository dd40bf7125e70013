//! A package as one file: a component, with its manifest and any scripts in custom sections.

use wasm_encoder::{ComponentSection, CustomSection};
use wasmparser::{BinaryReader, Parser};

use super::{Package, Sources, sha256_hex};
use crate::{files::too_large, nesting, scripts};

// These names are a stored format. A new layout gets new names.
const MANIFEST_SECTION: &str = "bardo-manifest-v1";
const ENTRY_SECTION: &str = "bardo-entry-v1";
const SOURCE_SECTION: &str = "bardo-source-v1:";

impl Package {
    pub(crate) fn split(name: &str, bytes: &[u8]) -> Result<Self, String> {
        check_preamble(bytes)?;
        nesting::check(bytes)?;
        let broken = nesting::damaged;
        let (mut code, mut sources, mut manifest) = (bytes[..8].to_vec(), Sources::default(), None);
        let mut reader = BinaryReader::new(&bytes[8..], 8);
        while !reader.eof() {
            let start = 8 + reader.current_position();
            let id = reader.read_u8().map_err(broken)?;
            let mut section = reader.read_reader().map_err(broken)?;
            let label = if id == 0 { section.read_string().map_err(broken)? } else { "" };
            let body = section.read_bytes(section.bytes_remaining()).map_err(broken)?;
            if label == MANIFEST_SECTION {
                manifest = Some(String::from_utf8_lossy(body).into_owned());
            } else if label == ENTRY_SECTION {
                sources.entry = String::from_utf8_lossy(body).into_owned();
            } else if let Some(path) = label.strip_prefix(SOURCE_SECTION) {
                sources.files.insert(path.into(), body.into());
                if sources.files.len() > scripts::MAX_ENTRIES {
                    return Err(format!(
                        "carries over {} scripts; use fewer",
                        scripts::MAX_ENTRIES
                    ));
                }
            } else {
                code.extend(&bytes[start..8 + reader.current_position()]);
            }
        }
        let (code, sources) = (code.into(), sources.into());
        let mut package = Self {
            name: name.into(),
            code,
            sources,
            manifest: None,
            file_sha256: None,
            signed: None,
            header_note: Ok(None),
        };
        if let Some(text) = manifest {
            package = package.with_manifest(&text).map_err(|error| error.to_string())?;
        }
        Ok(Self { file_sha256: Some(sha256_hex(bytes)), ..package })
    }

    pub(super) fn sections(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut append = |name: &str, data: &[u8]| {
            CustomSection { name: name.into(), data: data.into() }.append_to_component(&mut bytes);
        };
        if let Some((_, text)) = &self.manifest {
            append(MANIFEST_SECTION, text.as_bytes());
        }
        if !self.sources.files.is_empty() {
            append(ENTRY_SECTION, self.sources.entry.as_bytes());
        }
        for (path, source) in self.scripts() {
            append(&format!("{SOURCE_SECTION}{path}"), source);
        }
        bytes
    }
}

fn check_preamble(bytes: &[u8]) -> Result<(), String> {
    Err(if bytes.len() > Package::MAX_BYTES {
        too_large()
    } else if Parser::is_component(bytes) {
        return Ok(());
    } else if Parser::is_core_wasm(bytes) {
        "is a core wasm module, not a component; build it with `bardo build`, for the target \
         wasm32-wasip2, or wrap it with `wasm-tools component new`"
            .into()
    } else {
        "is not a wasm component, or is cut off; name a .wasm component, a .lua script or a \
         gamemode's folder"
            .into()
    })
}
