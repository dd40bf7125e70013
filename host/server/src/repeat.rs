//! What a `hello` repeats. That may be the world's whole history, so a link holds one page of it
//! at a time, and asks the world for the next once it has sent that.

use axum::extract::ws::Utf8Bytes;
use bardo::World;

use crate::{access::Rights, lines::to_line};

/// A page is made on the world's thread, between two commands.
const MAX_PAGE_EVENTS: usize = 1000;
const MAX_PAGE_BYTES: usize = 1 << 20;

/// The events that a link has yet to be sent.
#[derive(Clone, Copy)]
pub struct Missed {
    after: u64,
    up_to: u64,
    rights: Rights,
    page_bytes: usize,
}

pub struct Page {
    pub lines: Vec<Utf8Bytes>,
    pub rest: Option<Missed>,
    /// What it takes of the link's backlog, until the last page has been sent.
    pub bytes: usize,
}

/// The next page is not to be had: the world has stopped, or no longer keeps those events.
pub struct Lost;

impl Missed {
    /// Half of the backlog is left for what happens meanwhile.
    pub fn new(after: u64, up_to: u64, rights: Rights, max_backlog_bytes: usize) -> Self {
        Self { after, up_to, rights, page_bytes: MAX_PAGE_BYTES.min(max_backlog_bytes / 2) }
    }

    /// None if the world cannot repeat them all.
    pub fn page(mut self, world: &World) -> Option<Page> {
        let events = world.events_after(self.after).filter(|_| self.after <= self.up_to)?;
        let mut events = events.take_while(move |event| event.seq <= self.up_to).peekable();
        let (mut lines, mut bytes) = (Vec::new(), 0);
        for event in events.by_ref().take(MAX_PAGE_EVENTS) {
            self.after = event.seq;
            if self.rights.may_see(event) {
                let line = to_line(event);
                bytes += line.len();
                lines.push(line);
            }
            if bytes >= self.page_bytes {
                break;
            }
        }
        let rest = events.peek().map(|_| self);
        let bytes = if rest.is_some() { self.page_bytes } else { bytes.min(self.page_bytes) };
        Some(Page { lines, rest, bytes })
    }
}
