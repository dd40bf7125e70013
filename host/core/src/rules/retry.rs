//! Retry keys: a command that is sent again gets its first reply and changes nothing.

use super::check_name;
use crate::{
    protocol::{Answer, Code, Op, Refusal, Text, refuse},
    state::{FirstReply, Retry, Row, State, stable_hash},
};

/// Expired keys are dropped a few at a time as new ones come, so idle time causes no write.
const PRUNED_PER_KEY: usize = 4;

/// A command under a retry key.
pub(crate) struct Attempt {
    key: Text,
    fingerprint: u64,
    fleeting: bool,
    is_death: bool,
}

impl Attempt {
    pub fn new(key: Text, op: &Op) -> Self {
        Self {
            key,
            fingerprint: stable_hash(serde_json::to_vec(op).unwrap_or_default()),
            fleeting: matches!(op, Op::Move(_) | Op::Tick(_) | Op::Hit(_) | Op::Carrying(_)),
            is_death: matches!(op, Op::Death(_)),
        }
    }
}

impl State {
    fn has_expired(&self, first_at: u64, now: u64) -> bool {
        now.saturating_sub(first_at) >= self.config.limits.retry_key_ms.into()
    }

    /// The reply for an attempt that must not run, as of `now`.
    pub(crate) fn earlier_reply(
        &self,
        attempt: &Attempt,
        now: u64,
    ) -> Option<Result<Answer, Refusal>> {
        let first =
            self.tables.retries.get(&attempt.key).filter(|r| !self.has_expired(r.at, now))?;
        Some(match (first.fingerprint == attempt.fingerprint, &first.reply) {
            (true, FirstReply::Answer(answer)) => Ok(answer.clone()),
            (true, FirstReply::Refusal(refusal)) => Err(refusal.clone()),
            (false, _) => refuse!(
                KeyReused,
                "the key `{}` was for another command; use a new one",
                attempt.key
            ),
        })
    }

    pub(crate) fn make_room_for(&mut self, attempt: &Attempt) -> Result<(), Refusal> {
        check_name("retry key", &attempt.key)?;
        let oldest = self.tables.retries_by_age.iter().take(PRUNED_PER_KEY);
        let expired = oldest.filter(|(at, _)| self.has_expired(*at, self.now()));
        for key in expired.map(|(_, key)| key.clone()).collect::<Vec<_>>() {
            self.write(Row::Retry(key, None));
        }
        let limit = self.config.limits.retry_keys;
        if self.tables.retries.len() < limit as usize {
            return Ok(());
        }
        match self.tables.fleeting_retries_by_age.first() {
            Some((_, oldest)) => self.write(Row::Retry(oldest.clone(), None)),
            // A death cannot wait for room.
            None if attempt.is_death => {}
            None => {
                return refuse!(
                    OverLimit,
                    "{limit} retry keys are live; raise `limits.retry_keys`"
                );
            }
        }
        Ok(())
    }

    pub(crate) fn remember(&mut self, attempt: Attempt, op: &Op, result: &Result<Answer, Refusal>) {
        let Attempt { key, fingerprint, fleeting, .. } = attempt;
        // That is no final reply: a `send-player` gets its own later, and a `join` runs again.
        if result.as_ref().is_err_and(|refusal| refusal.code == Code::InTransit) {
            let Op::SendPlayer(send) = op else { return };
            self.add_asker(&send.player, (key.clone(), fingerprint));
        }
        self.write_reply((key, fingerprint), fleeting, result);
    }

    /// Replaces or removes a first reply, unless its key has gone to another command.
    pub(super) fn amend_reply(
        &mut self,
        (key, fingerprint): (Text, u64),
        result: Option<&Result<Answer, Refusal>>,
    ) {
        if self.tables.retries.get(&key).is_none_or(|first| first.fingerprint == fingerprint) {
            match result {
                Some(result) => self.write_reply((key, fingerprint), false, result),
                None => self.write(Row::Retry(key, None)),
            }
        }
    }

    fn write_reply(
        &mut self,
        (key, fingerprint): (Text, u64),
        fleeting: bool,
        result: &Result<Answer, Refusal>,
    ) {
        let reply = result.clone().map_or_else(FirstReply::Refusal, FirstReply::Answer);
        self.write(Row::Retry(key, Some(Retry { at: self.now(), fingerprint, reply, fleeting })));
    }
}
