//! The exit status.

/// How a command ended, if its usage and input were fine.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Fine,
    Failed,
}

impl Verdict {
    pub fn of(fine: bool) -> Self {
        if fine { Self::Fine } else { Self::Failed }
    }
}
