//! `bardo replay`: a recording, run again under the same mods or under new ones.

use std::{io, path::PathBuf};

use anyhow::Result;
use bardo::Stack;
use bardo_lab::recording::{Change, Changes, Difference, Loss, Recording, Replay, Respawn};
use bardo_runner::mods::{Loader, Role};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use crate::{
    terminal::{count, grouped, say, say_json, say_table, time},
    verdict::Verdict,
};

/// The rows of each table, without `--all`.
const SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// A file that --record wrote
    #[arg(value_name = "FILE")]
    recording: PathBuf,
    /// Mods to run in place of the recorded ones, matched by name or else in order
    #[arg(value_name = "MOD")]
    mods: Vec<PathBuf>,
    /// List every changed respawn and loss
    #[arg(long)]
    all: bool,
    /// Give up on compiling a mod after this long [default: $BARDO_COMPILE_SECONDS, or 180]
    #[arg(long, value_name = "N")]
    compile_seconds: Option<u64>,
}

pub fn run(args: &Args, json: bool) -> Result<Verdict> {
    let recording = Recording::open(&args.recording)?;
    let mut loader = Loader::new(args.compile_seconds, Role::Author, bardo_author::tend)?;
    let mods = args.mods.iter().map(|path| loader.load(path, None)).collect::<Result<Vec<_>>>()?;
    let bar = ProgressBar::new(recording.lines() as u64)
        .with_style(ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left")?);
    let replay = recording.replay(loader.runtime(), &mods, |line| bar.set_position(line as u64));
    bar.finish_and_clear();
    let replay = replay?;
    let identical = replay.first_difference.is_none();
    // The verdict must not depend on whether anyone is still reading.
    let _ = if json {
        let mut summary = json!(replay);
        summary["identical"] = identical.into();
        summary["cut_off"] = (!replay.cut_off_at.is_empty()).into();
        say_json(&json!({ "summary": summary }))
    } else {
        print(&replay, recording.lines(), if args.all { usize::MAX } else { SHOWN })
    };
    Ok(Verdict::of(identical))
}

fn print(replay: &Replay, last_line: usize, shown: usize) -> io::Result<()> {
    for replacement in &replay.replacements {
        let short = |digest: &str| digest.chars().take(12).collect::<String>();
        let was = replacement.recorded_sha256.as_deref().map_or("no mod".into(), short);
        say(format!(
            "{}: running {} in place of {was}",
            replacement.name,
            short(&replacement.sha256)
        ))?;
    }
    for line in &replay.cut_off_at {
        let why = match *line + 1 >= last_line {
            true => "its host crashed or is still running. It replays as far as it goes",
            false => "its host crashed. It goes on from the restart",
        };
        say(format!("the recording is cut off after line {line}: {why}"))?;
    }
    let played = format!(
        "{} to {}, with {}, {} and {}",
        count(replay.commands, "command"),
        time(replay.at),
        count(replay.restarts, "restart"),
        count(replay.faults, "fault"),
        count(replay.failed_writes, "failed write"),
    );
    let Some(difference) = &replay.first_difference else {
        return match replay.commands {
            0 => say("identical, but there was no command to compare"),
            _ => say(format!("identical: {played}")),
        };
    };
    print_difference(difference)?;
    match &replay.changes {
        Some(changes) => {
            say("")?;
            say(format!("over {played}:"))?;
            print_changes(changes, shown)
        }
        None if replay.recorded_by != env!("CARGO_PKG_VERSION") => {
            say(format!("it was recorded by another Bardo, {}", replay.recorded_by))
        }
        None => Ok(()),
    }
}

fn print_difference(difference: &Difference) -> io::Result<()> {
    let text = |line: &Option<Value>, or: &str| line.as_ref().map_or(or.into(), Value::to_string);
    say(format!(
        "first difference at {}, line {}\ncommand   {}\nrecorded  {}\nreplayed  {}",
        time(difference.at),
        difference.line,
        text(&difference.command, "none"),
        text(&difference.recorded, "nothing more"),
        text(&difference.replayed, "nothing more"),
    ))
}

fn print_changes(changes: &Changes, shown: usize) -> io::Result<()> {
    let deaths = count(changes.deaths, "death");
    let (respawns, losses) = (changes.respawns.len() as u64, changes.losses.len() as u64);
    say(format!(
        "of {deaths}, the respawn changed for {} and the loss for {}",
        grouped(respawns),
        grouped(losses)
    ))?;
    if changes.deaths_missed > 0 {
        let missed = count(changes.deaths_missed, "death");
        say(format!("{missed} did not happen, because the player was not alive then"))?;
    }
    print_table("respawn", &changes.respawns, shown, describe_respawn)?;
    print_table("loss", &changes.losses, shown, describe_loss)?;
    let events: Vec<_> = (changes.events.iter().take(shown.max(30)))
        .map(|(name, counts)| [name.clone(), grouped(counts.recorded), grouped(counts.replayed)])
        .collect();
    if !events.is_empty() {
        say("")?;
        say_table(["event", "recorded", "replayed"], &events)?;
    }
    Ok(())
}

fn print_table<T>(
    what: &str,
    changes: &[Change<T>],
    shown: usize,
    describe: fn(&T) -> String,
) -> io::Result<()> {
    if changes.is_empty() {
        return Ok(());
    }
    let row = |change: &Change<T>| {
        let [recorded, replayed] = [&change.recorded, &change.replayed].map(describe);
        [time(change.at), change.player.clone(), recorded, replayed]
    };
    let rows: Vec<_> = changes.iter().take(shown).map(row).collect();
    say("")?;
    say_table(["died", "player", &format!("recorded {what}"), &format!("replayed {what}")], &rows)?;
    match changes.len() - rows.len() {
        0 => Ok(()),
        more => say(format!("and {} more; --all lists them", grouped(more as u64))),
    }
}

fn describe_respawn(respawn: &Option<Respawn>) -> String {
    let Some(Respawn { waited_ms, point, .. }) = respawn else { return "none".into() };
    let [x, y, z] = <[f64; 3]>::from(point.position).map(|c| (c * 100.0).round() / 100.0);
    let mut text = format!("{} s, at [{x}, {y}, {z}]", *waited_ms as f64 / 1000.0);
    if point.heading != 0.0 {
        text += &format!(", facing {:.0}", point.heading);
    }
    if point.interior != 0 {
        text += &format!(", interior {}", point.interior);
    }
    point.data.iter().fold(text, |text, data| format!("{text}, {data}"))
}

fn describe_loss(loss: &Loss) -> String {
    let left = match &loss.left {
        Some(kind) => format!("{} to a {kind}", count(loss.stacks, "stack")),
        None => "nothing dropped".into(),
    };
    let list = |stacks: &[Stack]| {
        let stacks: Vec<_> = stacks.iter().map(|s| format!("{} {}", s.quantity, s.item)).collect();
        if stacks.is_empty() { "nothing".into() } else { stacks.join(", ") }
    };
    let removed = (!loss.removed.is_empty()).then(|| format!("removes {}", list(&loss.removed)));
    let back = loss.back_with.as_ref().map(|stacks| format!("back with {}", list(stacks)));
    [Some(left), removed, back].into_iter().flatten().collect::<Vec<_>>().join("; ")
}
