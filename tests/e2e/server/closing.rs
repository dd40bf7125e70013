//! How links end, and how `--stdio` stops.

use std::{io::Write, net::Shutdown};

use bardo_tests::{
    Served,
    network::{Response, Server, folder},
};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;
use tungstenite::{
    Message,
    protocol::{CloseFrame, frame::coding::CloseCode},
};

use super::join;

fn joins() -> String {
    (0..600).map(|n| format!("{}\n", join(&format!("p{n}")))).collect()
}

#[test]
fn a_request_that_is_followed_by_a_half_close_gets_its_replies() {
    let files = folder(&[]);
    let server = Server::start(files.path(), "--db world.db");
    for version in ["1.0", "1.1"] {
        let (mut stream, body, host) = (server.connect(), joins(), &server.address);
        let head = format!("POST /v1/worlds/main/commands HTTP/{version}\r\nHost: {host}\r\n");
        write!(stream, "{head}Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
        stream.shutdown(Shutdown::Write).unwrap();
        let lines = Response::read(&mut stream).lines();
        assert_eq!(lines.iter().filter(|line| line["ok"] == true).count(), 600);
    }
}

#[test]
fn a_websocket_that_half_closes_gets_its_replies_and_a_normal_close() {
    let files = folder(&[]);
    let server = Server::start(files.path(), "--db world.db");
    let mut link = server.link("main");
    link.write(joins());
    link.write(json!({"op": "tick"}));
    link.socket.get_ref().shutdown(Shutdown::Write).unwrap();
    let replies = std::iter::from_fn(|| link.line()).filter(|line| line["ok"] == true).count();
    assert_eq!((replies, link.close_code), (601, Some(1000)));
}

#[test]
fn a_client_that_writes_too_much_before_it_reads_is_told_so() {
    let server = Server::start(folder(&[]).path(), "");
    let mut link = server.link("main");
    link.write(" ".repeat(16 << 20));
    assert_eq!(link.output().reply["error"], "over-limit");
    assert_eq!((link.line(), link.close_code), (None, Some(1009)));
}

#[test]
fn a_close_is_echoed_unless_its_code_is_not_for_the_wire() {
    let server = Server::start(folder(&[]).path(), "");
    for (sent, echoed) in [(1000, 1000), (4321, 4321), (1005, 1002)] {
        let mut link = server.link("main");
        let frame = CloseFrame { code: CloseCode::from(sent), reason: "".into() };
        link.socket.send(Message::Close(Some(frame))).unwrap();
        assert_eq!((link.line(), link.close_code), (None, Some(echoed)));
    }
}

#[test]
fn the_refusal_of_a_websocket_version_names_the_right_one() {
    let server = Server::start(folder(&[]).path(), "");
    let headers = [
        ("Connection", "Upgrade"),
        ("Upgrade", "websocket"),
        ("Sec-WebSocket-Key", "MDEyMzQ1Njc4OWFiY2RlZg=="),
        ("Sec-WebSocket-Version", "8"),
    ];
    let refusal = server.http("GET /v1/worlds/main/ws", &headers, "").expect(400, "Version");
    assert!(refusal.head.contains("sec-websocket-version: 13"), "{refusal:?}");
}

#[test]
fn a_signal_stops_stdio_in_order() {
    for signal in [Signal::TERM, Signal::INT] {
        let files = folder(&[]);
        let database = files.path().join("world.db").display().to_string();
        let mut served = Served::start(&["--db", &database]);
        served.send(join("ada")).ok();
        // A position causes no write, so only a clean stop keeps it.
        served.send(json!({"op": "move", "player": "ada", "position": [7, 8, 9]})).ok();
        let give = json!({"op": "give", "player": "ada", "item": "gold", "quantity": 1});
        served.write(format!("{give}\n").repeat(500));
        served.output().ok();
        kill_process(Pid::from_child(&served.child), signal).unwrap();
        let given = 1 + std::iter::from_fn(|| served.line()).filter(|l| l["ok"] == true).count();
        assert_eq!(served.child.wait().unwrap().code(), Some(0));
        assert!(!files.path().join("world.db-wal").exists());

        let mut again = Served::start(&["--db", &database]);
        let ada = again.send(json!({"op": "player", "player": "ada"})).reply;
        assert_eq!(ada["inventory"], json!([{"item": "gold", "quantity": given}]));
        assert_eq!(ada["position"], json!([7.0, 8.0, 9.0]));
    }
}
