//! Rust: the author's own cargo.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::compiled::Compiled;
use crate::{project::Project, tools};

const INSTALL_RUST: &str = "install Rust, then run `rustup target add wasm32-wasip2`";
const WASI: &str = "wasm32-wasip2";
/// Serves where rustup does not, but `println!` and `std::time` do not work on it.
const BARE: &str = "wasm32-unknown-unknown";

pub fn compile(project: &Project) -> Result<Compiled> {
    let target = installed_target(&project.dir)?;
    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--release", "--lib", "--target", target]).current_dir(&project.dir);
    let messages =
        tools::output(cargo.arg("--message-format=json-render-diagnostics"), INSTALL_RUST)?;
    let path = last_wasm_artifact(&messages).context(
        "cargo built no .wasm; put `crate-type = [\"cdylib\"]` under [lib] in Cargo.toml",
    )?;
    let bytes = fs::read(&path).with_context(|| format!("cannot read {path}"))?;
    let component = if target == WASI { bytes } else { super::compiled::componentize(&bytes)? };
    let rules = fs::read_to_string(Path::new(&path).with_extension("d")).unwrap_or_default();
    Ok(Compiled { component, inputs: super::compiled::prerequisites(&rules) })
}

/// Asked in the project's folder, which may pin its own toolchain.
fn installed_target(dir: &Path) -> Result<&'static str> {
    for target in [WASI, BARE] {
        let mut rustc = Command::new("rustc");
        rustc.args(["--print", "target-libdir", "--target", target]).current_dir(dir);
        if Path::new(String::from_utf8(tools::output(&mut rustc, INSTALL_RUST)?)?.trim()).is_dir() {
            return Ok(target);
        }
    }
    bail!("Rust has no WebAssembly target installed; run `rustup target add {WASI}`")
}

fn last_wasm_artifact(messages: &[u8]) -> Option<String> {
    messages.rsplit(|&byte| byte == b'\n').find_map(|line| {
        let message: Value = serde_json::from_slice(line).ok()?;
        let mut files = message["filenames"].as_array()?.iter().filter_map(Value::as_str);
        files.find(|file| file.ends_with(".wasm")).map(str::to_owned)
    })
}
