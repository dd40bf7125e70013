//! Where a client may send players.

use bardo::{BadCommand, Code, Op, Refusal, internal::decode::brief};
use bardo_runner::line::Line;

use crate::scope::Scope;

/// The line, or its refusal. `check` judges the world that a `send-player` names.
fn admit_with(line: Line, check: impl FnOnce(&str) -> Option<Refusal>) -> Line {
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

/// For a client of the world `from`. Items come with a player, so its token must reach `to`.
pub fn admit(line: Line, from: &str, scope: &Scope) -> Line {
    admit_with(line, |to| {
        if to == from {
            let message = format!("`to` is this world, `{from}`; name another");
            return Some(Refusal::new(Code::InvalidCommand, message));
        }
        (!scope.may_send_to(to)).then(|| {
            let (to, mend) = (brief(to, 64), "make one with `bardo token --send-to`");
            Refusal::new(Code::Denied, format!("this token may send nobody to `{to}`; {mend}"))
        })
    })
}

/// For a host that has no other world.
pub fn admit_alone(line: Line) -> Line {
    let message = "`--stdio` serves one world; serve several with `--listen` and `--worlds`";
    admit_with(line, |_| Some(Refusal::new(Code::UnknownWorld, message)))
}
