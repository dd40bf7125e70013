//! Worlds that are made, changed, closed and deleted while the server runs.

use std::{fs, path::Path};

use bardo_tests::{
    Run,
    network::{Server, eventually, folder},
    postgres::Postgres,
};
use serde_json::json;

use super::{
    LONG_LEASE, RPG, WITH_MOD, coin, edition, get, gold, insist, join, node, put, running_edition,
    status,
};

/// `start` gives the servers that share a catalog. They are stopped and started again on the way.
fn a_worlds_whole_life(start: impl Fn(&Path) -> Vec<Server>) {
    let files = folder(&[("mods/mode.lua", &edition("first"))]);
    let servers = start(files.path());
    let (one, other) = (&servers[0], servers.last().unwrap());
    put(one, "arena", WITH_MOD).expect(201, r#""status":"ok""#);
    put(one, "shut", RPG).expect(201, "created");
    other.post("arena", "", &[json!({"op": "join", "player": "ada"})]).expect(200, "spawned");
    let mut link = other.link("arena");
    link.ok(coin("a"));

    // The same config, however it is saved, disturbs nobody. Nor does one that is refused.
    let resaved = format!("\u{feff}# the arena\r\n{}\r\n", WITH_MOD.replace('\n', "\r\n\r\n"));
    put(other, "arena", &resaved).expect(200, "unchanged");
    // As curl sends a file that is missing, and one whose line ends `-d` has taken out.
    for nothing in ["", "\u{feff}\r\n", "# The arena.preset = 'rpg'"] {
        put(other, "arena", nothing).expect(400, "--data-binary");
    }
    put(other, "arena", "presett = 'rpg'").expect(400, "did you mean `preset`");
    fs::write(files.path().join("mods/broken.lua"), "error('no luck')").unwrap();
    put(other, "arena", &WITH_MOD.replace("mode.lua", "broken.lua")).expect(400, "no luck");
    one.http("PUT /v1/worlds/arena", &[], b"\xff\xfe").expect(400, "UTF-8");
    put(one, "a.b", RPG).expect(400, "ASCII letters");
    put(one, "Arena", RPG).expect(400, "its case");
    link.ok(coin("b"));

    // A new file is a change, which keeps what the world holds.
    fs::write(files.path().join("mods/mode.lua"), edition("second")).unwrap();
    put(other, "arena", WITH_MOD).expect(200, r#""change":"changed""#);
    while link.line().is_some() {}
    assert_eq!(link.close_code, Some(1001));
    assert_eq!((running_edition(one, "arena").as_str(), gold(one, "arena")), ("second", 2));

    join(one, "shut");
    insist(one, "shut", coin("a"));
    for _again in 0..2 {
        one.http("POST /v1/worlds/shut/close", &[], "").expect(200, "closed");
    }
    other.post("shut", "", &[coin("b")]).expect(409, "world-closed");
    drop(link);
    for mut server in servers {
        server.signal("TERM");
        assert_eq!(server.child.wait().unwrap().code(), Some(0));
    }

    fs::remove_file(files.path().join("mods/mode.lua")).unwrap();
    let servers = start(files.path());
    let (one, other) = (&servers[0], servers.last().unwrap());
    assert_eq!((running_edition(other, "arena").as_str(), gold(one, "arena")), ("second", 2));
    assert_eq!(status(other, "shut"), "closed");
    one.http("POST /v1/worlds/shut/open", &[], "").expect(200, r#""status":"ok""#);
    assert_eq!(gold(other, "shut"), 1);

    let old_id = insist(one, "arena", json!({"op": "hello"}))[0]["world"].take();
    one.http("DELETE /v1/worlds/arena", &[], "").expect(200, "deleted");
    for request in ["GET ", "DELETE ", "POST /close", "POST /open", "POST /commands"] {
        one.http(&request.replace(' ', " /v1/worlds/arena"), &[], "").expect(404, "unknown-world");
    }
    eventually("the list", || !get(other, "/v1/worlds", &[]).to_string().contains("arena"));
    put(other, "arena", RPG).expect(201, "created");
    assert_ne!(insist(one, "arena", json!({"op": "hello"}))[0]["world"], old_id);
    assert_eq!(insist(one, "arena", json!({"op": "players"}))[0]["players"], json!([]));
}

#[test]
fn a_worlds_whole_life_on_one_machine() {
    a_worlds_whole_life(|folder| vec![Server::start(folder, "--data data --mods-dir mods")]);
}

#[test]
fn a_worlds_whole_life_on_two_nodes() {
    let (database, args) = (Postgres::start(), format!("--mods-dir mods {LONG_LEASE}"));
    a_worlds_whole_life(|folder| [(); 2].map(|()| node(&database, folder, &args)).into());
}

#[test]
fn a_change_that_does_not_fit_what_is_stored_is_taken_back() {
    let script = "--! api = '1.1'\n--! storage_version = 2\n".to_owned()
        + "function start() bardo.storage.set('shape', '2') end\n"
        + &edition("new");
    let old = script.replace("= 2", "= 1").replace("new", "old");
    let files = folder(&[("mods/mode.lua", &script), ("mods/old.lua", &old)]);
    let server = Server::start(files.path(), "--data data --mods-dir mods");
    put(&server, "arena", WITH_MOD).expect(201, "created");
    put(&server, "arena", &WITH_MOD.replace("mode.lua", "old.lua")).expect(422, "old config again");
    assert_eq!(running_edition(&server, "arena"), "new");
    drop(server);
    assert_eq!(running_edition(&Server::start(files.path(), "--data data"), "arena"), "new");
}

#[test]
fn one_machine_keeps_its_command_lines_worlds_apart_and_leaves_no_files_of_a_deleted_one() {
    let files = folder(&[("mode.lua", &edition("everywhere"))]);
    let server = Server::start(files.path(), "mode.lua --data data");
    for request in ["PUT ", "DELETE ", "POST /close"] {
        server.http(&request.replace(' ', " /v1/worlds/main"), &[], "").expect(409, "command line");
    }
    put(&server, "match", "seed = 1").expect(201, "created");
    assert_eq!(running_edition(&server, "match"), "everywhere");
    let listed = json!([{"name": "main", "status": "ok"}, {"name": "match", "status": "ok"}]);
    assert_eq!(get(&server, "/v1/worlds", &[])["worlds"], listed);
    assert_eq!(get(&server, "/v1/nodes", &[])["nodes"], json!([]));
    server.http("DELETE /v1/worlds/match", &[], "").expect(200, "deleted");
    drop(server);
    drop(Server::start(files.path(), "--data data"));
    let names = |folder| fs::read_dir(files.path().join(folder)).unwrap().flatten();
    assert!(names("data").all(|file| !file.file_name().to_string_lossy().contains("match")));
    assert_eq!(names("data/catalog").count(), 0);

    put(&Server::start(files.path(), ""), "unstored", RPG).expect(201, "created");
    put(&Server::start(files.path(), "--db one.db"), "more", RPG).expect(400, "--data DIR");
}

#[test]
fn a_world_is_not_deleted_under_a_player_who_is_on_the_way_out() {
    let database = Postgres::start();
    let server = node(&database, folder(&[]).path(), &format!("--preset rpg {LONG_LEASE}"));
    put(&server, "far", RPG).expect(201, "created");
    server.http("POST /v1/worlds/far/close", &[], "").expect(200, "closed");
    join(&server, "main");
    insist(&server, "main", coin("a"));
    let mut link = server.link("main");
    link.write(json!({"op": "send-player", "player": "ada", "to": "far"}));
    eventually("the departure", || {
        let asked = server.post("main", "", &[json!({"op": "player", "player": "ada"})]);
        asked.lines()[0]["ok"] == false
    });

    server.http("DELETE /v1/worlds/main", &[], "").expect(409, "?force=true");
    server.http("POST /v1/worlds/far/open", &[], "").expect(200, "opened");
    eventually("the delete", || server.http("DELETE /v1/worlds/main", &[], "").status == 200);
    assert_eq!(gold(&server, "far"), 1);
}

#[test]
fn one_machine_starts_with_a_damaged_catalog_and_a_put_mends_the_world() {
    let files = folder(&[("mods/mode.lua", &edition("whole"))]);
    let start = || Server::start(files.path(), "--data data --mods-dir mods");
    let server = start();
    for world in ["hurt", "fine"] {
        put(&server, world, WITH_MOD).expect(201, "created");
        join(&server, world);
        insist(&server, world, coin("a"));
    }
    drop(server);
    let card = files.path().join("data/catalog/hurt.json");
    fs::write(&card, "{\"format\": 1, \"is_op").unwrap();
    let server = start();
    server.post("hurt", "", &[coin("b")]).expect(503, "put its config again");
    server.http("GET /healthz", &[], "").expect(503, "cannot be opened");
    assert_eq!(gold(&server, "fine"), 1);
    put(&server, "hurt", WITH_MOD).expect(200, "changed");
    assert_eq!(gold(&server, "hurt"), 1);

    drop(server);
    fs::write(&card, r#"{"format": 2}"#).unwrap();
    let mut too_old = Server::command(files.path(), "--listen 0 --data data");
    Run::of(&mut too_old).expect(2, &["hurt.json", "newer Bardo"]);
}
