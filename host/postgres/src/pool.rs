//! Connections, made when they are needed and made again when they break.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use anyhow::Result;
use bardo::internal::lock;
use tokio::{
    sync::{Semaphore, SemaphorePermit},
    task::AbortHandle,
};
use tokio_postgres::{Client, Row, Statement, error::SqlState, types::ToSql};

use crate::{
    address::Address,
    error::{Unreachable, of_statement, within},
};

/// For an ordinary statement, with its wait for a connection.
pub(crate) const PATIENCE: Duration = Duration::from_secs(15);

/// Whatever the server's defaults are, a commit is durable and a row is checked as it is now.
const SETTINGS: &str = "
    SET default_transaction_isolation = 'read committed';
    SET client_min_messages = error;
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off'";

const END_ABANDONED: &str = "
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE application_name = ANY($1) AND usename = session_user";

pub(crate) type Parameters<'a> = &'a [&'a (dyn ToSql + Sync)];

/// What all the pools of a process share.
pub(crate) struct Source {
    pub address: Address,
    /// The names of connections that were given up in the middle of something. Their backends may
    /// not know, and keep their locks.
    abandoned: Mutex<Vec<String>>,
}

impl Source {
    pub fn new(address: Address) -> Arc<Self> {
        Arc::new(Self { address, abandoned: Mutex::default() })
    }
}

pub(crate) struct Pool {
    source: Arc<Source>,
    /// The start of each connection's `application_name`.
    label: String,
    idle: Mutex<Vec<Link>>,
    room: Semaphore,
}

struct Link {
    client: Client,
    name: String,
    statements: HashMap<&'static str, Statement>,
    task: AbortHandle,
}

/// A connection, which is abandoned unless it is given back.
pub(crate) struct Loan<'a> {
    pool: &'a Pool,
    link: Option<Link>,
    _room: SemaphorePermit<'a>,
}

impl Pool {
    pub fn new(source: &Arc<Source>, label: &str, size: usize) -> Self {
        let (source, label) = (source.clone(), label.into());
        Self { source, label, idle: Mutex::default(), room: Semaphore::new(size) }
    }

    pub async fn query(&self, sql: &'static str, parameters: Parameters<'_>) -> Result<Vec<Row>> {
        self.query_within(PATIENCE, sql, parameters).await
    }

    /// One statement, as a transaction of its own.
    pub async fn query_within(
        &self,
        patience: Duration,
        sql: &'static str,
        parameters: Parameters<'_>,
    ) -> Result<Vec<Row>> {
        let rows = within(patience, async {
            let mut loan = self.borrow().await?;
            let rows = loan.try_query(sql, parameters).await;
            // A server that only reads has become a standby, and the name may now lead elsewhere.
            let is_sound = |error: &tokio_postgres::Error| {
                error.code().is_some_and(|code| *code != SqlState::READ_ONLY_SQL_TRANSACTION)
            };
            if rows.as_ref().err().is_none_or(is_sound) {
                loan.give_back();
            }
            rows.map_err(of_statement)
        });
        let rows = rows.await;
        if rows.as_ref().is_err_and(|error| error.is::<Unreachable>()) {
            // They went the same way, and each would take as long to find out.
            lock(&self.idle).drain(..).for_each(|link| link.task.abort());
        }
        rows
    }

    pub async fn borrow(&self) -> Result<Loan<'_>> {
        let mut loan = Loan { pool: self, link: None, _room: self.room.acquire().await? };
        loan.link = {
            let mut idle = lock(&self.idle);
            idle.retain(|link| !link.client.is_closed());
            idle.pop()
        };
        if loan.link.is_none() {
            let name = format!("{} {:016x}", self.label, getrandom::u64()?);
            let (client, connection) = self.source.address.connect(&name).await?;
            let task = tokio::spawn(connection).abort_handle();
            loan.link = Some(Link { client, name, statements: HashMap::new(), task });
            loan.run(SETTINGS).await?;
        }
        let abandoned = lock(&self.source.abandoned).clone();
        if !abandoned.is_empty() {
            // A role that may not do this can still work, so only a broken link is an error.
            match loan.query(END_ABANDONED, &[&abandoned]).await {
                Err(error) if error.is::<Unreachable>() => return Err(error),
                Err(error) => tracing::warn!("cannot end an abandoned backend: {error}"),
                Ok(_) => {}
            }
            lock(&self.source.abandoned).retain(|name| !abandoned.contains(name));
        }
        Ok(loan)
    }
}

impl Loan<'_> {
    fn link(&mut self) -> &mut Link {
        self.link.as_mut().expect("a loan has its link until it ends")
    }

    pub fn client(&mut self) -> &Client {
        &self.link().client
    }

    /// Statements with no parameters.
    pub async fn run(&mut self, sql: &str) -> Result<()> {
        self.client().batch_execute(sql).await.map_err(of_statement)
    }

    pub async fn query(&mut self, sql: &'static str, given: Parameters<'_>) -> Result<Vec<Row>> {
        self.try_query(sql, given).await.map_err(of_statement)
    }

    async fn try_query(
        &mut self,
        sql: &'static str,
        parameters: Parameters<'_>,
    ) -> Result<Vec<Row>, tokio_postgres::Error> {
        let Link { client, statements, .. } = self.link();
        if !statements.contains_key(sql) {
            let statement = client.prepare(sql).await?;
            statements.insert(sql, statement);
        }
        client.query(&statements[sql], parameters).await
    }

    /// Only with no statement or transaction under way.
    pub fn give_back(mut self) {
        lock(&self.pool.idle).extend(self.link.take());
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        if let Some(link) = self.link.take() {
            link.task.abort();
            lock(&self.pool.source.abandoned).push(link.name);
        }
    }
}
