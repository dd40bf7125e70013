//! Real nodes on a real PostgreSQL, and the worlds that come and go, there and on one machine.

mod code;
mod failover;
mod outages;
mod paths;
mod proxy;
mod starting;
mod worlds;

use std::path::Path;

use bardo_tests::{
    network::{Headers, Response, Server, eventually},
    postgres::Postgres,
};
use serde_json::{Value, json};

/// Longer than any test waits, so whatever happens under it owes nothing to a lease that ran out.
const LONG_LEASE: &str = "--lease-seconds 900";
const SHORT_LEASE: &str = "--lease-seconds 3";
const RPG: &str = "preset = 'rpg'";
const WITH_MOD: &str = "preset = 'rpg'\n[[mods]]\nname = 'mode'\npath = 'mode.lua'";

fn node(database: &Postgres, folder: &Path, args: &str) -> Server {
    Server::start(folder, &format!("--store {} {args}", database.url()))
}

/// A mod that logs its edition at every event of the game's.
fn edition(name: &str) -> String {
    format!("function game_event() print('{name}') end")
}

#[track_caller]
fn running_edition(server: &Server, world: &str) -> String {
    let lines = insist(server, world, json!({"op": "event", "name": "which"}));
    let said = lines.iter().find(|line| line["event"] == "log");
    said.map_or("none", |line| line["message"].as_str().unwrap()).into()
}

fn put(server: &Server, world: &str, config: &str) -> Response {
    server.http(&format!("PUT /v1/worlds/{world}"), &[], config)
}

fn get(server: &Server, path: &str, headers: Headers) -> Value {
    server.http(&format!("GET {path}"), headers, "").expect(200, "").lines().remove(0)
}

fn status(server: &Server, world: &str) -> Value {
    get(server, &format!("/v1/worlds/{world}"), &[])["status"].take()
}

/// The worlds that this node owns.
fn owned(server: &Server, headers: Headers) -> Vec<String> {
    let nodes = get(server, "/v1/nodes", headers)["nodes"].take();
    let own = nodes.as_array().unwrap().iter().find(|node| node["is_self"] == true);
    own.map_or(Vec::new(), |node| serde_json::from_value(node["worlds"].clone()).unwrap())
}

/// Sends a command as a client should, until it has a final reply. That is the last line.
#[track_caller]
fn insist(server: &Server, world: &str, command: Value) -> Vec<Value> {
    let mut lines = Vec::new();
    eventually("a final reply", || {
        lines = server.post(world, "", std::slice::from_ref(&command)).lines();
        let error = &lines.last().unwrap()["error"];
        error != "busy" && error != "storage-failed"
    });
    assert_eq!(lines.last().unwrap()["ok"], true, "{lines:#?}\n{}", server.log());
    lines
}

#[track_caller]
fn join(server: &Server, world: &str) {
    insist(server, world, json!({"op": "join", "player": "ada", "key": "join"}));
}

fn coin(key: impl ToString) -> Value {
    json!({"op": "give", "player": "ada", "item": "gold", "quantity": 1, "key": key.to_string()})
}

#[track_caller]
fn gold(server: &Server, world: &str) -> u64 {
    let ada = insist(server, world, json!({"op": "player", "player": "ada"})).pop().unwrap();
    ada["inventory"][0]["quantity"].as_u64().unwrap_or(0)
}

fn seqs(lines: &[Value]) -> Vec<u64> {
    let events = lines.iter().filter(|line| line.get("event").is_some());
    events.map(|event| event["seq"].as_u64().unwrap()).collect()
}
