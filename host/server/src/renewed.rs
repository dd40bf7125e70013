//! What is made of files that may be replaced while the server runs.

use std::{
    fmt,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, Weak},
    thread,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use bardo::internal::lock;

/// Reading again sees every way to replace a file, a mounted secret's swap of links among them.
const LOOK_EVERY: Duration = Duration::from_secs(1);
const MAX_FILE_BYTES: u64 = 4 << 20;

/// A small file as it was read. It is shown as its path.
#[derive(PartialEq)]
pub struct Content {
    path: PathBuf,
    bytes: Vec<u8>,
}

impl Content {
    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        (File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)))
            .with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(
            bytes.len() as u64 <= MAX_FILE_BYTES,
            "{} is over 4 MiB; check its name",
            path.display()
        );
        Ok(Self { path: path.into(), bytes })
    }

    pub fn text(&self) -> Result<&str> {
        let text = str::from_utf8(&self.bytes).ok();
        let text = text.with_context(|| format!("{self} is not UTF-8 text"))?;
        Ok(text.trim_start_matches('\u{feff}'))
    }
}

impl fmt::Display for Content {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.path.display().fmt(f)
    }
}

pub struct Renewed<T>(Mutex<Arc<T>>);

type Parse<T, const N: usize> = fn(&[Content; N]) -> Result<T>;

impl<T: Send + Sync + 'static> Renewed<T> {
    /// Files that are wrong now are an error. Wrong ones later are logged, and change nothing.
    pub fn watch<const N: usize>(
        what: &'static str,
        paths: [PathBuf; N],
        parse: Parse<T, N>,
    ) -> Result<Arc<Self>> {
        let files = read_all(&paths)?;
        let renewed = Arc::new(Self(Mutex::new(parse(&files)?.into())));
        let weak = Arc::downgrade(&renewed);
        let follow = move || Self::follow(&weak, what, &paths, files, parse);
        thread::Builder::new().name("bardo-files".into()).spawn(follow)?;
        Ok(renewed)
    }

    pub fn latest(&self) -> Arc<T> {
        lock(&self.0).clone()
    }

    fn follow<const N: usize>(
        renewed: &Weak<Self>,
        what: &str,
        paths: &[PathBuf; N],
        first: [Content; N],
        parse: Parse<T, N>,
    ) {
        let mut last = Ok(first);
        loop {
            thread::sleep(LOOK_EVERY);
            let Some(renewed) = renewed.upgrade() else { return };
            let files = read_all(paths).map_err(|error| format!("{error:#}"));
            if files == last {
                continue;
            }
            let parsed = files.as_ref().map_err(String::clone);
            match parsed.and_then(|files| parse(files).map_err(|error| format!("{error:#}"))) {
                Ok(value) => {
                    *lock(&renewed.0) = value.into();
                    tracing::info!("took up the new {what}");
                }
                Err(why) => tracing::error!(why, "kept the old {what}"),
            }
            last = files;
        }
    }
}

fn read_all<const N: usize>(paths: &[PathBuf; N]) -> Result<[Content; N]> {
    let files = paths.iter().map(|path| Content::read(path)).collect::<Result<Vec<_>>>()?;
    files.try_into().ok().context("a file is missing")
}
