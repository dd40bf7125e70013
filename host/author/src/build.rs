//! `bardo build`: a folder becomes one component with its manifest inside.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use bardo::{Language, Package};
use bardo_runner::{
    mods::Role,
    text::{quoted, safe},
};

use crate::{
    embedded::write_if_changed,
    languages::{Compiled, c, go, js, lua, other, python, rust},
    project::{Project, has_extension},
    stamp::Stamp,
};

/// Builds the folder, stale or not, and copies the component to any `output`. Returns where it is,
/// and its size.
pub fn build(dir: &Path, output: Option<&Path>) -> Result<(PathBuf, u64)> {
    let project = Project::open(dir)?;
    output.map_or(Ok(()), check_replaceable)?;
    build_project(&project)?;
    let component = fs::read(project.component_path())?;
    let path = output.map_or_else(|| dir.join(Package::BUILT_PATH), Path::to_owned);
    write_if_changed(&path, &component)?;
    Ok((path, component.len() as u64))
}

/// A slip such as `-o main.lua` must not cost the author a file.
fn check_replaceable(path: &Path) -> Result<()> {
    let is_other = path.is_file() && !has_extension(path, &["wasm"]);
    let is_other =
        is_other && fs::read(path).is_ok_and(|b| !b.is_empty() && !b.starts_with(b"\0asm"));
    ensure!(!is_other, "{} exists and is no component; name a .wasm file", path.display());
    Ok(())
}

/// What a loader does about a folder that has changed since it was built.
pub fn tend(dir: &Path, role: Role) -> Result<()> {
    match role {
        Role::Author if needs_build(dir)? => build_project(&Project::open(dir)?)?,
        Role::Host if is_stale(dir)? => {
            let folder = safe(&quoted(dir));
            eprintln!(
                "warning: {folder} has changed since it was built; run `bardo build {folder}`"
            );
        }
        Role::Author | Role::Host => {}
    }
    Ok(())
}

/// Whether anything that the folder's last build read has changed. Lua runs from its sources.
pub fn needs_build(dir: &Path) -> Result<bool> {
    let project = Project::open(dir)?;
    Ok((project.language != Language::Lua || project.build.is_some())
        && !Stamp::saved(&project).map_or(Ok(false), |stamp| stamp.still_holds(&project))?)
}

/// Whether the folder has no build of its present sources. One from an older SDK still serves.
/// The folder may be a stranger's, so the paths that its stamp names are not read.
fn is_stale(dir: &Path) -> Result<bool> {
    let project = Project::open(dir)?;
    if project.language == Language::Lua {
        return Ok(false);
    }
    let current = Stamp::current(&project)?;
    Ok(Stamp::saved(&project).is_none_or(|saved| saved.sources != current.sources))
}

fn build_project(project: &Project) -> Result<()> {
    eprintln!("Building {} ({})", project.dir.display(), project.language);
    // Taken first, so that a file saved during the build leaves it stale.
    let (begun, stamp) = (SystemTime::now(), Stamp::current(project)?);
    project.unpack_sdk()?;
    let build_dir = project.build_dir();
    let scratch = fs::create_dir_all(&build_dir)
        .and_then(|()| tempfile::tempdir_in(&build_dir))
        .with_context(|| format!("cannot write to {}", build_dir.display()))?;

    // Renamed into place, so that a running server never reads half a file.
    let component = scratch.path().join("gamemode.wasm");
    let (package, inputs) = package(project, scratch.path())?;
    fs::write(&component, package.to_bytes())?;
    fs::rename(component, project.component_path())?;
    if project.build.is_some() && Stamp::current(project)?.sources != stamp.sources {
        eprintln!(
            "warning: the folder changed during the build, so it will be built again. If the \
             command writes into it, write under build/, or list `sources` under [build]"
        );
    }
    stamp.save(project, &inputs, begun)
}

fn package(project: &Project, scratch: &Path) -> Result<(Package, Vec<PathBuf>)> {
    let Compiled { component, inputs } = match (&project.build, project.language) {
        (Some(build), _) => other::compile(project, build)?,
        (_, Language::Lua) => return Ok((lua::package(project)?, Vec::new())),
        (_, Language::Rust) => rust::compile(project)?,
        (_, Language::Js | Language::Ts) => js::compile(project, scratch)?,
        (_, Language::Python) => python::compile(project, scratch)?,
        (_, Language::C) => c::compile(project, scratch)?,
        (_, Language::Go) => go::compile(project, scratch)?,
        _ => bail!(other::NEEDS_COMMAND),
    };
    let package = Package::from_component("gamemode", component)?;
    Ok((package.with_manifest(&project.manifest_text)?, inputs))
}
