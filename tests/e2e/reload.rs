//! Changing the mods of a world that is being served.

use std::{fs, process::Command};

use bardo_tests::{
    Run, Served, bardo,
    network::{Link, Server, eventually, folder},
};
use serde_json::{Value, json};

fn swap(op: &str, name: &str) -> Value {
    json!({"op": op, "mod": name, "id": op})
}

fn with_delay(ms: u32) -> String {
    format!("function player_death(victim) victim:set_respawn{{ delay_ms = {ms} }} end")
}

/// The delay that a death now gets.
fn delay(link: &mut Link) -> Value {
    link.kill("probe");
    let locks = link.ok(json!({"op": "locks"})).reply["locks"].take();
    locks.as_array().unwrap().iter().find(|lock| lock["player"] == "probe").unwrap()["delay_ms"]
        .clone()
}

#[test]
fn a_thousand_reloads_leave_one_timer_and_nothing_else() {
    let script = r#"function start() bardo.timers.set("round", 3600000) end"#;
    let files = folder(&[("round.lua", script)]);
    let server = Server::start(files.path(), "round.lua --db world.db");
    let mut link = server.link("main");
    let mut reload = |times| {
        for n in 0..times {
            fs::write(files.path().join("round.lua"), format!("{script} -- {n}")).unwrap();
            link.ok(swap("reload", "round"));
        }
        server.footprint()
    };
    let (early, late) = (reload(200), reload(800));
    println!("after 200 reloads: {early:?}\nafter 1,000: {late:?}");
    // One instance that stayed behind each time would be over 60 MiB.
    assert!(late.resident_kib < early.resident_kib + 8192, "{early:?} {late:?}");
    assert_eq!(late.descriptors, early.descriptors);
    eventually("the last compiler to end", || server.footprint().threads <= early.threads);
    let info = link.ok(json!({"op": "mods"})).reply["mods"][0].take();
    assert_eq!((&info["timers"]["used"], &info["handlers"]["start"]), (&json!(1), &json!(1001)));
}

#[test]
fn a_failed_reload_keeps_the_running_mod() {
    let files = folder(&[("rule.lua", &with_delay(70_000))]);
    let server = Server::start(files.path(), "rule.lua");
    let (mut link, path) = (server.link("main"), files.path().join("rule.lua"));
    for (script, words) in [
        (Some("function player_death("), "rule.lua:1"),
        (Some("function start() error('not today') end"), "not today"),
        (Some("while true do end"), "failed to start"),
        (None, "rule.lua"),
    ] {
        script.map_or_else(|| fs::remove_file(&path), |text| fs::write(&path, text)).unwrap();
        let reply = link.send(swap("reload", "rule")).reply;
        assert_eq!(reply["error"], "load-failed");
        assert!(reply["message"].as_str().unwrap().contains(words), "{reply}");
        assert_eq!(delay(&mut link), 70_000);
    }
    fs::write(&path, with_delay(80_000)).unwrap();
    // Over HTTP, nothing overtakes the reload.
    let lines = server.post("main", "", &[swap("reload", "rule"), json!({"op": "tick"})]).lines();
    assert_eq!(lines, [json!({"reply": "reload", "ok": true}), json!({"reply": null, "ok": true})]);
    assert_eq!(delay(&mut link), 80_000);
}

#[test]
fn storage_timers_decisions_and_holds_outlive_a_reload() {
    let old = r#"function player_death(victim)
      if victim:info().key == "held" then victim:hold_respawn()
      else victim:set_respawn{ delay_ms = 9000, x = 1, y = 2, z = 3 } end
      bardo.storage.set("deaths", (bardo.storage.get("deaths") or 0) + 1)
      bardo.timers.set("report", 5000)
    end"#;
    let new = r#"function timer(name) print(name .. " " .. bardo.storage.get("deaths")) end"#;
    let files = folder(&[("rule.lua", old)]);
    let server = Server::start(files.path(), "rule.lua --clock manual");
    let mut link = server.link("main");
    link.kill("held");
    link.kill("decided");
    fs::write(files.path().join("rule.lua"), new).unwrap();
    link.ok(swap("reload", "rule"));

    assert_eq!(link.ok(json!({"op": "tick", "at": 5000})).log(), ["report 2"]);
    let respawn = |link: &mut Link, player, at| {
        link.ok(json!({"op": "respawn", "player": player, "at": at})).reply
    };
    assert_eq!(respawn(&mut link, "decided", 5000)["wait_ms"], 4000);
    assert_eq!(respawn(&mut link, "decided", 9000)["position"], json!([1.0, 2.0, 3.0]));
    assert_eq!(respawn(&mut link, "held", 9000)["blocked"], "hold");
    link.ok(swap("unload", "rule"));
    assert_eq!(respawn(&mut link, "held", 9000)["granted"], true);
}

#[test]
fn a_mod_that_always_traps_is_disabled_until_a_reload() {
    let files = folder(&[("rule.lua", "function player_death() error('always') end")]);
    let server = Server::start(files.path(), "rule.lua");
    let (mut link, up) = (server.link("main"), r#"bardo_mod_up{world="main",mod="rule"}"#);
    (0..5).map(|_| link.kill("ada")).last().unwrap().one("mod-disabled");
    assert_eq!(server.metric(up), 0.0);
    fs::write(files.path().join("rule.lua"), with_delay(70_000)).unwrap();
    link.ok(swap("reload", "rule"));
    assert_eq!((server.metric(up), delay(&mut link)), (1.0, json!(70_000)));
}

#[test]
fn over_the_network_a_mod_is_a_name_from_the_config_under_its_pin() {
    let script = with_delay(70_000);
    let sha256 = bardo::Package::from_lua("event.lua", script.clone()).sha256();
    let config = format!(
        "[[mods]]\nname = 'event'\npath = 'event.lua'\non_demand = true\nsha256 = '{sha256}'\n\
         limits = {{ timers = 3 }}"
    );
    let files = folder(&[("event.lua", &script), ("other.lua", ""), ("world.toml", &config)]);
    let server = Server::start(files.path(), "--config world.toml");
    let mut link = server.link("main");
    let elsewhere = files.path().join("other.lua").display().to_string();
    for name in ["other.lua", "./event.lua", "other", &elsewhere] {
        assert_eq!(link.send(swap("load", name)).reply["error"], "unknown-mod");
    }
    assert_eq!(delay(&mut link), Value::Null);

    // These keep their order, though only some need a compiler.
    let ops = ["load", "unload", "load"];
    ops.iter().for_each(|op| link.write(swap(op, "event")));
    ops.iter().for_each(|op| assert_eq!(link.output().ok().reply["reply"], *op));
    assert_eq!(link.ok(json!({"op": "mods"})).reply["mods"][0]["timers"]["limit"], 3);

    fs::write(files.path().join("event.lua"), with_delay(1)).unwrap();
    let refused = link.send(swap("reload", "event")).reply;
    assert!(refused["message"].as_str().unwrap().contains("the config pins"), "{refused}");
    assert_eq!(delay(&mut link), 70_000);
}

#[test]
fn a_python_mod_is_reloaded_while_deaths_arrive() {
    let manifest = "name = 'rule'\nversion = '1.0.0'\nlanguage = 'python'";
    let files = folder(&[
        ("old/gamemode.toml", &manifest.replace("python", "lua")),
        ("old/main.lua", "function player_death() bardo.emit('old', 1) end"),
        ("new/gamemode.toml", manifest),
        ("new/main.py", "from bardo import emit\n\ndef player_death(death):\n    emit('new', 1)\n"),
        ("world.toml", "[mod_limits]\ntimeout_ms = 600000"),
    ]);
    let build = |project| {
        let mut build = bardo();
        build.args(["build", project, "-o", "rule.wasm"]).current_dir(files.path());
        Run::of(&mut build).expect(0, &[]);
    };
    build("old");
    let args = "rule.wasm --config world.toml";
    let server = Server::start(files.path(), args);
    let mut stdio = Served::spawn(Server::command(files.path(), args).arg("--stdio"));
    stdio.send(json!({"op": "join", "player": "ada"})).ok();
    build("new");

    // On stdio too. That host is ended early, to spare the machine a second compile.
    stdio.write(swap("reload", "rule").to_string());
    let death = stdio.send(json!({"op": "death", "player": "ada"}));
    assert_eq!(
        (&death.reply["committed"], &death.one("emitted")["name"]),
        (&json!(true), &json!("old"))
    );
    drop(stdio);

    let (mut operator, mut game) = (server.link("main"), server.link("main"));
    // The tick is behind the reload on its link, so its reply shows that the reload has begun.
    operator.write(format!("{}\n{}", swap("reload", "rule"), json!({"op": "tick", "id": "tick"})));
    assert_eq!(operator.output().ok().reply["reply"], "tick");
    let mut heard_by = Vec::new();
    while heard_by.last() != Some(&json!("new")) {
        heard_by.push(game.kill("ada").one("emitted")["name"].clone());
        assert!(!server.log().contains("mods unchanged"), "{}", server.log());
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    println!("the old mod heard {} deaths meanwhile", heard_by.len() - 1);
    assert_eq!(heard_by[0], "old");
    assert_eq!(operator.output().ok().reply["reply"], "reload");
}

#[test]
fn a_compiler_does_not_outlive_its_host() {
    // The shell stands in for a host, and the compiler waits for the rest of its input.
    let mut host = Command::new("sh");
    host.args(["-c", r#"exec 3<&0; "$0" compile <&3 & echo $!; wait"#]).arg(bardo().get_program());
    let mut host = Served::spawn(&mut host);
    let compiler = host.line().unwrap();
    let read = |file| fs::read_to_string(format!("/proc/{compiler}/{file}")).unwrap_or_default();
    eventually("the compiler to set its limits", || read("limits").contains("4294967296"));
    let _input_stays_open = host.stdin.take();
    drop(host);
    eventually("the compiler to end", || read("cmdline").is_empty());
}
