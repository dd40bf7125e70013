//! A batch as the function `bardo.store` takes it.

use std::time::Duration;

use bardo::store::{Batch, Row};
use tokio_postgres::types::ToSql;

use crate::pool::PATIENCE;

/// Events are stored in runs: a row each would cost more than the rest of a death. A run goes only
/// once all its events are too old, so a long one would overstay the history's size.
const RUN_BYTES: usize = 64 << 10;

pub(crate) const STORE: &str = "SELECT stored, locked FROM bardo.store(
    $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16)";

/// How far a world has got, as one handle knows it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Position {
    pub world: i64,
    pub epoch: i64,
    pub batch: i64,
    /// Events up to here have been deleted.
    pub events_floor: i64,
    pub last_audit: i64,
}

#[derive(Default)]
pub(crate) struct Parcel {
    /// Where it leaves its world.
    pub after: Position,
    old_events_floor: i64,
    audit_floor: i64,
    rows: Vec<Row>,
    runs: Vec<(i64, Vec<u8>)>,
    audit: Vec<(i64, Vec<u8>)>,
    pub bytes: usize,
}

impl Parcel {
    pub fn new(before: Position, batch: &Batch) -> Self {
        let rows: Vec<_> = batch.rows().collect();
        let mut runs: Vec<(i64, Vec<u8>)> = Vec::new();
        for (seq, line) in batch.events() {
            match runs.last_mut().filter(|(_, lines)| lines.len() < RUN_BYTES) {
                Some((last_seq, lines)) => {
                    *last_seq = seq as i64;
                    lines.push(b'\n');
                    lines.extend(line);
                }
                None => runs.push((seq as i64, line)),
            }
        }
        let audit: Vec<_> = (before.last_audit + 1..).zip(batch.audit_events()).collect();
        let after = Position {
            batch: batch.number() as i64,
            events_floor: batch.events_floor() as i64,
            last_audit: before.last_audit + audit.len() as i64,
            ..before
        };
        let audit_floor = match audit.is_empty() {
            true => 0,
            false => after.last_audit - i64::from(batch.audit_events_kept()),
        };
        let lines = runs.iter().chain(&audit).map(|(_, lines)| lines.len());
        let bytes = rows.iter().map(weight).chain(lines).sum();
        Self { after, old_events_floor: before.events_floor, audit_floor, rows, runs, audit, bytes }
    }

    /// Pieces of about `bytes` each. They have one number, so the fence lets them all through.
    pub fn split(self, bytes: usize) -> Vec<Self> {
        let mut pieces: Vec<Self> = Vec::new();
        let mut add = |weight: usize, put: &mut dyn FnMut(&mut Self)| {
            if pieces.last().is_none_or(|piece| piece.bytes >= bytes) {
                pieces.push(Self { after: self.after, ..Self::default() });
            }
            if let Some(piece) = pieces.last_mut() {
                piece.bytes += weight;
                put(piece);
            }
        };
        for row in &self.rows {
            add(weight(row), &mut |piece| piece.rows.push(row.clone()));
        }
        for run in &self.runs {
            add(run.1.len(), &mut |piece| piece.runs.push(run.clone()));
        }
        for line in &self.audit {
            add(line.1.len(), &mut |piece| piece.audit.push(line.clone()));
        }
        pieces
    }
}

fn weight(row: &Row) -> usize {
    32 + row.key.len() + row.value.as_ref().map_or(0, Vec::len)
}

/// A second more for each MiB.
pub(crate) fn patience_for(bytes: usize) -> Duration {
    PATIENCE + Duration::from_secs((bytes >> 20) as u64)
}

/// Parcels, turned into the arrays of [`STORE`].
#[derive(Default)]
pub(crate) struct Columns<'a> {
    parts: [Vec<i64>; 6],
    row_parts: Vec<i32>,
    kinds: Vec<&'a str>,
    keys: Vec<&'a [u8]>,
    values: Vec<Option<&'a [u8]>>,
    runs: Lines<'a>,
    audit: Lines<'a>,
}

#[derive(Default)]
struct Lines<'a> {
    parts: Vec<i32>,
    numbers: Vec<i64>,
    bytes: Vec<&'a [u8]>,
}

impl<'a> Lines<'a> {
    fn add(&mut self, part: i32, lines: &'a [(i64, Vec<u8>)]) {
        for (number, bytes) in lines {
            self.parts.push(part);
            self.numbers.push(*number);
            self.bytes.push(bytes);
        }
    }
}

impl<'a> Columns<'a> {
    pub fn of(parcels: &[&'a Parcel]) -> Self {
        let mut all = Self::default();
        for (part, &parcel) in (1..).zip(parcels) {
            let Position { world, epoch, batch, events_floor, .. } = parcel.after;
            let own =
                [world, epoch, batch, parcel.old_events_floor, events_floor, parcel.audit_floor];
            all.parts.iter_mut().zip(own).for_each(|(column, number)| column.push(number));
            for row in &parcel.rows {
                all.row_parts.push(part);
                all.kinds.push(row.kind);
                all.keys.push(&row.key);
                all.values.push(row.value.as_deref());
            }
            all.runs.add(part, &parcel.runs);
            all.audit.add(part, &parcel.audit);
        }
        all
    }

    pub fn parameters(&self) -> Vec<&(dyn ToSql + Sync)> {
        let mut all: Vec<&(dyn ToSql + Sync)> = Vec::with_capacity(16);
        self.parts.iter().for_each(|column| all.push(column));
        all.extend_from_slice(&[&self.row_parts, &self.kinds, &self.keys, &self.values]);
        for Lines { parts, numbers, bytes } in [&self.runs, &self.audit] {
            all.extend_from_slice(&[parts, numbers, bytes]);
        }
        all
    }
}
