//! Telling a core module's wrapper which part of the contract the module speaks.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use semver::Version;
use wasmparser::{Parser, Payload};
use wit_component::StringEncoding;
use wit_parser::{PackageId, Resolve, WorldItem};

use super::compiled::WORLD;

const PREFIX: &str = "bardo:gamemode/";
const REQUIRED: &str = "death-events";

pub(super) struct Contract {
    pub resolve: Resolve,
    package: PackageId,
    pub version: Version,
}

impl Contract {
    pub fn read(wit: &Path) -> Result<Self> {
        let mut resolve = Resolve::default();
        let (package, _) = resolve.push_dir(wit)?;
        let version = resolve.packages[package].name.version.clone();
        Ok(Self { resolve, package, version: version.context("the WIT has no version")? })
    }

    /// Adds a world to a module that carries none: every import, and the interfaces that it exports.
    pub fn describe(mut self, module: &mut Vec<u8>) -> Result<()> {
        let Some(exports) = handler_exports(module)? else { return Ok(()) };
        self.take_version_of(&exports)?;
        let Self { mut resolve, package, version } = self;
        let world = resolve.select_world(&[package], Some(WORLD))?;

        let (mut known, mut absent) = (Vec::new(), Vec::new());
        for (key, item) in &resolve.worlds[world].exports {
            let WorldItem::Interface { id, .. } = item else { continue };
            let (interface, prefix) = (&resolve.interfaces[*id], resolve.name_world_key(key));
            let names: Vec<_> =
                interface.functions.keys().map(|name| format!("{prefix}#{name}")).collect();
            if !names.iter().any(|name| exports.contains(name)) {
                absent.push((key.clone(), interface.name.as_deref() == Some(REQUIRED)));
            }
            known.extend(names);
        }
        if let Some(name) = exports.iter().find(|name| !known.contains(name)) {
            bail!("it exports `{name}`, which is no handler. These are:\n  {}", known.join("\n  "));
        }
        ensure!(
            !absent.iter().any(|(_, is_required)| *is_required),
            "it must export a function named `{PREFIX}{REQUIRED}@{version}#player-death`"
        );
        resolve.worlds[world].exports.retain(|key, _| absent.iter().all(|(other, _)| other != key));
        wit_component::embed_component_metadata(module, &resolve, world, StringEncoding::UTF8)
    }

    /// An export's name has a version, which must go on matching when Bardo's has risen.
    fn take_version_of(&mut self, exports: &[String]) -> Result<()> {
        let version_in =
            |name: &String| Version::parse(name.split_once('@')?.1.split_once('#')?.0).ok();
        let Some(used) = exports.iter().find_map(version_in) else { return Ok(()) };
        ensure!(
            used.major == self.version.major && used <= self.version,
            "it is written for bardo:gamemode@{used}, but this Bardo has {0}; name {0} in its \
             exports, or use a Bardo that matches it",
            self.version
        );
        self.resolve.packages[self.package].name.version = Some(used.clone());
        self.version = used;
        Ok(())
    }
}

/// The exports that claim to be handlers. None if the module carries its own world, as one with
/// generated bindings does.
fn handler_exports(module: &[u8]) -> Result<Option<Vec<String>>> {
    let mut names = Vec::new();
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::CustomSection(section) if section.name().starts_with("component-type") => {
                return Ok(None);
            }
            Payload::ExportSection(exports) => {
                for export in exports {
                    let name = export?.name;
                    names.extend(name.starts_with("bardo:").then(|| name.to_owned()));
                }
            }
            _ => {}
        }
    }
    Ok(Some(names))
}
