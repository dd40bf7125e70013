//! A game that loses its link, or its host, misses nothing and doubles nothing.

use std::thread;

use bardo_tests::network::{Server, eventually, folder};
use serde_json::json;

use super::{TROUBLE, join, seqs};

#[test]
fn a_grant_made_while_the_link_was_down_comes_once() {
    for restarts in [false, true] {
        let files = folder(&[]);
        let start = || Server::start(files.path(), "--preset rpg --clock manual --db world.db");
        let mut server = start();
        let mut link = server.link("main");
        link.ok(join("ada"));
        let death = json!({"op": "death", "player": "ada", "life": 1, "key": "death-1"});
        let first_reply = link.ok(death.clone()).reply;
        let before = link.ok(json!({"op": "hello"})).reply;
        drop(link);
        server.post("main", "", &[json!({"op": "tick", "at": 10_000})]).expect(200, "spawned");
        if restarts {
            drop(server);
            server = start();
        }

        let mut link = server.link("main");
        let resumed = link.ok(json!({"op": "hello", "since": before["seq"]}));
        assert_eq!(resumed.one("spawned")["life"], 2);
        assert_eq!(
            (&resumed.reply["world"], &resumed.reply["resync"]),
            (&before["world"], &json!(false))
        );
        let over_http = server.post("main", &format!("?since={}", before["seq"]), &[]).lines();
        assert_eq!(over_http[..over_http.len() - 1], resumed.events);
        let retried = link.ok(death);
        assert_eq!((retried.reply, retried.events), (first_reply, vec![]));
    }
}

#[test]
fn resuming_amid_traffic_gives_every_event_once_and_in_order() {
    const JOINS: u64 = 600;
    let files = folder(&[]);
    let server = Server::start(files.path(), "--db world.db");
    let (mut by_socket, mut by_http) = (Vec::new(), Vec::new());
    thread::scope(|scope| {
        scope.spawn(|| {
            let mut game = server.link("main");
            (0..JOINS).for_each(|n| drop(game.ok(join(&format!("p{n}")))));
        });
        scope.spawn(|| {
            while by_http.last() != Some(&JOINS) {
                let query = format!("?since={}&wait_ms=60000", by_http.last().unwrap_or(&0));
                by_http.extend(seqs(&server.post("main", &query, &[]).lines()));
            }
        });
        while by_socket.last() != Some(&JOINS) {
            let mut link = server.link("main");
            link.write(json!({"op": "hello", "since": by_socket.last().unwrap_or(&0)}));
            let wanted = (by_socket.len() + 20).min(JOINS as usize);
            while by_socket.len() < wanted {
                by_socket.extend(seqs(&[link.line().unwrap()]));
            }
        }
    });
    assert_eq!(by_socket, Vec::from_iter(1..=JOINS));
    assert_eq!(by_http, by_socket);
}

#[test]
fn a_game_that_is_too_far_behind_is_told_to_resync() {
    let files = folder(&[("world.toml", "[limits]\nevents = 2")]);
    let server = Server::start(files.path(), "--config world.toml");
    server.post("main", "", &["a", "b", "c"].map(join));
    for since in [0, 99] {
        let lines = server.post("main", &format!("?since={since}"), &[]).lines();
        assert_eq!(
            (lines.len(), &lines[0]["resync"], &lines[0]["seq"]),
            (1, &json!(true), &json!(3))
        );
    }
    assert_eq!(server.post("main", "?since=3&wait_ms=30", &[]).lines()[0]["resync"], false);
}

#[test]
fn a_slow_reader_is_dropped_and_can_resume() {
    let files =
        folder(&[("trouble.lua", TROUBLE), ("world.toml", "[mod_limits]\ntimeout_ms = 600000")]);
    let args = "trouble.lua --config world.toml --max-backlog-bytes 200000";
    let server = Server::start(files.path(), args);
    let (mut slow, mut game) = (server.link("main"), server.link("main"));
    slow.ok(json!({"op": "hello"}));
    let mut last_seq = 0;
    // The kernel's buffers fill first.
    eventually("the drop", || {
        for _ in 0..10 {
            let flooded = game.ok(json!({"op": "event", "name": "flood", "data": 2}));
            last_seq = flooded.all("emitted")[1]["seq"].as_u64().unwrap();
        }
        server.log().contains("reads too slowly")
    });
    assert_eq!(server.metric("bardo_dropped_readers_total"), 1.0);

    let mut heard = seqs(&Vec::from_iter(std::iter::from_fn(|| slow.line())));
    assert!(heard.last() < Some(&last_seq));
    let since = heard.last().copied().unwrap_or(0);
    heard.extend(seqs(&server.link("main").ok(json!({"op": "hello", "since": since})).events));
    assert_eq!(heard, Vec::from_iter(1..=last_seq));
}

#[test]
fn one_large_step_drops_no_link_and_a_cut_response_can_go_on() {
    let config = "[mod_limits]\nfuel = 100000000\ntimeout_ms = 600000";
    let files = folder(&[("trouble.lua", TROUBLE), ("world.toml", config)]);
    let args = "trouble.lua --config world.toml --max-backlog-bytes 10000";
    let server = Server::start(files.path(), args);
    let flood = |key| json!({"op": "event", "name": "flood", "data": 4, "key": key});
    assert_eq!(seqs(&server.link("main").ok(flood("a")).events), [1, 2, 3, 4]);

    let cut = server.post("main", "?since=4", &[flood("b")]).expect(200, "cut short").lines();
    assert_eq!(seqs(&cut), [5]);
    let rest = server.post("main", "?since=5", &[flood("b")]).lines();
    assert_eq!((seqs(&rest), &rest.last().unwrap()["ok"]), (vec![6, 7, 8], &json!(true)));
}

#[test]
fn a_link_holds_one_page_of_what_hello_repeats_and_still_gets_it_all() {
    const EVENTS: u64 = 300;
    let config = "[mod_limits]\ntimeout_ms = 600000";
    let files = folder(&[("trouble.lua", TROUBLE), ("world.toml", config)]);
    let args = "trouble.lua --config world.toml --clock manual --max-backlog-bytes 300000";
    let server = Server::start(files.path(), args);
    let mut game = server.link("main");
    for n in 1..=EVENTS {
        game.ok(json!({"op": "event", "name": "flood", "data": 1, "at": n * 1000})).one("emitted");
    }
    let commands = r#"bardo_commands_total{world="main"}"#;
    let before = server.footprint().resident_kib;
    let mut links: Vec<_> = (0..20).map(|_| server.link("main")).collect();
    links.iter_mut().for_each(|link| link.write(json!({"op": "hello", "since": 0})));
    eventually("every hello", || server.metric(commands) == (EVENTS + 20) as f64);
    let each_kib = server.footprint().resident_kib.saturating_sub(before) / 20;
    assert!(each_kib < 2000, "{each_kib} KiB for each link, of a history of 18 MB");

    game.ok(join("ada"));
    assert_eq!(seqs(&links[0].output().ok().events), Vec::from_iter(1..=EVENTS));
    assert_eq!(links[0].line().unwrap()["seq"], EVENTS + 1);

    // Their pages leave the others less room than a link that repeats nothing has.
    for n in 1..=4 {
        game.ok(json!({"op": "event", "name": "flood", "data": 1, "at": (EVENTS + n) * 1000}));
    }
    eventually("the drops", || server.metric("bardo_dropped_readers_total") >= 19.0);
}

#[test]
fn a_repeat_that_the_history_overtakes_ends_without_a_gap() {
    let config = "[mod_limits]\ntimeout_ms = 600000\n[limits]\nevents = 300";
    let files = folder(&[("trouble.lua", TROUBLE), ("world.toml", config)]);
    let server = Server::start(files.path(), "trouble.lua --config world.toml --clock manual");
    let mut game = server.link("main");
    for n in 1..=300 {
        game.ok(json!({"op": "event", "name": "flood", "data": 1, "at": n * 1000})).one("emitted");
    }
    let mut late = server.link("main");
    late.write(json!({"op": "hello", "since": 0}));
    assert_eq!(late.line().unwrap()["seq"], 1);
    (0..300).for_each(|n| drop(game.ok(join(&format!("p{n}")))));

    let heard = seqs(&Vec::from_iter(std::iter::from_fn(|| late.line())));
    let last = *heard.last().unwrap();
    assert!(last < 300 && heard == Vec::from_iter(2..=last), "{heard:?}");
    assert_eq!(late.close_code, Some(1013));
    assert_eq!(server.link("main").ok(json!({"op": "hello", "since": last})).reply["resync"], true);
}
