//! Making the saved folder into what the loader will load.

use std::{
    env,
    path::Path,
    process::{Command, Stdio},
};

use anyhow::{Context, Result, bail, ensure};
use bardo::{Gamemode, Runtime, internal::Revised};
use bardo_author::{BuiltDraft, Draft};
use bardo_runner::mods::Loader;

/// A recording is replayed with the folder's real build, so it cannot be made with a draft.
pub fn bring_up_to_date(gamemode: &Path, loader: &Loader, is_recorded: bool) -> Result<()> {
    if !gamemode.is_dir() {
        return Ok(());
    }
    let drafted = if is_recorded { None } else { draft(gamemode, loader.runtime())? };
    if drafted.is_none() && bardo_author::needs_build(gamemode)? {
        build_in_child(gamemode, &[])?;
    }
    loader.stand_in(gamemode, drafted);
    Ok(())
}

/// None in a language that has no drafts.
fn draft(folder: &Path, runtime: &Runtime) -> Result<Option<Gamemode>> {
    // Another turn takes up the build, or what was saved during it.
    while let Some(draft) = Draft::read(folder)? {
        if let Some(BuiltDraft { package, is_current }) = draft.built()? {
            let built = runtime.compile(&package)?;
            if is_current {
                return Ok(Some(built));
            }
            match built.revised(draft.files) {
                Revised::Runs(gamemode) => return Ok(Some(gamemode)),
                Revised::Fails(error) => bail!(error),
                Revised::NeedsBuild(why) => tracing::info!("this save needs a full build: {why}"),
            }
        }
        build_in_child(folder, &["--draft"])?;
    }
    Ok(None)
}

/// So that all that the toolchain prints can go to the page.
fn build_in_child(folder: &Path, flags: &[&str]) -> Result<()> {
    tracing::info!("building");
    let mut build = Command::new(env::current_exe()?);
    build.arg("build").args(flags).arg("--").arg(folder).stdin(Stdio::null());
    let built = build.env("NO_COLOR", "1").env("CARGO_TERM_COLOR", "never").output();
    let built = built.context("cannot run `bardo build`")?;
    ensure!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr).trim());
    Ok(())
}
