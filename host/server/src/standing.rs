//! How each world is doing, wherever it runs. An owner leaves a note in the catalog whenever that
//! changes, so no node has to ask another.

use std::collections::BTreeMap;

use bardo_postgres::WorldInfo;
use bardo_runner::progress::{Condition, Status};
use serde::{Deserialize, Serialize};

use crate::{scope::Scope, worlds::Server};

/// The note of a world that was released with players on their way to other worlds.
pub const HAS_DEPARTURES: &str = "has-departures";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub owner: Option<i64>,
    pub revision: i64,
    pub condition: Condition,
}

/// As the catalog has it.
pub fn noted_condition(world: &WorldInfo) -> Condition {
    let note = world.note.as_deref().and_then(|note| serde_json::from_str::<Note>(note).ok());
    let is_current = |note: &Note| {
        world.owner.is_some() && (note.owner, note.revision) == (world.owner, world.revision)
    };
    match note.filter(is_current) {
        _ if !world.is_open => Condition { status: Status::Closed, why: None },
        Some(note) => note.condition,
        None => Condition { status: Status::Opening, why: None },
    }
}

#[derive(Serialize)]
pub struct Standing {
    pub name: String,
    #[serde(flatten)]
    pub condition: Condition,
    /// A node's id. One machine has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
}

impl Server {
    /// Of every world, by name. It waits for nothing.
    pub(crate) fn standings(&self, scope: &Scope) -> Vec<Standing> {
        let mut found = BTreeMap::new();
        if let Some(fleet) = self.fleet.get() {
            let (survey, trouble) = (fleet.catalog.survey(), fleet.catalog.trouble());
            for world in survey.worlds.iter().filter(|world| scope.covers(&world.name)) {
                let owner = world.owner.filter(|_| fleet.peers.is_some()).map(|id| id.to_string());
                let condition = match &trouble {
                    Some(_) if world.is_open => {
                        Condition { status: Status::StorageFailed, why: trouble.clone() }
                    }
                    _ => noted_condition(world),
                };
                found.insert(world.name.clone(), (condition, owner));
            }
        }
        for world in self.worlds_in(scope) {
            let condition = world.condition(self.stall);
            // Its own word is newer than its note, but knows nothing of a close or a new config.
            if condition.status != Status::Ok || !found.contains_key(&world.name) {
                let owner = found.remove(&world.name).and_then(|(_, owner)| owner);
                found.insert(world.name.clone(), (condition, owner));
            }
        }
        found
            .into_iter()
            .map(|(name, (condition, owner))| Standing { name, condition, owner })
            .collect()
    }
}
