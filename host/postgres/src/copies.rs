//! Whole worlds, into and out of the database.

use anyhow::{Context, Result, bail, ensure};
use bardo::{Config, internal::decode, store::Archive};

use crate::{
    catalog::{Definition, check_world_name},
    database::{Database, LONG_PATIENCE},
    error::within,
    parcel::{Columns, Parcel, Position, STORE},
    pool::{Loan, PATIENCE},
    read::read_world,
};

const PIECE_BYTES: usize = 4 << 20;

/// An open world is at rest only if there is no node to take it.
const LOCK: &str = "
    SELECT id, owner IS NULL AND NOT (is_open AND EXISTS (SELECT FROM bardo.nodes))
    FROM bardo.worlds WHERE name = $1 FOR UPDATE";

/// The world that was there keeps its rows under a new name, and gives up its definition.
const SET_ASIDE: &str = "
    UPDATE bardo.worlds SET is_open = false, is_restored = true, epoch = epoch + 1, revision = 0,
      name = (SELECT free FROM generate_series(1, 9999) n, concat(left($2, 50), '-replaced-', n) free
              WHERE free NOT IN (SELECT name FROM bardo.worlds) ORDER BY n LIMIT 1)
    WHERE id = $1 RETURNING name";

const INHERIT: &str = "
    WITH moved AS (UPDATE bardo.definitions SET world = $2 WHERE world = $1 RETURNING true)
    UPDATE bardo.worlds SET revision = 1 WHERE id = $2 AND EXISTS (SELECT FROM moved)";

#[doc(hidden)]
impl Database {
    /// A world as of one instant, even while a node serves it.
    pub fn read_world(&self, name: &str) -> Result<Archive> {
        let (world, config) = self.find(name)?;
        let mut link = self.wait(within(PATIENCE, self.pool.borrow()))?;
        let archive = self.gather(&mut link, world, config, name)?;
        link.give_back();
        Ok(archive)
    }

    /// Gives a world that is at rest to `receive`. If that succeeds, the world's id has gone with
    /// it: what stays here is closed, and takes a new id if it is opened again.
    pub fn hand_over<T>(
        &self,
        name: &str,
        receive: impl FnOnce(Archive) -> Result<T>,
    ) -> Result<T> {
        let (world, config) = self.find(name)?;
        let (mut link, locked) = self.wait(within(PATIENCE, self.begin_with(name)))?;
        ensure!(locked == Some(world), "the world `{name}` has been deleted");
        let received = receive(self.gather(&mut link, world, config, name)?)?;
        let marked = self.wait(within(PATIENCE, async {
            let mark = "UPDATE bardo.worlds
                        SET is_open = false, is_restored = true, epoch = epoch + 1 WHERE id = $1";
            link.query(mark, &[&world]).await?;
            link.run("COMMIT").await
        }));
        marked.with_context(|| {
            format!("the copy is whole, but `{name}` may have the same id still; serve only one")
        })?;
        link.give_back();
        Ok(received)
    }

    /// Makes a new world of an archive, all or nothing. It is closed until it is given a definition.
    pub fn add_world(&self, name: &str, archive: &Archive) -> Result<()> {
        self.write_world(name, archive, false).map(drop)
    }

    /// Puts an archive in the place of a world that is at rest, or of none, and leaves it closed.
    /// Nothing is destroyed: the world that was there gets the name that is returned.
    pub fn replace_world(&self, name: &str, archive: &Archive) -> Result<Option<String>> {
        self.write_world(name, archive, true)
    }

    fn write_world(&self, name: &str, archive: &Archive, replaces: bool) -> Result<Option<String>> {
        check_world_name(name)?;
        let is_in_the_way =
            |it: &String| it.eq_ignore_ascii_case(name) && !(replaces && it == name);
        if let Some(it) = self.survey()?.worlds.into_iter().map(|it| it.name).find(is_in_the_way) {
            bail!("{self} has a world `{it}` already; name another, or delete that one");
        }
        let batch = archive.batch();
        self.wait(async {
            let (mut link, old) = within(PATIENCE, self.begin_with(name)).await?;
            let old = old.filter(|_| replaces);
            let aside = within(LONG_PATIENCE, async {
                let mut aside = None;
                if let Some(old) = old {
                    aside = Some(link.query(SET_ASIDE, &[&old, &name]).await?[0].try_get(0)?);
                }
                let make = "INSERT INTO bardo.worlds (name) VALUES ($1) RETURNING id";
                let world: i64 = link.query(make, &[&name]).await?[0].try_get(0)?;
                link.query(INHERIT, &[&old, &world]).await?;
                let whole = Parcel::new(Position { world, ..Position::default() }, &batch);
                for piece in whole.split(PIECE_BYTES) {
                    let rows = link.query(STORE, &Columns::of(&[&piece]).parameters()).await?;
                    ensure!(rows[0].try_get::<_, Vec<i32>>(0)? == [1], "a piece was not stored");
                }
                let mark = "UPDATE bardo.worlds SET is_restored = $2 WHERE id = $1";
                link.query(mark, &[&world, &archive.is_backup()]).await?;
                let doubt = "the world may have been made all the same; look with `bardo audit`";
                link.run("COMMIT").await.context(doubt)?;
                Ok(aside)
            });
            let aside = aside.await?;
            link.give_back();
            Ok(aside)
        })
    }

    /// A transaction in which no node can take the world, and the world's id if there is one.
    async fn begin_with(&self, name: &str) -> Result<(Loan<'_>, Option<i64>)> {
        let mut link = self.pool.borrow().await?;
        link.run("SELECT bardo.reap()").await?;
        link.run("BEGIN").await?;
        let rows = link.query(LOCK, &[&name]).await?;
        let Some(row) = rows.first() else { return Ok((link, None)) };
        ensure!(
            row.try_get::<_, bool>(1)?,
            "the world `{name}` is being served; close it with POST /v1/worlds/{name}/close, or \
             stop the nodes"
        );
        Ok((link, Some(row.try_get(0)?)))
    }

    /// A world's id, and the config that says when its death locks are settled.
    fn find(&self, name: &str) -> Result<(i64, Config)> {
        let survey = self.survey()?;
        let Some(world) = survey.world(name) else {
            let known: Vec<_> = survey.worlds.iter().map(|world| world.name.as_str()).collect();
            bail!("{self}: {}", decode::unknown("world", name, &known));
        };
        let Definition { config, .. } = self.definition(name)?.unwrap_or_default();
        let config = Config::from_toml(&config, name, None).unwrap_or_else(|why| {
            tracing::warn!("{why}; the death locks are shown as under the default config");
            Config::default()
        });
        Ok((world.id, config))
    }

    fn gather(&self, link: &mut Loan, world: i64, config: Config, name: &str) -> Result<Archive> {
        let archive = Archive::gather(config, |loader| {
            let read = self.wait(read_world(link, world, true, loader));
            read.map(drop).map_err(|error| format!("{error:#}").into())
        });
        archive.with_context(|| format!("{self}: the world `{name}`"))
    }
}
