//! `bardo audit`: what a database holds, counted afresh.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use bardo_core::engine::Engine;
use serde::Serialize;
use serde_json::json;

use super::{Database, look::look, read};
use crate::{Account, Answer, Error, Event, LockInfo, Text, command};

/// What a database says of its items and deaths, as of one instant.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AuditReport {
    /// The world's id.
    pub world: Text,
    /// World time at the last write.
    pub at: u64,
    /// Whether every item's account adds up.
    pub balanced: bool,
    /// The ledger, by item.
    pub items: BTreeMap<Text, Account>,
    /// The unfinished deaths.
    pub locks: Vec<LockInfo>,
    /// The audit events, oldest first.
    pub audit: Vec<Event>,
}

/// Counts every item in a database afresh. The file may be in use, and its folder read-only.
pub fn audit(path: impl AsRef<Path>) -> Result<AuditReport, Error> {
    look(path.as_ref(), Database::copy_to_memory)?.audit()
}

impl Database {
    pub(super) fn audit(&self) -> Result<AuditReport, Error> {
        let (connection, damaged) = (&self.connection, |why| self.damaged(why));
        let stored = read::world(connection, Arc::default(), false).map_err(damaged)?;
        let (at, (balanced, items)) = (stored.state.now(), stored.state.ledger());

        let engine = Engine::new(stored.state, stored.id.clone());
        let (mut locks, mut after) = (Vec::new(), Some(0));
        while let Some(Ok(Answer::Locks { locks: page, next, .. })) =
            after.map(|after| engine.query(&command::Locks::new().after(after).into()))
        {
            locks.extend(page);
            after = next;
        }
        // The expiry depends on the world's config, which the file does not hold.
        let mut expiries = BTreeMap::<u64, Option<u64>>::new();
        read::each(connection, "death_locks", "life, expires_at", |row| {
            expiries.insert(row.get(0)?, row.get(1)?);
            Ok(())
        })
        .map_err(damaged)?;
        locks
            .iter_mut()
            .for_each(|lock| lock.expires_at = expiries.get(&lock.life).copied().flatten());
        Ok(AuditReport {
            world: stored.id,
            at,
            balanced,
            items,
            locks,
            audit: self.audit_events()?,
        })
    }

    pub(super) fn audit_events(&self) -> Result<Vec<Event>, Error> {
        let mut audit = Vec::new();
        read::each(
            &self.connection,
            "audit",
            "seq, at, lock, name, player, error, message, made_by",
            |row| {
                let (number, text) =
                    (|n| row.get::<_, Option<u64>>(n), |n| row.get::<_, Option<String>>(n));
                audit.push(serde_json::from_value(json!({
                    "event": "audit", "audience": "operator", "seq": number(0)?, "at": number(1)?,
                    "lock": number(2)?, "name": text(3)?, "player": text(4)?, "error": text(5)?,
                    "message": text(6)?, "by": text(7)?,
                }))?);
                Ok(())
            },
        )
        .map_err(|why| self.damaged(why))?;
        Ok(audit)
    }
}
