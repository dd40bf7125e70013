//! Each mod that is running hears each death exactly once, before the next death.

use std::collections::BTreeSet;

use bardo::{Event, EventKind, Text};

use super::chaos::MODS;

#[derive(Default)]
pub struct Hearing {
    pub deaf_mods: BTreeSet<Text>,
    life: u64,
    /// Those that have yet to hear of that life's end.
    awaited: BTreeSet<&'static str>,
}

impl Hearing {
    pub fn follow(&mut self, event: &Event) {
        match &event.kind {
            EventKind::Died { life, .. } => {
                self.check_all_heard();
                let running = MODS.into_iter().filter(|name| !self.deaf_mods.contains(*name));
                (self.life, self.awaited) = (*life, running.collect());
            }
            EventKind::Emitted { r#mod, name, data, .. } if name == "heard" => {
                assert_eq!(data.as_ref().unwrap().to_value()["life"], self.life);
                assert!(self.awaited.remove(r#mod.as_str()), "{event:?}");
            }
            // A fault takes the mod's own word with it, but is the proof that it was called.
            EventKind::ModFault { r#mod, handler, .. } if handler == "player-death" => {
                assert!(self.awaited.remove(r#mod.as_str()), "{event:?}");
            }
            EventKind::ModDisabled { r#mod, .. } => drop(self.deaf_mods.insert(r#mod.clone())),
            EventKind::Log { r#mod: None, message, .. } if message.ends_with("is tried again") => {
                self.deaf_mods.retain(|name| !message.starts_with(&format!("`{name}`")));
            }
            _ => {}
        }
    }

    pub fn check_all_heard(&self) {
        assert!(self.awaited.is_empty(), "{:?} never heard life {} end", self.awaited, self.life);
    }
}
