//! What the end-to-end tests and the benchmarks share.

pub mod certificates;
pub mod dev;
mod game;
pub mod guests;
pub mod network;
pub mod postgres;
mod process;

use std::path::{Path, PathBuf};

pub use game::{Game, Output};
pub use process::{Run, Served, bardo, run, with_toolchains};

/// A path from the root of the repository.
pub fn repo(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}

/// The folder of this build's profile, such as `target/debug`.
pub fn profile_dir() -> PathBuf {
    let program = std::env::current_exe().unwrap();
    program.ancestors().nth(2).unwrap().into()
}
