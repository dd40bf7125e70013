//! Worlds, the games that play in them, and the times of their replies.

use std::{
    fs, thread,
    time::{Duration, Instant},
};

use bardo_tests::network::{Link, Server};
use serde_json::json;
use tempfile::TempDir;

/// Every death is decided, counted in storage and announced. The event `burn` uses up its fuel.
pub const GAMEMODE: &str = r#"function player_death(victim)
  victim:set_respawn{ delay_ms = 5000 }
  local deaths = (bardo.storage.get("deaths") or 0) + 1
  bardo.storage.set("deaths", deaths)
  bardo.emit("deaths", deaths)
end
function game_event(name)
  while name == "burn" do end
end"#;

/// Otherwise a mod that burns its fuel would be disabled after five calls.
const CONFIG: &str = "[mod_limits]\nfaults_in_a_row = 4000000000";

#[derive(Clone, Copy, Debug)]
pub enum Storage {
    Memory,
    Database,
}

/// A folder on the target folder's disk: the system's temporary one may be in memory.
pub fn scratch() -> TempDir {
    tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap()
}

/// A server with the worlds `w0`, `w1` and so on.
pub fn serve(folder: &TempDir, worlds: usize, storage: Storage) -> Server {
    serve_with(folder, worlds, storage, GAMEMODE, |_| CONFIG.into())
}

pub fn serve_with(
    folder: &TempDir,
    worlds: usize,
    storage: Storage,
    script: &str,
    config_of: impl Fn(usize) -> String,
) -> Server {
    let folder = folder.path();
    fs::write(folder.join("rule.lua"), script).unwrap();
    fs::create_dir(folder.join("worlds")).unwrap();
    for n in 0..worlds {
        fs::write(folder.join(format!("worlds/w{n}.toml")), config_of(n)).unwrap();
    }
    match storage {
        Storage::Memory => Server::start(folder, "rule.lua --worlds worlds"),
        Storage::Database => Server::start(folder, "rule.lua --worlds worlds --data data"),
    }
}

/// One game server, whose one player spawns and dies by turns.
pub struct Game {
    link: Link,
    life: Option<u64>,
}

impl Game {
    pub fn join(server: &Server, world: usize) -> Self {
        let mut link = server.link(&format!("w{world}"));
        let life = link.ok(json!({"op": "join", "player": "ada"})).reply["life"].as_u64();
        Self { link, life }
    }

    /// From writing a command to having read its events and its reply.
    fn play(&mut self) -> Duration {
        let command = match self.life {
            Some(life) => {
                json!({"op": "death", "player": "ada", "life": life, "position": [1, 2, 3]})
            }
            None => json!({"op": "spawn", "player": "ada"}),
        };
        let started = Instant::now();
        let output = self.link.ok(command);
        let taken = started.elapsed();
        self.life = match self.life {
            Some(_) => {
                output.one("emitted");
                None
            }
            None => output.reply["life"].as_u64(),
        };
        taken
    }
}

/// Each game sends a command every `interval`, or as soon as it has its last reply if that is later.
pub fn play(games: &mut [Game], interval: Duration, length: Duration) -> Times {
    let (started, count) = (Instant::now() + Duration::from_millis(50), games.len() as u32);
    let play_one = |game: &mut Game, mut due: Instant| {
        let mut times = Vec::new();
        while due.max(Instant::now()) < started + length {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            times.push(game.play());
            due += interval;
        }
        times
    };
    thread::scope(|scope| {
        // Spread over the interval, as independent servers would be.
        let spawn = |(game, n)| scope.spawn(move || play_one(game, started + interval * n / count));
        let players: Vec<_> = games.iter_mut().zip(0..).map(spawn).collect();
        Times(players.into_iter().flat_map(|player| player.join().unwrap()).collect())
    })
}

#[derive(Default)]
pub struct Times(pub Vec<Duration>);

impl Times {
    pub fn percentile_ms(&mut self, percent: usize) -> f64 {
        self.0.sort_unstable();
        self.0[(self.0.len() - 1) * percent / 100].as_secs_f64() * 1000.0
    }
}
