//! Each bad frame or request gets its error, and other clients notice nothing.

use std::io::Write;

use bardo_tests::network::{Response, Server, eventually, folder};
use serde_json::json;
use tungstenite::Message;

use super::join;

const POST: &str = "POST /v1/worlds/main/commands";

#[test]
fn a_bad_line_gets_a_reply_and_the_link_goes_on() {
    let server = Server::start(folder(&[]).path(), "");
    let mut link = server.link("main");
    for (message, error) in [
        (Message::text("{"), "invalid-json"),
        (Message::text("[".repeat(100_000)), "invalid-json"),
        (Message::binary(vec![0xff, 0xfe]), "invalid-json"),
        (Message::text(r#"{"op": "jion"}"#), "invalid-command"),
        (Message::text(r#"{"op": "tick", "at": 5}"#), "invalid-time"),
        (Message::text(json!({"op": "tick", "id": "x".repeat(2 << 20)}).to_string()), "over-limit"),
        (Message::text("1\n".repeat(10_001)), "over-limit"),
    ] {
        link.socket.send(message).unwrap();
        assert_eq!(link.output().reply["error"], error);
    }
    link.write(format!("\u{feff}{:#}\r\n", join("ada")));
    link.output().ok().one("spawned");
    link.socket.send(Message::binary(join("bo").to_string())).unwrap();
    link.output().ok().one("spawned");
}

#[test]
fn a_bad_frame_closes_only_its_own_link() {
    let server = Server::start(folder(&[]).path(), "");
    let mut bystander = server.link("main");
    let a_terabyte = [0x81, 0xff, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    let (not_utf8, unmasked) = ([0x81, 0x81, 0, 0, 0, 0, 0xff], [0x81, 0x01, b'1']);
    for (frame, error, code) in [
        (&a_terabyte[..], "over-limit", 1009),
        (&not_utf8, "invalid-json", 1007),
        (&unmasked, "invalid-json", 1002),
    ] {
        let mut link = server.link("main");
        link.socket.get_mut().write_all(frame).unwrap();
        assert_eq!(link.output().reply["error"], error);
        assert_eq!((link.line(), link.close_code), (None, Some(code)));
        bystander.ok(json!({"op": "tick"}));
    }
}

#[test]
fn a_bad_request_names_its_mend() {
    let server = Server::start(folder(&[]).path(), "");
    let tick = r#"{"op": "tick"}"#;
    for (request, body, status, words) in [
        ("POST /v1/worlds/mian/commands", tick, 404, "did you mean `main`"),
        ("POST /v1/worlds/..%2F..%2Fetc/commands", tick, 404, "unknown-world"),
        ("POST /v1/worlds/%ff/commands", tick, 404, "unknown-world"),
        ("POST /commands", tick, 404, "/v1/worlds/NAME/commands"),
        ("GET /v1/worlds/main/commands", "", 405, "POST"),
        ("GET /v1/worlds/main/ws", "", 400, "WebSocket client"),
        (POST, "", 400, "the body is empty"),
        (&format!("{POST}?since=-1"), tick, 400, "whole numbers"),
        (&format!("{POST}?sinse=1"), tick, 400, "`since`"),
        (&format!("{POST}?wait_ms=5"), tick, 400, "needs `since`"),
        (POST, "nonsense", 200, "invalid-json"),
        ("POST /console/speed", "4", 403, "bardo dev"),
    ] {
        let refused = server.http(request, &[], body).expect(status, words);
        assert_eq!(refused.lines()[0]["ok"], false);
    }
    server.http(POST, &[], " ".repeat(9 << 20)).expect(413, "4 MiB");
    // Refused by its length, before any of it is sent.
    server.http(POST, &[("Content-Length", "999999999")], "").expect(413, "4 MiB");
    assert_eq!(server.try_link("nowhere", &[]).err(), Some(404));
    let mut garbage = server.connect();
    garbage.write_all(b"\x16\x03\x01 no HTTP\r\n\r\n").unwrap();
    assert_eq!(Response::read(&mut garbage).status, 400);
    server.http(POST, &[], tick).expect(200, r#""ok":true"#);
}

#[test]
fn connections_past_the_limit_are_turned_away_until_one_closes() {
    let server = Server::start(folder(&[]).path(), "--max-connections 2");
    let (mut first, second) = (server.link("main"), server.link("main"));
    Response::read(&mut server.connect()).expect(503, "--max-connections");
    first.ok(join("ada"));
    drop(second);
    eventually("a free connection", || server.try_link("main", &[]).is_ok());
}
