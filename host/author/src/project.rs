//! A gamemode's folder, as the build sees it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bardo::{Api, BuildCommand, Language, Manifest, Package};
use walkdir::WalkDir;

use crate::embedded;

/// The SDK's folder under `sdk/`, and the extensions of the files that a build depends on.
fn sdk_and_extensions(language: Language) -> (&'static str, &'static [&'static str]) {
    match language {
        Language::Rust => ("rust", &["rs", "toml"]),
        Language::Js | Language::Ts => ("js", &["js", "mjs", "cjs", "ts", "mts", "cts", "json"]),
        Language::Python => ("python", &["py"]),
        Language::C => ("c", &["c", "cc", "cpp", "cxx", "h", "hh", "hpp", "inc"]),
        Language::Go => ("go", &["go", "mod", "sum", "work"]),
        Language::Lua => ("lua", &["lua"]),
        _ => ("none", &[]),
    }
}

/// Where the SDK is unpacked, within a project.
pub const SDK_ROOT: &str = ".bardo";

/// Top-level folders that hold no source of the gamemode's own.
pub const NOT_SOURCE: &[&str] = &["build", "target", "tests", "node_modules", "venv"];

/// What builds and runs leave in a folder: components, recordings and databases.
const PRODUCTS: &[&str] = &["wasm", "jsonl", "db", "db-wal", "db-shm"];

pub struct Project {
    pub dir: PathBuf,
    pub language: Language,
    pub manifest_text: String,
    pub api: Api,
    /// The manifest's own command, which replaces the language's route.
    pub build: Option<BuildCommand>,
    entry: Option<String>,
}

impl Project {
    pub fn open(dir: &Path) -> Result<Self> {
        ensure!(
            !dir.is_file(),
            "{} is a file, which runs as it is; to build one, make a folder with `bardo new`",
            dir.display()
        );
        let path = dir.join(Manifest::FILE_NAME);
        let manifest_text = fs::read_to_string(&path).with_context(|| {
            format!("cannot read {}; `bardo new` makes a gamemode's folder", path.display())
        })?;
        let Manifest { language, entry, api, build, .. } =
            Manifest::parse(&manifest_text, &path.display().to_string())?;
        Ok(Self { dir: std::path::absolute(dir)?, language, manifest_text, api, build, entry })
    }

    /// The file with the handlers, relative to the folder.
    pub fn entry<'a>(&'a self, default: &'a str) -> Result<&'a str> {
        let entry = self.entry.as_deref().unwrap_or(default);
        ensure!(
            self.dir.join(entry).is_file(),
            "{} has no {entry}; create it, or name another `entry` in gamemode.toml",
            self.dir.display()
        );
        Ok(entry)
    }

    pub fn build_dir(&self) -> PathBuf {
        self.dir.join("build")
    }

    pub fn wit_dir(&self) -> PathBuf {
        self.dir.join(SDK_ROOT).join("wit")
    }

    pub fn component_path(&self) -> PathBuf {
        self.dir.join(Package::BUILT_PATH)
    }

    /// The embedded folders that the project needs under its `.bardo/`.
    pub fn sdk_folders(&self) -> Vec<String> {
        let wit = (self.language != Language::Lua).then(|| "wit".into());
        [format!("sdk/{}", sdk_and_extensions(self.language).0)].into_iter().chain(wit).collect()
    }

    pub fn unpack_sdk(&self) -> Result<()> {
        for folder in &self.sdk_folders() {
            for (path, text) in embedded::files(folder) {
                let text = if path == "Cargo.toml" { self.at_own_level(text) } else { text.into() };
                embedded::write_if_changed(&self.dir.join(SDK_ROOT).join(folder).join(path), text)?;
            }
        }
        Ok(())
    }

    /// The Rust SDK's manifest, with the features of just the levels that the gamemode asks for.
    fn at_own_level(&self, cargo_toml: &str) -> String {
        let features: Vec<_> = (1..=self.api.minor()).map(|it| format!("api-1-{it}")).collect();
        let line = |line: &str| match line.starts_with("default = ") {
            true => format!("default = {features:?}\n"),
            false => format!("{line}\n"),
        };
        cargo_toml.lines().map(line).collect()
    }

    /// The files that a build depends on, relative to the folder and in order.
    pub fn sources(&self) -> Result<Vec<PathBuf>> {
        self.gather(false)
    }

    /// The same, with those in linked folders, which an interpreter follows.
    pub fn sources_through_links(&self) -> Result<Vec<PathBuf>> {
        self.gather(true)
    }

    /// Whether a build depends on the file at this path within the folder.
    pub fn reads(&self, path: &Path) -> bool {
        let is_at = |name: &String| self.dir.join(path).starts_with(self.dir.join(name));
        path != Path::new("bardo.toml")
            && match &self.build {
                None => has_extension(path, sdk_and_extensions(self.language).1),
                Some(build) if is_at(&build.output) => false,
                Some(build) if build.sources.is_empty() => !has_extension(path, PRODUCTS),
                Some(build) => build.sources.iter().any(is_at),
            }
    }

    fn gather(&self, through_links: bool) -> Result<Vec<PathBuf>> {
        let (mut sources, mut seen) = (Vec::new(), BTreeSet::new());
        let walk = WalkDir::new(&self.dir).min_depth(1).follow_links(through_links);
        let entries = walk.sort_by_file_name().into_iter().filter_entry(|entry| {
            let (name, is_folder) = (entry.file_name(), entry.file_type().is_dir());
            let is_set_apart = entry.depth() == 1 && NOT_SOURCE.iter().any(|other| name == *other);
            // Many links may lead to one folder.
            let mut is_new = || entry.path().canonicalize().is_ok_and(|real| seen.insert(real));
            !name.as_encoded_bytes().starts_with(b".")
                && (!is_folder || (!is_set_apart && is_new()))
        });
        for entry in entries {
            let file = match entry {
                Ok(entry) => entry.into_path(),
                // A link that leads nowhere, or in a circle.
                Err(error) if error.path().is_some_and(Path::is_symlink) => continue,
                Err(error) => {
                    return Err(error)
                        .with_context(|| format!("cannot read {}", self.dir.display()));
                }
            };
            let path = file.strip_prefix(&self.dir)?;
            if self.reads(path) && file.is_file() {
                sources.push(path.into());
            }
        }
        Ok(sources)
    }
}

/// Whether some language's build could depend on this file.
pub fn is_source_file(path: &Path) -> bool {
    Language::ALL.iter().any(|&language| has_extension(path, sdk_and_extensions(language).1))
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}
