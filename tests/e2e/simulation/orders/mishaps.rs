//! Piles that rot, and a disk that fails.

use std::collections::BTreeMap;

use bardo::{Answer, Command, EventKind, GraveInfo, GraveKind, Stacks, Text, World, command};
use rand::{RngExt, seq::IndexedRandom};

use super::{Simulation, deeds};

/// What is in each pile whose time is up by then.
fn piles_due(world: &World, by: Option<u64>) -> BTreeMap<Text, Stacks> {
    let Ok(Answer::Graves { graves, .. }) = world.peek(command::Graves::new().limit(1000)) else {
        panic!("the graves cannot be listed");
    };
    let is_due = |it: &&GraveInfo| {
        it.kind == GraveKind::Pile && it.expires_at.is_some_and(|at| Some(at) <= by)
    };
    let contents = |pile: &GraveInfo| match world.peek(command::InspectGrave::new(&pile.grave)) {
        Ok(Answer::Grave { items, .. }) => (pile.grave.clone(), items),
        other => panic!("{other:?}"),
    };
    graves.iter().filter(is_due).map(contents).collect()
}

impl Simulation {
    /// Only this moves time, so a pile whose time is up here has rotted with all that was in it.
    pub(super) fn pass_time(&mut self) {
        self.flush();
        let mut tick = Command::from(command::Tick::new());
        tick.at = Some(self.world.now() + [1, 500, 2000, 9000].choose(&mut self.rng).unwrap());
        let due = piles_due(&self.world, tick.at);
        loop {
            self.submit(tick.clone());
            for event in self.flush().iter().flat_map(|step| &step.events) {
                if let EventKind::GraveRemoved(pile) = &event.kind
                    && pile.kind == GraveKind::Pile
                    && pile.expires_at.is_some_and(|at| at <= event.at)
                {
                    self.note("rotted");
                    let stacks = due.get(&pile.grave).expect("a pile went before its time");
                    self.tally.rotted.add_stacks(stacks);
                }
            }
            if piles_due(&self.world, tick.at).is_empty() {
                return;
            }
        }
    }

    pub(super) fn outage(&mut self) {
        self.flush();
        let lands = self.rng.random();
        match lands {
            true => self.disk.fail_after_writing("sync failed"),
            false => self.disk.fail("disk full"),
        }
        for _ in 0..self.rng.random_range(1..8) {
            match self.rng.random_ratio(1, 4) {
                true => self.game.save(),
                false => deeds::act(&mut self.game, &self.world, &mut self.rng),
            }
            self.deliver(true);
        }
        self.disk.heal();
        if self.rng.random_ratio(1, 3) {
            self.note("crash in an outage");
            self.tally.may_have_missed_gifts |= lands;
            self.restart_bardo();
        }
        self.flush();
    }
}
