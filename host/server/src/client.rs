//! What passes between a world and one client, over either transport.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};

use axum::extract::ws::Utf8Bytes;
use bardo::{Command, Op, Reply};
use bardo_runner::line::Line;
use serde::de::IgnoredAny;
use tokio::sync::{
    Notify, OwnedSemaphorePermit, Semaphore,
    mpsc::{self, UnboundedReceiver, UnboundedSender},
};

use crate::{access::Rights, lines::to_line, problem::Problem, repeat::Page, scope::Scope};

/// In a WebSocket message or a request's body. One command is at most `MAX_LINE_BYTES`.
pub const MAX_MESSAGE_BYTES: usize = 4 << 20;
const MAX_COMMANDS_PER_MESSAGE: usize = 10_000;
/// A client with this many replies unread is not read from.
const WINDOW: u32 = 256;
/// Parsing more than this would hold up the other connections of an async thread.
const QUICK_TO_PARSE_BYTES: usize = 16 << 10;

pub fn too_large() -> Problem {
    let most = MAX_MESSAGE_BYTES >> 20;
    Problem::too_large(format!("the message is over {most} MiB; send less at once"))
}

/// A message is JSON Lines, or one command in any layout.
pub fn parse(message: &[u8]) -> Result<Vec<(Line, usize)>, Problem> {
    let message = message.strip_prefix("\u{feff}".as_bytes()).unwrap_or(message).trim_ascii();
    let parse = || {
        if message.contains(&b'\n') && serde_json::from_slice::<IgnoredAny>(message).is_ok() {
            return Ok(vec![(Command::parse(message), message.len())]);
        }
        let lines = message.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
        let lines = lines.filter(|line| !line.is_empty());
        if lines.clone().nth(MAX_COMMANDS_PER_MESSAGE).is_some() {
            return Err(Problem::too_large(format!(
                "the message has over {MAX_COMMANDS_PER_MESSAGE} lines; send less at once"
            )));
        }
        Ok(lines.map(|line| (Command::parse(line), line.len())).collect())
    };
    if message.len() > QUICK_TO_PARSE_BYTES { tokio::task::block_in_place(parse) } else { parse() }
}

pub enum Output {
    Event {
        line: Utf8Bytes,
        /// No more of its step follows for this client.
        is_last: bool,
    },
    /// The first page of what `hello` repeats.
    Missed(Page),
    /// Dropping it makes room in the window.
    Reply(Utf8Bytes, #[expect(dead_code)] OwnedSemaphorePermit),
}

impl Output {
    pub fn bytes(&self) -> usize {
        match self {
            Self::Event { line, .. } | Self::Reply(line, _) => line.len(),
            Self::Missed(page) => page.bytes,
        }
    }
}

#[derive(Default)]
pub struct Backlog {
    bytes: AtomicUsize,
    is_over: AtomicBool,
    went_over: Notify,
}

impl Backlog {
    /// Ends when the client has fallen too far behind.
    pub async fn overflows(&self) {
        self.went_over.notified().await;
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Transport {
    Socket,
    /// Its response keeps to the limit on the backlog by ending early.
    Request {
        follows: bool,
    },
}

/// The world's end. The inbox ends when the link and every unanswered command have let go of it.
pub struct Client {
    pub rights: Rights,
    pub scope: Scope,
    /// Whether it wants the events of every step, and has not been signed up for them yet.
    pub wants_to_follow: AtomicBool,
    pub is_following: AtomicBool,
    outputs: UnboundedSender<Output>,
    backlog: Arc<Backlog>,
    pub max_backlog_bytes: usize,
    transport: Transport,
    window: Arc<Semaphore>,
}

/// The link's end.
pub struct Inbox {
    outputs: UnboundedReceiver<Output>,
    pub backlog: Arc<Backlog>,
    /// Of a repeat that has been taken, and counts until the link comes for more.
    repeating_bytes: usize,
}

/// The right to one reply.
pub struct Ticket {
    pub client: Arc<Client>,
    place: OwnedSemaphorePermit,
}

impl Client {
    pub fn new(
        rights: Rights,
        scope: Scope,
        transport: Transport,
        max_backlog_bytes: usize,
    ) -> (Arc<Self>, Inbox) {
        let ((sender, outputs), backlog) = (mpsc::unbounded_channel(), Arc::<Backlog>::default());
        let client = Self {
            rights,
            scope,
            wants_to_follow: (transport != Transport::Request { follows: false }).into(),
            is_following: false.into(),
            outputs: sender,
            backlog: backlog.clone(),
            max_backlog_bytes,
            transport,
            window: Semaphore::new(WINDOW as usize).into(),
        };
        (client.into(), Inbox { outputs, backlog, repeating_bytes: 0 })
    }

    /// Waits for room in the window. A `hello` that repeats events takes all of it, so that a link
    /// has one repeat at a time; so do staff, which leaves the world to the game.
    pub async fn ticket(self: &Arc<Self>, line: &Line) -> Option<Ticket> {
        let repeats = matches!(line, Ok(Command { op: Op::Hello(h), .. }) if h.since.is_some());
        let places = if repeats || self.rights != Rights::Game { WINDOW } else { 1 };
        let place = self.window.clone().acquire_many_owned(places).await.ok()?;
        Some(Ticket { client: self.clone(), place })
    }

    pub fn is_request(&self) -> bool {
        self.transport != Transport::Socket
    }

    /// Waits until every reply has been taken from the inbox.
    pub async fn is_answered(&self) {
        let _ = self.window.acquire_many(WINDOW).await;
    }

    /// Call it between steps, so that one large step drops no client that keeps up.
    pub fn drop_if_behind(&self) {
        let is_behind = self.transport == Transport::Socket
            && self.backlog.bytes.load(Relaxed) > self.max_backlog_bytes;
        if is_behind && !self.backlog.is_over.swap(true, Relaxed) {
            self.backlog.went_over.notify_one();
        }
    }

    /// Never waits. A client that has been dropped gets nothing more, so what it got has no gap.
    pub fn send(&self, output: Output) {
        if !self.backlog.is_over.load(Relaxed) {
            self.backlog.bytes.fetch_add(output.bytes(), Relaxed);
            let _ = self.outputs.send(output);
        }
    }
}

impl Ticket {
    pub fn answer(self, reply: &Reply) {
        self.client.send(Output::Reply(to_line(reply), self.place));
    }
}

impl Inbox {
    pub async fn next(&mut self) -> Option<Output> {
        self.backlog.bytes.fetch_sub(std::mem::take(&mut self.repeating_bytes), Relaxed);
        let output = self.outputs.recv().await?;
        match &output {
            Output::Missed(page) => self.repeating_bytes = page.bytes,
            _ => _ = self.backlog.bytes.fetch_sub(output.bytes(), Relaxed),
        }
        Some(output)
    }

    pub fn is_empty(&self) -> bool {
        self.outputs.is_empty()
    }
}
