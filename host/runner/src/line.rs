//! What a host reads from a game.

use bardo::{BadCommand, Code, Command, Refusal};

/// A line of input: a command, or the reason why it is none.
pub type Line = Result<Command, BadCommand>;

/// The line's refusal by a world that is stopping.
pub fn too_late(line: Line) -> BadCommand {
    let id = line.map_or_else(|bad| bad.id, |command| command.id);
    let message = "the world is stopping; nothing changed, so send it again when it is back";
    BadCommand::new(id, Refusal::new(Code::Busy, message))
}
