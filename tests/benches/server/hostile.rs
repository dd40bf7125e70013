//! The worst mods that we can write within the default limits, each beside a client that plays.

use std::{
    fs, thread,
    time::{Duration, Instant},
};

use bardo_tests::{
    guests::{DEATH_EXPORT, DEATH_PARAMS, component, contract},
    network::{Server, folder},
};
use serde_json::{Value, json};

const PLAYERS: usize = 200;
const FRAME_MS: f64 = 16.0;

const CHAINS: &str = "local line = ('x'):rep(2000)
function player_spawn(life, _, cause)
  if cause == 'respawn' then
    for _, other in ipairs(bardo.players.all()) do other:spawn_now() end
  elseif cause == 'forced' then
    life:spawn_now()
    for _ = 1, 14 do bardo.log('debug', line) end
  end
end";
const LOGS: &str = "local line = ('\\1'):rep(2000)
local function flood() for _ = 1, 100 do bardo.log('debug', line) end bardo.timers.set('t', 1) end
timer, player_death, player_spawn = flood, flood, flood";
const EMITS: &str = "local data = ('x'):rep(60000)
local function flood() for _ = 1, 8 do bardo.emit('e', data) end bardo.timers.set('t', 1) end
timer, player_death, player_spawn = flood, flood, flood";
const SPAWNS: &str = "function player_death() bardo.timers.set('t', 1) end
function timer()
  for _, life in ipairs(bardo.players.all()) do life:spawn_now() end
  bardo.timers.set('t', 1)
end
function player_spawn() for _ = 1, 100000 do end end";
const TIMERS: &str =
    "function player_death() for n = 1, 500 do bardo.timers.set(tostring(n), 1) end end
function timer(name) bardo.storage.set(name, ('x'):rep(30000)) bardo.timers.set(name, 1) end";
const ERRORS: &str = "local function churn()
  for _ = 1, 1000 do pcall(error) end
  bardo.timers.set('t', 1)
end
timer, player_death = churn, churn";

/// A guest whose timer, and perhaps its death handler, repeats `work` and sets the timer again. Its
/// memory is one ring of cache lines in a scattered order.
fn looping(work: &str, times: u32, in_death: bool) -> Vec<u8> {
    let version = "1.0.0";
    let module = format!(
        r#"(module
        (import "bardo:gamemode/timers@{version}" "set" (func $set (param i32 i32 i32 i32 i32 i32 i32)))
        (memory (export "memory") 961) (tag $oops) (global $at (mut i32) (i32.const 0))
        (func (export "cabi_realloc") (param i32 i32 i32 i32) (result i32) (i32.const 62914560))
        (func $fill (local $n i32) (loop $lines
          (i32.store (i32.shl (local.get $n) (i32.const 6)) (i32.shl (i32.rem_u
            (i32.add (i32.mul (local.get $n) (i32.const 3541)) (i32.const 12347)) (i32.const 983040)) (i32.const 6)))
          (br_if $lines (i32.lt_u (local.tee $n (i32.add (local.get $n) (i32.const 1))) (i32.const 983040)))))
        (start $fill)
        (func $again (call $set (i32.const 62914560) (i32.const 1) (i32.const 1) (i32.const 0) (i32.const 0)
          (i32.const 0) (i32.const 62915072)))
        (func $work (local $n i32) (call $again) (loop $turns {work}
          (br_if $turns (i32.lt_u (local.tee $n (i32.add (local.get $n) (i32.const 1))) (i32.const {times})))))
        (func (export "{DEATH_EXPORT}") (param {DEATH_PARAMS}) (call ${}))
        (func (export "bardo:gamemode/timer-events@{version}#timer") (param i32 i32 i32 i32 i32) (call $work)))"#,
        if in_death { "work" } else { "again" }
    );
    let world = ["import timers", "export death-events", "export timer-events"]
        .map(|item| format!("{}@{version};", item.replace(' ', " bardo:gamemode/")));
    component(&[&contract()], &world.concat(), &module)
}

fn mods() -> Vec<(&'static str, &'static str, Vec<u8>)> {
    let chase = format!("global.get $at {} global.set $at", "i32.load ".repeat(32));
    let throw = "(block $caught (try_table (catch $oops $caught) (throw $oops)))";
    let script = |what, text: &str| (what, "m.lua", text.into());
    vec![
        script("no work, for comparison", "function player_death() end"),
        ("a timer that misses the cache", "m.wasm", looping(&chase, 10_000, false)),
        ("the same, for most of the timeout", "m.wasm", looping(&chase, 100_000, false)),
        ("the same, in each death too", "m.wasm", looping(&chase, 100_000, true)),
        ("the same, until it is stopped", "m.wasm", looping(&chase, u32::MAX, true)),
        ("a timer that throws", "m.wasm", looping(throw, 2000, false)),
        (
            "a timer that grows by nothing",
            "m.wasm",
            looping("(drop (memory.grow (i32.const 0)))", 20_000, false),
        ),
        script("spawns that cause spawns", CHAINS),
        script("slow spawns on a timer", SPAWNS),
        script("a flood of logs", LOGS),
        script("a flood of emits", EMITS),
        script("500 timers that store", TIMERS),
        script("caught errors", ERRORS),
    ]
}

/// Deaths, respawns and moves by turns, one at a time. Returns each wait, in milliseconds.
fn play(server: &Server, length: Duration) -> Vec<f64> {
    let (started, mut waits) = (Instant::now(), Vec::new());
    for turn in (0..).take_while(|_| started.elapsed() < length) {
        let player = (turn / 3 % PLAYERS).to_string();
        let mut command = json!({"op": (["death", "respawn", "move"][turn % 3]), "player": player});
        if command["op"] != "respawn" {
            command["position"] = json!([0, 0, 0]);
        }
        let sent = Instant::now();
        server.post("main", "", &[command]).expect(200, "reply");
        waits.push(sent.elapsed().as_secs_f64() * 1000.0);
        thread::sleep(Duration::from_millis(5));
    }
    waits
}

pub fn run(length: Duration) {
    println!(
        "\nOne mod, a database and {PLAYERS} players. Memory is read after each third of the run"
    );
    println!("{:36} replies   p50 ms   longest ms   frames   faults   MiB", "mod");
    let crashing =
        format!("x={}1{}", format!("{{{}a=", "a.".repeat(50)).repeat(50), "}".repeat(50));
    for (what, file, bytes) in mods() {
        let config = "preset = 'rpg'\n[[mods]]\nname = 'deep'\npath = 'deep'\non_demand = true";
        let folder = folder(&[("bardo.toml", config), ("deep/gamemode.toml", &crashing)]);
        fs::write(folder.path().join(file), bytes).unwrap();
        let server = Server::start(folder.path(), &format!("{file} --config bardo.toml --db w.db"));
        // A manifest that nests thousands deep is refused, and the server goes on.
        server.post("main", "", &[json!({"op": "load", "mod": "deep"})]).expect(200, "load-failed");
        let joins: Vec<Value> =
            (0..PLAYERS).map(|n| json!({"op": "join", "player": n.to_string()})).collect();
        server.post("main", "", &joins).expect(200, "reply");
        let mut waits = Vec::new();
        let mib = [(); 3].map(|()| {
            waits.extend(play(&server, length / 3));
            server.footprint().resident_kib >> 10
        });
        waits.sort_by(f64::total_cmp);
        let (replies, p50, longest) = (waits.len(), waits[waits.len() / 2], waits[waits.len() - 1]);
        let faults = server.post("main", "", &[json!({"op": "mods"})]).lines().pop().unwrap()["mods"][0]["faults"].take();
        let (frames, faults) = (longest / FRAME_MS, faults.to_string());
        println!(
            "{what:36} {replies:7} {p50:8.1} {longest:12.1} {frames:8.1} {faults:>8}   {mib:?}"
        );
    }
}
