//! What counts as new behaviour: the branches, host calls, values and fuel of a run.

use std::hash::{BuildHasher, Hash};

use bardo::{EventKind, Op, Step, Text, internal::Trace};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::coverage::{MARK, Trail};

/// One thing that was seen. A group takes only so many values, since some are mostly noise.
#[derive(Clone, Copy)]
pub(super) struct Feature {
    group: u64,
    value: u64,
    sort: Sort,
    /// How many moves had been played by then.
    pub moves: usize,
}

#[derive(Clone, Copy, Hash)]
enum Sort {
    /// A branch of a script, or one host function after another.
    Edge,
    /// The host functions of a whole call.
    Path,
    /// The fuel of a known game event with no data. The input is the same, so the state is not.
    State,
    /// A value that was stored, emitted or given to a timer.
    Value,
    /// The fuel of a call, which for compiled code tells nearly every path apart.
    Fuel,
    /// How often a handler ran, and the names that went to the host.
    Count,
}

impl Feature {
    fn room(&self) -> usize {
        match self.sort {
            Sort::Edge => 1 << 16,
            Sort::Path => 128,
            Sort::State | Sort::Value | Sort::Count => 24,
            Sort::Fuel => 32,
        }
    }

    pub fn is(&self, other: &Self) -> bool {
        (self.group, self.value) == (other.group, other.value)
    }

    /// Whether it shows new code or a new state, and not just other numbers.
    pub fn is_strong(&self) -> bool {
        matches!(self.sort, Sort::Edge | Sort::State | Sort::Value)
    }

    /// How much a case that was first to show this deserves to be built on.
    pub fn promise(&self) -> u32 {
        match self.sort {
            Sort::Edge => 32,
            Sort::Path => 12,
            Sort::Value => 16,
            Sort::State => 8,
            Sort::Count => 3,
            Sort::Fuel => 1,
        }
    }
}

#[derive(Default)]
pub(super) struct Coverage {
    groups: FxHashMap<u64, FxHashSet<u64>>,
    pub features: usize,
}

impl Coverage {
    pub fn lacks(&self, feature: &Feature) -> bool {
        let seen = self.groups.get(&feature.group);
        seen.is_none_or(|seen| seen.len() < feature.room() && !seen.contains(&feature.value))
    }

    /// Returns whether the feature is new.
    pub fn add(&mut self, feature: &mut Feature) -> bool {
        let is_new = self.lacks(feature);
        if is_new {
            let seen = self.groups.entry(feature.group).or_default();
            seen.insert(feature.value);
            // So many states for one event are an interpreter's noise.
            if matches!(feature.sort, Sort::State) && seen.len() > 4 {
                feature.sort = Sort::Fuel;
            }
            self.features += 1;
        }
        is_new
    }
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

/// Keeps the top `bits` of a number.
fn rounded(number: u64, bits: u32) -> u64 {
    let dropped = (u64::BITS - number.leading_zeros()).saturating_sub(bits);
    number >> dropped << dropped
}

/// Text with its numbers left out or, with `counts`, rounded: a counter that rises is progress.
fn shape(text: &str, counts: bool) -> u64 {
    let pieces = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    pieces.take(24).fold(0, |shape, piece| match piece[0].is_ascii_digit() {
        true if counts && piece.len() <= 3 => {
            let number = piece.iter().fold(0, |sum, digit| sum * 10 + u64::from(digit - b'0'));
            hash((shape, if number <= 12 { number } else { rounded(number, 2) }))
        }
        true => shape,
        false => hash((shape, piece)),
    })
}

/// Gathers the features of one run.
#[derive(Default)]
pub(super) struct Collector {
    pub features: Vec<Feature>,
    pub trail: Trail,
    seen: FxHashSet<(u64, u64)>,
    /// With probes, exact fuel would only add the interpreter's noise.
    has_probes: bool,
    moves: usize,
    known_event: Option<Text>,
    /// The host functions of the call that is running.
    functions: Vec<u32>,
    calls: FxHashMap<&'static str, u64>,
}

impl Collector {
    pub fn begin_move(&mut self, known_event: Option<Text>) {
        self.moves += 1;
        self.known_event = known_event;
    }

    fn note(&mut self, sort: Sort, group: impl Hash, value: impl Hash) {
        let (group, value) = (hash((sort, group)), hash(value));
        if self.seen.insert((group, value)) {
            self.features.push(Feature { group, value, sort, moves: self.moves });
        }
    }

    pub fn trace(&mut self, trace: Trace) {
        self.trail.trace(trace);
        match trace {
            Trace::HostCall { text: [Some(probe)], .. } if probe.starts_with(MARK) => {
                self.has_probes = true;
                self.note(Sort::Edge, "probe", probe);
            }
            Trace::HostCall { function, text, .. } => {
                if !self.functions.contains(&function) {
                    self.note(Sort::Edge, "call", (self.functions.last().copied(), function));
                    self.functions.push(function);
                }
                let mut text = text.iter().flatten();
                let Some(name) = text.next().map(|name| shape(name, false)) else { return };
                self.note(Sort::Count, function, name);
                // A name that came from the input would open a group for every word.
                text.for_each(|value| {
                    self.note(Sort::Value, (function, name % 16), shape(value, true))
                });
            }
            Trace::Ended { handler, fuel, .. } => self.ended(handler, fuel),
            _ => {}
        }
    }

    fn ended(&mut self, handler: &'static str, fuel: u64) {
        let path = hash(std::mem::take(&mut self.functions));
        self.note(Sort::Path, handler, path);
        let calls = self.calls.entry(handler).or_default();
        *calls += 1;
        let calls = rounded(*calls, 1);
        self.note(Sort::Count, handler, calls);
        self.note(Sort::Fuel, handler, rounded(fuel, 2));
        if self.has_probes || handler == "start" {
            return;
        }
        self.note(Sort::Fuel, (handler, path), fuel);
        self.note(Sort::Fuel, (handler, path, "roughly"), rounded(fuel, 6));
        if let Some(event) = self.known_event.clone().filter(|_| handler == "game-event") {
            self.note(Sort::State, event, fuel);
        }
    }

    /// Refusals are logged, and are branches of the host's that the guest steered into.
    pub fn step(&mut self, op: Option<&Op>, step: &Step) {
        self.trail.step(op, step);
        for event in &step.events {
            if let EventKind::Log { message, .. } = &event.kind
                && let Some((function, rest)) = message.split_once(" refused: ")
            {
                self.note(Sort::Path, "refusal", (function, rest.split(':').next()));
            }
        }
    }
}
