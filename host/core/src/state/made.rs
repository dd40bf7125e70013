//! What mods have added to the world's items or taken from them, for tools that hold a mod to a total.

use crate::protocol::{Stack, Text};

/// Units that a mod has created or, if negative, removed.
#[derive(Clone, Debug)]
pub struct Made {
    pub by: Text,
    pub item: Text,
    pub units: i64,
}

#[derive(Default)]
pub struct Tally {
    /// A server keeps none.
    pub is_kept: bool,
    /// Since whoever keeps it last took them. A rollback cuts them too.
    pub entries: Vec<Made>,
}

impl Tally {
    pub(crate) fn note(&mut self, by: &Text, stacks: &[Stack], sign: i64) {
        if self.is_kept {
            self.entries.extend(stacks.iter().map(|stack| Made {
                by: by.clone(),
                item: stack.item.clone(),
                units: sign * i64::from(stack.quantity),
            }));
        }
    }
}
