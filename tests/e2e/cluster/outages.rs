//! The database goes away, and a world cannot be opened.

use bardo_tests::{
    network::{eventually, folder},
    postgres::Postgres,
};
use serde_json::json;

use super::{LONG_LEASE, RPG, SHORT_LEASE, coin, get, gold, insist, join, node, put, status};

#[test]
fn while_the_database_is_away_nothing_is_acknowledged_and_then_all_recovers() {
    let (database, files) = (Postgres::start(), folder(&[]));
    let nodes =
        [(); 2].map(|()| node(&database, files.path(), &format!("--preset rpg {SHORT_LEASE}")));
    join(&nodes[0], "main");
    insist(&nodes[1], "main", coin("before"));
    database.crash();
    for server in &nodes {
        let refused = server.post("main", "", &[coin("during")]).lines().pop().unwrap();
        assert!(["busy", "storage-failed"].contains(&refused["error"].as_str().unwrap()));
        eventually("the alarm", || server.http("GET /readyz", &[], "").status == 503);
        server.http("GET /healthz", &[], "").expect(503, "storage-failed");
        server.http("GET /livez", &[], "").expect(200, "ok");
        assert_eq!(server.metric("bardo_node_up"), 0.0);
        assert_eq!(status(server, "main"), "storage-failed");
        put(server, "new", RPG).expect(503, "busy");
        // It cannot know that there is no such world.
        server.post("new", "", &[coin("x")]).expect(503, "busy");
    }
    database.restart();
    for server in &nodes {
        insist(server, "main", coin("during"));
        eventually("health", || {
            ["GET /healthz", "GET /readyz"].map(|it| server.http(it, &[], "").status) == [200; 2]
        });
        assert_eq!(gold(server, "main"), 2);
    }
}

#[test]
fn a_short_outage_moves_no_world_and_closes_no_link() {
    let database = Postgres::start();
    let server = node(&database, folder(&[]).path(), &format!("--preset rpg {LONG_LEASE}"));
    join(&server, "main");
    let mut link = server.link("main");
    database.crash();
    link.write(coin("during"));
    eventually("the alarm", || server.http("GET /healthz", &[], "").status == 503);
    database.restart();
    link.output();
    eventually("a write", || link.send(coin("during")).reply["ok"] == true);
    assert_eq!(gold(&server, "main"), 1);
}

#[test]
fn a_world_that_cannot_be_opened_says_why_stays_put_and_harms_no_other() {
    let (database, files) = (Postgres::start(), folder(&[]));
    let nodes = [(); 2].map(|()| node(&database, files.path(), LONG_LEASE));
    put(&nodes[0], "sick", RPG).expect(201, "created");
    join(&nodes[0], "sick");
    nodes[0].http("POST /v1/worlds/sick/close", &[], "").expect(200, "closed");
    let of_sick = "world = (SELECT id FROM bardo.worlds WHERE name = 'sick')";
    database.sql(&format!("UPDATE bardo.rows SET value = 'x' || value WHERE {of_sick}"));
    nodes[0].http("POST /v1/worlds/sick/open", &[], "").expect(422, "cannot be opened");

    let owner = get(&nodes[0], "/v1/worlds/sick", &[])["owner"].take();
    let log = || nodes[0].log() + &nodes[1].log();
    eventually("more tries", || log().matches("cannot be opened; will try again").count() >= 3);
    for server in &nodes {
        let listed = get(server, "/v1/worlds/sick", &[]);
        assert_eq!((&listed["status"], &listed["owner"]), (&json!("failed"), &owner));
        let refused = server.post("sick", "", &[coin("x")]).expect(503, "cannot be opened").lines();
        assert!(refused[0]["message"].as_str().unwrap().contains(listed["why"].as_str().unwrap()));
        assert_eq!(server.metric(r#"bardo_worlds{status="failed"}"#), 1.0);
        server.http("GET /readyz", &[], "").expect(200, "ok");
        join(server, "main");
    }
    let health = nodes.each_ref().map(|server| server.http("GET /healthz", &[], ""));
    assert_eq!(health.iter().filter(|it| it.status == 503).count(), 1);
    assert!(health.iter().all(|it| !it.body.contains("sick")));

    database.sql(&format!("UPDATE bardo.rows SET value = substr(value, 2) WHERE {of_sick}"));
    assert_eq!(gold(&nodes[1], "sick"), 0);
}
