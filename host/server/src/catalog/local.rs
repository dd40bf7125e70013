//! The catalog of one machine, which owns every world in it.

use std::{
    collections::BTreeSet,
    path::Path,
    sync::{Arc, PoisonError, atomic::Ordering::Relaxed},
    time::Duration,
};

use anyhow::Result;
use bardo::internal::lock;
use bardo_postgres::{Definition, Deletion, Existing, Put, Survey, WorldInfo, digest_of};

use super::{
    Catalog, Tenure,
    books::{Books, Entry, LocalClaim},
    shelf::Shelf,
};

const OWN_ID: i64 = 0;

pub struct LocalCatalog(Arc<Books>);

impl LocalCatalog {
    /// The names that are `taken` by the command line are passed over.
    pub fn open(data: Option<&Path>, taken: &BTreeSet<String>) -> Result<Self> {
        let books = Books { shelf: data.map(Shelf::new), ..Books::default() };
        let shelved = books.shelf.as_ref().map(Shelf::load).transpose()?;
        for (world, (definition, is_open)) in shelved.unwrap_or_default() {
            if taken.contains(&world) {
                tracing::warn!(world, "the command line's config takes the place of the one put");
                continue;
            }
            lock(&books.worlds).insert(world, Entry { definition, is_open, ..Entry::default() });
        }
        Ok(Self(books.into()))
    }

    fn find(&self, name: &str) -> Option<(Definition, bool)> {
        lock(&self.0.worlds).get(name).map(|entry| (entry.definition.clone(), entry.is_open))
    }

    fn save(&self, name: &str, definition: &Definition, is_open: bool) -> Result<()> {
        self.0.shelf.iter().try_for_each(|shelf| shelf.save(name, definition, is_open))
    }

    fn set_open(&self, name: &str, is_open: bool) -> Result<bool> {
        let _changing = lock(&self.0.changing);
        let Some((definition, _)) = self.find(name) else { return Ok(false) };
        self.save(name, &definition, is_open)?;
        lock(&self.0.worlds).entry(name.into()).and_modify(|entry| entry.is_open = is_open);
        self.0.may_have_claims.notify_all();
        Ok(true)
    }
}

impl Catalog for LocalCatalog {
    fn survey(&self) -> Arc<Survey> {
        let mut survey = Survey::default();
        for (name, entry) in &*lock(&self.0.worlds) {
            let mut world = WorldInfo::default();
            (world.name, world.note) = (name.clone(), entry.note.clone());
            (world.is_open, world.revision) = (entry.is_open, entry.revision);
            world.owner = entry.claimed_at.map(|_| OWN_ID);
            survey.worlds.push(world);
        }
        survey.into()
    }

    fn refresh(&self) -> Result<Arc<Survey>> {
        Ok(self.survey())
    }

    fn own_id(&self) -> Option<i64> {
        Some(OWN_ID)
    }

    fn trouble(&self) -> Option<String> {
        None
    }

    fn set_accepting(&self, is_accepting: bool) {
        self.0.is_accepting.store(is_accepting, Relaxed);
        self.0.may_have_claims.notify_all();
    }

    fn claims(&self, wait: Duration) -> Vec<Box<dyn Tenure>> {
        let is_due = |entry: &Entry| {
            entry.is_open && entry.claimed_at.is_none() && self.0.is_accepting.load(Relaxed)
        };
        let mut worlds = lock(&self.0.worlds);
        if !worlds.values().any(is_due) {
            let woken = self.0.may_have_claims.wait_timeout(worlds, wait);
            worlds = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
        let claim = |(name, entry): (&String, &mut Entry)| {
            entry.claimed_at = Some(entry.revision);
            Box::new(LocalClaim { name: name.clone(), books: self.0.clone() }) as Box<dyn Tenure>
        };
        worlds.iter_mut().filter(|(_, entry)| is_due(entry)).map(claim).collect()
    }

    fn leave(&self) {}

    fn definition(&self, name: &str) -> Result<Option<Definition>> {
        Ok(self.find(name).map(|(definition, _)| definition))
    }

    fn put_world(&self, name: &str, definition: &Definition, existing: Existing) -> Result<Put> {
        let mut revision = lock(&self.0.changing);
        let put = match (self.find(name), existing) {
            (None, _) => Put::Created,
            (Some((old, is_open)), Existing::Replace) if old != *definition || !is_open => {
                Put::Changed
            }
            _ => return Ok(Put::Unchanged),
        };
        self.save(name, definition, true)?;
        *revision += 1;
        let mut worlds = lock(&self.0.worlds);
        let entry = worlds.entry(name.into()).or_default();
        (entry.definition, entry.is_open, entry.revision) = (definition.clone(), true, *revision);
        self.0.may_have_claims.notify_all();
        Ok(put)
    }

    fn open_world(&self, name: &str) -> Result<bool> {
        self.set_open(name, true)
    }

    fn close_world(&self, name: &str) -> Result<bool> {
        self.set_open(name, false)
    }

    fn delete_world(&self, name: &str) -> Result<Deletion> {
        let _changing = lock(&self.0.changing);
        match lock(&self.0.worlds).get(name) {
            None => return Ok(Deletion::Unknown),
            Some(entry) if entry.is_open || entry.claimed_at.is_some() => {
                return Ok(Deletion::InUse);
            }
            Some(_) => {}
        }
        self.0.shelf.iter().try_for_each(|shelf| shelf.delete(name))?;
        lock(&self.0.worlds).remove(name);
        Ok(Deletion::Deleted)
    }

    fn put_mod(&self, bytes: &[u8]) -> Result<()> {
        match &self.0.shelf {
            Some(shelf) => return shelf.put_mod(bytes),
            None => lock(&self.0.mods).insert(digest_of(bytes), bytes.into()),
        };
        Ok(())
    }

    fn get_mod(&self, digest: &str) -> Result<Option<Vec<u8>>> {
        match &self.0.shelf {
            Some(shelf) => shelf.get_mod(digest),
            None => Ok(lock(&self.0.mods).get(digest).cloned()),
        }
    }
}
