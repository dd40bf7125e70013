//! `bardo fuzz`: matches that no bot would play, and a small scenario for each bug that they find.

use std::{
    fs,
    num::NonZeroUsize,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use bardo_lab::fuzz::{Corpus, Finding, Kind, News, Options, Progress, Report, Warning};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use crate::{
    checks::CheckOptions,
    coverage, fuzz_target,
    junit::{self, Case},
    options::WorldOptions,
    terminal::{count, grouped, quoted, safe, say, say_json, warn},
    verdict::Verdict,
};

const DEFAULT_SECONDS: f64 = 30.0;
/// A longer scenario is only in its file.
const SHOWN_COMMANDS: usize = 30;

#[derive(clap::Args)]
#[command(mut_arg("db", |arg| arg.hide(true)), mut_arg("record", |arg| arg.hide(true)))]
#[command(mut_arg("seed", |arg| arg.help("Picks the matches [default: 0]")))]
pub struct Args {
    /// The gamemode. In a folder, its scenarios and source code are used too
    #[arg(value_name = "MOD", default_value = ".")]
    gamemode: PathBuf,
    /// Stop after this long [default: 30, without --runs]
    #[arg(long, value_name = "N", value_parser = seconds)]
    seconds: Option<f64>,
    /// Stop after this many matches. With the same --seed, the result is the same
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    runs: Option<u64>,
    /// Stop at this many findings
    #[arg(long, value_name = "N", default_value = "10", value_parser = at_least_one)]
    max_findings: NonZeroUsize,
    /// Where findings go [default: build/fuzz, in the gamemode's folder or else this one]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Start from this corpus and keep it up [default: corpus.json under --out, but none with --runs]
    #[arg(long, value_name = "FILE")]
    corpus: Option<PathBuf>,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE", value_parser = junit::report_path)]
    junit: Option<PathBuf>,
    /// Also write the lines that were reached as an LCOV file, for a script
    #[arg(long, value_name = "FILE", value_parser = coverage::lcov_path)]
    lcov: Option<PathBuf>,
    /// How many matches to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    jobs: Option<NonZeroUsize>,
    /// Play at random, learning nothing from the gamemode as it runs
    #[arg(long)]
    no_feedback: bool,
    /// Follow none of a script's branches and count no lines, which spares a second build
    #[arg(long, conflicts_with = "lcov")]
    no_probes: bool,
    #[command(flatten)]
    checks: CheckOptions,
    #[command(flatten)]
    world: WorldOptions,
}

fn at_least_one(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().or(Err("use a whole number, 1 or more"))
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    let in_range = |seconds: &f64| *seconds > 0.0 && *seconds <= 1e8;
    text.parse().ok().filter(in_range).ok_or("use a number above 0, such as 60")
}

impl Args {
    fn options(&self) -> Options {
        let mut options = Options::default();
        let seconds = self.seconds.or(self.runs.is_none().then_some(DEFAULT_SECONDS));
        (options.runs, options.duration) = (self.runs, seconds.map(Duration::from_secs_f64));
        options.seed = self.world.seed.unwrap_or(0);
        options.max_findings = self.max_findings.get();
        options.threads = self.jobs.unwrap_or(options.threads);
        options.feedback = !self.no_feedback;
        options.probes = !self.no_probes && (options.feedback || self.lcov.is_some());
        options
    }

    fn out(&self) -> PathBuf {
        let folder = if self.gamemode.is_dir() { &self.gamemode } else { Path::new("") };
        self.out.clone().unwrap_or_else(|| folder.join("build").join("fuzz"))
    }

    /// A run that is counted must not depend on what an earlier one left.
    fn corpus(&self) -> Option<PathBuf> {
        let is_kept = self.runs.is_none() && !self.no_feedback;
        self.corpus.clone().or_else(|| is_kept.then(|| self.out().join("corpus.json")))
    }

    fn how_to_repeat(&self, scenario: &Path) -> String {
        let mut words =
            format!("bardo run {} --scenario {}", quoted(&self.gamemode), quoted(scenario));
        // The config is for the other mods that it loads.
        for (flag, file) in [("config", &self.world.config), ("checks", &self.checks.checks)] {
            words.extend(file.iter().map(|file| format!(" --{flag} {}", quoted(file))));
        }
        words
    }
}

pub fn run(args: &Args, json: bool) -> Result<Verdict> {
    ensure!(args.world.db.is_none(), "each match runs in a new world; leave out --db");
    ensure!(args.world.record.is_none(), "each finding is saved as a scenario; leave out --record");
    let (mut target, plan) = fuzz_target::gather(&args.gamemode, &args.world, &args.checks)?;
    let gamemode = plan.gamemodes.last().context("no gamemode was loaded")?;
    let (options, out, corpus_file) = (args.options(), args.out(), args.corpus());
    match options.probes.then(|| coverage::probed(&plan.loader, gamemode, &args.gamemode)) {
        Some(Ok(Some(probed))) => target.explore_with(probed),
        Some(Err(error)) if args.lcov.is_some() => return Err(error),
        Some(Err(error)) => warn(format!("{error:#}; going on without them")),
        _ => {}
    }
    let corpus = corpus_file.as_deref().map(Corpus::read).transpose()?.unwrap_or_default();
    fs::create_dir_all(&out).with_context(|| format!("cannot create {}", out.display()))?;

    let spinner = ProgressBar::new_spinner()
        .with_style(ProgressStyle::with_template("{spinner} {elapsed} {msg}")?);
    spinner.enable_steady_tick(Duration::from_millis(120));
    let (started, mut cases) = (Instant::now(), Vec::new());
    let report = target.fuzz(&options, &corpus, |news| match news {
        News::Progress(progress) => spinner.set_message(describe(progress)),
        News::Finding(finding) => {
            cases.push(spinner.suspend(|| publish(args, finding, started.elapsed(), json)));
        }
        News::Note(note) => spinner.suspend(|| eprintln!("note: {}", safe(note))),
        _ => {}
    });
    spinner.finish_and_clear();
    let (report, mut cases) = (report?, cases.into_iter().collect::<Result<Vec<_>>>()?);
    let Report { progress, findings, warnings, corpus, reach, .. } = report;
    if let Some(path) = corpus_file.filter(|_| options.feedback) {
        corpus.write(&path)?;
    }
    coverage::report(reach, &args.gamemode, args.lcov.as_deref(), json)?;
    // The verdict must not depend on whether anyone is still reading.
    let _ = sum_up(&progress, &warnings, &options, started.elapsed(), json);
    if let Some(path) = &args.junit {
        if cases.is_empty() {
            cases.push(Case { name: "fuzz".into(), failure: None });
        }
        junit::write(path, gamemode.name(), &cases)?;
    }
    if let Some(broken) = findings.iter().find(|finding| finding.kind == Kind::BrokenChecks) {
        bail!("the checks are broken: {}", broken.message);
    }
    Ok(Verdict::of(progress.findings == 0))
}

/// Saves and shows a finding at once, so that an interrupted campaign loses none.
fn publish(args: &Args, finding: &Finding, elapsed: Duration, json: bool) -> Result<Case> {
    let path = args.out().join(format!("{}.jsonl", finding.id));
    let repeat = args.how_to_repeat(&path);
    let scenario = finding.scenario(&format!("Repeat it with: {repeat}"));
    fs::write(&path, &scenario).with_context(|| format!("cannot write {}", path.display()))?;
    let is_broken = finding.kind == Kind::BrokenChecks;
    let _ = if json {
        let mut fields = json!(finding);
        fields["file"] = path.display().to_string().into();
        fields["repeat"] = repeat.into();
        fields["seconds"] = elapsed.as_secs_f64().into();
        say_json(&json!({ (if is_broken { "broken_checks" } else { "finding" }): fields }))
    } else {
        let heading = match &finding.accepted {
            _ if is_broken => "BROKEN CHECKS, not a bug of the gamemode".into(),
            Some(_) => format!("ACCEPTED {}", finding.kind),
            None => format!("FOUND {}", finding.kind),
        };
        let mut lines = vec![format!("{heading}: {}", finding.message)];
        lines.extend(finding.accepted.iter().map(|reason| format!("because: {reason}")));
        lines.extend(finding.backtrace.lines().map(|frame| format!("  {}", frame.trim())));
        lines.push(format!(
            "in run {}, shrunk to {}:",
            grouped(finding.run),
            count(finding.commands.len(), "command")
        ));
        lines.extend(finding.commands.iter().take(SHOWN_COMMANDS).map(|line| format!("  {line}")));
        lines.extend((finding.commands.len() > SHOWN_COMMANDS).then(|| "  …".into()));
        lines.push(format!("repeat it with: {repeat}"));
        say(lines.join("\n")).and_then(|()| say(""))
    };
    Ok(Case {
        name: finding.id.clone(),
        failure: finding.accepted.is_none().then(|| format!("{}\n\n{scenario}", finding.message)),
    })
}

fn describe(progress: &Progress) -> String {
    let accepted = (progress.accepted > 0).then(|| format!(", {} accepted", progress.accepted));
    format!(
        "{}, {}, {} kept, {}{}",
        count(progress.runs, "run"),
        count(progress.commands, "command"),
        count(progress.corpus, "case"),
        count(progress.findings, "finding"),
        accepted.unwrap_or_default(),
    )
}

fn sum_up(
    progress: &Progress,
    warnings: &[Warning],
    options: &Options,
    elapsed: Duration,
    json: bool,
) -> std::io::Result<()> {
    for warning @ Warning { name, resource, peak, limit, .. } in warnings {
        match json {
            true => say_json(&json!({ "warning": warning })),
            false => say(format!(
                "warning: `{name}` came close to its {resource} limit: {} of {}",
                grouped(*peak),
                grouped(*limit)
            )),
        }?;
    }
    if !json {
        let seconds = elapsed.as_secs_f64();
        return say(format!(
            "{}, in {seconds:.1} s with seed {}",
            describe(progress),
            options.seed
        ));
    }
    let mut summary = json!(progress);
    summary["seed"] = options.seed.into();
    summary["seconds"] = elapsed.as_secs_f64().into();
    say_json(&json!({ "summary": summary }))
}
