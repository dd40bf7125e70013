//! Games that send their players from world to world over HTTP, and keep their own count of them.

use std::{
    collections::BTreeMap,
    io::{Read, Write},
    net::{SocketAddr, TcpStream},
    sync::{
        Mutex,
        atomic::{AtomicBool, AtomicU64, Ordering::SeqCst},
    },
    thread,
    time::{Duration, Instant},
};

use bardo_tests::network::{PATIENCE, folder};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg64Mcg;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{about, give, keyed, send};

/// The last has room for one stack, so it turns away whoever has a map as well as coins.
pub const WORLDS: [&str; 9] = ["w0", "w1", "w2", "w3", "w4", "w5", "w6", "w7", "narrow"];
const PARTY: usize = 8;

/// A folder with the folder `worlds`.
pub fn worlds() -> TempDir {
    let config =
        |slots| format!("preset = 'rpg'\n[limits]\nevents = 200\ninventory_slots = {slots}");
    let file =
        |name: &str| (format!("worlds/{name}.toml"), config(if name == "narrow" { 1 } else { 9 }));
    folder(&WORLDS.map(file).each_ref().map(|(name, text)| (&**name, &**text)))
}

/// What has been acknowledged of a player. They get a coin before each trip.
struct Traveller {
    key: String,
    world: &'static str,
    coins: u32,
    has_map: bool,
}

impl Traveller {
    fn check(&self, info: &Value) -> Result<(), String> {
        let map = self.has_map.then(|| json!({"item": "map", "quantity": 1}));
        let coins = json!({"item": "coin", "quantity": self.coins});
        let relic = json!({"hand": {"item": "relic", "quantity": 1, "data": self.key}});
        let expected = json!([Vec::from_iter(map.into_iter().chain([coins])), relic]);
        let (found, key) = (json!([info["inventory"], info["equipment"]]), &self.key);
        let wrong = || format!("{key} should have {expected} in {}, and has {found}", self.world);
        if found == expected { Ok(()) } else { Err(wrong()) }
    }
}

#[derive(Default)]
pub struct Crowd {
    /// Any of them serves any world.
    doors: Vec<SocketAddr>,
    pub transfers: AtomicU64,
    pub sent_back: AtomicU64,
    requests: AtomicU64,
    pub retries: AtomicU64,
    is_over: AtomicBool,
    /// The first thing that was found to be doubled, lost or damaged.
    breach: Mutex<Option<String>>,
}

/// The response's body, if a whole one came.
fn request(door: SocketAddr, line: &str, body: &str) -> Option<String> {
    let (mut stream, mut response) = (TcpStream::connect(door).ok()?, String::new());
    stream.set_read_timeout(Some(Duration::from_secs(30))).ok()?;
    let head = format!("{line} HTTP/1.0\r\nContent-Length: {}\r\n\r\n", body.len());
    stream.write_all((head + body).as_bytes()).ok()?;
    stream.read_to_string(&mut response).ok()?;
    Some(response.split_once("\r\n\r\n")?.1.into())
}

impl Crowd {
    pub fn new(doors: Vec<SocketAddr>) -> Self {
        Self { doors, ..Self::default() }
    }

    pub fn breach(&self) -> Option<String> {
        self.breach.lock().unwrap().clone()
    }

    /// Ends the play, unless an earlier breach has.
    pub fn report(&self, breach: &str) {
        self.breach.lock().unwrap().get_or_insert(breach.into());
    }

    /// Sends the commands again and again, until each has a final reply.
    fn ask(&self, world: &str, commands: &[Value]) -> Result<Vec<Value>, String> {
        let body: String = commands.iter().map(|command| format!("{command}\n")).collect();
        let is_final = |reply: &Value| {
            !["busy", "storage-failed", "in-transit"].iter().any(|word| reply["error"] == *word)
        };
        let (started, route) = (Instant::now(), format!("POST /v1/worlds/{world}/commands"));
        loop {
            let door = self.doors[self.requests.fetch_add(1, SeqCst) as usize % self.doors.len()];
            let response = request(door, &route, &body).unwrap_or_default();
            let lines =
                response.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
            let replies: Vec<_> = lines.filter(|line| line.get("reply").is_some()).collect();
            if replies.len() == commands.len() && replies.iter().all(is_final) {
                return Ok(replies);
            }
            if response.contains("is damaged") {
                return Err(response);
            }
            self.breach().map_or(Ok(()), Err)?;
            assert!(started.elapsed() < PATIENCE, "{world} does not answer {body}: {response}");
            self.retries.fetch_add(1, SeqCst);
            thread::sleep(Duration::from_millis(100));
        }
    }

    fn play(&self, game: usize) -> Result<Vec<Traveller>, String> {
        let (mut rng, world) = (Pcg64Mcg::seed_from_u64(game as u64), WORLDS[game % 8]);
        let new = |n| Traveller { key: format!("p{game}-{n}"), world, coins: 0, has_map: n < 2 };
        let mut party: Vec<_> = (0..PARTY).map(new).collect();
        for Traveller { key, has_map, .. } in &party {
            let map = has_map.then(|| json!({"item": "map", "quantity": 1}));
            let outfit = json!({
                "op": "set-items", "player": key, "revision": 0, "inventory": Vec::from_iter(map),
                "equipment": {"hand": {"item": "relic", "quantity": 1, "data": key}},
            });
            self.ask(world, &[keyed(about("join", key), key)])?;
            self.ask(world, &[keyed(outfit, &format!("{key} outfit"))])?;
        }
        while !self.is_over.load(SeqCst) || party.iter().any(|it| it.coins == 0) {
            let world = party.choose(&mut rng).unwrap().world;
            let mut group: Vec<_> = party.iter_mut().filter(|it| it.world == world).collect();
            let others: Vec<_> = WORLDS.into_iter().filter(|other| *other != world).collect();
            let to =
                if rng.random_ratio(1, 30) { "nowhere" } else { *others.choose(&mut rng).unwrap() };
            self.travel(&mut group, to)?;
        }
        Ok(party)
    }

    fn travel(&self, group: &mut [&mut Traveller], to: &'static str) -> Result<(), String> {
        let world = group[0].world;
        let once = |it: &Traveller, command: Value| {
            let key = format!("{} {} {}", it.key, it.coins, command["op"]);
            keyed(command, &key)
        };
        let visit = |it: &&mut Traveller| {
            let (join, coin) = (about("join", &it.key), give(&it.key, "coin", 1));
            [once(it, join), once(it, coin), about("player", &it.key)]
        };
        let replies = self.ask(world, &Vec::from_iter(group.iter().flat_map(visit)))?;
        for (traveller, replies) in group.iter_mut().zip(replies.chunks(3)) {
            traveller.coins += 1;
            traveller.check(&replies[2])?;
        }
        let sends: Vec<_> = group.iter().map(|it| once(it, send(&it.key, to))).collect();
        for (traveller, reply) in group.iter_mut().zip(self.ask(world, &sends)?) {
            let due = match to {
                "nowhere" => json!("unknown-world"),
                "narrow" if traveller.has_map => json!("inventory-full"),
                _ => Value::Null,
            };
            if reply["error"] != due {
                return Err(format!("{}, sent from {world} to {to}, got {reply}", traveller.key));
            }
            traveller.world = if due.is_null() { to } else { world };
            (if due.is_null() { &self.transfers } else { &self.sent_back }).fetch_add(1, SeqCst);
        }
        Ok(())
    }

    /// Plays so many `games` for as long as `trouble` runs, and then counts twice: as things stand,
    /// and after `restart`, when nothing is left but what is stored.
    pub fn play_through<T>(
        &self,
        games: usize,
        subject: &mut T,
        trouble: impl FnOnce(&mut T),
        restart: impl FnOnce(&mut T),
    ) -> Result<(), String> {
        let note = |breach: &String| self.report(breach);
        let parties: Vec<_> = thread::scope(|scope| {
            let start = |game| scope.spawn(move || self.play(game).inspect_err(note));
            let playing: Vec<_> = (0..games).map(start).collect();
            let troubled =
                std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| trouble(subject)));
            if troubled.is_err() {
                self.report("the test has failed");
            }
            self.is_over.store(true, SeqCst);
            let parties = playing.into_iter().map(|game| game.join().unwrap()).collect();
            troubled.map_or_else(|panic| std::panic::resume_unwind(panic), |()| parties)
        });
        self.breach().map_or(Ok(()), Err)?;
        let everyone: Vec<_> = parties.into_iter().flatten().flatten().collect();
        self.count(&everyone)?;
        restart(subject);
        self.count(&everyone)
    }

    fn count(&self, everyone: &[Traveller]) -> Result<(), String> {
        let (mut found, mut in_transit) = (BTreeMap::<String, Vec<_>>::new(), 0);
        for world in WORLDS {
            let replies = self.ask(world, &[json!({"op": "players"}), json!({"op": "ledger"})])?;
            for info in replies[0]["players"].as_array().unwrap() {
                let key = info["player"].as_str().unwrap().into();
                found.entry(key).or_default().push((world, info.clone()));
            }
            if replies[1]["balanced"] != true {
                return Err(format!("the ledger of {world} does not balance"));
            }
            let coins = |column| replies[1]["items"]["coin"][column].as_i64().unwrap_or(0);
            in_transit += coins("sent") - coins("received");
        }
        for traveller in everyone {
            match &found.remove(&traveller.key).unwrap_or_default()[..] {
                [(world, info)] if *world == traveller.world => traveller.check(info)?,
                places => {
                    let places: Vec<_> = places.iter().map(|(world, _)| world).collect();
                    let (key, world) = (&traveller.key, traveller.world);
                    return Err(format!("{key} should be in {world}, and is in {places:?}"));
                }
            }
        }
        match (found.len(), in_transit) {
            (0, 0) => Ok(()),
            (strangers, coins) => {
                Err(format!("{strangers} strangers, and {coins} coins in transit"))
            }
        }
    }
}
