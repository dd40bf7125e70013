//! The worlds that there are, what each runs, and the mods' code.

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};
use tokio_postgres::Row;

use crate::{
    database::{Database, LONG_PATIENCE},
    parcel::patience_for,
};

/// A mod is put before the world that names it, so a new one is spared.
const COLLECT_MODS: &str = "
    DELETE FROM bardo.mods WHERE put_at < now() - interval '1 day'
      AND digest NOT IN (SELECT unnest(mod_digests) FROM bardo.definitions)";

/// All that a node needs to run a world.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Definition {
    /// Its config, in TOML.
    pub config: String,
    /// Every mod that it may load. Each must have been put.
    pub mods: Vec<StoredMod>,
    /// Whatever else the server keeps.
    pub extra: String,
}

/// A mod's name in one world, and its code.
#[derive(Clone, Debug, PartialEq)]
pub struct StoredMod {
    /// Its name.
    pub name: String,
    /// What [`Database::put_mod`] returned.
    pub digest: String,
}

/// What to do with a definition that a world already has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Existing {
    /// Leave it, and leave the world closed if it is.
    Keep,
    /// Replace it, and open the world.
    Replace,
}

/// What [`Database::put_world`] did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Put {
    /// The world had no definition.
    Created,
    /// It had another, or was closed.
    Changed,
    /// Nothing.
    Unchanged,
}

/// What [`Database::delete_world`] did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deletion {
    /// The world is gone, with all that it held.
    Deleted,
    /// There is no such world.
    Unknown,
    /// Nothing: it is open, or its owner has not let go of it yet.
    InUse,
}

impl Definition {
    /// From the columns `config, mod_names, mod_digests, extra`.
    pub(crate) fn of_row(row: &Row) -> Result<Self> {
        let (names, digests): (Vec<String>, Vec<String>) = (row.try_get(1)?, row.try_get(2)?);
        let mods = names.into_iter().zip(digests).map(|(name, digest)| StoredMod { name, digest });
        Ok(Self { config: row.try_get(0)?, mods: mods.collect(), extra: row.try_get(3)? })
    }

    fn names_and_digests(&self) -> (Vec<&str>, Vec<&str>) {
        self.mods.iter().map(|it| (it.name.as_str(), it.digest.as_str())).unzip()
    }
}

/// The rule for a world's name, in any catalog.
pub fn check_world_name(name: &str) -> Result<()> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    ensure!(
        (1..=64).contains(&name.len()) && name.chars().all(is_plain),
        "a world's name is up to 64 ASCII letters, digits, `-` and `_`"
    );
    Ok(())
}

/// SHA-256 in hex, under which any catalog keeps a mod.
pub fn digest_of(bytes: impl AsRef<[u8]>) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

#[doc(hidden)]
impl Database {
    /// Stores a mod's code, and returns its SHA-256. Code that no world names goes after a day.
    pub fn put_mod(&self, bytes: &[u8]) -> Result<String> {
        let digest = digest_of(bytes);
        let touch = "UPDATE bardo.mods SET put_at = now() WHERE digest = $1 RETURNING true";
        if self.query(touch, &[&digest])?.is_empty() {
            let put = "INSERT INTO bardo.mods VALUES ($1, $2) ON CONFLICT DO NOTHING";
            self.wait(self.pool.query_within(patience_for(bytes.len()), put, &[&digest, &bytes]))?;
            self.query(COLLECT_MODS, &[])?;
        }
        Ok(digest)
    }

    /// The code that has this SHA-256.
    pub fn get_mod(&self, digest: &str) -> Result<Option<Vec<u8>>> {
        let (get, patience) =
            ("SELECT bytes FROM bardo.mods WHERE digest = $1", patience_for(64 << 20));
        let rows = self.wait(self.pool.query_within(patience, get, &[&digest]))?;
        let bytes: Option<Vec<u8>> = rows.first().map(|row| row.try_get(0)).transpose()?;
        ensure!(
            bytes.as_ref().is_none_or(|bytes| digest_of(bytes) == digest),
            "the mod {digest} is damaged; delete its row from bardo.mods, and put the world again"
        );
        Ok(bytes)
    }

    /// Defines a world and opens it, so that a node takes it. What the world holds stays.
    pub fn put_world(&self, name: &str, new: &Definition, existing: Existing) -> Result<Put> {
        check_world_name(name)?;
        let ((names, digests), replaces) = (new.names_and_digests(), existing == Existing::Replace);
        let outcome: Option<String> = self.value(
            "SELECT bardo.define($1, $2, $3, $4, $5, $6)",
            &[&name, &new.config, &names, &digests, &new.extra, &replaces],
        )?;
        Ok(match outcome.context("bardo.define gave no answer")?.as_str() {
            "created" => Put::Created,
            "changed" => Put::Changed,
            _ => Put::Unchanged,
        })
    }

    /// None if there is no such world, or it has no definition yet.
    pub fn definition(&self, name: &str) -> Result<Option<Definition>> {
        let get = "SELECT config, mod_names, mod_digests, extra
                   FROM bardo.definitions JOIN bardo.worlds ON id = world WHERE name = $1";
        self.query(get, &[&name])?.first().map(Definition::of_row).transpose()
    }

    /// Lets a node take a world again. False if there is no such world, or it has no definition.
    pub fn open_world(&self, name: &str) -> Result<bool> {
        let open = "UPDATE bardo.worlds SET is_open = true
                    WHERE name = $1 AND id IN (SELECT world FROM bardo.definitions) RETURNING true";
        Ok(!self.query(open, &[&name])?.is_empty())
    }

    /// Tells its owner to stop a world, and keeps what it holds. False if there is no such world.
    pub fn close_world(&self, name: &str) -> Result<bool> {
        let close = "UPDATE bardo.worlds SET is_open = false WHERE name = $1 RETURNING true";
        Ok(!self.query(close, &[&name])?.is_empty())
    }

    /// Deletes a closed world for good.
    pub fn delete_world(&self, name: &str) -> Result<Deletion> {
        self.query("SELECT FROM bardo.reap()", &[])?;
        let delete = "DELETE FROM bardo.worlds
                      WHERE name = $1 AND NOT is_open AND owner IS NULL RETURNING true";
        if !self.wait(self.pool.query_within(LONG_PATIENCE, delete, &[&name]))?.is_empty() {
            return Ok(Deletion::Deleted);
        }
        let found = self.query("SELECT FROM bardo.worlds WHERE name = $1", &[&name])?;
        Ok(if found.is_empty() { Deletion::Unknown } else { Deletion::InUse })
    }
}
