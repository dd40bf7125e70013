//! What a guest prints, as log lines.

use bardo_core::state::State;

use crate::Level;

pub(super) const MAX_LINE_BYTES: usize = 8 << 10;

/// The unfinished lines of standard output and standard error.
#[derive(Default)]
pub(super) struct Output([Vec<u8>; 2]);

impl Output {
    pub fn write(&mut self, state: &mut State, stream: usize, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let room = MAX_LINE_BYTES - self.0[stream].len();
            self.0[stream].extend(piece.iter().take(room));
            if piece.ends_with(b"\n") {
                self.end_line(state, stream);
            }
        }
    }

    fn end_line(&mut self, state: &mut State, stream: usize) {
        let level = [Level::Info, Level::Warn][stream];
        let line = String::from_utf8_lossy(&self.0[stream]);
        state.api().log(level, line.trim_end_matches(['\r', '\n']));
        self.0[stream].clear();
    }

    #[inline]
    pub fn flush(&mut self, state: &mut State) {
        for stream in 0..self.0.len() {
            if !self.0[stream].is_empty() {
                self.end_line(state, stream);
            }
        }
    }
}
