//! Any language: the manifest's own `[build]` command.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use bardo::{BuildCommand, Language};
use bardo_runner::text::{quoted, safe};
use walkdir::WalkDir;
use wasmparser::Parser;

use super::{
    compiled::{self, AdapterMemory, Compiled},
    contract::Contract,
    go,
};
use crate::{project::Project, tools};

pub const NEEDS_COMMAND: &str = "language = \"other\" needs a [build] table in gamemode.toml, with \
    the `command` to run and the `output` that it writes; see docs/other-languages.md";

pub fn compile(project: &Project, build: &BuildCommand) -> Result<Compiled> {
    ensure!(
        project.language != Language::Lua,
        "Lua runs from its sources; remove [build] from gamemode.toml, or set language = \"other\""
    );
    let path = project.dir.join(&build.output);
    let mut inputs = listed_sources(&project.dir, &build.sources)?;
    inputs.retain(|input| *input != path && !input.starts_with(project.build_dir()));
    run(&project.dir, &build.command)?;
    ensure!(
        path.is_file(),
        "the build command wrote no {}; set `output` under [build] to the file that it writes",
        path.display()
    );
    let bytes = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let component = if Parser::is_component(&bytes) {
        bytes
    } else if Parser::is_core_wasm(&bytes) {
        wrap(project, &bytes).with_context(|| format!("{} is no gamemode", path.display()))?
    } else {
        bail!("{} is not WebAssembly; give the compiler a wasm32 target", path.display());
    };
    Ok(Compiled { component, inputs })
}

fn run(dir: &Path, words: &[String]) -> Result<()> {
    let Some((program, arguments)) = words.split_first() else {
        bail!("`command` under [build] is empty; list the program and then each argument");
    };
    let shown: Vec<_> = words.iter().map(|word| quoted(Path::new(word))).collect();
    eprintln!("Running {}", safe(&shown.join(" ")));
    // Systems differ on which folder a relative program is found from.
    let is_path = Path::new(program).components().count() > 1;
    let mut command = Command::new(if is_path { dir.join(program) } else { program.into() });
    let mend = match program.contains(' ') && arguments.is_empty() {
        true => "there is no shell, so list the program and each argument apart in `command`",
        false => "install it, or change `command` under [build] in gamemode.toml",
    };
    tools::run(command.args(arguments).current_dir(dir), mend)
}

/// Every file at or under these paths, which may lead out of the folder.
fn listed_sources(dir: &Path, listed: &[String]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for name in listed {
        let walk = WalkDir::new(dir.join(name)).sort_by_file_name().into_iter();
        let is_hidden = |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b".");
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.file_name()))
        {
            let mend =
                || format!("cannot read `{name}`; `sources` takes files and folders, with no `*`");
            let path = entry.with_context(mend)?.into_path();
            files.extend(path.is_file().then_some(path));
        }
    }
    Ok(files)
}

fn wrap(project: &Project, module: &[u8]) -> Result<Vec<u8>> {
    let mut module = compiled::without_dwarf(module)?;
    let memory = match project.language {
        Language::Go => return go::componentize(project, module),
        Language::C => AdapterMemory::Grown,
        _ => AdapterMemory::Allocated,
    };
    Contract::read(&project.wit_dir())?.describe(&mut module)?;
    compiled::componentize_with(&module, memory)
}
