//! The catalog of several nodes.

use std::{sync::Arc, time::Duration};

use anyhow::Result;
use bardo::WorldBuilder;
use bardo_postgres::{Claim, Definition, Deletion, Existing, Node, Put, Summons, Survey};

use super::{Catalog, Tenure};

impl Catalog for Node {
    fn survey(&self) -> Arc<Survey> {
        Node::survey(self)
    }

    fn refresh(&self) -> Result<Arc<Survey>> {
        Node::refresh(self)
    }

    fn own_id(&self) -> Option<i64> {
        self.id().filter(|_| self.is_held())
    }

    fn trouble(&self) -> Option<String> {
        Node::trouble(self)
    }

    fn set_accepting(&self, is_accepting: bool) {
        Node::set_accepting(self, is_accepting);
    }

    fn claims(&self, wait: Duration) -> Vec<Box<dyn Tenure>> {
        Node::claims(self, wait).into_iter().map(|claim| Box::new(claim) as _).collect()
    }

    fn leave(&self) {
        Node::leave(self);
    }

    fn definition(&self, name: &str) -> Result<Option<Definition>> {
        self.database().definition(name)
    }

    fn put_world(&self, name: &str, definition: &Definition, existing: Existing) -> Result<Put> {
        self.database().put_world(name, definition, existing)
    }

    fn open_world(&self, name: &str) -> Result<bool> {
        self.database().open_world(name)
    }

    fn close_world(&self, name: &str) -> Result<bool> {
        self.database().close_world(name)
    }

    fn delete_world(&self, name: &str) -> Result<Deletion> {
        self.database().delete_world(name)
    }

    fn put_mod(&self, bytes: &[u8]) -> Result<()> {
        self.database().put_mod(bytes).map(drop)
    }

    fn get_mod(&self, digest: &str) -> Result<Option<Vec<u8>>> {
        self.database().get_mod(digest)
    }
}

impl Tenure for Claim {
    fn name(&self) -> &str {
        Claim::name(self)
    }

    fn definition(&self) -> Result<(Definition, i64)> {
        Ok((Claim::definition(self)?, self.revision()))
    }

    fn store(&self, builder: WorldBuilder) -> WorldBuilder {
        builder.store(Claim::store(self))
    }

    fn summons(&self) -> Option<Summons> {
        Claim::summons(self)
    }

    fn set_note(&self, note: Option<&str>) -> Result<()> {
        Claim::set_note(self, note)
    }
}
