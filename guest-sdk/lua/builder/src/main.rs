//! Rebuilds the Lua engine. With `--check` it only compares the result with the committed one.
//!
//! Needs cargo and Python's pip, which fetches the pinned zig. With `--include-flags` it builds
//! nothing, and prints what a linter or an editor needs to find the engine's headers.

mod powers;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use wit_bindgen_core::{Files, wit_parser::Resolve};

const ZIG: &str = "ziglang==0.16.0";
const LUA_FOLDER: &str = "lua-5.4.9";
const ENGINE: &str = "host/bardo/engines/lua.wasm";

const TARGET: &str = "-target wasm32-wasi -O2 -g0";
/// Lua's errors are `longjmp`s, which need wasm exceptions in their new form.
const ENGINE_FLAGS: &str = "-mllvm -wasm-enable-sjlj -mllvm -wasm-use-legacy-eh=false \
    -mexception-handling -D_WASI_EMULATED_SIGNAL -Wall -Wextra";

fn main() -> Result<()> {
    env::set_current_dir(Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../../.."))?;
    let has_flag = |flag: &str| env::args().any(|argument| argument == flag);
    let scratch = Path::new("guest-sdk/lua/builder/target/engine");
    fs::create_dir_all(scratch)?;

    generate_bindings(scratch)?;
    fs::write(scratch.join("powers_of_ten.h"), powers::header()?)?;
    if has_flag("--include-flags") {
        println!("-isystem {} -isystem {}", lua_sources()?.display(), scratch.display());
        return Ok(());
    }
    let module = compile(scratch)?;
    let component =
        wit_component::ComponentEncoder::default().validate(true).module(&module)?.encode()?;
    if fs::read(ENGINE).is_ok_and(|committed| committed == component) {
        return Ok(());
    }
    ensure!(!has_flag("--check"), "{ENGINE} is stale; run tools/generate/run");
    fs::write(ENGINE, &component)?;
    println!("{ENGINE}");
    Ok(())
}

fn generate_bindings(scratch: &Path) -> Result<()> {
    let mut resolve = Resolve::default();
    let (package, _) = resolve.push_dir("wit")?;
    let world = resolve.select_world(&[package], Some("interpreter-v2"))?;
    let mut files = Files::default();
    let rename_world = Some("interpreter".into());
    wit_bindgen_c::Opts { rename_world, ..Default::default() }.build().generate(
        &mut resolve,
        world,
        &mut files,
    )?;
    for (name, bytes) in files.iter() {
        fs::write(scratch.join(name), bytes)?;
    }
    Ok(())
}

fn compile(scratch: &Path) -> Result<Vec<u8>> {
    let zig = install_zig()?;
    let cc = |output: &str| {
        let mut command = Command::new(zig.join("zig"));
        command.arg("cc").args(TARGET.split_whitespace());
        command.arg("-o").arg(scratch.join(output));
        command
    };
    run(cc("longjmp.o")
        .arg("-idirafter")
        .arg(zig.join("lib/libc/wasi/libc-top-half/musl/src"))
        .args(["-mexception-handling", "-c", "guest-sdk/lua/engine/longjmp.c"]))?;
    run(cc("engine.o")
        .args(ENGINE_FLAGS.split_whitespace())
        .arg("-isystem")
        .arg(lua_sources()?)
        .arg("-isystem")
        .arg(scratch)
        .args(["-c", "guest-sdk/lua/engine/unity.c"]))?;
    let objects = ["engine.o", "longjmp.o", "interpreter_component_type.o"];
    run(cc("engine.wasm")
        .args(["-mexec-model=reactor", "-s", "-Wl,-z,stack-size=524288"])
        .args(objects.map(|name| scratch.join(name))))?;
    Ok(fs::read(scratch.join("engine.wasm"))?)
}

fn install_zig() -> Result<PathBuf> {
    let folder = Path::new("target/guests").join(ZIG.replace("==", "-"));
    if !folder.exists() {
        run(Command::new("python3")
            .args(["-m", "pip", "install", "--quiet", ZIG, "--target"])
            .arg(&folder))?;
    }
    Ok(folder.join("ziglang"))
}

fn lua_sources() -> Result<PathBuf> {
    let metadata = run(Command::new(env!("CARGO"))
        .args(["metadata", "--format-version=1", "--locked"])
        .current_dir("guest-sdk/lua/builder"))?;
    let metadata: serde_json::Value = serde_json::from_slice(&metadata)?;
    let manifest = metadata["packages"]
        .as_array()
        .and_then(|packages| packages.iter().find(|package| package["name"] == "lua-src"))
        .and_then(|package| package["manifest_path"].as_str())
        .context("cargo does not list the lua-src crate")?;
    Ok(Path::new(manifest).with_file_name(LUA_FOLDER))
}

fn run(command: &mut Command) -> Result<Vec<u8>> {
    let program = command.get_program().display().to_string();
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot run {program}; install it"))?;
    ensure!(output.status.success(), "{program} failed");
    Ok(output.stdout)
}
