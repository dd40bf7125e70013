//! `bardo serve --listen`, over real sockets.

mod access;
mod bad_input;
mod closing;
mod operations;
mod progress;
mod resuming;
mod tls;
mod world_tokens;

use bardo_tests::{
    Served,
    guests::FOUR_LINES,
    network::{Server, folder},
};
use serde_json::{Value, json};

/// A script's `flood` event emits `data` messages of 60 kB. Its `spin` event never returns.
const TROUBLE: &str = r#"function game_event(name, _, data)
  if name == "flood" then for _ = 1, data do bardo.emit("noise", ("x"):rep(60000)) end end
  while name == "spin" do end
end"#;

fn join(player: &str) -> Value {
    json!({"op": "join", "player": player})
}

fn seqs(lines: &[Value]) -> Vec<u64> {
    let events = lines.iter().filter(|line| line.get("event").is_some());
    events.map(|event| event["seq"].as_u64().unwrap()).collect()
}

#[test]
fn stdio_websocket_and_http_say_the_same() {
    let files = folder(&[("slow.lua", FOUR_LINES)]);
    let commands = [
        json!({"op": "hello", "id": "first"}),
        join("ada"),
        json!({"op": "give", "player": "ada", "item": "gold", "quantity": 9}),
        json!({"op": "death", "player": "ada", "at": 500, "position": [4, 0, 4], "key": "k"}),
        json!({"op": "death", "player": "ada", "at": 500, "position": [4, 0, 4], "key": "k"}),
        json!({"op": "respwan", "id": 6}),
        json!({"op": "reload", "mod": "slow"}),
        json!({"op": "tick", "at": 20_000}),
        json!({"op": "ledger"}),
    ];
    let flat = |output: bardo_tests::Output| output.events.into_iter().chain([output.reply]);
    let script = files.path().join("slow.lua").display().to_string();
    let mut stdio = Served::start(&[&script, "--clock", "manual", "--preset", "rpg"]);
    let expected: Vec<_> = commands.iter().flat_map(|c| flat(stdio.send(c.clone()))).collect();
    assert!(expected.iter().any(|line| line["event"] == "spawned" && line["at"] == 10_500));

    let start = || Server::start(files.path(), "slow.lua --clock manual --preset rpg");
    assert_eq!(start().post("main", "", &commands).lines(), expected);
    let server = start();
    let mut link = server.link("main");
    link.write(commands.iter().map(|command| format!("{command}\r\n")).collect::<String>());
    assert_eq!(commands.iter().flat_map(|_| flat(link.output())).collect::<Vec<_>>(), expected);
}

#[test]
fn events_reach_every_link_and_a_reply_only_its_own() {
    let files = folder(&[("quick.toml", "preset = 'rpg'\n[respawn]\ndelay_ms = 50")]);
    let server = Server::start(files.path(), "--config quick.toml");
    let (mut first, mut second) = (server.link("main"), server.link("main"));
    second.ok(json!({"op": "hello"}));
    let died = first.kill("ada").one("died").clone();
    // The real clock grants the respawn with no command.
    assert_eq!(first.line().unwrap()["cause"], "respawn");
    let heard = second.ok(json!({"op": "tick", "id": "mine"}));
    assert_eq!((heard.one("died"), &heard.reply["reply"]), (&died, &json!("mine")));
    assert_eq!(heard.all("spawned").len(), 3);
}

#[test]
fn each_world_has_its_own_config_mods_and_database() {
    let files = folder(&[
        ("slow.lua", FOUR_LINES),
        ("worlds/plain.toml", "\u{feff}[respawn]\r\ndelay_ms = 700\r\n"),
        ("worlds/slow.toml", "[[mods]]\nname = 'slow'\npath = '../slow.lua'"),
        ("worlds/notes.txt", "not a world"),
    ]);
    let server = Server::start(files.path(), "--worlds worlds --data data --clock manual");
    let listed = json!([{"name": "plain", "status": "ok"}, {"name": "slow", "status": "ok"}]);
    assert_eq!(server.http("GET /v1/worlds", &[], "").lines()[0]["worlds"], listed);
    for (world, wait_ms) in [("plain", 700), ("slow", 10_000)] {
        let mut link = server.link(world);
        assert_eq!(link.ok(json!({"op": "players"})).reply["players"], json!([]));
        link.kill("ada");
        assert_eq!(link.ok(json!({"op": "respawn", "player": "ada"})).reply["wait_ms"], wait_ms);
        assert!(files.path().join(format!("data/{world}.db")).is_file());
    }
}

#[test]
fn stuck_worlds_stall_no_other() {
    let stuck = "[mod_limits]\nfuel = 1000000000000\ntimeout_ms = 600000";
    let names = ["worlds/a.toml", "worlds/b.toml", "worlds/free.toml"];
    let files =
        folder(&[("trouble.lua", TROUBLE), (names[0], stuck), (names[1], stuck), (names[2], "")]);
    // With one async thread, guest code on it would stop everything.
    let mut command =
        Server::command(files.path(), "trouble.lua --worlds worlds --listen 0 --stall-ms 600000");
    let server = Server::spawn(command.env("TOKIO_WORKER_THREADS", "1"));
    let mut links = [server.link("a"), server.link("b")];
    for link in &mut links {
        link.write(json!({"op": "event", "name": "spin"}));
    }
    let mut free = server.link("free");
    (0..20).for_each(|_| assert_eq!(free.kill("ada").reply["committed"], true));
    server.http("GET /healthz", &[], "").expect(200, "ok");
    assert_eq!(server.metric(r#"bardo_deaths_total{world="free"}"#), 20.0);
    assert_eq!(server.metric(r#"bardo_commands_total{world="a"}"#), 0.0);
}

#[test]
fn a_world_that_burns_fuel_runs_behind_the_others_and_still_serves() {
    let config = "[mod_limits]\nfuel = 300000000\ntimeout_ms = 600000";
    let files = folder(&[("trouble.lua", TROUBLE), ("world.toml", config)]);
    let server = Server::start(files.path(), "trouble.lua --config world.toml");
    let (mut link, gauge) = (server.link("main"), r#"bardo_world_deprioritised{world="main"}"#);
    assert_eq!(server.metric(gauge), 0.0);
    let spun = link.ok(json!({"op": "event", "name": "spin"}));
    assert_eq!(spun.one("mod-fault")["reason"], "out-of-fuel");
    assert_eq!(link.kill("ada").reply["committed"], true);
    assert!(server.log().contains("lower priority"));
    let threads = std::fs::read_dir(format!("/proc/{}/task", server.child.id())).unwrap();
    let stats =
        threads.filter_map(|thread| std::fs::read_to_string(thread.ok()?.path().join("stat")).ok());
    // The 41st field is the policy, and 5 is SCHED_IDLE. The world is forgiven after a while.
    let idle = stats.filter(|stat| stat.split(' ').nth(40) == Some("5")).count();
    assert!(idle == 1 || server.metric(gauge) == 0.0, "{idle} threads are idle");
}

#[test]
fn a_long_pipeline_is_answered_in_order() {
    let files = folder(&[]);
    let server = Server::start(files.path(), "--db world.db");
    let commands: Vec<_> =
        (0..1500).map(|id| json!({"op": "join", "player": format!("p{id}"), "id": id})).collect();
    let lines = server.post("main", "", &commands).lines();
    let replies = lines.iter().filter(|line| line["ok"] == true).map(|line| line["reply"].as_u64());
    assert!(replies.eq((0..1500).map(Some)));
    // So many missed events are streamed.
    assert_eq!(seqs(&server.post("main", "?since=0", &[]).lines()), Vec::from_iter(1..=1500));
}
