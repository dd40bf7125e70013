//! JavaScript and TypeScript: the SDK's build.js, which runs tsc, esbuild and componentize-qjs.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::compiled::Compiled;
use crate::{
    project::{Project, SDK_ROOT},
    tools,
};

pub fn compile(project: &Project, scratch: &Path) -> Result<Compiled> {
    let default_entry = format!("main.{}", project.language);
    let entry = project.entry(&default_entry)?;
    let sdk = project.dir.join(SDK_ROOT).join("sdk/js");
    let packages = tools::npm_packages(&fs::read(sdk.join("package.json"))?)?;
    let output = scratch.join("component.wasm");
    let mut node = Command::new("node");
    node.arg(sdk.join("build.js")).arg(packages).arg(entry).arg(&output);
    node.env("BARDO_API", project.api.minor().to_string());
    tools::run(node.current_dir(&project.dir), tools::INSTALL_NODE)?;
    let inputs = serde_json::from_slice(&fs::read(scratch.join("inputs.json"))?)?;
    Ok(Compiled { component: fs::read(output)?, inputs })
}
