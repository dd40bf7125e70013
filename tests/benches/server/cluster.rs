//! Durable deaths a second on PostgreSQL beside SQLite, and the time to fail over.

use std::{
    fs,
    path::Path,
    sync::Barrier,
    thread,
    time::{Duration, Instant},
};

use bardo_tests::{
    network::{Link, Server, eventually},
    postgres::Postgres,
};
use serde_json::json;
use tungstenite::Message;

use crate::load::{GAMEMODE, scratch};

/// Each death leaves a grave.
const CONFIG: &str = "preset = \"rpg\"\ndeath.keep = 0\nrespawn.cooldown_ms = 0";
/// Worlds, and the players who die at once in each.
const LOADS: [(usize, usize); 3] = [(1, 1), (1, 256), (64, 1)];
/// What is added to the URL. SQLite has none.
const STORES: [(&str, Option<&str>); 3] = [
    ("SQLite", None),
    ("PostgreSQL", Some("")),
    ("PostgreSQL, a connection each", Some("?commit_connections=64&commit_worlds=1")),
];
const LEASE_SECONDS: u32 = 2;
const FAILOVER_WORLDS: usize = 8;
const FAILOVERS: usize = 5;

pub fn run(length: Duration) {
    let postgres = Postgres::start_in(Path::new(env!("CARGO_TARGET_TMPDIR")));
    println!(
        "\nDurable deaths a second, each with its spawn, an item, a mod's decision and a grave"
    );
    println!("worlds   at once in each   store                           deaths/s");
    for (worlds, players) in LOADS {
        let mut rates = Vec::new();
        for (name, parameters) in STORES.into_iter().take(if worlds == 1 { 2 } else { 3 }) {
            let storage = parameters.map_or("--data data".into(), |parameters| {
                format!("--store {}{parameters} --lease-seconds 60", postgres.new_database())
            });
            // So that no run pays for the pages of the one before.
            postgres.sql("CHECKPOINT");
            let folder = scratch();
            let server = serve(folder.path(), worlds, &storage);
            let rate = deaths_a_second(&server, worlds, players, length);
            println!("{worlds:6} {players:17}   {name:30} {rate:9.0}");
            rates.push(rate);
        }
        if let [sqlite, shared, each] = rates[..] {
            let (of_each, of_sqlite) = (shared / each, shared / sqlite);
            println!(
                "Shared statements: {of_each:.1} times a connection each, {of_sqlite:.1} times SQLite"
            );
        }
    }

    println!(
        "\nFrom a node's end until all {FAILOVER_WORLDS} worlds have stored a command, with a lease of {LEASE_SECONDS} s"
    );
    println!("signal   median s   worst s");
    for signal in ["KILL", "STOP", "TERM"] {
        let mut times: Vec<_> = (0..FAILOVERS).map(|n| fail_over(&postgres, signal, n)).collect();
        times.sort();
        let [median, worst] = [FAILOVERS / 2, FAILOVERS - 1].map(|n| times[n].as_secs_f64());
        println!("{signal:6} {median:10.2} {worst:9.2}");
    }
}

fn serve(folder: &Path, worlds: usize, storage: &str) -> Server {
    fs::write(folder.join("rule.lua"), GAMEMODE).unwrap();
    fs::create_dir_all(folder.join("worlds")).unwrap();
    (0..worlds).for_each(|n| fs::write(folder.join(format!("worlds/w{n}.toml")), CONFIG).unwrap());
    let server = Server::start(folder, &format!("rule.lua --worlds worlds {storage}"));
    store_in_each(&server, worlds, "first");
    server
}

fn store_in_each(server: &Server, worlds: usize, player: &str) {
    for world in 0..worlds {
        let join = [json!({"op": "join", "player": player})];
        eventually("a world to answer", || {
            let response = server.post(&format!("w{world}"), "", &join);
            response.status == 200 && response.lines().last().is_some_and(|it| it["ok"] == true)
        });
    }
}

fn deaths_a_second(server: &Server, worlds: usize, players: usize, length: Duration) -> f64 {
    let (links, start) = ((0..worlds).map(|n| server.link(&format!("w{n}"))), Barrier::new(worlds));
    thread::scope(|scope| {
        let start = &start;
        let spawn = |link| scope.spawn(move || play(link, players, start, length));
        let games: Vec<_> = links.map(spawn).collect();
        games.into_iter().map(|game| game.join().unwrap()).sum()
    })
}

/// One game server. It parses nothing while it is timed, since it shares the server's cores.
fn play(mut link: Link, players: usize, start: &Barrier, length: Duration) -> f64 {
    let mut round = Vec::new();
    for player in (0..players).map(|n| format!("p{n}")) {
        link.ok(json!({"op": "join", "player": player}));
        let life = [
            json!({"op": "give", "player": player, "item": "gold", "quantity": 10}),
            json!({"op": "death", "player": player, "position": [1, 2, 3]}),
            json!({"op": "spawn", "player": player}),
        ];
        round.extend(life.map(|command| Message::text(command.to_string())));
    }
    let mut play_for = |length: Duration| {
        let (started, mut deaths) = (Instant::now(), 0);
        while started.elapsed() < length {
            round.iter().for_each(|command| link.socket.write(command.clone()).unwrap());
            link.socket.flush().unwrap();
            let (mut replies, before) = (0, deaths);
            while replies < round.len() {
                let Message::Text(line) = link.socket.read().unwrap() else { continue };
                if line.starts_with(r#"{"reply""#) {
                    assert!(line.contains(r#""ok":true"#), "{line}");
                    replies += 1;
                    deaths += usize::from(line.contains(r#""committed":true"#));
                }
            }
            assert_eq!(deaths - before, players);
        }
        deaths as f64 / started.elapsed().as_secs_f64()
    };
    start.wait();
    // Connections are made, and statements planned.
    play_for(length / 4);
    play_for(length)
}

fn fail_over(postgres: &Postgres, signal: &str, turn: usize) -> Duration {
    let (folder, url) = (scratch(), postgres.new_database());
    let storage = format!("--store {url} --lease-seconds {LEASE_SECONDS}");
    let [victim, heir] = [(); 2].map(|()| serve(folder.path(), FAILOVER_WORLDS, &storage));
    let shares = "SELECT count(owner) FROM bardo.worlds GROUP BY owner";
    let even = format!("{0}\n{0}", FAILOVER_WORLDS / 2);
    eventually("the worlds to spread", || postgres.sql_in(&url, shares) == even);
    store_in_each(&heir, FAILOVER_WORLDS, "second");
    // At another point between two renewals each time.
    thread::sleep(Duration::from_millis(100) * turn as u32);
    let ended = Instant::now();
    victim.signal(signal);
    let moved = "SELECT count(owner), count(DISTINCT owner) FROM bardo.worlds";
    let all_with_one = format!("{FAILOVER_WORLDS}|1");
    eventually("the worlds to move", || postgres.sql_in(&url, moved) == all_with_one);
    store_in_each(&heir, FAILOVER_WORLDS, "third");
    ended.elapsed()
}
