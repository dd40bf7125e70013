//! The files of one machine's catalog. Under `--data`, each world has `NAME.db` and
//! `catalog/NAME.json`, and each mod `catalog/DIGEST.wasm`.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use bardo_postgres::{Definition, StoredMod, digest_of};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tempfile::NamedTempFile;

const FORMAT: u64 = 1;

#[derive(Default, Serialize, Deserialize)]
struct Card {
    format: u64,
    is_open: bool,
    config: String,
    /// Names and digests.
    mods: Vec<(String, String)>,
    extra: String,
}

pub struct Shelf {
    data: PathBuf,
    folder: PathBuf,
}

impl Shelf {
    pub fn new(data: &Path) -> Self {
        Self { data: data.into(), folder: data.join("catalog") }
    }

    pub fn database(&self, world: &str) -> PathBuf {
        self.data.join(format!("{world}.db"))
    }

    /// Each world's definition, and whether it is open. Mods that none of them names are removed.
    pub fn load(&self) -> Result<BTreeMap<String, (Definition, bool)>> {
        let (mut worlds, mut is_whole) = (BTreeMap::new(), true);
        for (name, path) in self.files("json")? {
            let card = read_card(&path).with_context(|| format!("{}", path.display()))?;
            is_whole &= card.is_some();
            // With nothing to run, that world fails to open, and the others go on.
            let card = card.unwrap_or(Card { is_open: true, ..Card::default() });
            let mods = card.mods.into_iter().map(|(name, digest)| StoredMod { name, digest });
            let definition =
                Definition { config: card.config, mods: mods.collect(), extra: card.extra };
            worlds.insert(name, (definition, card.is_open));
        }
        for (digest, path) in self.files("wasm")? {
            let mut mods = worlds.values().flat_map(|(definition, _)| &definition.mods);
            if is_whole && digest.len() == 64 && mods.all(|stored| stored.digest != digest) {
                remove(&path)?;
            }
        }
        Ok(worlds)
    }

    pub fn save(&self, world: &str, definition: &Definition, is_open: bool) -> Result<()> {
        let Definition { config, mods, extra } = definition.clone();
        let mods = mods.into_iter().map(|stored| (stored.name, stored.digest)).collect();
        let card = Card { format: FORMAT, is_open, config, mods, extra };
        self.write(&format!("{world}.json"), &serde_json::to_vec_pretty(&card)?)
    }

    /// The card goes last, so that a delete which is cut short can be repeated.
    pub fn delete(&self, world: &str) -> Result<()> {
        for suffix in ["-wal", "-shm", "-journal", "", "-lock"] {
            remove(&self.data.join(format!("{world}.db{suffix}")))?;
        }
        sync_names(&self.data);
        remove(&self.folder.join(format!("{world}.json")))?;
        sync_names(&self.folder);
        Ok(())
    }

    pub fn put_mod(&self, bytes: &[u8]) -> Result<()> {
        let digest = digest_of(bytes);
        if matches!(self.get_mod(&digest), Ok(Some(_))) {
            return Ok(());
        }
        self.write(&format!("{digest}.wasm"), bytes)
    }

    pub fn get_mod(&self, digest: &str) -> Result<Option<Vec<u8>>> {
        let path = self.folder.join(format!("{digest}.wasm"));
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let mend = "is damaged; put the world's config again";
        ensure!(digest_of(&bytes) == digest, "{} {mend}", path.display());
        Ok(Some(bytes))
    }

    /// By stem.
    fn files(&self, extension: &str) -> Result<Vec<(String, PathBuf)>> {
        if !self.folder.is_dir() {
            return Ok(Vec::new());
        }
        let paths: io::Result<Vec<_>> = fs::read_dir(&self.folder)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let paths = paths.with_context(|| format!("cannot read {}", self.folder.display()))?;
        let named = paths.into_iter().filter_map(|path| {
            let stem = path.file_stem()?.to_str()?.to_owned();
            (path.extension()? == extension && !stem.starts_with('.')).then_some((stem, path))
        });
        Ok(named.collect())
    }

    /// Whole or not at all, and durably.
    fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.folder.join(name);
        let write = || -> io::Result<()> {
            fs::create_dir_all(&self.folder)?;
            let mut file = NamedTempFile::new_in(&self.folder)?;
            file.write_all(bytes)?;
            file.as_file().sync_all()?;
            file.persist(&path)?;
            Ok(())
        };
        write().with_context(|| format!("cannot write {}", path.display()))?;
        sync_names(&self.folder);
        sync_names(&self.data);
        Ok(())
    }
}

/// None if it is damaged.
fn read_card(path: &Path) -> Result<Option<Card>> {
    let card: Value = serde_json::from_slice(&fs::read(path)?).unwrap_or_default();
    let is_newer = card["format"].as_u64().is_some_and(|format| format > FORMAT);
    ensure!(!is_newer, "was written by a newer Bardo; upgrade this one");
    Ok(serde_json::from_value(card).ok())
}

fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.with_context(|| format!("cannot remove {}", path.display())),
    }
}

/// Not every system can open a folder.
fn sync_names(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}
