//! A transfer's progress, on standard error: a bar on a terminal, and a line now and then in a log.

use std::{
    cell::{Cell, OnceCell},
    io::{self, IsTerminal, Write},
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::terminal::{bytes, safe};

const LINE_EVERY: Duration = Duration::from_secs(2);
const BAR: &str = "{msg} {wide_bar} {bytes} of {total_bytes}, {eta} left";

pub struct Meter {
    label: String,
    is_silent: bool,
    bar: OnceCell<ProgressBar>,
    /// When the latest line was printed, and the bytes that it showed.
    latest: Cell<Option<(Instant, u64)>>,
}

impl Meter {
    pub fn new(label: &str, json: bool) -> Self {
        Self { label: safe(label), is_silent: json, bar: OnceCell::new(), latest: Cell::new(None) }
    }

    pub fn show(&self, done: u64, total: u64) {
        let is_due = |(at, shown): (Instant, u64)| {
            shown != done && (done == total || at.elapsed() >= LINE_EVERY)
        };
        if self.is_silent {
            return;
        }
        if io::stderr().is_terminal() {
            self.bar.get_or_init(|| self.new_bar(total)).set_position(done);
        } else if self.latest.get().is_none_or(is_due) {
            self.latest.set(Some((Instant::now(), done)));
            let _ = writeln!(io::stderr(), "{}: {} of {}", self.label, bytes(done), bytes(total));
        }
    }

    fn new_bar(&self, total: u64) -> ProgressBar {
        let style = ProgressStyle::with_template(BAR).unwrap_or(ProgressStyle::default_bar());
        let bar = ProgressBar::new(total).with_style(style).with_message(self.label.clone());
        bar.with_finish(ProgressFinish::AndClear)
    }
}
