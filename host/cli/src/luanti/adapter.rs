//! The adapter's files, which travel inside the binary.

use include_dir::{Dir, include_dir};

/// A link to the only copy, which `cargo package` follows. It has no folders.
pub static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/luanti");
