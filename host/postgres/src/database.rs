//! A database, and the threads that talk to it.

use std::{fmt, net::IpAddr, sync::Arc, time::Duration};

use anyhow::{Context, Result, ensure};
use tokio::runtime::{Builder, Handle, Runtime};
use tokio_postgres::{Row, types::FromSqlOwned};

use crate::{
    address::Address,
    error::within,
    pool::{PATIENCE, Parameters, Pool, Source},
    schema,
    writers::Writers,
};

/// For the catalog and for loading worlds.
const CONNECTIONS: usize = 4;
/// For work that grows with a world, or waits for another process's migration.
pub(crate) const LONG_PATIENCE: Duration = Duration::from_secs(600);

/// A PostgreSQL database with Bardo's tables. Clones share its connections, which are made again
/// whenever they break.
#[derive(Clone)]
pub struct Database {
    pub(crate) runtime: Handle,
    _threads: Arc<Threads>,
    pub(crate) source: Arc<Source>,
    pub(crate) pool: Arc<Pool>,
    pub(crate) writers: Arc<Writers>,
}

struct Threads(Option<Runtime>);

impl Drop for Threads {
    /// Dropping a runtime waits, which a task may not.
    fn drop(&mut self) {
        self.0.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

impl Database {
    /// Connects, and makes or migrates the tables. Many processes may do so at once.
    pub fn connect(address: &Address) -> Result<Self> {
        let database = Self::new(address)?;
        let connected = database.wait(async {
            let mut link = within(PATIENCE, database.pool.borrow()).await?;
            within(LONG_PATIENCE, schema::migrate(&mut link)).await?;
            link.give_back();
            let fsync = "SELECT WHERE current_setting('fsync') = 'off'";
            if !database.pool.query(fsync, &[]).await?.is_empty() {
                tracing::warn!("PostgreSQL has `fsync = off`, so a power cut can ruin its worlds");
            }
            anyhow::Ok(())
        });
        connected.with_context(|| address.to_string()).map(|()| database)
    }

    /// Connects, and changes nothing. It is an error if the tables are not there, or not this
    /// version's.
    pub fn connect_as_found(address: &Address) -> Result<Self> {
        let database = Self::new(address)?;
        let connected = database.wait(within(PATIENCE, async {
            let mut link = database.pool.borrow().await?;
            let found = schema::version(&mut link).await?;
            link.give_back();
            ensure!(found > 0, "it has no tables of Bardo's; name the database that is served");
            ensure!(found == schema::VERSION, "its tables are older; serve it to migrate them");
            Ok(())
        }));
        connected.with_context(|| address.to_string()).map(|()| database)
    }

    fn new(address: &Address) -> Result<Self> {
        // Two, so that sending a large batch does not make the lease wait.
        let mut builder = Builder::new_multi_thread();
        let runtime = builder.worker_threads(2).thread_name("bardo-postgres").enable_all().build();
        let runtime = runtime.context("cannot start a thread; raise the limit on processes")?;
        let (handle, threads) = (runtime.handle().clone(), Arc::new(Threads(Some(runtime))));
        Ok(Self::over(handle, threads, Source::new(address.clone()), "bardo"))
    }

    fn over(runtime: Handle, threads: Arc<Threads>, source: Arc<Source>, label: &str) -> Self {
        let pool = Arc::new(Pool::new(&source, label, CONNECTIONS));
        let writers = Arc::new(Writers::start(&runtime, &source, label));
        Self { runtime, _threads: threads, source, pool, writers }
    }

    /// The same database through connections of its own, whose names begin with `label`.
    pub(crate) fn labelled(&self, label: &str) -> Self {
        Self::over(self.runtime.clone(), self._threads.clone(), self.source.clone(), label)
    }

    /// What only those who can read the database know, by which nodes trust each other.
    #[doc(hidden)]
    pub fn secret(&self) -> Result<String> {
        self.value("SELECT secret FROM bardo.meta", &[])?.context("the table bardo.meta is empty")
    }

    /// The address that this machine uses to reach the database.
    #[doc(hidden)]
    pub fn local_ip(&self) -> Result<IpAddr> {
        self.source.address.local_ip()
    }

    pub(crate) fn wait<T>(&self, work: impl Future<Output = T>) -> T {
        tokio::task::block_in_place(|| self.runtime.block_on(work))
    }

    pub(crate) fn query(&self, sql: &'static str, parameters: Parameters) -> Result<Vec<Row>> {
        self.wait(self.pool.query(sql, parameters))
    }

    /// The first column of the first row, if there is one.
    pub(crate) fn value<T: FromSqlOwned>(
        &self,
        sql: &'static str,
        parameters: Parameters,
    ) -> Result<Option<T>> {
        Ok(self.query(sql, parameters)?.first().map(|row| row.try_get(0)).transpose()?)
    }
}

impl fmt::Display for Database {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.source.address)
    }
}

impl fmt::Debug for Database {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{self}")
    }
}
