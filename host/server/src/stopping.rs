//! How a host stops, whether it serves a network or standard input.

use std::{fmt, io, time::Duration};

/// One Ctrl-C can arrive twice: from the terminal, and from a launcher such as npm that passes it on.
const ECHO: Duration = Duration::from_millis(250);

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

/// Ends at the next Ctrl-C or Ctrl-Break, or when the console closes, the user logs off or the
/// machine shuts down. The handlers are in place when this returns.
#[cfg(windows)]
pub fn told_to_stop() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_close, ctrl_logoff, ctrl_shutdown};

    let asked = asked_to_stop()?;
    let (mut close, mut logoff, mut shutdown) = (ctrl_close()?, ctrl_logoff()?, ctrl_shutdown()?);
    Ok(async move {
        tokio::select! {
            () = asked => {}
            _ = close.recv() => {}
            _ = logoff.recv() => {}
            _ = shutdown.recv() => {}
        }
    })
}

/// Only what a person sends. Windows follows one notice with another by itself.
#[cfg(windows)]
fn asked_to_stop() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_break, ctrl_c};

    let (mut interrupt, mut pause) = (ctrl_c()?, ctrl_break()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = pause.recv() => {}
        }
    })
}

#[cfg(unix)]
use told_to_stop as asked_to_stop;

/// Calls `insist` at the next signal that is no echo of the one just heard.
fn when_told_again(insist: impl FnOnce() + Send + 'static) -> io::Result<()> {
    // Windows ends the process at a notice that nobody listens for.
    let listeners = told_to_stop()?;
    tokio::spawn(async move {
        let _listeners = listeners;
        tokio::time::sleep(ECHO).await;
        if let Ok(asked) = asked_to_stop() {
            asked.await;
            insist();
        }
        std::future::pending::<()>().await;
    });
    Ok(())
}

fn say_draining() {
    tracing::info!("draining; a second signal ends it at once");
}

/// As safe as a crash: whatever was answered is stored.
fn end_at_once() {
    std::process::exit(1);
}

/// From here on, a signal ends the process.
pub fn begin_draining() -> io::Result<()> {
    when_told_again(end_at_once)?;
    say_draining();
    Ok(())
}

/// Drains a host that has no async runtime: calls `stop` from another thread.
pub fn when_told_to_stop(stop: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let drain = || {
        say_draining();
        stop();
    };
    on_signals(drain, end_at_once)
}

/// Calls `first` and then `second` from other threads, at the first signal to stop and the second.
pub fn on_signals(
    first: impl FnOnce() + Send + 'static,
    second: impl FnOnce() + Send + 'static,
) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let told = runtime.block_on(async { told_to_stop() })?;
    let listen = async move {
        told.await;
        let _ = when_told_again(second);
        // It may block, and the second signal must still be heard.
        tokio::task::spawn_blocking(first);
        std::future::pending::<()>().await;
    };
    let thread = std::thread::Builder::new().name("bardo-signals".into());
    thread.spawn(move || runtime.block_on(listen)).map(drop)
}
