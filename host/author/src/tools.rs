//! Running toolchains, and fetching the pinned ones once into the user's cache.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };
const INSTALL_PYTHON: &str = "install Python 3, with pip";
pub const INSTALL_NODE: &str = "install Node.js 20 or newer, with npm";

/// Runs a tool with all its output on standard error, which keeps standard output for JSON.
pub fn run(command: &mut Command, mend: &str) -> Result<()> {
    output(command.stdout(io::stderr()), mend).map(drop)
}

/// Runs a tool for its standard output. `mend` says what to do if it is missing.
pub fn output(command: &mut Command, mend: &str) -> Result<Vec<u8>> {
    let program = Path::new(command.get_program()).file_name().unwrap_or_default();
    let program = program.display().to_string();
    let output = command
        .stdin(Stdio::null())
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot run `{program}`: {mend}"))?;
    ensure!(output.status.success(), "the build failed; the message from `{program}` is above");
    Ok(output.stdout)
}

/// Python, with the packages in `folder` on its path.
pub fn python(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(PYTHON);
    // -I keeps the project's own modules from shadowing the tool's.
    command.args([
        "-I",
        "-c",
        "import sys; sys.path.insert(0, sys.argv.pop(1)); exec(sys.argv.pop(1))",
    ]);
    command.arg(folder).args(arguments);
    command
}

/// Runs what [`python`] made.
pub fn run_python(command: &mut Command) -> Result<()> {
    run(command, INSTALL_PYTHON)
}

/// pip, about to install wheels into `folder`. It runs no code of theirs.
pub fn pip_install(folder: &Path) -> Command {
    let mut pip = Command::new(PYTHON);
    pip.args(["-m", "pip", "install", "--quiet", "--only-binary=:all:", "--target"]).arg(folder);
    pip.env("PIP_DISABLE_PIP_VERSION_CHECK", "1").env("PIP_ROOT_USER_ACTION", "ignore");
    pip
}

/// A folder with one package from PyPI, such as `ziglang==0.16.0`.
pub fn pip_package(pin: &str) -> Result<PathBuf> {
    fetch_once(&pin.replace("==", "-"), |folder| {
        run_python(pip_install(folder).arg(pin))
            .with_context(|| format!("cannot fetch {pin}, which needs pip and PyPI"))
    })
}

/// A folder where a `package.json` has been installed.
pub fn npm_packages(package_json: &[u8]) -> Result<PathBuf> {
    let hash = format!("{:x}", Sha256::digest(package_json));
    fetch_once(&format!("js-tools-{}", &hash[..12]), |folder| {
        fs::write(folder.join("package.json"), package_json)?;
        let mut npm = Command::new(NPM);
        npm.args(["install", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]);
        run(npm.current_dir(folder), INSTALL_NODE)
            .context("cannot fetch the JavaScript tools, which needs npm and its registry")
    })
}

/// Installs beside the final place and then renames, so that a broken or concurrent fetch never
/// leaves half a tool.
fn fetch_once(name: &str, install: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let tools = tools_dir()?;
    let folder = tools.join(name);
    if folder.is_dir() {
        return Ok(folder);
    }
    eprintln!("Fetching {name} into {}", tools.display());
    let staging = fs::create_dir_all(&tools).and_then(|()| tempfile::tempdir_in(&tools));
    let staging = staging.with_context(|| {
        format!("cannot write to {}; set BARDO_TOOLS to another folder", tools.display())
    })?;
    install(staging.path())?;
    match fs::rename(staging.path(), &folder) {
        Err(error) if !folder.is_dir() => Err(error.into()),
        _ => Ok(folder),
    }
}

fn tools_dir() -> Result<PathBuf> {
    let folder = bardo_runner::cache::toolchains()
        .context("there is no home folder to keep toolchains in; set BARDO_TOOLS to a folder")?;
    Ok(std::path::absolute(folder)?)
}
