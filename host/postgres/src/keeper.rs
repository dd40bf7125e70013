//! The task that keeps a node in the cluster, lease after lease.

use std::{
    sync::{Arc, Condvar, Mutex},
    time::{Duration, Instant},
};

use bardo::internal::lock;
use tokio::sync::Notify;

use crate::{
    claim::Claim,
    database::Database,
    lease::{Identity, Lease},
    rounds::Rounds,
    survey::Survey,
};

const ROUND_INTERVAL: Duration = Duration::from_millis(200);

pub(crate) struct Keeper {
    pub database: Database,
    pub identity: Identity,
    pub findings: Mutex<Findings>,
    /// Told after each round.
    pub news: Condvar,
    pub wake: Arc<Notify>,
}

pub(crate) struct Findings {
    /// The latest, which may have been lost.
    pub lease: Arc<Lease>,
    /// Why that was, or why there is no new one yet.
    pub loss: Option<String>,
    pub survey: Arc<Survey>,
    /// When that survey was begun.
    pub surveyed: Instant,
    pub is_accepting: bool,
    /// Those that the server has not taken yet.
    pub claims: Vec<Claim>,
    /// Whether anything has happened since it last did.
    pub has_news: bool,
}

impl Findings {
    pub fn note(&mut self, survey: Arc<Survey>, begun: Instant) {
        if begun >= self.surveyed {
            (self.survey, self.surveyed) = (survey, begun);
        }
    }
}

impl Keeper {
    pub async fn run(self: Arc<Self>) {
        let mut rounds = Rounds::new(self.wake.clone());
        let mut lease = lock(&self.findings).lease.clone();
        loop {
            let why = tokio::select! {
                why = lease.renew_until_lost() => why,
                why = self.make_rounds(&mut rounds, &lease) => why,
            };
            tracing::warn!(node = lease.id, why, "lost the lease, and with it every world");
            self.tell(|findings| findings.loss = Some(why));
            lease = self.take_another(&lease).await;
            tracing::info!(node = lease.id, "took a new lease");
            self.tell(|findings| (findings.lease, findings.loss) = (lease.clone(), None));
        }
    }

    /// Until the lease is lost. Returns why.
    async fn make_rounds(&self, rounds: &mut Rounds, lease: &Arc<Lease>) -> String {
        while lease.is_held() {
            let (begun, is_accepting) = (Instant::now(), lock(&self.findings).is_accepting);
            let round = rounds.run(lease, is_accepting).await;
            let trouble = round.as_ref().err().map(|error| format!("{error:#}"));
            match (std::mem::replace(&mut *lock(&lease.trouble), trouble.clone()), trouble) {
                (None, Some(why)) => tracing::warn!(why, "cannot use the database"),
                (Some(_), None) => tracing::info!("the database is back"),
                _ => {}
            }
            self.tell(|findings| {
                if let Ok((survey, claimed)) = round {
                    findings.note(survey.into(), begun);
                    findings.claims.extend(claimed.into_iter().map(Claim));
                }
            });
            let _ = tokio::time::timeout(ROUND_INTERVAL, self.wake.notified()).await;
        }
        lock(&lease.trouble).clone().unwrap_or("it ran out before it was renewed".into())
    }

    async fn take_another(&self, lost: &Lease) -> Arc<Lease> {
        let _ = lost.give_up().await;
        loop {
            match Lease::take(&self.database, &self.identity, lost.length).await {
                Ok(lease) => return lease,
                Err(error) => {
                    let why = format!("{error:#}");
                    if lock(&self.findings).loss.as_ref() != Some(&why) {
                        tracing::warn!(why, "cannot take a new lease");
                    }
                    self.tell(|findings| findings.loss = Some(why));
                }
            }
            tokio::time::sleep(ROUND_INTERVAL).await;
        }
    }

    pub fn tell(&self, change: impl FnOnce(&mut Findings)) {
        let mut findings = lock(&self.findings);
        change(&mut findings);
        // There is no use in opening a world only to close it.
        findings.claims.retain(|claim| claim.summons().is_none());
        findings.has_news = true;
        self.news.notify_all();
    }
}
