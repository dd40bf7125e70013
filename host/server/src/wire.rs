//! A connection's socket, which ends without costing the peer the last that it was sent.

use std::{
    io::{self, ErrorKind, IoSlice},
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    task::{Context, Poll, ready},
    time::Duration,
};

use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    runtime::Handle,
    sync::Notify,
    time::timeout,
};

use crate::seat::Seat;

const LINGER_WHILE_QUIET: Duration = Duration::from_secs(1);
const LINGER_AT_MOST: Duration = Duration::from_secs(10);

pub trait Duplex: AsyncRead + AsyncWrite + Unpin + Send {}

impl<T: AsyncRead + AsyncWrite + Unpin + Send> Duplex for T {}

/// A socket, with TLS or without.
pub type Stream = Box<dyn Duplex>;

/// The WebSocket library sends nothing more once it has read the end of its input. So that a
/// client which half-closes gets its replies, the end is kept from it and reported here.
#[derive(Default)]
pub struct InputEnd {
    is_withheld: AtomicBool,
    reached: Notify,
}

impl InputEnd {
    pub fn withhold(&self) {
        self.is_withheld.store(true, Relaxed);
    }

    pub async fn is_reached(&self) {
        self.reached.notified().await;
    }
}

pub struct Wire {
    /// None only as it is dropped.
    stream: Option<Stream>,
    seat: Seat,
    pub input_end: Arc<InputEnd>,
}

impl Wire {
    pub fn new(stream: Stream, seat: Seat) -> Self {
        Self { stream: Some(stream), seat, input_end: Arc::default() }
    }

    fn stream(&mut self) -> io::Result<Pin<&mut Stream>> {
        self.stream.as_mut().map(Pin::new).ok_or(ErrorKind::NotConnected.into())
    }
}

impl Drop for Wire {
    fn drop(&mut self) {
        if let Some((stream, runtime)) = self.stream.take().zip(Handle::try_current().ok()) {
            let seat = self.seat.clone();
            runtime.spawn(async move {
                let _ = timeout(LINGER_AT_MOST, linger(stream)).await;
                drop(seat);
            });
        }
    }
}

/// Closing with unread input resets the connection, and many clients read nothing until they have
/// written all. So input is thrown away until the peer closes too, or goes quiet.
async fn linger(mut stream: Stream) -> io::Result<()> {
    // The HTTP library may have done it already.
    let _ = std::future::poll_fn(|cx| Pin::new(&mut stream).poll_shutdown(cx)).await;
    let mut waste = vec![0; 16 << 10];
    loop {
        let mut read = ReadBuf::new(&mut waste);
        let reading = std::future::poll_fn(|cx| Pin::new(&mut stream).poll_read(cx, &mut read));
        timeout(LINGER_WHILE_QUIET, reading).await??;
        if read.filled().is_empty() {
            return Ok(());
        }
    }
}

impl AsyncRead for Wire {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let room = buffer.remaining();
        match ready!(self.stream()?.poll_read(cx, buffer)) {
            // Many clients end TLS without its last alert. HTTP and WebSocket see what is cut short.
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => {}
            read => read?,
        }
        if room > 0 && buffer.remaining() == room && self.input_end.is_withheld.load(Relaxed) {
            self.input_end.reached.notify_one();
            return Poll::Pending;
        }
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Wire {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.stream()?.poll_write(cx, bytes)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        parts: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        self.stream()?.poll_write_vectored(cx, parts)
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.stream()?.poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.stream()?.poll_shutdown(cx)
    }
}
