//! A server's run, from listening to the last drained world.

use std::{
    io,
    net::{SocketAddr, TcpListener},
    sync::Arc,
    time::Duration,
};

use anyhow::Result;

use crate::{
    courier, listener,
    lock::lock,
    stopping::{Unstored, begin_draining},
    worlds::Server,
};

/// After the worlds have closed, clients have this long to read what is left.
const LAST_READS: Duration = Duration::from_secs(3);

impl Server {
    /// Serves until the future that `stop` makes has ended, then drains. `announce` is told the
    /// scheme and the address once it is served.
    pub fn serve_until<F: Future<Output = ()>>(
        self: Arc<Self>,
        listener: TcpListener,
        announce: impl FnOnce(&'static str, SocketAddr),
        stop: impl FnOnce() -> io::Result<F>,
    ) -> Result<()> {
        let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
        runtime.block_on(async {
            let told_to_stop = stop()?;
            let (address, worlds) = (listener.local_addr()?, self.worlds().len());
            listener.set_nonblocking(true)?;
            let listener = tokio::net::TcpListener::from_std(listener)?;
            tracing::info!(%address, worlds, scheme = self.scheme(), has_token = self.tokens.are_set(), "listening");
            announce(self.scheme(), address);
            tokio::spawn(courier::run_all(self.clone()));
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
}
