//! Either simulation with no mishap of Bardo's own, on a tape for a real server to repeat.

use std::sync::{Arc, Mutex};

use bardo::SimulatedDisk;
use bardo_tests::Output;
use rusqlite::Connection;
use serde_json::{Value, json};

use super::{chaos, ledger, orders, play, seeds::Seen};

pub trait Steady {
    fn advance(&mut self);
    /// Brings play to where it can be counted.
    fn wind_up(&mut self);
    /// Counts the items in the database of a server that has played the whole tape.
    fn count_in(self: Box<Self>, db: &Connection) -> Seen;
}

#[derive(Default)]
pub struct Tape {
    /// Each has a retry key.
    pub commands: Vec<String>,
    pub replies: Vec<Value>,
    pub events: Vec<Value>,
}

/// Under these a restart makes no difference to a world.
pub fn config_keys(inventories: &str, seed: u64) -> Value {
    let mut keys = chaos::config_keys(seed);
    keys["inventories"] = json!(inventories);
    keys["limits"]["events"] = json!(20_000);
    keys["limits"]["queued_steps"] = json!(4096);
    keys["mod_limits"] = json!({"timeout_ms": 60_000});
    for entry in keys["mods"].as_array_mut().unwrap() {
        entry["settings"] = json!({"steady": true});
    }
    keys
}

pub fn start(keys: &Value, world_id: &str, tape: &Arc<Mutex<Tape>>) -> Box<dyn Steady> {
    let (config, disk) = (play::config(keys.clone()), SimulatedDisk::new(None).unwrap());
    let tape = tape.clone();
    let builder = chaos::builder(&config, &disk).after_each_step(move |world, command, step| {
        let (mut tape, output) = (tape.lock().unwrap(), Output::from(step));
        world.take_made();
        tape.events.extend(output.events);
        if let Some(command) = command {
            let keyed = command.clone().key(tape.commands.len().to_string());
            tape.commands.push(json!(keyed).to_string());
            tape.replies.push(output.reply);
        }
    });
    let world = builder.id(world_id).open().unwrap();
    match keys["inventories"] == "game" {
        true => Box::new(orders::Simulation::of(world, disk)),
        false => Box::new(ledger::Simulation::of(world, disk)),
    }
}
