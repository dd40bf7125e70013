//! The worlds that come and go while a server runs, on this machine or on several.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use anyhow::{Result, bail, ensure};
use bardo_postgres::{Survey, check_world_name};
use tokio::{sync::Semaphore, task::spawn_blocking};

use crate::{catalog::Catalog, draft::Draft, library::Library, peers::Peers, problem::Problem};

/// Reads a world's config that came over the network, given the world's name and the text.
pub type Drafter = Box<dyn Fn(&str, &str) -> Result<Draft> + Send + Sync>;

/// A compiler takes every core, and up to 4 GiB.
pub const DRAFTS_AT_ONCE: usize = 2;

pub struct Fleet {
    pub catalog: Box<dyn Catalog>,
    pub library: Library,
    pub drafter: Drafter,
    pub drafting: Semaphore,
    /// On one machine, the command line's worlds. They run from its files, and are in no catalog.
    pub fixed: BTreeSet<String>,
    /// None on one machine.
    pub peers: Option<Peers>,
    /// How long a request waits for a world that is on its way from one owner to another.
    pub patience: Duration,
}

impl Fleet {
    /// Calls the catalog from a thread that may block.
    pub async fn consult<T: Send + 'static>(
        self: &Arc<Self>,
        call: impl FnOnce(&dyn Catalog) -> Result<T> + Send + 'static,
    ) -> Result<T, Problem> {
        if let Some(trouble) = self.catalog.trouble() {
            return Err(Problem::busy(trouble));
        }
        let fleet = self.clone();
        let result = spawn_blocking(move || call(&*fleet.catalog)).await;
        let result = result.unwrap_or_else(|panic| Err(panic.into()));
        result.map_err(|error| Problem::busy(format!("{error:#}")))
    }

    pub async fn fresh_survey(self: &Arc<Self>) -> Result<Arc<Survey>, Problem> {
        self.consult(|catalog| catalog.refresh()).await
    }

    /// Where files are named with no regard to case, two such worlds would share one.
    pub fn check_new_name(&self, name: &str) -> Result<()> {
        check_world_name(name)?;
        let survey = self.catalog.survey();
        let mut known = survey.worlds.iter().map(|world| &world.name).chain(&self.fixed);
        if let Some(other) = known.clone().find(|other| other.eq_ignore_ascii_case(name))
            && known.all(|other| other != name)
        {
            bail!("there is a world `{other}`; choose a name that differs by more than its case");
        }
        let lower = name.to_ascii_lowercase();
        let is_device = matches!(
            lower.as_bytes(),
            b"con" | b"nul" | b"aux" | b"prn" | [b'c', b'o', b'm', b'0'..=b'9']
        ) || matches!(lower.as_bytes(), [b'l', b'p', b't', b'0'..=b'9']);
        ensure!(
            !(cfg!(windows) && is_device),
            "Windows keeps `{name}` for a device; choose another"
        );
        Ok(())
    }
}
