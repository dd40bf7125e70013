//! What a game and an author send. Each reader gives an error or something that works, and never panics.

use std::fs;

use bardo::{Code, Command, Config, Json, Manifest, Package, Preset, Step, World, command};
use bardo_lab::{
    Host, Setup,
    fuzz::{Corpus, Options, Target},
    recording::{Recorder, Recording},
    scenario::Scenario,
};
use bardo_tests::{
    Game,
    guests::{self, runtime},
    repo,
};
use rand::RngExt;
use serde_json::{Value, json};

use super::{
    damage::{accepts_some, damage, damage_text},
    for_seeds,
};

pub const COMMANDS: &str = r#"{"op": "join", "player": "a", "name": "Ann", "team": "red", "position": [1, 2, 3], "id": 1}
{"op": "join", "player": "b", "key": "k1"}
{"op": "give", "player": "a", "item": "gold", "quantity": 10, "data": {"wear": [1, 2.5]}}
{"op": "equip", "player": "a", "slot": "hand", "item": "gold"}
{"op": "set-items", "player": "b", "revision": 0, "inventory": [{"item": "axe", "quantity": 5}], "equipment": {}}
{"op": "set", "player": "b", "skulled": true, "protect_item": true, "prayer": 1}
{"op": "death", "at": 3000, "player": "b", "life": 2, "killer": "a", "weapon": "axe", "position": [1, 2, 3], "interior": 0}
{"op": "loot", "player": "a", "grave": "gravestone_1", "item": "axe", "quantity": 2, "key": "k2"}
{"op": "event", "name": "chat", "player": "a", "data": "hi"}
{"op": "respawn", "at": 9000, "player": "b"}
{"op": "spawn", "player": "a", "position": [0, 0, 0], "heading": 90}
{"op": "hit", "player": "b", "attacker": "a", "damage": 2.5, "weapon": "axe", "life": 3}
{"op": "death", "player": "b", "attackers": [{"attacker": "a", "damage": 1}], "order": 0, "inventory": [{"item": "axe", "quantity": 3, "slot": "1"}]}
{"op": "carrying", "player": "a", "order": 1, "inventory": [{"item": "gold", "quantity": 4}], "equipment": {}}
{"op": "orders", "player": "a", "after": 0, "world": "unstored"}
{"op": "saved", "player": "a", "order": 1, "short": [{"order": 1, "stacks": [{"item": "gold", "quantity": 2, "data": {"wear": [1, 2.5]}}]}]}
{"op": "move-grave", "grave": "gravestone_1", "position": [4, 5, 6], "interior": 1, "by": "Cy"}
{"op": "return-grave", "grave": "gravestone_1", "by": "Cy", "reason": "ticket 7"}
{"op": "history", "player": "b", "after": 9, "limit": 2}
{"op": "storage", "mod": "four", "prefix": "k", "after": "k1", "limit": 2}
{"op": "leave", "player": "b"}
{"op": "send-player", "player": "a", "to": "there", "key": "k3"}
{"op": "courier", "errand": {"dispatch": {"to": "there", "origin": "here/1", "players": ["a"], "greeting": {"address": 5, "last_serial": 1}}}}
{"op": "courier", "errand": {"settle": {"verdicts": [[{"player": "a", "origin": "here/1", "serial": 2}, {"refused": {"error": "denied", "message": "no"}}]]}}}
{"op": "players", "after": 0, "limit": 5}
{"op": "hello", "since": 1}
{"op": "tick", "at": 5000000}
"#;

fn read(path: &str) -> String {
    fs::read_to_string(repo(path)).unwrap()
}

pub fn check(step: &Step) {
    let refusal = step.reply.as_ref().and_then(|reply| reply.result.as_ref().err());
    assert!(refusal.is_none_or(|refusal| refusal.code != Code::Internal), "{step:?}");
}

pub fn play(world: &mut World) {
    for line in COMMANDS.lines() {
        check(&world.execute(world.now(), Command::parse(line).unwrap()));
    }
}

pub fn rpg() -> Config {
    Config::preset(Preset::Rpg)
}

pub fn rpg_with(item_orders: bool) -> Config {
    let inventories = if item_orders { "game" } else { "bardo" };
    Config::from_json(json!({"preset": "rpg", "inventories": inventories}), "config").unwrap()
}

#[test]
fn commands() {
    accepts_some("commands", 400, |rng| {
        let setup = Setup::new(rpg_with(rng.random()), Vec::new());
        let (mut host, mut accepted) = (Host::open(setup).unwrap(), false);
        for good in COMMANDS.lines() {
            let line = if rng.random() { damage(good.as_bytes(), rng) } else { good.into() };
            let Ok(command) = Command::parse(&line) else { continue };
            // Recordings depend on this.
            let written = serde_json::to_string(&command).unwrap();
            let again = Command::parse(&written).unwrap();
            assert_eq!(json!(again), json!(command));
            check(&host.execute(command));
            accepted |= line != good.as_bytes();
        }
        assert!(host.is_balanced());
        accepted
    });
}

#[test]
fn parcels() {
    accepts_some("parcels", 600, |rng| {
        let mut game = Game::new(json!({"items": {"gold": {"max_stack": 2}}}), &[]);
        let greet = json!({"op": "courier", "errand": {"greet": {"origin": "there/1"}}});
        let address = game.ok(greet).reply["report"]["greeted"]["address"].take();
        let parcel = json!({
            "label": {"player": "a", "origin": "there/1", "serial": 3}, "floor": 2, "name": "Ann",
            "skulled": true, "protect_item": false, "prayer": 1, "grave_tier": "gold",
            "luggage": {
                "revision": 4, "inventory": [{"item": "gold", "quantity": 5, "slot": "1", "data": [1]}],
                "equipment": {"hand": {"item": "axe", "quantity": 1}},
            },
        });
        let Ok(damaged) = serde_json::from_str::<Value>(&damage_text(&parcel.to_string(), rng))
        else {
            return false;
        };
        let errand =
            json!({"receive": {"from": "there", "address": address, "parcels": [damaged, parcel]}});
        let output = game.send(json!({"op": "courier", "errand": errand}));
        assert_ne!(output.reply["error"], "internal");
        game.host = game.host.restart().unwrap();
        game.join("a");
        !output.all("player-arrived").is_empty()
    });
}

#[test]
fn configs() {
    let mut whole =
        json!(Config::from_toml(&read("sample-gamemodes/rpg/bardo.toml"), "", None).unwrap());
    whole["spawns"] = json!([{"position": [1, 2, 3], "heading": 90, "team": "red"}]);
    let (toml, whole) = (read("sample-gamemodes/rpg/bardo.toml"), whole.to_string());
    accepts_some("configs", 600, |rng| {
        let config = match rng.random() {
            true => Config::from_toml(&damage_text(&toml, rng), "bardo.toml", None).ok(),
            false => (serde_json::from_slice(&damage(whole.as_bytes(), rng)).ok())
                .and_then(|keys| Config::from_json(keys, "setup").ok()),
        };
        let Some(config) = config else { return false };
        assert_eq!(Config::from_json(json!(config), "again").as_ref(), Ok(&config));
        let gamemode = guests::lua("four", guests::FOUR_LINES);
        World::builder(config).gamemode(&gamemode).open().map(|mut world| play(&mut world)).is_ok()
    });
}

#[test]
fn manifests_and_packages() {
    let manifest = read("sample-gamemodes/hospital/gamemode.toml");
    let empty = Package::from_component("empty", wat::parse_str("(component)").unwrap()).unwrap();
    let good = empty.with_manifest(&manifest).unwrap().with_script("main.lua", "x = 1").to_bytes();
    accepts_some("manifests and packages", 1500, |rng| {
        let _ = Manifest::parse(&damage_text(&manifest, rng), "gamemode.toml");
        let Ok(package) = Package::from_component("damaged", damage(&good, rng)) else {
            return false;
        };
        let again = Package::from_component("damaged", package.to_bytes()).unwrap();
        assert_eq!(again.manifest(), package.manifest());
        assert!(again.scripts().eq(package.scripts()));
        true
    });
}

#[test]
fn scenarios() {
    let good = r#"{"op": "setup", "preset": "rpg", "seed": 1, "config": {"death": {"keep": 1}}}
{"op": "join", "player": "a", "expect": {"life": 1}, "expect_events": [{"event": "spawned", "at": {"at_most": 5}}]} # hi
{"op": "death", "at": 3000, "player": "a", "life": 1, "expect_no_events": [{"event": "grave"}]}
{"op": "spawn", "player": "a"}
{"op": "repeat", "last": 2, "times": 2, "every_ms": 3000}
{"op": "jion", "expect": {"ok": false}}
"#;
    accepts_some("scenarios", 1000, |rng| {
        let Ok(scenario) = Scenario::parse(&damage_text(good, rng), "s.jsonl") else {
            return false;
        };
        let Ok(config) = scenario.config(json!({}), &[]) else { return false };
        scenario.run(Setup::new(config, Vec::new()), check).unwrap().failure.is_none()
    });
}

#[test]
fn recordings() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("match.rec");
    let mut setup = Setup::new(rpg(), Vec::new());
    setup.recorder = Some(Recorder::create(&path, |error| panic!("{error}")).unwrap());
    play(&mut setup.builder().open().unwrap());
    let good = fs::read(&path).unwrap();
    let stand_in = [guests::lua("four", guests::FOUR_LINES)];
    accepts_some("recordings", 400, |rng| {
        fs::write(&path, damage(&good, rng)).unwrap();
        let mods = &stand_in[..rng.random_range(0..2)];
        Recording::open(&path).and_then(|recording| recording.replay(runtime(), mods, drop)).is_ok()
    });
}

/// The fuzzer's own readers: its corpus, and the scripts that it takes words from and puts probes in.
/// A very short campaign, which must find no bug of Bardo's own.
fn fuzz_briefly(script: &str, corpus: &Corpus) -> Corpus {
    let mut options = Options::default();
    (options.runs, options.max_findings) = (Some(2), 1);
    let setup = Setup::new(rpg(), vec![guests::lua("damaged", script)]);
    let report = Target::new(runtime(), setup).fuzz(&options, corpus, |_| {}).unwrap();
    assert!(report.findings.iter().all(|finding| finding.kind != bardo_lab::fuzz::Kind::HostBug));
    report.corpus
}

#[test]
fn corpora() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("corpus.json");
    fuzz_briefly(guests::FOUR_LINES, &Corpus::default()).write(&path).unwrap();
    let good = fs::read(&path).unwrap();
    accepts_some("corpora", 200, |rng| {
        fs::write(&path, damage(&good, rng)).unwrap();
        Corpus::read(&path).map(|corpus| fuzz_briefly(guests::FOUR_LINES, &corpus)).is_ok()
    });
}

#[test]
fn scripts() {
    let script = read("tests/planted/weapon.lua");
    for_seeds("scripts", 15, |rng| {
        drop(fuzz_briefly(&damage_text(&script, rng), &Corpus::default()))
    });
}

/// The Lua engine has a JSON reader and writer of its own, in C. What the host takes, they keep.
#[test]
fn lua_json() {
    let script = "function game_event(_, _, text)
      local ok, value = pcall(bardo.json.decode, text)
      if ok then bardo.emit('value', value) end
    end";
    let mut game =
        Game::new(json!({"mod_limits": {"timeout_ms": 60_000}}), &[guests::lua("echo", script)]);
    let good = r#"{"a": [1, -2.5e3, "x\n\u00e9\ud83d\udd25", true, {"b": []}, 12345678], "c": {}, "d": "7"}"#;
    accepts_some("Lua's JSON", 2000, |rng| {
        let text = damage_text(good, rng);
        let data = Json::try_from(json!(text)).unwrap();
        let output = game.ok(json!(Command::from(command::GameEvent::new("decode").data(data))));
        for fault in output.all("mod-fault") {
            // An error is the script's own; a trap would be the engine's.
            assert_eq!(fault["reason"], "error", "{text:?}: {fault}");
            game.ok(json!({"op": "reload", "mod": "echo"}));
        }
        // Lua has no null to keep in a table, and rounds integers that do not fit in 64 bits.
        let is_plain = !text.contains("null")
            && !text.as_bytes().windows(16).any(|w| w.iter().all(u8::is_ascii_digit));
        let Some(expected) = text.parse::<Json>().ok().filter(|_| is_plain) else { return false };
        let echoed: &Value = &output.one("emitted")["data"];
        assert_eq!(Json::try_from(echoed.clone()).unwrap(), expected, "{text:?}");
        true
    });
}

#[test]
fn database_urls() {
    let good = "postgres://ada:p%40ss@[::1]:5432,db.invalid:6/game?sslmode=require&\
                connect_timeout=5&options=-c%20a%3D1&commit_worlds=64&keepalives_idle=9";
    accepts_some("database URLs", 1000, |rng| {
        bardo_postgres::Address::parse(&damage_text(good, rng)).is_ok()
    });
}
