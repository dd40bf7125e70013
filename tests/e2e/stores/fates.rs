//! Commits that fail, whose fate is unknown, or that are fenced.

use std::sync::{Arc, Mutex, mpsc};

use bardo::{
    Command, World,
    store::{Batch, CommitError, LoadError, Loader, MemoryStore, Store},
};
use bardo_tests::{
    Output,
    network::{PATIENCE, eventually},
};
use serde_json::{Value, json};

use super::{gift, rpg, send, with_gold};

#[derive(Clone, Copy, Default)]
enum Weather {
    #[default]
    Fair,
    Refusing,
    /// The next commit lands, and from then on the link is down.
    LosingAReply,
    Panicking,
}

#[derive(Default)]
struct Link {
    weather: Weather,
    /// The number of each batch that was tried, and its rows.
    tried: Vec<(u64, usize)>,
}

/// A store behind a link that a test controls.
#[derive(Clone, Default)]
struct Remote {
    store: MemoryStore,
    link: Arc<Mutex<Link>>,
}

impl Remote {
    fn set(&self, weather: Weather) {
        *self.link.lock().unwrap() = Link { weather, tried: Vec::new() };
    }

    fn tried(&self) -> Vec<(u64, usize)> {
        self.link.lock().unwrap().tried.clone()
    }

    fn reopen(&self) -> World {
        rpg().store(self.store.clone()).open().unwrap()
    }
}

impl Store for Remote {
    fn load(&mut self, loader: &mut Loader) -> Result<(), LoadError> {
        self.store.load(loader)
    }

    fn commit(&mut self, batch: &Batch) -> Result<(), CommitError> {
        let mut link = self.link.lock().unwrap();
        link.tried.push((batch.number(), batch.rows().count()));
        match link.weather {
            Weather::Fair => self.store.commit(batch),
            Weather::Refusing => Err(CommitError::Failed("no route".into())),
            Weather::LosingAReply => {
                link.weather = Weather::Refusing;
                self.store.commit(batch).and(Err(CommitError::Unknown("no reply".into())))
            }
            Weather::Panicking => panic!("the store's own bug"),
        }
    }

    fn check(&mut self) -> Result<(), CommitError> {
        self.store.check()
    }
}

fn submit(world: &mut World, command: Value) {
    world.submit(world.now(), Command::from_value(command).unwrap());
}

fn gold(world: &mut World) -> Value {
    send(world, json!({"op": "ledger"})).ok().reply["items"]["gold"]["held"].take()
}

/// A world whose gift `second` is stored, though it has not been told so.
fn in_doubt(remote: &Remote) -> World {
    let mut world = with_gold(remote.clone());
    remote.set(Weather::LosingAReply);
    submit(&mut world, gift("second"));
    eventually("some retries", || remote.tried().len() >= 4);
    world
}

#[test]
fn a_commit_that_failed_is_undone_and_the_world_goes_on_later() {
    let remote = Remote::default();
    let mut world = with_gold(remote.clone());
    remote.set(Weather::Refusing);
    assert_eq!(send(&mut world, gift("second")).reply["error"], "storage-failed");
    assert!(gold(&mut world) == 1 && !world.has_ended());
    remote.set(Weather::Fair);
    eventually("the recovery", || world.poll().is_none() && !world.is_failing());
    send(&mut world, gift("second")).ok();
    assert_eq!(gold(&mut remote.reopen()), 2);
}

#[test]
fn a_commit_whose_fate_is_unknown_comes_again_and_is_never_undone() {
    let remote = Remote::default();
    let mut world = in_doubt(&remote);
    submit(&mut world, gift("third"));
    assert!(world.poll().is_none() && !world.is_failing());
    assert_eq!(world.storage_error().as_deref(), Some("no route"));
    let tried = remote.tried();
    assert!(tried.iter().all(|batch| *batch == tried[0]), "{tried:?}");

    remote.set(Weather::Fair);
    world.flush();
    let outputs = std::iter::from_fn(|| world.poll()).map(|step| Output::from(&step).ok());
    assert_eq!((outputs.count(), world.storage_error()), (2, None));
    assert_eq!(gold(&mut remote.reopen()), 3);
}

#[test]
fn closing_in_doubt_overwrites_nothing_and_a_retry_counts_once() {
    let remote = Remote::default();
    let last = Output::from(in_doubt(&remote).close().last().unwrap());
    assert_eq!(last.reply["error"], "storage-failed");
    let tried = remote.tried();
    assert!(tried.iter().all(|batch| *batch == tried[0]), "{tried:?}");
    let mut world = remote.reopen();
    assert_eq!(gold(&mut world), 2);
    send(&mut world, gift("second")).ok();
    assert_eq!(gold(&mut world), 2);
}

#[test]
fn a_fence_ends_a_world_in_doubt_and_leaves_the_new_owner_alone() {
    let remote = Remote::default();
    let mut old = in_doubt(&remote);
    let mut new = remote.reopen();
    send(&mut new, gift("third")).ok();
    remote.set(Weather::Fair);
    old.flush();
    let last = Output::from(&std::iter::from_fn(|| old.poll()).last().unwrap());
    assert!(last.reply["error"] == "storage-failed" && old.has_ended());
    for command in [gift("fourth"), json!({"op": "ledger"})] {
        assert_eq!(send(&mut old, command).reply["error"], "storage-failed");
    }
    assert_eq!(old.next_deadline(), None);
    drop((old, new));
    assert_eq!(remote.tried().len(), 1);
    assert_eq!(gold(&mut remote.reopen()), 3);
}

#[test]
fn a_world_that_only_reads_learns_of_its_fence() {
    let store = MemoryStore::new();
    let mut old = with_gold(store.clone());
    let _new = rpg().store(store).open().unwrap();
    eventually("the refusal", || send(&mut old, json!({"op": "ledger"})).reply["ok"] == false);
    assert!(old.has_ended() && old.storage_error().unwrap().contains("another handle"));
}

#[test]
fn a_store_that_panics_ends_its_world_and_wakes_the_game() {
    let (remote, (wake, woken)) = (Remote::default(), mpsc::channel());
    let builder = rpg().store(remote.clone()).on_stored(move || _ = wake.send(()));
    let mut world = builder.open().unwrap();
    remote.set(Weather::Panicking);
    submit(&mut world, json!({"op": "join", "player": "ada"}));
    woken.recv_timeout(PATIENCE).unwrap();
    let last = Output::from(&std::iter::from_fn(|| world.poll()).last().unwrap());
    assert!(last.reply["error"] == "storage-failed" && world.has_ended());
}
