//! What the console is sent, and `bardo dev` without a browser. `tests/browser` has the page.

use std::fs;

use bardo_tests::{
    Run, bardo, dev,
    network::{Server, eventually, folder},
};
use serde_json::{Value, json};

const MANIFEST: &str = "name = 'rule'\nversion = '1.0.0'\nlanguage = 'lua'";

fn get(server: &Server, path: &str) -> Value {
    server.http(&format!("GET /console/{path}"), &[], "").lines().remove(0)
}

fn save(server: &Server, files: &tempfile::TempDir, name: &str, text: &str) -> Value {
    dev::save(server, &files.path().join(name), text)
}

#[test]
fn the_page_is_built_in_and_may_load_nothing_from_elsewhere() {
    let server = Server::start(folder(&[]).path(), "");
    let page = server.http("GET /", &[], "").expect(200, "Kill feed");
    assert!(page.head.contains("default-src 'none'; script-src 'self'"), "{}", page.head);
    for file in bardo_tests::repo("host/server/console").read_dir().unwrap() {
        let name = file.unwrap().file_name().into_string().unwrap();
        if name.ends_with(".js") || name.ends_with(".css") {
            let served = server.http(&format!("GET /console/{name}"), &[], "").expect(200, "");
            assert!(!served.body.contains("://") && !served.body.contains("innerHTML"), "{name}");
        }
    }
}

#[test]
fn the_view_says_why_each_player_waits() {
    let script = r#"function player_death(victim)
      local key = victim:info().key
      if key == "held" then victim:hold_respawn() end
      if key == "slow" then victim:set_respawn{ delay_ms = 9000 } end
      if key == "buggy" then error("oops") end
    end"#;
    let files = folder(&[("rule.lua", script)]);
    let server = Server::start(files.path(), "rule.lua --clock manual");
    let mut link = server.link("main");
    let seqs = ["held", "slow", "buggy"].map(|key| link.kill(key).one("died")["seq"].clone());

    let view = get(&server, &format!("worlds/main?since={}", seqs[0]));
    let why = |player: &Value| json!([player["held_by"], player["decided_by"], player["ready_at"]]);
    assert_eq!(
        Vec::from_iter(view["waiting"]["players"].as_array().unwrap().iter().map(why)),
        [json!([["rule"], null, 3000]), json!([[], null, 3000]), json!([[], "rule", 9000])]
    );
    assert_eq!((&view["death_count"], &view["deaths"][0]["seq"]), (&json!(3), &seqs[1]));
    assert_eq!(
        (&view["lines"][0]["event"], &view["mods"][0]["faults"]),
        (&json!("mod-fault"), &json!(1))
    );
}

#[test]
fn dev_outlasts_a_broken_start_and_opens_a_new_world_for_a_new_config() {
    let files = folder(&[("gamemode.toml", MANIFEST), ("main.lua", "function (")]);
    let server = dev::start(bardo(), files.path(), "--speed 50");
    eventually("the first error", || {
        get(&server, "status")["dev"]["error"].to_string().contains("main.lua:1")
    });
    assert_eq!(save(&server, &files, "main.lua", "function player_death() end"), Value::Null);
    eventually("a death", || get(&server, "worlds/main")["death_count"] != 0);
    let id = || server.link("main").ok(json!({"op": "hello"})).reply["world"].take();
    let first = id();

    assert_eq!(save(&server, &files, "main.lua", "print('again')"), Value::Null);
    let error = save(&server, &files, "bardo.toml", "prest = 'rpg'");
    assert!(error.to_string().contains("did you mean `preset`"), "{error}");
    let error = save(&server, &files, "bardo.toml", "mod_limits.memory_bytes = 1000");
    assert!(error.to_string().contains("failed to start"), "{error}");
    assert_eq!(id(), first);
    assert_eq!(save(&server, &files, "bardo.toml", "preset = 'rpg'"), Value::Null);
    assert_ne!(id(), first);
    assert_eq!(get(&server, "worlds/main")["terrain"]["preset"], "rpg");
}

#[test]
fn dev_follows_a_folder_that_is_replaced_and_records_every_world() {
    let files = folder(&[("m/gamemode.toml", MANIFEST), ("m/main.lua", "")]);
    let mut server = dev::start(bardo(), files.path(), "m --players 0 --record match");
    assert_eq!(save(&server, &files, "m/main.lua", "print(1)"), Value::Null);
    fs::rename(files.path().join("m"), files.path().join("away")).unwrap();
    eventually("the loss to show", || get(&server, "status")["dev"]["error"].is_string());
    fs::create_dir(files.path().join("m")).unwrap();
    fs::write(files.path().join("m/gamemode.toml"), MANIFEST).unwrap();
    eventually("the new folder", || {
        get(&server, "status")["dev"]["error"].to_string().contains("main.lua")
    });
    assert_eq!(save(&server, &files, "m/main.lua", "print(2)"), Value::Null);
    assert_eq!(save(&server, &files, "m/bardo.toml", "preset = 'rpg'"), Value::Null);

    server.signal("TERM");
    server.child.wait().unwrap();
    Run::of(bardo().args(["replay", "match"]).current_dir(&files)).expect(0, &["1 restart"]);
}

#[test]
fn dev_shows_what_the_toolchain_printed() {
    let manifest = MANIFEST.replace("lua", "js");
    let files = folder(&[("gamemode.toml", &manifest), ("main.js", "function (\n")]);
    let server = dev::start(bardo(), files.path(), "");
    eventually("the build to end", || get(&server, "status")["dev"]["is_building"] == false);
    let error = get(&server, "status")["dev"]["error"].to_string();
    assert!(error.contains("Expected identifier") && error.contains("main.js:1"), "{error}");
}

#[test]
fn dev_watches_whatever_a_build_command_may_read() {
    let manifest =
        "name = 'own'\nlanguage = 'other'\n[build]\ncommand = ['sh', 'steps']\noutput = 'o'";
    let files = folder(&[("gamemode.toml", manifest), ("steps", "echo first; false")]);
    let error = save(&dev::start(bardo(), files.path(), ""), &files, "steps", "echo second; false");
    assert!(error.to_string().contains("second"), "{error}");
}

#[test]
fn dev_pauses_and_refuses_a_bad_speed_or_folder() {
    let files = folder(&[("rule.lua", "")]);
    let server = dev::start(bardo(), files.path(), "rule.lua --speed 100");
    eventually("the world", || get(&server, "status")["dev"]["version"] == 1);
    for speed in ["-1", "NaN", "1e300", "1e-300", "fast", ""] {
        server.http("POST /console/speed", &[], speed).expect(400, "0.01 to 100");
    }
    let mut link = server.link("main");
    let mut now = || link.ok(json!({"op": "hello"})).reply["at"].as_u64().unwrap();
    server.http("POST /console/speed", &[], "0").expect(204, "");
    let paused_at = now();
    assert_eq!(save(&server, &files, "rule.lua", "print('still')"), Value::Null);
    assert_eq!(now(), paused_at);
    server.http("POST /console/speed", &[], "4").expect(204, "");
    eventually("time to move", || now() > paused_at);
    Run::of(bardo().arg("dev").current_dir(files.path())).expect(2, &["bardo new"]);
}

#[test]
fn the_view_gives_no_secret_team_away() {
    let script = "--! api = '1.1'\n--! name = 'roles'
        function game_event(_, player) player:set_secret_team('traitor') end";
    let files = folder(&[("roles.lua", script)]);
    let server = Server::start(files.path(), "roles.lua --clock manual");
    let mut link = server.link("main");
    link.ok(json!({"op": "join", "player": "ada", "team": "crew"}));
    link.ok(json!({"op": "event", "name": "deal", "player": "ada"})).one("team-changed");
    link.kill("ada");
    for path in ["", "/player?name=ada", "/players?search=a"] {
        let seen = get(&server, &format!("worlds/main{path}")).to_string();
        assert!(seen.contains("crew") && !seen.contains("traitor"), "{seen}");
    }
    let own = link.ok(json!({"op": "player", "player": "ada"})).reply;
    assert_eq!([&own["team"], &own["public_team"]], ["traitor", "crew"]);
}
