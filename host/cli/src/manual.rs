//! `bardo completions` and `bardo manual`: the command's own help, for a shell and for `man`.

use std::{
    fs,
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Context, Result};
use clap::Command;
use clap_complete::Shell;
use serde_json::json;

use crate::{
    terminal::{quoted, say, say_json},
    verdict::Verdict,
};

#[derive(clap::Args)]
pub struct CompletionsArgs {
    /// The shell that will load the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

#[derive(clap::Args)]
pub struct PagesArgs {
    /// The folder, such as ~/.local/share/man/man1
    dir: PathBuf,
}

pub fn completions(args: &CompletionsArgs, mut command: Command, json: bool) -> Result<Verdict> {
    // In memory first, since the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "bardo", &mut script);
    match json {
        true => say_json(&json!({ "script": String::from_utf8(script)? }))?,
        false => io::stdout().write_all(&script)?,
    }
    Ok(Verdict::Fine)
}

pub fn pages(PagesArgs { dir }: &PagesArgs, command: Command, json: bool) -> Result<Verdict> {
    fs::create_dir_all(dir)
        .and_then(|()| clap_mangen::generate_to(command, dir))
        .with_context(|| format!("cannot write to {}", dir.display()))?;
    match json {
        true => say_json(&json!({ "folder": dir.display().to_string() }))?,
        false => say(format!("Wrote the manual pages to {}", quoted(dir)))?,
    }
    Ok(Verdict::Fine)
}
