//! A world's lines in the server's log. A mod chooses how many it causes, so they are rationed;
//! the events themselves have them all.

use std::time::{Duration, Instant};

use bardo::{Event, EventKind, Level, Reply, internal::decode::brief};
use bardo_runner::text::safe;

const LINES_PER_WINDOW: u32 = 100;
const WINDOW: Duration = Duration::from_secs(10);
const MAX_LINE_CHARS: usize = 1000;

fn shown(text: &str) -> String {
    safe(&brief(text, MAX_LINE_CHARS))
}

#[derive(Default)]
pub struct Log {
    window_ends: Option<Instant>,
    lines: u32,
}

impl Log {
    pub fn event(&mut self, Event { kind, seq, .. }: &Event) {
        match kind {
            EventKind::Log { r#mod, level, message, .. }
                if *level != Level::Debug && self.has_room() =>
            {
                let (name, text) = (r#mod.as_deref().map(shown), shown(message));
                match level {
                    Level::Info => tracing::info!(seq, "mod" = name, text, "log"),
                    _ => tracing::warn!(seq, "mod" = name, text, "log"),
                }
            }
            EventKind::ModFault { r#mod, reason, handler, message, .. } if self.has_room() => {
                let (name, text) = (shown(r#mod), shown(message));
                tracing::warn!(seq, "mod" = name, %reason, %handler, text, "mod fault");
            }
            EventKind::ModDisabled { r#mod, message, .. } => {
                tracing::error!(seq, "mod" = shown(r#mod), text = shown(message), "mod disabled");
            }
            _ => {}
        }
    }

    pub fn swap(&self, swap: &str, reply: &Reply) {
        let change = shown(swap);
        match &reply.result {
            Ok(_) => tracing::info!(change, "mods changed"),
            Err(why) => tracing::warn!(change, text = shown(&why.message), "mods unchanged"),
        }
    }

    fn has_room(&mut self) -> bool {
        let now = Instant::now();
        if self.window_ends.is_none_or(|end| end <= now) {
            (self.window_ends, self.lines) = (Some(now + WINDOW), 0);
        }
        self.lines = self.lines.saturating_add(1);
        if self.lines == LINES_PER_WINDOW + 1 {
            tracing::warn!("too many lines; for up to {WINDOW:?} they are only in the events");
        }
        self.lines <= LINES_PER_WINDOW
    }
}
