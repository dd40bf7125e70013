//! C and C++: every source file in the folder, through zig's clang.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use wit_bindgen_core::Files;
use wit_parser::Resolve;

use super::compiled::{Compiled, WORLD};
use crate::{
    embedded,
    project::{Project, SDK_ROOT, has_extension},
    tools,
};

const ZIG: &str = "ziglang==0.16.0";
const CPP: &[&str] = &["cc", "cpp", "cxx"];
const FLAGS: &[&str] = &[
    "-target",
    "wasm32-wasi",
    "-mexec-model=reactor",
    "-O2",
    // zig's -O2 would turn `assert` off.
    "-UNDEBUG",
    "-D__assert_fail=bardo_assert_fail",
    "-fno-exceptions",
    "-Wall",
    "-Wl,-z,stack-size=1048576",
];

pub fn compile(project: &Project, scratch: &Path) -> Result<Compiled> {
    let mut sources = project.sources()?;
    sources.retain(|path| has_extension(path, &["c"]) || has_extension(path, CPP));
    ensure!(
        !sources.is_empty(),
        "{} has no .c or .cpp file; add one, or change `language` in gamemode.toml",
        project.dir.display()
    );
    let driver = if sources.iter().any(|path| has_extension(path, CPP)) { "c++" } else { "cc" };

    // Relative paths, since `assert` puts them into the component.
    let sdk = Path::new(SDK_ROOT).join("sdk/c");
    let bindings = Path::new(SDK_ROOT).join("bindings");
    generate_bindings(&project.dir.join(SDK_ROOT).join("wit"), &project.dir.join(&bindings))?;
    let sdk_sources = embedded::files("sdk/c").map(|(name, _)| sdk.join(name));
    let module = scratch.join("module.wasm");

    let program = zig()?;
    let zig_on = |sources: &[PathBuf]| {
        let mut zig = Command::new(&program);
        zig.arg(driver).args(FLAGS).arg("-I").arg(&sdk).arg("-I").arg(&bindings);
        zig.args(sources.iter().map(|path| Path::new(".").join(path))).current_dir(&project.dir);
        zig
    };
    let mut zig = zig_on(&sources);
    zig.args(sdk_sources.filter(|path| has_extension(path, &["c"])));
    zig.args(["gamemode.c", "gamemode_component_type.o"].map(|name| bindings.join(name)));
    zig.arg("-o").arg(&module);
    let mend = "set BARDO_ZIG to a zig 0.16 program, or unset it to have one fetched";
    let output = zig.output().with_context(|| format!("cannot run `zig`: {mend}"))?;
    let messages = String::from_utf8_lossy(&output.stderr);
    eprint!("{messages}");
    // The compiler names a mistyped handler, but not the right ones.
    let about_handlers = ["in type 'const bardo_handlers'", "undefined symbol: bardo_gamemode"];
    ensure!(
        !about_handlers.iter().any(|words| messages.contains(words)),
        "define `const bardo_handlers bardo_gamemode` with any of the fields {}",
        handler_fields().join(", ")
    );
    ensure!(output.status.success(), "the build failed; the message from `zig` is above");
    let module = super::compiled::without_dwarf(&fs::read(module)?)?;
    let component = super::compiled::componentize(&module)?;
    // With -MM, zig supplies its libc's headers only if it is given a single file.
    let mut inputs = BTreeSet::new();
    for source in sources.chunks(1) {
        let rules = tools::output(zig_on(source).args(["-MM", "-w"]), mend)?;
        inputs.extend(super::compiled::prerequisites(&String::from_utf8_lossy(&rules)));
    }
    Ok(Compiled { component, inputs: inputs.into_iter().collect() })
}

/// As bardo.h declares them: `void (*start)(…)`.
fn handler_fields() -> Vec<&'static str> {
    let header = embedded::files("sdk/c").filter(|(name, _)| name == "bardo.h");
    let fields = header.flat_map(|(_, text)| text.split(" (*").skip(1));
    fields.filter_map(|rest| Some(rest.split_once(")(")?.0)).collect()
}

fn zig() -> Result<PathBuf> {
    match env::var_os("BARDO_ZIG") {
        Some(program) => Ok(program.into()),
        None => Ok(tools::pip_package(ZIG)?.join("ziglang/zig")),
    }
}

fn generate_bindings(wit: &Path, folder: &Path) -> Result<()> {
    let mut resolve = Resolve::default();
    let (package, _) = resolve.push_dir(wit)?;
    let world = resolve.select_world(&[package], Some(WORLD))?;
    let mut files = Files::default();
    let rename_world = Some("gamemode".into());
    wit_bindgen_c::Opts { rename_world, ..Default::default() }.build().generate(
        &mut resolve,
        world,
        &mut files,
    )?;
    files.iter().try_for_each(|(name, bytes)| embedded::write_if_changed(&folder.join(name), bytes))
}
