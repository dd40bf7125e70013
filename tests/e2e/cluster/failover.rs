//! A world changes hands: after a kill, after a pause, on an orderly stop, and for a node that joins.

use std::{
    io::Write,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
};

use bardo_tests::{
    network::{Response, Server, eventually, folder},
    postgres::Postgres,
};
use serde_json::{Value, json};

use super::{LONG_LEASE, RPG, SHORT_LEASE, coin, get, gold, insist, join, node, owned, put, seqs};

/// The owner of `main`, and another node.
fn pair(database: &Postgres, lease: &str) -> (Server, Server) {
    let start = || node(database, folder(&[]).path(), &format!("--preset rpg {lease}"));
    let (first, second) = (start(), start());
    join(&second, "main");
    if owned(&first, &[]) == ["main"] { (first, second) } else { (second, first) }
}

#[test]
fn a_killed_nodes_world_goes_on_with_its_retry_keys_and_its_events() {
    let database = Postgres::start();
    let (mut owner, other) = pair(&database, SHORT_LEASE);
    let mut link = other.link("main");
    let hello = link.ok(json!({"op": "hello"})).reply;
    let first = link.ok(coin("a"));
    let unheard = insist(&owner, "main", coin("b"));
    owner.child.kill().unwrap();
    while link.line().is_some() {}
    assert_eq!(link.close_code, Some(1001));

    assert_eq!(insist(&other, "main", coin("a")), [first.reply]);
    assert_eq!((gold(&other, "main"), owned(&other, &[])), (2, vec!["main".to_owned()]));
    let resumed = other.link("main").ok(json!({"op": "hello", "since": seqs(&first.events).pop()}));
    assert_eq!(resumed.events, unheard[..unheard.len() - 1]);
    assert_eq!(resumed.reply["world"], hello["world"]);
    assert_ne!(resumed.reply["resync"], true);
    assert_eq!(other.metric("bardo_nodes"), 1.0);
}

#[test]
fn a_paused_node_is_replaced_then_answers_nothing_stale_and_goes_on() {
    let database = Postgres::start();
    let (owner, other) = pair(&database, SHORT_LEASE);
    let (mut direct, mut proxied) = (owner.link("main"), other.link("main"));
    let mut heard = seqs(&direct.ok(coin("a")).events);
    proxied.ok(json!({"op": "hello"}));
    owner.signal("STOP");
    // These wait in the sockets of a node that will wake as the owner of nothing.
    direct.write(json!({"op": "player", "player": "ada"}));
    direct.write(coin("late"));
    let (mut request, body) = (owner.connect(), r#"{"op": "player", "player": "ada"}"#);
    let head = format!("POST /v1/worlds/main/commands HTTP/1.0\r\nContent-Length: {}", body.len());
    write!(request, "{head}\r\n\r\n{body}").unwrap();

    insist(&other, "main", coin("b"));
    while proxied.line().is_some() {}
    assert_eq!(proxied.close_code, Some(1001));
    owner.signal("CONT");
    let lines = Vec::from_iter(std::iter::from_fn(|| direct.line()));
    assert!(lines.iter().all(|line| line["ok"] != true), "{lines:#?}");
    let read = Response::read(&mut request).lines().pop().unwrap();
    assert!(read["ok"] == false || read["inventory"][0]["quantity"] == 2, "{read}");
    assert_eq!((gold(&owner, "main"), gold(&other, "main")), (2, 2));

    // Its client resumes from the last event that it heard, and misses nothing.
    heard.extend(seqs(&lines));
    let resumed = insist(&owner, "main", json!({"op": "hello", "since": heard.last()}));
    assert!(resumed.len() > 1 && resumed.last().unwrap()["resync"] != true, "{resumed:#?}");
    eventually("a new lease", || other.metric("bardo_nodes") == 2.0);
    drop(other);
    insist(&owner, "main", coin("late"));
    assert_eq!(gold(&owner, "main"), 3);
}

#[test]
fn a_node_that_stops_hands_over_at_once_and_loses_nothing() {
    let database = Postgres::start();
    let (mut owner, other) = pair(&database, LONG_LEASE);
    let (mut direct, mut proxied) = (owner.link("main"), other.link("main"));
    // A position causes no write, so only an orderly stop keeps it.
    direct.ok(json!({"op": "move", "player": "ada", "position": [7, 8, 9]}));
    proxied.ok(json!({"op": "hello"}));
    owner.signal("TERM");
    while direct.line().is_some() {}
    while proxied.line().is_some() {}
    assert_eq!((direct.close_code, proxied.close_code), (Some(1001), Some(1001)));
    drop(direct);
    assert_eq!(owner.child.wait().unwrap().code(), Some(0));

    // One request is enough: it waits for the new owner.
    let ada = other.post("main", "", &[json!({"op": "player", "player": "ada"})]).lines();
    assert_eq!(ada[0]["position"], json!([7.0, 8.0, 9.0]), "{ada:?}");
}

#[test]
fn worlds_spread_to_nodes_that_join_while_a_game_plays() {
    let (database, files) = (Postgres::start(), folder(&[]));
    let start = |name| node(&database, files.path(), &format!("--node-name {name} {LONG_LEASE}"));
    let first = start("one");
    let worlds = ["w1", "w2", "w3", "w4", "w5"];
    for world in worlds {
        put(&first, world, RPG).expect(201, "created");
        join(&first, world);
    }
    let has_spread = AtomicBool::new(false);
    let play = || {
        let mut rounds = 0;
        while rounds == 0 || !has_spread.load(Relaxed) {
            worlds.iter().for_each(|world| drop(insist(&first, world, coin(rounds))));
            rounds += 1;
        }
        rounds
    };
    let spread = || {
        let others = [start("two"), start("three")];
        eventually("two worlds each", || {
            let listed = get(&first, "/v1/worlds", &[]).to_string();
            others.iter().chain([&first]).all(|node| owned(node, &[]).len() == 2)
                && listed.matches(r#""status":"ok""#).count() == 6
        });
        others
    };
    let (rounds, others) = thread::scope(|scope| {
        let (playing, others) = (scope.spawn(play), scope.spawn(spread).join());
        has_spread.store(true, Relaxed);
        (playing.join().unwrap(), others.unwrap())
    });
    for server in others.iter().chain([&first]) {
        assert_eq!(worlds.map(|world| gold(server, world)), [rounds; 5]);
    }

    let nodes: Vec<Value> =
        serde_json::from_value(get(&first, "/v1/nodes", &[])["nodes"].take()).unwrap();
    let url = format!("http://{}", others[0].address);
    let two = nodes.iter().find(|node| node["name"] == "two" && node["url"] == url).unwrap();
    let (id, world) = (&two["id"], &two["worlds"][0]);
    let path = format!("/v1/worlds/{}", world.as_str().unwrap());
    assert_eq!(&get(&first, &path, &[])["owner"], id);
    assert_eq!(first.metric(&format!("bardo_world_owner{{world={world},node={id}}}")), 1.0);
    let series = format!(r#"bardo_node_worlds{{node={id},name="two",url="{url}"}}"#);
    assert_eq!((first.metric(&series), first.metric("bardo_nodes")), (2.0, 3.0));
    assert_eq!(first.metric(r#"bardo_worlds{status="ok"}"#), 6.0);
}
