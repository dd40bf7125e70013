//! What starting a mod costs, and what its loading warns of.

use std::fs;

use bardo_tests::{Game, Run, bardo, guests::*};
use serde_json::json;

fn module(extra: &str, version: &str) -> String {
    format!(
        r#"(module (memory (export "memory") 20) {extra}
          (func (export "cabi_realloc") (param i32 i32 i32 i32) (result i32) (i32.const 1024))
          (func (export "bardo:gamemode/death-events@{version}#player-death") (param {DEATH_PARAMS})))"#
    )
}

/// Where the system can map a module's data instead, that would cost nothing, and only there.
#[test]
fn a_modules_data_costs_a_unit_a_byte_on_every_system_and_is_granted() {
    let start_fuel = |bytes: usize| {
        let data = format!(r#"(data (i32.const 4096) "{}")"#, "x".repeat(bytes));
        let world = "include bardo:gamemode/minimal@1.0.0;";
        let guest = component(&[&contract()], world, &module(&data, "1.0.0"));
        let config = json!({"mod_limits": {"fuel": 10_000, "timeout_ms": 600_000}});
        Game::new(config, &[compile("m", &guest).unwrap()]).mod_info(0).fuel_total
    };
    assert_eq!(start_fuel(1_001_000) - start_fuel(1000), 1_000_000);
}

#[test]
fn an_export_that_is_never_called_is_named() {
    let wit = contract().replace("gamemode@1.0.0", "gamemode@1.1.0")
        + "interface vehicle-events { crashed: func(); }";
    let wit = wit.replace("player-death: func", "player-hurt: func(); player-death: func");
    let world = "include bardo:gamemode/minimal@1.1.0; export bardo:gamemode/vehicle-events@1.1.0;
        export tick: func();";
    let names = [
        "bardo:gamemode/death-events@1.1.0#player-hurt",
        "bardo:gamemode/vehicle-events@1.1.0#crashed",
        "tick",
    ];
    let functions = names.map(|name| format!(r#"(func (export "{name}"))"#)).concat();
    let guest = component(&[&wit], world, &module(&functions, "1.1.0"));

    let gamemode = compile("m", &guest).unwrap();
    assert_eq!(gamemode.warnings().len(), names.len(), "{:?}", gamemode.warnings());
    assert!(lua("m", FOUR_LINES).warnings().is_empty());

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("m.wasm"), guest).unwrap();
    fs::write(folder.path().join("s.jsonl"), r#"{"op": "join", "player": "ann"}"#).unwrap();
    for command in [
        "serve m.wasm --stdio",
        "run m.wasm --scenario s.jsonl",
        "check m.wasm",
        "check m.wasm --json",
    ] {
        let ran = Run::of(bardo().args(command.split(' ')).current_dir(&folder)).expect(0, &[]);
        let said = if command.starts_with("check") { ran.stdout } else { ran.stderr };
        for name in names {
            assert!(
                said.contains(&format!("`{name}`, which this host never calls")),
                "{command}: {said}"
            );
        }
    }
}
