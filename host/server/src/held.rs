//! Replies to `send-player`, which wait until the player has arrived or come back.

use std::{
    collections::VecDeque,
    sync::Arc,
    time::{Duration, Instant},
};

use bardo::{Answer, Event, EventKind, Refusal, Reply, Text};

use crate::{client::Client, input::Asker};

/// After this long the reply is `in-transit`, and the game asks again.
const PATIENCE: Duration = Duration::from_secs(5);

struct Entry {
    asker: Asker,
    reply: Reply,
    /// Whose journey the reply waits for, and until when.
    awaits: Option<(Text, Instant)>,
}

/// Oldest first.
#[derive(Default)]
pub struct Held(VecDeque<Entry>);

/// A request's replies keep their order. On a link that stays open, a world that is away must not
/// hold up the game's other replies.
fn in_order(asker: &Asker) -> Option<*const Client> {
    match asker {
        Asker::Client(ticket) if ticket.client.is_request() => Some(Arc::as_ptr(&ticket.client)),
        _ => None,
    }
}

impl Held {
    /// Answers at once, unless the reply must wait for `traveller` or for its turn.
    pub fn answer(&mut self, asker: Asker, reply: Reply, traveller: Option<Text>) {
        let is_behind = in_order(&asker)
            .is_some_and(|client| self.0.iter().any(|it| in_order(&it.asker) == Some(client)));
        if traveller.is_none() && !is_behind {
            return asker.answer(reply);
        }
        let awaits = traveller.map(|player| (player, Instant::now() + PATIENCE));
        self.0.push_back(Entry { asker, reply, awaits });
    }

    pub fn note(&mut self, event: &Event) {
        let (player, result) = match &event.kind {
            EventKind::PlayerSent { player, destination, .. } => {
                (player, Ok(Answer::sent(destination)))
            }
            EventKind::SendFailed { player, error, message, .. } => {
                (player, Err(Refusal::new(*error, message)))
            }
            _ => return,
        };
        for entry in &mut self.0 {
            if entry.awaits.take_if(|(awaited, _)| awaited == player).is_some() {
                entry.reply.result = result.clone();
            }
        }
    }

    /// How long it is until a reply has waited enough.
    pub fn rest(&self) -> Option<Duration> {
        let (_, until) = self.0.iter().find_map(|entry| entry.awaits.as_ref())?;
        Some(until.saturating_duration_since(Instant::now()))
    }

    /// Sends the replies that no longer wait.
    pub fn release(&mut self) {
        let mut blocked = Vec::new();
        for _ in 0..self.0.len() {
            let Some(entry) = self.0.pop_front() else { break };
            let client = in_order(&entry.asker);
            if client.is_some_and(|client| blocked.contains(&client)) {
                self.0.push_back(entry);
            } else if entry.awaits.as_ref().is_some_and(|(_, until)| Instant::now() < *until) {
                blocked.extend(client);
                self.0.push_back(entry);
            } else {
                entry.asker.answer(entry.reply);
            }
        }
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.0.drain(..).for_each(|entry| entry.asker.answer(entry.reply));
    }
}
