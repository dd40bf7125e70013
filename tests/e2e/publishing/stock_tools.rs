//! With Debian's docker-registry, skopeo and minisign, which `.ci/registry` installs.

use std::{
    fs,
    io::Write,
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use bardo_tests::{
    Run,
    certificates::{P256, certify, issue},
    network::PATIENCE,
    repo,
};
use serde_json::{Value, json};

use super::{Desk, mock::digest, small_mod};

pub const PASSWORD: &str = "correct: horse";
pub const HTPASSWD: &str = "ada:$2b$04$abcdefghijklmnopqrstuuJnFrOu2vpZJCa9ki4dqguoFSJukvUfq\n";

pub struct Registry {
    child: Child,
    pub host: String,
}

impl Registry {
    pub fn start(desk: &Desk, name: &str, mut config: Value) -> Self {
        config["version"] = json!("0.1");
        config["storage"] = json!({"filesystem": {"rootdirectory": desk.path(name)}});
        config["http"]["addr"] = json!("127.0.0.1:0");
        let (file, log) = (format!("{name}.yml"), desk.path(&format!("{name}.log")));
        desk.write(&file, config.to_string());
        let mut command = Command::new(repo("target/registry/usr/bin/docker-registry"));
        command.args(["serve", &file]).current_dir(&desk.folder).stdout(Stdio::null());
        let child = command.stderr(fs::File::create(&log).unwrap()).spawn();
        let mut registry = Self { child: child.expect("run .ci/registry"), host: String::new() };
        let started = Instant::now();
        loop {
            let log = fs::read_to_string(&log).unwrap();
            let rest = log.split_once("listening on ").map(|(_, rest)| rest);
            if let Some((host, _)) = rest.and_then(|rest| rest.split_once([',', '"'])) {
                registry.host = host.into();
                return registry;
            }
            let is_running = registry.child.try_wait().unwrap().is_none();
            assert!(is_running && started.elapsed() < PATIENCE, "{log}");
            thread::sleep(Duration::from_millis(20));
        }
    }
}

impl Drop for Registry {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// `args` are split at spaces.
fn tool(desk: &Desk, program: &str, args: &str, input: &str) -> Run {
    let mut stdin = tempfile::NamedTempFile::new().unwrap();
    stdin.write_all(input.as_bytes()).unwrap();
    let mut command = Command::new(program);
    Run::of(command.args(args.split(' ')).current_dir(&desk.folder).stdin(stdin.reopen().unwrap()))
}

#[test]
fn a_mod_goes_through_a_registry_and_a_mirror_and_still_verifies() {
    let desk = Desk::new();
    certify(desk.folder.path(), "ca", P256, "");
    issue(desk.folder.path(), "server", P256, "IP:127.0.0.1", "ca");
    desk.write("authorities/ca.crt", desk.read("ca.crt"));
    desk.write("htpasswd", HTPASSWD);
    desk.write("password", format!("\u{feff}{PASSWORD}\r\n"));
    let guarded = json!({
        "http": {"tls": {"certificate": "server.crt", "key": "server.key"}},
        "auth": {"htpasswd": {"realm": "mods", "path": "htpasswd"}},
    });
    let home = Registry::start(&desk, "home", guarded);
    let mirror = Registry::start(&desk, "mirror", json!({}));
    let (arena, copy) = (format!("{}/ada/arena", home.host), format!("{}/copy", mirror.host));

    desk.run("new arena").expect(0, &[]);
    let manifest = String::from_utf8(desk.read("arena/gamemode.toml")).unwrap();
    desk.write("arena/gamemode.toml", manifest.replace("0.1.0", "1.2.0+build.7"));
    let publish =
        |more: &str| desk.run(&format!("publish arena {arena} --key-file author.key {more}"));
    publish("").expect(2, &["not trusted", "--ca-file"]);
    publish("--ca-file ca.crt").expect(2, &["401", "docker login"]);
    publish("--ca-file ca.crt --username ada --password-file htpasswd").expect(2, &["your login"]);
    let login = "--ca-file ca.crt --username ada --password-file password";
    let first = publish(&format!("{login} --tag stable --json")).expect(0, &[]).json_lines();
    let again = publish(&format!("{login} --json")).expect(0, &[]).json_lines();
    assert_eq!((&first[0]["new"], &again[0]["new"]), (&json!(true), &json!(false)));
    assert_eq!(first[0]["digest"], again[0]["digest"]);
    desk.write("arena/main.lua", "function player_death() end");
    publish(login).expect(2, &["published already, with other bytes"]);

    let skopeo = |args: &str| tool(&desk, "skopeo", args, PASSWORD).expect(0, &[]);
    let stored = "--authfile docker/config.json";
    skopeo(&format!("login {stored} --cert-dir authorities -u ada --password-stdin {}", home.host));
    skopeo(&format!(
        "--insecure-policy copy {stored} --src-cert-dir authorities --dest-tls-verify=false \
         docker://{arena}:1.2.0_build.7 docker://{copy}:1.2.0_build.7"
    ));
    let seen = skopeo(&format!("inspect --raw --tls-verify=false docker://{copy}:1.2.0_build.7"));
    assert_eq!(first[0]["digest"], digest(seen.stdout.as_bytes()));
    let seen: Value = serde_json::from_str(&seen.stdout).unwrap();
    assert_eq!(seen["config"]["mediaType"], "application/vnd.wasm.config.v0+json");
    assert_eq!(seen["layers"][0]["mediaType"], "application/wasm");

    desk.pull(&format!("{copy} --name arena")).expect(2, &["does not speak TLS", "http://"]);
    desk.pull(&format!("http://{copy}:1.2.0+build.7 --name arena")).expect(0, &["Downloading"]);
    assert_eq!(seen["layers"][0]["digest"], digest(&desk.read("arena.wasm")));
    tool(&desk, "minisign", "-V -m arena.wasm -p author.pub", "")
        .expect(0, &["Trusted comment: bardo-mod-v1 name=arena version=1.2.0+build.7"]);
    let entry = format!("name = 'arena'\npath = 'arena.wasm'\ntrusted_keys = ['{}']", desk.key);
    desk.write("world.toml", format!("[[mods]]\n{entry}"));
    desk.run("run arena.wasm --config world.toml").expect(0, &["arena"]);

    // With the login that skopeo stored: the newest version, a moving tag, and a digest.
    let pinned = format!("@{}", first[0]["digest"].as_str().unwrap());
    for (index, label) in ["", ":stable", &pinned].iter().enumerate() {
        desk.pull(&format!("{arena}{label} --ca-file ca.crt -o {index}.wasm")).expect(0, &[]);
        assert_eq!(desk.read(&format!("{index}.wasm")), desk.read("arena.wasm"));
    }
    desk.pull(&format!("{arena}:9.0.0 --ca-file ca.crt")).expect(2, &["has no `9.0.0`"]);
}

#[test]
fn keys_and_signatures_pass_between_bardo_and_minisign() {
    let desk = Desk::new();
    let registry = Registry::start(&desk, "home", json!({}));
    let minisign = |args: &str, input: &str| tool(&desk, "minisign", args, input).expect(0, &[]);
    desk.write("built.wasm", small_mod("arena", "1.0.0", ""));

    minisign("-G -W -s open.key -p open.pub", "");
    minisign("-G -s locked.key -p locked.pub", "sésame\nsésame\n");
    for name in ["open", "locked"] {
        let address = format!("http://{}/{name}/arena", registry.host);
        let key = String::from_utf8(desk.read(&format!("{name}.key"))).unwrap();
        let mut publish = desk.command(&format!("publish built.wasm {address}"));
        publish.env("BARDO_SECRET_KEY", key.replace('\n', "\r\n"));
        Run::of(publish.env("BARDO_KEY_PASSWORD", "sésame")).expect(0, &[]);
        desk.run(&format!("pull {address} --key {name}.pub")).expect(0, &[]);
        minisign(&format!("-V -m arena.wasm -p {name}.pub"), "");
    }

    Run::of(desk.command("keygen own.key").env("BARDO_KEY_PASSWORD", "sésame")).expect(0, &[]);
    for name in ["author", "own"] {
        let comment = "bardo-mod-v1 name=arena version=1.0.0";
        let mut sign = Command::new("sh");
        let script =
            format!("echo sésame | minisign -S -m built.wasm -s {name}.key -t '{comment}'");
        Run::of(sign.args(["-c", &script]).current_dir(&desk.folder)).expect(0, &[]);
        let public = String::from_utf8(desk.read(&format!("{name}.pub"))).unwrap();
        desk.write("world.toml", format!("trusted_keys = ['{}']", public.lines().last().unwrap()));
        desk.run("check built.wasm --config world.toml").expect(0, &["would load it"]);
    }
}
