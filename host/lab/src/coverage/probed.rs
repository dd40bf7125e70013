//! A copy of a script in which each branch reports itself. An interpreter's own work says little
//! about where a script went.

use std::collections::BTreeMap;

use bardo::{Gamemode, Runtime};

use super::lua;

/// What a probe's text starts with. It reaches the host as the id of an item to look up.
pub(crate) const MARK: char = '\u{1}';

/// For each file, the probe that tells of each line of code. 0 is for what runs at every start.
pub type Lines = BTreeMap<String, BTreeMap<u32, u32>>;

/// A gamemode with probes. It burns more fuel, so only the original is ever judged.
#[derive(Clone)]
pub struct Probed {
    pub(crate) gamemode: Gamemode,
    pub(super) lines: Lines,
}

impl Probed {
    /// A build that a toolchain has put probes in.
    pub fn new(gamemode: Gamemode, lines: Lines) -> Self {
        Self { gamemode, lines }
    }

    /// A copy of a Lua gamemode, under the same name and manifest. None for any other.
    pub fn of_lua(runtime: &Runtime, original: &Gamemode) -> Option<Self> {
        let (mut package, mut lines, mut count) = (original.package().clone(), Lines::new(), 0);
        original.package().scripts().next()?;
        for (path, script) in original.package().scripts() {
            let (probed, own_lines) = lua::with_probes(script, &mut count);
            package = package.with_script(path, probed);
            if !path.starts_with("tests/") {
                lines.insert(path.into(), own_lines);
            }
        }
        Some(Self { gamemode: runtime.compile(&package).ok()?.named(original.name()), lines })
    }
}
