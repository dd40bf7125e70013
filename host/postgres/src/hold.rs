//! What a claim, its stores and the node's rounds all know of one owned world.

use std::sync::{Arc, Mutex};

use bardo::internal::lock;
use tokio::sync::Notify;

use crate::lease::Lease;

/// Why a world's owner should stop serving it as it does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Summons {
    /// It is no longer this node's. Drop it at once.
    Lost,
    /// It has been closed. Stop it in order, and drop the claim.
    Closed,
    /// Another node should have it. Stop it in order, and drop the claim.
    HandOver,
    /// It has a new definition. Stop it in order, and open it again under the same claim.
    Redefined,
}

/// The world is released when the last of these is dropped.
pub(crate) struct Hold {
    pub world: i64,
    pub name: String,
    pub lease: Arc<Lease>,
    pub standing: Mutex<Standing>,
    /// Starts the node's next round.
    pub wake: Arc<Notify>,
}

#[derive(Default)]
pub(crate) struct Standing {
    pub epoch: i64,
    /// Whether a store has loaded the world under this epoch.
    pub is_loaded: bool,
    /// Whether the server has dropped its claim, though perhaps not yet its stores.
    pub is_dropped: bool,
    pub is_lost: bool,
    pub is_closed: bool,
    pub is_surplus: bool,
    /// Of the definition that the server last read, and of the one in the catalog.
    pub revision: i64,
    pub latest_revision: i64,
}

impl Hold {
    pub fn is_held(&self) -> bool {
        !lock(&self.standing).is_lost && self.lease.is_held()
    }

    pub fn summons(&self) -> Option<Summons> {
        let standing = lock(&self.standing);
        let reasons = [
            (standing.is_lost || !self.lease.is_held(), Summons::Lost),
            (standing.is_closed, Summons::Closed),
            (standing.is_surplus, Summons::HandOver),
            (standing.latest_revision > standing.revision, Summons::Redefined),
        ];
        reasons.into_iter().find_map(|(holds, summons)| holds.then_some(summons))
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        self.wake.notify_one();
    }
}
