//! What one machine's catalog shares with the claims that it gives out.

use std::{
    collections::BTreeMap,
    sync::{Arc, Condvar, Mutex, atomic::AtomicBool},
};

use anyhow::{Context, Result};
use bardo::{WorldBuilder, internal::lock};
use bardo_postgres::{Definition, Summons};

use super::{Tenure, shelf::Shelf};

#[derive(Default)]
pub struct Entry {
    pub definition: Definition,
    pub is_open: bool,
    pub revision: i64,
    /// While it is claimed, the revision that its tenant has read.
    pub claimed_at: Option<i64>,
    pub note: Option<String>,
}

#[derive(Default)]
pub struct Books {
    /// None without `--data`, when nothing outlasts the process.
    pub shelf: Option<Shelf>,
    /// Without a shelf.
    pub mods: Mutex<BTreeMap<String, Vec<u8>>>,
    pub worlds: Mutex<BTreeMap<String, Entry>>,
    /// Held through a change, so that `worlds` is never locked while the disk works. It counts
    /// revisions, so that a world which is made anew repeats none.
    pub changing: Mutex<i64>,
    pub may_have_claims: Condvar,
    pub is_accepting: AtomicBool,
}

pub struct LocalClaim {
    pub name: String,
    pub books: Arc<Books>,
}

impl LocalClaim {
    fn entry<T>(&self, with: impl FnOnce(&mut Entry) -> T) -> Result<T> {
        lock(&self.books.worlds).get_mut(&self.name).map(with).context("it has been deleted")
    }
}

impl Tenure for LocalClaim {
    fn name(&self) -> &str {
        &self.name
    }

    fn definition(&self) -> Result<(Definition, i64)> {
        self.entry(|entry| {
            entry.claimed_at = Some(entry.revision);
            (entry.definition.clone(), entry.revision)
        })
    }

    fn store(&self, builder: WorldBuilder) -> WorldBuilder {
        let files = self.books.shelf.iter().map(|shelf| shelf.database(&self.name));
        files.fold(builder, WorldBuilder::database)
    }

    fn summons(&self) -> Option<Summons> {
        let summons = self.entry(|entry| match entry {
            Entry { is_open: false, .. } => Some(Summons::Closed),
            _ => (entry.claimed_at != Some(entry.revision)).then_some(Summons::Redefined),
        });
        summons.unwrap_or(Some(Summons::Lost))
    }

    fn set_note(&self, note: Option<&str>) -> Result<()> {
        self.entry(|entry| entry.note = note.map(String::from))
    }
}

impl Drop for LocalClaim {
    fn drop(&mut self) {
        let _ = self.entry(|entry| entry.claimed_at = None);
        self.books.may_have_claims.notify_all();
    }
}
