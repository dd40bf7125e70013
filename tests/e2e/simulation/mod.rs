//! Seeded random play against misbehaving mods, failed writes and crashes, in both inventory modes.

mod auditor;
pub mod chaos;
mod hearing;
mod history;
mod ledger;
mod orders;
mod play;
pub mod seeds;
pub mod steady;

use rusqlite::{Connection, MAIN_DB};

/// What a host that started now would find.
fn stored(disk: &bardo::SimulatedDisk) -> Connection {
    let (mut db, image) = (Connection::open_in_memory().unwrap(), disk.snapshot().unwrap());
    db.deserialize_read_exact(MAIN_DB, &*image, image.len(), false).unwrap();
    db
}
