//! `audit`, `backup` and `restore`.

use std::{
    fs::{self, Permissions},
    os::unix::{
        fs::{MetadataExt, PermissionsExt, chown},
        process::CommandExt,
    },
    path::Path,
    process::Command,
};

use bardo_tests::{Run, bardo, network::folder};
use rustix::process::geteuid;
use serde_json::json;

use super::{gift, gold, names, run_in, serve, stop, with_gold};

const NOBODY: u32 = 65534;

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

#[test]
fn audit_needs_no_right_to_write_and_leaves_nothing_behind() {
    // Root can write anywhere, so it audits as another user, who must be able to reach the program.
    let tools = folder(&[]);
    let mut program = bardo().get_program().to_owned();
    if geteuid().is_root() {
        set_mode(tools.path(), 0o755);
        Run::of(Command::new("cp").arg(&program).arg(tools.path())).expect(0, &[]);
        program = tools.path().join("bardo").into();
    }
    for state in ["live", "stopped", "crashed", "crashed, with no index", "a backup"] {
        let files = tempfile::Builder::new().prefix("odd ?#%41 name").tempdir().unwrap();
        let here = files.path();
        let mut served = Some(with_gold(here));
        match state {
            "live" => {}
            "stopped" | "a backup" => stop(served.take().unwrap()),
            _ => served = None,
        }
        if state == "a backup" {
            run_in(here, "backup world.db copy.db").expect(0, &[]);
            fs::rename(here.join("copy.db"), here.join("world.db")).unwrap();
        } else if state.ends_with("no index") {
            fs::remove_file(here.join("world.db-shm")).unwrap();
        }
        let before = names(here);
        before.iter().for_each(|name| set_mode(&here.join(name), 0o444));
        for mode in [0o555, 0o777] {
            set_mode(here, mode);
            let mut audit = Command::new(&program);
            if geteuid().is_root() {
                audit.uid(NOBODY).gid(NOBODY);
            }
            let report = Run::of(audit.args(["audit", "--json", "world.db"]).current_dir(here));
            let report = report.expect(0, &[]).json_lines().remove(0);
            assert_eq!(report["items"]["gold"]["held"], 5, "{state}");
            assert_eq!(names(here), before, "{state}");
        }
        drop(served);
    }
}

#[test]
fn backup_blames_the_file_that_is_at_fault_and_leaves_no_part() {
    let files = folder(&[]);
    let here = files.path();
    stop(with_gold(here));
    let before = names(here);
    let mut cramped = Command::new("sh");
    cramped.args(["-c", r#"ulimit -f 20 && exec "$0" backup world.db copy.db"#]);
    let full = Run::of(cramped.arg(bardo().get_program()).current_dir(here));
    assert!(!full.expect(2, &["copy.db: cannot be written"]).stderr.contains("world.db"));
    run_in(here, "backup world.db nowhere/copy.db").expect(2, &["nowhere/copy.db: cannot be"]);

    let mut bytes = fs::read(here.join("world.db")).unwrap();
    bytes[8192..16384].fill(0xff);
    fs::write(here.join("world.db"), bytes).unwrap();
    run_in(here, "backup world.db copy.db").expect(2, &["world.db: is damaged"]);
    assert_eq!(names(here), before);
}

#[test]
fn restore_gives_the_backups_world_and_keeps_the_old_one_whole() {
    let files = folder(&[]);
    let here = files.path();
    let mut served = with_gold(here);
    let id = served.send(json!({"op": "hello"})).reply["world"].take();
    run_in(here, "backup world.db backup.db").expect(0, &[]);
    let backup = fs::read(here.join("backup.db")).unwrap();
    served.send(gift(10)).ok();
    drop(served);
    set_mode(&here.join("world.db"), 0o640);
    if geteuid().is_root() {
        chown(here.join("world.db"), Some(NOBODY), None).unwrap();
    }
    let rights = || fs::metadata(here.join("world.db")).map(|it| (it.mode(), it.uid())).unwrap();
    let rights_before = rights();

    run_in(here, "restore backup.db world.db").expect(0, &["kept as", "world.db.replaced-1"]);
    assert_eq!(
        names(here),
        ["backup.db", "world.db", "world.db.replaced-1", "world.db.replaced-1-wal"]
    );
    assert_eq!(rights(), rights_before);
    assert_ne!(serve(here, "world.db").send(json!({"op": "hello"})).reply["world"], id);
    assert_eq!([gold(here, "world.db"), gold(here, "world.db.replaced-1")], [5, 15]);

    let again = run_in(here, "restore backup.db world.db --json").json_lines().remove(0);
    assert!(again["replaced"].as_str().unwrap().ends_with("world.db.replaced-2"));
    let fresh = run_in(here, "restore backup.db new.db --json").json_lines().remove(0);
    assert_eq!(fresh, json!({"ok": true, "restored": "new.db", "replaced": null}));
    assert_eq!(gold(here, "new.db"), 5);
    assert!(fs::read(here.join("backup.db")).unwrap() == backup);
}

#[test]
fn restore_changes_nothing_unless_the_backup_is_sound() {
    let files = folder(&[("notes.txt", "no database"), ("empty.db", "")]);
    let here = files.path();
    stop(with_gold(here));
    run_in(here, "backup world.db forged.db").expect(0, &[]);
    let whole = fs::read(here.join("forged.db")).unwrap();
    fs::write(here.join("cut.db"), &whole[..whole.len() / 2]).unwrap();
    let forged = rusqlite::Connection::open(here.join("forged.db")).unwrap();
    forged.execute_batch("UPDATE ledger SET given = 1").unwrap();
    let before = (names(here), fs::read(here.join("world.db")).unwrap());
    for (backup, words) in [
        ("missing.db", "missing.db: there is no such file"),
        ("notes.txt", "notes.txt: is not a Bardo database"),
        ("empty.db", "empty.db: is empty"),
        ("cut.db", "cut.db: is damaged"),
        ("forged.db", "forged.db: is damaged"),
        ("./world.db", "is the backup itself"),
    ] {
        run_in(here, &format!("restore {backup} world.db")).expect(2, &[words]);
        assert!((names(here), fs::read(here.join("world.db")).unwrap()) == before, "{backup}");
    }
}
