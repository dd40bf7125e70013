//! What a world gives back: a step's events, and a command's reply.

use serde::{Deserialize, Serialize, Serializer};

use super::{Answer, Event, Json, Refusal};

/// The output of one command, or of time passing: events, then at most one reply.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// What happened, in order.
    pub events: Vec<Event>,
    /// The command's reply. None if no command ran.
    pub reply: Option<Reply>,
    /// Where the wall clock made work wait, which a replay must repeat.
    #[doc(hidden)]
    pub pauses: Vec<Pause>,
}

/// After the step's `call`th call, the mod's time was up. It had taken `ms`, or with 0, the game had
/// asked for that call, and the mod need not rest.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Pause {
    pub call: u32,
    pub ms: u32,
}

impl Step {
    /// The step as the JSON Lines protocol sends it, one item a line.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        let events = self.events.iter().map(serde_json::to_string);
        // Every map in these types has text keys, so writing JSON cannot fail.
        events.chain(self.reply.iter().map(serde_json::to_string)).flatten()
    }
}

/// The one reply that every command gets.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reply {
    /// The command's `id`.
    pub id: Option<Json>,
    /// What the command answered, or why it changed nothing.
    pub result: Result<Answer, Refusal>,
}

impl Reply {
    /// The reply to the command with this `id`.
    pub fn new(id: Option<Json>, result: Result<Answer, Refusal>) -> Self {
        Self { id, result }
    }
}

impl Serialize for Reply {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Line<'a, T> {
            reply: &'a Option<Json>,
            ok: bool,
            #[serde(flatten)]
            rest: T,
        }
        let reply = &self.id;
        match &self.result {
            Ok(rest) => Line { reply, ok: true, rest }.serialize(serializer),
            Err(rest) => Line { reply, ok: false, rest }.serialize(serializer),
        }
    }
}
