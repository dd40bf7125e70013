//! Coverage for people, as JSON and as an LCOV tracefile.

use std::{collections::BTreeMap, fmt, path::Path};

use serde::Serialize;

use super::reach::Reach;

/// What was never reached.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Unreached {
    /// By their names in the WIT.
    pub handlers: Vec<&'static str>,
    /// The manifest's game events that were never sent.
    pub events: Vec<String>,
    /// Those of the manifest, or else of the source code.
    pub emits: Vec<String>,
    /// By file: the first and last line of each stretch. None if lines were not counted.
    pub lines: Option<BTreeMap<String, Vec<[u32; 2]>>>,
    /// How many lines of code were reached.
    pub lines_reached: usize,
    /// How many there are.
    pub lines_of_code: usize,
}

impl Reach {
    /// For each file, each line of code with the number of matches that reached it.
    fn files(&self) -> impl Iterator<Item = (&String, Vec<(u32, u64)>)> {
        let count = |(line, probe): (&u32, &u32)| (*line, *self.hits.get(probe).unwrap_or(&0));
        let files = self.probed.iter().flat_map(|probed| &probed.lines);
        let files = files.filter(|(_, lines)| !lines.is_empty());
        files.map(move |(file, lines)| (file, lines.iter().map(count).collect()))
    }

    /// The summary.
    pub fn unreached(&self) -> Unreached {
        let (mut gaps, mut lines_reached, mut lines_of_code) = (BTreeMap::new(), 0, 0);
        for (file, lines) in self.files() {
            lines_of_code += lines.len();
            lines_reached += lines.iter().filter(|(_, hits)| *hits > 0).count();
            let stretches = lines.chunk_by(|a, b| (a.1 == 0) == (b.1 == 0));
            for missed in stretches.filter(|stretch| stretch[0].1 == 0) {
                let ends = [missed[0].0, missed[missed.len() - 1].0];
                gaps.entry(file.clone()).or_insert_with(Vec::new).push(ends);
            }
        }
        Unreached {
            handlers: self.left.handlers.clone(),
            events: self.left.events.iter().cloned().collect(),
            emits: self.left.emits.iter().cloned().collect(),
            lines: self.probed.is_some().then_some(gaps),
            lines_reached,
            lines_of_code,
        }
    }

    /// An LCOV tracefile for sources in `folder`. A line's count is that of the matches that reached it.
    pub fn lcov(&self, folder: &Path) -> String {
        let record = |(file, lines): (&String, Vec<(u32, u64)>)| {
            let path = folder.strip_prefix(".").unwrap_or(folder).join(file);
            // The format has no way to hold a line break.
            let path = path.display().to_string().replace(char::is_control, "?");
            let counts: String =
                lines.iter().map(|(at, hits)| format!("DA:{at},{hits}\n")).collect();
            let (all, hit) = (lines.len(), lines.iter().filter(|(_, hits)| *hits > 0).count());
            format!("TN:\nSF:{path}\n{counts}LF:{all}\nLH:{hit}\nend_of_record\n")
        };
        self.files().map(record).collect()
    }
}

impl fmt::Display for Unreached {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lists = vec![
            ("handlers".to_owned(), self.handlers.join(", ")),
            ("events".to_owned(), self.events.join(", ")),
            ("emits".to_owned(), self.emits.join(", ")),
        ];
        let spell = |&[first, last]: &[u32; 2]| match first == last {
            true => first.to_string(),
            false => format!("{first}-{last}"),
        };
        lists.extend(self.lines.iter().flatten().map(|(file, gaps)| {
            (format!("lines of {file}"), gaps.iter().map(spell).collect::<Vec<_>>().join(", "))
        }));
        lists.retain(|(_, list)| !list.is_empty());
        if self.lines.is_some() {
            write!(f, "reached {} of {} lines; ", self.lines_reached, self.lines_of_code)?;
        }
        if lists.is_empty() {
            return f.write_str("every handler, declared event and emit was reached");
        }
        f.write_str("never reached:")?;
        lists.iter().try_for_each(|(what, list)| write!(f, "\n{what}: {list}"))
    }
}
