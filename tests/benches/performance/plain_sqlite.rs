//! The limit of durable deaths: the rows that Bardo stored, written again with no Bardo.

use std::path::Path;

use rusqlite::{Connection, params_from_iter, types::Value};

/// The tables that a death writes, and whether it adds a row there or replaces the player's.
const TABLES: [(&str, bool); 6] = [
    ("players", false),
    ("belongings", false),
    ("death_locks", false),
    ("graves", true),
    ("deaths", true),
    ("events", true),
];

struct Table {
    insert: String,
    adds_rows: bool,
    rows: Vec<Vec<Value>>,
}

pub struct PlainSqlite {
    connection: Connection,
    tables: Vec<Table>,
    deaths: usize,
}

impl PlainSqlite {
    /// `path` is a world in which each player died once, after the event `last_seq`.
    pub fn open(path: &Path, last_seq: u64) -> Self {
        let connection = Connection::open(path).unwrap();
        connection.execute_batch("PRAGMA synchronous = FULL; PRAGMA cache_size = -8000").unwrap();
        connection.execute("DELETE FROM events WHERE last_seq <= ?", [last_seq]).unwrap();
        let read = |(name, adds_rows)| {
            let mut select = connection.prepare(&format!("SELECT * FROM {name}")).unwrap();
            let columns = select.column_count();
            let rows = select.query_map([], |row| (0..columns).map(|at| row.get(at)).collect());
            let rows: Vec<_> = rows.unwrap().map(Result::unwrap).collect();
            assert!(!rows.is_empty(), "no death wrote to {name}");
            let marks = vec!["?"; columns].join(", ");
            Table {
                insert: format!("INSERT OR REPLACE INTO {name} VALUES ({marks})"),
                adds_rows,
                rows,
            }
        };
        let tables = Vec::from(TABLES.map(read));
        Self { deaths: tables[0].rows.len(), connection, tables }
    }

    /// Stores every death once more, with `batch` of them in each transaction.
    pub fn write(&mut self, batch: usize) {
        for first in (0..self.deaths).step_by(batch) {
            let transaction = self.connection.transaction().unwrap();
            for Table { insert, adds_rows, rows } in &mut self.tables {
                let count = rows.len();
                let place = |death: usize| death.min(self.deaths) * count / self.deaths;
                let mut insert = transaction.prepare_cached(insert).unwrap();
                for row in &mut rows[place(first)..place(first + batch)] {
                    if let (true, Value::Integer(id)) = (*adds_rows, &mut row[0]) {
                        *id += 1_000_000;
                    }
                    insert.execute(params_from_iter(&*row)).unwrap();
                }
            }
            transaction.commit().unwrap();
        }
    }
}
