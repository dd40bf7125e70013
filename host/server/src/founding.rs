//! The worlds that a node is started with, set against those that the database has.

use std::{
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use bardo_postgres::Existing;
use bardo_runner::text::safe;

use crate::{
    catalog::Catalog,
    draft::{Draft, Particulars},
    fleet::Fleet,
    worlds::Server,
};

const LOOK_EVERY: Duration = Duration::from_millis(200);

/// When a start's files take the place of a definition that the database has.
#[derive(Clone, Copy, PartialEq)]
pub enum Replacing {
    /// If no other node is serving, so that one stale or missing file changes no running world.
    WhenAlone,
    /// For a rolling update.
    Always,
    Never,
}

impl Server {
    /// The names of the worlds in the catalog.
    pub fn catalogued(&self) -> Vec<String> {
        let surveys = self.fleet.get().map(|fleet| fleet.catalog.survey());
        surveys.iter().flat_map(|survey| &survey.worlds).map(|world| world.name.clone()).collect()
    }

    /// Puts the command line's worlds in the catalog. Each comes as this node's files describe it.
    pub fn declare(
        &self,
        worlds: impl IntoIterator<Item = (String, Result<Draft>)>,
        replacing: Replacing,
    ) -> Result<()> {
        let fleet = self.fleet.get().context("the server has no catalog")?;
        let mut known = None;
        let mut may_replace = || match (replacing, known) {
            (Replacing::WhenAlone, None) => is_alone(fleet).map(|is| *known.insert(is)),
            (_, known) => Ok(known.unwrap_or(replacing == Replacing::Always)),
        };
        // All are read before any is put, so that a mistake in one changes none.
        let mut changes = Vec::new();
        for (name, draft) in worlds {
            let change = weigh(&*fleet.catalog, &name, draft, replacing, &mut may_replace);
            let change = change.with_context(|| format!("world `{name}`"))?;
            changes.extend(change.map(|change| (name, change)));
        }
        for (world, (draft, existing)) in changes {
            draft.store_mods(&*fleet.catalog)?;
            let definition = draft.definition(Some(draft.digest()?))?;
            fleet.catalog.put_world(&world, &definition, existing)?;
            tracing::info!(world, "defined by this node's files");
        }
        fleet.catalog.refresh()?;
        // Before it is given any world, so that none waits for a compiler here.
        fleet.library.restock(&*fleet.catalog);
        Ok(())
    }
}

/// What to put, if anything.
fn weigh(
    catalog: &dyn Catalog,
    world: &str,
    draft: Result<Draft>,
    replacing: Replacing,
    may_replace: &mut dyn FnMut() -> Result<bool>,
) -> Result<Option<(Draft, Existing)>> {
    let draft = draft.and_then(|draft| draft.try_out().map(|()| draft));
    let Some(stored) = catalog.definition(world)? else {
        return Ok(Some((draft?, Existing::Keep)));
    };
    let from_start = Particulars::of(&stored).ok().and_then(|it| it.from_start);
    match draft {
        _ if replacing == Replacing::Never => {}
        Err(error) if replacing == Replacing::Always => return Err(error),
        Err(error) => {
            let why = safe(&format!("{error:#}"));
            tracing::warn!(world, why, "this node's files are unusable, so it runs as stored");
        }
        Ok(draft) if from_start == Some(draft.digest()?) => {}
        Ok(draft) if may_replace()? => return Ok(Some((draft, Existing::Replace))),
        Ok(_) => tracing::warn!(
            world,
            "this node's files differ from what the others run, so it runs as stored; \
             to change it, put its config or start with `--replace-worlds`"
        ),
    }
    Ok(None)
}

/// A node that was killed is listed until its lease ends, so this waits that long for the others.
fn is_alone(fleet: &Fleet) -> Result<bool> {
    let began = Instant::now();
    while fleet.catalog.refresh()?.nodes.iter().any(|node| node.is_accepting) {
        if began.elapsed() > fleet.patience {
            return Ok(false);
        }
        thread::sleep(LOOK_EVERY);
    }
    Ok(true)
}
