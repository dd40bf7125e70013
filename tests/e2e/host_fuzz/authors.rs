//! Damaged headers of scripts, checks files, and emits of the standard vocabulary.

use std::fs;

use bardo::{Command, Config, Json, Package, command};
use bardo_lab::{Host, Setup, checks::Checks};
use bardo_runner::shown::Shown;
use bardo_tests::{
    guests::{FOUR_LINES, lua, runtime},
    repo,
};
use rand::seq::IndexedRandom;

use super::{
    damage::{accepts_some, damage, damage_text},
    parsers::{COMMANDS, check, rpg},
};

const HEADER: &str = r#"--! api = "1.1"
--! name = "arena"
--! version = "1.2.0"
--! storage_version = 2
--! subscribes = ["*"]
--! conflicts = ["duel >=1.0, <2"]
--! settings = { lives = 3, maps = ["a"] }
--! ranges = { lives = { min = 1, max = 9 } }
--! choices = { maps = ["a", "b"] }
--! [fuzz]
--! conserve = ["gold"]
--! eventually = [{ emit = "over", after = "begun", within_ms = 600 }]
--! without = ["spawn"]
"#;

#[test]
fn headers_of_scripts() {
    lua("arena", HEADER);
    accepts_some("headers of scripts", 200, |rng| {
        let script = format!("{}\n{FOUR_LINES}", damage_text(HEADER, rng));
        let Ok(gamemode) = runtime().compile(&Package::from_lua("arena.lua", script)) else {
            return false;
        };
        let Ok(checks) = Checks::new(runtime(), &gamemode, None) else { return false };
        let mut setup = Setup::new(rpg(), vec![gamemode]);
        setup.checks.push(checks);
        Host::open(setup).map(|mut host| play_judged(&mut host)).is_ok()
    });
}

fn play_judged(host: &mut Host) {
    COMMANDS.lines().for_each(|line| check(&host.execute(Command::parse(line).unwrap())));
}

#[test]
fn checks_files() {
    let template =
        fs::read(repo("host/author/embedded/templates/common/tests/checks.lua")).unwrap();
    // The second fails, and prints what a verdict looks like.
    let failing = r#"function check(step)
      print("\1failed\nchecks.lua:2\n\nchecks.lua:3: é " .. step.at)
      assert(step.at < 3000, "checks.lua:10: late")
    end"#;
    let (folder, judged) = (tempfile::tempdir().unwrap(), lua("four", FOUR_LINES));
    let path = folder.path().join("checks.lua");
    accepts_some("checks files", 30, |rng| {
        fs::write(&path, damage([&template, failing.as_bytes()].choose(rng).unwrap(), rng))
            .unwrap();
        let Ok(checks) = Checks::new(runtime(), &judged, Some(&path)) else { return false };
        let mut setup = Setup::new(rpg(), vec![judged.clone()]);
        setup.checks.push(checks);
        let mut host = Host::open(setup).unwrap();
        play_judged(&mut host);
        !host.breaches().is_empty()
    });
}

#[test]
fn emits_of_the_vocabulary() {
    let echo = lua("echo", "function game_event(name, _, data) bardo.emit(name, data) end");
    let mut host = Host::open(Setup::new(Config::default(), vec![echo])).unwrap();
    let good = [
        ("bardo:chat", r#"{"text": "é 1"}"#),
        ("bardo:announce", r#"{"text": "Round 2", "duration_ms": 4000}"#),
        ("bardo:hud", r#"{"id": "a", "text": "Ends in", "ends_at": 9000}"#),
        ("bardo:scoreboard", r#"{"title": "Kills", "rows": [{"name": "a", "score": 1.5}]}"#),
    ];
    accepts_some("emits of the vocabulary", 1000, |rng| {
        let (name, data) = *good.choose(rng).unwrap();
        let Ok(data) = damage_text(data, rng).parse::<Json>() else { return false };
        let mut command = Command::from(command::GameEvent::new(name).data(data));
        // A mod may write only so much in a second.
        command.at = Some(host.world().now() + 1000);
        let step = host.execute(command);
        check(&step);
        step.events.iter().any(|event| Shown::of(event).is_some())
    });
}
