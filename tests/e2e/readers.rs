//! No file aborts the host, however deep, wide or endless it is.

use std::{fs, os::unix::fs::symlink, path::Path, process::Command, thread};

use bardo::{Config, Manifest, Package, World};
use bardo_lab::scenario::Scenario;
use bardo_tests::{
    Run, bardo,
    guests::{FOUR_LINES, runtime},
    network::{Server, folder},
};
use serde_json::json;

const PREAMBLE: &[u8] = b"\0asm\x0d\0\x01\0";
const MANIFEST: &str = "name = 'm'\nlanguage = 'lua'\n";
const TOO_DEEP: &str = "nests more than 128 deep";

fn section(id: u8, body: &[u8]) -> Vec<u8> {
    let size = (0..5).map(|n| (body.len() >> (7 * n)) as u8 & 0x7f | if n < 4 { 0x80 } else { 0 });
    [id].into_iter().chain(size).chain(body.iter().copied()).collect()
}

fn named_section(name: &str, data: &str) -> Vec<u8> {
    section(0, &[&[name.len() as u8], name.as_bytes(), data.as_bytes()].concat())
}

/// A value under `levels` inline tables, each with a key of `parts` parts.
fn dotted(levels: usize, parts: usize) -> String {
    format!(
        "{}1{}",
        format!("{{{} = ", vec!["a"; parts].join(".")).repeat(levels),
        "}".repeat(levels)
    )
}

fn deep_component() -> Vec<u8> {
    let manifest = format!("{MANIFEST}[settings]\nx = {}", dotted(70, 70));
    [PREAMBLE, &named_section("bardo-manifest-v1", &manifest)].concat()
}

fn run_in(folder: &Path, args: &str) -> Run {
    Run::of(bardo().args(args.split(' ')).current_dir(folder))
}

/// On the stack that Rust gives a new thread, which the compiling thread has.
fn on_a_plain_thread(test: impl FnOnce() + Send + 'static) {
    thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn toml_is_bounded_however_its_depth_is_spelled() {
    on_a_plain_thread(|| {
        let key = vec!["a"; 70].join(".");
        for (text, words) in [
            (format!("x = {}", dotted(70, 70)), TOO_DEEP),
            (format!("x = {}", dotted(2, 70)), TOO_DEEP),
            (format!("x = {}", dotted(100_000, 1)), TOO_DEEP),
            (format!("x = {}", "[".repeat(100_000)), TOO_DEEP),
            (format!("x = {}1{}", format!("[0, {{{key} = ").repeat(30), "}]".repeat(30)), TOO_DEEP),
            (format!("[{key}]\n{key} = 1"), TOO_DEEP),
            (format!("[[{key}]]\nb = 1\n{key} = 1"), TOO_DEEP),
            (format!("x = {}", format!("{{b = 1 {key} = ").repeat(70)), "not TOML"),
            (format!("x = {}", "{a b = ".repeat(5)), "not TOML"),
            (format!("x = [{}]", "{},".repeat(200_001)), "over 200000 tables"),
            (format!("x = [{}]", "1,".repeat(1_000_001)), "over 2000000 words"),
        ] {
            let errors = [
                Manifest::parse(&format!("{MANIFEST}[settings]\n{text}"), "file").err(),
                Config::from_toml(&text, "file", None).err(),
            ];
            for error in errors.map(Option::unwrap) {
                assert!(error.message.contains(words) && error.line.is_some(), "{error}");
            }
        }
    });
}

#[test]
fn toml_within_the_bound_is_read_and_settings_have_their_own() {
    on_a_plain_thread(|| {
        let wide: String = (0..2000).map(|n| format!("k{n}.a = [[1], {{b.c = 2}}]\n")).collect();
        let manifest = Manifest::parse(&format!("{MANIFEST}[settings]\n{wide}"), "file").unwrap();
        assert_eq!(manifest.settings["k1999"], json!({"a": [[1], {"b": {"c": 2}}]}));
        for (value, loads) in [(dotted(5, 6), true), (dotted(2, 63), false)] {
            let manifest = format!("{MANIFEST}[settings]\nx = {value}");
            let package = Package::from_lua("m.lua", FOUR_LINES).with_manifest(&manifest).unwrap();
            let gamemode = runtime().compile(&package).unwrap();
            match World::builder(Config::default()).gamemode(&gamemode).open() {
                Ok(_) => assert!(loads),
                Err(error) => assert!(!loads && error.to_string().contains("32 deep"), "{error}"),
            }
        }
    });
}

#[test]
fn components_and_their_types_are_bounded_before_the_compiler_sees_them() {
    on_a_plain_thread(|| {
        let within = |inner: Vec<u8>| [PREAMBLE, &section(4, &inner)].concat();
        let components = |depth| (0..depth).fold(PREAMBLE.to_vec(), |inner, _| within(inner));
        let types = |kind: u8, depth| {
            let body = [&[1][..], &[kind, 1, 1].repeat(depth), &[kind, 0]].concat();
            [PREAMBLE, &section(7, &body)].concat()
        };
        let compile = |bytes| {
            let package = Package::from_component("m", bytes);
            package.and_then(|package| runtime().compile(&package)).err().unwrap().to_string()
        };
        for deep in [
            components(2000),
            types(0x41, 200_000),
            types(0x42, 200_000),
            within(types(0x42, 200_000)),
        ] {
            assert!(compile(deep).contains(TOO_DEEP));
        }
        for deepest in [components(127), types(0x41, 126), types(0x42, 126)] {
            let error = compile(deepest);
            assert!(error.contains("does not export"), "{error}");
        }
        let scripts = (0..20_001).flat_map(|n| named_section(&format!("bardo-source-v1:{n}"), ""));
        let crowded = PREAMBLE.iter().copied().chain(scripts).collect();
        assert!(compile(crowded).contains("over 20000 scripts"));
    });
}

#[test]
fn a_pin_is_checked_before_a_file_is_parsed_or_compiled() {
    let entry = |name: &str, more: &str| {
        format!("[[mods]]\nname = '{name}'\nsha256 = '{}'\n{more}\n", "0".repeat(64))
    };
    let on_demand = |name| entry(name, &format!("path = '{name}.wasm'\non_demand = true"));
    let config = [on_demand("deep"), on_demand("junk"), entry("loose", "")].concat()
        + "[[mods]]\nname = 'unpinned'\npath = 'deep.wasm'\non_demand = true";
    let files = folder(&[("world.toml", &config), ("junk.wasm", "no wasm at all")]);
    fs::write(files.path().join("deep.wasm"), deep_component()).unwrap();
    fs::write(files.path().join("loose.wasm"), [PREAMBLE, &section(1, b"junk")].concat()).unwrap();
    let server = Server::start(files.path(), "--config world.toml");
    let mut link = server.link("main");
    for (name, words) in [("deep", "the config pins"), ("junk", "pins"), ("unpinned", TOO_DEEP)] {
        let reply = link.send(json!({"op": "load", "mod": name})).reply;
        assert!(reply["message"].as_str().unwrap().contains(words), "{reply}");
    }
    link.ok(json!({"op": "tick"}));
    run_in(files.path(), "check loose.wasm --config world.toml").expect(1, &["the config pins"]);

    fs::write(files.path().join("m.lua"), FOUR_LINES).unwrap();
    let pin = Package::read(files.path().join("m.lua")).unwrap().sha256().to_uppercase();
    assert!(Package::read_pinned(files.path().join("m.lua"), Some(&pin)).is_ok());
}

#[test]
fn deep_json_is_refused_in_every_file_that_holds_json() {
    let files = folder(&[("m.lua", FOUR_LINES), ("fine.jsonl", r#"{"op": "tick"}"#)]);
    let here = files.path();
    run_in(here, "run m.lua --scenario fine.jsonl --record fine.rec").expect(0, &[]);
    let recording = fs::read_to_string(here.join("fine.rec")).unwrap();
    for (open, close) in [("[", "]"), (r#"{"a":"#, "}")] {
        let deep = format!("{}1{}", open.repeat(100_000), close.repeat(100_000));
        let line = format!(r#"{{"op": "event", "name": "x", "data": {deep}}}"#);
        assert!(Scenario::parse(&line, "file").err().unwrap().message.contains("recursion limit"));

        fs::write(here.join("deep.json"), format!(r#"{{"format": 1, "cases": [{deep}]}}"#))
            .unwrap();
        let corpus = bardo_lab::fuzz::Corpus::read(&here.join("deep.json"));
        assert!(corpus.err().unwrap().message.contains("is not a corpus"));

        // In the config that a recording opens with, and in a command.
        for (key, spoilt) in [
            ("\"seed\":", format!("\"x\":{deep},\"seed\":")),
            ("\"op\":", format!("\"id\":{deep},\"op\":")),
        ] {
            assert!(recording.contains(key), "{key}");
            fs::write(here.join("deep.rec"), recording.replacen(key, &spoilt, 1)).unwrap();
            run_in(here, "replay deep.rec").expect(2, &["deep.rec", "damaged"]);
        }
    }
}

#[test]
fn a_small_file_cannot_stand_for_endless_input() {
    let large = json!({"op": "event", "name": "x", "data": "x".repeat(20_000)});
    let repeats = format!("{large}\n{}", json!({"op": "repeat", "last": 1, "times": 400_000}));
    assert!(Scenario::parse(&repeats, "file").err().unwrap().message.contains("256 MiB"));

    let mut snapshot = World::builder(Config::default()).open().unwrap().snapshot().unwrap();
    let files = folder(&[("m.lua", FOUR_LINES), ("piped/main.lua", FOUR_LINES)]);
    let here = files.path();
    fs::write(here.join("view.db"), &snapshot).unwrap();
    let endless = "DROP TABLE counters; CREATE VIEW counters AS WITH RECURSIVE
        n(value) AS (SELECT 1 UNION ALL SELECT value + 1 FROM n) SELECT 'n' AS name, value FROM n";
    rusqlite::Connection::open(here.join("view.db")).unwrap().execute_batch(endless).unwrap();
    snapshot = fs::read(here.join("view.db")).unwrap();
    let error = World::builder(Config::default()).snapshot(snapshot).open().err().unwrap();
    assert!(error.to_string().contains("is damaged"), "{error}");
    run_in(here, "audit view.db").expect(2, &["is damaged"]);

    run_in(here, "check /dev/zero").expect(1, &["64 MiB"]);
    run_in(here, "check m.lua --config /dev/zero").expect(2, &["256 MiB"]);
    run_in(here, "run m.lua --scenario /dev/zero").expect(2, &["256 MiB"]);
    run_in(here, "replay /dev/zero").expect(2, &["is not a recording"]);
    Run::of(Command::new("mkfifo").arg(here.join("piped/gamemode.toml"))).expect(0, &[]);
    run_in(here, "check piped").expect(1, &["is not a plain file"]);
}

#[test]
fn folders_may_be_deep_and_their_links_may_loop() {
    let deep = format!("mode/{}far.lua", "d/".repeat(400));
    let files = folder(&[
        ("mode/gamemode.toml", MANIFEST),
        ("mode/main.lua", FOUR_LINES),
        ("mode/tests/one.jsonl", r#"{"op": "tick"}"#),
        (&deep, ""),
    ]);
    let mode = files.path().join("mode");
    for (link, target) in [("again", "."), ("tests/up", ".."), ("d/knot.lua", "knot.lua")] {
        symlink(target, mode.join(link)).unwrap();
    }
    assert_eq!(Package::read(&mode).unwrap().scripts().count(), 2);
    run_in(files.path(), "test mode").expect(0, &[]);
    run_in(files.path(), "check mode").expect(0, &["would load"]);
}
