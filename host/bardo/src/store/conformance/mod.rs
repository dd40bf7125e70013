//! The one suite that every [`Store`] passes. Call it from a test of the store's own crate.
//!
//! ```
//! use bardo::store::{MemoryStore, conformance};
//!
//! conformance::run(|| {
//!     let place = MemoryStore::new();
//!     move || place.clone()
//! })
//! .unwrap();
//! ```
//!
//! It cannot cut the power or a link: test atomicity and durability under those yourself.

mod script;

use bardo_core::config::Inventories;
use script::{Image, Script, WORLD, image};

use super::{CommitError, Store, Stored, open};

/// A rule that a store broke.
#[derive(Debug, thiserror::Error)]
#[error("{rule}: {found}")]
#[non_exhaustive]
pub struct Violation {
    /// What must hold.
    pub rule: &'static str,
    /// What happened.
    pub found: String,
}

type Handle = Box<dyn Store>;
type Place<'a> = Box<dyn FnMut() -> Handle + 'a>;
type Check = for<'a> fn(&mut dyn FnMut() -> Place<'a>, &mut Script) -> Result<(), String>;

const CHECKS: [(&str, Check); 6] = [
    ("a new world keeps its id", keeps_its_id),
    ("a load gives what each commit left", loads_after_each_commit),
    ("one handle commits many batches", commits_many),
    ("a batch that comes again changes nothing", takes_a_batch_twice),
    ("a world has one owner", has_one_owner),
    ("worlds are kept apart", keeps_worlds_apart),
];

/// `new_place` makes an empty place for one world, such as a file's name or a row's key, and
/// returns a function that makes handles on it. Dropping a handle must let another load the world.
pub fn run<'a, P, S>(mut new_place: impl FnMut() -> P) -> Result<(), Violation>
where
    P: FnMut() -> S + 'a,
    S: Store + 'static,
{
    let mut new_place = || -> Place<'a> {
        let mut place = new_place();
        Box::new(move || Box::new(place()))
    };
    for inventories in [Inventories::Bardo, Inventories::Game] {
        let mut script = Script::new(inventories);
        for (rule, check) in CHECKS {
            check(&mut new_place, &mut script).map_err(|found| Violation { rule, found })?;
        }
    }
    Ok(())
}

/// A handle that has loaded its world.
struct Owner {
    store: Handle,
    stored: Stored,
}

impl Owner {
    fn load(place: &mut Place, id: &str, script: &Script) -> Result<Self, String> {
        let mut store = place();
        let stored = open(&mut store, id, script.config.clone()).map_err(|e| e.to_string())?;
        Ok(Self { store, stored })
    }

    fn try_commit(&mut self, script: &mut Script, turn: usize) -> Result<(), CommitError> {
        let batch = &mut script.batches[turn].0;
        batch.number = self.stored.last_batch + 1;
        self.store.commit(batch).map(|()| self.stored.last_batch += 1)
    }

    fn commit(&mut self, script: &mut Script, turn: usize) -> Result<(), String> {
        self.try_commit(script, turn).map_err(|error| format!("a commit failed: {error:?}"))
    }

    fn holds(&self, wanted: &Image) -> Result<(), String> {
        let found = image(&self.stored.to_batch());
        let mut names = wanted.keys().chain(found.keys());
        let Some(name) = names.find(|name| wanted.get(*name) != found.get(*name)) else {
            return Ok(());
        };
        Err(match (wanted.contains_key(name), found.contains_key(name)) {
            (true, false) => format!("{name} is missing"),
            (false, _) => format!("{name} should not be there"),
            (true, true) => format!("{name} has the wrong value"),
        })
    }
}

fn is_at(place: &mut Place, script: &Script, turn: usize) -> Result<(), String> {
    Owner::load(place, "unused", script)?.holds(&script.batches[turn].1)
}

fn keeps_its_id<'a>(new: &mut dyn FnMut() -> Place<'a>, script: &mut Script) -> Result<(), String> {
    let mut place = new();
    let empty = image(&Stored::empty(WORLD, script.config.clone(), true).to_batch());
    [WORLD, "another"].iter().try_for_each(|id| Owner::load(&mut place, id, script)?.holds(&empty))
}

fn loads_after_each_commit<'a>(
    new: &mut dyn FnMut() -> Place<'a>,
    script: &mut Script,
) -> Result<(), String> {
    let mut place = new();
    (0..script.batches.len()).try_for_each(|turn| {
        Owner::load(&mut place, WORLD, script)?.commit(script, turn)?;
        is_at(&mut place, script, turn)
    })
}

fn commits_many<'a>(new: &mut dyn FnMut() -> Place<'a>, script: &mut Script) -> Result<(), String> {
    let (mut place, last) = (new(), script.batches.len() - 1);
    let mut owner = Owner::load(&mut place, WORLD, script)?;
    for turn in 0..=last {
        owner.commit(script, turn)?;
        owner.store.check().map_err(|error| format!("a check failed: {error:?}"))?;
    }
    drop(owner);
    is_at(&mut place, script, last)
}

fn takes_a_batch_twice<'a>(
    new: &mut dyn FnMut() -> Place<'a>,
    script: &mut Script,
) -> Result<(), String> {
    let mut place = new();
    (0..script.batches.len()).try_for_each(|turn| {
        let mut owner = Owner::load(&mut place, WORLD, script)?;
        owner.commit(script, turn)?;
        owner.stored.last_batch -= 1;
        owner.commit(script, turn)?;
        drop(owner);
        is_at(&mut place, script, turn)
    })
}

fn has_one_owner<'a>(
    new: &mut dyn FnMut() -> Place<'a>,
    script: &mut Script,
) -> Result<(), String> {
    let mut place = new();
    let mut first = Owner::load(&mut place, WORLD, script)?;
    first.commit(script, 0)?;
    let Ok(mut second) = Owner::load(&mut place, WORLD, script) else {
        first.commit(script, 1)?;
        drop(first);
        return is_at(&mut place, script, 1);
    };
    second.holds(&script.batches[0].1)?;
    // Before the second commits that number, and after: it must not pass for a batch that came again.
    for is_before in [true, false] {
        match first.try_commit(script, 2) {
            Err(CommitError::Fenced(_)) => {}
            other => return Err(format!("the first handle's commit gave {other:?}, not `Fenced`")),
        }
        if is_before {
            second.commit(script, 1)?;
        }
    }
    drop((first, second));
    is_at(&mut place, script, 1)
}

fn keeps_worlds_apart<'a>(
    new: &mut dyn FnMut() -> Place<'a>,
    script: &mut Script,
) -> Result<(), String> {
    let (mut here, mut there) = (new(), new());
    let mut ahead = Owner::load(&mut here, WORLD, script)?;
    let mut behind = Owner::load(&mut there, WORLD, script)?;
    behind.commit(script, 0)?;
    (0..4).try_for_each(|turn| ahead.commit(script, turn))?;
    drop((ahead, behind));
    is_at(&mut there, script, 0).and(is_at(&mut here, script, 3))
}
