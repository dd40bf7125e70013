//! The world's side of recording: it hands steps to a thread, which does all the writing.

use std::{
    fs::{File, OpenOptions},
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom},
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, SyncSender},
    },
    thread::{self, JoinHandle},
};

use bardo::{Cause, Error, FileError, Observer, Opening, Step};
use base64::prelude::{BASE64_STANDARD, Engine};

use super::{
    format::{FORMAT, Header, WorldStart},
    writer::{Message, Writer, write_line},
};

/// Only a disk that is this many steps behind makes the world wait. A gap would ruin the replay.
const QUEUED_STEPS: usize = 16_384;

/// Writes worlds to a file, one after another. Put it in a [`Setup`](crate::Setup), or give a
/// builder its [`observer`](Self::observer).
#[derive(Clone)]
pub struct Recorder {
    messages: SyncSender<Message>,
    /// The last world stored all that it ran, so one that is loaded next needs no snapshot.
    is_in_step: Arc<AtomicBool>,
    /// After `messages`, whose end is the thread's.
    _writer: Arc<Joined>,
}

/// Waits for the file to be closed, so that it can be recorded to again at once.
struct Joined(Option<JoinHandle<()>>);

impl Drop for Joined {
    fn drop(&mut self) {
        let _ = self.0.take().map(JoinHandle::join);
    }
}

impl Recorder {
    /// Begins a recording at `path`, which replaces any earlier one once a world has started. Any
    /// other file is left alone. If a write fails later, recording stops and `on_error` is told;
    /// the world goes on.
    pub fn create(
        path: &Path,
        on_error: impl FnOnce(FileError) + Send + 'static,
    ) -> Result<Self, FileError> {
        Self::start(path, false, on_error)
    }

    /// As [`Self::create`], but adds to an earlier recording: for a stored world that restarts.
    pub fn resume(
        path: &Path,
        on_error: impl FnOnce(FileError) + Send + 'static,
    ) -> Result<Self, FileError> {
        Self::start(path, true, on_error)
    }

    fn start(
        path: &Path,
        resumes: bool,
        on_error: impl FnOnce(FileError) + Send + 'static,
    ) -> Result<Self, FileError> {
        let name = path.display().to_string();
        let failed = |error: io::Error| {
            // Bardo's own errors have their mends.
            let mend = error.raw_os_error().map_or("", |_| "; name a file in a writable folder");
            FileError::new(&name, None, format!("cannot record here: {error}{mend}"))
        };
        let (file, header) = prepare(path, resumes).map_err(failed)?;
        // A pipe holds nothing to replace, and cannot be rewound.
        let appends = resumes || !file.metadata().map_err(failed)?.is_file();
        let writer = Writer::new(file, appends, &header);
        let (messages, inbox) = mpsc::sync_channel(QUEUED_STEPS);
        let file = name.clone();
        let report = move |error| {
            on_error(FileError::new(&file, None, format!("the recording stops here: {error}")));
        };
        let thread = thread::Builder::new().name("bardo-recorder".into());
        let thread = thread.spawn(move || writer.work(&inbox, report)).map_err(failed)?;
        Ok(Self { messages, is_in_step: Arc::default(), _writer: Joined(Some(thread)).into() })
    }

    /// Records one world. When that closes, all of it is in the file.
    pub fn observer(&self) -> impl Observer + use<> {
        Tape { recorder: self.clone(), has_started: false }
    }
}

/// None if another process is writing it.
#[cfg(not(windows))]
fn open_as_only_writer(options: &mut OpenOptions, path: &Path) -> io::Result<Option<File>> {
    let file = options.open(path)?;
    let is_taken = matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock));
    Ok((!is_taken).then_some(file))
}

/// A lock on Windows would shut out readers too, such as a replay of a match that still runs.
#[cfg(windows)]
fn open_as_only_writer(options: &mut OpenOptions, path: &Path) -> io::Result<Option<File>> {
    const FILE_SHARE_READ: u32 = 1;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    match std::os::windows::fs::OpenOptionsExt::share_mode(options, FILE_SHARE_READ).open(path) {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(None),
        opened => opened.map(Some),
    }
}

/// The file, locked, with a header, and positioned after its last whole line.
fn prepare(path: &Path, resumes: bool) -> io::Result<(File, Header)> {
    let mut options = OpenOptions::new();
    options.read(true).write(true).create(true).truncate(false);
    let mut file = open_as_only_writer(&mut options, path)?
        .ok_or_else(|| io::Error::other("another process is recording to it; name another file"))?;
    let length = file.metadata()?.len();
    if length > 0 {
        let mut first = Vec::new();
        BufReader::new((&file).take(1024)).read_until(b'\n', &mut first)?;
        let header = Header::parse(&first)
            .ok_or_else(|| io::Error::other("it holds something else; name a new file"))?;
        if resumes && header.format != FORMAT {
            return Err(io::Error::other("it is a recording in another format; name a new file"));
        }
        let kept = whole_lines(&mut file, length)?;
        file.set_len(kept)?;
        if file.seek(SeekFrom::Start(kept))? > 0 {
            return Ok((file, header));
        }
    }
    write_line(&mut file, &Header::current()).map(|()| (file, Header::current()))
}

/// The length of the file without the part of a line that a crash left.
fn whole_lines(file: &mut File, mut end: u64) -> io::Result<u64> {
    while end > 0 {
        let start = end.saturating_sub(1 << 16);
        let mut block = vec![0; (end - start) as usize];
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(&mut block)?;
        if let Some(newline) = block.iter().rposition(|&byte| byte == b'\n') {
            return Ok(start + newline as u64 + 1);
        }
        end = start;
    }
    Ok(0)
}

struct Tape {
    recorder: Recorder,
    has_started: bool,
}

impl Tape {
    fn send(&self, message: Message) {
        // The writer is gone only after an error, which it has reported.
        let _ = self.recorder.messages.send(message);
    }
}

impl Observer for Tape {
    fn opening(&mut self, opening: &Opening) -> Result<(), Error> {
        let was_in_step = self.recorder.is_in_step.swap(false, Ordering::Relaxed);
        let continues = was_in_step && opening.is_loaded;
        let state = (opening.is_loaded && !continues).then(|| opening.snapshot()).transpose()?;
        // Paths are of no use on another machine, and are all that might not be text.
        let mut config = opening.config.clone();
        config.mods.iter_mut().for_each(|entry| entry.path = None);
        let world = WorldStart {
            bardo: None,
            id: opening.id.into(),
            config: serde_json::to_value(config).unwrap_or_default(),
            keeps_events: opening.keeps_events,
            continues,
            state: state.map(|state| BASE64_STANDARD.encode(state)),
        };
        self.send(Message::Open(world.into(), opening.gamemodes.into()));
        Ok(())
    }

    fn step(&mut self, cause: Cause, step: &Step) {
        self.has_started = true;
        if let Cause::Start | Cause::Recovery | Cause::WriteFailure { .. } = cause {
            let is_in_step = !matches!(cause, Cause::WriteFailure { .. });
            self.recorder.is_in_step.store(is_in_step, Ordering::Relaxed);
        }
        self.send(Message::Step { step: (cause, step.clone()).into(), undone: false });
    }

    fn undone(&mut self, cause: Cause, step: &Step) {
        self.send(Message::Step { step: (cause, step.clone()).into(), undone: true });
    }
}

impl Drop for Tape {
    fn drop(&mut self) {
        if self.has_started {
            let (written, wait) = mpsc::channel();
            self.send(Message::Close(written));
            let _ = wait.recv();
        }
    }
}
