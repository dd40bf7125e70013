//! A server's run, from listening to the last drained world.

use std::{
    io,
    net::{SocketAddr, TcpListener},
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Result;
use bardo_runner::progress::Status;

use crate::{
    courier, keeper::Keeper, listener, scope::Scope, stopping::begin_draining, worlds::Server,
};

/// After the worlds have closed, clients have this long to read what is left.
const LAST_READS: Duration = Duration::from_secs(3);
/// The address is announced once every world is open. This is for one that never gets that far.
const LONGEST_OPENING: Duration = Duration::from_secs(30);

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
        let served = runtime.block_on(async {
            let told_to_stop = stop()?;
            let address = listener.local_addr()?;
            listener.set_nonblocking(true)?;
            let listener = tokio::net::TcpListener::from_std(listener)?;
            tokio::spawn(courier::run_all(self.clone()));
            let keeper = self.fleet.get().map(|fleet| Keeper::start(&self, fleet)).transpose()?;
            // Other nodes must be served meanwhile, since this one may own worlds already.
            let announcing = async {
                let _ = tokio::time::timeout(LONGEST_OPENING, self.all_have_opened()).await;
                let (worlds, has_token) = (self.worlds().len(), self.tokens.are_set());
                tracing::info!(%address, worlds, scheme = self.scheme(), has_token, "listening");
                announce(self.scheme(), address);
                std::future::pending().await
            };
            tokio::select! {
                biased;
                () = announcing => {}
                () = told_to_stop => {}
                () = listener::accept(listener, &self) => {}
            }
            begin_draining()?;
            self.stopping.send_replace(true);
            let unstored = tokio::task::block_in_place(|| {
                let deadline = Instant::now() + self.drain;
                self.worlds().iter().for_each(|world| world.stop(deadline));
                let unstored = keeper.and_then(Keeper::finish);
                self.close_worlds();
                unstored.or_else(|| self.worlds().iter().find_map(|world| world.unstored()))
            });
            let all_gone = self.connections.acquire_many(self.max_connections);
            let _ = tokio::time::timeout(LAST_READS, all_gone).await;
            tracing::info!("stopped");
            unstored.map_or(Ok(()), |unstored| Err(unstored.into()))
        });
        // A config that is still being compiled has nobody to answer.
        runtime.shutdown_background();
        served
    }

    async fn all_have_opened(&self) {
        let scope = Scope::default();
        while self.standings(&scope).iter().any(|it| it.condition.status == Status::Opening) {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }
}
