//! Python: componentize-py, which imports the gamemode and snapshots the interpreter.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::{
    compiled::{Compiled, WORLD},
    pyproject,
};
use crate::{
    project::{Project, SDK_ROOT},
    tools,
};

const GLUE: &str = "\
import sys
sys.dont_write_bytecode = True
from bardo._exports import *
from bardo._snapshot import prepare
";

pub fn compile(project: &Project, scratch: &Path) -> Result<Compiled> {
    let entry = project.entry("main.py")?;
    let module = entry.strip_suffix(".py").context("`entry` must name a .py file")?;
    let module = serde_json::to_string(&module.trim_start_matches("./").replace('/', "."))?;
    let level = project.api.minor();
    // Only the fuzzer's copy has probes.
    let (before, after) = if scratch.join("bardo_probes.py").exists() {
        ("import bardo_probes\n", "bardo_probes.finish()\n")
    } else {
        ("", "")
    };
    let glue = format!("{GLUE}{before}prepare(lambda: connect({module}, {level}))\n{after}");
    fs::write(scratch.join("bardo_entry.py"), glue)?;

    let packages = pyproject::install_dependencies(project)?;
    let root = project.dir.join(SDK_ROOT);
    let sdk = root.join("sdk/python");
    let package = tools::pip_package(fs::read_to_string(sdk.join("requirements.txt"))?.trim())?;
    let componentize_py = || {
        let mut command = tools::python(
            &package,
            &["import componentize_py; sys.exit(componentize_py.script())"],
        );
        command.args(["--quiet", "--world", WORLD, "--wit-path"]).arg(root.join("wit"));
        command
    };

    // Only editors and type checkers read these. The tool does not overwrite its own output.
    let bindings = root.join("bindings");
    if bindings.is_dir() {
        fs::remove_dir_all(&bindings)?;
    }
    tools::run_python(componentize_py().arg("bindings").arg(bindings))?;

    let output = scratch.join("component.wasm");
    let mut command = componentize_py();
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
