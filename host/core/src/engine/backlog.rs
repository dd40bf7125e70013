//! Events that a mod's share has no room for. They are rows, so they are undone and stored with the
//! step that caused them.

use super::{Engine, deliver::Turn};
use crate::{
    mods::{Lane, ModEvent, Task, Waiting},
    protocol::Text,
    state::Row,
};

/// 131,072 ordinary events.
const MAX_BACKLOG_BYTES: u64 = 32 << 20;

impl Engine {
    /// Tells a mod of an event now if its share has room, and else in a later step.
    #[inline]
    pub(super) fn tell_or_defer(&mut self, index: usize, event: &ModEvent, mut turn: Turn) {
        let slot = &mut self.slots[index];
        if !slot.hears(event.handler()) {
            return;
        }
        // Each command is good for one such call, so the game's own pace never makes a backlog.
        turn.is_asked =
            turn.from_game && self.is_in_command && !std::mem::replace(&mut slot.was_asked, true);
        if self.behind(index, turn.lane) == 0 && (turn.is_asked || self.has_room(index, turn.lane))
        {
            return self.tell(index, event, turn);
        }
        self.defer(index, Task::Tell(event.clone()), turn.lane);
        if turn.is_asked {
            let chain = self.state.chain.clone();
            self.hear_oldest(index, turn);
            self.deliver_queued();
            self.state.chain = chain;
        }
    }

    #[inline]
    pub(super) fn has_room(&self, index: usize, lane: Lane) -> bool {
        let share = &self.slots[index].shares[lane as usize];
        !share.step_is_spent() && share.ready_at().max(self.pacing.resumes_at) <= self.state.now()
    }

    /// The size of a lane's backlog.
    #[inline]
    pub(super) fn behind(&self, index: usize, lane: Lane) -> u64 {
        let data = self.state.tables.mods.get(&self.slots[index].setup.name);
        data.map_or(0, |data| data.backlog(lane).bytes)
    }

    pub(super) fn defer(&mut self, index: usize, task: Task, lane: Lane) {
        let (behind, slot) = (self.behind(index, lane), &mut self.slots[index]);
        if behind >= MAX_BACKLOG_BYTES {
            slot.missed += 1;
            self.some_missed = true;
            return;
        }
        let waiting = Waiting { lane, task, chain: self.state.chain.clone() };
        self.state.clock.last_timer += 1;
        let order = self.state.clock.last_timer;
        self.state.write(Row::Waiting(slot.setup.name.clone(), order, Some(waiting.into())));
    }

    /// Goes on with the chain of the event that has waited longest in the turn's lane.
    pub(super) fn hear_oldest(&mut self, index: usize, turn: Turn) {
        let name = self.slots[index].setup.name.clone();
        let backlog = self.state.tables.mods.get(&name).map(|data| data.backlog(turn.lane));
        let Some((&order, oldest)) = backlog.and_then(|all| all.events.first_key_value()) else {
            return;
        };
        let Waiting { task, chain, .. } = Waiting::clone(oldest);
        self.state.write(Row::Waiting(name, order, None));
        self.state.chain = chain;
        match task {
            Task::Tell(event) => self.tell(index, &event, turn),
            Task::Kill(kill) => self.kill(&kill, turn.is_asked),
        }
    }

    /// Ends the holds and the waiting events of every mod that `is_gone`.
    pub(super) fn set_aside(&mut self, is_gone: impl Fn(&Text) -> bool) {
        self.state.end_holds(&is_gone);
        let gone = self.state.tables.mods.iter().filter(|(name, _)| is_gone(name));
        let gone: Vec<(Text, Vec<u64>)> =
            gone.map(|(name, data)| (name.clone(), data.waiting().collect())).collect();
        for (name, waiting) in gone.into_iter().filter(|(_, waiting)| !waiting.is_empty()) {
            let count = waiting.len();
            self.state.warn(format!("`{name}` is not running, and misses {count} waiting events"));
            waiting
                .into_iter()
                .for_each(|order| self.state.write(Row::Waiting(name.clone(), order, None)));
        }
    }

    #[cold]
    pub(super) fn warn_of_missed(&mut self) {
        for slot in &mut self.slots {
            if let missed @ 1.. = std::mem::take(&mut slot.missed) {
                self.state.warn(format!(
                    "`{}` misses {missed} events, which come faster than it can hear them; unload the mod that causes them",
                    slot.setup.name
                ));
            }
        }
    }
}
