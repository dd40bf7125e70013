//! What loads under a config that names keys.

use std::fs;

use bardo::{Config, Package, World, internal::trusted_comment};
use bardo_tests::{Run, guests::runtime, network::Server};
use minisign::SecretKey;
use serde_json::json;

use super::{Desk, small_mod};

impl Desk {
    fn sign(&self, file: &str, key: &str, comment: &str) {
        let key = String::from_utf8(self.read(&format!("{key}.key"))).unwrap();
        let key = SecretKey::from_unencrypted_box(key.into()).unwrap();
        let signature = minisign::sign(None, &key, &self.read(file)[..], Some(comment), None);
        self.write(&format!("{file}.minisig"), signature.unwrap().to_bytes());
    }

    /// Writes `arena.wasm`, signed by the author as the mod that it is.
    fn install(&self, name: &str, version: &str) {
        self.write("arena.wasm", small_mod(name, version, ""));
        self.sign("arena.wasm", "author", &trusted_comment(name, version));
    }

    fn trust(&self, more: &str) {
        let entry = format!("name = 'arena'\ntrusted_keys = ['{}']\n{more}", self.key);
        self.write("world.toml", format!("[[mods]]\n{entry}"));
    }

    fn edit_signature(&self, from: &str, to: &str) {
        let text = String::from_utf8(self.read("arena.wasm.minisig")).unwrap();
        self.write("arena.wasm.minisig", text.replace(from, to));
    }
}

type Spoiler = fn(&Desk);

/// Each spoils `arena` 1.2.0 under `version = '>=1.2'`, and is refused in these words.
const SPOILERS: [(Spoiler, &str); 10] = [
    (|it| it.write("arena.wasm", small_mod("arena", "1.2.0", "#")), "does not match its signature"),
    (|it| it.write("arena.wasm", small_mod("free", "1.2.0", "")), "does not match its signature"),
    (|it| it.edit_signature("version=1.2.0", "version=1.3.0"), "does not match its signature"),
    (|it| it.sign("arena.wasm", "other", &trusted_comment("arena", "1.2.0")), "not trusted"),
    (|it| fs::remove_file(it.path("arena.wasm.minisig")).unwrap(), "no arena.wasm.minisig"),
    (|it| it.write("arena.wasm.minisig", "untrusted comment: cut off"), "damaged"),
    (|it| it.sign("arena.wasm", "author", "timestamp:1"), "names no mod"),
    (|it| it.install("lobby", "1.2.0"), "for the mod `lobby`, not `arena`"),
    (|it| it.install("arena", "1.1.0"), "is version 1.1.0, but the config asks for"),
    (
        |it| it.sign("arena.wasm", "author", &trusted_comment("arena", "2.0.0")),
        "is for arena 2.0.0, but it is arena 1.2.0",
    ),
];

#[test]
fn no_command_compiles_a_mod_that_is_not_the_one_that_was_signed() {
    let desk = Desk::new();
    desk.new_key("other");
    let run = |command: &str| {
        let mut command = desk.command(&format!("{command} --config world.toml"));
        Run::of(command.env("BARDO_CACHE_DIR", desk.path("cache")).env_remove("BARDO_TOKEN"))
    };
    let compiled = || desk.path("cache/code").read_dir().map_or(0, Iterator::count);
    let luanti = "luanti arena.wasm --world w --listen 0 --luanti-server /bin/false";
    for path in ["path = 'arena.wasm'", ""] {
        desk.trust(&format!("version = '>=1.2'\n{path}"));
        for (spoil, words) in SPOILERS {
            desk.install("arena", "1.2.0");
            spoil(&desk);
            run("check arena.wasm").expect(1, &[words]);
            for command in ["run arena.wasm", "serve --stdio arena.wasm", luanti] {
                run(command).expect(2, &[words]);
            }
        }
    }
    assert_eq!(compiled(), 0);
    desk.install("arena", "1.2.0");
    desk.edit_signature("\n", "\r\n");
    run("check arena.wasm").expect(0, &["would load it"]);
    assert!(compiled() > 0);
}

#[test]
fn a_refused_load_or_reload_keeps_the_running_mod() {
    let desk = Desk::new();
    desk.new_key("other");
    desk.trust("version = '>=1.2'\npath = 'arena.wasm'\non_demand = true");
    let server = Server::start(desk.folder.path(), "--config world.toml");
    let mut link = server.link("main");
    for op in ["load", "reload"] {
        let swap = json!({"op": op, "mod": "arena"});
        let before = link.ok(json!({"op": "mods"})).reply["mods"].take();
        for (spoil, words) in SPOILERS {
            desk.install("arena", "1.2.0");
            spoil(&desk);
            let refused = link.send(swap.clone()).reply;
            assert!(refused["message"].as_str().unwrap().contains(words), "{refused}");
        }
        assert_eq!(link.ok(json!({"op": "mods"})).reply["mods"], before);
        desk.install("arena", "1.3.0");
        link.ok(swap);
    }
    assert_eq!(link.ok(json!({"op": "mods"})).reply["mods"][0]["name"], "arena");
}

#[test]
fn a_world_that_is_made_over_the_network_is_held_to_its_keys() {
    let desk = Desk::new();
    desk.new_key("other");
    desk.trust("version = '>=1.2'\npath = 'arena.wasm'");
    let server = Server::start(desk.folder.path(), "--mods-dir .");
    let put = || server.http("PUT /v1/worlds/duel", &[], desk.read("world.toml"));
    for (spoil, words) in SPOILERS {
        desk.install("arena", "1.2.0");
        spoil(&desk);
        put().expect(400, words.trim_start_matches("no "));
    }
    desk.install("arena", "1.2.0");
    put().expect(201, "created");
    assert_eq!(server.link("duel").ok(json!({"op": "mods"})).reply["mods"][0]["name"], "arena");
}

#[test]
fn a_world_takes_only_what_was_verified_for_its_own_config() {
    let desk = Desk::new();
    let other = desk.new_key("other");
    desk.install("arena", "1.2.0");
    let trusting = |key: &str| Config::from_json(json!({"trusted_keys": [key]}), "c").unwrap();
    let open = |package: &Package, key: &str| {
        let gamemode = runtime().compile(package).unwrap();
        let offered = World::builder(trusting(key)).open().unwrap().offer(&gamemode);
        let opened = World::builder(trusting(key)).gamemode(&gamemode).open();
        assert_eq!(offered.is_ok(), opened.is_ok());
        opened.map(drop).map_err(|error| error.to_string())
    };
    let path = desk.path("arena.wasm");
    let verified = Package::read_under(&path, &trusting(&desk.key), None).unwrap();
    assert_eq!(verified.signed().unwrap().version, "1.2.0");
    open(&verified, &desk.key).unwrap();

    let manifest = "name = 'arena'\nversion = '1.2.0'\nlanguage = 'other'";
    let altered = verified.clone().with_manifest(manifest).unwrap();
    let unchecked = Package::read(&path).unwrap();
    for (package, key) in [(&verified, &other), (&altered, &desk.key), (&unchecked, &desk.key)] {
        assert!(open(package, key).unwrap_err().contains("Package::read_under"));
    }
    let renamed = runtime().compile(&verified).unwrap().named("bank");
    let error = World::builder(trusting(&desk.key)).gamemode(&renamed).open().err().unwrap();
    assert!(error.to_string().contains("not `bank`"), "{error}");
}

#[test]
fn a_worlds_keys_hold_every_mod_but_a_pinned_one_and_no_folder_is_built() {
    let desk = Desk::new();
    desk.write("own.wasm", small_mod("own", "1.0.0", ""));
    desk.write("loose.lua", "");
    let build = "[build]\ncommand = ['touch', 'was-built']\noutput = 'out.wasm'";
    desk.write("source/gamemode.toml", format!("name = 'source'\nlanguage = 'other'\n{build}"));
    let keys = format!("trusted_keys = ['{}', '{}']", desk.new_key("next"), desk.key);
    desk.write("world.toml", &keys);
    desk.run("check own.wasm --config world.toml").expect(1, &["no own.wasm.minisig"]);
    for path in ["loose.lua", "source"] {
        desk.run(&format!("run {path} --config world.toml")).expect(2, &["only a .wasm file"]);
    }
    assert!(!desk.path("source/was-built").exists());

    desk.install("arena", "1.2.0");
    let pin = Package::read(desk.path("own.wasm")).unwrap().sha256();
    let own = format!("[[mods]]\nname = 'own'\npath = 'own.wasm'\nsha256 = '{pin}'");
    let duel =
        "[[mods]]\nname = 'duel'\npath = 'arena.wasm'\nsigned_as = 'arena'\nversion = '1.2.0'";
    desk.write("world.toml", format!("{keys}\n{own}\n{duel}"));
    desk.run("run arena.wasm --config world.toml --record match").expect(0, &["duel", "own"]);
    desk.run("replay match").expect(0, &["identical"]);
    desk.install("arena", "1.2.1");
    desk.run("check arena.wasm --config world.toml").expect(1, &["asks for version `1.2.0`"]);

    // With no keys, a signature is not even read.
    desk.write("arena.wasm.minisig", "damaged");
    desk.run("check arena.wasm").expect(0, &["would load it"]);
}

#[test]
fn a_mistake_in_the_config_is_named_and_no_secret_key_is_repeated() {
    let desk = Desk::new();
    let secret = String::from_utf8(desk.read("author.key")).unwrap();
    let secret = secret.lines().last().unwrap();
    for (line, words) in [
        ("trusted_keys = []".into(), "is empty"),
        ("trusted_keys = ['author.pub']".into(), "the last line of its .pub file"),
        (format!("trusted_keys = ['{secret}']"), "public key"),
        ("version = 'newest'".into(), "or a range"),
        ("signed_as = 'lobby'".to_owned(), "give it `trusted_keys`"),
    ] {
        desk.write("world.toml", format!("[[mods]]\nname = 'arena'\n{line}"));
        let run = desk.run("serve --stdio --config world.toml").expect(2, &["world.toml:3", words]);
        assert!(!run.stderr.contains(&secret[100..140]));
    }
}
