//! `--record` and `bardo replay`.

mod additions;

use std::{fs, path::Path};

use bardo::{Command, Config, Package, Preset, SimulatedDisk, World, command};
use bardo_lab::{
    Host, Setup,
    bots::{Bots, TICK_MS},
    recording::Recorder,
};
use bardo_tests::{
    Run, Served, bardo,
    guests::{FOUR_LINES, lua, runtime},
    network::Server,
    repo, run,
};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Faults in each of the ways that a replay has to put back, and in one that repeats by itself.
const SABOTEUR: &str = "function game_event(name)
  if name == 'crash' then error('planted') end
  if name == 'stall' then
    for line = 1, 3 do bardo.log('info', 'stalling ' .. line) end
    while true do end
  end
end";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) -> String {
        fs::write(self.path(name), text).unwrap();
        self.path(name)
    }
}

fn recorder(path: &str) -> Recorder {
    Recorder::create(Path::new(path), |error| panic!("{error}")).unwrap()
}

#[track_caller]
fn replay(args: &[&str], code: i32) -> Value {
    run(&[&["replay", "--json"], args].concat()).expect(code, &[]).json_lines()[0]["summary"].take()
}

fn a_match_replays(sample: &str, preset: Preset) {
    let length = 100_000;
    let (folder, sample) = (Folder::new(), repo("sample-gamemodes").join(sample));
    Run::of(bardo().arg("test").arg(&sample)).expect(0, &[]);
    let gamemode = runtime().compile(&Package::read(&sample).unwrap()).unwrap();
    let mut setup = Setup::new(Config::preset(preset), vec![gamemode, lua("saboteur", SABOTEUR)]);
    setup.grant_needs();
    setup.recorder = Some(recorder(&folder.path("match")));
    let mut bots = Bots::new(16, &setup.config, &setup.gamemodes);
    let (mut host, mut sent, mut now) = (Host::open(setup).unwrap(), 0, 0);
    while sent < length {
        for mut command in bots.commands(now) {
            command.at = Some(now);
            bots.observe(&host.execute(command));
            sent += 1;
            if sent == length / 3 {
                host.execute(command::GameEvent::new("crash").into());
            } else if sent == length / 2 {
                host = host.restart().unwrap();
            }
        }
        now += TICK_MS;
    }
    drop(host);
    let summary = replay(&[&folder.path("match"), sample.to_str().unwrap()], 0);
    assert_eq!(summary["commands"], sent + 1);
    let expected = json!({"identical": true, "restarts": 1, "faults": 1, "cut_off": false, "replacements": []});
    expected.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(summary[key], *value));
}

macro_rules! samples {
    ($($test:ident: $folder:literal $preset:ident,)*) => {$(
        #[test]
        fn $test() {
            a_match_replays($folder, Preset::$preset);
        }
    )*};
}

samples! {
    sample_team_deathmatch: "team-deathmatch" Arena,
    sample_race: "race" Arena,
    sample_rpg: "rpg" Rpg,
    sample_hospital: "hospital" Rpg,
    sample_elimination: "elimination" Arena,
    sample_kill_streaks: "kill-streaks" Arena,
}

#[test]
fn a_changed_mod_shows_the_first_difference_and_sums_up_the_rest() {
    let (folder, old) = (Folder::new(), FOUR_LINES.replace("10000", "2000"));
    let (file, old) = (folder.path("match"), folder.write("mode.lua", old));
    run(&["run", &old, "--minutes", "3", "--quiet", "--record", &file]).expect(0, &[]);
    // The recording holds the mod.
    fs::remove_file(old).unwrap();
    run(&["replay", &file]).expect(0, &["identical"]);

    let new = folder.write("next.lua", FOUR_LINES.replace("10000", "2600"));
    run(&["replay", &file, &new])
        .expect(1, &["first difference", "2.6 s, at [1, 2, 3]", "respawn changed"]);
    let changes = &replay(&[&file, &new], 1)["changes"];
    let (deaths, respawns) =
        (changes["deaths"].as_u64().unwrap(), changes["respawns"].as_array().unwrap());
    // The bots stopped asking at the old time. The replay asks on, so the match goes on.
    assert!(deaths > 20 && changes["deaths_missed"].as_u64().unwrap() < deaths / 5, "{changes}");
    assert!(
        respawns.iter().filter(|change| change["replayed"]["waited_ms"] == 2600).count() as u64
            > deaths / 2
    );
    assert_eq!(changes["losses"], json!([]));

    let same = folder.write("same.lua", FOUR_LINES.replace("10000", "1000 + 1000"));
    run(&["replay", &file, &same]).expect(0, &["in place of", "identical"]);
    run(&["replay", &file, &same, &new]).expect(2, &["cannot tell which mod"]);
}

#[test]
fn a_changed_loss_is_listed() {
    let (folder, keep) =
        (Folder::new(), "function player_death(v) v:set_item_loss{ keep = 'everything' } end");
    let scenario = r#"{"op": "setup", "preset": "rpg"}
        {"op": "join", "player": "a"}
        {"op": "give", "player": "a", "item": "gold", "quantity": 10}
        {"op": "death", "player": "a", "position": [0, 0, 0]}
        {"op": "tick", "at": 10000}"#;
    let (file, scenario) = (folder.path("match"), folder.write("s.jsonl", scenario));
    let old = folder.write("mode.lua", "function player_death() end");
    run(&["run", &old, "--allow", "item-loss", "--scenario", &scenario, "--record", &file])
        .expect(0, &[]);
    run(&["replay", &file, &folder.write("mode.lua", keep)]).expect(
        1,
        &[
            "the loss for 1",
            "1 stack to a grave; back with 3 gold",
            "nothing dropped; back with 10 gold",
        ],
    );
}

#[test]
fn a_server_that_reloads_crashes_and_restarts_replays() {
    let folder = Folder::new();
    let (file, script) = (folder.path("match"), folder.write("mode.lua", FOUR_LINES));
    let args = [&script, "--clock", "manual", "--db", &folder.path("db"), "--record", &file];
    let mut served = Served::start(&args);
    served.send(json!({"op": "join", "player": "a", "key": "once"})).ok();
    served.send(json!({"op": "jion"}));
    folder.write("mode.lua", FOUR_LINES.replace("10000", "700"));
    served.send(json!({"op": "reload", "mod": "mode"})).ok();
    served.send(json!({"op": "death", "at": 50, "player": "a"})).ok();
    run(&["run", "--record", &file]).expect(2, &["another process"]);
    // It flushes whenever it is idle.
    while !fs::read_to_string(&file).unwrap().contains("\"died\"") {
        std::thread::yield_now();
    }
    drop(served);
    folder.write("match", fs::read_to_string(&file).unwrap() + r#"{"kind":"comm"#);

    let mut served = Served::start(&args);
    assert_eq!(served.send(json!({"op": "hello", "since": 0})).all("died").len(), 1);
    served.send(json!({"op": "join", "player": "a", "key": "once"})).ok();
    assert_eq!(served.send(json!({"op": "respawn", "player": "a"})).reply["wait_ms"], 700);
    served.stdin = None;
    served.child.wait().unwrap();
    run(&["replay", &file]).expect(0, &["is cut off", "identical: 6 commands", "1 restart"]);
}

#[test]
fn a_network_server_on_the_real_clock_replays() {
    let folder = Folder::new();
    folder.write("mode.lua", FOUR_LINES.replace("10000", "40"));
    let mut server = Server::start(folder.0.path(), "mode.lua --preset rpg --db db --record match");
    let mut link = server.link("main");
    link.ok(json!({"op": "join", "player": "a"}));
    link.kill("a");
    while link.line().unwrap()["event"] != "spawned" {}
    server.signal("TERM");
    assert!(server.child.wait().unwrap().success());
    assert!(fs::read_to_string(folder.path("match")).unwrap().contains(r#""kind":"advance""#));
    assert_eq!(replay(&[&folder.path("match")], 0)["cut_off"], false);
}

#[test]
fn a_timeout_is_put_back_with_what_it_logged() {
    let folder = Folder::new();
    let config = json!({"mod_limits": {"fuel": 1_000_000_000_000_u64, "timeout_ms": 300}});
    let config = Config::from_json(config, "").unwrap();
    let builder = World::builder(config).gamemode(&lua("saboteur", SABOTEUR));
    let mut world = builder.observer(recorder(&folder.path("match")).observer()).open().unwrap();
    let output = world.execute(0, command::GameEvent::new("stall")).lines().collect::<String>();
    assert!(output.contains("stalling 3") && output.contains(r#""reason":"timeout""#), "{output}");
    world.execute(0, command::Join::new("a"));
    world.execute(0, command::Mods::new());
    drop(world);
    assert_eq!(replay(&[&folder.path("match")], 0)["faults"], 1);
}

#[test]
fn failed_writes_are_put_back() {
    let (folder, disk) = (Folder::new(), SimulatedDisk::new(None).unwrap());
    let mut config = Config::preset(Preset::Rpg);
    config.limits.queued_steps = 4;
    let counter = "local n = 0 function player_join() n = n + 1 bardo.emit('joins', n) end";
    let builder = World::builder(config).gamemode(&lua("counter", counter)).simulated_disk(&disk);
    let mut world = builder.observer(recorder(&folder.path("match")).observer()).open().unwrap();
    let join = |key: &str| Command::from(command::Join::new(key));
    world.execute(0, join("a"));
    disk.fail("disk full");
    world.advance(5).unwrap();
    ["b", "c", "d", "e", "busy"].into_iter().for_each(|key| world.submit(10, join(key)));
    world.flush();
    world.execute(20, join("refused"));
    world.execute(20, command::Players::new());
    // The probe gets through, and the very next write fails again.
    disk.heal();
    disk.finish_write();
    world.submit(30, join("f"));
    disk.fail("disk full again");
    world.flush();
    disk.heal();
    world.flush();
    let output = world.execute(40, join("b")).lines().collect::<String>();
    // The undone joins used up their life numbers, which a replay must do too.
    assert!(output.contains(r#""life":7"#), "{output}");
    drop(world);
    assert!(fs::read_to_string(folder.path("match")).unwrap().contains(r#""error":"busy""#));
    assert_eq!(replay(&[&folder.path("match")], 0)["failed_writes"], 2);
}

#[test]
fn a_cut_off_recording_replays_as_far_as_it_goes_and_a_damaged_one_is_refused() {
    let folder = Folder::new();
    let file = folder.path("match");
    run(&["run", "--minutes", "0.5", "--quiet", "--record", &file]).expect(0, &[]);
    let (whole, all) =
        (fs::read_to_string(&file).unwrap(), replay(&[&file], 0)["commands"].as_u64());

    let cut = folder.write("cut", &whole[..whole.len() / 2]);
    run(&["replay", &cut]).expect(0, &["is cut off", "identical"]);
    assert!((Some(1)..all).contains(&replay(&[&cut], 0)["commands"].as_u64()));

    let windows = folder.write("windows", format!("\u{feff}{}", whole.replace('\n', "\r\n\r\n")));
    assert_eq!(replay(&[&windows], 0)["commands"].as_u64(), all);
    let edited =
        folder.write("edited", whole.replacen(r#""cause":"join""#, r#""cause":"forced""#, 1));
    run(&["replay", &edited]).expect(1, &["first difference", "forced"]);

    for (text, words) in [
        (whole.replacen(r#"{"kind":"command""#, "{oops", 1), ":4: the recording is damaged"),
        (whole.replacen(r#""format":1"#, r#""format":2"#, 1), "upgrade it to read 2"),
        (r#"{"op": "tick"}"#.into(), "is not a recording"),
        (String::new(), "is not a recording"),
    ] {
        run(&["replay", &folder.write("bad", text)]).expect(2, &[words]);
    }
    run(&["replay", &folder.path("missing")]).expect(2, &["cannot be read"]);
    let script = folder.write("mode.lua", FOUR_LINES);
    run(&["run", "--record", &script]).expect(2, &["holds something else"]);
    assert_eq!(fs::read_to_string(&script).unwrap(), FOUR_LINES);

    run(&["run", &script, "--minutes", "0", "--record", &file]).expect(0, &[]);
    let changed = fs::read_to_string(&file).unwrap().replacen("AAAA", "AAAB", 1);
    run(&["replay", &folder.write("changed", changed)])
        .expect(2, &[":2: the recording is damaged"]);
}

#[test]
fn a_recording_is_replaced_only_by_a_world_that_starts() {
    let folder = Folder::new();
    let (file, broken) = (folder.path("match"), folder.write("broken.lua", "function ("));
    run(&["run", "--minutes", "0.2", "--record", &file]).expect(0, &[]);
    let first = fs::read(&file).unwrap();
    run(&["run", &broken, "--record", &file]).expect(2, &["failed to start"]);
    assert!(fs::read(&file).unwrap() == first);
    run(&["run", "--minutes", "0", "--record", &file]).expect(0, &[]);
    assert_eq!(replay(&[&file], 0)["restarts"], 0);
    assert!(fs::read(&file).unwrap().len() < first.len());

    let both = folder.path("both");
    run(&["run", "--db", &both, "--record", &both]).expect(2, &["the same file"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_recording_can_go_to_a_pipe() {
    let piped = run(&["run", "--minutes", "0.2", "--record", "/dev/stderr"]).expect(0, &[]);
    let folder = Folder::new();
    let file = folder.path("match");
    run(&["run", "--minutes", "0.2", "--record", &file]).expect(0, &[]);
    let summary = replay(&[&folder.write("piped", piped.stderr)], 0);
    assert_eq!(summary, replay(&[&file], 0));
}
