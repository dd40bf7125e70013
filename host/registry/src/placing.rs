//! A mod's two files on the host's disk.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Read, Write},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use bardo::{Package, internal::signature_path};
use tempfile::NamedTempFile;

/// None if there is no such file. Of one that is too large for a mod, just enough to tell.
pub fn read_present(path: &Path) -> Result<Option<Vec<u8>>> {
    if !path.exists() {
        return Ok(None);
    }
    ensure!(path.is_file(), "{} is not a plain file; name one", path.display());
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(Package::MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Some(bytes))
}

/// Both are whole and on the disk before either takes its name. A load between the two renames finds
/// a pair that does not verify, and refuses it.
pub fn place(path: &Path, component: &[u8], signature: Option<&str>) -> Result<()> {
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let beside = signature_path(path);
    let write = || {
        fs::create_dir_all(folder)?;
        let component = stage(folder, path, component)?;
        let signature =
            signature.map(|text| stage(folder, &beside, text.as_bytes())).transpose()?;
        component.persist(path)?;
        match signature {
            Some(signature) => drop(signature.persist(&beside)?),
            None => match fs::remove_file(&beside) {
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                _ => {}
            },
        }
        // Not every system can open or sync a folder, and the files are in place either way.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
        io::Result::Ok(())
    };
    write().with_context(|| format!("cannot write {} and its signature", path.display()))
}

/// With the permissions of the file that it will replace: the server may run as another user.
fn stage(folder: &Path, replaced: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.prefix(".bardo-pull-").tempfile_in(folder)?;
    file.write_all(bytes)?;
    if let Ok(metadata) = fs::metadata(replaced) {
        file.as_file().set_permissions(metadata.permissions())?;
    }
    file.as_file().sync_all()?;
    Ok(file)
}
