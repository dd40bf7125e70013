//! Letting the mods choose a point as a respawn is granted.

use super::{Engine, deliver::Turn};
use crate::{
    mods::{Handler, Lane, ModEvent},
    protocol::{Answer, Refusal, command::Respawn},
    state::{PlayerId, PutOff},
};

/// How long a grant waits for a mod that has no room to choose its point.
const PATIENCE_MS: u64 = 5000;

impl Engine {
    #[inline]
    pub(super) fn request_respawn(&mut self, request: &Respawn) -> Result<Answer, Refusal> {
        self.state.check_value(request.data.as_ref())?;
        if self.state.is_heard(Handler::ChooseSpawn) {
            let (id, _) = self.state.online(&request.player)?;
            if let Some(question) = self.state.spawn_question(id, Some(request)) {
                self.choose_point(id, &question, Turn::ASKED);
            }
        }
        self.state.request_respawn(request)
    }

    pub(super) fn player_is_due(&mut self, id: PlayerId) {
        let question =
            self.state.is_heard(Handler::ChooseSpawn).then(|| self.state.spawn_question(id, None));
        if let Some(question) = question.flatten() {
            let can_choose = |index: usize| {
                !self.slots[index].hears(Handler::ChooseSpawn) || self.has_room(index, Lane::Own)
            };
            if (0..self.slots.len()).all(can_choose) {
                self.choose_point(id, &question, Turn { is_asked: false, ..Turn::ASKED });
            } else if self.put_off(id) {
                return;
            }
        }
        // A deadline is listed only while its player exists, so nothing is refused.
        let _ = self.state.player_is_due(id);
    }

    fn choose_point(&mut self, id: PlayerId, question: &ModEvent, turn: Turn) {
        self.state.choosing = Some(id);
        for index in 0..self.slots.len() {
            if self.state.chosen_point.is_none() {
                self.tell(index, question, turn);
            }
        }
        self.state.choosing = None;
    }

    /// Leaves a grant for the next step. Returns false if it has waited long enough.
    fn put_off(&mut self, id: PlayerId) -> bool {
        let (now, until) = (self.state.now(), self.pacing.until().max(self.state.now()) + 1);
        let mut since = until;
        self.state.edit_death(id, |dead| {
            // The millisecond after a kill is no wait for a mod.
            let earlier = dead.put_off.as_ref().filter(|earlier| earlier.since > dead.at);
            since = earlier.map_or(until, |earlier| earlier.since);
            dead.put_off = Some(PutOff { since, until }.into());
        });
        let waits = now < since + PATIENCE_MS;
        if !waits {
            self.state.warn(format!(
                "no mod had room to choose a point in {PATIENCE_MS} ms; using the policy's"
            ));
        }
        waits
    }
}
