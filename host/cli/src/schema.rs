//! `bardo schema`: JSON Schemas for editors, validators and type generators.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use bardo::Manifest;
use bardo_lab::scenario::Scenario;
use clap::ValueEnum;
use serde_json::{Map, Value, json};

use crate::terminal::{quoted, say, say_json};

/// Where a gamemode's `.taplo.toml` looks for them.
const EDITOR_FOLDER: &str = ".bardo/schemas";

#[derive(clap::Args)]
pub struct Args {
    /// Which schema [default: all, in one object by name]
    #[arg(ignore_case = true)]
    name: Option<Name>,
    /// Write each as NAME.json into this folder, instead of printing it
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Name {
    /// A line that a game sends
    #[value(alias = "commands")]
    Command,
    /// The line that answers it
    #[value(alias = "replies")]
    Reply,
    /// A line that tells what happened
    #[value(alias = "events")]
    Event,
    /// A world's config, such as bardo.toml
    Config,
    /// A gamemode.toml
    Manifest,
    /// A line of a scenario
    #[value(alias = "scenarios")]
    Scenario,
}

impl Name {
    fn schema(self) -> Value {
        match self {
            Self::Command => bardo::schema::command(),
            Self::Reply => bardo::schema::reply(),
            Self::Event => bardo::schema::event(),
            Self::Config => bardo::schema::config(),
            Self::Manifest => Manifest::schema(),
            Self::Scenario => Scenario::schema(),
        }
    }

    fn word(self) -> String {
        self.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
    }
}

pub fn run(args: &Args, json: bool) -> Result<()> {
    let names = if args.name.is_some() { args.name.as_slice() } else { Name::value_variants() };
    if let Some(folder) = &args.out {
        let files = write(names, folder)?;
        if json {
            let files: Vec<_> = files.iter().map(|file| file.display().to_string()).collect();
            return Ok(say_json(&json!({ "files": files }))?);
        }
        return Ok(files.iter().try_for_each(|file| say(format!("Wrote {}", quoted(file))))?);
    }
    let all = || names.iter().map(|name| (name.word(), name.schema())).collect::<Map<_, _>>();
    let schema = args.name.map_or_else(|| all().into(), Name::schema);
    if json {
        return Ok(say_json(&schema)?);
    }
    Ok(format!("{schema:#}").lines().try_for_each(say)?)
}

/// Writes those of the files that a gamemode's author edits.
pub fn write_for_editors(gamemode: &Path) -> Result<()> {
    write(&[Name::Manifest, Name::Config, Name::Scenario], &gamemode.join(EDITOR_FOLDER)).map(drop)
}

fn write(names: &[Name], folder: &Path) -> Result<Vec<PathBuf>> {
    let write = |name: &Name| {
        let file = folder.join(name.word() + ".json");
        fs::create_dir_all(folder)
            .and_then(|()| fs::write(&file, format!("{:#}\n", name.schema())))
            .with_context(|| format!("cannot write {}", file.display()))?;
        Ok(file)
    };
    names.iter().map(write).collect()
}
