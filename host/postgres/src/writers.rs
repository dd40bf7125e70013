//! Group commit: the batches that gather while one statement runs are stored by the next.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use bardo::store::CommitError;
use tokio::{
    runtime::Handle,
    sync::{Semaphore, mpsc, oneshot},
};

use crate::{
    error::Unreachable,
    parcel::{Columns, Parcel, STORE, patience_for},
    pool::{Pool, Source},
};

/// A larger batch would keep the others in its statement waiting.
const MAX_SHARED_BYTES: usize = 1 << 20;
const MAX_GROUP_BYTES: usize = 8 << 20;
/// PostgreSQL closes the connection on a message of twice this.
const MAX_BATCH_BYTES: usize = 512 << 20;
const CONNECTIONS_APART: usize = 2;
/// A change to the catalog has a world's lock for a moment.
const LOCK_PATIENCE: Duration = Duration::from_secs(1);
const LOCK_INTERVAL: Duration = Duration::from_millis(10);

pub(crate) const TAKEN: &str = "the world has been taken over, or deleted";

pub(crate) struct Writers {
    queue: mpsc::UnboundedSender<Job>,
    /// For a batch that is large, or that may be what made a statement fail.
    apart: Pool,
}

struct Job {
    parcel: Arc<Parcel>,
    reply: oneshot::Sender<Result<Fate, CommitError>>,
}

#[derive(Clone, Copy)]
enum Fate {
    Stored,
    Locked,
    Fenced,
}

impl Writers {
    pub fn start(runtime: &Handle, source: &Arc<Source>, label: &str) -> Self {
        let (connections, most) = (source.address.commit_connections, source.address.commit_worlds);
        let (queue, jobs) = mpsc::unbounded_channel();
        let pool = Arc::new(Pool::new(source, label, connections));
        runtime.spawn(gather(jobs, pool, connections, most));
        Self { queue, apart: Pool::new(source, label, CONNECTIONS_APART) }
    }

    pub async fn commit(&self, parcel: Arc<Parcel>, is_suspect: bool) -> Result<(), CommitError> {
        if parcel.bytes > MAX_BATCH_BYTES {
            let limit = MAX_BATCH_BYTES >> 20;
            return Err(CommitError::Failed(format!("one batch is over {limit} MiB")));
        }
        let (mut is_apart, started) =
            (is_suspect || parcel.bytes > MAX_SHARED_BYTES, Instant::now());
        loop {
            let fate = match is_apart {
                true => store(&self.apart, &[&*parcel]).await.map(|fates| fates[0]),
                false => self.share(parcel.clone()).await,
            };
            match fate {
                Ok(Fate::Stored) => return Ok(()),
                Ok(Fate::Fenced) => return Err(CommitError::Fenced(TAKEN.into())),
                Ok(Fate::Locked) if started.elapsed() < LOCK_PATIENCE => {
                    tokio::time::sleep(LOCK_INTERVAL).await;
                }
                Ok(Fate::Locked) => {
                    let why = "another session has locked this world's row in bardo.worlds";
                    return Err(CommitError::Unknown(why.into()));
                }
                // It may have been another world's batch that was refused.
                Err(CommitError::Failed(_)) if !is_apart => is_apart = true,
                Err(error) => return Err(error),
            }
        }
    }

    async fn share(&self, parcel: Arc<Parcel>) -> Result<Fate, CommitError> {
        let (reply, fate) = oneshot::channel();
        let _ = self.queue.send(Job { parcel, reply });
        fate.await.unwrap_or_else(|_| Err(CommitError::Unknown("the writer has stopped".into())))
    }
}

async fn gather(
    mut jobs: mpsc::UnboundedReceiver<Job>,
    pool: Arc<Pool>,
    connections: usize,
    most: usize,
) {
    let turns = Arc::new(Semaphore::new(connections));
    while let (Ok(turn), Some(first)) = (turns.clone().acquire_owned().await, jobs.recv().await) {
        let (mut bytes, mut group) = (first.parcel.bytes, vec![first]);
        while group.len() < most
            && bytes < MAX_GROUP_BYTES
            && let Ok(job) = jobs.try_recv()
        {
            bytes += job.parcel.bytes;
            group.push(job);
        }
        // Whoever has stopped waiting has lost its lease.
        group.retain(|job| !job.reply.is_closed());
        if group.is_empty() {
            continue;
        }
        let pool = pool.clone();
        tokio::spawn(async move {
            let parcels: Vec<&Parcel> = group.iter().map(|job| &*job.parcel).collect();
            let fates = store(&pool, &parcels).await;
            for (place, job) in group.into_iter().enumerate() {
                let _ = job.reply.send(fates.as_ref().map(|all| all[place]).map_err(Clone::clone));
            }
            drop(turn);
        });
    }
}

async fn store(pool: &Pool, parcels: &[&Parcel]) -> Result<Vec<Fate>, CommitError> {
    let patience = patience_for(parcels.iter().map(|parcel| parcel.bytes).sum());
    let columns = Columns::of(parcels);
    let rows = pool.query_within(patience, STORE, &columns.parameters()).await;
    let rows = rows.map_err(|error| match error.is::<Unreachable>() {
        true => CommitError::Unknown(format!("{error:#}")),
        false => CommitError::Failed(format!("{error:#}")),
    })?;
    fates(&rows, parcels).map_err(|error| CommitError::Unknown(format!("{error:#}")))
}

fn fates(rows: &[tokio_postgres::Row], parcels: &[&Parcel]) -> Result<Vec<Fate>> {
    let row = rows.first().context("bardo.store gave no answer")?;
    let (stored, locked): (Vec<i32>, Vec<i64>) = (row.try_get(0)?, row.try_get(1)?);
    let fate = |(part, parcel): (i32, &&Parcel)| match stored.contains(&part) {
        true => Fate::Stored,
        false if locked.contains(&parcel.after.world) => Fate::Locked,
        false => Fate::Fenced,
    };
    Ok((1..).zip(parcels).map(fate).collect())
}
