//! Where a client may send players.

use bardo::{Code, Refusal, internal::decode::brief};
use bardo_runner::line::{Line, admit_with};

use crate::scope::Scope;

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
