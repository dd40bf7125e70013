//! What each role may do.

use bardo::{Audience, BadCommand, Code, Command, Event, Op, Refusal};
use bardo_runner::line::Line;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rights {
    /// Everything.
    Game,
    /// Reading everything, and the mends.
    Admin,
    /// No change, and nothing that is one player's own: what they carry, or a grave's contents.
    Viewer,
}

impl Rights {
    pub fn may_see(self, event: &Event) -> bool {
        self != Self::Viewer || matches!(event.audience, Audience::All | Audience::Operator)
    }

    /// The line, or its refusal.
    pub fn admit(self, line: Line) -> Line {
        let mut command = line?;
        // `at` moves time, and `can` speaks for the game.
        let acts_as_game =
            command.at.is_some() || matches!(&command.op, Op::Hello(hello) if hello.can.is_some());
        let (is_allowed, message) = match self {
            Self::Game => return Ok(command),
            Self::Admin => (
                command.op.is_query() || sign_mend(&mut command),
                "the admin's token allows only the commands that read, `return-grave` and \
                 `move-grave`, with no `at` or `can`; use the game's token",
            ),
            // A `key` could fetch the reply that the game got.
            Self::Viewer => (
                matches!(command.op, Op::Hello(_) | Op::Graves(_) | Op::Ledger(_) | Op::Mods(_))
                    && command.key.is_none(),
                "the viewer's token allows only `hello`, `graves`, `ledger` and `mods`, \
                 with no `at`, `key` or `can`; use the game's token, or the admin's",
            ),
        };
        if is_allowed && !acts_as_game {
            return Ok(command);
        }
        Err(BadCommand::new(command.id, Refusal::new(Code::Denied, message)))
    }
}

/// Marks a mend as an admin's, so that it neither passes for the game's nor takes one of the game's
/// retry keys. Returns whether the command is a mend.
fn sign_mend(command: &mut Command) -> bool {
    let by = match &mut command.op {
        Op::ReturnGrave(mend) => &mut mend.by,
        Op::MoveGrave(mend) => &mut mend.by,
        _ => return false,
    };
    let name = by.as_deref().map(str::trim).filter(|name| !name.is_empty());
    *by = Some(name.map_or_else(|| "an admin".into(), |name| format!("{name} (admin)").into()));
    command.key = command.key.take().map(|key| format!("admin:{key}").into());
    true
}
