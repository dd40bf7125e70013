//! Between the worlds of one server.

use std::{path::Path, sync::atomic::Ordering::SeqCst};

use bardo_tests::{
    Run, Served, bardo,
    network::{Server, eventually, folder},
};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{
    about,
    crowd::{self, Crowd},
    give, gold, keyed,
    relay::Relay,
    send,
};

fn two_worlds() -> TempDir {
    folder(&[("worlds/lobby.toml", "preset = 'rpg'"), ("worlds/arena.toml", "")])
}

fn replies(server: &Server, world: &str, commands: &[Value]) -> Vec<Value> {
    let mut lines = server.post(world, "", commands).lines();
    lines.retain(|line| line.get("reply").is_some());
    lines
}

/// On a loaded machine, the first reply may be `in-transit`.
#[track_caller]
pub fn final_reply(server: &Server, world: &str, command: Value) -> Value {
    let mut reply = Value::Null;
    eventually("a final reply", || {
        reply = replies(server, world, std::slice::from_ref(&command)).remove(0);
        !["in-transit", "busy", "storage-failed"].iter().any(|word| reply["error"] == *word)
    });
    reply
}

#[test]
fn the_reply_comes_once_the_player_can_join() {
    for flags in ["", "--data data", "--clock manual"] {
        let files = two_worlds();
        let server = Server::start(files.path(), &format!("--worlds worlds {flags}"));
        replies(&server, "lobby", &[about("join", "ada"), give("ada", "gold", 7)]);
        for (trip, (from, to)) in
            [("lobby", "arena"), ("arena", "lobby")].repeat(2).into_iter().enumerate()
        {
            let command = keyed(send("ada", to), &trip.to_string());
            let reply = final_reply(&server, from, command.clone());
            assert_eq!(reply, json!({"reply": null, "ok": true, "to": to}));
            let joined = server.link(to).ok(about("join", "ada"));
            assert_eq!(joined.one("items-changed")["inventory"], gold(7));
            assert_eq!(replies(&server, from, &[command])[0], reply);
            assert_eq!(replies(&server, from, &[about("player", "ada")])[0]["ok"], false);
        }
    }
}

#[test]
fn a_request_keeps_its_order_and_bad_sends_are_refused() {
    let files = two_worlds();
    let server = Server::start(files.path(), "--worlds worlds");
    let mut commands = [
        about("join", "ada"),
        send("ada", "lobby"),
        send("ada", ""),
        json!({"op": "courier", "errand": {"greet": {"origin": "x"}}}),
        keyed(send("ada", "../arena?"), "k"),
        json!({"op": "tick"}),
    ];
    (0..).zip(&mut commands).for_each(|(id, command)| command["id"] = json!(id));
    let all = replies(&server, "lobby", &commands);
    assert!(all.iter().map(|reply| reply["reply"].as_u64().unwrap()).eq(0..6));
    let errors: Vec<_> = all[1..4].iter().map(|reply| &reply["error"]).collect();
    assert_eq!(errors, ["invalid-command", "invalid-command", "denied"]);
    assert_eq!(final_reply(&server, "lobby", commands[4].clone())["error"], "unknown-world");
    assert_eq!(replies(&server, "lobby", &[about("player", "ada")])[0]["online"], true);

    let mut alone = Served::start(&["--clock", "manual"]);
    alone.send(about("join", "ada")).ok();
    assert_eq!(alone.send(send("ada", "arena")).reply["error"], "unknown-world");
    assert_eq!(alone.send(commands[3].clone()).reply["error"], "denied");
    alone.send(about("leave", "ada")).ok();
}

#[test]
fn a_recording_of_a_send_replays() {
    let files = folder(&[]);
    let mut server = Server::start(files.path(), "--record match");
    replies(&server, "main", &[about("join", "ada"), give("ada", "gold", 7)]);
    final_reply(&server, "main", keyed(send("ada", "arena"), "k"));
    server.signal("TERM");
    assert!(server.child.wait().unwrap().success());
    Run::of(bardo().arg("replay").arg(files.path().join("match"))).expect(0, &["identical"]);
}

fn start(files: &Path, door: &Relay) -> Option<Server> {
    let server = Server::start(files, "--worlds worlds --data data");
    door.lead_to(server.address.parse().ok());
    Some(server)
}

#[test]
fn nobody_is_doubled_or_lost_through_kills() {
    let (files, door) = (crowd::worlds(), Relay::new());
    let (crowd, mut server) = (Crowd::new(vec![door.address]), start(files.path(), &door));
    let kill = |server: &mut Option<Server>| {
        door.lead_to(None);
        *server = None;
        *server = start(files.path(), &door);
    };
    let kills = std::env::var("BARDO_KILLS").map_or(12, |text| text.parse().unwrap());
    let trouble = |server: &mut Option<Server>| {
        door.lose_one_reply_in(20);
        for _ in 0..kills {
            let due = crowd.transfers.load(SeqCst) + 20;
            eventually("transfers", || {
                crowd.transfers.load(SeqCst) >= due || crowd.breach().is_some()
            });
            kill(server);
        }
    };
    crowd.play_through(6, &mut server, trouble, kill).unwrap();
    println!("{:?} transfers through {kills} kills", crowd.transfers);
    let audit = Run::of(bardo().arg("audit").arg(files.path().join("data/w0.db")));
    assert!(!audit.expect(0, &["balances", "sent", "received"]).stdout.contains("unaccounted"));
}
