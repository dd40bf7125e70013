//! A real `bardo serve`, killed at random moments under the simulations' play. A game that retries
//! with its keys must end up with just the replies and events that a host that never died would give,
//! and with every item.
//!
//! `BARDO_KILLS` sets the length of a longer run, which the two inventory modes share.

use std::{io::Write, sync::Arc, thread, time::Duration};

use bardo_tests::{Served, network::folder};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rusqlite::Connection;
use serde_json::{Value, json};

use crate::simulation::{
    chaos::{DEEDS, SCRIPT},
    seeds::{first_seed, must_have_met},
    steady::{self, Tape},
};

const COMMANDS_IN_FLIGHT: usize = 200;

#[derive(Default)]
struct Progress {
    answered: usize,
    heard: usize,
    /// Kills between a commit and its output.
    stored_but_unheard: usize,
}

impl Progress {
    fn catch_up(&mut self, served: &mut Served, tape: &Tape) {
        let hello = served.send(json!({"op": "hello", "since": self.heard}));
        assert_eq!(
            (&hello.reply["resync"], &hello.events[..]),
            (&json!(false), &tape.events[self.heard..][..hello.events.len()])
        );
        self.heard += hello.events.len();
        self.stored_but_unheard += usize::from(!hello.events.is_empty());
    }

    /// Sends all that is unanswered, and kills the server a `delay` after its reply number `last`.
    fn play(&mut self, mut served: Served, tape: &Tape, last: usize, delay: Duration) {
        self.catch_up(&mut served, tape);
        let load = tape.commands[self.answered..].join("\n") + "\n";
        let mut stdin = served.stdin.take().unwrap();
        let writer = thread::spawn(move || stdin.write_all(load.as_bytes()).map(|()| stdin));
        // Whatever got out before the kill is acknowledged too, so reading goes on to the end.
        while let Some(line) = served.line() {
            let (is_reply, command) = (line.get("reply").is_some(), self.answered);
            let (expected, position): (&[Value], _) = match is_reply {
                true => (&tape.replies, &mut self.answered),
                false => (&tape.events, &mut self.heard),
            };
            assert_eq!(line, expected[*position], "at {}", tape.commands[command]);
            *position += 1;
            if is_reply && self.answered == last {
                thread::sleep(delay);
                served.child.kill().unwrap();
            }
        }
        let _ = writer.join().unwrap();
        assert!(self.answered >= last, "the host died by itself");
    }
}

fn nothing_acknowledged_is_lost_or_doubled(inventories: &str, must_meet: &[&str]) {
    let kills = std::env::var("BARDO_KILLS").map_or(50_u32, |kills| kills.parse().unwrap()) / 2;
    let keys = steady::config_keys(inventories, first_seed());
    let config = toml::to_string(&keys).unwrap();
    let folder = folder(&[("config.toml", &config), ("left.lua", SCRIPT), ("right.lua", SCRIPT)]);
    let [left, right, config, db] = ["left.lua", "right.lua", "config.toml", "world.db"]
        .map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    let args = [&left, &right, "--clock", "manual", "--config", &config, "--db", &db];

    let hello = Served::start(&args).send(json!({"op": "hello"})).reply;
    let tape = Arc::default();
    let mut game = steady::start(&keys, hello["world"].as_str().unwrap(), &tape);
    let (mut rng, mut progress) = (Pcg64Mcg::seed_from_u64(first_seed()), Progress::default());
    for kill in 1..=kills {
        while tape.lock().unwrap().commands.len() < progress.answered + COMMANDS_IN_FLIGHT {
            game.advance();
        }
        let served = Served::start(&args);
        let delay = Duration::from_micros(rng.random_range(0..1500));
        if kill == kills {
            game.wind_up();
            let tape = tape.lock().unwrap();
            progress.play(served, &tape, tape.commands.len(), delay);
            assert_eq!(progress.heard, tape.events.len());
        } else if rng.random_ratio(1, 10) {
            // As it starts.
            thread::sleep(40 * delay);
        } else {
            let last = progress.answered + rng.random_range(1..COMMANDS_IN_FLIGHT);
            progress.play(served, &tape.lock().unwrap(), last, delay);
        }
    }

    let ledger = Served::start(&args).send(json!({"op": "ledger"})).reply;
    assert_eq!(ledger["balanced"], true, "{ledger}");
    let seen = game.count_in(&Connection::open(db).unwrap());
    let Progress { answered, heard, stored_but_unheard } = progress;
    println!(
        "inventories = {inventories}: {kills} kills, {stored_but_unheard} of them between a commit \
         and its output; {answered} commands, {heard} events; {seen:?}"
    );
    must_have_met(&seen, DEEDS.into_iter().chain(must_meet.iter().copied()));
}

#[test]
fn kills_lose_and_double_nothing_where_bardo_keeps_the_items() {
    nothing_acknowledged_is_lost_or_doubled("bardo", &["looted", "grave-returned"]);
}

#[test]
fn kills_lose_and_double_nothing_under_item_orders() {
    nothing_acknowledged_is_lost_or_doubled("game", &["loot order", "return order", "game crash"]);
}
