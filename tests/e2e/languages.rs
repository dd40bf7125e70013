//! The guest side: every language's SDK, `bardo new` and `bardo build`, the samples and the docs.
//!
//! These need the toolchains of `.ci/guests install`, and fail without them.

mod authoring;
mod conformance;
mod docs;
mod drafts;
mod engine;
mod go;
mod lua;
mod mistakes;
mod ordinary;
mod other;
mod samples;
mod stock;

use std::fs;
use std::path::{Path, PathBuf};

use bardo_tests::{Run, bardo, repo, run};
use tempfile::TempDir;

/// Each language, and the file of its template that has the handlers.
const LANGUAGES: [(&str, &str); 7] = [
    ("lua", "main.lua"),
    ("rust", "src/lib.rs"),
    ("js", "main.js"),
    ("ts", "main.ts"),
    ("python", "main.py"),
    ("c", "main.c"),
    ("go", "main.go"),
];

fn read(path: impl AsRef<Path>) -> String {
    let path = repo("").join(path);
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// A new project outside the checkout, under a path with a space in it.
struct Project {
    dir: PathBuf,
    _parent: TempDir,
}

impl Project {
    /// Rust projects share a target folder, so each test gives its own `name`.
    fn new(name: &str, language: &str) -> Self {
        let parent = tempfile::Builder::new().prefix("my modes").tempdir().unwrap();
        let project = Self { dir: parent.path().join(name), _parent: parent };
        project.run("new", &["--lang", language]).expect(0, &[name]);
        project
    }

    fn write(&self, file: &str, text: &str) {
        fs::write(self.dir.join(file), text).unwrap();
    }

    fn replace(&self, file: &str, from: &str, to: &str) {
        let text = read(self.dir.join(file));
        assert!(text.contains(from), "no `{from}` in {file}");
        self.write(file, &text.replacen(from, to, 1));
    }

    fn run(&self, action: &str, options: &[&str]) -> Run {
        Run::of(bardo().arg(action).arg(&self.dir).args(options))
    }
}
