//! What a build was made from. It goes by content, since a checkout or a copy changes file times.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{
    embedded,
    project::{Project, SDK_ROOT},
};

#[derive(Serialize, Deserialize)]
pub struct Stamp {
    pub sources: String,
    sdk: String,
    /// The files that the toolchain read beside the folder's sources, such as a shared library's.
    other_inputs: Vec<(String, Option<String>)>,
}

impl Stamp {
    /// What a build would be made from now, as far as the folder tells.
    pub fn current(project: &Project) -> Result<Self> {
        let mut sources = Sha256::new();
        add(&mut sources, "gamemode.toml", project.manifest_text.as_bytes());
        for path in project.sources()? {
            let file = project.dir.join(&path);
            let bytes =
                fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
            add(&mut sources, &path.to_string_lossy().replace('\\', "/"), &bytes);
        }
        let mut sdk = Sha256::new();
        for folder in &project.sdk_folders() {
            embedded::files(folder).for_each(|(path, text)| add(&mut sdk, &path, text.as_bytes()));
        }
        Ok(Self {
            sources: format!("{:x}", sources.finalize()),
            sdk: format!("{:x}", sdk.finalize()),
            other_inputs: Vec::new(),
        })
    }

    /// That of the last build, if it is still there.
    pub fn saved(project: &Project) -> Option<Self> {
        let text = fs::read(path(project)).ok().filter(|_| project.component_path().is_file())?;
        serde_json::from_slice(&text).ok()
    }

    /// Whether building again would read the same bytes.
    pub fn still_holds(&self, project: &Project) -> Result<bool> {
        let current = Self::current(project)?;
        Ok((&self.sources, &self.sdk) == (&current.sources, &current.sdk)
            && self.other_inputs.iter().all(|(name, digest)| digest_of(project, name) == *digest))
    }

    /// `inputs` are absolute, or relative to the folder.
    pub fn save(mut self, project: &Project, inputs: &[PathBuf], begun: SystemTime) -> Result<()> {
        let during_build = begun..SystemTime::now();
        let sources = project.sources()?;
        for input in inputs {
            let input = input.strip_prefix(&project.dir).unwrap_or(input);
            if !input.starts_with(SDK_ROOT) && !sources.iter().any(|source| source == input) {
                let name = input.to_string_lossy();
                let digest = digest_of(project, &name);
                // The toolchain may have read it before that save, so no content is to match.
                let saved = fs::metadata(project.dir.join(input)).and_then(|file| file.modified());
                let is_unsure = saved.is_ok_and(|time| during_build.contains(&time));
                let digest = if is_unsure { Some(String::new()) } else { digest };
                self.other_inputs.push((name.into(), digest));
            }
        }
        embedded::write_if_changed(&path(project), serde_json::to_vec(&self)?)
    }
}

fn path(project: &Project) -> PathBuf {
    project.build_dir().join("stamp.json")
}

fn digest_of(project: &Project, name: &str) -> Option<String> {
    let mut hash = Sha256::new();
    io::copy(&mut File::open(project.dir.join(name)).ok()?, &mut hash).ok()?;
    Some(format!("{:x}", hash.finalize()))
}

fn add(hash: &mut Sha256, name: &str, bytes: &[u8]) {
    hash.update(format!("{name}\0{}\0", bytes.len()));
    hash.update(bytes);
}
