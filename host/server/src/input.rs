//! What passes between a world's thread and the others.

use std::{
    sync::{Mutex, OnceLock, atomic::AtomicBool, mpsc::Sender},
    time::Instant,
};

use bardo::Reply;
use bardo_runner::{line::Line, progress::Progress};
use tokio::sync::{Notify, OwnedSemaphorePermit, oneshot};

use crate::{
    board::Sight,
    client::Ticket,
    repeat::{Missed, Page},
    stats::Stats,
};

pub enum Input {
    /// With its room in the queue, and the time at which it was queued.
    Line(Box<Line>, Asker, Option<OwnedSemaphorePermit>, Instant),
    Page(Missed, oneshot::Sender<Option<Page>>),
    /// For the console. It runs between two steps, and changes nothing in the world.
    Look(Box<dyn FnOnce(Sight) + Send>),
    Speed(f64),
    /// The database has finished a write, or the compiler a mod.
    Wake,
    Stop,
}

/// Whoever gets a command's reply. Each gets one, even if the world stops first.
pub enum Asker {
    Client(Ticket),
    Host(Sender<Reply>),
    Task(oneshot::Sender<Reply>),
    Bot,
}

impl Asker {
    pub fn answer(self, reply: Reply) {
        match self {
            Self::Client(ticket) => ticket.answer(&reply),
            Self::Host(sender) => drop(sender.send(reply)),
            Self::Task(sender) => drop(sender.send(reply)),
            Self::Bot => {}
        }
    }
}

/// What a world's thread shares with the others.
#[derive(Default)]
pub struct Shared {
    pub stats: Mutex<Stats>,
    pub progress: Mutex<Progress>,
    /// Its store has been taken from it, so it must be loaded again.
    pub has_ended: AtomicBool,
    /// When a stopping world begins to refuse what is still in its queue.
    pub drain_deadline: OnceLock<Instant>,
    /// Tells the courier that a player has left for another world.
    pub departures: Notify,
    /// Whether it stopped with players on their way to other worlds.
    pub has_departures: AtomicBool,
    pub has_courier: AtomicBool,
}
