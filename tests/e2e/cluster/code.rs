//! Every node runs the same code for a world, whatever its own files hold.

use std::fs;

use bardo_tests::{
    Run,
    network::{Server, folder},
    postgres::Postgres,
};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{LONG_LEASE, SHORT_LEASE, WITH_MOD, edition, insist, node, put, running_edition};

fn stop(mut server: Server) {
    server.signal("TERM");
    assert_eq!(server.child.wait().unwrap().code(), Some(0));
}

#[test]
fn a_world_keeps_its_code_on_a_node_whose_file_differs_or_is_missing() {
    let (database, script) = (Postgres::start(), edition("stored"));
    let later = "[[mods]]\nname = 'later'\npath = 'later.lua'\non_demand = true";
    let config = format!("{WITH_MOD}\nsha256 = '{:x}'\n{later}", Sha256::digest(&script));
    let folders = [
        folder(&[("mode.lua", &script), ("later.lua", &edition("later"))]),
        folder(&[("mode.lua", &edition("stale"))]),
        folder(&[]),
    ];
    let start =
        |at: usize| node(&database, folders[at].path(), &format!("--mods-dir . {LONG_LEASE}"));
    let mut server = start(0);
    put(&server, "arena", &config).expect(201, "created");
    for at in [1, 2] {
        stop(std::mem::replace(&mut server, start(at)));
        insist(&server, "arena", json!({"op": "reload", "mod": "mode"}));
        assert_eq!(running_edition(&server, "arena"), "stored");
        put(&server, "arena", &config).expect(400, "no such mod");
    }
    insist(&server, "arena", json!({"op": "unload", "mod": "mode"}));
    insist(&server, "arena", json!({"op": "load", "mod": "later"}));
    assert_eq!(running_edition(&server, "arena"), "later");
}

#[test]
fn a_starts_files_replace_a_world_only_when_it_is_alone_or_told_to() {
    let database = Postgres::start();
    let files = folder(&[("w/arena.toml", WITH_MOD), ("w/put.lua", &edition("put"))]);
    let (script, args) = (files.path().join("w/mode.lua"), format!("--worlds w {SHORT_LEASE}"));
    let start = |name, more| {
        fs::write(&script, edition(name)).unwrap();
        node(&database, files.path(), &format!("{args} {more}"))
    };
    let (first, second) = (start("first", ""), start("second", ""));
    assert_eq!(running_edition(&second, "arena"), "first");
    assert!(second.log().contains("--replace-worlds"));

    fs::remove_file(&script).unwrap();
    let third = node(&database, files.path(), &args);
    assert!(third.log().contains("unusable") && running_edition(&third, "arena") == "first");
    let insisting = format!("--listen 0 --store {} {args} --replace-worlds", database.url());
    Run::of(&mut Server::command(files.path(), &insisting)).expect(2, &["mode.lua"]);

    let rolled = start("rolled", "--replace-worlds");
    assert_eq!(running_edition(&rolled, "arena"), "rolled");
    // Killed, so that their leases outlast them.
    drop((first, second, third, rolled));
    let alone = start("alone", "");
    assert_eq!(running_edition(&alone, "arena"), "alone");

    // A restart with the same files undoes no change that was made over the network.
    put(&alone, "arena", &WITH_MOD.replace("mode.lua", "put.lua")).expect(200, "changed");
    stop(alone);
    assert_eq!(running_edition(&start("alone", "--replace-worlds"), "arena"), "put");
}
