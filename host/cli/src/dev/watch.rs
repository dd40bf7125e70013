//! Noticing that the author has saved.

use std::{
    path::{Component, Path, PathBuf},
    sync::mpsc::{self, Receiver},
    time::Duration,
};

use anyhow::{Context, Result};
use bardo_author::{NOT_SOURCE, Project, has_extension, is_source_file};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

/// An editor saves in several steps, and a formatter saves many files.
const SETTLE: Duration = Duration::from_millis(80);

pub struct Saves {
    watcher: RecommendedWatcher,
    /// The gamemode's folder, if it is one.
    folder: Option<PathBuf>,
    /// Each says whether the folder itself may have been replaced.
    saves: Receiver<bool>,
}

impl Saves {
    /// `named` are the files that flags name.
    pub fn watch(gamemode: &Path, named: &[&PathBuf]) -> Result<Self> {
        let unwatchable = |path: &Path| format!("cannot watch {} for changes", path.display());
        let real = |path: &Path| path.canonicalize().with_context(|| unwatchable(path));
        let gamemode = real(gamemode)?;
        let named = named.iter().map(|path| real(path)).collect::<Result<Vec<_>>>()?;
        let folder = gamemode.is_dir().then(|| gamemode.clone());
        let (sender, saves) = mpsc::channel();
        let (root, files) = (gamemode.clone(), named.clone());
        let sources = folder.as_deref().or(gamemode.parent()).unwrap_or(&gamemode).to_owned();
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let matters =
                |path: &PathBuf| *path == root || files.contains(path) || is_source(path, &sources);
            let save = match event.ok().filter(|event| !event.need_rescan()) {
                Some(event) if event.kind.is_access() || !event.paths.iter().any(matters) => None,
                Some(event) => Some(event.paths.contains(&root)),
                // After an error or an overflow, anything may have changed.
                None => Some(true),
            };
            let _ = save.map(|save| sender.send(save));
        })?;
        // Each is watched through its parent, since editors and git save by replacing.
        for parent in named.iter().chain([&gamemode]).filter_map(|path| path.parent()) {
            let watched = watcher.watch(parent, RecursiveMode::NonRecursive);
            // A folder's parent may be unreadable, which costs only the folder's replacement.
            if folder.is_none() || named.iter().any(|path| path.parent() == Some(parent)) {
                watched.with_context(|| unwatchable(parent))?;
            }
        }
        if let Some(folder) = &folder {
            watcher.watch(folder, RecursiveMode::Recursive).with_context(|| unwatchable(folder))?;
        }
        Ok(Self { watcher, folder, saves })
    }

    /// Blocks until a save has settled. False if the watcher has gone.
    pub fn wait(&mut self) -> bool {
        let Ok(mut is_replaced) = self.saves.recv() else { return false };
        while let Ok(replaced) = self.saves.recv_timeout(SETTLE) {
            is_replaced |= replaced;
        }
        if let Some(folder) = self.folder.as_ref().filter(|_| is_replaced) {
            // If it is gone, its return is the next save.
            let _ = self.watcher.watch(folder, RecursiveMode::Recursive);
        }
        true
    }
}

/// Not a database, a recording or an editor's swap file, which change all the time.
fn is_source(path: &Path, folder: &Path) -> bool {
    let Ok(within) = path.strip_prefix(folder) else { return false };
    let is_hidden = |part: Component| part.as_os_str().as_encoded_bytes().starts_with(b".");
    let is_check = within.starts_with("tests") && has_extension(path, &["lua"]);
    !within.components().any(is_hidden)
        && (is_check || !NOT_SOURCE.iter().any(|name| within.starts_with(name)))
        && (path.is_dir()
            || is_source_file(path)
            || has_extension(path, &["wasm"])
            || Project::open(folder).is_ok_and(|project| project.reads(within)))
}
