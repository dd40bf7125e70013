//! From the core's rows to tables, one transaction for each batch.

use bardo_core::state::Row;
use rusqlite::{Connection, Params, Result, params};
use serde::Serialize;

use super::{Batch, Database};
use crate::{Event, EventKind, LockInfo};

/// Events are stored in runs: a row each would cost more than the rest of a death.
const EVENTS_PER_ROW: usize = 256;
/// A row goes only once all its events are too old, so a long one would overstay the history's size.
const BYTES_PER_ROW: usize = 256 << 10;
/// More than an ordinary step needs, so that a nearly full disk does not pass for a healed one.
const PROBE_BYTES: u32 = 256 << 10;

fn json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value)
        .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
}

fn run(connection: &Connection, sql: &str, parameters: impl Params) -> Result<()> {
    connection.prepare_cached(sql)?.execute(parameters).map(drop)
}

impl Database {
    pub(super) fn write(&mut self, batch: &Batch) -> Result<()> {
        if batch.repairs_after.is_some() {
            self.prove_room()?;
        }
        let db = self.connection.transaction()?;
        if let Some(seq) = batch.repairs_after {
            run(&db, "DELETE FROM probe", [])?;
            run(&db, "DELETE FROM events WHERE last_seq > ?", [seq])?;
            run(&db, "DELETE FROM audit WHERE seq > ?", [seq])?;
        }
        let clock = &batch.changes.clock;
        run(
            &db,
            "UPDATE world SET now = ?, last_seq = ?, last_player = ?, last_life = ?, last_grave = ?,
                last_timer = ?, events_floor = ?, inventories = ?",
            params![
                clock.now,
                clock.last_seq,
                clock.last_player,
                clock.last_life,
                clock.last_grave,
                clock.last_timer,
                batch.events_floor,
                batch.changes.inventories.as_str(),
            ],
        )?;
        batch.changes.rows.iter().try_for_each(|row| write_row(&db, row))?;
        batch
            .changes
            .locks
            .iter()
            .try_for_each(|(id, lock)| write_lock(&db, *id, lock.as_ref()))?;
        run(&db, "DELETE FROM events WHERE last_seq <= ?", [batch.events_floor])?;
        write_events(&db, &batch.events)?;
        batch.audited().try_for_each(|event| write_audit(&db, event, batch.audit_rows))?;
        db.commit()
    }

    fn prove_room(&mut self) -> Result<()> {
        // Emptying the log may be all the room that is needed. If it fails, the write below says so.
        let _ = self.connection.execute_batch("PRAGMA wal_checkpoint(PASSIVE)");
        let sql = "INSERT OR REPLACE INTO probe (rowid, padding) VALUES (1, randomblob(?))";
        run(&self.connection, sql, [PROBE_BYTES])
    }
}

fn write_row(db: &Connection, row: &Row) -> Result<()> {
    match row {
        Row::Player(id, Some(player)) => {
            run(db, "INSERT OR REPLACE INTO players VALUES (?, ?)", params![id, json(player)?])
        }
        Row::Player(id, None) => run(db, "DELETE FROM players WHERE id = ?", [id]),
        Row::Belongings(id, Some(all)) => run(
            db,
            "INSERT OR REPLACE INTO belongings VALUES (?, ?, ?, ?)",
            params![id, all.revision, json(&all.inventory)?, json(&all.equipment)?],
        ),
        Row::Belongings(id, None) => run(db, "DELETE FROM belongings WHERE player_id = ?", [id]),
        Row::View(id, Some(view)) => {
            run(db, "INSERT OR REPLACE INTO views VALUES (?, ?)", params![id, json(view)?])
        }
        Row::View(id, None) => run(db, "DELETE FROM views WHERE player_id = ?", [id]),
        Row::Order(key, number, Some(order)) => run(
            db,
            "INSERT OR REPLACE INTO item_orders VALUES (?, ?, ?)",
            params![key.as_str(), number, json(order)?],
        ),
        Row::Order(key, number, None) => run(
            db,
            "DELETE FROM item_orders WHERE player = ? AND number = ?",
            params![key.as_str(), number],
        ),
        Row::Grave(id, Some(grave)) => run(
            db,
            "INSERT OR REPLACE INTO graves VALUES (?, ?, ?)",
            params![id, json(grave)?, json(&grave.items)?],
        ),
        Row::Grave(id, None) => run(db, "DELETE FROM graves WHERE id = ?", [id]),
        Row::Death(key, life, Some(death)) => run(
            db,
            "INSERT OR REPLACE INTO deaths VALUES (?, ?, ?)",
            params![life, key.as_str(), json(death)?],
        ),
        Row::Death(_, life, None) => run(db, "DELETE FROM deaths WHERE life = ?", [life]),
        Row::Totals(item, Some(totals)) => run(
            db,
            "INSERT OR REPLACE INTO ledger VALUES (?, ?, ?, ?, ?, ?)",
            params![
                item.as_str(),
                totals.given,
                totals.taken,
                totals.destroyed,
                totals.sent,
                totals.received
            ],
        ),
        Row::Totals(item, None) => run(db, "DELETE FROM ledger WHERE item = ?", [item.as_str()]),
        Row::Storage(owner, key, Some(value)) => run(
            db,
            "INSERT OR REPLACE INTO mod_storage VALUES (?, ?, ?)",
            [owner.as_str(), key, value],
        ),
        Row::Storage(owner, key, None) => {
            run(db, "DELETE FROM mod_storage WHERE mod = ? AND key = ?", [owner.as_str(), key])
        }
        Row::Timer(owner, name, Some(timer)) => {
            let data = timer.data.as_ref().map(|data| data.as_str());
            run(
                db,
                "INSERT OR REPLACE INTO mod_timers VALUES (?, ?, ?, ?, ?)",
                params![owner.as_str(), name.as_str(), timer.due_at, timer.order, data],
            )
        }
        Row::Timer(owner, name, None) => {
            run(db, "DELETE FROM mod_timers WHERE mod = ? AND name = ?", [owner.as_str(), name])
        }
        Row::Waiting(owner, id, Some(waiting)) => run(
            db,
            "INSERT OR REPLACE INTO mod_events VALUES (?, ?, ?)",
            params![id, owner.as_str(), json(waiting)?],
        ),
        Row::Waiting(_, id, None) => run(db, "DELETE FROM mod_events WHERE id = ?", [id]),
        Row::Counter(name, Some(value)) => {
            run(db, "INSERT OR REPLACE INTO counters VALUES (?, ?)", params![name.as_str(), value])
        }
        Row::Counter(name, None) => run(db, "DELETE FROM counters WHERE name = ?", [name.as_str()]),
        Row::Retry(key, Some(retry)) => run(
            db,
            "INSERT OR REPLACE INTO retry_keys VALUES (?, ?)",
            [key.as_str(), &json(retry)?],
        ),
        Row::Retry(key, None) => run(db, "DELETE FROM retry_keys WHERE key = ?", [key.as_str()]),
        Row::Departure(key, Some(departure)) => run(
            db,
            "INSERT OR REPLACE INTO departures VALUES (?, ?)",
            [key.as_str(), &json(departure)?],
        ),
        Row::Departure(key, None) => {
            run(db, "DELETE FROM departures WHERE player = ?", [key.as_str()])
        }
        Row::Receipts(origin, Some(receipts)) => run(
            db,
            "INSERT OR REPLACE INTO receipts VALUES (?, ?)",
            [origin.as_str(), &json(receipts)?],
        ),
        Row::Receipts(origin, None) => {
            run(db, "DELETE FROM receipts WHERE origin = ?", [origin.as_str()])
        }
        Row::Journey(id, Some(journey)) => {
            run(db, "INSERT OR REPLACE INTO journeys VALUES (?, ?)", params![id, json(journey)?])
        }
        Row::Journey(id, None) => run(db, "DELETE FROM journeys WHERE id = ?", [id]),
        Row::Vitals(..) | Row::Undecided(_) | Row::ChosenLoss(_) | Row::Roster(_) => Ok(()),
    }
}

fn write_lock(db: &Connection, id: u64, lock: Option<&LockInfo>) -> Result<()> {
    let Some(lock) = lock else {
        return run(db, "DELETE FROM death_locks WHERE player_id = ?", [id]);
    };
    run(
        db,
        "INSERT OR REPLACE INTO death_locks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        params![
            id,
            lock.player.as_str(),
            lock.life,
            lock.position.x,
            lock.position.y,
            lock.position.z,
            lock.interior,
            json(&lock.kept)?,
            lock.created_at,
            lock.expires_at,
            lock.decided_by.as_deref(),
            lock.delay_ms,
            lock.point.as_ref().map(json).transpose()?,
        ],
    )
}

fn write_events(db: &Connection, events: &[Event]) -> Result<()> {
    let mut lines = String::new();
    for (count, event) in (1..).zip(events) {
        lines += &json(event)?;
        if count % EVENTS_PER_ROW == 0 || count == events.len() || lines.len() >= BYTES_PER_ROW {
            run(db, "INSERT OR REPLACE INTO events VALUES (?, ?)", params![event.seq, lines])?;
            lines.clear();
        } else {
            lines.push('\n');
        }
    }
    Ok(())
}

fn write_audit(db: &Connection, event: &Event, most_rows: u32) -> Result<()> {
    let EventKind::Audit { name, message, player, lock, error, by, .. } = &event.kind else {
        return Ok(());
    };
    // A retry may follow a commit that reported an error yet is there. Rows are in `seq` order.
    run(
        db,
        "INSERT INTO audit SELECT NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8
            WHERE ?1 > coalesce((SELECT seq FROM audit ORDER BY id DESC LIMIT 1), 0)",
        params![
            event.seq,
            event.at,
            name.as_str(),
            player.as_deref(),
            lock,
            error,
            message,
            by.as_deref()
        ],
    )?;
    run(db, "DELETE FROM audit WHERE id <= (SELECT max(id) FROM audit) - ?", [most_rows])
}
