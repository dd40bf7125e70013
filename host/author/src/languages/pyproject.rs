//! The packages that a Python gamemode's `pyproject.toml` lists.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use bardo::Api;

use crate::{
    embedded::write_if_changed,
    project::{Project, SDK_ROOT},
    tools,
};

pub const FILE_NAME: &str = "pyproject.toml";
/// The interpreter that the pinned componentize-py holds.
const PYTHON_VERSION: &str = "3.14";

/// The folder that they are installed in, if there are any.
pub fn install_dependencies(project: &Project) -> Result<Option<PathBuf>> {
    match install(project) {
        // Under API 1.0 the list may name what only the author's own tools use.
        Err(error) if project.api < Api::V1_1 => {
            eprintln!("warning: {error:#}");
            Ok(None)
        }
        installed => installed,
    }
}

fn dependencies(path: &Path) -> Result<Vec<String>> {
    if !path.is_file() {
        return Ok(Vec::new());
    }
    let text = fs::read_to_string(path)?;
    let file: toml::Table = text.trim_start_matches('\u{feff}').parse()?;
    let Some(list) = file.get("project").and_then(|project| project.get("dependencies")) else {
        return Ok(Vec::new());
    };
    let list: Vec<String> = list.clone().try_into().context("`dependencies` must list strings")?;
    // pip would take it for an option.
    if let Some(odd) = list.iter().find(|it| !it.starts_with(|c: char| c.is_ascii_alphanumeric())) {
        bail!("{odd:?} is no dependency; write one such as \"attrs>=25\"");
    }
    Ok(list)
}

/// The folder is kept while the list stays the same.
fn install(project: &Project) -> Result<Option<PathBuf>> {
    let path = project.dir.join(FILE_NAME);
    let wanted = dependencies(&path).with_context(|| format!("cannot read {}", path.display()))?;
    if wanted.is_empty() {
        return Ok(None);
    }
    let folder = project.dir.join(SDK_ROOT).join("packages");
    let (receipt, list) = (folder.join("bardo-installed.txt"), wanted.join("\n"));
    if !fs::read_to_string(&receipt).is_ok_and(|installed| installed == list) {
        if folder.is_dir() {
            fs::remove_dir_all(&folder)?;
        }
        let mut pip = tools::pip_install(&folder);
        pip.args(["--no-compile", "--no-warn-conflicts", "--platform", "any"]);
        pip.args(["--implementation", "py", "--python-version", PYTHON_VERSION]).args(&wanted);
        tools::run_python(&mut pip).context(
            "cannot install the `dependencies` of pyproject.toml; each needs a pure Python wheel \
             (py3-none-any), since native code cannot run in a gamemode",
        )?;
        write_if_changed(&receipt, list)?;
    }
    Ok(Some(folder))
}
