//! Steps that may leave, and the recent events that `hello` can repeat.

use std::collections::VecDeque;

use super::{Cause, Observer};
use crate::{Answer, Event, EventKind, Json, Reply, Stack, Step};

/// The history is also bounded by its size as written, since a mod chooses how large its events are.
/// The database holds one write more than this, and keeps to 128 MiB.
const MAX_HISTORY_BYTES: usize = 112 << 20;

pub(super) struct Outgoing {
    pub step: Step,
    /// For `hello`: repeat the events after this `seq`.
    pub since: Option<u64>,
    /// Only in a world with an observer.
    pub cause: Option<Box<Cause>>,
}

impl Outgoing {
    /// Whether the caller would see anything of it.
    #[inline]
    pub fn shows(&self) -> bool {
        self.step.reply.is_some() || !self.step.events.is_empty()
    }
}

impl From<Step> for Outgoing {
    #[inline]
    fn from(step: Step) -> Self {
        Self { step, since: None, cause: None }
    }
}

pub(super) struct Outbox {
    pub ready: VecDeque<Step>,
    /// The latest event that has left.
    pub last_seq: u64,
    /// Events up to this `seq` are no longer kept.
    pub floor: u64,
    pub observer: Option<Box<dyn Observer>>,
    history: VecDeque<Event>,
    /// The size of each of those.
    sizes: VecDeque<usize>,
    history_bytes: usize,
    capacity: usize,
}

impl Outbox {
    pub fn new(capacity: u32, stored: Vec<Event>, floor: u64, last_seq: u64) -> Self {
        let (ready, history, capacity) = (VecDeque::new(), VecDeque::new(), capacity as usize);
        let mut outbox = Self {
            ready,
            last_seq,
            floor,
            observer: None,
            history,
            sizes: VecDeque::new(),
            history_bytes: 0,
            capacity,
        };
        stored.into_iter().for_each(|event| outbox.remember(event));
        outbox
    }

    /// The step with its cause, which is worked out only for an observer.
    #[inline]
    pub fn caused(&self, step: Step, cause: impl FnOnce() -> Cause) -> Outgoing {
        Outgoing { step, since: None, cause: self.observer.is_some().then(|| cause().into()) }
    }

    /// Lets a step out. Only final steps come here, so nothing that is repeated can be undone.
    #[inline]
    pub fn release(&mut self, Outgoing { mut step, since, cause }: Outgoing) {
        let missed =
            since.map(|since| self.after(since).map(|all| all.cloned().collect::<Vec<_>>()));
        self.note(&step.events);
        if let Some(missed) = missed
            && let Some(Reply { result: Ok(Answer::Hello { resync, .. }), .. }) = &mut step.reply
        {
            *resync = missed.is_none();
            step.events.splice(..0, missed.unwrap_or_default());
        }
        if let Some((observer, cause)) = self.observer.as_mut().zip(cause) {
            observer.step(*cause, &step);
        }
        if step.reply.is_some() || !step.events.is_empty() {
            self.ready.push_back(step);
        }
    }

    /// Whether a step would come straight out again, unseen.
    #[inline]
    pub fn is_bare(&self) -> bool {
        self.ready.is_empty() && self.observer.is_none()
    }

    /// Takes in events that are leaving.
    #[inline]
    pub fn note(&mut self, events: &[Event]) {
        for event in events {
            self.last_seq = event.seq;
            if let EventKind::Audit { name, message, .. } = &event.kind {
                tracing::warn!(%name, seq = event.seq, ?message, "AUDIT_LOG");
            }
            match self.capacity {
                0 => self.floor = event.seq,
                _ => self.remember(event.clone()),
            }
        }
    }

    /// The latest step with a reply, together with the steps around it that have none.
    pub fn take_latest_reply(&mut self) -> Step {
        let mut replies = self.ready.iter().enumerate().rev().filter(|(_, s)| s.reply.is_some());
        let first = replies.nth(1).map_or(0, |(earlier, _)| earlier + 1);
        self.ready.drain(first..).fold(Step::default(), |mut whole, step| {
            whole.events.extend(step.events);
            whole.pauses.extend(step.pauses);
            whole.reply = whole.reply.or(step.reply);
            whole
        })
    }

    #[cfg(feature = "sqlite")]
    pub fn history(&self) -> (Vec<Event>, u64) {
        (self.history.iter().cloned().collect(), self.floor)
    }

    #[cfg(feature = "hooks")]
    pub fn kept(&self) -> impl DoubleEndedIterator<Item = &Event> {
        self.history.iter()
    }

    /// The kept events after `since`. None if some are gone, or if `since` is from a past that this
    /// world did not have.
    pub fn after(&self, since: u64) -> Option<impl Iterator<Item = &Event>> {
        let first = self.history.partition_point(|event| event.seq <= since);
        // One in a gap is from before a crash, after which other events took lower numbers.
        let is_known = first.checked_sub(1).map_or(self.floor, |at| self.history[at].seq) == since;
        is_known.then(|| self.history.range(first..))
    }

    fn remember(&mut self, event: Event) {
        let bytes = event.written_bytes();
        self.history_bytes += bytes;
        self.sizes.push_back(bytes);
        self.history.push_back(event);
        while self.history.len() > self.capacity || self.history_bytes > MAX_HISTORY_BYTES {
            let Some(oldest) = self.history.pop_front() else { break };
            self.history_bytes -= self.sizes.pop_front().unwrap_or(0);
            self.floor = oldest.seq;
        }
    }
}

/// Roughly what an event holds in memory, beyond its own size.
pub(super) fn weight(event: &Event) -> usize {
    let bytes = |data: &Option<Json>| data.as_ref().map_or(0, |data| data.as_str().len());
    match &event.kind {
        EventKind::Log { message, .. } => message.len(),
        EventKind::ModFault { message, backtrace, .. } => message.len() + backtrace.len(),
        EventKind::Emitted { data, .. } => bytes(data),
        EventKind::Spawned { point, .. } => bytes(&point.data),
        EventKind::ItemsChanged { inventory, equipment, .. } => {
            let stacks = inventory.iter().chain(equipment.values());
            stacks.map(|stack| size_of::<Stack>() + bytes(&stack.data)).sum()
        }
        EventKind::ItemOrder(order) => {
            let stacks = order.add.iter().chain(&order.remove).flat_map(|stacks| stacks.iter());
            stacks.map(|stack| size_of::<Stack>() + bytes(&stack.data)).sum()
        }
        _ => 0,
    }
}
