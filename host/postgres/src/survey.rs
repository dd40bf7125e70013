//! Which nodes are alive, and who owns each world.

use std::time::Duration;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::{
    database::Database,
    pool::{PATIENCE, Pool},
};

const SURVEY: &str = r#"
    WITH live AS (
      SELECT id, name, url, is_accepting, now() - renewed_at > expires_at - now() AS is_late
      FROM bardo.nodes WHERE expires_at > now()
    ), worlds AS (
      SELECT w.id, w.name, is_open, live.id AS owner, epoch, revision, note,
        w.owner IS NOT NULL AND live.id IS NULL AS is_stranded
      FROM bardo.worlds w LEFT JOIN live ON live.id = w.owner
    )
    SELECT json_build_object(
      'nodes', array(SELECT live FROM live ORDER BY id),
      'worlds', array(SELECT worlds FROM worlds ORDER BY name COLLATE "C"),
      'needs_reaping', EXISTS (SELECT FROM worlds WHERE is_stranded)
        OR EXISTS (SELECT FROM bardo.nodes WHERE expires_at <= now())
    )::text"#;

/// The nodes and the worlds, as of one instant.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Survey {
    /// Those that have a lease, oldest first.
    pub nodes: Vec<NodeInfo>,
    /// In the order of their names.
    pub worlds: Vec<WorldInfo>,
    pub(crate) needs_reaping: bool,
}

/// A process that has a lease.
#[derive(Clone, Debug, Deserialize)]
#[non_exhaustive]
pub struct NodeInfo {
    /// New with each lease.
    pub id: i64,
    /// For people.
    pub name: Option<String>,
    /// Where other nodes reach it.
    pub url: String,
    /// Whether it takes worlds.
    pub is_accepting: bool,
    /// Whether over half of its lease has passed with no renewal.
    pub is_late: bool,
}

/// A world in the catalog.
#[derive(Clone, Debug, Default, Deserialize)]
#[non_exhaustive]
pub struct WorldInfo {
    /// Its key in the tables, which a later world of the same name does not share.
    pub id: i64,
    /// Its name in routes.
    pub name: String,
    /// Whether a node should serve it. One with no definition yet is not open.
    pub is_open: bool,
    /// The id of a node that has a lease.
    pub owner: Option<i64>,
    /// Raised whenever the world is taken.
    pub epoch: i64,
    /// Raised whenever its definition is replaced, and 0 while it has none.
    pub revision: i64,
    /// What an owner last said of it.
    pub note: Option<String>,
}

impl Survey {
    /// The world of this name.
    pub fn world(&self, name: &str) -> Option<&WorldInfo> {
        let place = self.worlds.binary_search_by(|world| world.name.as_str().cmp(name));
        Some(&self.worlds[place.ok()?])
    }

    /// The node that owns the world of this name.
    pub fn owner(&self, name: &str) -> Option<&NodeInfo> {
        let owner = self.world(name)?.owner?;
        self.nodes.iter().find(|node| node.id == owner)
    }

    pub(crate) async fn take(pool: &Pool, patience: Duration) -> Result<Self> {
        let rows = pool.query_within(patience, SURVEY, &[]).await?;
        Ok(serde_json::from_str(rows.first().context("the survey has no row")?.try_get(0)?)?)
    }
}

#[doc(hidden)]
impl Database {
    /// Asks who is alive, and who owns what.
    pub fn survey(&self) -> Result<Survey> {
        self.wait(Survey::take(&self.pool, PATIENCE))
    }
}
