//! The load of `cluster` with no server, link or mod, so that the store is most of the work.

use std::{
    path::Path,
    sync::Barrier,
    thread,
    time::{Duration, Instant},
};

use bardo::{Command, Config, World, command};
use bardo_postgres::{Address, Database};
use serde_json::{Value, json};

/// Each death leaves a grave.
pub const CONFIG: &str = "preset = \"rpg\"\ndeath.keep = 0\nrespawn.cooldown_ms = 0";

pub fn one_life(player: &str) -> [Value; 3] {
    [
        json!({"op": "give", "player": player, "item": "gold", "quantity": 10}),
        json!({"op": "death", "player": player, "position": [1, 2, 3]}),
        json!({"op": "spawn", "player": player}),
    ]
}

/// Deaths a second, of games on a thread each. A call of one plays a round, and gives its deaths.
pub fn rate(games: Vec<impl FnMut() -> usize + Send>, length: Duration) -> f64 {
    let start = &Barrier::new(games.len());
    let play = |round: &mut dyn FnMut() -> usize, length: Duration| {
        let (started, mut deaths) = (Instant::now(), 0);
        while started.elapsed() < length {
            deaths += round();
        }
        deaths as f64 / started.elapsed().as_secs_f64()
    };
    thread::scope(|scope| {
        let mut threads = Vec::new();
        for mut game in games {
            threads.push(scope.spawn(move || {
                start.wait();
                // Connections are made, and statements planned.
                play(&mut game, length / 4);
                (play(&mut game, length), game)
            }));
        }
        let ended: Vec<_> = threads.into_iter().map(|thread| thread.join().unwrap()).collect();
        ended.iter().map(|(rate, _)| rate).sum()
    })
}

/// With no URL, the worlds are files in `folder`.
pub fn games(
    folder: &Path,
    url: Option<&str>,
    worlds: usize,
    players: usize,
) -> Vec<impl FnMut() -> usize + Send + use<>> {
    let database = url.map(|url| Database::connect(&Address::parse(url).unwrap()).unwrap());
    let game = |number: usize| {
        let builder = World::builder(Config::from_toml(CONFIG, "the config", None).unwrap());
        let builder = match &database {
            Some(database) => builder.store(database.store(&format!("w{number}"))),
            None => builder.database(folder.join(format!("w{number}.db"))),
        };
        let (mut world, mut round) = (builder.open().unwrap(), Vec::new());
        for player in (0..players).map(|n| format!("p{n}")) {
            world.execute(0, command::Join::new(player.as_str()));
            round.extend(one_life(&player).map(|line| Command::from_value(line).unwrap()));
        }
        move || {
            round.iter().for_each(|command| world.submit(0, command.clone()));
            world.flush();
            let replies = std::iter::from_fn(|| world.poll()).filter_map(|step| step.reply);
            let is_death =
                |answer: &_| matches!(answer, bardo::Answer::Death { committed: true, .. });
            let deaths = replies.map(|reply| reply.result.unwrap()).filter(is_death).count();
            assert_eq!(deaths, players);
            deaths
        }
    };
    (0..worlds).map(game).collect()
}
