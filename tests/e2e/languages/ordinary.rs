//! Code as its authors write it elsewhere, with popular libraries as they are published.
//!
//! Each language has one gamemode under `ordinary/`, whose game events run one probe each.

mod js;
mod lua;
mod python;

use bardo::{Gamemode, Package};
use bardo_tests::{Game, Output, guests};
use serde_json::{Value, json};

use super::{Project, read};

impl Project {
    fn take_ordinary(&self, file: &str) {
        self.write(file, &read(format!("tests/e2e/languages/ordinary/{file}")));
    }

    /// What is built, under a manifest that asks for this API.
    fn load(&self, api: &str) -> Gamemode {
        let manifest = read(self.dir.join("gamemode.toml"));
        let manifest = manifest.replace("api = \"1.1\"", &format!("api = {api:?}"));
        let package = Package::read(&self.dir).unwrap().with_manifest(&manifest).unwrap();
        guests::runtime().compile(&package).unwrap()
    }
}

/// The default limits, but for the wall clock, and with any number of faults.
fn world(gamemode: &Gamemode, seed: u64) -> Game {
    let limits = json!({"timeout_ms": 600_000, "faults_in_a_row": 1000});
    Game::new(json!({"seed": seed, "mod_limits": limits}), std::slice::from_ref(gamemode))
}

fn probe(game: &mut Game, name: &str) -> Output {
    game.ok(json!({"op": "event", "name": name}))
}

#[track_caller]
fn answer(game: &mut Game, name: &str) -> Value {
    probe(game, name).one("emitted")["data"].clone()
}

#[track_caller]
fn answers(game: &mut Game, expected: Value) {
    for (name, expected) in expected.as_object().unwrap() {
        assert_eq!(answer(game, name), *expected, "{name}");
    }
}

/// The probe must fault, with each of these in the message.
#[track_caller]
fn faults(game: &mut Game, name: &str, words: &[&str]) -> Value {
    let fault = probe(game, name).one("mod-fault").clone();
    let message = fault["message"].as_str().unwrap();
    assert!(words.iter().all(|word| message.contains(word)), "{name}: {fault}");
    fault
}

/// How often a join raises `player-spawn`.
fn spawns_raised(gamemode: &Gamemode) -> u64 {
    let mut game = world(gamemode, 1);
    game.join("ann").one("spawned");
    json!(game.mod_info(0).handlers)["player-spawn"].as_u64().unwrap_or(0)
}

/// `file:line` for the one line of an ordinary gamemode that has this text.
fn place(file: &str, text: &str) -> String {
    let source = read(format!("tests/e2e/languages/ordinary/{file}"));
    format!("{file}:{}", source.lines().position(|line| line.contains(text)).unwrap() + 1)
}

/// The probe's answer must follow from the world's seed alone.
#[track_caller]
fn follows_the_seed(gamemode: &Gamemode, name: &str) {
    let [first, again, other] = [1, 1, 2].map(|seed| answer(&mut world(gamemode, seed), name));
    assert_eq!(first, again);
    let mut pairs = first.as_array().unwrap().iter().zip(other.as_array().unwrap());
    assert!(pairs.all(|(first, other)| first != other), "{first} and {other}");
}
