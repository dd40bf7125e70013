//! Where a world is kept. A [`Store`] loads rows and commits batches of them, and need not know what
//! they mean. Bardo brings one on SQLite, behind the default feature `sqlite`, and one in memory.
//! Any other should pass [`conformance::run`].

mod archive;
mod batch;
pub mod conformance;
mod loader;
mod memory;
#[cfg(feature = "sqlite")]
pub(crate) mod sqlite;
mod writer;

pub use archive::Archive;
pub use batch::{Batch, Row};
pub use loader::Loader;
pub(crate) use loader::{Stored, open};
pub use memory::MemoryStore;
#[cfg(feature = "sqlite")]
pub use sqlite::SqliteStore;
pub(crate) use writer::{Disk, Waker, Writer};

/// Why a world could not be loaded.
pub type LoadError = Box<dyn std::error::Error + Send + Sync>;

/// Says at once, and without asking anybody, whether a handle surely owns its world still.
pub type LeaseCheck = Box<dyn Fn() -> bool + Send>;

/// One handle on the place where one world is kept. Its calls may block: `load` runs on the thread
/// that opens the world, and the others on the world's writer, one at a time.
pub trait Store: Send {
    /// Takes the world, and gives `loader` every row and every event that is kept, as of one
    /// instant. With nothing given, the world is new. It is called once, before anything else.
    ///
    /// A world has one owner. If another handle has it, either fail, or see to it that none of that
    /// handle's commits can succeed from now on, not even one that is under way.
    fn load(&mut self, loader: &mut Loader) -> Result<(), LoadError>;

    /// Stores all of the batch or none of it, durably. The game hears of its steps only after `Ok`.
    ///
    /// After [`CommitError::Unknown`] the same batch comes again. If it is stored already, that must
    /// succeed and change nothing.
    fn commit(&mut self, batch: &Batch) -> Result<(), CommitError>;

    /// Whether a commit could succeed. It is called twice a second while there is none, and
    /// is how a world that only reads learns that it has been fenced.
    fn check(&mut self) -> Result<(), CommitError> {
        Ok(())
    }

    /// For a store that owns its world only for a time. It is called once, after `load`. The world
    /// makes the check before it runs or answers any command, and ends when it fails: a command
    /// that only reads causes no commit, and must not be answered from a world that has moved on.
    fn lease(&self) -> Option<LeaseCheck> {
        None
    }
}

impl<S: Store + ?Sized> Store for Box<S> {
    fn load(&mut self, loader: &mut Loader) -> Result<(), LoadError> {
        (**self).load(loader)
    }

    fn commit(&mut self, batch: &Batch) -> Result<(), CommitError> {
        (**self).commit(batch)
    }

    fn check(&mut self) -> Result<(), CommitError> {
        (**self).check()
    }

    fn lease(&self) -> Option<LeaseCheck> {
        (**self).lease()
    }
}

/// What became of a batch that is not known to be stored. The text is shown to games and by health
/// checks, so keep secrets out of it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CommitError {
    /// It is not stored, and never will be. After a second try the world undoes its steps, and
    /// refuses changes until a later batch succeeds.
    #[error("{0}")]
    Failed(String),
    /// It may be stored, or may yet be, as when a reply is lost. Nothing is undone or answered: the
    /// batch comes again until it succeeds, or the handle is fenced, or the world is closed.
    #[error("{0}")]
    Unknown(String),
    /// This handle no longer owns the world. The world ends: it writes and answers nothing more.
    #[error("{0}")]
    Fenced(String),
}
