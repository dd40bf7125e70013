-- Times are milliseconds of world time. Records, stacks and events are JSON.

CREATE TABLE world (
  id TEXT NOT NULL,
  now INTEGER NOT NULL DEFAULT 0,
  last_seq INTEGER NOT NULL DEFAULT 0,
  last_player INTEGER NOT NULL DEFAULT 0,
  last_life INTEGER NOT NULL DEFAULT 0,
  last_grave INTEGER NOT NULL DEFAULT 0,
  last_timer INTEGER NOT NULL DEFAULT 0,
  -- Events up to this seq are no longer kept.
  events_floor INTEGER NOT NULL DEFAULT 0,
  -- A backup takes a new id when it is opened, since the game may have seen a later world.
  is_backup INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE players (id INTEGER PRIMARY KEY, record TEXT NOT NULL) STRICT;

CREATE TABLE belongings (
  player_id INTEGER PRIMARY KEY,
  revision INTEGER NOT NULL,
  inventory TEXT NOT NULL,
  equipment TEXT NOT NULL
) STRICT;

-- One row for each unfinished death. The kept items are stored here and nowhere else.
CREATE TABLE death_locks (
  player_id INTEGER PRIMARY KEY,
  player TEXT NOT NULL,
  life INTEGER NOT NULL,
  x REAL NOT NULL,
  y REAL NOT NULL,
  z REAL NOT NULL,
  interior INTEGER NOT NULL,
  kept TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  expires_at INTEGER,
  decided_by TEXT,
  delay_ms INTEGER,
  point TEXT
) STRICT;

CREATE TABLE graves (id INTEGER PRIMARY KEY, record TEXT NOT NULL, items TEXT NOT NULL) STRICT;

CREATE TABLE ledger (
  item TEXT PRIMARY KEY,
  given INTEGER NOT NULL,
  taken INTEGER NOT NULL,
  destroyed INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE mod_storage (
  mod TEXT NOT NULL,
  key TEXT NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (mod, key)
) STRICT, WITHOUT ROWID;

CREATE TABLE mod_timers (
  mod TEXT NOT NULL,
  name TEXT NOT NULL,
  due_at INTEGER NOT NULL,
  set_order INTEGER NOT NULL,
  data TEXT,
  PRIMARY KEY (mod, name)
) STRICT, WITHOUT ROWID;

-- How far each random stream and each round of spawn points has got.
CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE retry_keys (key TEXT PRIMARY KEY, record TEXT NOT NULL) STRICT, WITHOUT ROWID;

-- A run of events, one a line, up to and including last_seq.
CREATE TABLE events (last_seq INTEGER PRIMARY KEY, lines TEXT NOT NULL) STRICT;

CREATE TABLE audit (
  id INTEGER PRIMARY KEY,
  seq INTEGER NOT NULL,
  at INTEGER NOT NULL,
  name TEXT NOT NULL,
  player TEXT,
  lock INTEGER,
  error TEXT,
  message TEXT NOT NULL
) STRICT;

-- Filled and emptied to learn whether a disk that failed has room again.
CREATE TABLE probe (padding BLOB NOT NULL) STRICT;
