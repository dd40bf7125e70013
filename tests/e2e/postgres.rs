//! The store on a real PostgreSQL, and the leases of its nodes.

mod addresses;
mod commits;
mod copies;
mod leases;
mod relay;
mod tables;

use std::sync::{Arc, Mutex, Weak};

use bardo::{Command, Config, Preset, World, store::Store};
use bardo_postgres::{Address, Database};
use bardo_tests::{Output, postgres::Postgres};
use serde_json::{Value, json};

/// A database of a test's own, on a server that the tests which run at the time share.
struct Fresh {
    url: String,
    server: Arc<Postgres>,
}

impl Fresh {
    fn new() -> Self {
        static RUNNING: Mutex<Weak<Postgres>> = Mutex::new(Weak::new());
        let mut running = RUNNING.lock().unwrap();
        let server = running.upgrade().unwrap_or_else(|| Postgres::start().into());
        *running = Arc::downgrade(&server);
        drop(running);
        Self { url: server.new_database(), server }
    }

    fn connect(&self) -> Database {
        connect(&self.url)
    }

    #[track_caller]
    fn sql(&self, text: &str) -> String {
        self.server.sql_in(&self.url, text)
    }
}

fn connect(url: &str) -> Database {
    Database::connect(&Address::parse(url).unwrap()).unwrap()
}

/// With `ada` in it.
fn open(store: impl Store + 'static) -> World {
    let mut world = World::builder(Config::preset(Preset::Rpg)).store(store).open().unwrap();
    send(&mut world, json!({"op": "join", "player": "ada"})).ok();
    world
}

fn send(world: &mut World, command: Value) -> Output {
    Output::from(&world.execute(world.now(), Command::from_value(command).unwrap()))
}

fn gift(item: &str) -> Value {
    json!({"op": "give", "player": "ada", "item": item, "quantity": 1})
}

/// How many of an item `ada` carries.
#[track_caller]
fn carried(world: &mut World, item: &str) -> u64 {
    let ada = send(world, json!({"op": "player", "player": "ada"})).ok().reply;
    let stacks = ada["inventory"].as_array().unwrap().iter().filter(|stack| stack["item"] == item);
    stacks.map(|stack| stack["quantity"].as_u64().unwrap()).sum()
}

#[test]
fn it_passes_the_suite_of_every_store() {
    let fresh = Fresh::new();
    let (database, mut worlds) = (fresh.connect(), 0);
    bardo::store::conformance::run(|| {
        worlds += 1;
        let (database, name) = (database.clone(), format!("w{worlds}"));
        move || database.store(&name)
    })
    .unwrap();
}
