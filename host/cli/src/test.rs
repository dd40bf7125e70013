//! `bardo test`: a gamemode's scenarios, each in a world of its own.

use std::{
    path::{Path, PathBuf},
    slice,
};

use anyhow::{Context, Result, ensure};
use bardo_lab::{checks::Checks, coverage::Reach};
use bardo_runner::mods::Role;
use serde_json::json;
use walkdir::{DirEntry, WalkDir};

use crate::{
    checks::CheckOptions,
    coverage,
    junit::{self, Case},
    options::{Plan, WorldOptions},
    terminal::{say, say_json, warn},
    verdict::Verdict,
};

#[derive(clap::Args)]
#[command(mut_arg("db", |arg| arg.hide(true)))]
pub struct Args {
    /// The gamemode's folder. Its scenarios are the .jsonl files under tests/
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE", value_parser = junit::report_path)]
    junit: Option<PathBuf>,
    /// Say what the scenarios never reach, and write a script's lines as an LCOV file
    #[arg(long, value_name = "FILE", value_parser = coverage::lcov_path)]
    lcov: Option<PathBuf>,
    #[command(flatten)]
    checks: CheckOptions,
    #[command(flatten)]
    world: WorldOptions,
}

/// The scenario files of the gamemode in `folder`, in order.
pub fn scenarios_of(folder: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(folder.join("tests")).sort_by_file_name().into_iter().flatten();
    let files = entries.filter(|entry| !entry.file_type().is_dir()).map(DirEntry::into_path);
    files
        .filter(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("jsonl")))
        .collect()
}

pub fn run(args: &Args, json: bool) -> Result<Verdict> {
    ensure!(args.world.db.is_none(), "each scenario runs in a new world; leave out --db");
    ensure!(
        !args.folder.is_file(),
        "{} is a file; name a gamemode's folder, or use `bardo run MOD --scenario FILE`",
        args.folder.display()
    );
    let plan = args.world.plan(slice::from_ref(&args.folder), Role::Author)?;
    let paths = scenarios_of(&args.folder);
    ensure!(
        !paths.is_empty(),
        "{} has no scenarios; add a .jsonl file there",
        args.folder.join("tests").display()
    );

    let gamemode = plan.gamemodes.last().context("no gamemode was loaded")?;
    let checks = args.checks.load(&plan, slice::from_ref(&args.folder))?;
    let probed = args.lcov.as_ref().map(|_| coverage::probed(&plan.loader, gamemode, &args.folder));
    let sources = || coverage::sources_of(&args.folder);
    let mut reach = probed.transpose()?.map(|probed| Reach::new(gamemode, &sources(), probed));

    let (mut cases, mut unusable) = (Vec::new(), 0);
    for path in &paths {
        let name = path.strip_prefix(&args.folder).unwrap_or(path).display().to_string();
        let failure =
            try_scenario(args, &plan, &checks, reach.as_mut(), path).unwrap_or_else(|error| {
                unusable += 1;
                Some(format!("{error:#}"))
            });
        // The verdict must not depend on whether anyone is still reading.
        let _ = match &failure {
            _ if json => {
                say_json(&json!({ "scenario": name, "ok": failure.is_none(), "failure": failure }))
            }
            None => say(format!("ok      {name}")),
            Some(failure) => say(format!("FAILED  {name}\n{failure}")),
        };
        cases.push(Case { name, failure });
    }
    let failed = cases.iter().filter(|case| case.failure.is_some()).count();
    let passed = cases.len() - failed;
    if let Some(path) = &args.junit {
        junit::write(path, gamemode.name(), &cases)?;
    }
    if let Some(reach) = reach {
        coverage::report(reach, &args.folder, args.lcov.as_deref(), json)?;
    }
    let _ = match json {
        true => say_json(&json!({ "summary": { "passed": passed, "failed": failed } })),
        false => say(format!("{passed} passed, {failed} failed")),
    };
    ensure!(unusable == 0, "{unusable} of the scenarios could not be run");
    Ok(Verdict::of(failed == 0))
}

fn try_scenario(
    args: &Args,
    plan: &Plan,
    checks: &[Checks],
    reach: Option<&mut Reach>,
    path: &Path,
) -> Result<Option<String>> {
    let scenario = plan.read_scenario(path, slice::from_ref(&args.folder))?;
    scenario.warnings().iter().for_each(warn);
    let mut setup = plan.setup_for(&scenario)?;
    setup.checks = checks.into();
    let outcome = scenario.run(setup.clone(), |_| {})?;
    // Probes burn fuel, so the verdict is the original's alone.
    if let Some(Err(error)) = reach.map(|reach| reach.play(&scenario, &setup)) {
        warn(format!("{} adds nothing to the coverage: {error}", path.display()));
    }
    Ok(outcome.failure.map(|failure| failure.to_string()))
}
