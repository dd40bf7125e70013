//! Real components for tests: Lua scripts, and tiny guests written in WAT.

use std::{path::Path, sync::LazyLock};

use bardo::{Error, Gamemode, Package, Runtime};
use wit_component::{ComponentEncoder, StringEncoding};
use wit_parser::Resolve;

use crate::{Run, process::with_toolchains, profile_dir, repo};

/// How a core module exports `player-death`.
pub const DEATH_EXPORT: &str = "bardo:gamemode/death-events@1.0.0#player-death";
pub const DEATH_PARAMS: &str = "i64 i64 i32 i64 i64 i32 i32 i32 i32 f64 f64 f64 i32 i64";

/// The whole gamemode of the README.
pub const FOUR_LINES: &str = "function player_death(victim, killer, weapon, body_part, death)
  victim:set_respawn{ delay_ms = 10000, x = 1, y = 2, z = 3, heading = 90, interior = 0 }
end";

pub fn runtime() -> &'static Runtime {
    static RUNTIME: LazyLock<(Runtime, Gamemode)> = LazyLock::new(|| {
        let cache = profile_dir().with_file_name("bardo-cache").join("code");
        let runtime = Runtime::builder().cache_dir(cache).build().unwrap();
        // Held, so that the Lua engine is loaded once for all tests.
        let engine = runtime.compile(&Package::from_lua("idle.lua", "")).unwrap();
        (runtime, engine)
    });
    &RUNTIME.0
}

pub fn lua(name: &str, script: &str) -> Gamemode {
    runtime().compile(&Package::from_lua(&format!("{name}.lua"), script)).unwrap()
}

pub fn compile(name: &str, component: &[u8]) -> Result<Gamemode, Error> {
    runtime().compile(&Package::from_component(name, component)?)
}

/// The text of contract 1.0.0, as one file.
pub fn contract() -> String {
    contract_in("tests/released/0.1.0/wit")
}

pub fn contract_in(folder: &str) -> String {
    let paths = repo(folder).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.filter(|path| path.extension().unwrap() == "wit").collect();
    // The file that names the package goes first.
    paths.sort_by_key(|path| (!path.ends_with("gamemode.wit"), path.clone()));
    paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

/// Wraps a core module as a component of a world with this body. `packages` are the WIT texts that
/// the world draws on, each after those that it uses.
pub fn component(packages: &[&str], world: &str, module: &str) -> Vec<u8> {
    let mut resolve = Resolve::new();
    for (index, text) in packages.iter().enumerate() {
        resolve.push_str(format!("{index}.wit"), text).unwrap();
    }
    let text = format!("package test:guest; world guest {{ {world} }}");
    let package = resolve.push_str("guest.wit", &text).unwrap();
    let world = resolve.select_world(&[package], None).unwrap();
    let mut module = wat::parse_str(module).unwrap();
    wit_component::embed_component_metadata(&mut module, &resolve, world, StringEncoding::UTF8)
        .unwrap();
    encode(&module)
}

/// Makes a component of a core module that carries its world.
pub fn encode(module: &[u8]) -> Vec<u8> {
    ComponentEncoder::default().validate(true).module(module).unwrap().encode().unwrap()
}

/// `tests/guests/minimal`, built with whichever wasm target is installed.
pub fn stock_guest() -> Vec<u8> {
    static GUEST: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let is_installed = |target: &&str| {
            let libraries = Run::of(with_toolchains("rustc").args([
                "--print",
                "target-libdir",
                "--target",
                target,
            ]));
            Path::new(libraries.stdout.trim()).is_dir()
        };
        let targets = ["wasm32-wasip2", "wasm32-unknown-unknown"];
        let target =
            targets.into_iter().find(is_installed).expect("run `rustup target add wasm32-wasip2`");
        let built = repo("target/guests");
        let mut cargo = with_toolchains("cargo");
        cargo.args(["build", "--release", "--locked", "--target", target]);
        Run::of(cargo.current_dir(repo("tests/guests/minimal"))).expect(0, &[]);
        let bytes = std::fs::read(built.join(target).join("release/minimal.wasm")).unwrap();
        if target == targets[0] { bytes } else { encode(&bytes) }
    });
    GUEST.clone()
}
