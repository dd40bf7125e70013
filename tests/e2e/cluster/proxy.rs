//! A node that serves another's world.

use std::{net::Shutdown, process::Command};

use bardo_tests::{
    Run, bardo,
    certificates::{P256, certify, issue},
    network::{Server, eventually, folder},
    postgres::Postgres,
};
use serde_json::{Value, json};

use super::{LONG_LEASE, RPG, SHORT_LEASE, coin, get, gold, join, node, owned, put, seqs};

const TOKENS: &str = "--token-file game.txt --viewer-token-file viewer.txt";
const TOKEN_FILES: [(&str, &str); 2] =
    [("game.txt", "the-games-own-token"), ("viewer.txt", "the-viewers-own-token")];
const GAME: (&str, &str) = ("Authorization", "Bearer the-games-own-token");
const VIEWER: (&str, &str) = ("Authorization", "Bearer the-viewers-own-token");
const POST: &str = "POST /v1/worlds/main/commands";

#[test]
fn another_node_says_what_the_owner_does() {
    let noisy = r#"function game_event(_, _, n) bardo.emit("noise", ("x"):rep(n)) end"#;
    let (database, files) = (Postgres::start(), folder(&[("noisy.lua", noisy)]));
    let owner = node(&database, files.path(), &format!("noisy.lua --preset rpg {LONG_LEASE}"));
    let mut other = node(&database, files.path(), LONG_LEASE);
    assert_eq!((owned(&owner, &[]).len(), owned(&other, &[]).len()), (1, 0));
    join(&other, "main");

    let mut link = other.link("main");
    let given = link.ok(coin("once"));
    assert_eq!(other.post("main", "", &[coin("once")]).lines(), [given.reply]);
    assert_eq!(gold(&owner, "main"), 1);
    for bytes in [1, 200, 60_000] {
        let noise = link.ok(json!({"op": "event", "name": "x", "data": bytes}));
        assert!(noise.events[0].to_string().contains(&"x".repeat(bytes)));
    }
    // So many events are streamed, and a list of players is a frame of over 64 KiB.
    let crowd = Vec::from_iter((0..1100).map(|n| json!({"op": "join", "player": format!("p{n}")})));
    other.post("main", "", &crowd).expect(200, "p1099");
    let all = other.post("main", "?since=0", &[]).lines();
    assert_eq!(seqs(&all), seqs(&owner.post("main", "?since=0", &[]).lines()));
    let page = link.ok(json!({"op": "players", "limit": 500}));
    assert!(page.reply.to_string().len() > 1 << 16);
    assert_eq!(seqs(&page.events).last(), seqs(&all).last());
    assert_eq!(seqs(&other.link("main").ok(json!({"op": "hello", "since": 0})).events), seqs(&all));

    other.http("GET /console/worlds/main/player?name=ada", &[], "").expect(200, "ada");
    assert_eq!(get(&other, "/console/status", &[])["worlds"], json!(["main"]));
    other.post("mian", "", &[coin("x")]).expect(404, "did you mean `main`");
    other.post("main", "?wait_ms=5", &[coin("x")]).expect(400, "needs `since`");
    other.http("GET /v1/worlds/main/ws", &[], "").expect(400, "WebSocket client");
    other.http(POST, &[("Content-Length", "999999999")], "").expect(413, "4 MiB");
    assert!(other.metric("bardo_proxied_requests_total") >= 8.0);
    assert_eq!(owner.metric("bardo_proxied_requests_total"), 0.0);

    let mut finished = other.link("main");
    finished.write(coin("last"));
    finished.socket.get_ref().shutdown(Shutdown::Write).unwrap();
    finished.output().ok();
    assert_eq!((finished.line(), finished.close_code), (None, Some(1000)));
    other.signal("TERM");
    while link.line().is_some() {}
    assert_eq!(link.close_code, Some(1001));
    drop((link, finished));
    assert_eq!(other.child.wait().unwrap().code(), Some(0));
}

#[test]
fn a_callers_rights_hold_at_the_owner_and_no_caller_passes_for_a_node() {
    let (database, files) = (Postgres::start(), folder(&TOKEN_FILES));
    let start = || node(&database, files.path(), &format!("--preset rpg {TOKENS} {LONG_LEASE}"));
    let (owner, other) = (start(), start());
    assert_eq!(owned(&owner, &[GAME]), ["main"]);
    other.http(POST, &[], coin("x").to_string()).expect(401, "token");
    other.http(POST, &[VIEWER], coin("x").to_string()).expect(200, "denied");
    other.http("GET /console/worlds/main/settings?name=a", &[VIEWER], "").expect(403, "viewer");
    other.http("PUT /v1/worlds/new", &[VIEWER], RPG).expect(403, "game's token");
    other.http("DELETE /v1/worlds/main", &[VIEWER], "").expect(403, "game's token");

    let mut viewer = other.try_link("main", &[VIEWER]).unwrap();
    viewer.ok(json!({"op": "hello"}));
    let mut game = other.try_link("main", &[GAME]).unwrap();
    game.ok(json!({"op": "join", "player": "ada"}));
    game.ok(coin("x")).one("items-changed");
    let seen = viewer.send(json!({"op": "player", "player": "ada"}));
    assert_eq!((seen.all("items-changed").len(), &seen.reply["error"]), (0, &json!("denied")));

    let mut make = bardo();
    let made = Run::of(make.args(["token", "main"]).env("BARDO_TOKEN", TOKEN_FILES[0].1));
    let token = format!("Bearer {}", made.expect(0, &[]).stdout.trim());
    let of_main = [("Authorization", token.as_str())];
    other.http(POST, &of_main, coin("y").to_string()).expect(200, r#""ok":true"#);
    for request in ["DELETE /v1/worlds/main", "PUT /v1/worlds/main", "GET /v1/nodes"] {
        other.http(request, &of_main, "").expect(403, "a world's token is not enough");
    }

    let id = get(&owner, "/v1/worlds/main", &[GAME])["owner"].take();
    let forged = format!(r#"{} {} ["game",null]"#, id.as_str().unwrap(), "0".repeat(64));
    owner.http(POST, &[("Bardo-Node-1", &forged)], coin("z").to_string()).expect(421, "node");
    owner.http("POST /nodes/worlds/main", &[GAME], coin("z").to_string()).expect(403, "for nodes");
    assert_eq!(
        game.ok(json!({"op": "player", "player": "ada"})).reply["inventory"][0]["quantity"],
        2
    );
    let secret = database.sql("SELECT secret FROM bardo.meta");
    assert!(!(owner.log() + &other.log()).contains(&secret));
}

#[test]
fn nodes_with_tls_need_no_certificate_for_their_own_addresses() {
    let (database, files) = (Postgres::start(), folder(&[]));
    certify(files.path(), "ca", P256, "");
    issue(files.path(), "server", P256, "DNS:localhost", "ca");
    let args = format!("--tls-cert server.crt --tls-key server.key {LONG_LEASE}");
    let nodes = [(); 2].map(|()| node(&database, files.path(), &args));
    let curl = |server: &Server, path: &str, more: &[&str]| {
        let url = format!("https://{}{path}", server.address.replace("127.0.0.1", "localhost"));
        let mut curl = Command::new("curl");
        curl.args(["-sS4", "--noproxy", "*", "--cacert", "ca.crt", &url]).args(more);
        Run::of(curl.current_dir(files.path()))
    };
    let join = ["-d", r#"{"op": "join", "player": "ada"}"#];
    curl(&nodes[1], "/v1/worlds/main/commands", &join).expect(0, &["spawned"]);
    curl(&nodes[1], "/metrics", &[]).expect(0, &["bardo_proxied_requests_total 1"]);
    curl(&nodes[1], "/v1/nodes", &[]).expect(0, &[&format!("https://{}", nodes[0].address)]);
}

#[test]
fn a_wrong_advertised_address_is_named_and_makes_no_loop() {
    let (database, files) = (Postgres::start(), folder(&[]));
    let other = node(&database, files.path(), &format!("--mods-dir . {SHORT_LEASE}"));
    // It gives the other's address for its own, so that one is sent its own requests.
    let args = format!("--mods-dir . --advertise {} {LONG_LEASE}", other.address);
    let liar = node(&database, files.path(), &args);
    let mut world = Value::Null;
    for name in ["a", "b"] {
        eventually("a world", || put(&liar, name, RPG).status < 300);
    }
    eventually("a world of the liar's", || {
        world = json!(owned(&liar, &[]).pop());
        world.is_string()
    });
    eventually("the reason", || {
        let refused = other.post(world.as_str().unwrap(), "", &[coin("x")]).expect(503, "busy");
        refused.body.contains("`--advertise` of its own")
    });
    assert_eq!(other.metric("bardo_proxied_requests_total"), 0.0);
}
