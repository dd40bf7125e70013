//! A second build of a JavaScript, TypeScript or Python gamemode, in which each branch reports
//! itself: for the fuzzer to explore with, and for coverage. It is never served.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use bardo::{Language, Package};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{
    embedded,
    languages::{js, python},
    project::Project,
    tools,
};

/// A component with probes.
pub struct ProbedBuild {
    pub package: Package,
    /// For each source file, the number of each line's probe. 0 is for what runs at every start.
    pub lines: Value,
}

/// The copy of a folder whose present build has this digest. None in a language that has no need
/// of one, or with a build command of its own. It is kept under `build/probed`, until that build
/// changes.
pub fn build_with_probes(dir: &Path, sha256: &str) -> Result<Option<ProbedBuild>> {
    let project = Project::open(dir)?;
    let is_script = matches!(project.language, Language::Js | Language::Ts | Language::Python);
    if !is_script || project.build.is_some() {
        return Ok(None);
    }
    let add = |hash: Sha256, (_, text): (String, &str)| hash.chain_update(text);
    let digest = embedded::files("probes").fold(Sha256::new_with_prefix(sha256), add).finalize();
    let (folder, digest) = (project.build_dir().join("probed"), format!("{digest:x}"));
    let (component, index) = (folder.join("gamemode.wasm"), folder.join("lines.json"));
    let kept = read_json(&index).ok().filter(|it| it["of"] == digest && component.is_file());
    let mut kept = match kept {
        Some(kept) => kept,
        None => {
            eprintln!("Building {} with probes", project.dir.display());
            let scratch = fs::create_dir_all(&folder)
                .and_then(|()| tempfile::tempdir_in(&folder))
                .with_context(|| format!("cannot write to {}", folder.display()))?;
            let (new_component, new_index) =
                (scratch.path().join("probed.wasm"), scratch.path().join("lines.json"));
            fs::write(&new_component, compile(&project, scratch.path())?)?;
            let made = json!({ "of": digest, "lines": read_json(&new_index)? });
            fs::write(&new_index, made.to_string())?;
            // Renamed into place, since another command may be reading them.
            fs::rename(new_component, &component)?;
            fs::rename(new_index, &index)?;
            made
        }
    };
    let package = Package::read(&component)?.with_manifest(&project.manifest_text)?;
    Ok(Some(ProbedBuild { package, lines: kept["lines"].take() }))
}

fn read_json(path: &Path) -> Result<Value> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(serde_json::from_slice(&bytes)?)
}

/// Each toolchain takes up the script that it finds in `scratch`, and that writes `lines.json`.
fn compile(project: &Project, scratch: &Path) -> Result<Vec<u8>> {
    project.unpack_sdk()?;
    for (path, text) in embedded::files("probes") {
        fs::write(scratch.join(path), text)?;
    }
    if project.language == Language::Python {
        return Ok(python::compile(project, scratch)?.component);
    }
    let parser = tools::npm_packages(&fs::read(scratch.join("package.json"))?)?;
    fs::copy(parser.join("node_modules/acorn/dist/acorn.mjs"), scratch.join("acorn.mjs"))?;
    Ok(js::compile(project, scratch)?.component)
}
