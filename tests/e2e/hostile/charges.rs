//! Work that is dear in time is dear in fuel, and extra fuel cannot be minted.

use bardo_tests::{Game, guests::lua};
use serde_json::{Value, json};

use super::{Guest, patient};

const FUEL: u64 = 20_000_000;

/// The fuel that a command makes the mod burn, a fresh instance's start included.
fn burned(game: &mut Game, command: Value) -> u64 {
    let before = game.mod_info(0).fuel_total;
    game.ok(command);
    game.mod_info(0).fuel_total - before
}

#[test]
fn instructions_and_calls_that_leave_compiled_code_cost_what_they_take() {
    let extra = "(tag $tag) (table $table 100 funcref) (func $nothing) (elem $elem func $nothing)";
    for (operation, least) in [
        ("(block $out (try_table (catch_all $out) (throw $tag)))", 255),
        ("(block $out (try_table (catch_all $out)
            (throw_ref (block $in (result exnref) (try_table (catch_all_ref $in) (throw $tag)) unreachable))))", 510),
        ("(drop (memory.grow (i32.const 0)))", 255),
        ("(drop (table.grow $table (ref.null func) (i32.const 0)))", 255),
        ("(drop (ref.func $nothing))", 40),
        ("(elem.drop $elem)", 40),
        ("(table.copy $table $table (i32.const 0) (i32.const 1) (i32.const 99))", 1500),
        ("(call $write (call $stdout) (i32.const 4096) (i32.const 1000) (i32.const 0))", 100_000),
    ] {
        let handler = format!(
            "(local $n i32) (memory.fill (i32.const 4096) (i32.const 10) (i32.const 1000))
             (loop $again {operation}
               (br_if $again (i32.lt_u (local.tee $n (i32.add (local.get $n) (i32.const 1))) (i32.const 100))))"
        );
        let guest = Guest { extra, ..Guest::that(handler.leak()) };
        let mut game = Game::new(patient(), &[guest.compile()]);
        game.join("a");
        let fuel = burned(&mut game, json!({"op": "death", "player": "a", "position": [0, 0, 0]}));
        assert!(fuel >= 100 * least && game.mod_info(0).faults == 0, "{operation}: {fuel}");
    }
}

#[test]
fn the_host_charges_for_json_by_its_values_and_not_by_what_is_in_its_text() {
    let script = "function game_event(name, _, data) if name == 'emit' then bardo.emit('e', data) else bardo.json.encode(data) end end";
    let host_fuel = |data: Value| {
        let mut game = Game::new(patient(), &[lua("m", script)]);
        let [emit, encode] = ["emit", "encode"]
            .map(|name| burned(&mut game, json!({"op": "event", "name": name, "data": data})));
        emit - encode
    };
    let (values, text) = (host_fuel(json!(vec![0; 2000])), host_fuel(json!("0,".repeat(2000))));
    assert!(values > text + 150_000, "{values}, {text}");
}

#[test]
fn asking_again_earns_no_more_fuel() {
    let script = r#"function game_event(name)
      if name == "fill" then for key = 1, 2 do assert(bardo.storage.set(key, ("1e+"):rep(21000))) end return end
      while true do bardo.storage.get(1) bardo.storage.get(2) end
    end"#;
    let mut game = Game::new(patient(), &[lua("m", script)]);
    game.ok(json!({"op": "event", "name": "fill"}));
    let fuel = burned(&mut game, json!({"op": "event", "name": "spin"}));
    assert_eq!(game.mod_info(0).faults, 1);
    assert!((8 * FUEL..10 * FUEL).contains(&fuel), "{fuel}");
}

#[test]
fn the_grant_for_input_has_a_cap_and_ends_with_its_call() {
    let config = json!({"mod_limits": {"fuel": 1_000_000, "timeout_ms": 60_000}});
    let script = "function game_event(name) while name == 'spin' do end end";
    let mut game = Game::new(config, &[lua("m", script)]);
    let data = json!(vec![1e-9; 12_000]);
    game.ok(json!({"op": "event", "name": "rest", "data": data}));
    assert!(burned(&mut game, json!({"op": "event", "name": "spin"})) < 6_000_000);
    let fuel = burned(&mut game, json!({"op": "event", "name": "spin", "data": data}));
    assert!((201_000_000..206_000_000).contains(&fuel), "{fuel}");
}

#[test]
fn saved_fuel_is_bounded_by_the_heap_and_by_what_calls_left_unused() {
    let spin_after = |rests: u32, grow: &'static str| {
        // A death at the origin rests, and one anywhere else spins.
        let handler =
            format!("{grow} (loop $again (br_if $again (f64.ne (local.get 9) (f64.const 0))))");
        let mut game = Game::new(patient(), &[Guest::that(handler.leak()).compile()]);
        for n in 0..rests {
            game.join(&n.to_string());
            game.kill(&n.to_string());
        }
        game.join("last");
        burned(&mut game, json!({"op": "death", "player": "last", "position": [1, 0, 0]}));
        assert_eq!(game.mod_info(0).faults, 1);
        game.mod_info(0).fuel.peak
    };
    let grow =
        "(if (i32.eq (memory.size) (i32.const 1)) (then (drop (memory.grow (i32.const 160)))))";
    assert_eq!(spin_after(20, ""), FUEL);
    assert!((FUEL..=2 * FUEL).contains(&spin_after(1, grow)));
    assert_eq!(spin_after(20, grow), FUEL + 8 * (10 << 20));
}
