//! `copy`, `audit`, `backup` and `restore`, with PostgreSQL at one end.

use std::{fs, path::Path, thread, time::Duration};

use bardo::{Config, World, store::SqliteStore};
use bardo_postgres::{Definition, Existing, Identity, Node, StoredMod};
use bardo_tests::{
    Run, bardo,
    network::{Server, eventually, folder},
    repo,
};
use serde_json::{Value, json};

use super::{Fresh, carried, gift, open, send};

fn run_in(folder: &Path, args: &str) -> Run {
    Run::of(bardo().args(args.split(' ')).current_dir(folder))
}

fn audit(folder: &Path, place: &str) -> Value {
    run_in(folder, &format!("audit --json {place}")).expect(0, &[]).json_lines().remove(0)
}

fn id(world: &mut World) -> Value {
    send(world, json!({"op": "hello"})).ok().reply["world"].take()
}

/// Every table, as SQLite itself reads it. Events are compared by their lines, not by their runs.
fn tables(file: &Path) -> Vec<String> {
    let database = rusqlite::Connection::open(file).unwrap();
    let rows = |sql: &str| {
        let mut statement = database.prepare(sql).unwrap();
        let columns = statement.column_count();
        let read = |row: &rusqlite::Row| (0..columns).map(|n| row.get(n)).collect();
        let rows = statement.query_map([], read).unwrap().map(Result::unwrap);
        rows.collect::<Vec<Vec<rusqlite::types::Value>>>()
    };
    let names = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'events'";
    let mut all = Vec::new();
    for name in rows(names) {
        let rusqlite::types::Value::Text(name) = &name[0] else { panic!() };
        all.extend(
            rows(&format!("SELECT * FROM {name}")).iter().map(|row| format!("{name} {row:?}")),
        );
    }
    all.push(format!(
        "{:?}",
        rows("SELECT group_concat(lines, char(10) ORDER BY last_seq) FROM events")
    ));
    all.sort();
    all
}

/// A world with a grave, a death lock, a retry key and audit events, most of whose events are gone.
fn played(file: &Path, inventories: &str) -> (Config, World) {
    let config = json!({"preset": "rpg", "inventories": inventories, "limits": {"events": 8},
                        "death": {"keep": 1}});
    let config = Config::from_json(config, "config").unwrap();
    let mut world = World::builder(config.clone()).database(file).open().unwrap();
    send(&mut world, json!({"op": "join", "player": "ada"})).ok();
    for item in ["gold", "axe", "\u{1f480}"] {
        let data = json!({"note": "a\u{0}b"});
        send(&mut world, json!({"op": "give", "player": "ada", "item": item, "quantity": 9, "key": item, "data": data})).ok();
    }
    send(&mut world, json!({"op": "death", "player": "ada", "life": 1, "position": [1, 2, 3]}))
        .ok();
    for op in ["leave", "join"].repeat(10).into_iter().chain(["leave"]) {
        send(&mut world, json!({"op": op, "player": "ada"})).ok();
    }
    (config, world)
}

#[test]
fn a_world_goes_to_postgres_and_back_whole_and_only_one_copy_has_its_id() {
    let (fresh, files) = (Fresh::new(), folder(&[]));
    let (here, url) = (files.path(), &fresh.url);
    for mode in ["bardo", "game"] {
        let (first, back) = (here.join(format!("{mode}.db")), here.join(format!("{mode}-back.db")));
        let (config, mut world) = played(&first, mode);
        let (there, own_id) = (format!("copy {mode}.db {url} --world {mode}"), id(&mut world));
        run_in(here, &there).expect(2, &["in use by another Bardo"]);
        drop(world);
        let (before, report) = (tables(&first), audit(here, &format!("{mode}.db")));
        assert!(report["audit"].as_array().unwrap().len() >= 10);

        run_in(here, &there).expect(0, &[own_id.as_str().unwrap(), "no config yet"]);
        run_in(here, &there).expect(2, &["already"]);
        let shouted = format!("copy {mode}.db {url} --world {}", mode.to_uppercase());
        run_in(here, &shouted).expect(2, &["already"]);
        assert_eq!(audit(here, &format!("{url} --world {mode}")), report);
        run_in(here, &format!("copy {url} {mode}.db --world {mode}"))
            .expect(2, &["exists already"]);
        run_in(here, &format!("copy {url} {mode}-back.db --world {mode}")).expect(0, &[]);
        assert_eq!(tables(&back), before);

        let builder = || World::builder(config.clone());
        let mut last = builder().database(&back).open().unwrap();
        assert_eq!(id(&mut last), own_id);
        assert_ne!(id(&mut builder().database(&first).open().unwrap()), own_id);
        assert_ne!(id(&mut builder().store(fresh.connect().store(mode)).open().unwrap()), own_id);
        run_in(here, &format!("restore {mode}.db {mode}-restored.db")).expect(0, &[]);
    }
    run_in(here, &format!("audit {url} --world gmae")).expect(2, &["`game`"]);
    run_in(here, &format!("copy none.db {url}")).expect(2, &["no such file"]);
    assert!(!here.join("none.db-lock").exists());
}

#[test]
fn a_game_goes_on_with_a_copy_as_after_a_restart() {
    let script = r#"function game_event()
      bardo.storage.set("n", (bardo.storage.get("n") or 0) + 1)
      bardo.emit("n", bardo.storage.get("n"))
    end"#;
    let (fresh, files) = (Fresh::new(), folder(&[("count.lua", script)]));
    let (here, url, mut known) = (files.path(), &fresh.url, None);
    let (there, back) = (format!("copy a.db {url}"), format!("copy {url} b.db"));
    let homes = ["--db a.db", &format!("--store {url}"), "--db b.db"];
    for (turn, (home, then)) in (1..).zip(homes.into_iter().zip([Some(there), Some(back), None])) {
        let mut server = Server::start(here, &format!("count.lua {home}"));
        let mut link = server.link("main");
        let hello = link.ok(json!({"op": "hello", "since": 0}));
        assert_eq!(known.get_or_insert(hello.reply["world"].clone()), &hello.reply["world"]);
        assert_eq!(hello.all("emitted").len(), turn - 1);
        link.ok(json!({"op": "join", "player": "ada"}));
        link.ok(
            json!({"op": "give", "player": "ada", "item": "axe", "quantity": 1, "key": "once"}),
        );
        assert_eq!(link.ok(json!({"op": "event", "name": "count"})).one("emitted")["data"], turn);
        let ada = link.ok(json!({"op": "player", "player": "ada"})).reply;
        assert_eq!(ada["inventory"], json!([{"item": "axe", "quantity": 1}]));
        drop(link);
        server.signal("TERM");
        assert!(server.child.wait().unwrap().success());
        then.into_iter().for_each(|copy| drop(run_in(here, &copy).expect(0, &[])));
    }
}

#[test]
fn a_config_that_is_written_out_serves_the_same_mods_with_no_flags() {
    let script = r#"local word
      function start(settings) word = settings.word end
      function game_event() bardo.emit("said", word) end"#;
    let config = r#"
        preset = "rpg"
        spawns = [{ position = [1, 2.5, 3], data = { door = 4 } }]
        mods = [
          { name = "second", settings = { word = "two" }, limits = { timers = 9 } },
          { name = "later", path = "in/later.lua", on_demand = true, settings = { word = "three" } },
        ]"#;
    let scripts = ["in/first.lua", "in/second.lua", "in/later.lua"].map(|name| (name, script));
    let (fresh, files) = (Fresh::new(), folder(&[&scripts[..], &[("w.toml", config)]].concat()));
    let (here, url) = (files.path(), &fresh.url);
    let words = |server: &Server| {
        let mut link = server.link("main");
        link.ok(json!({"op": "load", "mod": "later"}));
        let heard = link.ok(json!({"op": "event", "name": "speak"}));
        Vec::from_iter(heard.all("emitted").iter().map(|event| event["data"].clone()))
    };
    let flags = "in/first.lua in/second.lua --config w.toml --set first.word=one";
    let node = Server::start(here, &format!("{flags} --store {url}"));
    assert_eq!(words(&node), ["one", "two", "three"]);
    run_in(here, &format!("backup {url} b.db --config-to out")).expect(0, &[]);
    fs::remove_dir_all(here.join("in")).unwrap();
    let alone = Server::start(here, "--config out/config.toml --db b.db");
    assert_eq!(words(&alone), ["one", "two", "three"]);
    assert_eq!(fs::read_to_string(here.join("out/original.toml")).unwrap(), config);
}

#[test]
fn a_released_database_is_copied_whole() {
    let (fresh, files) = (Fresh::new(), folder(&[]));
    let here = files.path();
    fs::write(here.join("season.db"), fs::read(repo("tests/released/0.1.0/season.db")).unwrap())
        .unwrap();
    let report = audit(here, "season.db");
    run_in(here, &format!("copy season.db {}", fresh.url)).expect(0, &[]);
    let config = fs::read_to_string(repo("tests/released/0.1.0/season.toml")).unwrap();
    let definition = Definition { config, ..Definition::default() };
    fresh.connect().put_world("main", &definition, Existing::Keep).unwrap();
    assert_eq!(audit(here, &fresh.url), report);
}

#[test]
fn a_served_world_is_audited_and_backed_up_but_not_copied_or_replaced() {
    let (fresh, files) = (Fresh::new(), folder(&[]));
    let (here, url, database) = (files.path(), &fresh.url, fresh.connect());
    let mods = vec![StoredMod { name: "m".into(), digest: database.put_mod(b"code").unwrap() }];
    let definition = Definition { config: "seed = 7".into(), mods, extra: String::new() };
    database.put_world("main", &definition, Existing::Keep).unwrap();
    let identity = Identity { url: "http://unused.invalid".into(), name: None };
    let node = Node::join(&database, identity, Duration::from_secs(3600)).unwrap();
    node.set_accepting(true);
    let claim = std::iter::repeat_with(|| node.claims(Duration::MAX)).flatten().next().unwrap();
    let mut world = open(claim.store());
    let (own_id, mut gifts) = (id(&mut world), 1);
    send(&mut world, gift("gold")).ok();

    thread::scope(|scope| {
        let operator = scope.spawn(|| {
            assert_eq!(audit(here, url)["balanced"], true);
            run_in(here, &format!("backup {url} b.db --config-to b")).expect(0, &[]);
            run_in(here, &format!("copy {url} c.db --config-to c")).expect(2, &["being served"]);
            run_in(here, &format!("restore b.db {url}")).expect(2, &["being served"]);
            run_in(here, &format!("backup b.db {url}")).expect(2, &["takes a path, not a URL"]);
        });
        while !operator.is_finished() {
            send(&mut world, gift("gold")).ok();
            gifts += 1;
            thread::sleep(Duration::from_millis(2));
        }
    });
    assert!(!here.join("c.db").exists() && !here.join("c").exists());
    let saved = ["b/config.toml", "b/m.wasm"].map(|it| fs::read_to_string(here.join(it)).unwrap());
    assert_eq!(saved, ["seed = 7", "code"]);
    let backed_up = audit(here, "b.db")["items"]["gold"]["held"].as_u64().unwrap();

    database.close_world("main").unwrap();
    drop((world, claim));
    eventually("the release", || database.survey().unwrap().owner("main").is_none());
    run_in(here, &format!("restore b.db {url}")).expect(0, &["main-replaced-1", "/open"]);
    assert_eq!(database.definition("main").unwrap(), Some(definition));
    let mut restored = open(database.store("main"));
    assert_ne!(id(&mut restored), own_id);
    assert_eq!(carried(&mut restored, "gold"), backed_up);
    assert_eq!(carried(&mut open(database.store("main-replaced-1")), "gold"), gifts);
    assert_ne!(id(&mut open(SqliteStore::new(here.join("b.db")))), own_id);

    fresh.sql("DELETE FROM bardo.rows WHERE kind = 'belongings'");
    run_in(here, &format!("audit {url}")).expect(1, &["DOES NOT BALANCE"]);
    run_in(here, &format!("copy {url} d.db")).expect(2, &["does not balance"]);
}
