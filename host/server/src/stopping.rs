//! How a host stops, whether it serves a network or standard input.

use std::{fmt, io};

/// The host stopped in order, but a database was taking no writes. The exit status is 1.
#[derive(Debug)]
pub struct Unstored(pub String);

impl fmt::Display for Unstored {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "stopped while a database could not be written: {}", self.0)
    }
}

impl std::error::Error for Unstored {}

/// Ends at the next SIGTERM or Ctrl-C. The handlers are in place when this returns.
#[cfg(unix)]
pub fn told_to_stop() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
pub fn told_to_stop() -> io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}

/// From here on, a signal ends the process.
pub fn begin_draining() -> io::Result<()> {
    let told_again = told_to_stop()?;
    tracing::info!("draining; a second signal ends it at once");
    tokio::spawn(async {
        told_again.await;
        // As safe as a crash: whatever was answered is stored.
        std::process::exit(1);
    });
    Ok(())
}

/// Both, for a host with no async runtime: calls `stop` from another thread.
pub fn when_told_to_stop(stop: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let told = runtime.block_on(async { told_to_stop() })?;
    let listen = async move {
        told.await;
        let _ = begin_draining();
        // It may block, and the second signal must still be heard.
        tokio::task::spawn_blocking(stop);
        std::future::pending::<()>().await;
    };
    let thread = std::thread::Builder::new().name("bardo-signals".into());
    thread.spawn(move || runtime.block_on(listen)).map(drop)
}
