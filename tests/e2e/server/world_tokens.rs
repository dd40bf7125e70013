//! Tokens from `bardo token`, which reach only some worlds.

use std::{fs, path::Path, process::Command};

use bardo_tests::{
    Run, bardo,
    network::{Server, eventually, folder},
    repo,
};
use serde_json::json;
use tempfile::TempDir;

use super::join;

const GAME: &str = "the-games-own-token";

fn network(args: &str) -> (TempDir, Server) {
    let worlds =
        ["lobby", "lobby2", "arena-1", "arena-2", "vault"].map(|it| format!("w/{it}.toml"));
    let mut files = Vec::from_iter(worlds.iter().map(|path| (path.as_str(), "")));
    files.extend([("game.txt", GAME), ("other.txt", "another-servers-token"), ("revoked.txt", "")]);
    let files = folder(&files);
    let server = Server::start(files.path(), &format!("--worlds w --token-file game.txt {args}"));
    (files, server)
}

fn make(folder: &Path, args: &str) -> Run {
    let mut command = bardo();
    Run::of(command.arg("token").args(args.split(' ')).env("BARDO_TOKEN", GAME).current_dir(folder))
}

fn bearer(folder: &Path, args: &str) -> String {
    format!("Bearer {}", make(folder, args).expect(0, &[]).stdout.trim())
}

#[test]
fn a_worlds_token_sends_players_and_their_items_only_where_it_may() {
    let (files, server) = network("");
    let token = bearer(files.path(), "lobby --send-to arena-*");
    let mut link = server.try_link("lobby", &[("Authorization", &token)]).unwrap();
    link.ok(join("ada"));
    let mut send =
        |to| link.send(json!({"op": "send-player", "player": "ada", "to": to, "key": to}));
    for to in ["vault", "lobby2", "nowhere"] {
        assert_eq!(send(to).reply["error"], "denied");
    }
    eventually("the arrival", || send("arena-1").reply["ok"] == true);
}

#[test]
fn a_worlds_token_reaches_and_learns_of_no_other_world() {
    let (files, server) = network("");
    let token = bearer(files.path(), "lobby arena-* --send-to vault");
    let token = [("Authorization", token.as_str())];
    for world in ["lobby", "arena-2"] {
        server.try_link(world, &token).unwrap().ok(join("ada"));
        let post = format!("POST /v1/worlds/{world}/commands");
        server.http(&post, &token, join("bo").to_string()).expect(200, "spawned");
        server.http(&format!("GET /console/worlds/{world}"), &token, "").expect(200, "bo");
    }
    for world in ["vault", "lobby2", "LOBBY", "%76ault", "lobby%2F..%2Fvault", "%ff", "nowhere"] {
        assert_eq!(server.try_link(world, &token).err(), Some(403), "{world}");
        for request in [
            "POST /v1/worlds/@/commands",
            "GET /console/worlds/@",
            "GET /console/worlds/@/players?search=a",
            "GET /console/worlds/@/player?name=a",
            "GET /console/worlds/@/settings?name=a",
        ] {
            let body = join("eve").to_string();
            server.http(&request.replace('@', world), &token, body).expect(403, "denied");
        }
    }
    for (request, status) in [
        ("GET /v1/worlds", 200),
        ("GET /metrics", 200),
        ("GET /console/status", 200),
        ("POST /v1/worlds/arena-vault/commands", 404),
    ] {
        let body = server.http(request, &token, "").expect(status, "arena-").body;
        let told = body.replace("arena-vault", "");
        assert!(
            ["vault", "lobby2", "bardo_connections"].iter().all(|it| !told.contains(it)),
            "{body}"
        );
    }
    server.http("POST /console/speed", &token, "2").expect(403, "denied");
    let mut game =
        server.try_link("vault", &[("Authorization", &format!("Bearer {GAME}"))]).unwrap();
    assert_eq!(game.ok(json!({"op": "players"})).reply["players"], json!([]));
}

#[test]
fn a_worlds_token_has_its_role_and_cannot_be_altered() {
    let (files, server) = network("");
    let link = |token: &str| server.try_link("lobby", &[("Authorization", token)]);
    let viewer = bearer(files.path(), "lobby --role viewer");
    let admin = bearer(files.path(), "lobby --role Admin");
    for (token, reads_players) in [(&viewer, false), (&admin, true)] {
        let mut link = link(token).unwrap();
        assert_eq!(link.send(json!({"op": "players"})).reply["ok"], reads_players);
        assert_eq!(link.send(join("eve")).reply["error"], "denied");
    }
    let mut wrong = vec![
        viewer.replace("viewer", "game"),
        viewer.replace("lobby", "*"),
        viewer.replace("lobby.", "lobby.vault"),
        format!("{viewer}0"),
        bearer(files.path(), "lobby --token-file other.txt"),
    ];
    wrong.extend(("Bearer ".len()..viewer.len()).map(|length| viewer[..length].to_owned()));
    wrong.iter().for_each(|token| assert_eq!(link(token).err(), Some(401), "{token}"));
}

#[test]
fn a_token_is_revoked_while_the_server_runs() {
    let (files, server) = network("--revoked-tokens-file revoked.txt");
    let made = [(); 3].map(|()| make(files.path(), "lobby --json").json_lines().remove(0));
    let field = |index: usize, name: &str| made[index][name].as_str().unwrap();
    let ask = |index| {
        let token = format!("Bearer {}", field(index, "token"));
        server.http("GET /v1/worlds", &[("Authorization", &token)], "")
    };
    let revoke = |list: &str| {
        fs::write(files.path().join("new.txt"), list).unwrap();
        fs::rename(files.path().join("new.txt"), files.path().join("revoked.txt")).unwrap();
    };
    ask(0).expect(200, "lobby");
    let (id, token) = (field(0, "id").to_uppercase(), field(1, "token"));
    revoke(&format!("\u{feff}# leaked\r\n\r\n {id} # in a log\r\n{token}\r\n"));
    eventually("the refusal", || ask(0).status == 401);

    revoke(&format!("\n{GAME}\n"));
    eventually("the complaint", || server.log().contains("revoked.txt:2"));
    ask(1).expect(401, "revoked");
    ask(2).expect(200, "lobby");
    assert!(!server.log().contains(GAME));
    let args = "--listen 0 --token-file game.txt --revoked-tokens-file revoked.txt";
    Run::of(&mut Server::command(files.path(), args)).expect(2, &["revoked.txt:2"]);
}

#[test]
fn a_token_that_could_not_work_is_not_made() {
    let files = folder(&[]);
    fs::write(files.path().join("own.txt"), make(files.path(), "lobby").stdout).unwrap();
    for (args, words) in [
        ("lobby.toml", "names no world"),
        ("a*b", "names no world"),
        ("lobby --send-to a+b", "names no world"),
        ("lobby --role viewer --send-to arena", "only the role `game`"),
        ("lobby --token-file own.txt", "cannot sign another"),
        (&vec!["a-rather-long-name"; 60].join(" "), "arena-*"),
    ] {
        make(files.path(), args).expect(2, &[words]);
    }
    Run::of(bardo().args(["token", "lobby"]).env_remove("BARDO_TOKEN"))
        .expect(2, &["--token-file"]);
}

#[test]
fn the_manuals_own_program_makes_a_good_token() {
    let (_files, server) = network("");
    let page = fs::read_to_string(repo("docs/network.md")).unwrap();
    let program = page.split("```python\n").nth(1).unwrap().split("```").next().unwrap();
    let program = format!("{program}\nprint('Bearer', world_token('{GAME}', 'arena-1'))");
    let made = Run::of(Command::new("python3").args(["-c", &program])).expect(0, &[]);
    let token = [("Authorization", made.stdout.trim())];
    server.try_link("arena-1", &token).unwrap().ok(join("ada"));
    assert_eq!(server.try_link("lobby", &token).err(), Some(403));
}

#[test]
fn a_worlds_token_sends_players_only_where_it_says() {
    let (files, server) = network("");
    let link = |world: &str, args| {
        server.try_link(world, &[("Authorization", &bearer(files.path(), args))]).unwrap()
    };
    let mut lobby = link("lobby", "lobby --send-to arena-*");
    lobby.ok(join("ada"));
    let to = |world| json!({"op": "send-player", "player": "ada", "to": world});
    for world in ["vault", "lobby2", "nowhere"] {
        assert_eq!(lobby.send(to(world)).reply["error"], "denied");
    }
    let unknown = lobby.send(to("arena-vaul")).reply;
    assert!(
        unknown["error"] == "unknown-world" && !unknown.to_string().contains("vault"),
        "{unknown}"
    );
    lobby.ok(to("arena-1"));
    link("arena-1", "arena-1").ok(json!({"op": "player", "player": "ada"}));
}
