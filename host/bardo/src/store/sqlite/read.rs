//! From tables to the core's rows. No mod runs: recovery is loading.

use std::{collections::HashMap, error::Error, sync::Arc};

use bardo_core::state::{Belongings, Clock, Grave, Row, State, Timer, Totals};
use rusqlite::Connection;
use serde::de::DeserializeOwned;

use super::Stored;
use crate::{Config, Event, Stacks, Text};

type Read<T> = Result<T, Box<dyn Error>>;

fn text(row: &rusqlite::Row, column: usize) -> Read<Text> {
    Ok(row.get_ref(column)?.as_str()?.into())
}

fn json<T: DeserializeOwned>(row: &rusqlite::Row, column: usize) -> Read<T> {
    Ok(serde_json::from_str(row.get_ref(column)?.as_str_or_null()?.unwrap_or("null"))?)
}

/// Visits each row of a table. An error names the table.
pub(super) fn each(
    connection: &Connection,
    table: &str,
    columns: &str,
    mut visit: impl FnMut(&rusqlite::Row) -> Read<()>,
) -> Result<(), String> {
    let mut read = || -> Read<()> {
        let mut statement =
            connection.prepare(&format!("SELECT {columns} FROM {table} ORDER BY 1"))?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            visit(row)?;
        }
        Ok(())
    };
    read().map_err(|error| format!("in the table `{table}`: {error}"))
}

pub(super) fn world(db: &Connection, config: Arc<Config>, durable: bool) -> Result<Stored, String> {
    let mut header = None;
    let columns = "id, now, last_seq, last_player, last_life, last_grave, last_timer, \
                   events_floor, inventories";
    each(db, "world", columns, |row| {
        let clock = Clock {
            now: row.get(1)?,
            last_seq: row.get(2)?,
            last_player: row.get(3)?,
            last_life: row.get(4)?,
            last_grave: row.get(5)?,
            last_timer: row.get(6)?,
        };
        header = Some((text(row, 0)?, clock, row.get(7)?, text(row, 8)?.parse()?));
        Ok(())
    })?;
    let (id, clock, events_floor, inventories) = header.ok_or("the table `world` is empty")?;

    let mut kept = HashMap::<u64, Stacks>::new();
    each(db, "death_locks", "player_id, kept", |row| {
        kept.insert(row.get(0)?, json(row, 1)?);
        Ok(())
    })?;

    let mut state = State::new(config, durable);
    state.restore_clock(clock)?;
    let mut restore = |table, columns, read: &mut dyn FnMut(&rusqlite::Row) -> Read<Row>| {
        each(db, table, columns, |row| Ok(state.restore(read(row)?)?))
    };
    restore("players", "id, record", &mut |row| Ok(Row::Player(row.get(0)?, Some(json(row, 1)?))))?;
    restore("belongings", "player_id, revision, inventory, equipment", &mut |row| {
        let (id, revision) = (row.get(0)?, row.get(1)?);
        let (inventory, equipment) = (json(row, 2)?, json(row, 3)?);
        let kept = kept.remove(&id).unwrap_or_default();
        Ok(Row::Belongings(id, Some(Belongings { revision, inventory, equipment, kept })))
    })?;
    restore("graves", "id, record, items", &mut |row| {
        Ok(Row::Grave(row.get(0)?, Some(Grave { items: json(row, 2)?, ..json(row, 1)? })))
    })?;
    restore("ledger", "item, given, taken, destroyed, sent, received", &mut |row| {
        let (given, taken, destroyed) = (row.get(1)?, row.get(2)?, row.get(3)?);
        let totals = Totals { given, taken, destroyed, sent: row.get(4)?, received: row.get(5)? };
        Ok(Row::Totals(text(row, 0)?, Some(totals)))
    })?;
    restore("mod_storage", "mod, key, value", &mut |row| {
        Ok(Row::Storage(text(row, 0)?, text(row, 1)?, Some(text(row, 2)?)))
    })?;
    restore("mod_timers", "mod, name, due_at, set_order, data", &mut |row| {
        let data = row.get_ref(4)?.as_str_or_null()?.map(str::parse).transpose()?;
        let timer = Timer { due_at: row.get(2)?, order: row.get(3)?, data };
        Ok(Row::Timer(text(row, 0)?, text(row, 1)?, Some(timer)))
    })?;
    restore("mod_events", "id, mod, record", &mut |row| {
        Ok(Row::Waiting(text(row, 1)?, row.get(0)?, Some(json(row, 2)?)))
    })?;
    restore("counters", "name, value", &mut |row| {
        Ok(Row::Counter(text(row, 0)?, Some(row.get(1)?)))
    })?;
    restore("views", "player_id, record", &mut |row| {
        Ok(Row::View(row.get(0)?, Some(json(row, 1)?)))
    })?;
    restore("item_orders", "player, number, record", &mut |row| {
        Ok(Row::Order(text(row, 0)?, row.get(1)?, Some(json(row, 2)?)))
    })?;
    restore("deaths", "life, player, record", &mut |row| {
        Ok(Row::Death(text(row, 1)?, row.get(0)?, Some(json(row, 2)?)))
    })?;
    restore("retry_keys", "key, record", &mut |row| {
        Ok(Row::Retry(text(row, 0)?, Some(json(row, 1)?)))
    })?;
    restore("departures", "player, record", &mut |row| {
        Ok(Row::Departure(text(row, 0)?, Some(json(row, 1)?)))
    })?;
    restore("receipts", "origin, record", &mut |row| {
        Ok(Row::Receipts(text(row, 0)?, Some(json(row, 1)?)))
    })?;
    restore("journeys", "id, record", &mut |row| {
        Ok(Row::Journey(row.get(0)?, Some(json(row, 1)?)))
    })?;

    let mut events = Vec::new();
    each(db, "events", "last_seq, lines", |row| {
        for line in row.get_ref(1)?.as_str()?.lines() {
            events.extend(
                Some(serde_json::from_str::<Event>(line)?).filter(|e| e.seq > events_floor),
            );
        }
        Ok(())
    })?;
    Ok(Stored { id, state, events, events_floor, inventories, last_batch: 0 })
}
