//! Python: componentize-py, which imports the gamemode and snapshots the interpreter.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::{
    compiled::{Compiled, WORLD},
    pyproject,
};
use crate::{
    embedded,
    project::{Project, SDK_ROOT},
    tools,
};

pub const ENTRY: &str = "main.py";

const GLUE: &str = "\
import sys
sys.dont_write_bytecode = True
from bardo._exports import *
from bardo._snapshot import prepare
";

pub fn compile(project: &Project, scratch: &Path) -> Result<Compiled> {
    let entry = project.entry(ENTRY)?;
    let module = entry.strip_suffix(".py").context("`entry` must name a .py file")?;
    let module = serde_json::to_string(&module.trim_start_matches("./").replace('/', "."))?;
    let level = project.api.minor();
    // The fuzzer's copy and `dev`'s draft each bring a script of their own.
    let is_draft = scratch.join("bardo_draft.py").exists();
    let (before, after) = if scratch.join("bardo_probes.py").exists() {
        ("import bardo_probes\n", "bardo_probes.finish()\n")
    } else if is_draft {
        ("from bardo_draft import Revising, prepare\n", "")
    } else {
        ("", "")
    };
    let glue = format!("{GLUE}{before}prepare(lambda: connect({module}, {level}))\n{after}");
    fs::write(scratch.join("bardo_entry.py"), glue)?;

    let packages = pyproject::install_dependencies(project)?;
    let root = project.dir.join(SDK_ROOT);
    let sdk = root.join("sdk/python");
    let package = tools::pip_package(fs::read_to_string(sdk.join("requirements.txt"))?.trim())?;
    let componentize_py = |world: &str, wit: &Path| {
        let mut command = tools::python(
            &package,
            &["import componentize_py; sys.exit(componentize_py.script())"],
        );
        command.args(["--quiet", "--world", world, "--wit-path"]).arg(wit);
        command
    };

    // Only editors and type checkers read these. The tool does not overwrite its own output.
    let bindings = root.join("bindings");
    if bindings.is_dir() {
        fs::remove_dir_all(&bindings)?;
    }
    tools::run_python(componentize_py(WORLD, &project.wit_dir()).arg("bindings").arg(bindings))?;

    let output = scratch.join("component.wasm");
    let mut command = if is_draft {
        write_draft_world(scratch)?;
        componentize_py("draft", scratch)
    } else {
        componentize_py(WORLD, &project.wit_dir())
    };
    command.args(["componentize", "bardo_entry", "--output"]).arg(&output);
    // The SDK tells the author's frames in a backtrace by their folder being the first.
    for folder in [&project.dir, &sdk, scratch].into_iter().chain(packages.as_deref()) {
        command.arg("--python-path").arg(folder);
    }
    tools::run_python(&mut command)?;
    let mut inputs = project.sources_through_links()?;
    inputs.push(pyproject::FILE_NAME.into());
    Ok(Compiled { component: fs::read(output)?, inputs })
}

/// Joins the contract to the `draft.wit` in `scratch`, as one package: the tool cannot merge two.
fn write_draft_world(scratch: &Path) -> Result<()> {
    for (path, text) in embedded::files("wit") {
        fs::write(scratch.join(path), text)?;
    }
    let world = format!("world draft {{ include {WORLD}; include revisable; }}");
    Ok(fs::write(scratch.join("draft-world.wit"), world)?)
}
