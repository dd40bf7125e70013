//! The author's side: `bardo new`, `bardo build`, and whether a folder needs building.
//!
//! Building runs the author's toolchain outside the sandbox, so `serve` and `check` only ever ask
//! [`is_stale`].

mod build;
pub mod embedded;
mod languages;
mod new;
mod project;
mod stamp;
mod tools;

pub use build::{BuildArgs, build, ensure_built, is_stale, needs_build};
pub use new::{NewArgs, new};
pub use project::{NOT_SOURCE, Project, has_extension, is_source_file};
