//! The database: what it keeps, what it refuses, and how it fails.

use std::{fs, path::Path};

use bardo::{Answer, Code, Config, SimulatedDisk, Step, World, command};
use bardo_lab::{Host, Setup};
use bardo_tests::{Game, Output, Run, Served, bardo, guests::lua, run};
use rusqlite::Connection;
use serde_json::{Value, json};

use crate::items::{give, look, stacks};

fn open(path: &Path, config: Value) -> Result<Game, String> {
    let mut setup = Setup::new(Config::from_json(config, "config").unwrap(), Vec::new());
    setup.database = Some(path.into());
    Host::open(setup).map(|host| Game { host }).map_err(|error| error.to_string())
}

/// A file in which `a` is dead, with 3 coins kept and 7 in a grave.
fn with_a_death(path: &Path) -> Game {
    let mut game = open(path, json!({"preset": "rpg"})).unwrap();
    game.join("a");
    give(&mut game, "a", "coins", 10);
    game.kill("a");
    game
}

#[test]
fn locks_and_audit_events_are_readable_tables() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.db");
    let mut game = with_a_death(&path);
    game.ok(json!({"op": "leave", "player": "a"}));
    game.join("a");
    let db = Connection::open(&path).unwrap();
    let text = |sql: &str| db.query_row(sql, [], |row| row.get::<_, String>(0)).unwrap();
    assert_eq!(
        text("SELECT player || kept FROM death_locks"),
        r#"a[{"item":"coins","quantity":3}]"#
    );
    assert_eq!(text("SELECT name || player || lock FROM audit"), "reconnect-with-death-locka1");
    assert_eq!(text("PRAGMA journal_mode"), "wal");
}

#[test]
fn audit_and_backup_work_on_a_live_database() {
    let folder = tempfile::tempdir().unwrap();
    let [live, copy] =
        ["live.db", "copy.db"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    let mut game = with_a_death(live.as_ref());
    run(&["audit", &live]).expect(0, &["balances", "3 coins"]);
    run(&["backup", &live, &copy]).expect(0, &[]);
    run(&["backup", &live, &copy]).expect(2, &["exists already"]);
    game.wait(10_000).one("spawned");
    let restore = || open(copy.as_ref(), json!({"preset": "rpg"})).unwrap();
    assert_eq!(look(&mut restore(), "a")["kept"], stacks(&[("coins", 3)]));
    let id_of = |game: &mut Game| game.ok(json!({"op": "hello"})).reply["world"].clone();
    let restored_id = id_of(&mut restore());
    assert_ne!(restored_id, id_of(&mut game), "a game would resume from a lost future");
    assert_eq!(restored_id, id_of(&mut restore()));

    Connection::open(&copy)
        .unwrap()
        .execute("UPDATE graves SET items = replace(items, '7', '70')", [])
        .unwrap();
    run(&["audit", &copy]).expect(1, &["DOES NOT BALANCE", "+63"]);
    assert_eq!(run(&["audit", &copy, "--json"]).json_lines()[0]["items"]["coins"]["held"], 73);
}

#[test]
fn a_file_that_cannot_be_trusted_is_refused_by_name_and_left_untouched() {
    let sql = |sql: &'static str| {
        move |path: &Path| Connection::open(path).unwrap().execute_batch(sql).unwrap()
    };
    let bytes = |change: fn(&mut Vec<u8>)| {
        move |path: &Path| {
            let mut bytes = fs::read(path).unwrap();
            change(&mut bytes);
            fs::write(path, bytes).unwrap();
        }
    };
    type Spoil<'a> = &'a dyn Fn(&Path);
    let cases: [(Spoil, &str); 10] = [
        (&bytes(|bytes| *bytes = b"my notes\n".into()), "is not a Bardo database"),
        (&sql("PRAGMA application_id = 0"), "is not a Bardo database"),
        (&sql("PRAGMA user_version = 999"), "newer Bardo"),
        (&bytes(|bytes| bytes.truncate(9000)), "is damaged"),
        (&bytes(|bytes| bytes[8192..16384].fill(0xff)), "is damaged"),
        (&sql("UPDATE players SET record = '{}'"), "`players`"),
        (&sql("DROP TABLE graves"), "is damaged"),
        (&sql("UPDATE world SET last_grave = 0"), "contradicts"),
        (
            &sql(r#"UPDATE graves SET items = replace(items, ']', ',{"item":"x","quantity":0}]')"#),
            "contradicts",
        ),
        (&sql("DELETE FROM death_locks"), "does not balance"),
    ];
    for (spoil, words) in cases {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("world.db");
        drop(with_a_death(&path));
        spoil(&path);
        let before = fs::read(&path).unwrap();
        let error = open(&path, json!({})).err().expect(words);
        assert!(error.contains("world.db") && error.contains(words), "{error}");
        assert!(fs::read(&path).unwrap() == before, "{words}: the file changed");
    }
}

#[test]
fn a_database_in_use_is_refused_and_its_owner_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.db");
    let mut game = with_a_death(&path);
    assert!(open(&path, json!({})).err().unwrap().contains("is in use"));
    Run::of(bardo().args(["serve", "--stdio", "--db"]).arg(&path))
        .expect(2, &["world.db: is in use"]);
    game.wait(10_000).one("spawned");
}

#[cfg(unix)]
#[test]
fn a_link_does_not_get_round_the_lock() {
    let folder = tempfile::tempdir().unwrap();
    let [path, link] = ["world.db", "link.db"].map(|name| folder.path().join(name));
    std::os::unix::fs::symlink(&path, &link).unwrap();
    assert!(open(&link, json!({})).err().unwrap().contains("is a link to no file"));
    let _owner = with_a_death(&path);
    assert!(open(&link, json!({})).err().unwrap().contains("is in use"));
}

#[test]
fn a_config_that_no_longer_fits_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.db");
    let mut game = open(&path, json!({"preset": "rpg"})).unwrap();
    game.join("a");
    (0..10).for_each(|n| give(&mut game, "a", &format!("item{n}"), 1_000_000_000));
    let before = look(&mut game, "a");
    drop(game);

    let tight = json!({"preset": "rpg", "limits": {"inventory_slots": 2}, "items": {"item0": {"max_stack": 1}}});
    let mut game = open(&path, tight).unwrap();
    assert_eq!(look(&mut game, "a"), before);
    game.ok(json!({"op": "set-items", "player": "a", "revision": before["revision"], "inventory": before["inventory"], "equipment": {}}));
    game.kill("a");
    game.wait(10_000);
    let ledger = game.ok(json!({"op": "ledger"})).reply;
    assert!(
        ledger["items"]
            .as_object()
            .unwrap()
            .values()
            .all(|account| account["held"] == 1_000_000_000)
    );
}

#[test]
fn a_retry_gets_the_first_reply_across_a_restart_until_its_key_expires() {
    let mut game = Game::new(json!({"preset": "rpg"}), &[]);
    game.join("a");
    let commands = [
        json!({"op": "give", "player": "a", "item": "coins", "quantity": 10, "at": 5}),
        json!({"op": "death", "player": "a"}),
        json!({"op": "respawn", "player": "a"}),
        json!({"op": "loot", "player": "a", "grave": "gravestone_1"}),
        json!({"op": "set-items", "player": "a", "revision": 4, "inventory": [], "equipment": {}}),
        json!({"op": "spawn", "player": "a"}),
        json!({"op": "join", "player": "a"}),
        json!({"op": "leave", "player": "nobody"}),
    ];
    let keyed = |n: usize| {
        let mut command = commands[n].clone();
        command["key"] = json!(format!("k{n}"));
        command
    };
    let first: Vec<_> = (0..commands.len()).map(|n| game.send(keyed(n)).reply).collect();
    game.host = game.host.restart().unwrap();
    game.wait(599_999);
    for (n, reply) in first.iter().enumerate() {
        let again = game.send(keyed(n));
        assert_eq!((&again.reply, again.events.len(), &reply["ok"]), (reply, 0, &json!(n < 7)));
    }
    assert_eq!(game.send(json!({"op": "tick", "key": "k1"})).reply["error"], "key-reused");
    game.wait(1);
    game.ok(keyed(1)).one("died");
}

#[test]
fn a_grant_that_was_stored_but_never_sent_comes_once_with_since() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.db").to_str().unwrap().to_owned();
    let args = ["--clock", "manual", "--preset", "rpg", "--db", &path];
    let mut served = Served::start(&args);
    let world = served.send(json!({"op": "hello"})).reply["world"].clone();
    served.send(json!({"op": "join", "player": "a"}));
    let seen =
        served.send(json!({"op": "death", "player": "a"})).events.pop().unwrap()["seq"].clone();
    let lost = served.send(json!({"op": "tick", "at": 10_000}));
    drop(served);

    let mut served = Served::start(&args);
    let hello = served.send(json!({"op": "hello", "since": seen}));
    assert_eq!((&hello.events, &hello.reply["world"]), (&lost.events, &world));
    assert!(
        served
            .send(json!({"op": "hello", "since": hello.reply["seq"], "at": 60_000}))
            .events
            .is_empty()
    );
    assert_eq!(served.send(json!({"op": "hello", "since": 999})).reply["resync"], true);
}

#[test]
fn since_says_resync_once_events_are_pruned() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = open(&folder.path().join("world.db"), json!({"limits": {"events": 3}})).unwrap();
    (0..10).for_each(|n| drop(game.join(&n.to_string())));
    game.host = game.host.restart().unwrap();
    assert_eq!(game.ok(json!({"op": "hello", "since": 7})).events.len(), 3);
    let too_old = game.ok(json!({"op": "hello", "since": 6}));
    assert_eq!((&too_old.reply["resync"], too_old.events.len()), (&json!(true), 0));
}

fn drain(world: &mut World) -> Vec<Step> {
    std::iter::from_fn(|| world.poll()).collect()
}

#[test]
fn nothing_leaves_before_it_is_stored_and_a_full_queue_changes_nothing() {
    let (mut config, disk) = (Config::default(), SimulatedDisk::new(None).unwrap());
    config.limits.queued_steps = 2;
    let mut world = World::builder(config).simulated_disk(&disk).open().unwrap();
    ["a", "b", "c"].into_iter().for_each(|player| world.submit(0, command::Join::new(player)));
    assert!(world.poll().is_none() && world.next_deadline().is_none());
    world.flush();
    let codes: Vec<_> = drain(&mut world)
        .into_iter()
        .map(|step| step.reply.unwrap().result.err().map(|r| r.code))
        .collect();
    assert_eq!(codes, [None, None, Some(Code::Busy)]);
    assert!(world.peek(command::Player::new("c")).is_err());

    // Positions and idle time cause no write, so they get through a disk that would fail one.
    disk.fail("unplugged");
    let moved = world.execute(5000, command::Move::new("a", [1.0, 2.0, 3.0]));
    assert!(matches!(moved.reply.unwrap().result, Ok(Answer::Done { .. })));
}

#[test]
fn a_failed_write_undoes_every_unstored_step_and_the_mods_restart_once() {
    let script = "function start() print('start', bardo.storage.get('n')) end function player_death() bardo.storage.set('n', 1) end";
    let disk = SimulatedDisk::new(None).unwrap();
    let mut world = World::builder(Config::default())
        .gamemode(&lua("m", script))
        .simulated_disk(&disk)
        .open()
        .unwrap();
    disk.fail("the very first write");
    world.flush();
    disk.heal();
    world.flush();
    world.execute(0, command::Join::new("a"));

    disk.fail_after_writing("sync failed");
    world.submit(10, command::Death::new("a"));
    world.submit(20, command::Join::new("b"));
    world.submit(20, command::Unload::new("m"));
    world.flush();
    let outputs: Vec<_> = drain(&mut world).iter().map(Output::from).collect();
    assert_eq!(outputs[0].one("audit")["name"], "death-persist-retry-failed");
    assert!(
        outputs.len() == 4
            && outputs[1..]
                .iter()
                .all(|out| out.reply["error"] == "storage-failed" && out.events.is_empty())
    );
    assert_eq!(Output::from(&world.execute(30, command::Player::new("a"))).reply["state"], "alive");
    assert_eq!(
        Output::from(&world.execute(30, command::Tick::new())).reply["error"],
        "storage-failed"
    );

    disk.heal();
    world.flush();
    assert_eq!(Output::from(&world.execute(40, command::Tick::new())).log(), ["start\tnil"]);
    let mut reopened = World::builder(Config::default()).simulated_disk(&disk).open().unwrap();
    let history = Output::from(&reopened.execute(40, command::Hello::new().since(0)));
    assert!(history.all("died").is_empty() && reopened.peek(command::Player::new("b")).is_err());
    assert_eq!(
        Output::from(&reopened.execute(40, command::Join::new("c"))).reply["life"],
        3,
        "life 2 is not used again"
    );
}

#[test]
fn a_game_that_resumes_from_a_failure_that_a_crash_erased_is_told_to_resync() {
    let disk = SimulatedDisk::new(None).unwrap();
    let open = || World::builder(Config::default()).simulated_disk(&disk).open().unwrap();
    let fail = |world: &mut World| {
        disk.fail("full");
        world.submit(0, command::Join::new("undone"));
        world.flush();
        disk.heal();
        drain(world)[0].events[0].seq
    };
    let seen = fail(&mut open());

    let mut world = open();
    world.execute(0, command::Join::new("missed"));
    assert!(fail(&mut world) > seen);
    world.flush();
    let hello = Output::from(&world.execute(0, command::Hello::new().since(seen)));
    assert_eq!(hello.reply["resync"], true);
}

#[cfg(target_os = "linux")]
#[test]
fn a_database_that_really_cannot_grow_refuses_deaths_until_it_can() {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.db");
    let mut command = bardo();
    command.args(["serve", "--stdio", "--clock", "manual", "--preset", "rpg", "--db"]).arg(&path);
    let mut served = Served::spawn(command.stderr(std::process::Stdio::piped()));
    let pid = Pid::from_child(&served.child);
    let limit = |bytes| {
        prlimit(Some(pid), Resource::Fsize, Rlimit { current: bytes, maximum: None }).unwrap()
    };
    served.send(json!({"op": "join", "player": "a"}));
    served.send(json!({"op": "give", "player": "a", "item": "coins", "quantity": 10}));

    limit(Some(fs::metadata(folder.path().join("world.db-wal")).unwrap().len()));
    let death = json!({"op": "death", "player": "a", "key": "the-death"});
    let failed = served.send(death.clone());
    assert_eq!(
        (&failed.reply["error"], &failed.one("audit")["name"]),
        (&json!("storage-failed"), &json!("death-persist-retry-failed"))
    );
    std::thread::sleep(std::time::Duration::from_millis(500));
    assert_eq!(served.send(death.clone()).reply["error"], "storage-failed");
    let victim = served.send(json!({"op": "player", "player": "a"})).reply;
    assert_eq!(
        (&victim["state"], &victim["inventory"]),
        (&json!("alive"), &stacks(&[("coins", 10)]))
    );

    limit(None);
    assert_eq!(served.line().unwrap()["name"], "storage-recovered");
    served.send(death).ok().one("grave");
    served.stdin = None;
    let log = std::io::read_to_string(served.child.stderr.take().unwrap()).unwrap();
    assert!(log.contains("DEATH_PERSIST_DESYNC") && log.contains("AUDIT_LOG"), "{log}");
    Run::of(bardo().arg("audit").arg(&path)).expect(0, &["death-persist-retry-failed", "3 coins"]);
}

#[test]
fn a_world_that_kept_its_players_warns_if_it_is_opened_to_forget_them() {
    let folder = tempfile::tempdir().unwrap();
    let visit = "{\"op\": \"join\", \"player\": \"ann\"}\n{\"op\": \"leave\", \"player\": \"ann\"}";
    std::fs::write(folder.path().join("visit.jsonl"), visit).unwrap();
    std::fs::write(folder.path().join("m.lua"), "function player_death() end").unwrap();
    let warns = |preset: &str| {
        let args = [
            "run",
            "m.lua",
            "--scenario",
            "visit.jsonl",
            "--db",
            "w.db",
            "--json",
            "--preset",
            preset,
        ];
        let run = bardo_tests::Run::of(bardo_tests::bardo().current_dir(&folder).args(args));
        run.expect(0, &[]).stdout.contains("the next to leave is forgotten")
    };
    assert_eq!(["rpg", "rpg", "arena"].map(warns), [false, false, true]);
}
