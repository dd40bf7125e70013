//! The open worlds, by number. C holds no pointer to one, so no mistake there can touch freed memory.

use std::{
    collections::BTreeMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
        mpsc,
    },
    thread::{self, JoinHandle},
};

use bardo::internal::lock;

use crate::{
    driver::Driver,
    queues::Queues,
    status::{Failure, Status, catch},
};

/// A mod may use 512 KiB of it, with the host's frames above and below.
const STACK_BYTES: usize = 4 << 20;

struct Running {
    queues: Arc<Queues>,
    thread: JoinHandle<()>,
}

impl Running {
    fn finish(self) -> Result<(), Failure> {
        self.queues.abandon();
        // The thread catches its own panics.
        let _ = self.thread.join();
        self.queues.failure().map_or(Ok(()), Err)
    }
}

static WORLDS: Mutex<BTreeMap<u64, Running>> = Mutex::new(BTreeMap::new());
static NEXT_NUMBER: AtomicU64 = AtomicU64::new(1);

pub(crate) fn open(options: Vec<u8>) -> Result<u64, Failure> {
    let (queues, (has_opened, opened)) = (Arc::<Queues>::default(), mpsc::channel());
    let own_queues = queues.clone();
    let serve = move || {
        block_signals_of_failed_writes();
        own_queues.end(catch(|| {
            let driver = Driver::open(&options, own_queues.clone())?;
            let _ = has_opened.send(());
            driver.run()
        }));
    };
    let thread = thread::Builder::new().name("bardo-world".into()).stack_size(STACK_BYTES);
    let thread = thread.spawn(serve).map_err(|error| {
        Failure::new(Status::OpenFailed, format!("cannot start the world's thread: {error}"))
    })?;
    let running = Running { queues, thread };
    if opened.recv().is_err() {
        return running.finish().and(Err(Failure::new(Status::Internal, "the world never opened")));
    }
    let number = NEXT_NUMBER.fetch_add(1, Relaxed);
    lock(&WORLDS).insert(number, running);
    Ok(number)
}

pub(crate) fn queues(number: u64) -> Result<Arc<Queues>, Failure> {
    lock(&WORLDS).get(&number).map(|world| world.queues.clone()).ok_or_else(|| unknown(number))
}

pub(crate) fn close(number: u64) -> Result<(), Failure> {
    let running = lock(&WORLDS).remove(&number);
    running.ok_or_else(|| unknown(number))?.finish()
}

fn unknown(number: u64) -> Failure {
    let message = format!("world {number} is not open; use one from `bardo_open`, until its close");
    Failure::new(Status::UnknownWorld, message)
}

/// In a C program, a write to a compiler that has died, or past the limit on a file's size, ends the
/// process. On this thread and those that it starts, such a write fails instead.
#[cfg(unix)]
#[allow(unsafe_code, reason = "the standard library cannot set a thread's signal mask")]
fn block_signals_of_failed_writes() {
    let mut signals = std::mem::MaybeUninit::uninit();
    // SAFETY: `sigemptyset` initialises the set before it is read, and only this thread's mask changes.
    unsafe {
        libc::sigemptyset(signals.as_mut_ptr());
        libc::sigaddset(signals.as_mut_ptr(), libc::SIGPIPE);
        libc::sigaddset(signals.as_mut_ptr(), libc::SIGXFSZ);
        libc::pthread_sigmask(libc::SIG_BLOCK, signals.as_ptr(), std::ptr::null_mut());
    }
}

#[cfg(not(unix))]
fn block_signals_of_failed_writes() {}
