//! The two promises: what was built against a release still runs, and what it stored still opens.
//! Each folder of `tests/released` is frozen. If a test here fails, mend Bardo, not the fixture.

mod contracts;
mod guests;
mod stored;

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use bardo_tests::{bardo, repo};

/// The file or folder `name` of each release that has one. Some release must.
fn fixtures(name: &str) -> Vec<PathBuf> {
    let releases = repo("tests/released").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let found: Vec<_> = releases.map(|it| it.join(name)).filter(|path| path.exists()).collect();
    assert!(!found.is_empty(), "no release has {name}");
    found
}

/// `bardo` with `args`, in the folder that has `fixture`.
fn in_release(fixture: &Path, args: &str) -> Command {
    let mut command = bardo();
    command.current_dir(fixture.parent().unwrap()).args(args.split(' '));
    command
}
