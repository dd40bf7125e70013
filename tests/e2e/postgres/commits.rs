//! Commits, when links break, servers crash and neighbours misbehave.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, Stdio},
    thread,
};

use bardo::{Command, Config, Preset, World};
use bardo_tests::{guests::lua, network::eventually, postgres::Postgres};
use serde_json::json;

use super::{
    Fresh, carried, connect, gift, open,
    relay::{Mishap, relay},
    send,
};

/// A session that has run `statements`, and keeps its transaction open until it is killed.
pub fn session(fresh: &Fresh, statements: &str) -> Child {
    let mut psql = fresh.server.psql(&fresh.url);
    let mut psql = psql.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    writeln!(psql.stdin.as_ref().unwrap(), "{statements}; SELECT 'done';").unwrap();
    let mut lines = BufReader::new(psql.stdout.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap() == "done"));
    psql
}

fn submit(world: &mut World, item: &str) {
    world.submit(world.now(), Command::from_value(gift(item)).unwrap());
}

#[track_caller]
fn is_acknowledged(world: &mut World) -> bool {
    world.flush();
    std::iter::from_fn(|| world.poll()).find_map(|step| step.reply).unwrap().result.is_ok()
}

#[test]
fn a_commit_whose_fate_is_unknown_is_stored_once_and_never_undone() {
    let fresh = Fresh::new();
    let (url, faults) = relay(&fresh);
    let mut world = open(connect(&url).store("w"));
    let mishaps = [Mishap::LostReply, Mishap::LostEnd];
    for (first, second) in mishaps.iter().flat_map(|first| mishaps.map(|second| (*first, second))) {
        *faults.planned.lock().unwrap() = vec![("gold", second), ("gold", first)];
        assert!(send(&mut world, gift("gold")).ok().all("audit").is_empty());
        assert!(faults.planned.lock().unwrap().is_empty());
    }
    drop(world);
    assert_eq!(carried(&mut open(fresh.connect().store("w")), "gold"), 4);
}

#[test]
fn nothing_is_acknowledged_while_the_database_is_away_and_nothing_is_lost() {
    let server = Postgres::start();
    // Bardo overrules this, or the crash would lose what was acknowledged.
    server.sql("ALTER ROLE bardo SET synchronous_commit = off");
    let database = connect(&server.url());
    let mut world = open(database.store("w"));
    for end in [Postgres::crash, Postgres::stop] {
        send(&mut world, gift("gold")).ok();
        end(&server);
        submit(&mut world, "gold");
        eventually("the trouble to show", || world.storage_error().is_some());
        assert!(world.poll().is_none());
        server.restart();
        assert!(is_acknowledged(&mut world));
        eventually("the trouble to end", || world.storage_error().is_none());
    }
    drop(world);
    assert_eq!(carried(&mut open(database.store("w")), "gold"), 4);
}

#[test]
fn a_commit_that_no_synchronous_standby_has_is_not_acknowledged_when_it_comes_again() {
    let server = Postgres::start();
    let mut world = open(connect(&server.url()).store("w"));
    let name_standby = |name: &str| {
        server.sql(&format!(
            "ALTER SYSTEM SET synchronous_standby_names = '{name}'; SELECT pg_reload_conf()"
        ))
    };
    name_standby("absent");
    let end_waiting =
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'";
    // The setting takes a moment to reach every process.
    submit(&mut world, "gold");
    let mut gifts = 1;
    eventually("a commit to wait", || {
        if std::iter::from_fn(|| world.poll()).any(|step| step.reply.is_some()) {
            submit(&mut world, "gold");
            gifts += 1;
        }
        server.sql(end_waiting) == "t"
    });
    // It is stored here now, and its retry must wait all the same.
    eventually("its retry to wait", || server.sql(end_waiting) == "t");
    assert!(world.poll().is_none());
    name_standby("");
    assert!(is_acknowledged(&mut world));
    assert_eq!(carried(&mut world, "gold"), gifts);
}

#[test]
fn worlds_share_statements_and_a_refused_or_locked_one_holds_up_no_other() {
    let fresh = Fresh::new();
    let database = connect(&format!("{}?commit_connections=1", fresh.url));
    let mut worlds: Vec<_> = (0..8).map(|n| open(database.store(&format!("w{n}")))).collect();
    fresh.sql(
        "ALTER TABLE bardo.rows ADD CHECK (position('poison' IN value) = 0);
         CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql
           AS $$ BEGIN PERFORM pg_sleep(0.05); RETURN NULL; END $$;
         CREATE TRIGGER dawdle AFTER UPDATE ON bardo.worlds EXECUTE FUNCTION dawdle()",
    );
    let mut locker =
        session(&fresh, "BEGIN; SELECT FROM bardo.worlds WHERE name = 'w0' FOR UPDATE");
    let (locked, rest) = worlds.split_first_mut().unwrap();
    let (refused, healthy) = rest.split_first_mut().unwrap();
    submit(locked, "gold");
    submit(refused, "poison");
    let (mut gifts, transactions) =
        (0, "SELECT count(DISTINCT xmin::text) < 6 FROM bardo.worlds WHERE name > 'w1'");
    eventually("two worlds to share a statement", || {
        healthy.iter_mut().for_each(|world| submit(world, "gold"));
        assert!(healthy.iter_mut().all(is_acknowledged));
        gifts += 1;
        gifts > 3 && fresh.sql(transactions) == "t"
    });
    assert!(!is_acknowledged(refused));
    eventually("the lock to show", || locked.storage_error().is_some_and(|e| e.contains("locked")));
    locker.kill().and_then(|()| locker.wait()).unwrap();
    assert!(is_acknowledged(locked));

    drop(worlds);
    let mut stored: Vec<_> = (0..8).map(|n| open(database.store(&format!("w{n}")))).collect();
    let gold: Vec<_> = stored.iter_mut().map(|world| carried(world, "gold")).collect();
    assert_eq!(gold, [1, 0, gifts, gifts, gifts, gifts, gifts, gifts]);
    assert_eq!(carried(&mut stored[1], "poison"), 0);
}

#[test]
fn a_fenced_handle_writes_nothing_even_in_its_successors_statement() {
    let fresh = Fresh::new();
    let database = connect(&format!("{}?commit_connections=1", fresh.url));
    let (mut last, mut busy) = (open(database.store("w")), open(database.store("busy")));
    for _ in 0..10 {
        let mut old = std::mem::replace(&mut last, open(database.store("w")));
        submit(&mut busy, "gold");
        submit(&mut old, "ghost");
        submit(&mut last, "gold");
        assert!(is_acknowledged(&mut last) && !is_acknowledged(&mut old) && old.has_ended());
    }
    drop(last);
    let mut world = open(database.store("w"));
    assert_eq!([carried(&mut world, "gold"), carried(&mut world, "ghost")], [10, 0]);
}

#[test]
fn a_huge_batch_and_awkward_keys_are_stored_whole() {
    let script = r#"
      local function key(n) return string.rep("\0", 100) .. string.rep("\1", 150) .. n end
      function game_event(name)
        for n = 1, 40 do
          if name == "write" then bardo.storage.set(key(n), string.rep("x", 50000) .. n) end
          assert(bardo.storage.get(key(n)) == string.rep("x", 50000) .. n)
        end
        bardo.emit("whole", true)
      end"#;
    let fresh = Fresh::new();
    let (database, hoarder) = (fresh.connect(), lua("hoarder", script));
    let limits = json!({"mod_limits": {"storage_bytes": 8 << 20, "fuel": 2_000_000_000}});
    let config = Config::from_json(limits, "config").unwrap();
    thread::scope(|scope| {
        scope.spawn(|| send(&mut open(database.store("small")), gift("gold")).ok());
        for name in ["write", "read"] {
            let builder = World::builder(config.clone()).gamemode(&hoarder);
            let mut world = builder.store(database.store("large")).open().unwrap();
            send(&mut world, json!({"op": "event", "name": name})).ok().one("emitted");
        }
    });
}

#[test]
fn old_events_and_audit_events_are_deleted() {
    let fresh = Fresh::new();
    let mut config = Config::preset(Preset::Rpg);
    (config.limits.events, config.limits.audit_rows) = (10, 3);
    for _restart in 0..2 {
        let builder = World::builder(config.clone()).store(fresh.connect().store("w"));
        let mut world = builder.open().unwrap();
        send(&mut world, json!({"op": "join", "player": "ada"})).ok();
        send(&mut world, json!({"op": "death", "player": "ada", "life": 1, "position": [0, 0, 0]}));
        for _ in 0..15 {
            send(&mut world, json!({"op": "leave", "player": "ada"})).ok();
            send(&mut world, json!({"op": "join", "player": "ada"})).ok().one("audit");
        }
    }
    assert!(fresh.sql("SELECT count(*) FROM bardo.events").parse::<u32>().unwrap() <= 11);
    assert_eq!(fresh.sql("SELECT count(*), max(number) FROM bardo.audit"), "3|30");
}
