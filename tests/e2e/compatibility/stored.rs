//! Databases, recordings and tokens that a release made.

use std::{fs, path::Path};

use bardo_tests::{
    Run,
    network::{Server, eventually},
    postgres::Postgres,
    repo,
};
use serde_json::Value;

use super::{fixtures, in_release};

/// `args` end with the flag that takes the database.
fn run_on_copy(database: &Path, args: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join("copy.db");
    fs::write(&copy, fs::read(database).unwrap()).unwrap();
    Run::of(in_release(database, args).arg(&copy))
}

#[test]
fn released_databases_open_whole() {
    for database in fixtures("world.db") {
        run_on_copy(&database, "run stored.lua --scenario after-opening.jsonl --db")
            .expect(0, &["The ledger balances"]);
    }
    for (release, audit) in [("0.1.0", "death-lock-settled"), ("0.2.0", "grave-returned")] {
        let database = repo("tests/released").join(release).join("season.db");
        run_on_copy(&database, "audit").expect(0, &[audit, "AUDIT_LOG reconnect-with-death-lock"]);
    }
}

#[test]
fn released_retry_keys_get_their_first_replies_and_change_nothing() {
    for name in ["season", "saves"] {
        for database in fixtures(&format!("{name}.db")) {
            let args =
                format!("run --json --config {name}.toml --scenario {name}-retries.jsonl --db");
            let lines = run_on_copy(&database, &args).expect(0, &[]).json_lines();
            let events = lines.iter().filter(|line| line["event"].is_string());
            let changes: Vec<_> = events.filter(|event| event["audience"] != "operator").collect();
            assert!(changes.is_empty(), "{changes:?}");
        }
    }
}

#[test]
fn released_recordings_replay_identically() {
    for recording in ["match.jsonl", "season.rec", "saves.rec"].into_iter().flat_map(fixtures) {
        Run::of(in_release(&recording, "replay").arg(&recording)).expect(0, &["identical"]);
    }
}

/// Later versions may add fields.
fn has_all(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| has_all(now, then))
        }
        (Value::Object(_), Value::Object(then)) => {
            then.iter().all(|(field, then)| has_all(&now[field], then))
        }
        _ => now == then,
    }
}

#[test]
fn a_released_postgres_database_serves_its_worlds_as_they_were() {
    let (postgres, empty) = (Postgres::start(), tempfile::tempdir().unwrap());
    for dump in fixtures("postgres.sql") {
        let url = postgres.new_database();
        postgres.sql_in(&url, &format!("SET ROLE bardo;\n{}", fs::read_to_string(&dump).unwrap()));
        let node = Server::start(empty.path(), &format!("--clock manual --store {url}"));
        let replies = fs::read_to_string(dump.with_file_name("postgres-replies.jsonl")).unwrap();
        for line in replies.lines() {
            let then: Value = serde_json::from_str(line).unwrap();
            let (world, mut now) = (then["world"].as_str().unwrap(), Value::Null);
            eventually("the world to open", || {
                now = node.post(world, "", &[then["command"].clone()]).lines().pop().unwrap();
                now["error"] != "busy"
            });
            assert!(has_all(&now, &then["reply"]), "{now}\nwas {then}");
        }
    }
}

#[test]
fn released_world_tokens_are_still_taken() {
    for token in fixtures("world.token") {
        let server = Server::start(token.parent().unwrap(), "--token-file game.token");
        let bearer = format!("Bearer {}", fs::read_to_string(&token).unwrap().trim());
        server.http("GET /v1/worlds/main", &[], "").expect(401, "");
        server.http("GET /v1/worlds/main", &[("Authorization", &bearer)], "").expect(200, "");
    }
}
