//! The cases that showed something new, in memory and in a file.

use std::{fs, io::Write, path::Path};

use bardo::FileError;
use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};

use super::case::Case;

const FORMAT: u64 = 1;
const MAX_CASES: usize = 10_000;

struct Entry {
    case: Case,
    promise: u32,
    picks: u32,
}

/// The cases that a campaign builds on. Those from an earlier one give the next a head start.
#[derive(Default)]
pub struct Corpus {
    entries: Vec<Entry>,
    /// Each entry's weight, added to those before it.
    weights: Vec<u64>,
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    format: u64,
    cases: T,
}

impl Corpus {
    /// Reads what [`Self::write`] wrote. A file that does not exist is an empty corpus.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let failed = |why: String| FileError::new(&path.display().to_string(), None, why);
        let text = match bardo::internal::read_text(path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
                return Ok(Self::default());
            }
            Err(error) if error.kind() == std::io::ErrorKind::InvalidData => {
                return Err(failed(format!(
                    "is not a corpus ({error}); delete it, or name another"
                )));
            }
            read => read.map_err(|error| failed(format!("cannot be read: {error}")))?,
        };
        let bytes = text.trim_start_matches('\u{feff}').as_bytes();
        let damaged =
            |error| failed(format!("is not a corpus ({error}); delete it, or name another"));
        let Stored::<serde::de::IgnoredAny> { format, .. } =
            serde_json::from_slice(bytes).map_err(damaged)?;
        if format != FORMAT {
            let mend =
                format!("this Bardo reads corpus format {FORMAT}; upgrade it to read {format}");
            return Err(failed(mend));
        }
        let Stored::<Vec<Case>> { cases, .. } = serde_json::from_slice(bytes).map_err(damaged)?;
        let mut corpus = Self::default();
        cases.into_iter().for_each(|case| corpus.add(case, 1));
        Ok(corpus)
    }

    /// Replaces the file whole, so that an interrupted write loses nothing.
    pub fn write(&self, path: &Path) -> Result<(), FileError> {
        let stored = Stored { format: FORMAT, cases: self.cases().collect::<Vec<_>>() };
        let write = || {
            let folder = std::path::absolute(path)?.with_file_name("");
            fs::create_dir_all(&folder)?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(&serde_json::to_vec(&stored)?)?;
            file.persist(path).map(drop).map_err(|error| error.error)
        };
        write().map_err(|error| {
            FileError::new(&path.display().to_string(), None, format!("cannot be written: {error}"))
        })
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn cases(&self) -> impl Iterator<Item = &Case> {
        self.entries.iter().map(|entry| &entry.case)
    }

    pub(super) fn case(&self, index: usize) -> &Case {
        &self.entries[index].case
    }

    pub(super) fn add(&mut self, case: Case, promise: u32) {
        if self.entries.len() < MAX_CASES {
            self.entries.push(Entry { case, promise, picks: 0 });
        }
    }

    pub(super) fn count_pick(&mut self, index: usize) {
        self.entries[index].picks += 1;
    }

    /// Favours what was promising, has been tried little and is quick to play.
    pub(super) fn reweigh(&mut self) {
        let weight = |Entry { case, promise, picks }: &Entry| {
            let wear = u64::from(picks + 4) * (case.moves.len() as u64 + 60);
            1 + (u64::from(promise * promise) << 20) / wear
        };
        let sums = self.entries.iter().scan(0, |sum, entry| {
            *sum += weight(entry);
            Some(*sum)
        });
        self.weights = sums.collect();
    }

    pub(super) fn pick(&self, rng: &mut Pcg64Mcg) -> Option<usize> {
        let point = rng.random_range(0..*self.weights.last()?);
        Some(self.weights.partition_point(|&sum| sum <= point))
    }
}
