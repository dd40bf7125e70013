//! One process among those that share a database.

use std::{
    sync::{Arc, Condvar, Mutex, PoisonError},
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use bardo::internal::lock;
use tokio::task::JoinHandle;

use crate::{
    claim::Claim,
    database::Database,
    keeper::{Findings, Keeper},
    lease::{Identity, Lease},
    survey::Survey,
};

const SHORTEST_LEASE: Duration = Duration::from_millis(500);
const LONGEST_LEASE: Duration = Duration::from_secs(24 * 60 * 60);

/// A member of the cluster. In the background it renews its lease, takes a new one if that is lost,
/// frees the worlds of nodes that have died, and claims or gives up worlds until it has its share.
pub struct Node {
    keeper: Arc<Keeper>,
    task: Mutex<Option<JoinHandle<()>>>,
}

impl Node {
    /// Takes a lease of this length. The node claims nothing until [`Self::set_accepting`].
    pub fn join(database: &Database, identity: Identity, lease: Duration) -> Result<Self> {
        ensure!(
            (SHORTEST_LEASE..=LONGEST_LEASE).contains(&lease),
            "a lease must last from half a second to a day"
        );
        let lease = database.wait(Lease::take(database, &identity, lease))?;
        let (surveyed, survey) = (Instant::now(), database.survey()?.into());
        let findings = Findings {
            lease,
            loss: None,
            survey,
            surveyed,
            is_accepting: false,
            claims: Vec::new(),
            has_news: false,
        };
        let keeper = Arc::new(Keeper {
            database: database.clone(),
            identity,
            findings: findings.into(),
            news: Condvar::new(),
            wake: Arc::default(),
        });
        let task = database.runtime.spawn(keeper.clone().run());
        Ok(Self { keeper, task: Some(task).into() })
    }

    /// Whether the node takes worlds. When it does not, each of its claims is told to hand over.
    pub fn set_accepting(&self, is_accepting: bool) {
        lock(&self.keeper.findings).is_accepting = is_accepting;
        self.keeper.wake.notify_one();
    }

    /// The worlds that have been claimed since the last call. It returns after the next round, of
    /// which there are five a second, or after `wait`. Then is the time to look at each summons.
    pub fn claims(&self, wait: Duration) -> Vec<Claim> {
        let (findings, is_quiet) = (lock(&self.keeper.findings), |it: &mut Findings| !it.has_news);
        let waited = self.keeper.news.wait_timeout_while(findings, wait, is_quiet);
        let mut findings = waited.unwrap_or_else(PoisonError::into_inner).0;
        findings.has_news = false;
        std::mem::take(&mut findings.claims)
    }

    /// The latest survey. It asks nobody.
    pub fn survey(&self) -> Arc<Survey> {
        lock(&self.keeper.findings).survey.clone()
    }

    /// A survey that was begun after this call, and a round to act on it.
    pub fn refresh(&self) -> Result<Arc<Survey>> {
        let (begun, survey) = (Instant::now(), Arc::new(self.database().survey()?));
        lock(&self.keeper.findings).note(survey.clone(), begun);
        self.keeper.wake.notify_one();
        Ok(survey)
    }

    /// The database, through connections that end with the lease. Ask anew for each use.
    pub fn database(&self) -> Database {
        self.lease().map_or_else(|| self.keeper.database.clone(), |lease| lease.database.clone())
    }

    /// None while it has no lease.
    pub fn id(&self) -> Option<i64> {
        self.lease().map(|lease| lease.id)
    }

    /// Whether it has a lease.
    pub fn is_held(&self) -> bool {
        self.lease().is_some()
    }

    /// Why the node cannot work, if it cannot.
    pub fn trouble(&self) -> Option<String> {
        if let Some(lease) = self.lease() {
            return lock(&lease.trouble).clone();
        }
        let loss = lock(&self.keeper.findings).loss.clone();
        Some(format!("this node has no lease: {}", loss.as_deref().unwrap_or("it has run out")))
    }

    /// Gives up the lease for good, so that others take its worlds at once. Close those first.
    /// Dropping the node does the same.
    pub fn leave(&self) {
        let Some(task) = lock(&self.task).take() else { return };
        task.abort();
        let given_up = self.keeper.database.wait(async {
            let _ = task.await;
            let lease = lock(&self.keeper.findings).lease.clone();
            lease.give_up().await
        });
        self.keeper.tell(|findings| findings.loss = Some("it has left".into()));
        if let Err(error) = given_up {
            tracing::warn!("cannot give up the lease, so others wait until it ends: {error:#}");
        }
    }

    fn lease(&self) -> Option<Arc<Lease>> {
        Some(lock(&self.keeper.findings).lease.clone()).filter(|lease| lease.is_held())
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        self.leave();
    }
}
