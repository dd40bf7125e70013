//! The admin's token, and `bardo admin` against a real server.

use bardo_tests::{
    Run, bardo,
    network::{Link, Server, folder},
};
use serde_json::json;

const GAME: &str = "the-games-own-token";
const ADMIN: &str = "the-admins-own-token";
const VIEWER: &str = "the-viewers-own-token";

const MOD: &str = "function player_death(victim)
  victim:set_respawn{ delay_ms = 1000 }
  for n = 1, 3 do bardo.storage.set('death ' .. n, victim:info().key) end
end";

fn link(server: &Server, token: &str) -> Link {
    server.try_link("main", &[("Authorization", &format!("Bearer {token}"))]).unwrap()
}

/// `id-7` is back at the spawn, far from a grave with 7 of their 10 gold.
fn with_a_ticket() -> (Server, Link) {
    let files = folder(&[("tally.lua", MOD), ("admin.txt", &format!("\u{feff}{ADMIN}\r\n"))]);
    let args = "tally.lua --listen 0 --preset rpg --clock manual --admin-token-file admin.txt";
    let mut command = Server::command(files.path(), args);
    let server = Server::spawn(command.env("BARDO_TOKEN", GAME).env("BARDO_VIEWER_TOKEN", VIEWER));
    let mut game = link(&server, GAME);
    game.ok(json!({"op": "join", "player": "id-7", "name": "Ada"}));
    game.ok(json!({"op": "join", "player": "id-8\u{1b}[2J", "name": "Adam"}));
    game.ok(json!({"op": "give", "player": "id-7", "item": "gold", "quantity": 10}));
    game.ok(
        json!({"op": "death", "player": "id-7", "killed_by": "lava", "position": [900, -40, 0]}),
    );
    game.ok(json!({"op": "tick", "at": 300_000}));
    (server, game)
}

fn admin(server: &Server, token: &str, args: &str) -> Run {
    let mut command = bardo();
    command.args(["admin", "--server", &server.address]).args(args.split(' '));
    Run::of(command.env("BARDO_ADMIN_TOKEN", token).env("USER", "sam"))
}

fn gold(game: &mut Link) -> u64 {
    let carried = game.ok(json!({"op": "player", "player": "id-7"})).reply["inventory"].take();
    carried.as_array().unwrap().iter().map(|stack| stack["quantity"].as_u64().unwrap()).sum()
}

#[test]
fn a_ticket_is_answered_from_a_terminal() {
    let (server, mut game) = with_a_ticket();
    let run = |args| admin(&server, ADMIN, args);
    let found = run("players ada").expect(0, &["id-7", "Adam", "\\u{1b}[2J"]);
    assert!(!found.stdout.contains('\u{1b}'));
    run("history ada").expect(
        0,
        &["5 min ago", "at 900, -40, 0, by lava", "7 gold, to gravestone_1", "decided by tally"],
    );
    run("graves --owner Ada").expect(0, &["gravestone_1"]);
    run("grave 1").expect(0, &["gold"]);
    run("move-grave 1 --to -40,2.5,0").expect(0, &["lies at -40, 2.5, 0"]);

    admin(&server, VIEWER, "return-grave 1").expect(1, &["viewer's token"]);
    assert_eq!(gold(&mut game), 3);
    run("return-grave gravestone_1 --reason #42").expect(0, &["returned", "gold"]);
    let again = run("return-grave 1 --json").expect(1, &[]).json_lines();
    assert_eq!((&again[0]["error"], gold(&mut game)), (&json!("unknown-grave"), 10));
    run("history id-7").expect(0, &["returned by sam (admin): 7 gold (#42)"]);
    let told = run("history ada --json").expect(0, &[]).json_lines().remove(0);
    assert_eq!(told, game.ok(json!({"op": "history", "player": "id-7"})).reply);
    run("player ada").expect(0, &["alive", "gold"]);
    assert!(server.log().contains("sam (admin) returned gravestone_1"), "{}", server.log());
}

#[test]
fn lists_come_in_pages_and_mistakes_name_their_cause() {
    let (server, mut game) = with_a_ticket();
    let run = |args| admin(&server, ADMIN, args);
    run("storage tally --limit 2").expect(0, &["3 keys", "--after 'death 2'"]);
    run("players --limit 1").expect(0, &["id-7", "--after 1"]);
    assert!(!run("players --after 1").expect(0, &["Adam"]).stdout.contains("--after"));
    run("history ad").expect(1, &["use a key", "`id-7` (Ada)"]);
    game.ok(json!({"op": "join", "player": "id-9", "name": "ADA"}));
    run("history ada").expect(1, &["`id-7` (Ada), `id-9` (ADA)"]);
    run("history zed").expect(1, &["no player"]);
    run("storage taly").expect(1, &["did you mean `tally`"]);
    run("move-grave 1 --to 1,2").expect(2, &["three numbers"]);
    run("graves --world mian").expect(2, &["`main`"]);
    admin(&server, "not-one-of-its-tokens", "graves").expect(2, &["wants a token", "--token-file"]);
    server.signal("TERM");
    while game.line().is_some() {}
    let mut server = server;
    server.child.wait().unwrap();
    admin(&server, ADMIN, "graves").expect(2, &["is Bardo listening there?"]);
}

#[test]
fn an_admin_reads_everything_and_changes_nothing_but_by_a_mend() {
    let (server, mut game) = with_a_ticket();
    let (mut admin, mut viewer) = (link(&server, ADMIN), link(&server, VIEWER));
    for private in [
        json!({"op": "players", "search": "ada"}),
        json!({"op": "history", "player": "id-7"}),
        json!({"op": "grave", "grave": "gravestone_1"}),
        json!({"op": "storage", "mod": "tally"}),
        json!({"op": "move-grave", "grave": "gravestone_1"}),
    ] {
        assert_eq!(viewer.send(private.clone()).reply["error"], "denied");
        admin.ok(private);
    }
    let settings = |token| {
        let bearer = format!("Bearer {token}");
        let route = "GET /console/worlds/main/settings?name=tally";
        server.http(route, &[("Authorization", &bearer)], "").status
    };
    assert_eq!([ADMIN, VIEWER].map(settings), [200, 403]);

    let before = game.ok(json!({"op": "hello"})).reply;
    for command in [
        json!({"op": "death", "player": "id-7"}),
        json!({"op": "give", "player": "id-7", "item": "gold", "quantity": 1}),
        json!({"op": "loot", "player": "id-7", "grave": "gravestone_1"}),
        json!({"op": "event", "name": "command"}),
        json!({"op": "unload", "mod": "tally"}),
        json!({"op": "hello", "can": ["kill"]}),
        json!({"op": "return-grave", "grave": "gravestone_1", "at": 900_000}),
    ] {
        assert_eq!(admin.send(command).reply["error"], "denied");
    }
    assert_eq!(game.ok(json!({"op": "hello"})).reply, before);

    // The admin's retry keys are not the game's.
    let mend = json!({"op": "return-grave", "grave": "gravestone_1", "key": "k", "by": "the game"});
    let done = admin.ok(mend.clone());
    assert_eq!(done.one("audit")["by"], "the game (admin)");
    assert_eq!(admin.ok(mend).reply, done.reply);
    game.ok(json!({"op": "death", "player": "id-7", "key": "k"}));
}
