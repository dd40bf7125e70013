//! One process's right to own worlds. The database's clock says when it ends; this process's clock
//! says so a little earlier.

use std::{
    sync::{Arc, Mutex},
    time::{Duration, Instant, SystemTime},
};

use anyhow::{Context, Result, ensure};
use bardo::internal::lock;

use crate::{
    database::Database,
    pool::{PATIENCE, Pool},
    schema::VERSION,
};

/// The part of a lease that its holder counts on, in case the two clocks run at different speeds.
const TRUSTED_PART: f64 = 0.9;
/// Long enough for a slow answer, and short enough to try another connection in time.
const RENEWAL_PART: f64 = 0.4;
const RETRY_INTERVAL: Duration = Duration::from_millis(100);

/// For what need not be done before the lease ends.
const LEAST_PATIENCE: Duration = Duration::from_secs(3);

const TAKE: &str = "
    INSERT INTO bardo.nodes (name, url, renewed_at, expires_at)
    SELECT $1, $2, now(), now() + make_interval(secs => $3) FROM bardo.meta WHERE version = $4
    RETURNING id";

const RENEW: &str = "
    UPDATE bardo.nodes SET renewed_at = now(), expires_at = now() + make_interval(secs => $2)
    WHERE id = $1 AND expires_at > clock_timestamp() AND (SELECT version FROM bardo.meta) = $3
    RETURNING true";

/// What a node tells the others about itself.
#[derive(Clone, Debug)]
pub struct Identity {
    /// Where they reach it.
    pub url: String,
    /// For people.
    pub name: Option<String>,
}

/// By both clocks: the steady one stands still while the machine is suspended.
#[derive(Clone, Copy)]
struct Moment(Instant, SystemTime);

impl Moment {
    fn now() -> Self {
        Self(Instant::now(), SystemTime::now())
    }

    fn age(self) -> Duration {
        self.0.elapsed().max(self.1.elapsed().unwrap_or_default())
    }
}

pub(crate) struct Lease {
    pub id: i64,
    /// Its backends are ended with the lease.
    pub database: Database,
    /// For the renewals and the rounds, which must not queue behind anything.
    pub pool: Pool,
    pub length: Duration,
    /// When the last renewal that succeeded was sent. None once the lease is lost, which is for good.
    renewed: Mutex<Option<Moment>>,
    /// Why the last round failed.
    pub trouble: Mutex<Option<String>>,
}

impl Lease {
    pub async fn take(database: &Database, who: &Identity, length: Duration) -> Result<Arc<Self>> {
        let (sent, seconds) = (Moment::now(), length.as_secs_f64());
        let patience = length.clamp(LEAST_PATIENCE, PATIENCE);
        let rows = (database.pool)
            .query_within(patience, TAKE, &[&who.name, &who.url, &seconds, &VERSION])
            .await?;
        ensure!(!rows.is_empty(), "a newer Bardo has migrated the tables; upgrade this one");
        let id: i64 = rows[0].try_get(0).context("the table bardo.nodes is damaged")?;
        // `bardo.end_backends` reads this.
        let label = format!("bardo node {id}");
        Ok(Arc::new(Self {
            id,
            database: database.labelled(&label),
            pool: Pool::new(&database.source, &label, 2),
            length,
            renewed: Some(sent).into(),
            trouble: Mutex::default(),
        }))
    }

    pub fn is_held(&self) -> bool {
        self.time_left().is_some()
    }

    fn time_left(&self) -> Option<Duration> {
        let mut renewed = lock(&self.renewed);
        let left = self.length.mul_f64(TRUSTED_PART).checked_sub((*renewed)?.age());
        *renewed = renewed.filter(|_| left.is_some());
        left
    }

    pub fn lose(&self) {
        *lock(&self.renewed) = None;
    }

    pub fn patience(&self) -> Duration {
        self.length.mul_f64(RENEWAL_PART).clamp(LEAST_PATIENCE, PATIENCE)
    }

    /// Renews four times in each length. Returns why the lease was lost.
    pub async fn renew_until_lost(&self) -> String {
        let (seconds, mut pause) = (self.length.as_secs_f64(), self.length / 4);
        let mut why = None;
        loop {
            tokio::time::sleep(pause).await;
            let (sent, Some(left)) = (Moment::now(), self.time_left()) else { break };
            let patience = self.length.mul_f64(RENEWAL_PART).min(left);
            match self.pool.query_within(patience, RENEW, &[&self.id, &seconds, &VERSION]).await {
                Ok(rows) if rows.is_empty() => {
                    self.lose();
                    return "the database has ended it".into();
                }
                Ok(_) if self.is_held() => {
                    lock(&self.renewed).iter_mut().for_each(|renewed| *renewed = sent);
                    (pause, why) = ((self.length / 4).saturating_sub(sent.age()), None);
                }
                Ok(_) => break,
                Err(error) => (pause, why) = (RETRY_INTERVAL, Some(format!("{error:#}"))),
            }
        }
        why.unwrap_or("this process was paused, or too slow to renew it".into())
    }

    /// Lets others have its worlds now. If this fails, they wait until it has run out.
    pub async fn give_up(&self) -> Result<()> {
        self.lose();
        let delete = "DELETE FROM bardo.nodes WHERE id = $1";
        self.pool.query_within(self.patience(), delete, &[&self.id]).await.map(drop)
    }
}
