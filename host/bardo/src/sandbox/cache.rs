//! Compiled code on disk. The cache only saves time, so its failures are logged and passed over.

use std::{
    fs::{self, DirBuilder, File},
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    io::{self, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use super::engine::Compiled;

const MAX_BYTES: u64 = 1 << 30;
const EXTENSION: &str = "bardo-code";

pub(super) struct Cache {
    pub dir: PathBuf,
    /// Tells apart versions and settings of the compiler, and processors.
    compiler: u64,
}

impl Cache {
    pub fn open(dir: PathBuf, engine: &wasmtime::Engine) -> Option<Self> {
        let warn = |error: &io::Error| {
            tracing::warn!("not caching compiled code in {}: {error}", dir.display());
        };
        let dir = make_private_dir(&dir).inspect_err(warn).ok()?;
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        Some(Self { dir, compiler: hasher.hash_one(engine.precompile_compatibility_hash()) })
    }

    fn path(&self, digest: &str) -> PathBuf {
        self.dir.join(format!("{digest}-{:016x}.{EXTENSION}", self.compiler))
    }

    pub fn get(&self, digest: &str) -> Option<Compiled> {
        let path = self.path(digest);
        let compiled = Compiled::from_own_bytes(fs::read(&path).ok()?)?;
        // Eviction goes by last use. Windows sets a time only through a handle that can write.
        let file = File::options().write(true).open(path);
        let _ = file.and_then(|file| file.set_modified(SystemTime::now()));
        Some(compiled)
    }

    pub fn put(&self, digest: &str, compiled: &Compiled) {
        let write = || -> io::Result<()> {
            let mut file = tempfile::NamedTempFile::new_in(&self.dir)?;
            file.write_all(compiled.bytes())?;
            file.persist(self.path(digest))?;
            self.evict()
        };
        if let Err(error) = write() {
            tracing::warn!("cannot cache compiled code in {}: {error}", self.dir.display());
        }
    }

    fn evict(&self) -> io::Result<()> {
        let mut entries: Vec<_> = (fs::read_dir(&self.dir)?.flatten())
            .filter(|entry| entry.path().extension().is_some_and(|found| found == EXTENSION))
            .filter_map(|entry| {
                let metadata = entry.metadata().ok()?;
                Some((metadata.modified().ok()?, metadata.len(), entry.path()))
            })
            .collect();
        entries.sort();
        let mut total = 0;
        for (_, bytes, path) in entries.iter().rev() {
            total += bytes;
            if total > MAX_BYTES {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }
}

/// The folder's path with no link in it, which nobody else can then make lead elsewhere.
#[cfg(unix)]
fn make_private_dir(dir: &Path) -> io::Result<PathBuf> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};

    const OTHERS_WRITE: u32 = 0o022;
    const STICKY: u32 = 0o1000;

    DirBuilder::new().recursive(true).mode(0o700).create(dir)?;
    let (dir, user) = (fs::canonicalize(dir)?, rustix::process::geteuid().as_raw());
    // Whoever can write a folder above can put another cache in this one's place.
    for folder in dir.ancestors() {
        let (metadata, is_above) = (fs::symlink_metadata(folder)?, folder != dir);
        let has_trusted_owner = metadata.uid() == user || (is_above && metadata.uid() == 0);
        // In a sticky folder, such as /tmp, others cannot move what is not theirs.
        let is_sticky = is_above && metadata.mode() & STICKY != 0;
        let mend = if !has_trusted_owner {
            "belongs to another user; choose a folder of your own"
        } else if metadata.mode() & OTHERS_WRITE != 0 && !is_sticky {
            "can be written by other users; run `chmod go-w` on it, or choose another folder"
        } else {
            continue;
        };
        return Err(io::Error::other(format!("{} {mend}", folder.display())));
    }
    Ok(dir)
}

#[cfg(not(unix))]
fn make_private_dir(dir: &Path) -> io::Result<PathBuf> {
    DirBuilder::new().recursive(true).create(dir).map(|()| dir.into())
}
