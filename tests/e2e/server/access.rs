//! Tokens, origins and addresses.

use bardo_tests::{
    Run,
    network::{Server, folder},
};
use serde_json::json;

use super::join;

const GAME: (&str, &str) = ("Authorization", "Bearer the-games-own-token");
const VIEWER: (&str, &str) = ("Authorization", "bearer the-viewers-own-token");
const POST: &str = "POST /v1/worlds/main/commands";

fn guarded(args: &str) -> Server {
    let files = folder(&[("game.txt", "\u{feff}the-games-own-token\r\n")]);
    let mut command = Server::command(files.path(), "--listen 0 --token-file game.txt");
    command.args(args.split_whitespace()).env("BARDO_VIEWER_TOKEN", "the-viewers-own-token");
    Server::spawn(&mut command)
}

#[test]
fn without_the_token_nothing_is_read_or_changed() {
    let server = guarded("");
    let wrong = ["Bearer the-games-own-toke", "Bearer the-games-own-token2", "Bearer", "Basic x"];
    let headers = wrong.map(|value| vec![("Authorization", value)]).into_iter().chain([vec![]]);
    for headers in headers {
        assert_eq!(server.try_link("main", &headers).err(), Some(401));
        for request in [
            POST,
            "POST /v1/worlds/nowhere/commands",
            "GET /v1/worlds",
            "GET /metrics",
            "GET /console/status",
            "GET /console/worlds/main",
            "GET /console/worlds/main/players?search=a",
            "GET /console/worlds/main/player?name=a",
            "GET /console/worlds/main/settings?name=a",
            "POST /console/speed",
        ] {
            server.http(request, &headers, join("eve").to_string()).expect(401, "token");
        }
    }
    server.http("GET /healthz", &[], "").expect(200, "ok");
    let mut game = server.try_link("main", &[GAME]).unwrap();
    assert_eq!(game.ok(json!({"op": "players"})).reply["players"], json!([]));
    server.http(POST, &[GAME], join("ada").to_string()).expect(200, "spawned");
    assert!(!server.log().contains("own-toke"));
}

#[test]
fn a_viewer_changes_nothing_and_sees_nobodys_items() {
    let server = guarded("--preset rpg --clock manual");
    let mut game = server.try_link("main", &[GAME]).unwrap();
    let mut viewer = server.try_link("main", &[VIEWER]).unwrap();
    viewer.ok(json!({"op": "hello"}));
    game.ok(json!({"op": "join", "player": "ada", "key": "k"}));
    game.ok(json!({"op": "give", "player": "ada", "item": "secret_map", "quantity": 9}));
    game.kill("ada").one("items-changed");

    let seen = viewer.ok(json!({"op": "graves"}));
    assert_eq!(
        (&seen.one("died")["player"], &seen.one("grave")["count"]),
        (&json!("ada"), &json!(1))
    );
    let repeated = server.http(&format!("{POST}?since=0"), &[VIEWER], "").expect(200, "died");
    let view = server.http("GET /console/worlds/main", &[VIEWER], "").expect(200, "ada");
    assert!(!format!("{seen:?} {repeated:?} {view:?}").contains("secret_map"));

    let before = game.ok(json!({"op": "hello"})).reply;
    for command in [
        join("eve"),
        json!({"op": "spawn", "player": "ada"}),
        json!({"op": "tick"}),
        json!({"op": "hello", "at": 60_000}),
        json!({"op": "hello", "can": ["kill"]}),
        json!({"op": "mods", "key": "k"}),
        json!({"op": "reload", "mod": "any"}),
        json!({"op": "player", "player": "ada"}),
        json!({"op": "players"}),
        json!({"op": "locks"}),
        json!({"op": "open", "player": "ada", "grave": "gravestone_1"}),
    ] {
        assert_eq!(server.http(POST, &[VIEWER], command.to_string()).lines()[0]["error"], "denied");
        assert_eq!(viewer.send(command).reply["error"], "denied");
    }
    assert_eq!(game.ok(json!({"op": "hello"})).reply, before);
    server.http("GET /metrics", &[VIEWER], "").expect(200, "bardo_deaths_total");
}

#[test]
fn viewers_cannot_crowd_out_the_game() {
    let server = guarded("--max-connections 8");
    let _viewers = [(); 2].map(|()| server.try_link("main", &[VIEWER]).unwrap());
    assert_eq!(server.try_link("main", &[VIEWER]).err(), Some(503));
    server.try_link("main", &[GAME]).unwrap().ok(join("ada"));
}

#[test]
fn a_page_from_another_origin_gets_nowhere() {
    let files = folder(&[]);
    let (open, guarded) = (Server::start(files.path(), ""), guarded(""));
    for server in [&open, &guarded] {
        for foreign in [
            ("Origin", "http://example.com"),
            ("Origin", "http://127.0.0.1:1"),
            ("Origin", "null"),
            ("Sec-Fetch-Site", "cross-site"),
        ] {
            assert_eq!(server.try_link("main", &[GAME, foreign]).err(), Some(403));
            let refused = server.http(POST, &[GAME, foreign], join("eve").to_string());
            assert!(!refused.expect(403, "another origin").head.contains("access-control"));
        }
        let own = format!("http://{}", server.address);
        let mut link = server.try_link("main", &[GAME, ("Origin", &own)]).unwrap();
        assert_eq!(link.ok(json!({"op": "players"})).reply["players"], json!([]));
    }
    // A page whose name has been pointed at loopback.
    let rebound = [("Host", "example.com"), ("Origin", "http://example.com")];
    open.http(POST, &rebound, join("eve").to_string()).expect(403, "localhost");
    open.http("GET /v1/worlds", &[("Host", "localhost:1")], "").expect(200, "main");
}

#[test]
fn an_unsafe_or_mistaken_start_is_refused() {
    let files = folder(&[
        ("short.txt", "hunter2\n"),
        ("good.txt", "a-token-that-is-long-enough"),
        ("odd/a world.toml", ""),
        ("broken/w.TOML", "prest = 'rpg'"),
    ]);
    let taken = Server::start(files.path(), "");
    assert!(taken.address.starts_with("127.0.0.1:"));
    for (args, words) in [
        ("--listen 0.0.0.0:0", "needs a token"),
        ("--listen 0 --token-file short.txt", "16 to 1024"),
        ("--listen 0 --token-file absent.txt", "absent.txt"),
        ("--listen 0 --viewer-token-file good.txt", "needs a game's token"),
        ("--listen 0 --token-file good.txt --viewer-token-file good.txt", "make another"),
        ("--listen 0 --admin-token-file good.txt", "needs a game's token"),
        ("--listen 0 --token-file good.txt --admin-token-file good.txt", "make another"),
        ("--listen 99999", "use a port"),
        (&format!("--listen {}", taken.address), "cannot listen"),
        ("--listen 0 --worlds odd", "rename the file"),
        ("--listen 0 --worlds broken", "did you mean `preset`"),
        ("--listen 0 --worlds .", "has no worlds"),
        ("--listen 0 --stdio", "cannot be used with"),
        ("--stdio --token-file good.txt", "cannot be used with"),
    ] {
        let run = Run::of(&mut Server::command(files.path(), args)).expect(2, &[words]);
        assert!(!run.stderr.contains("hunter2"));
    }
}
