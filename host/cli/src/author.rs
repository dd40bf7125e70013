//! `bardo new` and `bardo build`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use bardo::Language;
use bardo_author::Draft;
use serde_json::json;

use crate::terminal::{self, quoted, say, say_json};

#[derive(clap::Args)]
pub struct NewArgs {
    /// The folder to create, whose name becomes the gamemode's
    pub dir: PathBuf,
    /// The language to write it in: lua, rust, js, ts, python, c or go
    #[arg(long, default_value = "lua")]
    pub lang: Language,
}

#[derive(clap::Args)]
pub struct BuildArgs {
    /// The gamemode's folder
    #[arg(default_value = ".")]
    pub dir: PathBuf,
    /// Write the component here, as well as to DIR/build/gamemode.wasm
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Build the draft that `bardo dev` runs
    #[arg(long, hide = true, conflicts_with = "output")]
    pub draft: bool,
}

pub fn new(NewArgs { dir, lang }: &NewArgs, json: bool) -> Result<()> {
    let name = bardo_author::new(dir, *lang)?;
    let (folder, language) = (dir.display().to_string(), lang.as_str());
    if json {
        return Ok(say_json(&json!({ "folder": folder, "name": name, "language": language }))?);
    }
    let next = format!("bardo test {}", quoted(dir));
    Ok(say(format!("Created {name} ({language}) in {folder}. Try `{next}`."))?)
}

pub fn build(args: &BuildArgs, json: bool) -> Result<()> {
    if args.draft {
        return Draft::read(&args.dir)?
            .context("only Python has drafts; leave out --draft")?
            .build();
    }
    let (path, bytes) = bardo_author::build(&args.dir, args.output.as_deref())?;
    let path = path.display().to_string();
    if json {
        return Ok(say_json(&json!({ "component": path, "bytes": bytes }))?);
    }
    Ok(say(format!("Built {path} ({})", terminal::bytes(bytes)))?)
}
