//! A Luanti world's folder. Bardo writes only `bardo/` and `worldmods/bardo/` in it, and a
//! `world.mt` if there is no world yet.

use std::{
    fs,
    io::Write,
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use bardo_author::write_if_changed;
use bardo_runner::mods::is_same_file;
use tempfile::NamedTempFile;

use super::{Contact, Settings};
use crate::serve::MAIN_WORLD;

/// Tells an adapter that may be replaced from a mod of the user's.
const MARK: &str = "installed-by-bardo.txt";
const BACKENDS: [&str; 4] = ["backend", "player_backend", "auth_backend", "mod_storage_backend"];

pub struct World {
    pub folder: PathBuf,
}

pub fn parse_game(id: &str) -> Result<String, &'static str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
    let is_id = !id.is_empty() && id.chars().all(is_plain);
    is_id.then(|| id.into()).ok_or("a game's id is its folder's name, such as minetest_game")
}

impl World {
    pub fn at(folder: &Path) -> Result<Self> {
        let shown = folder.display();
        ensure!(folder.is_dir() || !folder.exists(), "{shown} is a file; give --world a folder");
        Ok(Self { folder: path::absolute(folder).with_context(|| format!("cannot find {shown}"))? })
    }

    pub fn adapter(&self) -> PathBuf {
        self.folder.join("worldmods/bardo")
    }

    fn own_folder(&self) -> PathBuf {
        self.folder.join("bardo")
    }

    pub fn database(&self) -> PathBuf {
        self.own_folder().join(format!("{MAIN_WORLD}.db"))
    }

    pub fn settings(&self) -> PathBuf {
        self.own_folder().join("luanti.conf")
    }

    /// The adapter's list of saves that Bardo has not heard of.
    pub fn journal(&self) -> PathBuf {
        self.own_folder().join("untold.json")
    }

    pub fn make_own_folder(&self) -> Result<()> {
        let folder = self.own_folder();
        fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))
    }

    pub fn install(&self, game: &str, settings: &Settings, contact: &Contact) -> Result<()> {
        let adapter = self.adapter();
        let is_taken = fs::read_dir(&adapter).is_ok_and(|mut files| files.next().is_some());
        ensure!(
            !is_taken || adapter.join(MARK).is_file(),
            "{} holds a mod that this command did not put there; move it away",
            adapter.display()
        );
        self.make_own_folder()?;
        // The oldest worlds have a map but no world.mt.
        if ["world.mt", "map_meta.txt"].iter().all(|name| !self.folder.join(name).exists()) {
            let backends = BACKENDS.map(|name| format!("{name} = sqlite3\n")).concat();
            write_if_changed(
                &self.folder.join("world.mt"),
                format!("gameid = {game}\n{backends}"),
            )?;
        }
        write_if_changed(&adapter.join(MARK), "`bardo luanti` replaces the files here.\n")?;
        for file in super::adapter::FILES.files() {
            write_if_changed(&adapter.join(file.path()), file.contents())?;
        }
        write_private(&self.own_folder().join("adapter.conf"), &contact.as_settings())?;
        write_private(&self.settings(), &settings.text)
    }

    /// Luanti's config is written anew, so it must not be the file that the user keeps.
    pub fn refuse_own_settings(&self, given: Option<&Path>) -> Result<()> {
        let own = self.settings();
        ensure!(
            !given.is_some_and(|given| is_same_file(given, &own)),
            "{} is written anew at each start; give --luanti-config a copy of it",
            own.display()
        );
        Ok(())
    }
}

/// For its owner alone, as a temporary file is: these hold tokens and passwords.
fn write_private(path: &Path, text: &str) -> Result<()> {
    let write = || -> std::io::Result<()> {
        let mut file = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
        file.write_all(text.as_bytes())?;
        Ok(file.persist(path).map(drop)?)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
