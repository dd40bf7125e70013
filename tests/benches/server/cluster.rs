//! Durable deaths a second on PostgreSQL beside SQLite, and the time to fail over.

use std::{
    fs,
    path::Path,
    thread,
    time::{Duration, Instant},
};

use bardo_tests::{
    network::{Link, Server, eventually},
    postgres::Postgres,
};
use serde_json::json;
use tungstenite::Message;

use crate::{
    embedded::{self, CONFIG, one_life, rate},
    load::{GAMEMODE, scratch},
};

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
    compare_stores(&postgres, length);
    println!(
        "\nUntil all of {FAILOVER_WORLDS} worlds store again, with a lease of {LEASE_SECONDS} s"
    );
    println!("signal   median s   worst s");
    for signal in ["KILL", "STOP", "TERM"] {
        let mut times: Vec<_> = (0..FAILOVERS).map(|n| fail_over(&postgres, signal, n)).collect();
        times.sort();
        let [median, worst] = [FAILOVERS / 2, FAILOVERS - 1].map(|n| times[n].as_secs_f64());
        println!("{signal:6} {median:10.2} {worst:9.2}");
    }
}

fn compare_stores(postgres: &Postgres, length: Duration) {
    println!("\nDurable deaths a second, each with an item, its grave and a spawn");
    println!("worlds   at once in each   store                             served  embedded");
    for (worlds, players) in LOADS {
        let mut rates = Vec::new();
        for (name, parameters) in STORES.into_iter().take(if worlds == 1 { 2 } else { 3 }) {
            let [served, embedded] = [true, false].map(|is_served| {
                let url = parameters.map(|parameters| postgres.new_database() + parameters);
                // So that no run pays for the pages of the one before.
                postgres.sql("CHECKPOINT");
                let folder = scratch();
                if !is_served {
                    let games = embedded::games(folder.path(), url.as_deref(), worlds, players);
                    return rate(games, length);
                }
                let storage = url.map_or("--data data".into(), |url| format!("--store {url}"));
                let server = serve(folder.path(), worlds, &storage);
                let links = (0..worlds).map(|n| server.link(&format!("w{n}")));
                rate(links.map(|link| game(link, players)).collect(), length)
            });
            println!("{worlds:6} {players:17}   {name:30} {served:9.0} {embedded:9.0}");
            rates.push([served, embedded]);
        }
        if let [_, shared, each] = rates[..] {
            let [served, embedded] = [0, 1].map(|way| shared[way] / each[way]);
            println!(
                "{:57} {served:9.1} {embedded:9.1}",
                "Shared statements, in times a connection each"
            );
        }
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

/// One game server. It parses nothing while it is timed, since it shares the server's cores.
fn game(mut link: Link, players: usize) -> impl FnMut() -> usize + Send {
    let mut round = Vec::new();
    for player in (0..players).map(|n| format!("p{n}")) {
        link.ok(json!({"op": "join", "player": player}));
        round.extend(one_life(&player).map(|command| Message::text(command.to_string())));
    }
    move || {
        round.iter().for_each(|command| link.socket.write(command.clone()).unwrap());
        link.socket.flush().unwrap();
        let (mut replies, mut deaths) = (0, 0);
        while replies < round.len() {
            let Message::Text(line) = link.socket.read().unwrap() else { continue };
            if line.starts_with(r#"{"reply""#) {
                assert!(line.contains(r#""ok":true"#), "{line}");
                replies += 1;
                deaths += usize::from(line.contains(r#""committed":true"#));
            }
        }
        assert_eq!(deaths, players);
        deaths
    }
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
