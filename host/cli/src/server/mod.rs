//! Worlds on the network. Each has a thread of its own, so the async threads only move bytes.

mod access;
mod client;
mod delivery;
mod driver;
mod health;
mod hosted;
mod listener;
mod log;
mod metrics;
mod post;
mod priority;
mod problem;
mod progress;
mod repeat;
mod routes;
mod socket;
mod wire;

use std::{
    collections::BTreeMap,
    io,
    net::{Ipv4Addr, SocketAddr, TcpListener, ToSocketAddrs},
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError, atomic::AtomicU64},
    time::{Duration, Instant},
};

pub use access::Rights;
use access::Tokens;
use anyhow::{Context, Result};
use axum::http::StatusCode;
use bardo::internal::decode;
pub use hosted::{Hosted, too_late};
pub use problem::Problem;
pub use routes::InWorld;
use serde_json::json;
use tokio::sync::{Semaphore, watch};

use crate::{
    dev::Session,
    stopping::{Unstored, begin_draining, told_to_stop},
    terminal::{say, say_json},
};

/// After the worlds have closed, clients have this long to read what is left.
const LAST_READS: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
#[command(next_help_heading = "Network")]
pub struct NetworkOptions {
    /// A file with the game server's token [default: $BARDO_TOKEN]
    #[arg(long, value_name = "FILE")]
    pub token_file: Option<PathBuf>,
    /// A file with the read-only token [default: $BARDO_VIEWER_TOKEN]
    #[arg(long, value_name = "FILE")]
    viewer_token_file: Option<PathBuf>,
    /// The most connections at once
    #[arg(long, value_name = "N", default_value_t = 4096, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    max_connections: u32,
    /// Drop a client that has this much left to read
    #[arg(long, value_name = "N", default_value_t = 16 << 20)]
    max_backlog_bytes: usize,
    /// On shutdown, refuse the commands that still wait after this long
    #[arg(long, value_name = "N", default_value_t = 5)]
    drain_seconds: u16,
    /// Report a world as stalled when a step, a write or its queue has taken this long
    #[arg(long, value_name = "N", default_value_t = 5000, value_parser = clap::value_parser!(u32).range(1..))]
    stall_ms: u32,
}

pub struct Server {
    tokens: Tokens,
    worlds: Mutex<BTreeMap<String, Arc<Hosted>>>,
    max_connections: u32,
    connections: Arc<Semaphore>,
    /// Viewers get only a share of the connections, so that they cannot crowd out a game.
    viewers: Arc<Semaphore>,
    max_backlog_bytes: usize,
    drain: Duration,
    stall: Duration,
    stopping: watch::Sender<bool>,
    refused_connections: AtomicU64,
    refused_requests: AtomicU64,
    dropped_readers: AtomicU64,
    /// With `bardo dev`.
    pub session: Option<Arc<Session>>,
}

/// `PORT` or `:PORT` on loopback, or `HOST:PORT`.
pub fn parse_address(text: &str) -> Result<SocketAddr, String> {
    if let Ok(port) = text.strip_prefix(':').unwrap_or(text).parse() {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    let mend = "use a port, such as 7450, or HOST:PORT, such as 127.0.0.1:7450";
    let found = text.to_socket_addrs().map_err(|error| format!("{error}; {mend}"))?;
    found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| mend.into())
}

/// No lock here is held across a change that a panic could leave half done.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Server {
    /// Takes the address, with no worlds yet.
    pub fn bind(
        address: SocketAddr,
        options: &NetworkOptions,
        session: Option<Arc<Session>>,
    ) -> Result<(Arc<Self>, TcpListener)> {
        let tokens = Tokens::read(options, address)?;
        listener::raise_descriptor_limit();
        let listener = TcpListener::bind(address).with_context(|| {
            format!("cannot listen on {address}; choose another with `--listen`")
        })?;
        let max_connections = options.max_connections;
        let server = Self {
            tokens,
            worlds: Mutex::default(),
            max_connections,
            connections: Semaphore::new(max_connections as usize).into(),
            viewers: Semaphore::new((max_connections as usize / 4).clamp(1, 64)).into(),
            max_backlog_bytes: options.max_backlog_bytes,
            drain: Duration::from_secs(options.drain_seconds.into()),
            stall: Duration::from_millis(options.stall_ms.into()),
            stopping: watch::Sender::new(false),
            refused_connections: AtomicU64::default(),
            refused_requests: AtomicU64::default(),
            dropped_readers: AtomicU64::default(),
            session,
        };
        Ok((server.into(), listener))
    }

    pub fn add_world(&self, world: Hosted) {
        lock(&self.worlds).insert(world.name.clone(), world.into());
    }

    pub fn worlds(&self) -> Vec<Arc<Hosted>> {
        lock(&self.worlds).values().cloned().collect()
    }

    pub fn world(&self, name: &str) -> Result<Arc<Hosted>, Problem> {
        let worlds = lock(&self.worlds);
        worlds.get(name).cloned().ok_or_else(|| {
            let known: Vec<_> = worlds.keys().map(String::as_str).collect();
            let message = decode::unknown("world", name, &known);
            Problem::new(StatusCode::NOT_FOUND, "unknown-world", message)
        })
    }

    /// Lets every world answer what it has taken, and waits until all is stored.
    pub fn close_worlds(&self) {
        let (worlds, deadline) = (self.worlds(), Instant::now() + self.drain);
        worlds.iter().for_each(|world| world.stop(deadline));
        worlds.iter().for_each(|world| world.join());
    }

    /// Serves until SIGTERM or Ctrl-C, then drains.
    pub fn serve(self: Arc<Self>, listener: TcpListener, json: bool) -> Result<()> {
        self.serve_until(listener, json, told_to_stop)
    }

    /// Serves until the future that `stop` makes has ended, then drains.
    pub fn serve_until<F: Future<Output = ()>>(
        self: Arc<Self>,
        listener: TcpListener,
        json: bool,
        stop: impl FnOnce() -> io::Result<F>,
    ) -> Result<()> {
        let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
        runtime.block_on(async {
            let told_to_stop = stop()?;
            let (address, worlds) = (listener.local_addr()?, self.worlds().len());
            listener.set_nonblocking(true)?;
            let listener = tokio::net::TcpListener::from_std(listener)?;
            tracing::info!(%address, worlds, has_token = self.tokens.are_set(), "listening");
            // A server needs nobody to read this.
            let _ = match json {
                true => say_json(&json!({ "listening": address })),
                false => say(format!("Listening on http://{address}")),
            };
            tokio::select! {
                () = listener::accept(listener, &self) => {}
                () = told_to_stop => {}
            }
            begin_draining()?;
            self.stopping.send_replace(true);
            tokio::task::block_in_place(|| self.close_worlds());
            let all_gone = self.connections.acquire_many(self.max_connections);
            let _ = tokio::time::timeout(LAST_READS, all_gone).await;
            tracing::info!("stopped");
            let unstored = self.worlds().into_iter().find_map(|world| {
                let error = lock(&world.shared.progress).storage_error.clone()?;
                Some(Unstored(format!("world `{}`: {error}", world.name)))
            });
            unstored.map_or(Ok(()), |unstored| Err(unstored.into()))
        })
    }

    /// Ends when the shutdown begins.
    async fn stops(&self) {
        let _ = self.stopping.subscribe().wait_for(|stopping| *stopping).await;
    }
}
