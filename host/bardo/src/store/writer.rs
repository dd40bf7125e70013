//! The one thread that writes a world's file.

use std::{
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{self, Receiver, RecvTimeoutError, Sender, TryRecvError},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use super::{Batch, Database, Disk, watch::Harm};
use crate::Error;

const PROBE_INTERVAL: Duration = Duration::from_millis(200);
/// How often an idle writer looks at its files.
const WATCH_INTERVAL: Duration = Duration::from_millis(500);

/// Called from the writer's thread when a batch has an outcome, or the files' harm changes.
pub(crate) type Waker = Box<dyn Fn() + Send>;

type Outcome = Result<(), String>;
type KnownHarm = Mutex<Option<Harm>>;

pub(crate) struct Writer {
    batches: Option<Sender<Arc<Batch>>>,
    outcomes: Receiver<Outcome>,
    harm: Arc<KnownHarm>,
    thread: Option<JoinHandle<()>>,
}

impl Writer {
    pub fn spawn(database: Database, waker: Option<Waker>) -> Result<Self, Error> {
        let ((batches, inbox), (outbox, outcomes)) = (mpsc::channel(), mpsc::channel());
        let harm = Arc::<KnownHarm>::default();
        let known = harm.clone();
        let thread = thread::Builder::new()
            .name("bardo-writer".into())
            .spawn(move || work(database, &inbox, &outbox, &known, waker.as_ref()))
            .map_err(|error| Error::Runtime(error.to_string()))?;
        Ok(Self { batches: Some(batches), outcomes, harm, thread: Some(thread) })
    }
}

fn work(
    mut database: Database,
    inbox: &Receiver<Arc<Batch>>,
    outbox: &Sender<Outcome>,
    known: &KnownHarm,
    waker: Option<&Waker>,
) {
    let wake = || waker.into_iter().for_each(|wake| wake());
    let check = |database: &mut Database| {
        let harm = database.check_files().err();
        let mut known = known.lock().unwrap_or_else(PoisonError::into_inner);
        if std::mem::replace(&mut *known, harm) != harm {
            drop(known);
            wake();
        }
        harm.map_or(Ok(()), |harm| Err(harm.to_string()))
    };
    // Before, to spare a file that is no longer this world's; after, to acknowledge nothing lost.
    let write = |database: &mut Database, batch: &Batch| {
        check(database)?;
        database.write(batch).map_err(|error| error.to_string())?;
        check(database)
    };
    loop {
        let batch = match inbox.recv_timeout(WATCH_INTERVAL) {
            Ok(batch) => batch,
            Err(why) => {
                let _ = check(&mut database);
                if why == RecvTimeoutError::Timeout { continue } else { return }
            }
        };
        let outcome = if batch.repairs_after.is_some() {
            // A probe repeats until it succeeds, or the world closes.
            loop {
                let closing =
                    inbox.recv_timeout(PROBE_INTERVAL).err() != Some(RecvTimeoutError::Timeout);
                let outcome = write(&mut database, &batch);
                if outcome.is_ok() || closing {
                    break outcome;
                }
            }
        } else {
            write(&mut database, &batch).or_else(|_| write(&mut database, &batch))
        };
        let _ = outbox.send(outcome);
        wake();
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

    fn harm(&self) -> Option<String> {
        self.harm.lock().unwrap_or_else(PoisonError::into_inner).map(|harm| harm.to_string())
    }

    fn outcome(&mut self, wait: bool) -> Option<Outcome> {
        let gone = || Err("the writer has stopped; restart the host".to_owned());
        match self.outcomes.try_recv() {
            Ok(outcome) => Some(outcome),
            Err(TryRecvError::Empty) => {
                wait.then(|| self.outcomes.recv().unwrap_or_else(|_| gone()))
            }
            Err(TryRecvError::Disconnected) => Some(gone()),
        }
    }
}

impl Drop for Writer {
    /// Waits for the file to be closed, so that it can be opened again at once.
    fn drop(&mut self) {
        self.batches = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
