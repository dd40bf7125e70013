-- Keys, values and events are JSON, kept as bytes: `text` and `jsonb` cannot hold all that a mod can write.

-- One row. `version` is that of these tables, and nodes know each other by `secret`.
CREATE TABLE bardo.meta (version integer NOT NULL, secret text NOT NULL);

-- One row for each lease. A process that has lost its lease comes back under a new id.
CREATE TABLE bardo.nodes (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  name text,
  url text NOT NULL,
  is_accepting boolean NOT NULL DEFAULT false,
  renewed_at timestamptz NOT NULL,
  expires_at timestamptz NOT NULL
);

-- Every commit updates its world's row. No column that changes is indexed, so that update stays on its page.
CREATE TABLE bardo.worlds (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  name text NOT NULL UNIQUE,
  is_open boolean NOT NULL DEFAULT false,
  owner bigint,
  -- Raised whenever the world is taken.
  epoch bigint NOT NULL DEFAULT 0,
  -- The number of the last batch that is stored.
  batch bigint NOT NULL DEFAULT 0,
  -- Raised whenever its definition is replaced.
  revision bigint NOT NULL DEFAULT 0,
  -- A game may have seen a later state, so the world takes a new id when it is next opened.
  is_restored boolean NOT NULL DEFAULT false,
  note text
) WITH (fillfactor = 25);

CREATE TABLE bardo.definitions (
  world bigint PRIMARY KEY REFERENCES bardo.worlds ON DELETE CASCADE,
  config text NOT NULL,
  mod_names text[] NOT NULL,
  mod_digests text[] NOT NULL,
  extra text NOT NULL
);

CREATE TABLE bardo.mods (
  digest text PRIMARY KEY,
  bytes bytea NOT NULL,
  put_at timestamptz NOT NULL DEFAULT now()
);

-- These three have no foreign key, which would cost a query for each row. `forget` does its work.
CREATE TABLE bardo.rows (
  world bigint NOT NULL,
  kind text COLLATE "C" NOT NULL,
  key bytea NOT NULL,
  value bytea NOT NULL,
  PRIMARY KEY (world, kind, key)
) WITH (fillfactor = 70, toast_tuple_target = 8160);

-- A run of events, one a line, up to and including last_seq.
CREATE TABLE bardo.events (
  world bigint NOT NULL,
  last_seq bigint NOT NULL,
  lines bytea NOT NULL,
  PRIMARY KEY (world, last_seq)
) WITH (toast_tuple_target = 8160);

-- The audit events again, which are kept for longer.
CREATE TABLE bardo.audit (
  world bigint NOT NULL,
  number bigint NOT NULL,
  line bytea NOT NULL,
  PRIMARY KEY (world, number)
);

-- The default compression would take longer than the rest of a large commit.
DO $$ BEGIN
  EXECUTE 'ALTER TABLE bardo.events ALTER lines SET COMPRESSION lz4';
  EXECUTE 'ALTER TABLE bardo.rows ALTER value SET COMPRESSION lz4';
EXCEPTION WHEN feature_not_supported OR syntax_error THEN
  ALTER TABLE bardo.events ALTER lines SET STORAGE EXTERNAL;
END $$;

-- Players on their way to another world. Each is a row of the world that they left, until the other has them.
CREATE VIEW bardo.transfers AS
SELECT convert_from(key, 'UTF8')::json AS player, name AS origin,
  substring(convert_from(value, 'UTF8') FROM '"to":"([^"]*)"') AS destination
FROM bardo.worlds JOIN bardo.rows ON world = id AND kind = 'departure';

CREATE FUNCTION bardo.forget() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
  DELETE FROM bardo.rows WHERE world = OLD.id;
  DELETE FROM bardo.events WHERE world = OLD.id;
  DELETE FROM bardo.audit WHERE world = OLD.id;
  RETURN NULL;
END $$;

CREATE TRIGGER forget AFTER DELETE ON bardo.worlds FOR EACH ROW EXECUTE FUNCTION bardo.forget();

-- Whether a batch may be stored: it is from the world's latest owner, and is the next one or the
-- last one again. The last one is written again, not just found, since only a write waits for a
-- synchronous standby.
CREATE FUNCTION bardo.fence(world bardo.worlds, epoch bigint, batch bigint) RETURNS boolean
LANGUAGE sql AS $$ SELECT ($1).epoch = $2 AND $3 - ($1).batch IN (0, 1) $$;

-- Stores the batches of many worlds. A `part` is a batch's place in the first six arrays. It waits
-- for no world's lock, so that one world cannot hold up the others. The settings keep a plan that
-- was made for empty tables from scanning full ones.
CREATE FUNCTION bardo.store(
  ids bigint[], epochs bigint[], batches bigint[],
  old_floors bigint[], new_floors bigint[], audit_floors bigint[],
  row_parts integer[], row_kinds text[], row_keys bytea[], row_values bytea[],
  run_parts integer[], run_seqs bigint[], run_lines bytea[],
  audit_parts integer[], audit_numbers bigint[], audit_lines bytea[],
  OUT stored integer[], OUT locked bigint[]
) LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET enable_hashjoin = off SET enable_mergejoin = off
SET plan_cache_mode = force_generic_plan SET jit = off
AS $$
DECLARE
  free bigint[] := array(SELECT id FROM bardo.worlds WHERE id = ANY(ids) FOR NO KEY UPDATE SKIP LOCKED);
  place integer;
BEGIN
  locked := '{}';
  IF NOT ids <@ free THEN
    locked := array(SELECT id FROM bardo.worlds WHERE id = ANY(ids) AND id <> ALL(free));
  END IF;

  WITH passed AS (
    UPDATE bardo.worlds w SET batch = batches[part], is_restored = false
    FROM generate_subscripts(ids, 1) part
    WHERE w.id = ids[part] AND ids[part] = ANY(free) AND bardo.fence(w, epochs[part], batches[part])
    RETURNING part
  ) SELECT coalesce(array_agg(part), '{}') INTO stored FROM passed;

  INSERT INTO bardo.rows
  SELECT ids[part], kind, key, value FROM unnest(row_parts, row_kinds, row_keys, row_values) given(part, kind, key, value)
  WHERE value IS NOT NULL AND part = ANY(stored)
  ON CONFLICT (world, kind, key) DO UPDATE SET value = excluded.value;

  IF array_position(row_values, NULL) IS NOT NULL THEN
    DELETE FROM bardo.rows WHERE ctid = ANY(array(
      SELECT (SELECT r.ctid FROM bardo.rows r WHERE (r.world, r.kind, r.key) = (ids[given.part], given.kind, given.key))
      FROM unnest(row_parts, row_kinds, row_keys, row_values) given(part, kind, key, value)
      WHERE given.value IS NULL AND given.part = ANY(stored)
    ));
  END IF;

  INSERT INTO bardo.events
  SELECT ids[part], seq, lines FROM unnest(run_parts, run_seqs, run_lines) given(part, seq, lines)
  WHERE part = ANY(stored) ON CONFLICT DO NOTHING;

  IF cardinality(audit_parts) > 0 THEN
    INSERT INTO bardo.audit
    SELECT ids[part], number, line FROM unnest(audit_parts, audit_numbers, audit_lines) given(part, number, line)
    WHERE part = ANY(stored) ON CONFLICT DO NOTHING;
  END IF;

  FOREACH place IN ARRAY stored LOOP
    IF new_floors[place] > old_floors[place] THEN
      DELETE FROM bardo.events
      WHERE world = ids[place] AND last_seq > old_floors[place] AND last_seq <= new_floors[place];
    END IF;
    IF audit_floors[place] > 0 THEN
      DELETE FROM bardo.audit WHERE world = ids[place] AND number <= audit_floors[place];
    END IF;
  END LOOP;
END $$;

-- Ends the backends of nodes that have no lease: a paused client keeps its locks, whatever the timeouts.
CREATE FUNCTION bardo.end_backends() RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  backend integer;
BEGIN
  FOR backend IN
    SELECT pid FROM pg_stat_activity
    WHERE datname = current_database() AND backend_start < now() AND application_name LIKE 'bardo node %'
      AND split_part(application_name, ' ', 3) NOT IN (SELECT id::text FROM bardo.nodes WHERE expires_at > now())
  LOOP
    BEGIN
      PERFORM pg_terminate_backend(backend);
    EXCEPTION WHEN insufficient_privilege THEN
      RAISE LOG 'bardo: the role % may not end the backend % of an expired node', current_user, backend;
    END;
  END LOOP;
END $$;

-- Frees the worlds of nodes that have no lease. A lease ends by the deletion of its row, so that a
-- renewal which is under way either wins or fails.
CREATE FUNCTION bardo.reap() RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  gone bigint[];
BEGIN
  PERFORM bardo.end_backends();
  DELETE FROM bardo.nodes WHERE id IN (SELECT id FROM bardo.nodes WHERE expires_at <= now() FOR UPDATE SKIP LOCKED);
  gone := array(SELECT DISTINCT owner FROM bardo.worlds WHERE owner <> ALL(array(SELECT id FROM bardo.nodes)));
  UPDATE bardo.worlds SET owner = NULL
  WHERE id IN (SELECT id FROM bardo.worlds WHERE owner = ANY(gone) FOR NO KEY UPDATE SKIP LOCKED);
END $$;

-- Defines a world and opens it. Returns `created`, `changed` or `unchanged`.
CREATE FUNCTION bardo.define(
  world_name text, new_config text, names text[], digests text[], new_extra text, replaces boolean
) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  w bardo.worlds;
  is_same boolean;
BEGIN
  INSERT INTO bardo.worlds (name) VALUES (world_name) ON CONFLICT DO NOTHING;
  SELECT * INTO STRICT w FROM bardo.worlds WHERE name = world_name FOR NO KEY UPDATE;
  SELECT (config, mod_names, mod_digests, extra) = (new_config, names, digests, new_extra) INTO is_same
  FROM bardo.definitions WHERE world = w.id;
  IF is_same IS NOT NULL AND (NOT replaces OR (is_same AND w.is_open)) THEN
    RETURN 'unchanged';
  END IF;
  IF NOT digests <@ array(SELECT digest FROM bardo.mods) THEN
    RAISE 'the world % names a mod that is not stored', world_name;
  END IF;
  DELETE FROM bardo.definitions WHERE world = w.id;
  INSERT INTO bardo.definitions VALUES (w.id, new_config, names, digests, new_extra);
  UPDATE bardo.worlds SET is_open = true, revision = revision + 1, note = NULL WHERE id = w.id;
  RETURN CASE WHEN is_same IS NULL THEN 'created' ELSE 'changed' END;
END $$;
