//! `bardo run`: a match played by bots or by a scenario.

use std::{
    io,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::Result;
use bardo::{Step, config::Inventories};
use bardo_lab::{
    Host,
    bots::{Bots, TICK_MS},
    checks::Breach,
    game::{Census, Count},
};
use bardo_runner::mods::Role;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde_json::json;

use crate::{
    checks::CheckOptions,
    feed::Feed,
    options::WorldOptions,
    summary::Summary,
    terminal::{say, say_json, time, warn},
    verdict::Verdict,
};

/// A shorter match shows no progress bar.
const LONG: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Args {
    /// The mods, in load order
    #[arg(value_name = "MOD")]
    mods: Vec<PathBuf>,
    /// How many bots play
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    players: u32,
    /// How long they play, in world time
    #[arg(long, value_name = "N", default_value_t = 2.0, value_parser = minutes)]
    minutes: f64,
    /// Play this file's commands instead of bots
    #[arg(long, value_name = "FILE", conflicts_with_all = ["players", "minutes"])]
    scenario: Option<PathBuf>,
    /// Print the summary alone
    #[arg(long)]
    quiet: bool,
    /// Exit with 1 if a mod faults or a check fails
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    checks: CheckOptions,
    #[command(flatten)]
    world: WorldOptions,
}

fn minutes(text: &str) -> Result<f64, &'static str> {
    let in_range = |minutes: &f64| (0.0..=1e6).contains(minutes);
    text.parse().ok().filter(in_range).ok_or("use a number from 0 to 1000000, such as 0.5")
}

/// Shows steps as they come, and counts them.
struct Audience {
    json: bool,
    quiet: bool,
    strict: bool,
    /// With `--json`, a scenario's replies are shown; a bot's would drown the events.
    replies: bool,
    last_seq: u64,
    feed: Feed,
    summary: Summary,
    progress: ProgressBar,
}

impl Audience {
    fn watch(&mut self, step: &Step) -> io::Result<()> {
        // `hello` repeats events, which are no news.
        let seen = self.last_seq;
        self.last_seq = step.events.last().map_or(seen, |event| event.seq.max(seen));
        self.summary.add(step.events.iter().filter(|event| event.seq > seen), step.reply.as_ref());
        if self.quiet {
            return Ok(());
        }
        for event in &step.events {
            if self.json {
                self.progress.suspend(|| say_json(event))?;
            } else if event.seq > seen
                && let Some(line) = self.feed.line(event)
            {
                self.progress.suspend(|| say(line))?;
            }
        }
        step.reply.iter().filter(|_| self.json && self.replies).try_for_each(say_json)
    }

    /// Shows the checks that have just failed, even to a quiet audience.
    fn judge(&mut self, host: &Host) -> Result<()> {
        for breach in host.breaches().into_iter().map(Breach::blame) {
            let breach = breach?;
            self.summary.failed_checks += 1;
            self.progress.suspend(|| match self.json {
                true => say_json(&json!({ "failed_check": breach })),
                false => say(format!("{}  CHECK FAILED {breach}", time(breach.at))),
            })?;
        }
        Ok(())
    }

    /// Returns whether every item is accounted for and, under `--strict`, nothing else went wrong.
    fn sum_up(self, host: &Host) -> io::Result<bool> {
        self.progress.finish_and_clear();
        let summary = self.summary.close(host);
        if self.json { say_json(&json!({ "summary": summary })) } else { summary.print() }?;
        let is_clean = !self.strict || summary.faults + summary.failed_checks == 0;
        Ok(is_clean && summary.balanced && summary.items.as_ref().is_none_or(Count::is_right))
    }
}

pub fn run(args: &Args, json: bool) -> Result<Verdict> {
    let audience = Audience {
        json,
        quiet: args.quiet,
        strict: args.strict,
        replies: args.scenario.is_some(),
        last_seq: 0,
        feed: Feed::default(),
        summary: Summary::default(),
        progress: ProgressBar::hidden(),
    };
    match &args.scenario {
        Some(path) => play_scenario(args, path, audience),
        None => play_bots(args, audience),
    }
}

fn play_scenario(args: &Args, path: &Path, mut audience: Audience) -> Result<Verdict> {
    let plan = args.world.plan(&args.mods, Role::Author)?;
    let scenario = plan.read_scenario(path, &args.mods)?;
    scenario.warnings().iter().for_each(warn);
    let mut setup = plan.setup_for(&scenario)?;
    setup.checks = args.checks.load(&plan, &args.mods)?;
    // The verdict must not depend on whether anyone is still reading.
    let outcome = scenario.run(setup, |step| drop(audience.watch(step)))?;
    let json = audience.json;
    let balanced = audience.sum_up(&outcome.host).unwrap_or(true);
    let _ = match &outcome.failure {
        Some(failure) if json => say_json(&json!({ "failure": failure })),
        Some(failure) => say("").and_then(|()| say(format!("FAILED {failure}"))),
        None => Ok(()),
    };
    Ok(Verdict::of(balanced && outcome.failure.is_none()))
}

fn play_bots(args: &Args, mut audience: Audience) -> Result<Verdict> {
    let plan = args.world.or_suggested_config(&args.mods).plan(&args.mods, Role::Author)?;
    let mut setup = plan.setup();
    setup.checks = args.checks.load(&plan, &args.mods)?;
    let mut bots = Bots::new(args.players as usize, &setup.config, &setup.gamemodes);
    let mut host = Host::open(setup)?;
    let (first_ms, length_ms) = (host.world().now(), (args.minutes * 60_000.0) as u64);
    let mut census = None;
    if host.world().config().inventories == Inventories::Game {
        // What the mods gave at their start is held already, and the bots will ask for it.
        audience.watch(&host.drain())?;
        census = Some(Census::of(host.world()));
    }
    let started = Instant::now();
    audience.progress.set_length(length_ms);
    audience.progress.set_style(ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left")?);
    for played_ms in (0..=length_ms).step_by(TICK_MS as usize) {
        for mut command in bots.commands(first_ms + played_ms) {
            command.at = Some(first_ms + played_ms);
            let step = host.execute(command);
            bots.observe(&step);
            census.iter_mut().for_each(|census| census.watch(&step));
            audience.watch(&step)?;
            audience.judge(&host)?;
        }
        if audience.progress.is_hidden() && started.elapsed() > LONG {
            audience.progress.set_draw_target(ProgressDrawTarget::stderr());
        }
        audience.progress.set_position(played_ms);
    }
    if let Some(mut census) = census {
        for command in bots.last_save() {
            let step = host.execute(command);
            census.watch(&step);
            audience.watch(&step)?;
        }
        audience.summary.items = Some(census.count(bots.inventories(), host.world()));
    }
    audience.judge(&host)?;
    Ok(Verdict::of(audience.sum_up(&host)?))
}
