//! Carrying out a mod's `kill`: a death like the game's, on that mod's budget.

use super::{Engine, budget::Cost, deliver::Turn};
use crate::{
    mods::{Kill, Lane, Task},
    state::PlayerId,
};

impl Engine {
    pub(super) fn kill_or_defer(&mut self, kill: Kill) {
        self.state.doomed.retain(|life| *life != kill.victim);
        match self.position(&kill.by) {
            Ok(index) if self.behind(index, Lane::Own) > 0 || !self.has_room(index, Lane::Own) => {
                self.defer(index, Task::Kill(kill), Lane::Own);
            }
            _ => self.kill(&kill, false),
        }
    }

    /// A player who is leaving may be forgotten next, so their kill cannot wait.
    pub(super) fn kill_leaver(&mut self, id: PlayerId) {
        let is_theirs = |task: &Task| matches!(task, Task::Kill(kill) if kill.victim.player == id);
        let found = self.state.queued.iter().position(|queued| is_theirs(&queued.task));
        if let Some(Task::Kill(kill)) =
            found.and_then(|at| Some(self.state.queued.remove(at)?.task))
        {
            self.state.doomed.retain(|life| *life != kill.victim);
            self.kill(&kill, true);
        }
    }

    pub(super) fn kill(&mut self, kill: &Kill, is_asked: bool) {
        let mark = self.state.mark();
        let Some(death) = self.state.commit_kill(kill) else { return };
        let (output, mut some_are_spent) = (self.state.output_since(mark) as u64, false);
        self.state.killing_for = Some(kill.by.clone());
        for index in 0..self.slots.len() {
            let lane =
                if self.slots[index].setup.name == kill.by { Lane::Own } else { Lane::Neighbours };
            self.tell(index, &death, Turn { is_asked, ..Turn::unasked(lane) });
            some_are_spent |= self.slots[index].shares[lane as usize].step_is_spent();
        }
        self.state.settle_death();
        self.state.killing_for = None;
        let Ok(index) = self.position(&kill.by) else { return };
        let (share, from_timer) =
            (&mut self.slots[index].shares[Lane::Own as usize], self.state.chain.from_timer);
        share.pay(self.state.now(), Cost { fuel: 0, output, from_timer, from_game: false });
        // No mod can hear a death late, so the next kill waits for a step in which they all have room.
        if some_are_spent {
            share.rest(0);
        }
    }
}
