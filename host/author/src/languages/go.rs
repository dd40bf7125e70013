//! Go: the author's own toolchain, with an adapter made for its runtime.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use wit_component::{ComponentEncoder, StringEncoding};

use super::{compiled::Compiled, contract::Contract};
use crate::{project::Project, tools};

const INSTALL_GO: &str = "install Go 1.26 or newer";
const SDK: &str = "bardo";
const SDK_LINES: &str = "`require bardo v0.0.0` and `replace bardo => ./.bardo/sdk/go`";
/// The SDK reaches into the runtime, to turn a crash into a fault with its lines.
const FLAGS: [&str; 4] =
    ["-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-ldflags=-checklinkname=0"];
/// For each package its import path, after a `?` if it cannot be found, and then its files unless a
/// version pins them.
const LISTING: &str = "{{if not .Dir}}?{{end}}{{.ImportPath}}\n\
    {{if and .Module (or .Module.Main .Module.Replace)}}{{.Module.GoMod}}\n\
    {{range .GoFiles}}{{$.Dir}}/{{.}}\n{{end}}{{range .EmbedFiles}}{{$.Dir}}/{{.}}\n{{end}}{{end}}";

pub fn compile(project: &Project, scratch: &Path) -> Result<Compiled> {
    let dir = &project.dir;
    ensure!(
        dir.join("go.mod").is_file(),
        "{} has no go.mod; add one with {SDK_LINES}",
        dir.display()
    );
    let go = |arguments: &[&str]| {
        let mut go = Command::new("go");
        go.envs([("GOOS", "wasip1"), ("GOARCH", "wasm"), ("CGO_ENABLED", "0")]);
        go.args(arguments).current_dir(dir);
        go
    };
    let mut list = go(&["list", "-e", "-deps", "-buildvcs=false", "-f", LISTING, "."]);
    let listing = String::from_utf8(tools::output(&mut list, INSTALL_GO)?)?;
    let (inputs, packages): (Vec<_>, Vec<_>) =
        listing.lines().partition(|line| Path::new(line).is_absolute());
    ensure!(
        !packages.contains(&&*format!("?{SDK}")),
        "go.mod does not lead to the SDK; add {SDK_LINES}"
    );

    let module = scratch.join("module.wasm");
    tools::run(go(&["build"]).args(FLAGS).arg("-o").arg(&module).arg("."), INSTALL_GO)?;
    ensure!(packages.contains(&SDK), "it has no handlers; import \"bardo\" and call bardo.Handle");
    let component = componentize(project, fs::read(module)?)?;
    Ok(Compiled { component, inputs: inputs.into_iter().map(PathBuf::from).collect() })
}

pub(super) fn componentize(project: &Project, mut module: Vec<u8>) -> Result<Vec<u8>> {
    let adapter = adapter(Contract::read(&project.wit_dir())?)?;
    Contract::read(&project.wit_dir())?.describe(&mut module)?;
    ComponentEncoder::default()
        .validate(true)
        .module(&module)?
        .adapter("wasi_snapshot_preview1", &adapter)?
        .encode()
        .context("the compiled module cannot be made a component")
}

fn adapter(Contract { mut resolve, version, .. }: Contract) -> Result<Vec<u8>> {
    let wit = include_str!("go_wasi.wit").replace("{{version}}", &version.to_string());
    let package = resolve.push_str("go_wasi.wit", &wit)?;
    let world = resolve.select_world(&[package], None)?;
    let mut module = wat::parse_str(include_str!("go_wasi.wat"))?;
    wit_component::embed_component_metadata(&mut module, &resolve, world, StringEncoding::UTF8)?;
    Ok(module)
}
