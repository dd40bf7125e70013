//! Whether a world is getting anywhere. Its thread notes when each wait begins and the others work
//! out how long that has lasted, so a thread that is stuck need not say so.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Ok,
    StorageFailed,
    Stalled,
    Stopped,
    /// It has no owner yet, or its owner is loading it.
    Opening,
    Closed,
    /// Its owner cannot open it.
    Failed,
}

impl Status {
    pub const ALL: [Self; 7] = {
        use Status::*;
        [Ok, StorageFailed, Stalled, Stopped, Opening, Closed, Failed]
    };
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    pub status: Status,
    /// Unless it has failed, this names no world, mod or file, since anyone may read it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
}

#[derive(Default)]
pub struct Progress {
    pub working_since: Option<Instant>,
    pub writing_since: Option<Instant>,
    /// When the latest command to be taken was queued, until the queue is found empty.
    pub queued_since: Option<Instant>,
    pub storage_error: Option<String>,
}

impl Progress {
    /// A thread that is stuck holds up the other two, so it comes first.
    fn waits(&self) -> impl Iterator<Item = (Duration, &'static str)> {
        let waits = [
            (self.working_since, "it is stuck in one step; look at its mods and their limits"),
            (self.writing_since, "a write to its database does not end; look at the disk"),
            (self.queued_since, "its queue does not drain; send less, or look at its mods"),
        ];
        waits.into_iter().filter_map(|(since, why)| Some((since?.elapsed(), why)))
    }

    pub fn longest_wait(&self) -> Duration {
        self.waits().map(|(wait, _)| wait).max().unwrap_or_default()
    }

    pub fn condition(&self, patience: Duration) -> Condition {
        let stall = self.waits().find(|(wait, _)| *wait > patience);
        let (status, why) = match (&self.storage_error, stall) {
            (Some(error), _) => {
                (Status::StorageFailed, Some(format!("the database cannot be written: {error}")))
            }
            (None, Some((_, why))) => (Status::Stalled, Some(why.into())),
            (None, None) => (Status::Ok, None),
        };
        Condition { status, why }
    }
}
