//! The author's side: `bardo new`, `bardo build`, and whether a folder needs building.
//!
//! Building runs the author's toolchain outside the sandbox, so `serve` and `check` only ever ask
//! whether a folder is stale.
//! This API is the `bardo` command's own, and may change in any version.

mod build;
mod draft;
mod embedded;
mod languages;
mod new;
mod probes;
mod project;
mod stamp;
mod tools;

pub use build::{build, needs_build, tend};
pub use draft::{BuiltDraft, Draft};
pub use embedded::write_if_changed;
pub use new::new;
pub use probes::{ProbedBuild, build_with_probes};
pub use project::{NOT_SOURCE, Project, has_extension, is_source_file};
