//! A destination that is closed, opened, deleted and made again while players wait for it.

use bardo_tests::{
    network::{Server, eventually, folder},
    postgres::Postgres,
};
use serde_json::json;

use super::{about, give, gold, keyed, send, served::final_reply};

#[track_caller]
fn manage(server: &Server, request: &str) {
    eventually(request, || {
        let response =
            server.http(request, &[], if request.starts_with("PUT") { "seed = 1" } else { "" });
        assert!(response.status < 300 || response.status == 503, "{response:?}");
        response.status < 300
    });
}

/// The game talks to `near`, and the operator to `far`.
fn players_wait_for_their_world(near: &Server, far: &Server) {
    manage(far, "PUT /v1/worlds/arena");
    manage(far, "POST /v1/worlds/arena/close");
    for player in ["ada", "bo"] {
        final_reply(near, "lobby", about("join", player));
        final_reply(near, "lobby", keyed(give(player, "gold", 7), player));
    }
    let (mut link, ada_goes) = (near.link("lobby"), keyed(send("ada", "arena"), "ada goes"));
    link.write(&ada_goes);
    link.write(json!({"op": "join", "player": "ada", "id": "next"}));
    let waited = [link.output().reply, link.output().reply];
    assert!(waited.iter().all(|reply| reply["error"] == "in-transit"), "{waited:?}");
    assert_eq!(waited[0]["reply"], "next", "a reply that waits holds up no other");

    manage(far, "POST /v1/worlds/arena/open");
    assert_eq!(final_reply(near, "lobby", ada_goes)["to"], "arena");
    assert_eq!(final_reply(near, "arena", about("player", "ada"))["inventory"], gold(7));

    manage(far, "POST /v1/worlds/arena/close");
    let bo_goes = keyed(send("bo", "arena"), "bo goes");
    near.post("lobby", "", std::slice::from_ref(&bo_goes)).expect(200, "in-transit");
    manage(far, "DELETE /v1/worlds/arena");
    assert_eq!(final_reply(near, "lobby", bo_goes)["error"], "unknown-world");
    assert_eq!(final_reply(near, "lobby", about("player", "bo"))["inventory"], gold(7));

    manage(far, "PUT /v1/worlds/arena");
    assert_eq!(final_reply(near, "lobby", keyed(send("bo", "arena"), "again"))["to"], "arena");
    assert_eq!(final_reply(near, "arena", json!({"op": "ledger"}))["items"]["gold"]["held"], 7);
}

#[test]
fn on_one_machine() {
    let files = folder(&[("worlds/lobby.toml", "")]);
    let server = Server::start(files.path(), "--worlds worlds --data data");
    players_wait_for_their_world(&server, &server);
}

#[test]
fn on_postgres() {
    let (files, database) = (folder(&[("worlds/lobby.toml", "")]), Postgres::start());
    let start =
        || Server::start(files.path(), &format!("--worlds worlds --store {}", database.url()));
    players_wait_for_their_world(&start(), &start());
}
