//! Making the tables, and the catalog in them.

use std::{collections::BTreeSet, thread};

use bardo_postgres::{Address, Database, Definition, Deletion, Existing, Put, StoredMod};
use serde_json::json;

use super::{Fresh, carried, gift, open, send};

#[test]
fn many_make_the_tables_at_once_and_a_newer_version_is_refused() {
    let fresh = Fresh::new();
    let address = Address::parse(&fresh.url).unwrap();
    let refusal = |error| format!("{error:#}");
    assert!(
        refusal(Database::connect_as_found(&address).unwrap_err()).contains("no tables of Bardo's")
    );
    let secrets: BTreeSet<_> = thread::scope(|scope| {
        let start = |_| scope.spawn(|| fresh.connect().secret().unwrap());
        let starts: Vec<_> = (0..6).map(start).collect();
        starts.into_iter().map(|start| start.join().unwrap()).collect()
    });
    assert_eq!(secrets.iter().map(String::len).collect::<Vec<_>>(), [64]);

    fresh.sql("UPDATE bardo.meta SET version = 1000");
    assert!(
        refusal(Database::connect(&address).unwrap_err()).contains("newer Bardo (version 1000")
    );
    assert_eq!(fresh.sql("SELECT version FROM bardo.meta"), "1000");
}

#[test]
fn a_user_needs_no_more_than_a_schema_of_its_own() {
    let fresh = Fresh::new();
    fresh.sql(&format!(
        "ALTER DATABASE {} OWNER TO postgres",
        fresh.url.rsplit('/').next().unwrap()
    ));
    let refusal = Database::connect(&Address::parse(&fresh.url).unwrap()).unwrap_err();
    assert!(format!("{refusal:#}").contains("let this user own"), "{refusal:#}");
    fresh.sql("CREATE SCHEMA bardo AUTHORIZATION bardo");
    send(&mut open(fresh.connect().store("w")), gift("gold")).ok();
}

#[test]
fn a_world_is_defined_closed_and_deleted() {
    let fresh = Fresh::new();
    let database = fresh.connect();
    send(&mut open(database.store("w")), gift("gold")).ok();
    let (digest, unused) = (database.put_mod(b"\0code").unwrap(), database.put_mod(b"").unwrap());
    assert_eq!(unused, "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
    let mods = vec![StoredMod { name: "m".into(), digest: digest.clone() }];
    let first = Definition { config: "seed = 1 # '💀".into(), mods, extra: "x".into() };
    let second = Definition { config: "seed = 2".into(), ..first.clone() };
    let put = |definition, existing| database.put_world("w", definition, existing).unwrap();
    assert!(!database.open_world("w").unwrap());
    assert_eq!(put(&first, Existing::Keep), Put::Created);
    assert_eq!(put(&second, Existing::Keep), Put::Unchanged);
    assert_eq!(put(&first, Existing::Replace), Put::Unchanged);
    assert_eq!(database.definition("w").unwrap().as_ref(), Some(&first));
    assert_eq!(put(&second, Existing::Replace), Put::Changed);
    assert_eq!(database.survey().unwrap().world("w").unwrap().revision, 2);
    assert!(database.put_world("a/b", &first, Existing::Keep).is_err());
    let mods = vec![StoredMod { name: "m".into(), digest: "00".into() }];
    assert!(
        database.put_world("x", &Definition { mods, ..first.clone() }, Existing::Keep).is_err()
    );

    fresh.sql("UPDATE bardo.mods SET put_at = now() - interval '2 days'");
    database.put_mod(b"another").unwrap();
    assert_eq!(database.get_mod(&unused).unwrap(), None);
    assert_eq!(database.get_mod(&digest).unwrap().unwrap(), b"\0code");
    fresh.sql("UPDATE bardo.mods SET bytes = 'changed'");
    assert!(database.get_mod(&digest).is_err());

    let mut world = open(database.store("w"));
    assert_eq!(carried(&mut world, "gold"), 1);
    assert_eq!(database.delete_world("w").unwrap(), Deletion::InUse);
    assert!(database.close_world("w").unwrap() && !database.close_world("x").unwrap());
    assert_eq!(database.delete_world("w").unwrap(), Deletion::Deleted);
    assert_eq!(database.delete_world("w").unwrap(), Deletion::Unknown);
    assert_eq!(send(&mut world, gift("gold")).reply["ok"], false);
    let left = "SELECT count(*) FROM (SELECT world FROM bardo.rows UNION SELECT world FROM bardo.events) w";
    assert_eq!(fresh.sql(left), "0");
}

#[test]
fn a_view_shows_who_is_between_two_worlds() {
    let fresh = Fresh::new();
    let mut world = open(fresh.connect().store("lobby"));
    let data = json!({"to": "nowhere", "note": "a\u{0}b"});
    send(
        &mut world,
        json!({"op": "give", "player": "ada", "item": "map", "quantity": 1, "data": data}),
    )
    .ok();
    let leave = json!({"op": "send-player", "player": "ada", "to": "arena"});
    world.submit(0, bardo::Command::from_value(leave).unwrap());
    world.flush();
    assert_eq!(fresh.sql("SELECT * FROM bardo.transfers"), r#""ada"|lobby|arena"#);
}
