//! What falls due as time moves: grants, locks and graves, and the mods' timers and leftover work.

use super::{Engine, deliver::Turn, slot::Slot};
use crate::{
    mods::{Lane, ModEvent},
    state::{Due, Row},
};

#[derive(Clone, Copy)]
enum Next {
    Core(Due),
    /// For the mod in this slot.
    Mod(usize, Work),
}

#[derive(Clone, Copy)]
enum Work {
    Retry,
    Restart,
    Waiting(Lane),
    Timer,
}

impl Engine {
    /// The world time at which something next happens unasked.
    pub fn next_deadline(&self) -> Option<u64> {
        self.next(false).map(|(at, _)| at.max(self.state.now()))
    }

    #[inline]
    fn next(&self, within_step: bool) -> Option<(u64, Next)> {
        let mut earliest: Option<(u64, Next)> = None;
        for (index, slot) in self.slots.iter().enumerate() {
            self.list_work(slot, |at, lane, work| {
                let is_spent = within_step && slot.shares[lane as usize].step_is_spent();
                if !is_spent && earliest.is_none_or(|(other, _)| at < other) {
                    earliest = Some((at, Next::Mod(index, work)));
                }
            });
        }
        // Chosen before the pause is counted, so that after it the longest wait ends first.
        let of_mods = earliest.map(|(at, next)| (at.max(self.pacing.resumes_at), next));
        match self.state.tables.deadlines.first() {
            Some(&(at, due)) if of_mods.is_none_or(|(other, _)| at <= other) => {
                Some((at, Next::Core(due)))
            }
            _ => of_mods,
        }
    }

    /// Shows `offer` each kind of work that a mod has, with its earliest time and the lane that pays.
    #[inline]
    fn list_work(&self, slot: &Slot, mut offer: impl FnMut(u64, Lane, Work)) {
        let own = &slot.shares[Lane::Own as usize];
        if slot.standing.is_disabled {
            if let Some(at) = slot.standing.retry_at() {
                offer(at.max(own.ready_at()), Lane::Own, Work::Retry);
            }
            return;
        }
        if slot.restart_due {
            offer(own.ready_at(), Lane::Own, Work::Restart);
        }
        let Some(data) = self.state.tables.mods.get(&slot.setup.name) else { return };
        for lane in Lane::ALL.into_iter().filter(|&lane| data.backlog(lane).bytes > 0) {
            offer(slot.shares[lane as usize].ready_at(), lane, Work::Waiting(lane));
        }
        if let Some((&(due_at, _), _)) = data.agenda.first_key_value() {
            offer(due_at.max(own.timers_ready_at()), Lane::Own, Work::Timer);
        }
    }

    /// Ends the present chain, then runs whatever it made due at once.
    #[inline]
    pub(super) fn settle(&mut self) {
        self.end_chain();
        self.run_due(self.state.now());
    }

    /// Runs everything that is due by `until`, each at its own time and as a chain of its own.
    #[inline]
    pub(super) fn run_due(&mut self, until: u64) {
        while let Some((at, next)) = self.next(true).filter(|(at, _)| *at <= until) {
            self.state.clock.now = at.max(self.state.now());
            self.run_next(next);
        }
    }

    fn run_next(&mut self, next: Next) {
        self.begin_chain(matches!(next, Next::Mod(_, Work::Timer)));
        match next {
            Next::Core(Due::Player(id)) => self.player_is_due(id),
            Next::Core(Due::Grave(id)) => self.state.expire_grave(id),
            Next::Mod(index, Work::Retry) => self.try_again(index),
            Next::Mod(index, Work::Restart) => {
                _ = self.ensure_started(index, Turn::unasked(Lane::Own))
            }
            Next::Mod(index, Work::Waiting(lane)) => self.hear_oldest(index, Turn::unasked(lane)),
            Next::Mod(index, Work::Timer) => self.fire_timer(index),
        }
        self.end_chain();
    }

    fn fire_timer(&mut self, index: usize) {
        let owner = self.slots[index].setup.name.clone();
        let Some(all) = self.state.tables.mods.get(&owner) else { return };
        let Some(name) = all.agenda.values().next().cloned() else { return };
        let data = all.timers.get(&name).and_then(|timer| timer.data.clone());
        self.state.write(Row::Timer(owner, name.clone(), None));
        self.tell(index, &ModEvent::Timer { name, data }, Turn::unasked(Lane::Own));
    }
}
