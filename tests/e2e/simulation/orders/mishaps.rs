//! Piles that rot, and a disk that fails.

use bardo::{Answer, Command, EventKind, GraveKind, World, command};
use rand::{RngExt, seq::IndexedRandom};

use super::{Simulation, count::Stored, deeds};

impl Simulation {
    /// Only this moves time, so a pile whose time is up here has rotted with all that was in it.
    pub(super) fn pass_time(&mut self) {
        self.flush();
        let mut tick = Command::from(command::Tick::new());
        tick.at = Some(self.world.now() + [1, 500, 2000, 9000].choose(&mut self.rng).unwrap());
        let is_pile_due = |world: &World| match world.peek(command::Graves::new().limit(1000)) {
            Ok(Answer::Graves { graves, .. }) => graves.iter().any(|grave| {
                grave.kind == GraveKind::Pile
                    && grave.expires_at.is_some_and(|at| Some(at) <= tick.at)
            }),
            other => panic!("{other:?}"),
        };
        let before = is_pile_due(&self.world).then(|| Stored::read(&self.disk));
        loop {
            self.submit(tick.clone());
            for event in self.flush().iter().flat_map(|step| &step.events) {
                if let EventKind::GraveRemoved(pile) = &event.kind
                    && pile.kind == GraveKind::Pile
                    && pile.expires_at.is_some_and(|at| at <= event.at)
                {
                    self.note("rotted");
                    let graves = &before.as_ref().expect("a grave went before its time").graves;
                    self.tally.rotted.add_stacks(&graves[pile.grave.as_str()]);
                }
            }
            if !is_pile_due(&self.world) {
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
