//! `bardo luanti` itself.

use std::{fs, os::unix::fs::PermissionsExt, path::Path};

use bardo_tests::{
    Run, bardo,
    certificates::{P256, certify, issue},
    network::{Server, eventually, folder},
    repo,
};
use rustix::process::{Signal, kill_process};

use super::{
    programs::{Process, is_running},
    rig::{REFEREE, Rig, TOKEN},
};

fn run_in(folder: &Path, args: &str) -> Run {
    let mut command = bardo();
    command.arg("luanti").args(args.split_whitespace()).env_remove("BARDO_TOKEN");
    Run::of(command.current_dir(folder))
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

#[test]
fn ctrl_c_stops_luanti_and_then_bardo() {
    let mut rig = Rig::new(REFEREE);
    rig.start("# a comment\r\nsecure.http_mods = other\r\nmotd = \"\"\"\r\nport = 1\r\n\"\"\"");
    let own = read(rig.folder.path().join("own.conf"));
    let (game, console) = (rig.game_port, rig.bardo_port);
    rig.server().says(&format!("join 127.0.0.1, port {game}"));
    rig.server().says(&format!("The console is at http://127.0.0.1:{console}"));
    assert_eq!(rig.lua("core.settings:get('secure.http_mods')"), "other,bardo");
    assert_eq!(rig.lua("core.settings:get('motd')"), "port = 1");
    rig.lua("core.settings:set('motd', 'changed'); core.log('action', 'a player\\7s bell')");

    // A second command leaves the first one's world alone.
    let contact = read(rig.world.join("bardo/adapter.conf"));
    let world = rig.world.to_str().unwrap();
    Run::of(bardo().args(["luanti", "--listen", "0", "--world", world])).expect(2, &["in use"]);
    assert_eq!(read(rig.world.join("bardo/adapter.conf")), contact);

    let luanti = rig.server().only_child();
    let log = rig.stop();
    assert!(!is_running(luanti));
    assert!(log.find("Server: Shutting down").unwrap() < log.find("draining").unwrap(), "{log}");
    assert!(!log.contains(TOKEN) && !log.contains('\u{7}'), "{log}");
    assert_eq!(read(rig.folder.path().join("own.conf")), own);
    Run::of(bardo().arg("audit").arg(rig.world.join("bardo/main.db"))).expect(0, &[]);
}

#[test]
fn with_tls_the_adapter_still_reaches_bardo() {
    let keys = folder(&[]);
    certify(keys.path(), "ca", P256, "");
    issue(keys.path(), "own", P256, "IP:127.0.0.1", "ca");
    let at = keys.path().display();
    let mut rig = Rig::new(&format!("{REFEREE} --tls-cert {at}/own.crt --tls-key {at}/own.key"));
    rig.start("");
    rig.join(&["ada"]);
    let args = format!("admin players --server {} --ca-file {at}/ca.crt", rig.bardo_port);
    Run::of(bardo().args(args.split(' ')).env("BARDO_ADMIN_TOKEN", TOKEN)).expect(0, &["ada"]);
}

#[test]
fn neither_outlives_the_other() {
    let mut rig = Rig::new(REFEREE);
    rig.start("");
    let luanti = rig.server().only_child();
    rig.server().signal(Signal::KILL);
    eventually("Luanti to die", || !is_running(luanti));

    rig.start("");
    kill_process(rig.server().only_child(), Signal::KILL).unwrap();
    assert_eq!(rig.server().end().code(), Some(1));
    rig.server().says("Luanti stopped with signal: 9");

    // A Luanti that hangs gives way to a second Ctrl-C.
    rig.start("");
    rig.lua("core.after(0, halt)");
    rig.server().says("driver: frozen");
    let luanti = rig.server().only_child();
    rig.server().signal(Signal::INT);
    rig.server().says("a second signal kills it");
    eventually("Luanti to be killed", || {
        rig.server().signal(Signal::INT);
        !is_running(luanti)
    });
    assert_eq!(rig.server().end().code(), Some(1));
}

#[test]
fn a_luanti_that_cannot_start_ends_the_command() {
    let rig = Rig::new("--game no_such_game");
    let mut process = Process::start(&mut rig.command(""), rig.folder.path(), "log");
    assert_eq!(process.end().code(), Some(1));
    process.says("it needs a free port and the world's game");
}

#[test]
fn install_only_adds_the_adapter_and_nothing_else_changes() {
    let theirs = [
        ("old/world.mt", "gameid = mine\r\nbackend = leveldb\r\n"),
        ("old/map.sqlite", "a map"),
        ("old/worldmods/other/init.lua", "-- theirs"),
        ("taken/worldmods/bardo/init.lua", "-- theirs too"),
        ("own.conf", "\u{feff}secure.http_mods = a, bardo\r\nport = 30123\r\n"),
        ("token", "\u{feff}a-token-for-the-tests-only\r\n"),
    ];
    let folder = folder(&theirs);
    let at = |path: &str| folder.path().join(path);
    let install = |args: &str| run_in(folder.path(), &format!("--install-only {args}"));
    for _ in 0..2 {
        install("--world old --luanti-config own.conf --token-file token --listen 7999")
            .expect(0, &["bardo serve --config", "--listen 127.0.0.1:7999"]);
    }
    for file in fs::read_dir(repo("adapters/luanti")).unwrap().flatten() {
        assert_eq!(read(at("old/worldmods/bardo").join(file.file_name())), read(file.path()));
    }
    let contact =
        format!("bardo.url = http://127.0.0.1:7999/v1/worlds/main\nbardo.token = {TOKEN}\n");
    assert_eq!(read(at("old/bardo/adapter.conf")), contact);
    assert_eq!(at("old/bardo/adapter.conf").metadata().unwrap().permissions().mode() & 0o77, 0);
    assert!(read(at("old/bardo/luanti.conf")).contains("30123\nsecure.http_mods = a,bardo\n"));
    assert!(!at("old/bardo/main.db").exists());

    install("--world taken").expect(2, &["did not put there; move it away"]);
    install("--world old --luanti-config old/bardo/luanti.conf").expect(2, &["a copy of it"]);
    theirs.iter().for_each(|(path, text)| assert_eq!(read(at(path)), *text));

    let _usual_port_is_taken = std::net::UdpSocket::bind("127.0.0.1:30000");
    let said = install("--world new/world --json").expect(0, &[]).json_lines();
    assert!(said[0]["installed"].as_str().unwrap().ends_with("new/world/worldmods/bardo"));
    assert!(read(at("new/world/world.mt")).starts_with("gameid = minetest\nbackend = sqlite3\n"));
    let settings = read(at("new/world/bardo/luanti.conf"));
    assert!(settings.contains("bind_address = 127.0.0.1") && settings.contains("port = 300"));
    assert!(!settings.contains("port = 30000"));
}

#[test]
fn bad_input_is_named_and_makes_no_world() {
    let folder = folder(&[
        ("port.conf", "port = many"),
        ("open.conf", "\nnoise = {\n"),
        ("typo.toml", "\n[death]\nkep = 3"),
        ("file", ""),
    ]);
    // Should a check fail to refuse, this is all that starts.
    let fails = |args: &str, words: &[&str]| {
        let args = format!("--listen 0 --luanti-server /bin/false {args}");
        run_in(folder.path(), &args).expect(2, words);
    };
    run_in(folder.path(), "--world w --luanti-server no-such-luanti")
        .expect(2, &["cannot find `no-such-luanti`", "apt-get install"]);
    fails("--world w --luanti-config gone.conf", &["gone.conf"]);
    fails("--world w --luanti-config port.conf", &["port.conf", "`port` is `many`"]);
    fails("--world w --luanti-config open.conf", &["line 2 has no end"]);
    fails("--world w --config typo.toml", &["typo.toml:3", "keep"]);
    fails("--world file", &["is a file"]);
    assert!(!folder.path().join("w").exists());

    // A mod's own bardo.toml and manifest grant it nothing.
    let rpg = repo("sample-gamemodes/rpg");
    fails(&format!("{} --world w", rpg.display()), &["bardo.toml is ignored", "item-loss"]);
}

#[test]
fn serve_warns_of_a_config_that_it_ignores() {
    let log =
        |args: &str| Server::start(&repo(""), &format!("sample-gamemodes/survival {args}")).log();
    let warning = "pass `--config sample-gamemodes/survival/bardo.toml`";
    assert!(log("").contains(warning));
    assert!(!log("--config sample-gamemodes/survival/bardo.toml").contains(warning));
}
