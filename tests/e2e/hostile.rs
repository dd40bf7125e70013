//! Guests that loop, flood and hog. After each, the death stands and the player comes back.

mod charges;

use bardo::{Config, Gamemode, ModState, World};
use bardo_tests::{Game, Output, Served, guests::*};
use serde_json::{Value, json};

/// Just the parts of WASI that these guests call.
const WASI: [&str; 5] = [
    "package wasi:io@0.2.6;
     interface error { resource error; }
     interface poll { resource pollable { block: func(); } }
     interface streams {
       use error.{error};
       variant stream-error { last-operation-failed(error), closed }
       resource output-stream { write: func(contents: list<u8>) -> result<_, stream-error>; }
     }",
    "package wasi:clocks@0.2.6;
     interface monotonic-clock { use wasi:io/poll@0.2.6.{pollable}; subscribe-duration: func(when: u64) -> pollable; }",
    "package wasi:random@0.2.6; interface random { get-random-bytes: func(len: u64) -> list<u8>; }",
    "package wasi:cli@0.2.6;
     interface stdout { use wasi:io/streams@0.2.6.{output-stream}; get-stdout: func() -> output-stream; }
     interface environment { get-environment: func() -> list<tuple<string, string>>; }",
    "package wasi:sockets@0.2.6;
     interface udp { enum error-code { unknown, access-denied } resource socket; create: func() -> result<socket, error-code>; }",
];

const IMPORTS: &str = r#"
  (import "wasi:io/poll@0.2.6" "[method]pollable.block" (func $block (param i32)))
  (import "wasi:io/streams@0.2.6" "[method]output-stream.write" (func $write (param i32 i32 i32 i32)))
  (import "wasi:clocks/monotonic-clock@0.2.6" "subscribe-duration" (func $subscribe (param i64) (result i32)))
  (import "wasi:random/random@0.2.6" "get-random-bytes" (func $random (param i64 i32)))
  (import "wasi:cli/stdout@0.2.6" "get-stdout" (func $stdout (result i32)))
  (import "wasi:cli/environment@0.2.6" "get-environment" (func $environment (param i32)))
  (import "wasi:sockets/udp@0.2.6" "create" (func $socket (param i32)))
  (import "bardo:gamemode/env@1.0.0" "log" (func $log (param i32 i32 i32)))"#;

#[derive(Default)]
struct Guest {
    handler: &'static str,
    realloc: &'static str,
    post_return: &'static str,
    extra: &'static str,
}

impl Guest {
    fn that(handler: &'static str) -> Self {
        Self { handler, ..Self::default() }
    }

    fn bytes(&self) -> Vec<u8> {
        let Self { handler, realloc, post_return, extra } = self;
        let module = format!(
            r#"(module {IMPORTS} (memory (export "memory") 1) {extra}
              (func (export "cabi_realloc") (param i32 i32 i32 i32) (result i32) {realloc} (i32.const 1024))
              (func $handler (export "{DEATH_EXPORT}") (param {DEATH_PARAMS}) {handler})
              (func (export "cabi_post_{DEATH_EXPORT}") {post_return}))"#
        );
        let world = "import wasi:clocks/monotonic-clock@0.2.6; import wasi:random/random@0.2.6;
            import wasi:cli/stdout@0.2.6; import wasi:cli/environment@0.2.6; import wasi:sockets/udp@0.2.6;
            import bardo:gamemode/env@1.0.0; export bardo:gamemode/death-events@1.0.0;";
        component(&[&WASI[..], &[&contract()]].concat(), world, &module)
    }

    fn compile(&self) -> Gamemode {
        compile("hostile", &self.bytes()).unwrap()
    }
}

/// The backstop is out of the way, so that a slow machine cannot change a fault's reason.
fn patient() -> Value {
    json!({"mod_limits": {"timeout_ms": 60_000}})
}

/// Two deaths under the mod, each with the default respawn. Returns the second.
fn survive(gamemode: Gamemode) -> (Game, Output) {
    let mut game = Game::new(patient(), &[gamemode]);
    game.join("a");
    let mut death = || {
        let output = game.kill("a");
        game.wait(3000);
        assert_eq!(game.respawn("a")["granted"], true);
        output
    };
    let (first, second) = (death(), death());
    assert_eq!(first.all("mod-fault").len(), second.all("mod-fault").len());
    (game, second)
}

#[test]
fn loops_recursion_and_floods_are_stopped_every_time() {
    const LOOP: &str = "(loop $again (br $again))";
    for (guest, reason) in [
        (Guest::that(LOOP), "out-of-fuel"),
        (Guest { realloc: LOOP, ..Guest::default() }, "out-of-fuel"),
        (Guest { post_return: LOOP, ..Guest::default() }, "out-of-fuel"),
        (Guest { extra: "(func $down (call $down))", ..Guest::that("(call $down)") }, "stack-overflow"),
        (Guest { extra: "(tag $oops)", ..Guest::that("(throw $oops)") }, "trap"),
        (Guest { realloc: "(return (i32.const -8))", ..Guest::default() }, "trap"),
        (Guest::that("(loop $again (memory.fill (i32.const 0) (i32.const 0) (i32.const 65536)) (br $again))"), "out-of-fuel"),
        (Guest::that("(call $random (i64.const 1073741824) (i32.const 0))"), "over-limit"),
        (Guest::that("(loop $again (drop (call $stdout)) (br $again))"), "over-limit"),
        (Guest::that("(drop (memory.grow (i32.const 200))) (loop $again (call $log (i32.const 1) (i32.const 0) (i32.const 10485760)) (br $again))"), "over-limit"),
        (Guest::that("(loop $again (call $log (i32.const 1) (i32.const 0) (i32.const 9000)) (br $again))"), "out-of-fuel"),
        (Guest::that("(local $out i32) (local.set $out (call $stdout)) (memory.fill (i32.const 4096) (i32.const 10) (i32.const 4096))
            (loop $again (call $write (local.get $out) (i32.const 4096) (i32.const 4096) (i32.const 0)) (br $again))"), "out-of-fuel"),
    ] {
        let (_, death) = survive(guest.compile());
        assert_eq!(death.one("mod-fault")["reason"], reason, "{}: {:?}", guest.handler, death.one("mod-fault"));
        assert!(death.log().len() <= 101 && death.log().iter().all(|line| line.chars().count() <= 2001));
    }
}

#[test]
fn a_start_function_that_loops_or_memory_over_the_cap_is_refused_at_load() {
    let eight = "(memory 200) (memory 200) (memory 200) (memory 200) (memory 200) (memory 200) (memory 200)";
    for (extra, reason) in [
        ("(func $spin (loop $again (br $again))) (start $spin)", "out-of-fuel"),
        (eight, "out-of-memory"),
    ] {
        let gamemode = Guest { extra, ..Guest::default() }.compile();
        let config = Config::from_json(patient(), "config").unwrap();
        let error = World::builder(config).gamemode(&gamemode).open().err().unwrap().to_string();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn memories_tables_and_exceptions_share_one_cap() {
    let grow_all = Guest {
        extra: "(memory $a 0) (memory $b 0) (memory $c 0) (memory $d 0) (memory $e 0) (memory $f 0) (memory $g 0)
            (func $check (param i32) (if (i32.lt_s (local.get 0) (i32.const 0)) (then unreachable)))",
        ..Guest::that("(call $check (memory.grow $a (i32.const 200))) (call $check (memory.grow $b (i32.const 200)))
            (call $check (memory.grow $c (i32.const 200))) (call $check (memory.grow $d (i32.const 200)))
            (call $check (memory.grow $e (i32.const 200))) (call $check (memory.grow $f (i32.const 200)))")
    };
    let grow_table = Guest {
        extra: "(table $t 0 funcref)",
        ..Guest::that(
            "(loop $again (drop (table.grow $t (ref.null func) (i32.const 1000000))) (br $again))",
        )
    };
    let hog = lua(
        "hog",
        "function player_death() local all = {} for n = 1, 1e9 do all[n] = table.concat{ ('x'):rep(64) , n } end end",
    );
    for (gamemode, limit) in
        [(grow_all.compile(), 64 << 20), (grow_table.compile(), 64 << 20), (hog, 2 << 20)]
    {
        let limits = json!({"timeout_ms": 60_000, "memory_bytes": limit, "fuel": 1_000_000_000});
        let mut game = Game::new(json!({"mod_limits": limits}), &[gamemode]);
        game.join("a");
        assert_eq!(game.kill("a").one("mod-fault")["reason"], "out-of-memory");
        assert!((limit / 2..=limit).contains(&game.mod_info(0).memory.peak));
    }
    let (game, death) =
        survive(lua("thrower", "function player_death() for _ = 1, 3000 do pcall(error) end end"));
    assert!(death.all("mod-fault").is_empty() && game.mod_info(0).memory.peak < 4 << 20);
}

#[test]
fn a_sleep_ends_at_once_and_the_outside_is_out_of_reach() {
    let guest = Guest::that(
        "(call $block (call $subscribe (i64.const 3600000000000)))
         (call $environment (i32.const 0)) (if (i32.load (i32.const 4)) (then unreachable))
         (call $socket (i32.const 0))
         (if (i32.ne (i32.add (i32.load8_u (i32.const 0)) (i32.load8_u (i32.const 4))) (i32.const 2)) (then unreachable))",
    );
    assert_eq!(survive(guest.compile()).1.events.len(), 1);
}

#[test]
fn the_wall_clock_stops_a_mod_that_has_fuel_to_spare() {
    let config = json!({"mod_limits": {"fuel": 1_000_000_000_000u64, "timeout_ms": 200}});
    let mut game = Game::new(config, &[Guest::that("(loop $again (br $again))").compile()]);
    game.join("a");
    let fault = game.kill("a").one("mod-fault").clone();
    assert_eq!((&fault["reason"], &fault["handler"]), (&json!("timeout"), &json!("player-death")));
    assert!(fault["backtrace"].as_str().unwrap().contains("handler"));
}

#[test]
fn a_fault_discards_every_effect_but_the_log() {
    let script = r#"
      function start() print("fresh", bardo.storage.get("k")) end
      function player_death(victim)
        victim:set_respawn{ delay_ms = 60000 } bardo.storage.set("k", 1) bardo.timers.set("t", 1)
        bardo.emit("x") victim:set_team("red") print("tried")
        if victim.number == 1 then error("boom") end
      end
      function timer() print("fired") end"#;
    let other = lua(
        "other",
        "function player_death(v) if v.number == 1 then assert(v:set_respawn{ delay_ms = 5 }) end end",
    );
    let mut game = Game::new(json!({}), &[lua("m", script), other]);
    game.join("a");
    let failed = game.kill("a");
    let fault = failed.one("mod-fault");
    assert!(fault["message"].as_str().unwrap().contains("m.lua:6: boom"), "{fault}");
    assert!(failed.all("emitted").is_empty() && failed.all("team-changed").is_empty());
    assert_eq!(failed.log(), ["tried", "fresh\tnil"]);
    assert!(game.wait(5).events.is_empty());
    assert_eq!(game.respawn("a")["granted"], true);
    game.kill("a").one("emitted");
    assert_eq!(game.respawn("a")["wait_ms"], 60_000);
}

#[test]
fn a_fault_gives_back_what_it_drew_from_the_random_stream() {
    let after_drawing = |draws: u32| {
        let script = "function game_event(_, _, n) if n then for _ = 1, n do bardo.random() end error() end print(bardo.random()) end";
        let mut game = Game::new(json!({}), &[lua("m", script)]);
        game.ok(json!({"op": "event", "name": "fail", "data": draws})).one("mod-fault");
        game.ok(json!({"op": "event", "name": "draw"})).log()[0].to_owned()
    };
    assert_eq!(after_drawing(0), after_drawing(5));
}

#[test]
fn storage_timers_and_emits_have_quotas() {
    let script = r#"function player_death()
      local function fill(call) for n = 1, 99 do local ok, why = call(n) if not ok then return print(n, why) end end end
      fill(function(n) return bardo.storage.set("k" .. n, n) end)
      fill(function(n) return bardo.timers.set("t" .. n, 1e6) end)
      fill(function(n) return bardo.emit("e") end)
      fill(function(n) return bardo.storage.set("k1", ("x"):rep(n * 400)) end)
    end"#;
    let limits = json!({"storage_keys": 3, "timers": 4, "emits": 5, "storage_bytes": 1000});
    let mut game =
        Game::new(json!({"mods": [{"name": "m", "limits": limits}]}), &[lua("m", script)]);
    game.join("a");
    let death = game.kill("a");
    let printed: Vec<_> =
        death.log().into_iter().filter(|line| !line.contains("refused")).collect();
    assert_eq!(printed, ["4\tover-limit", "5\tover-limit", "6\tover-limit", "3\tover-limit"]);
}

#[test]
fn a_handler_that_always_faults_disables_its_mod_until_a_reload() {
    let script = "function start() bardo.timers.set('round', 1000) end function player_death() error('no') end function timer() print('round') end";
    let mut game = Game::new(json!({}), &[lua("bad", script), lua("four", FOUR_LINES)]);
    for n in 1..=6 {
        game.join(&n.to_string());
        let death = game.kill(&n.to_string());
        assert_eq!(
            (death.all("mod-fault").len(), death.all("mod-disabled").len()),
            (usize::from(n < 6), usize::from(n == 5))
        );
        assert_eq!(game.respawn(&n.to_string())["wait_ms"], 10_000);
    }
    assert_eq!((game.mod_info(0).state, game.wait(5000).log().len()), (ModState::Disabled, 0));
    game.ok(json!({"op": "reload", "mod": "bad"}));
    assert_eq!(game.wait(5000).log(), ["round"]);
}

#[test]
fn a_languages_own_random_varies_across_instances_and_follows_the_seed() {
    let picks = |seed: u64| {
        let config = json!({"seed": seed, "mod_limits": {"faults_in_a_row": 99}});
        let mut game = Game::new(
            config,
            &[lua("m", "function game_event() print(math.random(8)) error('again') end")],
        );
        (0..12)
            .map(|_| game.ok(json!({"op": "event", "name": "pick"})).log().concat())
            .collect::<Vec<_>>()
    };
    assert!(picks(1).iter().any(|pick| *pick != picks(1)[0]));
    assert_eq!(picks(1), picks(1));
    assert_ne!(picks(1), picks(2));
}

#[cfg(target_os = "linux")]
#[test]
fn memory_threads_and_descriptors_level_off_over_twenty_thousand_faults() {
    let folder = tempfile::tempdir().unwrap();
    let (guest, config) = (folder.path().join("m.wasm"), folder.path().join("c.toml"));
    let flood = "(drop (memory.grow (i32.const 20))) (i32.store (i32.const 1000000) (i32.const 1))
        (drop (call $stdout)) (call $log (i32.const 1) (i32.const 0) (i32.const 500)) unreachable";
    std::fs::write(&guest, Guest::that(flood).bytes()).unwrap();
    std::fs::write(&config, "limits.events = 100\nmod_limits.faults_in_a_row = 1000000").unwrap();
    let mut served = Served::start(&[
        guest.to_str().unwrap(),
        "--clock",
        "manual",
        "--config",
        config.to_str().unwrap(),
    ]);
    served.send(json!({"op": "join", "player": "a"}));
    let mut after = |faults: u32| {
        for _ in 0..faults {
            served
                .send(json!({"op": "death", "player": "a", "position": [0, 0, 0]}))
                .one("mod-fault");
            served.write(r#"{"op": "spawn", "player": "a"}"#);
            served.write(r#"{"op": "confirm", "player": "a"}"#);
            served.output();
            served.output();
        }
        let count = |what: &str| {
            std::fs::read_dir(format!("/proc/{}/{what}", served.child.id())).unwrap().count()
        };
        let pages = std::fs::read_to_string(format!("/proc/{}/statm", served.child.id())).unwrap();
        (
            count("task"),
            count("fd"),
            pages.split(' ').nth(1).unwrap().parse::<u64>().unwrap() * 4096,
        )
    };
    let (warm, late) = (after(1000), after(19_000));
    assert_eq!((late.0, late.1), (warm.0, warm.1));
    assert!(late.2 < warm.2 + (2 << 20), "{warm:?} grew to {late:?}");
}
