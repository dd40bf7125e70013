//! A real server on loopback, under damaged requests and on a damaged folder of worlds.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
    process::Stdio,
};

use bardo_server::{Reach, Rights};
use bardo_tests::{
    Run, bardo,
    network::{Server, folder},
};
use rand::{RngExt, seq::IndexedRandom};

use super::{
    credentials::{SECRET, world_token},
    damage::{accepts_some, damage},
};

const CONFIG: &str = "preset = 'rpg'\nseed = 1\n[limits]\nevents = 100\n";

/// A method and a path, and a body.
const REQUESTS: [(&str, &str); 11] = [
    ("PUT /v1/worlds/w1", CONFIG),
    ("POST /v1/worlds/w1/commands?since=0", r#"{"op": "join", "player": "a", "key": "k1"}"#),
    ("POST /v1/worlds/w1/commands", r#"{"op": "send-player", "player": "a", "to": "main"}"#),
    ("POST /nodes/worlds/w1", r#"{"op": "courier", "errand": {"greet": {"origin": "w2/1"}}}"#),
    ("POST /v1/worlds/w1/close", ""),
    ("POST /v1/worlds/w1/open", ""),
    ("DELETE /v1/worlds/w%31", ""),
    ("GET /v1/worlds/w1", ""),
    ("GET /v1/worlds", ""),
    ("GET /v1/nodes", ""),
    ("GET /metrics", ""),
];

#[test]
fn requests() {
    let folder = folder(&[("token", SECRET)]);
    let server = Server::start(folder.path(), "--token-file token");
    let reach = || Reach { worlds: vec!["w1*".into()], send_to: vec!["main".into()] };
    let [game, viewer] = [Rights::Game, Rights::Viewer].map(|it| world_token(it, reach()));
    accepts_some("requests", 400, |rng| {
        let (route, body) = *REQUESTS.choose(rng).unwrap();
        let token = *[SECRET, SECRET, &game, &viewer].choose(rng).unwrap();
        let headers = format!("Authorization: Bearer {token}\r\nHost: a:1\r\nOrigin: http://a:1");
        let mut parts = [route, &headers, body].map(Vec::from);
        // Some go whole, so that there is a world for the others to meet.
        if let Some(part) = parts.get_mut(rng.random_range(0..4)) {
            *part = damage(part, rng);
        }
        let [route, headers, body] = &parts;
        let start = format!(" HTTP/1.0\r\nContent-Length: {}\r\n", body.len());
        let (mut stream, mut response) = (server.connect(), Vec::new());
        // A refusal may come, and the socket close, before all is written or read.
        let _ = stream.write_all(&[route, start.as_bytes(), headers, b"\r\n\r\n", body].concat());
        let _ = stream.read_to_end(&mut response);
        let response = String::from_utf8_lossy(&response);
        let status = response.get(9..12);
        assert!(status != Some("500") && !response.contains("\"internal\""), "{response}");
        assert!(!server.log().contains("panicked"), "{}", server.log());
        status == Some("200")
    });
    server.http("GET /livez", &[], "").expect(200, "");
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

#[test]
fn notes_of_worlds_in_a_data_folder() {
    let folder = folder(&[]);
    Server::start(folder.path(), "--data data")
        .http("PUT /v1/worlds/w1", &[], CONFIG)
        .expect(201, "");
    let mut notes = files_in(folder.path());
    notes.retain(|path| path.extension().is_some_and(|it| it == "json"));
    let [note] = &notes[..] else { panic!("{notes:?}") };
    let good = fs::read(note).unwrap();
    accepts_some("notes of worlds", 12, |rng| {
        fs::write(note, damage(&good, rng)).unwrap();
        let mut command = Server::command(folder.path(), "--data data --listen 0");
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let listens = BufReader::new(child.stdout.as_mut().unwrap()).lines().next().is_some();
        if listens {
            child.kill().unwrap();
        }
        let output = child.wait_with_output().unwrap();
        let log = String::from_utf8_lossy(&output.stderr);
        assert!((listens || output.status.code() == Some(2)) && !log.contains("panicked"), "{log}");
        listens
    });
}

/// It only installs, so no Luanti ever runs under these.
#[test]
fn luanti_settings() {
    let good = "port = 30001\nsecure.http_mods = a, b\nnoise = {\n  scale = 2\n}\n\
                motd = \"\"\"\nport = 1\n\"\"\"\n# enable_damage = 0\n";
    let folder = folder(&[]);
    accepts_some("Luanti's settings", 20, |rng| {
        fs::write(folder.path().join("own.conf"), damage(good.as_bytes(), rng)).unwrap();
        let args = ["luanti", "--install-only", "--world", "w", "--luanti-config", "own.conf"];
        let run = Run::of(bardo().args(args).current_dir(&folder));
        assert!(matches!(run.code, 0 | 2) && !run.stderr.contains("panicked"), "{run:?}");
        run.code == 0
    });
}
