//! A mod that fails: telling the operator, disabling it, and trying it again.

use super::Engine;
use crate::{
    config::ModLimits,
    mods::{Fault, Handler},
    protocol::{Audience, EventKind, Level, Text},
};

/// How a mod has fared lately.
#[derive(Default)]
pub(super) struct Standing {
    /// For each handler, its faults in a row and the time of the latest.
    streaks: [(u32, u64); Handler::ALL.len()],
    pub is_disabled: bool,
    /// When it is, or last was, tried again, and how long that wait is.
    retry: Option<(u64, u64)>,
}

fn has_faded(at: u64, now: u64, limits: &ModLimits) -> bool {
    limits.fade_ms > 0 && now >= at + u64::from(limits.fade_ms)
}

impl Standing {
    #[inline]
    pub fn succeeded(&mut self, handler: Handler) {
        self.streaks[handler as usize].0 = 0;
    }

    /// Returns whether this fault disables the mod.
    fn failed(&mut self, handler: Handler, now: u64, limits: &ModLimits) -> bool {
        let (count, latest) = &mut self.streaks[handler as usize];
        (*count, *latest) = (if has_faded(*latest, now, limits) { 1 } else { *count + 1 }, now);
        if *count < limits.faults_in_a_row {
            return false;
        }
        let (first, longest) = (u64::from(limits.retry_ms), u64::from(limits.fade_ms));
        let wait_ms = match self.retry.filter(|&(at, _)| !has_faded(at, now, limits)) {
            Some((_, last_ms)) if longest == 0 => last_ms.saturating_mul(2).min(u32::MAX.into()),
            Some((_, last_ms)) => (2 * last_ms).min(longest).max(first),
            None => first,
        };
        let retry = (wait_ms > 0).then_some((now + wait_ms, wait_ms));
        *self = Self { is_disabled: true, retry, ..Self::default() };
        true
    }

    pub fn retry_at(&self) -> Option<u64> {
        self.retry.map(|(at, _)| at)
    }
}

impl Engine {
    #[cold]
    pub(super) fn report(&mut self, index: usize, handler: Handler, fault: Fault) {
        let (slot, now) = (&mut self.slots[index], self.state.now());
        let (name, Fault { reason, message, backtrace }) = (slot.setup.name.clone(), fault);
        let (r#mod, call, handler_name) = (name.clone(), slot.calls(), handler.as_str().into());
        let fault =
            EventKind::ModFault { r#mod, reason, handler: handler_name, call, message, backtrace };
        self.state.raise(Audience::Operator, fault);
        if !slot.standing.failed(handler, now, &slot.setup.limits) {
            return;
        }
        let (times, retry_at) = (slot.setup.limits.faults_in_a_row, slot.standing.retry_at());
        let mut message = format!("`{handler}` faulted {times} times in a row; mend it and reload");
        if let Some(at) = retry_at {
            message += &format!(", or it is tried again in {} s", (at - now).div_ceil(1000));
        }
        self.set_aside(|other| *other == name);
        let disabled = EventKind::ModDisabled { r#mod: name, message, retry_at };
        self.state.raise(Audience::Operator, disabled);
    }

    pub(super) fn try_again(&mut self, index: usize) {
        let slot = &mut self.slots[index];
        (slot.standing.is_disabled, slot.restart_due) = (false, true);
        let message = format!("`{}` was disabled, and is tried again", slot.setup.name);
        self.state
            .raise(Audience::Operator, EventKind::Log { r#mod: None, level: Level::Info, message });
    }

    /// Makes a mod's `call`th call end in `fault` without running.
    pub fn plan_fault(&mut self, name: Text, call: u64, fault: Fault) {
        self.planned_faults.insert((name, call), fault);
    }

    /// Makes a planned fault log this line first, if its call had begun by that `seq`.
    pub fn plan_log(&mut self, seq: u64, level: Level, message: String) {
        self.planned_logs.insert(seq, (level, message));
    }
}
