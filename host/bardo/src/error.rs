use std::{fmt::Display, path::PathBuf};

use crate::{FileError, Refusal};

/// Why a gamemode, a database or a world could not be opened. Each names the cause and the mend.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A config or a manifest is not valid.
    #[error(transparent)]
    File(#[from] FileError),
    /// A gamemode cannot be read, compiled or loaded under this config.
    #[error("{name}: {message}")]
    #[non_exhaustive]
    Gamemode {
        /// Its path or name.
        name: String,
        /// The cause and the mend.
        message: String,
    },
    /// A gamemode did not start.
    #[error("{}", .0.message)]
    Start(Refusal),
    /// A database, or another store, cannot be used. It has been left as it was.
    #[error("{}: {message}", path.display())]
    #[non_exhaustive]
    Database {
        /// The file, or words for what has none.
        path: PathBuf,
        /// The cause and the mend.
        message: String,
    },
    /// The machine cannot run the sandbox.
    #[error("cannot start the sandbox: {0}")]
    Runtime(String),
}

// By hand, so that the refusal is not also this error's source, and printed twice.
impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::Start(refusal)
    }
}

impl Error {
    pub(crate) fn gamemode(name: impl Display, message: impl Display) -> Self {
        Self::Gamemode { name: name.to_string(), message: message.to_string() }
    }

    pub(crate) fn database(path: impl Into<PathBuf>, message: impl Display) -> Self {
        Self::Database { path: path.into(), message: message.to_string() }
    }
}
