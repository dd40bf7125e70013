//! Under a running server.

use std::{fs, path::Path, process::Command};

use bardo::{Config, World, command};
use bardo_tests::{
    Run,
    network::{Link, Server, eventually, folder},
};
use rusqlite::Connection;
use serde_json::json;

use super::{gift, gold, run_in, serve, stop, with_gold};

/// `backup.db` and `by-hand.db` hold 5 gold, `world.db` itself 6, and with its log 7.
fn server_with_a_past(here: &Path) -> (Server, Link) {
    stop(with_gold(here));
    run_in(here, "backup world.db backup.db").expect(0, &[]);
    fs::copy(here.join("world.db"), here.join("by-hand.db")).unwrap();
    let mut served = serve(here, "world.db");
    served.send(gift(1)).ok();
    stop(served);
    let server = Server::start(here, "--db world.db --stall-ms 600000");
    let mut link = server.link("main");
    link.ok(gift(1));
    (server, link)
}

fn shell(here: &Path, script: &str) {
    Run::of(Command::new("sh").args(["-c", script]).current_dir(here)).expect(0, &[]);
}

#[test]
fn a_second_writer_is_refused_by_any_name_with_the_lock_file_gone() {
    let files = folder(&[]);
    let here = files.path();
    let mut served = with_gold(here);
    // Stopped, so that it cannot make the lock file again.
    shell(
        here,
        &format!("kill -STOP {}; rm world.db-lock; ln world.db twin.db", served.child.id()),
    );
    for database in ["world.db", "twin.db"] {
        run_in(here, &format!("serve --stdio --db {database}")).expect(2, &["is in use"]);
    }
    shell(here, &format!("kill -CONT {}", served.child.id()));
    served.send(gift(1)).ok();
    assert!(here.join("world.db-lock").exists());

    run_in(here, "audit world.db").expect(0, &["balances"]);
    run_in(here, "backup world.db backup.db").expect(0, &[]);
    run_in(here, "restore backup.db world.db").expect(2, &["world.db: is in use"]);
    let reader = Connection::open(here.join("world.db")).unwrap();
    assert_eq!(reader.query_row("SELECT given FROM ledger", [], |row| row.get(0)), Ok(6));
}

#[test]
fn a_refusal_or_an_audit_in_the_same_process_leaves_sqlites_locks_alone() {
    let files = folder(&[]);
    let (here, path) = (files.path(), files.path().join("world.db"));
    let open = || World::builder(Config::default()).database(&path).open();
    let mut world = open().unwrap();
    world.execute(0, command::Join::new("ada"));
    fs::remove_file(here.join("world.db-lock")).unwrap();
    assert!(open().err().unwrap().to_string().contains("is in use"));
    assert!(bardo::audit(&path).unwrap().balanced);
    // A client that finds no other's lock as it closes deletes the log.
    let client = "import sqlite3; c = sqlite3.connect('world.db'); c.execute('SELECT * FROM world').fetchall(); c.close()";
    Run::of(Command::new("python3").args(["-c", client]).current_dir(here)).expect(0, &[]);
    assert!(world.execute(0, command::Join::new("bo")).reply.unwrap().result.is_ok());
}

#[test]
fn nothing_more_is_acknowledged_and_health_says_why() {
    // What is done, the reason given, and a file in which a restart then finds this much gold.
    for (deed, why, kept_in, kept) in [
        ("mv world.db away.db", "was moved", "world.db.rescued-1", 7),
        ("rm world.db", "deleted or replaced", "world.db.rescued-1", 7),
        ("rm world.db*", "deleted or replaced", "world.db.rescued-1", 7),
        ("mv backup.db world.db", "deleted or replaced", "world.db", 5),
        ("cp backup.db world.db", "overwritten", "world.db", 5),
        ("cp by-hand.db world.db", "overwritten", "world.db", 5),
        (": > world.db", "emptied", "backup.db", 5),
        ("rm world.db-wal", "-wal or -shm", "world.db", 7),
        ("rm world.db-shm", "-wal or -shm", "world.db", 7),
        (": > world.db-wal", "cut short", "world.db", 6),
    ] {
        let files = folder(&[]);
        let here = files.path();
        let (mut server, mut link) = server_with_a_past(here);
        shell(here, deed);
        assert_eq!(link.send(gift(100)).reply["error"], "storage-failed", "{deed}");
        server.http("GET /healthz", &[], "").expect(503, why);
        assert_eq!(link.send(gift(100)).reply["error"], "storage-failed", "{deed}");
        drop(link);
        server.signal("TERM");
        assert_eq!(server.child.wait().unwrap().code(), Some(1), "{deed}");
        assert_eq!(gold(here, kept_in), kept, "{deed}");
    }
}

#[test]
fn an_idle_world_notices_a_move_and_goes_on_when_the_file_is_back() {
    let files = folder(&[]);
    let here = files.path();
    let (server, mut link) = server_with_a_past(here);
    shell(here, "mv world.db away.db");
    eventually("the alarm", || server.http("GET /v1/worlds", &[], "").body.contains("was moved"));
    run_in(here, "serve --stdio --db away.db").expect(2, &["is in use"]);
    run_in(here, "serve --stdio --db world.db").expect(2, &["is in use"]);
    assert_eq!(link.send(gift(100)).reply["error"], "storage-failed");
    shell(here, "mv away.db world.db");
    eventually("the recovery", || server.http("GET /healthz", &[], "").status == 200);
    link.ok(gift(1));
    drop(server);
    assert_eq!(gold(here, "world.db"), 8);
}

#[test]
fn what_does_no_harm_raises_no_alarm() {
    let files = folder(&[]);
    let here = files.path();
    let (server, mut link) = server_with_a_past(here);
    let client = Connection::open(here.join("world.db")).unwrap();
    for sql in ["PRAGMA wal_checkpoint(PASSIVE)", "PRAGMA wal_checkpoint(TRUNCATE)", "VACUUM"] {
        client.execute_batch(sql).unwrap();
        link.ok(gift(1));
    }
    for deed in ["touch world.db*", "chmod 600 world.db", "cat world.db* > /dev/null"] {
        shell(here, deed);
        link.ok(gift(1));
    }
    // Enough for the writer to move its log into the file more than once.
    (0..700).for_each(|n| drop(link.ok(json!({"op": "join", "player": format!("p{n}")}))));
    assert!(!server.log().contains("ERROR"), "{}", server.log());
    drop((server, client));
    assert_eq!(gold(here, "world.db"), 13);
}
