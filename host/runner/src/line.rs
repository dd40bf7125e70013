//! What a host reads from a game.

use bardo::{BadCommand, Code, Command, Op, Refusal};

/// A line of input: a command, or the reason why it is none.
pub type Line = Result<Command, BadCommand>;

/// The line's refusal by a world that is stopping.
pub fn too_late(line: Line) -> BadCommand {
    let id = line.map_or_else(|bad| bad.id, |command| command.id);
    let message = "the world is stopping; nothing changed, so send it again when it is back";
    BadCommand::new(id, Refusal::new(Code::Busy, message))
}

/// The line, or its refusal. `check` judges the world that a `send-player` names.
pub fn admit_with(line: Line, check: impl FnOnce(&str) -> Option<Refusal>) -> Line {
    let command = line?;
    let refusal = match &command.op {
        Op::SendPlayer(send) => check(&send.to),
        Op::RunErrand(_) => {
            Some(Refusal::new(Code::Denied, "`courier` is Bardo's own; use `send-player`"))
        }
        _ => None,
    };
    match refusal {
        Some(refusal) => Err(BadCommand::new(command.id, refusal)),
        None => Ok(command),
    }
}

/// For a host that has no other world.
pub fn admit_alone(line: Line) -> Line {
    let message = "this host has one world; serve several with `--listen` and `--worlds`";
    admit_with(line, |_| Some(Refusal::new(Code::UnknownWorld, message)))
}
