//! What a pod must do before it serves, in an image that has no other program.

use std::{fs::DirBuilder, path::Path};

use anyhow::{Context, Result};

use crate::verdict::Verdict;

pub fn make_private_folder(path: &Path) -> Result<Verdict> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
        .recursive(true)
        .create(path)
        .with_context(|| format!("cannot make {}", path.display()))?;
    Ok(Verdict::Fine)
}
