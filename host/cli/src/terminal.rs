//! Standard output, on which the text of mods and players stays text.

use std::io::{self, Write};

pub use bardo_runner::text::{quoted, safe, safe_lines};
use serde::Serialize;

pub fn say(text: impl AsRef<str>) -> io::Result<()> {
    writeln!(io::stdout(), "{}", safe_lines(text.as_ref()))
}

pub fn warn(text: impl ToString) {
    eprintln!("warning: {}", safe_lines(&text.to_string()));
}

pub fn say_json(value: &impl Serialize) -> io::Result<()> {
    writeln!(io::stdout(), "{}", serde_json::to_string(value)?)
}

/// Rows under a heading, each column as wide as its widest cell.
pub fn say_table<const N: usize>(heading: [&str; N], rows: &[[String; N]]) -> io::Result<()> {
    // A wider cell sticks out: `format!` panics on a width over 65,535.
    const WIDEST_COLUMN: usize = 200;
    let heading = heading.map(str::to_owned);
    let all: Vec<_> =
        [&heading].into_iter().chain(rows).map(|row| row.each_ref().map(|c| safe(c))).collect();
    let width =
        |column: usize| all.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: [usize; N] = std::array::from_fn(|column| width(column).min(WIDEST_COLUMN));
    all.iter().try_for_each(|row| {
        let cells = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}"));
        say(cells.collect::<Vec<_>>().join("  ").trim_end())
    })
}

/// World time as minutes, seconds and milliseconds.
pub fn time(ms: u64) -> String {
    format!("{:02}:{:02}.{:03}", ms / 60_000, ms / 1000 % 60, ms % 1000)
}

/// A number and its noun, which takes an s unless there is one.
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

pub fn bytes(bytes: u64) -> String {
    match bytes {
        0..1024 => format!("{bytes} B"),
        1024..1_048_576 => format!("{} KiB", bytes >> 10),
        _ => format!("{:.1} MiB", bytes as f64 / 1_048_576.0),
    }
}
