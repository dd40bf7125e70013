//! What operators do to a database's files, with the server running or not.

mod copies;
mod live;

use std::{fs, path::Path, process::Stdio};

use bardo_tests::{Run, Served, bardo, network::folder};
use serde_json::{Value, json};

/// Runs `bardo` in `folder`. `args` are split at spaces.
fn run_in(folder: &Path, args: &str) -> Run {
    Run::of(bardo().args(args.split(' ')).current_dir(folder).stdin(Stdio::null()))
}

/// Dropping it is a crash.
fn serve(folder: &Path, database: &str) -> Served {
    let mut served = Served::spawn(
        (bardo().args(["serve", "--stdio", "--clock", "manual", "--db", database]))
            .current_dir(folder)
            .stderr(Stdio::null()),
    );
    served.send(json!({"op": "hello"})).ok();
    served
}

fn stop(mut served: Served) {
    served.stdin = None;
    assert!(served.child.wait().unwrap().success());
}

fn gift(quantity: u32) -> Value {
    json!({"op": "give", "player": "ada", "item": "gold", "quantity": quantity})
}

/// A live `world.db`, in which `ada` has 5 gold.
fn with_gold(folder: &Path) -> Served {
    let mut served = serve(folder, "world.db");
    served.send(json!({"op": "join", "player": "ada"})).ok();
    served.send(gift(5)).ok();
    served
}

/// As a restart finds it.
fn gold(folder: &Path, database: &str) -> Value {
    let mut served = serve(folder, database);
    let mut ada = served.send(json!({"op": "player", "player": "ada"})).ok().reply;
    stop(served);
    ada["inventory"][0]["quantity"].take()
}

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn an_emptied_file_is_refused_and_its_log_is_kept() {
    for crashes in [true, false] {
        let files = folder(&[]);
        let (here, served) = (files.path(), with_gold(files.path()));
        if crashes {
            drop(served)
        } else {
            stop(served)
        }
        fs::write(here.join("world.db"), "").unwrap();
        let log = fs::read(here.join("world.db-wal")).ok();
        assert_eq!(log.is_some(), crashes);
        for _again in 0..2 {
            run_in(here, "serve --stdio --db world.db").expect(2, &["is empty", "bardo restore"]);
            run_in(here, "audit world.db").expect(2, &["is empty"]);
        }
        assert!(fs::read(here.join("world.db-wal")).ok() == log);

        fs::remove_file(here.join("world.db")).unwrap();
        run_in(here, "serve --stdio --db world.db").expect(0, &["is gone", "a new world"]);
        assert!(fs::read(here.join("world.db.stale-wal-1")).ok() == log);
    }
}

#[test]
fn an_empty_file_that_never_held_a_world_becomes_one_with_a_warning() {
    let files = folder(&[("world.db", "")]);
    run_in(files.path(), "serve --stdio --db world.db").expect(0, &["is empty", "a new world"]);
    run_in(files.path(), "audit world.db").expect(0, &["balances"]);
}

#[test]
fn a_stale_log_is_never_replayed_onto_a_copy() {
    for copy in ["backup.db", "by-hand.db"] {
        let files = folder(&[]);
        let here = files.path();
        stop(with_gold(here));
        run_in(here, "backup world.db backup.db").expect(0, &[]);
        fs::copy(here.join("world.db"), here.join("by-hand.db")).unwrap();
        for end in [stop, drop] {
            let mut served = serve(here, "world.db");
            served.send(gift(10)).ok();
            end(served);
        }
        fs::copy(here.join(copy), here.join("world.db")).unwrap();
        let log = fs::read(here.join("world.db-wal")).unwrap();

        let audit = run_in(here, "audit world.db --json").expect(0, &["another file"]);
        assert_eq!(audit.json_lines()[0]["items"]["gold"]["held"], 5, "{copy}");
        run_in(here, "serve --stdio --db world.db").expect(0, &["world.db.stale-wal-1"]);
        assert_eq!(gold(here, "world.db"), 5, "{copy}");
        assert!(fs::read(here.join("world.db.stale-wal-1")).unwrap() == log);
    }
}

#[test]
fn an_old_log_does_not_take_back_a_file_that_went_on_elsewhere() {
    let files = folder(&[]);
    let here = files.path();
    stop(with_gold(here));
    serve(here, "world.db").send(gift(1)).ok();
    fs::rename(here.join("world.db"), here.join("away.db")).unwrap();
    let mut away = serve(here, "away.db");
    (0..3).for_each(|_| drop(away.send(gift(10)).ok()));
    stop(away);
    fs::rename(here.join("away.db"), here.join("world.db")).unwrap();
    assert_eq!(gold(here, "world.db"), 35);
}

#[test]
fn a_file_that_is_copied_with_its_own_log_keeps_it() {
    let (files, elsewhere) = (folder(&[]), folder(&[]));
    drop(with_gold(files.path()));
    for name in ["world.db", "world.db-wal", "world.db-lock"] {
        fs::copy(files.path().join(name), elsewhere.path().join(name)).unwrap();
    }
    assert_eq!(gold(elsewhere.path(), "world.db"), 5);
}
