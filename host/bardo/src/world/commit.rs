//! Group commit: steps wait here until they are durable, or are undone together.

use std::{collections::VecDeque, sync::Arc, time::Instant};

use bardo_core::engine::Engine;

use super::{
    Cause, World,
    outbox::{Outbox, Outgoing, weight},
};
use crate::{
    AuditKind, Code, Event, Refusal, Reply,
    store::{Batch, CommitError, Disk},
};

/// One step can write much, so the queue is bounded by what it holds as well as by its steps.
const MAX_UNSTORED_WRITES: usize = 1 << 18;
const MAX_UNSTORED_EVENT_BYTES: usize = 64 << 20;
/// The event that reports a failure cannot be stored first. Its `seq` leaps ahead, so that if the
/// host then crashes, a game that resumes from it is told to resync rather than miss events.
const SEQ_GAP_AFTER_FAILURE: u64 = 1_000_000;

pub(super) struct Committer {
    disk: Box<dyn Disk>,
    /// Whether the disk wakes the caller itself.
    wakes: bool,
    waiting: VecDeque<Outgoing>,
    waiting_bytes: usize,
    /// The batch that is under way, and how many of the waiting steps it holds.
    in_flight: Option<(Arc<Batch>, usize)>,
    /// When that batch was started. It is for health checks, and decides nothing.
    started: Option<Instant>,
    /// The error, from a failed write until a probe succeeds. The batch in flight is that probe.
    failure: Option<String>,
    /// The failure is for good: nothing may be written over what another owner, or a commit whose
    /// fate is unknown, has left.
    has_ended: bool,
    last_batch: u64,
}

fn storage_failed(error: &str) -> Refusal {
    let message = format!("the database cannot be written ({error}); retry with the same key");
    Refusal::new(Code::StorageFailed, message)
}

impl World {
    /// Why the database takes no writes, if it does not. A file that was moved, deleted or replaced
    /// shows here within a second, before any write has failed.
    pub fn storage_error(&self) -> Option<String> {
        let committer = self.committer.as_ref()?;
        committer
            .disk
            .trouble()
            .map(|error| error.to_string())
            .or_else(|| committer.failure.clone())
    }

    /// Whether its store has been taken from it, or has panicked. It then refuses every command,
    /// even those that only read: drop it, and open the world again.
    pub fn has_ended(&self) -> bool {
        self.committer.as_ref().is_some_and(|committer| committer.has_ended)
    }

    /// What a `hello` with `since` would repeat, without copying it. None where it would say
    /// `resync`.
    pub fn events_after(&self, since: u64) -> Option<impl Iterator<Item = &Event>> {
        self.outbox.after(since)
    }

    /// When the write that is under way began, as of the last [`Self::poll`]. One that began long
    /// ago is a disk that hangs.
    pub fn writing_since(&self) -> Option<Instant> {
        self.committer.as_ref()?.started
    }
}

impl Committer {
    pub fn new(disk: Box<dyn Disk>, wakes: bool, last_batch: u64) -> Self {
        Self {
            disk,
            wakes,
            waiting: VecDeque::new(),
            waiting_bytes: 0,
            in_flight: None,
            started: None,
            failure: None,
            has_ended: false,
            last_batch,
        }
    }

    pub fn is_failing(&self) -> bool {
        self.failure.is_some()
    }

    pub fn closes_on_drop(&self) -> bool {
        self.disk.works_alone()
    }

    pub fn look_again_in_ms(&self) -> Option<u64> {
        let must_look = self.in_flight.is_some() && !self.wakes;
        must_look.then_some(if self.is_failing() { 100 } else { 1 })
    }

    pub fn is_full(&self, engine: &Engine) -> bool {
        let state = engine.state();
        self.waiting.len() >= state.config().limits.queued_steps as usize
            || state.unstored_writes() >= MAX_UNSTORED_WRITES
            || self.waiting_bytes >= MAX_UNSTORED_EVENT_BYTES
    }

    pub fn admit(&self, engine: &Engine) -> Result<(), Refusal> {
        if let Some(error) = &self.failure {
            return Err(storage_failed(error));
        }
        if self.is_full(engine) {
            return Err(Refusal::new(
                Code::Busy,
                "the disk is behind; nothing changed, so try again",
            ));
        }
        Ok(())
    }

    pub fn queue(&mut self, outgoing: Outgoing, engine: &mut Engine, outbox: &mut Outbox) {
        if self.is_failing() {
            return outbox.release(outgoing);
        }
        if outgoing.shows() || outgoing.cause.is_some() {
            self.waiting_bytes += bytes(&outgoing);
            self.waiting.push_back(outgoing);
        }
        self.go_on(engine, outbox, self.disk.works_alone());
    }

    /// Takes the disk's outcomes and starts what can start. With `wait`, until no step waits.
    pub fn pump(&mut self, engine: &mut Engine, outbox: &mut Outbox, wait: bool) {
        // A real disk may be probed for hours, so that is never waited for; a simulated one, once.
        let mut wait_for_probe = wait && self.is_failing() && !self.disk.works_alone();
        if self.in_flight.is_none()
            && let Some(CommitError::Fenced(why)) = self.disk.trouble()
        {
            self.end(why);
        }
        while !self.has_ended {
            self.go_on(engine, outbox, wait || self.disk.works_alone());
            let wait = if self.is_failing() { std::mem::take(&mut wait_for_probe) } else { wait };
            let Some((batch, steps)) = self.in_flight.clone() else { return };
            let Some(outcome) = self.disk.outcome(wait) else { return };
            match outcome {
                Ok(()) => self.stored(steps, engine, outbox),
                Err(CommitError::Failed(_)) if self.is_failing() => return self.disk.start(batch),
                Err(CommitError::Failed(error)) => {
                    let last_stored_seq = outbox.last_seq;
                    let notice = self.undo(&batch, error, true, engine, outbox);
                    self.start(notice, Some(last_stored_seq), engine, outbox);
                }
                Err(CommitError::Unknown(why) | CommitError::Fenced(why)) => {
                    if !self.is_failing() {
                        self.undo(&batch, why.clone(), false, engine, outbox);
                    }
                    self.end(why);
                }
            }
        }
    }

    /// Stores positions and idle time, which otherwise only ride along.
    pub fn close(&mut self, engine: &mut Engine, outbox: &mut Outbox) {
        self.disk.begin_closing();
        self.pump(engine, outbox, true);
        if !self.is_failing() {
            self.start(Vec::new(), None, engine, outbox);
            self.pump(engine, outbox, true);
        }
    }

    /// With the disk idle: lets out steps that changed nothing, or else starts a write.
    fn go_on(&mut self, engine: &mut Engine, outbox: &mut Outbox, may_write: bool) {
        if self.in_flight.is_some() {
            return;
        }
        let mut events = self.waiting.iter().flat_map(|waiting| &waiting.step.events).peekable();
        if engine.state().unstored_writes() == 0 && events.peek().is_none() {
            self.release(self.waiting.len(), outbox);
        } else if may_write {
            self.start(events.cloned().collect(), None, engine, outbox);
        }
    }

    fn start(
        &mut self,
        events: Vec<Event>,
        repairs_after: Option<u64>,
        engine: &mut Engine,
        outbox: &Outbox,
    ) {
        let changes = engine.state_mut().seal();
        let (number, events_floor) = (self.last_batch + 1, outbox.floor);
        let batch = Batch::new(engine.id(), engine.state(), changes);
        let batch = Arc::new(Batch { number, events, events_floor, repairs_after, ..batch });
        self.disk.start(batch.clone());
        self.in_flight = Some((batch, self.waiting.len()));
        self.started = Some(Instant::now());
    }

    fn release(&mut self, steps: usize, outbox: &mut Outbox) {
        for outgoing in self.waiting.drain(..steps) {
            self.waiting_bytes -= bytes(&outgoing);
            outbox.release(outgoing);
        }
    }

    fn stored(&mut self, steps: usize, engine: &mut Engine, outbox: &mut Outbox) {
        (self.in_flight, self.started) = (None, None);
        self.last_batch += 1;
        engine.state_mut().sealed_is_stored();
        self.release(steps, outbox);
        if let Some(error) = self.failure.take() {
            let message = "the database takes writes again, and the mods restart".to_owned();
            let mut step = engine.audit_storage(AuditKind::StorageRecovered, message, error, 0);
            step.events.extend(engine.restart_mods().events);
            self.queue(outbox.caused(step, || Cause::Recovery), engine, outbox);
        }
    }

    fn end(&mut self, why: String) {
        if !std::mem::replace(&mut self.has_ended, true) {
            tracing::error!(why, "the world has ended, and must be opened again");
            (self.in_flight, self.started, self.failure) = (None, None, Some(why));
        }
    }

    /// Takes back every step that waits, in memory. Returns the events that say so. The game hears
    /// them only if the world `goes_on`: the next owner could not resume from their `seq`.
    fn undo(
        &mut self,
        batch: &Batch,
        error: String,
        goes_on: bool,
        engine: &mut Engine,
        outbox: &mut Outbox,
    ) -> Vec<Event> {
        let undone = self.waiting.iter().filter(|waiting| waiting.shows()).count();
        tracing::error!(error, undone, "DEATH_PERSIST_DESYNC");
        engine.state_mut().undo_unstored(&batch.changes);
        let message = format!("DEATH_PERSIST_DESYNC: a write failed twice; undid {undone} steps");
        let name = AuditKind::DeathPersistRetryFailed;
        let notice = engine.audit_storage(name, message, error.clone(), SEQ_GAP_AFTER_FAILURE);
        let notice_events = notice.events.clone();
        for Outgoing { step, cause, .. } in &mut self.waiting {
            if let Some((observer, cause)) = outbox.observer.as_mut().zip(cause.take()) {
                observer.undone(*cause, step);
            }
        }
        let cause = Cause::WriteFailure { error: error.clone() };
        if goes_on {
            outbox.release(outbox.caused(notice, || cause));
        } else if let Some(observer) = &mut outbox.observer {
            observer.step(cause, &notice);
        }
        self.waiting_bytes = 0;
        for reply in self.waiting.drain(..).filter_map(|waiting| waiting.step.reply) {
            outbox.release(
                super::reply_only(Reply::new(reply.id, Err(storage_failed(&error)))).into(),
            );
        }
        self.failure = Some(error);
        notice_events
    }
}

fn bytes(outgoing: &Outgoing) -> usize {
    outgoing.step.events.iter().map(|event| size_of::<Event>() + weight(event)).sum()
}
