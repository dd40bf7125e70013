//! A server's worlds, and what its connections share.

use std::{
    collections::BTreeMap,
    net::{SocketAddr, TcpListener},
    sync::{Arc, Mutex, OnceLock, atomic::AtomicU64},
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use axum::http::StatusCode;
use bardo::internal::{decode, lock};
use tokio::sync::{Notify, Semaphore, watch};

use crate::{
    fleet::Fleet, hosted::Hosted, problem::Problem, scope::Scope, session::Session,
    settings::Settings, tls::Tls, tokens::Tokens,
};

pub struct Server {
    pub(crate) tokens: Tokens,
    pub(crate) tls: Option<Tls>,
    /// Those that run here.
    worlds: Mutex<BTreeMap<String, Arc<Hosted>>>,
    /// Tells the couriers that a world has opened.
    pub(crate) world_added: Notify,
    /// With `bardo serve`.
    pub(crate) fleet: OnceLock<Arc<Fleet>>,
    pub(crate) max_connections: u32,
    pub(crate) connections: Arc<Semaphore>,
    /// Viewers get only a share of the connections, so that they cannot crowd out a game.
    pub(crate) viewers: Arc<Semaphore>,
    /// Admins have a share of their own, which viewers cannot take.
    pub(crate) admins: Arc<Semaphore>,
    pub(crate) max_backlog_bytes: usize,
    pub(crate) drain: Duration,
    pub(crate) stall: Duration,
    pub(crate) stopping: watch::Sender<bool>,
    pub(crate) refused_connections: AtomicU64,
    pub(crate) refused_requests: AtomicU64,
    pub(crate) dropped_readers: AtomicU64,
    /// With `bardo dev`.
    pub(crate) session: Option<Arc<Session>>,
}

impl Server {
    /// Takes the address, with no worlds yet.
    pub fn bind(
        address: SocketAddr,
        options: &Settings,
        session: Option<Arc<Session>>,
    ) -> Result<(Arc<Self>, TcpListener)> {
        let tokens = Tokens::read(options, address)?;
        let tls = Tls::read(options)?;
        raise_descriptor_limit();
        let listener = TcpListener::bind(address).with_context(|| {
            format!("cannot listen on {address}; choose another with `--listen`")
        })?;
        let max_connections = options.max_connections;
        let share = || Semaphore::new((max_connections as usize / 4).clamp(1, 64)).into();
        let server = Self {
            tokens,
            tls,
            worlds: Mutex::default(),
            world_added: Notify::new(),
            fleet: OnceLock::new(),
            max_connections,
            connections: Semaphore::new(max_connections as usize).into(),
            viewers: share(),
            admins: share(),
            max_backlog_bytes: options.max_backlog_bytes,
            drain: options.drain,
            stall: options.stall,
            stopping: watch::Sender::new(false),
            refused_connections: AtomicU64::default(),
            refused_requests: AtomicU64::default(),
            dropped_readers: AtomicU64::default(),
            session,
        };
        Ok((server.into(), listener))
    }

    pub fn scheme(&self) -> &'static str {
        if self.tls.is_some() { "https" } else { "http" }
    }

    /// From here on, a `NodeConnector` with the same secret can reach this server over TLS.
    pub fn answer_nodes(&self, secret: &[u8]) {
        self.tls.iter().for_each(|tls| tls.answer_nodes(secret));
    }

    pub fn add_world(&self, world: Hosted) -> Arc<Hosted> {
        let world = Arc::new(world);
        lock(&self.worlds).insert(world.name.clone(), world.clone());
        self.world_added.notify_one();
        world
    }

    pub(crate) fn remove_world(&self, world: &Hosted) {
        lock(&self.worlds).remove(&world.name);
    }

    /// The world, if it runs here and goes on doing so.
    pub(crate) fn running(&self, name: &str) -> Option<Arc<Hosted>> {
        lock(&self.worlds).get(name).filter(|it| !it.is_stopping() && !it.has_ended()).cloned()
    }

    pub fn worlds(&self) -> Vec<Arc<Hosted>> {
        lock(&self.worlds).values().cloned().collect()
    }

    pub(crate) fn worlds_in(&self, scope: &Scope) -> Vec<Arc<Hosted>> {
        lock(&self.worlds).values().filter(|world| scope.covers(&world.name)).cloned().collect()
    }

    pub fn world(&self, name: &str) -> Result<Arc<Hosted>, Problem> {
        self.world_in(&Scope::default(), name)
    }

    pub(crate) fn world_in(&self, scope: &Scope, name: &str) -> Result<Arc<Hosted>, Problem> {
        scope.require(name)?;
        let worlds = lock(&self.worlds);
        worlds.get(name).cloned().ok_or_else(|| {
            let known: Vec<_> =
                worlds.keys().map(String::as_str).filter(|it| scope.covers(it)).collect();
            let message = decode::unknown("world", name, &known);
            Problem::new(StatusCode::NOT_FOUND, "unknown-world", message)
        })
    }

    /// For `bardo dev`: makes every world run this many times as fast as real time, or with none,
    /// as fast as it was last told to.
    pub fn set_speed(&self, speed: Option<f64>) {
        let Some(session) = &self.session else { return };
        let mut status = session.status();
        status.speed = speed.unwrap_or(status.speed);
        self.worlds().iter().for_each(|world| world.set_speed(status.speed));
    }

    /// Lets every world answer what it has taken, and waits until all is stored.
    pub fn close_worlds(&self) {
        let (worlds, deadline) = (self.worlds(), Instant::now() + self.drain);
        worlds.iter().for_each(|world| world.stop(deadline));
        worlds.iter().for_each(|world| world.join());
    }

    pub(crate) fn is_stopping(&self) -> bool {
        *self.stopping.borrow()
    }

    /// Ends when the shutdown begins.
    pub(crate) async fn stops(&self) {
        let _ = self.stopping.subscribe().wait_for(|stopping| *stopping).await;
    }
}

/// A few hundred worlds with databases pass the usual soft limit of 1,024.
fn raise_descriptor_limit() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let maximum = getrlimit(Resource::Nofile).maximum;
        let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
    }
}
