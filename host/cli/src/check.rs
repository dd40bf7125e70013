//! `bardo check`: what a gamemode is, and whether this host would load it.

use std::{path::PathBuf, slice};

use anyhow::{Result, ensure};
use bardo::{Error, Event, EventKind, Gamemode, Level, Manifest, Step};
use bardo_runner::mods::Role;
use serde::Serialize;

use crate::{
    options::WorldOptions,
    terminal::{safe, say, say_json},
    verdict::Verdict,
};

#[derive(clap::Args)]
#[command(mut_arg("db", |arg| arg.hide(true)), mut_arg("record", |arg| arg.hide(true)))]
pub struct Args {
    /// The gamemode
    #[arg(value_name = "MOD")]
    path: PathBuf,
    #[command(flatten)]
    world: WorldOptions,
}

#[derive(Default, Serialize)]
struct Report {
    ok: bool,
    /// Why it would not load.
    error: Option<String>,
    name: Option<String>,
    sha256: Option<String>,
    manifest: Option<Manifest>,
    /// The scripts that it can read.
    scripts: Vec<String>,
    exports: Vec<String>,
    imports: Vec<String>,
    /// Exports that are never called, and what it logged as it started at `warn` or above.
    warnings: Vec<String>,
}

pub fn run(args: &Args, json: bool) -> Result<Verdict> {
    ensure!(
        args.path.exists(),
        "{}: there is no such file or folder; name a gamemode's folder, a .lua or a .wasm file",
        args.path.display()
    );
    ensure!(args.world.record.is_none(), "a check plays nothing; leave out --record");
    let mut report = Report::default();
    match args.world.plan(slice::from_ref(&args.path), Role::Host) {
        Ok(plan) => {
            // It is started in a world that is thrown away: a check never touches a database.
            let mut setup = plan.setup();
            setup.database = None;
            let checked = setup.gamemodes.len() - 1;
            report = describe(&setup.gamemodes[checked]);
            let mut manifests = setup.gamemodes.iter().filter_map(Gamemode::manifest);
            // Alone, unless the config's other mods bear on whether it loads.
            if manifests.all(|it| it.requires.is_empty() && it.conflicts.is_empty()) {
                setup.gamemodes.drain(..checked);
            }
            match setup.builder().open() {
                Ok(world) => {
                    report.warnings.extend(warnings(world.close(), report.name.as_deref()))
                }
                Err(error) => report.error = Some(error.to_string()),
            }
        }
        Err(error) if matches!(error.downcast_ref(), Some(Error::Gamemode { .. })) => {
            report.error = Some(error.to_string());
        }
        Err(error) => return Err(error),
    }
    report.ok = report.error.is_none();
    // The verdict must not depend on whether anyone is still reading.
    let _ = if json { say_json(&report) } else { print(&report) };
    Ok(Verdict::of(report.ok))
}

fn describe(gamemode: &Gamemode) -> Report {
    Report {
        name: Some(gamemode.name().into()),
        sha256: Some(gamemode.sha256().into()),
        manifest: gamemode.manifest().cloned(),
        scripts: gamemode.package().scripts().map(|(path, _)| path.into()).collect(),
        exports: gamemode.exports().into(),
        imports: gamemode.imports().into(),
        warnings: gamemode.warnings().into(),
        ..Report::default()
    }
}

fn warnings(steps: Vec<Step>, name: Option<&str>) -> Vec<String> {
    let warning = |event: Event| match event.kind {
        EventKind::Log { r#mod, level, message, .. }
            if level >= Level::Warn && (r#mod.is_none() || r#mod.as_deref() == name) =>
        {
            Some(message)
        }
        _ => None,
    };
    steps.into_iter().flat_map(|step| step.events).filter_map(warning).collect()
}

fn print(report: &Report) -> std::io::Result<()> {
    let list = |label: &str, items: Vec<String>| {
        let labels = [label].into_iter().chain(std::iter::repeat(""));
        labels.zip(items).try_for_each(|(label, item)| say(format!("{label:13}{}", safe(&item))))
    };
    list("name", report.name.iter().cloned().collect())?;
    if let Some(manifest) = &report.manifest {
        list("version", manifest.version.iter().cloned().collect())?;
        list("description", manifest.description.iter().cloned().collect())?;
        list("author", manifest.author.iter().cloned().collect())?;
        list("license", manifest.license.iter().cloned().collect())?;
        list("language", vec![manifest.language.to_string()])?;
        list("api", vec![manifest.api.to_string()])?;
        list("needs", manifest.permissions.iter().map(ToString::to_string).collect())?;
        list("game must do", manifest.abilities().iter().map(ToString::to_string).collect())?;
        list("requires", manifest.requires.clone())?;
        list("conflicts", manifest.conflicts.clone())?;
        list("subscribes", manifest.subscribes.clone())?;
        list(
            "emits",
            match &manifest.emits {
                None => vec!["any name".into()],
                Some(names) if names.is_empty() => vec!["nothing".into()],
                Some(names) => names.clone(),
            },
        )?;
        list("storage", manifest.storage_version.iter().map(|n| format!("version {n}")).collect())?;
        let settings = manifest.settings.iter().map(|(name, value)| {
            let allowed = manifest.allowed_values(name).map(|words| format!(" ({words})"));
            format!("{name} = {value}{}", allowed.unwrap_or_default())
        });
        list("settings", settings.collect())?;
        list("game events", manifest.events.iter().map(|event| event.name.clone()).collect())?;
    }
    list("sha256", report.sha256.iter().cloned().collect())?;
    list("scripts", report.scripts.clone())?;
    list("exports", report.exports.clone())?;
    let (wasi, mut imports): (Vec<_>, Vec<_>) =
        report.imports.iter().cloned().partition(|name| name.starts_with("wasi:"));
    if !wasi.is_empty() {
        imports
            .push(format!("{} of WASI, with no access to files, network or real time", wasi.len()));
    }
    list("imports", imports)?;
    list("warnings", report.warnings.clone())?;
    match &report.error {
        None => say("This host would load it."),
        Some(error) => say(format!("This host would refuse it: {error}")),
    }
}
