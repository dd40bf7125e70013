//! `bardo dev`'s own build of a Python gamemode. It takes newer sources as it starts, so most saves
//! need neither the toolchain nor the compiler. It is never served.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use bardo::{Language, Package};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{
    embedded,
    languages::{pyproject, python},
    project::Project,
};

/// A gamemode's folder as it is now.
pub struct Draft {
    project: Project,
    /// Its sources, by `/`-separated path.
    pub files: Vec<(String, Vec<u8>)>,
    made_of: MadeOf,
}

/// The last build of a [`Draft`].
pub struct BuiltDraft {
    pub package: Package,
    /// Whether it has the present sources in it already.
    pub is_current: bool,
}

#[derive(Serialize, Deserialize)]
struct MadeOf {
    /// The digest of what only a build can change.
    frame: String,
    /// That of the sources' text. None if they changed during the build.
    text: Option<String>,
}

impl Draft {
    /// None in any other language, or with a build command of its own.
    pub fn read(dir: &Path) -> Result<Option<Self>> {
        let project = Project::open(dir)?;
        if project.language != Language::Python || project.build.is_some() {
            return Ok(None);
        }
        let read = |path: PathBuf| {
            let file = project.dir.join(&path);
            let text =
                fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
            Ok((path.to_string_lossy().replace('\\', "/"), text))
        };
        let files = project.sources_through_links()?.into_iter().map(read);
        let files: Vec<_> = files.collect::<Result<_>>()?;

        // The build says what is wrong with one that cannot be read.
        let packages = fs::read(project.dir.join(pyproject::FILE_NAME)).unwrap_or_default();
        let terms = format!("{} {}", project.api.minor(), project.entry(python::ENTRY)?);
        let folders = [project.sdk_folders(), vec!["draft".into()]].concat();
        let sdk = folders.iter().flat_map(|it| embedded::files(it)).map(|(_, text)| text);
        // A new file may hide a library's module.
        let names = files.iter().map(|(path, _)| path.as_str());
        let frame = sdk.chain(names).chain([terms.as_str()]).map(str::as_bytes);
        let made_of = MadeOf {
            frame: digest(frame.chain([packages.as_slice()])),
            text: Some(digest(files.iter().map(|(_, text)| text.as_slice()))),
        };
        Ok(Some(Self { project, files, made_of }))
    }

    /// None unless it differs from the folder in no more than its manifest and its sources' text.
    pub fn built(&self) -> Result<Option<BuiltDraft>> {
        let (component, record) = self.paths();
        let made_of = fs::read(record).ok().and_then(|it| serde_json::from_slice(&it).ok());
        let fits = |it: &MadeOf| it.frame == self.made_of.frame && component.is_file();
        let Some(MadeOf { text, .. }) = made_of.filter(fits) else { return Ok(None) };
        let package = Package::read(component)?.with_manifest(&self.project.manifest_text)?;
        Ok(Some(BuiltDraft { package, is_current: text == self.made_of.text }))
    }

    /// Runs the toolchain.
    pub fn build(mut self) -> Result<()> {
        let (project, folder) = (&self.project, self.folder());
        eprintln!("Building {} ({})", project.dir.display(), project.language);
        project.unpack_sdk()?;
        let scratch = fs::create_dir_all(&folder)
            .and_then(|()| tempfile::tempdir_in(&folder))
            .with_context(|| format!("cannot write to {}", folder.display()))?;
        for (path, text) in embedded::files("draft") {
            fs::write(scratch.path().join(path), text)?;
        }
        let new_component = scratch.path().join("draft.wasm");
        fs::write(&new_component, python::compile(project, scratch.path())?.component)?;
        let now = Self::read(&project.dir)?.and_then(|draft| draft.made_of.text);
        self.made_of.text.take_if(|text| Some(&*text) != now.as_ref());
        let (component, record) = self.paths();
        // Emptied first, so that it never speaks of another component.
        embedded::write_if_changed(&record, "")?;
        fs::rename(new_component, component)?;
        embedded::write_if_changed(&record, serde_json::to_vec(&self.made_of)?)
    }

    fn folder(&self) -> PathBuf {
        self.project.build_dir().join("draft")
    }

    fn paths(&self) -> (PathBuf, PathBuf) {
        (self.folder().join("gamemode.wasm"), self.folder().join("made-of.json"))
    }
}

fn digest<'a>(parts: impl Iterator<Item = &'a [u8]>) -> String {
    let add = |hash: Sha256, part: &[u8]| hash.chain_update(Sha256::digest(part));
    format!("{:x}", parts.fold(Sha256::new(), add).finalize())
}
