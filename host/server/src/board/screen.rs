//! What every player's screen holds, from the standard vocabulary's emits to all.

use std::collections::VecDeque;

use bardo_runner::shown::{HudLine, Scoreboard, Shown};
use serde::Serialize;

const MAX_CHAT_LINES: usize = 5;
const MAX_HUD_LINES: usize = 8;
const CHAT_MS: u64 = 30_000;

#[derive(Clone, Serialize)]
struct Message {
    text: String,
    #[serde(skip)]
    ends_at: u64,
}

#[derive(Clone, Default, Serialize)]
pub struct Screen {
    chat: VecDeque<Message>,
    announcement: Option<Message>,
    hud: Vec<HudLine>,
    /// Whether a line was pushed out since the HUD was last empty.
    is_hud_cut: bool,
    scoreboard: Scoreboard,
}

impl Screen {
    pub fn show(&mut self, shown: Shown, at: u64) {
        match shown {
            Shown::Chat(text) => {
                self.chat.push_back(Message { text, ends_at: at + CHAT_MS });
                self.chat.drain(..self.chat.len().saturating_sub(MAX_CHAT_LINES));
            }
            Shown::Announce { text, duration_ms } => {
                self.announcement = Some(Message { text, ends_at: at.saturating_add(duration_ms) });
            }
            Shown::Hud(line) => match self.hud.iter_mut().find(|old| old.id == line.id) {
                Some(old) => *old = line,
                None => self.hud.push(line),
            },
            Shown::Scoreboard(scoreboard) => self.scoreboard = scoreboard,
        }
        self.expire(at);
        if self.hud.len() > MAX_HUD_LINES {
            self.hud.remove(0);
            self.is_hud_cut = true;
        }
    }

    pub fn as_of(&self, now: u64) -> Self {
        let mut screen = self.clone();
        screen.expire(now);
        screen
    }

    fn expire(&mut self, now: u64) {
        self.chat.retain(|line| line.ends_at > now);
        self.announcement.take_if(|announcement| announcement.ends_at <= now);
        self.hud.retain(|line| !line.is_clear_at(now));
        self.is_hud_cut &= !self.hud.is_empty();
    }
}
