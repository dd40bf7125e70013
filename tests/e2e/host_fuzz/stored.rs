//! Damaged worlds: as a snapshot, as a store's rows, and as the files that a crash leaves.

use std::fs;

use bardo::{
    Command, Config, World,
    store::{Archive, Batch, CommitError, LoadError, Loader, MemoryStore, Store},
};
use rand::{RngExt, seq::IndexedRandom};

use super::{
    damage::{accepts_some, damage, damage_in_place},
    parsers::{COMMANDS, play, rpg, rpg_with},
};

fn play_lines(world: &mut World, count: usize) {
    for line in COMMANDS.lines().take(count) {
        world.execute(world.now(), Command::parse(line).unwrap());
    }
}

#[test]
fn snapshots() {
    let mut world = World::builder(rpg()).keep_events().open().unwrap();
    play_lines(&mut world, 8);
    let good = world.snapshot().unwrap();
    accepts_some("snapshots", 300, |rng| {
        let mut image = good.clone();
        damage_in_place(&mut image, rng);
        World::builder(rpg()).snapshot(image).open().map(|mut world| play(&mut world)).is_ok()
    });
}

/// Gives these rows and events, and forgets what it is given.
#[derive(Clone)]
struct Rows {
    rows: Vec<(&'static str, Vec<u8>, Vec<u8>)>,
    events: Vec<Vec<u8>>,
}

impl Rows {
    fn after(lines: usize, config: &Config) -> Self {
        let mut store = MemoryStore::new();
        play_lines(&mut World::builder(config.clone()).store(store.clone()).open().unwrap(), lines);
        let batch = Archive::gather(config.clone(), |loader| store.load(loader)).unwrap().batch();
        Self {
            rows: batch.rows().filter_map(|row| Some((row.kind, row.key, row.value?))).collect(),
            events: batch.events().map(|(_, line)| line).collect(),
        }
    }
}

impl Store for Rows {
    fn load(&mut self, loader: &mut Loader) -> Result<(), LoadError> {
        self.rows.iter().for_each(|(kind, key, value)| loader.row(kind, key, value));
        self.events.iter().for_each(|line| loader.event(line));
        Ok(())
    }

    fn commit(&mut self, _: &Batch) -> Result<(), CommitError> {
        Ok(())
    }
}

/// What PostgreSQL or a game's own store gives back, to a world or to a copy of one.
#[test]
fn rows_and_archives() {
    let stages = [false, true]
        .map(rpg_with)
        .map(|config| [8, 15, 23].map(|lines| (Rows::after(lines, &config), config.clone())));
    accepts_some("rows and archives", 600, |rng| {
        let (mut store, config) = stages.as_flattened().choose(rng).unwrap().clone();
        let (row, event) =
            (rng.random_range(0..store.rows.len()), rng.random_range(0..store.events.len()));
        match rng.random_range(0..10) {
            0 => drop(store.rows.remove(row)),
            1 => store.rows[row].1 = damage(&store.rows[row].1, rng),
            2 => store.events[event] = damage(&store.events[event], rng),
            _ => store.rows[row].2 = damage(&store.rows[row].2, rng),
        }
        let archive = Archive::gather(config.clone(), |loader| store.load(loader));
        let is_sound = archive.is_ok_and(|it| it.batch().rows().count() > 0 && it.is_balanced());
        let Ok(mut world) = World::builder(config).store(store).open() else { return false };
        assert!(is_sound);
        play(&mut world);
        true
    });
}

#[test]
fn files_beside_a_database() {
    let folder = tempfile::tempdir().unwrap();
    let mut world = World::builder(rpg()).database(folder.path().join("w.db")).open().unwrap();
    play_lines(&mut world, 8);
    let paths = folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut good: Vec<_> =
        paths.map(|path| (path.file_name().unwrap().to_owned(), fs::read(path).unwrap())).collect();
    good.sort();
    assert!(good.len() >= 3, "the database, its log and its lock");
    accepts_some("files beside a database", 40, |rng| {
        let (copy, mut files) = (tempfile::tempdir().unwrap(), good.clone());
        let (_, bytes) = &mut files[rng.random_range(0..good.len())];
        // Bardo itself reads only the start of each.
        let start = bytes.len().min(100);
        match rng.random() {
            true => damage_in_place(&mut bytes[..start], rng),
            false => *bytes = damage(bytes, rng),
        }
        files.iter().for_each(|(name, bytes)| fs::write(copy.path().join(name), bytes).unwrap());
        let opened = World::builder(rpg()).database(copy.path().join("w.db")).open();
        opened.map(|mut world| play(&mut world)).is_ok()
    });
}
