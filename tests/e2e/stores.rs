//! The `Store` interface: its suite, and what a world makes of a store's answers.

mod fates;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex},
};

use bardo::{
    Command, Config, Preset, World, WorldBuilder,
    store::{Batch, CommitError, LoadError, Loader, MemoryStore, SqliteStore, Store, conformance},
};
use bardo_tests::{Output, guests::lua};
use serde_json::{Value, json};

#[derive(Default)]
struct Kept {
    epoch: u64,
    rows: BTreeMap<(String, Vec<u8>), Vec<u8>>,
    events: Vec<(u64, Vec<u8>)>,
    is_backup: bool,
}

/// A store as another crate would write it, with at most one mistake.
#[derive(Clone, Default)]
struct Outsider {
    kept: Arc<Mutex<Kept>>,
    epoch: u64,
    mistake: &'static str,
}

impl Store for Outsider {
    fn load(&mut self, loader: &mut Loader) -> Result<(), LoadError> {
        let mut kept = self.kept.lock().unwrap();
        kept.epoch += 1;
        self.epoch = kept.epoch;
        // Backwards, since no order is asked for.
        kept.rows.iter().rev().for_each(|((kind, key), value)| loader.row(kind, key, value));
        kept.events.iter().rev().for_each(|(_, line)| loader.event(line));
        if std::mem::take(&mut kept.is_backup) {
            loader.restored();
        }
        Ok(())
    }

    fn commit(&mut self, batch: &Batch) -> Result<(), CommitError> {
        let (mut kept, mistake) = (self.kept.lock().unwrap(), self.mistake);
        if kept.epoch != self.epoch && mistake != "no fence" {
            return Err(CommitError::Fenced("taken".into()));
        }
        for row in batch.rows().filter(|row| row.kind != mistake) {
            let key = if mistake == "folds case" { row.key.to_ascii_lowercase() } else { row.key };
            match row.value {
                Some(mut value) => {
                    value.truncate(if mistake == "short values" { 65_535 } else { usize::MAX });
                    kept.rows.insert((row.kind.into(), key), value);
                }
                None if mistake == "no deletes" => {}
                None => drop(kept.rows.remove(&(row.kind.into(), key))),
            }
        }
        let last = kept.events.last().map_or(0, |(seq, _)| *seq);
        kept.events.extend(batch.events().filter(|(seq, _)| *seq > last || mistake == "appends"));
        let floor = batch.events_floor() + u64::from(mistake == "prunes too far");
        kept.events.retain(|(seq, _)| *seq > floor);
        Ok(())
    }
}

fn suite_with(mistake: &'static str) -> Result<(), conformance::Violation> {
    conformance::run(|| {
        let place = Outsider { mistake, ..Outsider::default() };
        move || place.clone()
    })
}

fn rpg() -> WorldBuilder {
    World::builder(Config::preset(Preset::Rpg))
}

fn send(world: &mut World, command: Value) -> Output {
    Output::from(&world.execute(world.now(), Command::from_value(command).unwrap()))
}

fn gift(key: &str) -> Value {
    json!({"op": "give", "player": "ada", "item": "gold", "quantity": 1, "key": key})
}

fn with_gold(store: impl Store + 'static) -> World {
    let mut world = rpg().store(store).open().unwrap();
    send(&mut world, json!({"op": "join", "player": "ada"})).ok();
    send(&mut world, gift("first")).ok();
    world
}

#[test]
fn sqlite_passes_the_suite() {
    conformance::run(|| {
        let folder = tempfile::tempdir().unwrap();
        move || SqliteStore::new(folder.path().join("world.db"))
    })
    .unwrap();
}

#[test]
fn the_memory_store_and_one_from_outside_pass_the_suite() {
    conformance::run(|| {
        let place = MemoryStore::new();
        move || place.clone()
    })
    .unwrap();
    suite_with("").unwrap();
}

#[test]
fn the_suite_names_the_rule_that_a_store_breaks() {
    for (mistake, words) in [
        ("no deletes", "should not be there"),
        ("folds case", "what each commit left"),
        ("short values", "mod-storage"),
        ("prunes too far", "event 1 is missing"),
        ("appends", "comes again"),
        ("no fence", "one owner"),
        // Kinds that it forgets.
        ("mod-timer", "`mod-timer"),
        ("mod-event", "`mod-event"),
        ("death", "`death"),
        ("retry-key", "`retry-key"),
    ] {
        let violation = suite_with(mistake).expect_err(mistake).to_string();
        assert!(violation.contains(words), "{mistake}: {violation}");
    }
}

#[test]
fn the_suite_writes_every_kind_of_row() {
    struct Spy(MemoryStore, Arc<Mutex<BTreeSet<&'static str>>>);

    impl Store for Spy {
        fn load(&mut self, loader: &mut Loader) -> Result<(), LoadError> {
            self.0.load(loader)
        }

        fn commit(&mut self, batch: &Batch) -> Result<(), CommitError> {
            let written = batch.rows().filter(|row| row.value.is_some());
            self.1.lock().unwrap().extend(written.map(|row| row.kind));
            self.0.commit(batch)
        }
    }

    let kinds = &Arc::<Mutex<BTreeSet<_>>>::default();
    conformance::run(|| {
        let place = MemoryStore::new();
        move || Spy(place.clone(), kinds.clone())
    })
    .unwrap();
    let all = "belongings counter death departure grave item-order journey ledger mod-event \
               mod-storage mod-timer player receipts retry-key view world";
    assert_eq!(*kinds.lock().unwrap(), all.split(' ').collect());
}

#[test]
fn a_world_that_restarts_after_every_command_says_the_same_on_any_store() {
    let gamemode = lua(
        "m",
        r#"function player_death(victim)
          bardo.storage.set("a\0b", (bardo.storage.get("a\0b") or 0) + 1)
          bardo.timers.set("later", 500, { deaths = bardo.storage.get("a\0b") })
        end
        function timer(_, data) bardo.emit("count", data.deaths) end"#,
    );
    let mut commands = vec![json!({"op": "join", "player": "ada"})];
    for round in 1..=3 {
        commands.extend([
            gift(&format!("gift {round}")),
            gift("gift 1"),
            json!({"op": "give", "player": "ada", "item": "ore", "quantity": 9}),
            json!({"op": "death", "player": "ada", "position": [1.5, 0, 0]}),
            json!({"op": "locks"}),
            json!({"op": "tick", "at": round * 20_000}),
        ]);
    }
    commands.extend(["graves", "ledger", "players"].map(|op| json!({"op": op})));
    commands.push(json!({"op": "hello", "since": 0}));
    let play = |builder: &dyn Fn() -> WorldBuilder| -> Vec<_> {
        let outputs = commands.iter().map(|command| {
            let mut world = builder().id("same").gamemode(&gamemode).open().unwrap();
            let output = send(&mut world, command.clone()).ok();
            (output.events, output.reply)
        });
        outputs.collect()
    };
    let (folder, memory) = (tempfile::tempdir().unwrap(), MemoryStore::new());
    let in_sqlite = play(&|| rpg().database(folder.path().join("world.db")));
    assert_eq!(play(&|| rpg().store(memory.clone())), in_sqlite);
    let counts = in_sqlite.last().unwrap().0.iter().filter(|event| event["name"] == "count");
    assert!(counts.map(|event| &event["data"]).eq(&[1, 2, 3]));
}

#[test]
fn rows_that_cannot_be_trusted_keep_the_world_from_opening() {
    let row = |kind: &str, key: &str| (kind.to_owned(), key.as_bytes().to_vec());
    for (place, value, words) in [
        (row("player", "1"), Some("{}"), "in the row `player 1`"),
        (row("vehicle", "1"), Some("{}"), "no row is of this kind"),
        (row("player", "1"), None, "contradicts"),
        (row("belongings", "1"), None, "does not balance"),
        (row("world", "0"), None, "has no `world` row"),
        (row("world", "0"), Some(r#"{"format": 99}"#), "newer Bardo"),
    ] {
        let store = Outsider::default();
        drop(with_gold(store.clone()));
        let mut kept = store.kept.lock().unwrap();
        kept.rows.remove(&place);
        kept.rows.extend(value.map(|value| (place, value.into())));
        let before = kept.rows.clone();
        drop(kept);
        let error = rpg().store(store.clone()).open().err().expect(words).to_string();
        assert!(error.contains(words), "{error}");
        assert!(store.kept.lock().unwrap().rows == before);
    }
}

#[test]
fn a_restored_world_takes_a_new_id_once() {
    let store = Outsider::default();
    drop(with_gold(store.clone()));
    let id = || {
        let mut world = rpg().store(store.clone()).open().unwrap();
        send(&mut world, json!({"op": "hello"})).reply["world"].take()
    };
    let first = id();
    store.kept.lock().unwrap().is_backup = true;
    let second = id();
    assert!(first != second && second == id());
}
