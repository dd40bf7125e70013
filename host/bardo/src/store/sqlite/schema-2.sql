-- Item orders, for a game that keeps the inventories. A key's last number is the counter `orders:KEY`.

-- The value of `inventories` that the world was last stored under.
ALTER TABLE world ADD COLUMN inventories TEXT NOT NULL DEFAULT 'bardo';

-- The unsettled orders. The stacks of one whose cause is `loot` or `give` are stored nowhere else.
CREATE TABLE item_orders (
  player TEXT NOT NULL,
  number INTEGER NOT NULL,
  record TEXT NOT NULL,
  PRIMARY KEY (player, number)
) STRICT;

-- What each player is thought to carry. These are not items, and the ledger does not count them.
CREATE TABLE views (player_id INTEGER PRIMARY KEY, record TEXT NOT NULL) STRICT;

-- Events that a mod's budget had no room for, which it hears in a later step.
CREATE TABLE mod_events (id INTEGER PRIMARY KEY, mod TEXT NOT NULL, record TEXT NOT NULL) STRICT;

-- The history: each player's latest deaths. Its items are notes, which the ledger does not count.
CREATE TABLE deaths (life INTEGER PRIMARY KEY, player TEXT NOT NULL, record TEXT NOT NULL) STRICT;

-- Version 1 kept no history, so that of an existing world counts from now.
INSERT INTO counters SELECT 'history-since', now FROM world LIMIT 1;

-- What players have carried to and from other worlds.
ALTER TABLE ledger ADD COLUMN sent INTEGER NOT NULL DEFAULT 0;
ALTER TABLE ledger ADD COLUMN received INTEGER NOT NULL DEFAULT 0;

-- Players on their way to another world. The ledger has their items as sent.
CREATE TABLE departures (player TEXT PRIMARY KEY, record TEXT NOT NULL) STRICT;

-- For each world that has sent players here, the verdicts that it may ask for again.
CREATE TABLE receipts (origin TEXT PRIMARY KEY, record TEXT NOT NULL) STRICT;

-- The history of players' ways into and out of the world.
CREATE TABLE journeys (id INTEGER PRIMARY KEY, record TEXT NOT NULL) STRICT;

-- Who made a mend.
ALTER TABLE audit ADD COLUMN made_by TEXT;

-- A stored reply is tagged with its kind. Version 1 told the kinds apart by their fields.
UPDATE retry_keys SET record = json_remove(json_set(record, '$.reply', json(CASE
  WHEN record -> '$.result.Err' IS NOT NULL THEN json_object('refusal', record -> '$.result.Err')
  ELSE json_object('answer', json_object(CASE
    WHEN record -> '$.result.Ok.state' IS NOT NULL THEN 'joined'
    WHEN record -> '$.result.Ok.committed' IS NOT NULL THEN 'death'
    WHEN record -> '$.result.Ok.position' IS NOT NULL THEN 'granted'
    WHEN record -> '$.result.Ok.granted' IS NOT NULL THEN 'not-yet'
    WHEN record -> '$.result.Ok.life' IS NOT NULL THEN 'spawned'
    WHEN record -> '$.result.Ok.revision' IS NOT NULL THEN 'items-set'
    WHEN record -> '$.result.Ok.taken' IS NOT NULL THEN 'looted'
    ELSE 'done'
  END, record -> '$.result.Ok'))
END)), '$.result');
