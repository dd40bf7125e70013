//! What a manifest promises to the host, and demands of the game and of other mods.

use bardo_core::{
    decode::{Mismatch, brief},
    mods::{Relation, Terms},
};

use super::{Api, Manifest};
use crate::{Ability, Permission, Text};

impl Manifest {
    /// What the game must be able to do for it: its `needs`, and those that its permissions imply.
    pub fn abilities(&self) -> Vec<Ability> {
        let implied = self.permissions.iter().filter_map(|permission| match permission {
            Permission::Kill => Some(Ability::Kill),
            Permission::MoveItems => Some(Ability::Transfers),
            _ => None,
        });
        let mut all: Vec<_> = self.needs.iter().copied().chain(implied).collect();
        all.sort();
        all.dedup();
        all
    }

    pub(crate) fn terms(&self) -> Result<Terms, Mismatch> {
        if self.api < Api::V1_1 && !self.subscribes.is_empty() {
            let mend = "messages need `api = \"1.1\"`; add that line";
            return Err(Mismatch::new(&["subscribes"], mend));
        }
        Ok(Terms {
            version: self.version.clone(),
            subscribes: patterns("subscribes", &self.subscribes)?,
            emits: self.emits.as_ref().map(|names| patterns("emits", names)).transpose()?,
            requires: self.relations("requires", &self.requires)?,
            conflicts: self.relations("conflicts", &self.conflicts)?,
            needs: self.abilities(),
            storage_version: self.storage_version.map_or(1, u32::from),
        })
    }

    fn relations(&self, key: &str, written: &[String]) -> Result<Vec<Relation>, Mismatch> {
        let read = |text: &String| {
            let refused = |why| Mismatch::new(&[key], format!("`{}`: {why}", brief(text, 80)));
            let relation: Relation = text.parse().map_err(refused)?;
            if relation.name.contains(['<', '>', '=']) {
                return Err(refused("put a space between the name and its versions".into()));
            }
            if relation.name == *self.name {
                return Err(refused("that is this mod; name another".into()));
            }
            Ok(relation)
        };
        written.iter().map(read).collect()
    }
}

fn patterns(key: &str, written: &[String]) -> Result<Vec<Text>, Mismatch> {
    let read = |name: &String| {
        if name.is_empty() || name.strip_suffix('*').unwrap_or(name).contains('*') {
            let name = brief(name, 64);
            let mend = format!("`{name}` matches nothing; use a name, or a prefix and then `*`");
            return Err(Mismatch::new(&[key], mend));
        }
        Ok(name.as_str().into())
    };
    written.iter().map(read).collect()
}
