//! The one thread that commits to a world's store.

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, Receiver, RecvTimeoutError, Sender, TryRecvError},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use super::{Batch, CommitError, LeaseCheck, Store};
use crate::{Error, mutex};

const RETRY_INTERVAL: Duration = Duration::from_millis(200);
const CHECK_INTERVAL: Duration = Duration::from_millis(500);

/// Called from the writer's thread when a batch has an outcome, or the store's trouble changes.
pub(crate) type Waker = Box<dyn Fn() + Send>;

type Outcome = Result<(), CommitError>;

/// Where batches go. At most one is under way.
pub(crate) trait Disk: Send {
    /// Whether a write that is started now would go on without the caller.
    fn works_alone(&self) -> bool;
    fn start(&mut self, batch: Arc<Batch>);
    /// The outcome of the batch, once there is one. A write that failed has been retried, and after
    /// any other error nothing more may be started.
    fn outcome(&mut self, wait: bool) -> Option<Outcome>;
    /// What the store last said was wrong, with or without a batch.
    fn trouble(&self) -> Option<CommitError> {
        None
    }
    /// From now on, a batch that does not succeed is not tried for ever.
    fn begin_closing(&self) {}
}

#[derive(Default)]
struct Shared {
    trouble: Mutex<Option<CommitError>>,
    /// So that a step need not take the lock.
    has_trouble: AtomicBool,
    is_closing: AtomicBool,
}

pub(crate) struct Writer {
    batches: Option<Sender<Arc<Batch>>>,
    outcomes: Receiver<Outcome>,
    shared: Arc<Shared>,
    lease: Option<LeaseCheck>,
    thread: Option<JoinHandle<()>>,
}

impl Writer {
    pub fn spawn(store: Box<dyn Store>, waker: Option<Waker>) -> Result<Self, Error> {
        let ((batches, inbox), (outbox, outcomes)) = (mpsc::channel(), mpsc::channel());
        let (shared, lease) = (Arc::<Shared>::default(), store.lease());
        let worker = Worker { outbox, shared: shared.clone(), waker: WakeAtLast(waker), store };
        let thread = thread::Builder::new()
            .name("bardo-writer".into())
            .spawn(move || worker.run(&inbox))
            .map_err(|error| Error::Runtime(error.to_string()))?;
        Ok(Self { batches: Some(batches), outcomes, shared, lease, thread: Some(thread) })
    }

    /// Asked on the world's thread: after a pause, that one may well run before the writer's.
    fn lapse(&self) -> Option<CommitError> {
        let has_lapsed = self.lease.as_ref().is_some_and(|is_held| !is_held());
        has_lapsed.then(|| CommitError::Fenced("the lease on the world has ended".into()))
    }
}

/// If a store panics, a caller that sleeps must still learn that the writer is gone.
struct WakeAtLast(Option<Waker>);

impl WakeAtLast {
    fn wake(&self) {
        self.0.iter().for_each(|wake| wake());
    }
}

impl Drop for WakeAtLast {
    fn drop(&mut self) {
        if thread::panicking() {
            self.wake();
        }
    }
}

struct Worker {
    outbox: Sender<Outcome>,
    shared: Arc<Shared>,
    /// After `outbox`, whose end is the news.
    waker: WakeAtLast,
    store: Box<dyn Store>,
}

impl Worker {
    fn run(mut self, inbox: &Receiver<Arc<Batch>>) {
        let mut fence = None;
        loop {
            let (batch, outcome) = match (inbox.recv_timeout(CHECK_INTERVAL), fence.take()) {
                (Err(RecvTimeoutError::Disconnected), _) => return,
                (batch, Some(fence)) => (batch.ok(), Err(fence)),
                (Ok(batch), None) => (Some(batch.clone()), self.commit(&batch)),
                (Err(_), None) => (None, self.store.check()),
            };
            self.report(&outcome);
            fence = outcome.clone().err().filter(|error| matches!(error, CommitError::Fenced(_)));
            if batch.is_some() {
                let _ = self.outbox.send(outcome);
                self.waker.wake();
            }
        }
    }

    fn commit(&mut self, batch: &Batch) -> Outcome {
        let is_probe = batch.repairs_after.is_some();
        let (mut is_in_doubt, mut is_retry) = (false, false);
        loop {
            if is_probe || (is_in_doubt && is_retry) {
                self.pause();
            }
            let is_last = self.shared.is_closing.load(Relaxed);
            let error = match self.store.commit(batch) {
                // That this try failed says nothing of the one before.
                Err(CommitError::Failed(why)) if is_in_doubt => CommitError::Unknown(why),
                Err(error @ (CommitError::Failed(_) | CommitError::Unknown(_))) => error,
                settled => return settled,
            };
            let was_in_doubt =
                std::mem::replace(&mut is_in_doubt, matches!(error, CommitError::Unknown(_)));
            let gives_up = match (is_probe, is_in_doubt) {
                (false, false) => is_retry,
                (true, false) => is_last,
                (_, true) => is_last && was_in_doubt,
            };
            if gives_up {
                return Err(error);
            }
            // One hiccup is no trouble.
            if is_retry || is_probe {
                self.report(&Err(error));
            }
            is_retry = true;
        }
    }

    fn pause(&self) {
        if !self.shared.is_closing.load(Relaxed) {
            // Closing cuts it short.
            thread::park_timeout(RETRY_INTERVAL);
        }
    }

    fn report(&self, outcome: &Outcome) {
        let trouble = outcome.as_ref().err();
        let mut known = mutex::lock(&self.shared.trouble);
        if known.as_ref() != trouble {
            *known = trouble.cloned();
            self.shared.has_trouble.store(trouble.is_some(), Relaxed);
            drop(known);
            self.waker.wake();
        }
    }
}

impl Disk for Writer {
    fn works_alone(&self) -> bool {
        true
    }

    fn start(&mut self, batch: Arc<Batch>) {
        // If the thread is gone, `outcome` reports it.
        let _ = self.batches.as_ref().map(|batches| batches.send(batch));
    }

    fn outcome(&mut self, wait: bool) -> Option<Outcome> {
        let gone = || Err(CommitError::Unknown("the writer has stopped; restart the host".into()));
        let outcome = match self.outcomes.try_recv() {
            Ok(outcome) => Some(outcome),
            Err(TryRecvError::Empty) => {
                wait.then(|| self.outcomes.recv().unwrap_or_else(|_| gone()))
            }
            Err(TryRecvError::Disconnected) => Some(gone()),
        };
        // Even after a success, since steps that only read are let out behind it.
        self.lapse().map(Err).or(outcome)
    }

    fn trouble(&self) -> Option<CommitError> {
        let known = || mutex::lock(&self.shared.trouble).clone();
        self.lapse().or_else(|| self.shared.has_trouble.load(Relaxed).then(known).flatten())
    }

    fn begin_closing(&self) {
        self.shared.is_closing.store(true, Relaxed);
        self.thread.iter().for_each(|thread| thread.thread().unpark());
    }
}

impl Drop for Writer {
    /// Waits for the store to be dropped, so that the world can be opened again at once.
    fn drop(&mut self) {
        self.begin_closing();
        self.batches = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
