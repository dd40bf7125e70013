//! A world's stay on this machine, from its claim to its release.

use std::{
    sync::{Arc, atomic::Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};

use anyhow::Result;
use bardo::internal::decode::brief;
use bardo_postgres::{Summons, Unreachable};
use bardo_runner::{
    progress::{Condition, Status},
    text::safe,
};

use crate::{
    catalog::Tenure,
    fleet::Fleet,
    hosted::Hosted,
    standing::{HAS_DEPARTURES, Note},
    stopping::Unstored,
    worlds::Server,
};

const LOOK_EVERY: Duration = Duration::from_millis(100);
/// A world that cannot be opened stays with its owner, which tries again ever more rarely.
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// Every node reads every note, several times a second.
const MAX_WHY_CHARS: usize = 1000;

pub struct Tenancy {
    server: Arc<Server>,
    fleet: Arc<Fleet>,
    tenure: Box<dyn Tenure>,
    revision: i64,
    noted: Option<Note>,
}

impl Tenancy {
    pub fn new(server: Arc<Server>, fleet: Arc<Fleet>, tenure: Box<dyn Tenure>) -> Self {
        Self { server, fleet, tenure, revision: 0, noted: None }
    }

    /// Returns what could not be stored, if the server is stopping.
    pub fn run(mut self) -> Option<Unstored> {
        let _span = tracing::info_span!("world", world = self.tenure.name()).entered();
        let (mut pause, mut unstored, mut has_departures) = (FIRST_PAUSE, None, false);
        let why = loop {
            if let Some(why) = self.reason_to_leave() {
                break why;
            }
            match self.open() {
                Ok(world) => {
                    tracing::info!(revision = self.revision, "opened");
                    self.attend(&world);
                    self.server.remove_world(&world);
                    world.stop(Instant::now() + self.server.drain);
                    world.join();
                    unstored = world.unstored().filter(|_| self.server.is_stopping());
                    (pause, has_departures) =
                        (FIRST_PAUSE, world.shared.has_departures.load(Relaxed));
                }
                Err(error) => {
                    let why = brief(&format!("{error:#}"), MAX_WHY_CHARS);
                    tracing::error!(why = safe(&why), ?pause, "cannot be opened; will try again");
                    let is_own_fault =
                        !error.is::<Unreachable>() && self.fleet.catalog.trouble().is_none();
                    let status = if is_own_fault { Status::Failed } else { Status::StorageFailed };
                    self.rest(pause, &Condition { status, why: Some(why) });
                    pause = if is_own_fault { LONGEST_PAUSE.min(2 * pause) } else { FIRST_PAUSE };
                }
            }
        };
        // The last note would pass for that of this node's next claim.
        if self.fleet.catalog.trouble().is_none() {
            let _ = self.tenure.set_note(has_departures.then_some(HAS_DEPARTURES));
        }
        tracing::info!(why, "released");
        unstored
    }

    fn reason_to_leave(&self) -> Option<&'static str> {
        match self.tenure.summons() {
            _ if self.server.is_stopping() => Some("the server is stopping"),
            Some(Summons::Lost) => Some("the lease was lost"),
            Some(Summons::Closed) => Some("it was closed"),
            Some(Summons::HandOver) => Some("another node is to run it"),
            Some(Summons::Redefined) | None => None,
        }
    }

    fn is_summoned(&self) -> bool {
        self.server.is_stopping() || self.tenure.summons().is_some()
    }

    fn open(&mut self) -> Result<Arc<Hosted>> {
        let (definition, revision) = self.tenure.definition()?;
        self.revision = revision;
        let (builder, clock, loader) =
            self.fleet.library.assemble(&definition, &*self.fleet.catalog)?;
        let builder = self.tenure.store(builder);
        let world = Hosted::open(self.tenure.name(), builder, clock, loader, None)?;
        Ok(self.server.add_world(world))
    }

    /// Until the world is to stop, or has to be loaded again.
    fn attend(&mut self, world: &Hosted) {
        loop {
            let condition = world.condition(self.server.stall);
            if self.is_summoned() {
                return;
            }
            let has_ended = world.has_ended() || condition.status == Status::Stopped;
            self.note(condition);
            thread::park_timeout(LOOK_EVERY);
            if has_ended {
                return;
            }
        }
    }

    fn rest(&mut self, pause: Duration, condition: &Condition) {
        let until = Instant::now() + pause;
        loop {
            self.note(condition.clone());
            thread::park_timeout(LOOK_EVERY);
            if Instant::now() >= until || self.is_summoned() {
                return;
            }
        }
    }

    /// One that cannot be written is tried again at the next look.
    fn note(&mut self, condition: Condition) {
        let note = Note { owner: self.fleet.catalog.own_id(), revision: self.revision, condition };
        if self.noted.as_ref() != Some(&note) && self.fleet.catalog.trouble().is_none() {
            let text = serde_json::to_string(&note).ok();
            self.noted = self.tenure.set_note(text.as_deref()).ok().map(|()| note);
        }
    }
}
