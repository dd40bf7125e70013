//! `bardo schema`, held against the readers and the real output by a validator.

use std::{collections::BTreeSet, fs, path::PathBuf};

use bardo::{Command, Config, Courier, Event, Manifest, Party, Unanswered};
use bardo_lab::{Host, Setup, scenario::Scenario};
use bardo_tests::{Run, bardo, repo};
use serde_json::{Value, json};
use tempfile::tempdir;

fn printed(name: &str) -> Value {
    serde_json::from_str(&Run::of(bardo().args(["schema", name])).expect(0, &[]).stdout).unwrap()
}

struct Validator {
    schemas: boon::Schemas,
    compiler: boon::Compiler,
}

impl Validator {
    fn of(schema: Value) -> Self {
        let mut compiler = boon::Compiler::new();
        compiler.add_resource("urn:bardo", schema).unwrap();
        Self { schemas: boon::Schemas::new(), compiler }
    }

    /// Output's schemas allow additions. This one does not, so that it must name every field.
    fn closed(name: &str) -> Self {
        let mut schema = printed(name);
        let definitions = schema["definitions"].as_object_mut().unwrap().values_mut();
        for object in definitions.filter(|object| object.get("properties").is_some()) {
            assert_eq!(object.get("additionalProperties"), None, "{object}");
            object["additionalProperties"] = false.into();
        }
        Self::of(schema)
    }

    fn check_as(&mut self, pointer: &str, value: &Value) -> Result<(), String> {
        let index = self.compiler.compile(&format!("urn:bardo#{pointer}"), &mut self.schemas);
        self.schemas.validate(value, index.unwrap()).map_err(|error| format!("{value}: {error:#}"))
    }

    fn check(&mut self, value: &Value) -> Result<(), String> {
        self.check_as("", value)
    }
}

fn samples() -> Vec<PathBuf> {
    let all = fs::read_dir(repo("sample-gamemodes")).unwrap().map(|entry| entry.unwrap().path());
    all.filter(|folder| folder.join("gamemode.toml").exists()).collect()
}

fn read_toml(file: PathBuf) -> Value {
    toml::from_str(&fs::read_to_string(file).unwrap()).unwrap()
}

/// The objects of a scenario, without its comments.
fn lines(text: &str) -> Vec<Value> {
    let lines = text.lines().filter(|line| line.trim_start().starts_with('{'));
    let first = |line| serde_json::Deserializer::from_str(line).into_iter().next();
    lines.map(|line| first(line).unwrap().unwrap()).collect()
}

#[test]
fn the_samples_files_fit() {
    let [mut manifest, mut config, mut scenario] =
        ["manifest", "config", "scenario"].map(|name| Validator::of(printed(name)));
    let (mut configs, mut scenario_lines) = (0, 0);
    for folder in samples() {
        manifest.check(&read_toml(folder.join("gamemode.toml"))).unwrap();
        if folder.join("bardo.toml").exists() {
            config.check(&read_toml(folder.join("bardo.toml"))).unwrap();
            configs += 1;
        }
        for file in fs::read_dir(folder.join("tests")).unwrap() {
            for line in lines(&fs::read_to_string(file.unwrap().path()).unwrap()) {
                scenario.check(&line).unwrap();
                scenario_lines += 1;
            }
        }
    }
    assert!(configs > 0 && scenario_lines > 100);
}

/// Each case is a line: `+` for what is right and `-` for what is not, then its JSON.
fn agree(name: &str, cases: &str, reads: impl Fn(&Value) -> bool) {
    let mut validator = Validator::of(printed(name));
    for case in cases.lines().map(str::trim).filter(|case| !case.is_empty()) {
        let (is_right, value) = (case.starts_with('+'), serde_json::from_str(&case[1..]).unwrap());
        assert_eq!(reads(&value), is_right, "Bardo, on {case}");
        let verdict = validator.check(&value);
        assert_eq!(verdict.is_ok(), is_right, "the schema, on {case}: {verdict:?}");
    }
}

#[test]
fn the_schemas_take_and_refuse_what_the_readers_do() {
    let commands = r#"
        + {"op": "join", "player": 7, "id": {"any": [1]}, "at": 2.0, "key": "k", "team": null}
        + {"op": "death", "player": "a", "killer": 3, "weapon": 22, "position": [null, 0, 0.5]}
        + {"op": "death", "player": "a", "inventory": [null, {"item": 5, "quantity": 1, "slot": 2}], "equipment": []}
        + {"op": "carrying", "player": "a", "inventory": {}, "equipment": {"head": null}}
        + {"op": "set-items", "player": "a", "revision": 0, "inventory": null, "equipment": []}
        + {"op": "saved", "player": "a", "order": 1, "short": [{"order": 1, "stacks": {}}]}
        + {"op": "reload", "mod": "m"}
        - {"op": "set-items", "player": "a", "revision": 0, "inventory": [null], "equipment": {}}
        - {"op": "set-items", "player": "a", "revision": 0, "inventory": []}
        - {"op": "join"}
        - {"op": "join", "player": null}
        - {"op": "join", "player": "a", "nmae": "A"}
        - {"op": "join", "player": "a", "team": 1}
        - {"op": "give", "player": "a", "item": "i", "quantity": 4294967296}
        - {"op": "move", "player": "a", "position": [0, 0]}
        - {"op": "tick", "at": -1}
        - {"op": "restart"}
        - {"player": "a"}"#;
    agree("command", commands, |value| Command::from_value(value.clone()).is_ok());

    let configs = r#"
        + {}
        + {"format": 1, "preset": "rpg", "respawn": {"delay_ms": 5}, "bounds": {"max": [9, 9, 9]}, "graves": {"tiers": {"gold": 1}}}
        + {"items": {"gem": {"value": 1}}, "mods": [{"name": "m", "limits": {"timers": 1}, "allow": ["give-items"]}]}
        - {"format": 2}
        - {"respawn": {"delay": 5}}
        - {"respawn": {"trigger": "never"}}
        - {"spawns": [{"heading": 90}]}
        - {"zones": [{"kind": "safe", "min": [0, 0, 0], "max": [1, 1, 1]}]}
        - {"mods": [{"allow": []}]}"#;
    agree("config", configs, |value| Config::from_json(value.clone(), "config").is_ok());

    let manifests = r#"
        + {"format": 1, "name": "m", "language": "lua", "events": ["a", {"name": "b", "data": {"n": 1}}]}
        - {"format": 2, "name": "m", "language": "lua"}
        - {"name": "m"}
        - {"name": "my mode", "language": "lua"}
        - {"name": "m", "language": "lua", "permissions": ["root"]}"#;
    agree("manifest", manifests, |value| {
        Manifest::parse(&toml::to_string(value).unwrap(), "manifest").is_ok()
    });

    let scenarios = r#"
        + {"op": "setup", "format": 1, "config": {"respawn": {"delay_ms": 5}}, "settings": {"a": 1}}
        + {"op": "restart", "at": 5, "expect_no_events": [{"event": "log"}]}
        + {"op": "jion", "expect": {"error": "invalid-command"}}
        + {"op": "repeat", "last": 1, "times": 2}
        - {"op": "jion", "expect": {"ok": true}}
        - {"op": "tick", "expect_event": []}
        - {"op": "setup", "config": {"respwan": {}}}
        - {"op": "repeat", "last": 1, "times": 2, "expect": {}}"#;
    agree("scenario", scenarios, |value| {
        let tick = r#"{"op": "tick"}"#;
        let text = match value["op"] == "setup" {
            true => format!("{value}\n{tick}"),
            false => format!("{tick}\n{value}"),
        };
        Scenario::parse(&text, "s").is_ok_and(|scenario| scenario.config(json!({}), &[]).is_ok())
    });
}

const MOD: &str = "
function player_join(player) player:set_team('red') player:set_skulled(true) player:set_skulled(false) bardo.emit('hi', {1}) end
function game_event() print('about to fail') error('a bug') end";

const EVERY_OP: &str = r#"
{"op": "hello"}
{"op": "join", "player": "a", "id": "first", "position": [0, 0, 0], "placed": true}
{"op": "join", "player": "b"}
{"op": "move", "player": "a", "position": [1, 0, 0]}
{"op": "set", "player": "b", "skulled": true}
{"op": "set-items", "player": "a", "revision": 0, "inventory": [], "equipment": {}}
{"op": "give", "player": "a", "item": "gem", "quantity": 9, "data": {"cut": 1}}
{"op": "take", "player": "a", "item": "gem", "quantity": 1, "data": {"cut": 1}}
{"op": "equip", "player": "a", "slot": "hand", "item": "gem", "data": {"cut": 1}}
{"op": "player", "player": "a"}
{"op": "unequip", "player": "a", "slot": "hand"}
{"op": "carrying", "player": "a", "inventory": [{"item": "", "quantity": 1}]}
{"op": "hit", "player": "a", "attacker": "b", "damage": 2.5, "weapon": "axe"}
{"op": "death", "player": "a", "killer": "b", "position": [1, 0, 0], "inventory": [{"item": "gem", "quantity": 8, "slot": 1}, {"item": "", "quantity": 1}]}
{"op": "death", "player": "a"}
{"op": "respawn", "player": "a"}
{"op": "locks"}
{"op": "graves"}
{"op": "players"}
{"op": "orders", "player": "a", "after": 0}
{"op": "saved", "player": "a", "order": 3}
{"op": "tick", "at": 20000}
{"op": "respawn", "player": "a"}
{"op": "confirm", "player": "a"}
{"op": "open", "player": "a", "grave": "gravestone_1"}
{"op": "bless", "player": "b", "grave": "gravestone_1"}
{"op": "repair", "player": "a", "grave": "gravestone_1"}
{"op": "grave", "grave": "gravestone_1"}
{"op": "move-grave", "grave": "gravestone_1", "position": [2, 0, 0], "by": "sam", "reason": "lava"}
{"op": "loot", "player": "a", "grave": "gravestone_1", "item": "gem", "quantity": 1}
{"op": "return-grave", "grave": "gravestone_1"}
{"op": "history", "player": "a"}
{"op": "storage", "mod": "m"}
{"op": "death", "player": "b"}
{"op": "spawn", "player": "b"}
{"op": "event", "name": "poke"}
{"op": "ledger"}
{"op": "mods"}
{"op": "reload", "mod": "m"}
{"op": "unload", "mod": "m"}
{"op": "load", "mod": "m"}
{"op": "leave", "player": "b"}
{"op": "join", "player": "c"}
{"op": "send-player", "player": "c", "to": "there", "key": "away"}
{"op": "send-player", "player": "c", "to": "there", "key": "away"}
{"op": "join", "player": "d"}
{"op": "send-player", "player": "d", "to": "nowhere"}
{"op": "history", "player": "c"}
{"op": "leave-all"}"#;

/// Carries players to another world, if that is `there`. Returns what both worlds said meanwhile.
fn carry(host: &mut Host, to: &str) -> Vec<Event> {
    let mut there = Host::open(Setup::new(Config::default(), Vec::new())).unwrap();
    let (mut courier, mut events) = (Courier::new("here", to), Vec::new());
    while let Some((party, command)) = courier.command() {
        let step = match party {
            Party::Source => Some(host.execute(command)),
            Party::Destination => (to == "there").then(|| there.execute(command)),
        };
        events.extend(step.iter().flat_map(|step| step.events.clone()));
        match step {
            Some(step) => courier.hear(step.reply.unwrap().result),
            None => courier.hear_nothing(Unanswered::NoSuchWorld),
        };
    }
    events
}

/// The values of `field` that a schema's definitions stand for.
fn tags(name: &str, field: &str) -> BTreeSet<String> {
    let schema = printed(name);
    let definitions = schema["definitions"].as_object().unwrap().values();
    definitions.filter_map(|it| Some(it["properties"][field]["const"].as_str()?.into())).collect()
}

#[test]
fn every_op_gets_the_reply_that_is_named_for_it_and_every_event_fits() {
    let mut commands = Validator::of(printed("command"));
    let (mut replies, mut events) = (Validator::closed("reply"), Validator::closed("event"));
    let (mut ops_met, mut events_met) = (BTreeSet::new(), BTreeSet::new());
    for inventories in ["bardo", "game"] {
        let keys = json!({
            "preset": "rpg", "inventories": inventories, "respawn": {"trigger": "request"},
            "mod_limits": {"faults_in_a_row": 1, "timeout_ms": 60_000},
            "mods": [{"name": "m", "allow": ["item-loss"]}],
        });
        let mods = vec![bardo_tests::guests::lua("m", MOD)];
        let mut host = Host::open(Setup::new(Config::from_json(keys, "c").unwrap(), mods)).unwrap();
        for command in lines(EVERY_OP) {
            commands.check(&command).unwrap();
            let op = command["op"].as_str().unwrap().to_owned();
            let mut step = host.execute(Command::from_value(command.clone()).unwrap());
            step.events
                .extend(command["to"].as_str().into_iter().flat_map(|to| carry(&mut host, to)));
            let name: String = op.split('-').map(|w| w[..1].to_uppercase() + &w[1..]).collect();
            let reply = json!(step.reply);
            replies.check_as(&format!("/definitions/{name}Reply"), &reply).unwrap();
            replies.check(&reply).unwrap();
            ops_met.extend((reply["ok"] == true).then_some(op));
            for event in step.events.iter().map(|event| json!(event)) {
                events.check(&event).unwrap();
                events_met.insert(event["event"].as_str().unwrap().to_owned());
            }
        }
    }
    assert_eq!(ops_met, tags("command", "op"));
    assert_eq!(events_met, tags("event", "event"));
    let done = json!({"reply": null, "ok": true});
    assert!(replies.check_as("/definitions/JoinReply", &done).is_err());
    assert!(events.check(&json!({"event": "died", "seq": 1, "at": 0, "audience": "all"})).is_err());
}

#[test]
fn what_a_match_prints_fits() {
    let mut events = Validator::closed("event");
    let run = Run::of(bardo().arg("run").arg(repo("sample-gamemodes/survival")).arg("--json"));
    let mut lines = run.expect(0, &[]).json_lines();
    assert!(lines.pop().unwrap().get("summary").is_some() && lines.len() > 20);
    lines.iter().for_each(|event| events.check(event).unwrap());
}

#[test]
fn a_new_gamemode_has_schemas_where_its_editor_looks() {
    let folder = tempdir().unwrap();
    Run::of(bardo().arg("new").arg(folder.path())).expect(0, &[]);
    let rules = read_toml(folder.path().join(".taplo.toml"));
    let schema_of = |file: &str| -> Value {
        let mut rules = rules["rule"].as_array().unwrap().iter();
        let rule = rules.find(|rule| rule["include"] == json!([file])).unwrap();
        let path = folder.path().join(rule["schema"]["path"].as_str().unwrap());
        serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap()
    };
    let manifest = read_toml(folder.path().join("gamemode.toml"));
    Validator::of(schema_of("gamemode.toml")).check(&manifest).unwrap();
    let config = schema_of("bardo.toml");
    let delay = &config["definitions"]["RespawnRules"]["properties"]["delay_ms"]["description"];
    assert!(delay.as_str().unwrap().contains("no mod sets one. By default 3000 under arena"));

    let all = Run::of(bardo().args(["schema", "--json"])).expect(0, &[]).json_lines().remove(0);
    assert_eq!((&all["config"], all.as_object().unwrap().len()), (&config, 6));
    Run::of(bardo().args(["schema", "--out"]).arg(folder.path())).expect(0, &["event.json"]);
    Run::of(bardo().args(["schema", "confg"])).expect(2, &["config"]);
}
