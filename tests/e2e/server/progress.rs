//! Health and the metrics show a world that gets nowhere, and answer meanwhile.

use bardo_tests::network::{Response, Server, eventually, folder};
use rusqlite::Connection;
use serde_json::json;

use super::{TROUBLE, join};

const PATIENT_LIMITS: &str = "[mod_limits]\nfuel = 1000000000000\ntimeout_ms = 600000";

fn health(server: &Server) -> Response {
    server.http("GET /healthz", &[], "")
}

#[test]
fn a_world_that_is_stuck_in_a_step_shows_even_when_its_clients_hold_every_connection() {
    let files = folder(&[
        ("trouble.lua", TROUBLE),
        ("worlds/idle.toml", ""),
        ("worlds/jammed.toml", PATIENT_LIMITS),
    ]);
    let args = "trouble.lua --worlds worlds --stall-ms 200 --max-connections 2";
    let server = Server::start(files.path(), args);
    let mut links = [server.link("jammed"), server.link("jammed")];
    links[0].write(json!({"op": "event", "name": "spin"}));
    eventually("the stall", || health(&server).body.contains("stuck in one step"));
    let said = health(&server).expect(503, r#""status":"stalled""#);
    assert!(said.lines()[0]["failing"] == 1 && !said.body.contains("jammed"), "{said:?}");

    let of = |world, name| server.metric(&format!(r#"bardo_world_{name}{{world="{world}"}}"#));
    assert_eq!([of("jammed", "stalled"), of("jammed", "up")], [1.0, 0.0]);
    assert_eq!([of("idle", "stalled"), of("idle", "up"), of("idle", "wait_ms")], [0.0, 1.0, 0.0]);
    assert!(of("jammed", "wait_ms") >= 200.0);
    Response::read(&mut server.connect()).expect(503, "--max-connections");
}

#[test]
fn a_queue_that_does_not_drain_shows_until_it_has() {
    let slow = "function game_event() for _ = 1, 50000 do end end";
    let files = folder(&[("slow.lua", slow), ("world.toml", PATIENT_LIMITS)]);
    let server = Server::start(files.path(), "slow.lua --config world.toml --stall-ms 100");
    let mut links: Vec<_> = (0..8).map(|_| server.link("main")).collect();
    let burst = format!("{}\n", json!({"op": "event", "name": "x"})).repeat(250);
    let mut was_seen = false;
    eventually("the stall", || {
        links.iter_mut().for_each(|link| link.write(&burst));
        for link in &mut links {
            for n in 0..250 {
                link.output().ok();
                was_seen |= n % 25 == 0 && health(&server).body.contains("queue does not drain");
            }
        }
        was_seen
    });
    eventually("the recovery", || health(&server).status == 200);
}

#[test]
fn a_write_that_does_not_end_shows_until_it_has() {
    let files = folder(&[]);
    let server = Server::start(files.path(), "--db world.db --stall-ms 100");
    let (mut link, mut players) = (server.link("main"), 0..);
    let other = Connection::open(files.path().join("world.db")).unwrap();
    // The writer waits only so long for another's lock, so a slow look may miss it.
    eventually("the stall", || {
        other.execute_batch("BEGIN IMMEDIATE").unwrap();
        link.write(join(&format!("p{}", players.next().unwrap())));
        let mut said = String::new();
        eventually("a stall or a failure", || {
            said = server.http("GET /v1/worlds", &[], "").body;
            said.contains("does not end") || said.contains("storage-failed")
        });
        other.execute_batch("ROLLBACK").unwrap();
        link.output();
        eventually("the recovery", || health(&server).status == 200);
        said.contains(r#""status":"stalled""#)
    });
}
