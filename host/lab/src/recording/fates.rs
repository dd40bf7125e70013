//! What became of each death, in a recording and in its replay.

use std::collections::BTreeMap;

use bardo::{GraveKind, Spawn, Stack};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// How a death ended.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Respawn {
    /// From the death to the grant.
    pub waited_ms: u64,
    /// Where the player came back.
    #[serde(flatten)]
    pub point: Spawn,
}

/// What a death cost.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Loss {
    /// What it left behind, if anything.
    pub left: Option<GraveKind>,
    /// The stacks in that.
    pub stacks: u64,
    /// The inventory that they came back with, if the death or the grant reported one.
    pub back_with: Option<Vec<Stack>>,
    /// What the death's order removes, in a game that keeps the inventories.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub removed: Vec<Stack>,
}

/// Something about one death that a replay changed.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Change<T> {
    /// The recording's line for the death.
    pub line: usize,
    /// When the player died.
    pub at: u64,
    /// Their key.
    pub player: String,
    /// As it was.
    pub recorded: T,
    /// As it would be.
    pub replayed: T,
}

/// What a changed mod does to a whole match.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Changes {
    /// The deaths in the recording.
    pub deaths: usize,
    /// Those that did not happen in the replay, because the player was not alive then.
    pub deaths_missed: usize,
    /// None stands for a player who had not come back when they left or the recording ended.
    pub respawns: Vec<Change<Option<Respawn>>>,
    /// The deaths that cost something else.
    pub losses: Vec<Change<Loss>>,
    /// How often each event came, where that differs.
    pub events: BTreeMap<String, Counts>,
}

/// How often something happened on each side.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Counts {
    /// In the recording.
    pub recorded: u64,
    /// In the replay.
    pub replayed: u64,
}

struct Fate {
    at: u64,
    player: String,
    respawn: Option<Respawn>,
    loss: Loss,
}

/// One side's deaths, by the line that reported them.
#[derive(Default)]
pub(super) struct Fates {
    deaths: BTreeMap<usize, Fate>,
    latest: BTreeMap<String, usize>,
    events: BTreeMap<String, u64>,
    /// `hello` repeats events, and those are not counted twice.
    last_seq: u64,
}

impl Fates {
    pub fn opened(&mut self) {
        self.last_seq = 0;
    }

    pub fn add(&mut self, line: usize, output: &[Value]) {
        let mut back = Vec::new();
        for event in output {
            let (Some(name), Some(seq)) = (event["event"].as_str(), event["seq"].as_u64()) else {
                continue;
            };
            if seq <= self.last_seq {
                continue;
            }
            self.last_seq = seq;
            let label = event["name"].as_str().map_or(name.into(), |own| format!("{name} {own}"));
            *self.events.entry(label).or_default() += 1;
            let key = ["player", "owner", "to"].iter().find_map(|field| event[field].as_str());
            let (Some(player), Some(at)) = (key, event["at"].as_u64()) else { continue };
            if name == "died" {
                let fate = Fate { at, player: player.into(), respawn: None, loss: Loss::default() };
                self.deaths.insert(line, fate);
                self.latest.insert(player.into(), line);
            }
            let Some(&died_in) = self.latest.get(player) else { continue };
            let Some(fate) = self.deaths.get_mut(&died_in) else { continue };
            match name {
                "spawned" if event["cause"] == "join" => drop(self.latest.remove(player)),
                "spawned" if fate.respawn.is_none() => {
                    let point = Spawn::deserialize(event).unwrap_or_default();
                    fate.respawn = Some(Respawn { waited_ms: at.saturating_sub(fate.at), point });
                    back.push(player);
                }
                "grave" if died_in == line => {
                    fate.loss.left = GraveKind::deserialize(&event["kind"]).ok();
                    fate.loss.stacks = event["count"].as_u64().unwrap_or(0);
                }
                "item-order" if died_in == line && event["cause"] == "death" => {
                    fate.loss.removed = Vec::deserialize(&event["remove"]).unwrap_or_default();
                }
                "items-changed" if died_in == line || back.contains(&player) => {
                    fate.loss.back_with = Vec::deserialize(&event["inventory"]).ok();
                }
                _ => {}
            }
        }
    }

    pub fn against(self, mut replayed: Self) -> Changes {
        let mut changes = Changes { deaths: self.deaths.len(), ..Changes::default() };
        for (line, mut old) in self.deaths {
            let Some(mut new) = replayed.deaths.remove(&line) else {
                changes.deaths_missed += 1;
                continue;
            };
            if old.respawn.is_none() || new.respawn.is_none() {
                (old.loss.back_with, new.loss.back_with) = (None, None);
            }
            let (at, player) = (old.at, old.player);
            if old.loss != new.loss {
                let (player, recorded, replayed) = (player.clone(), old.loss, new.loss);
                changes.losses.push(Change { line, at, player, recorded, replayed });
            }
            if old.respawn != new.respawn {
                let (recorded, replayed) = (old.respawn, new.respawn);
                changes.respawns.push(Change { line, at, player, recorded, replayed });
            }
        }
        for (name, count) in self.events {
            changes.events.entry(name).or_default().recorded = count;
        }
        for (name, count) in replayed.events {
            changes.events.entry(name).or_default().replayed = count;
        }
        changes.events.retain(|_, counts| counts.recorded != counts.replayed);
        changes
    }
}
