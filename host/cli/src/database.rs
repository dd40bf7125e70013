//! `bardo audit`, `bardo backup` and `bardo restore`.

use std::{io, path::PathBuf};

use anyhow::Result;
use bardo::{Account, AuditReport, LockInfo, Text};
use serde_json::json;

use crate::{
    feed::Feed,
    terminal::{count, grouped, say, say_json, say_table, time},
    verdict::Verdict,
};

/// `--json` has them all.
const EVENTS_SHOWN: usize = 50;

#[derive(clap::Args)]
pub struct AuditArgs {
    /// The database, which may be in use
    #[arg(value_name = "DB")]
    database: PathBuf,
}

#[derive(clap::Args)]
pub struct BackupArgs {
    /// The database, which may be in use
    #[arg(value_name = "DB")]
    database: PathBuf,
    /// The copy, which must not exist yet
    #[arg(value_name = "FILE")]
    copy: PathBuf,
}

#[derive(clap::Args)]
pub struct RestoreArgs {
    /// The backup, which is not changed
    #[arg(value_name = "BACKUP")]
    backup: PathBuf,
    /// The database, which must not be in use
    #[arg(value_name = "DB")]
    database: PathBuf,
}

pub fn audit(args: &AuditArgs, json: bool) -> Result<Verdict> {
    let report = bardo::audit(&args.database)?;
    // The verdict must not depend on whether anyone is still reading.
    let _ = if json { say_json(&report) } else { print(&report) };
    Ok(Verdict::of(report.balanced))
}

fn print(report: &AuditReport) -> io::Result<()> {
    let verdict = if report.balanced { "balances" } else { "DOES NOT BALANCE" };
    say(format!("World {} at {}: the ledger {verdict}.", report.world, time(report.at)))?;
    let account = |(item, account): (&Text, &Account)| {
        let note = match account.unaccounted() {
            0 => String::new(),
            excess => format!("{excess:+} unaccounted"),
        };
        let &Account { given, received, taken, destroyed, sent, held, .. } = account;
        let [given, received, taken, destroyed, sent, held] =
            [given, received, taken, destroyed, sent, held].map(grouped);
        [item.to_string(), given, received, taken, destroyed, sent, held, note]
    };
    let heading = ["item", "given", "received", "taken", "destroyed", "sent", "held", ""];
    section("item", heading, &report.items.iter().map(account).collect::<Vec<_>>())?;

    let lock = |lock: &LockInfo| {
        let kept: Vec<_> =
            lock.kept.iter().map(|stack| format!("{} {}", stack.quantity, stack.item)).collect();
        let settled = lock.expires_at.map_or("(online)".into(), time);
        [
            lock.player.to_string(),
            lock.life.to_string(),
            time(lock.created_at),
            settled,
            kept.join(", "),
        ]
    };
    let heading = ["player", "life", "died", "settled at", "kept"];
    section("death lock", heading, &report.locks.iter().map(lock).collect::<Vec<_>>())?;

    let hidden = report.audit.len().saturating_sub(EVENTS_SHOWN);
    let which = if hidden > 0 { format!(", the last {EVENTS_SHOWN} here") } else { String::new() };
    say("")?;
    say(format!("{}{which}", count(report.audit.len(), "audit event")))?;
    report.audit[hidden..].iter().filter_map(|event| Feed::default().line(event)).try_for_each(say)
}

fn section<const N: usize>(noun: &str, heading: [&str; N], rows: &[[String; N]]) -> io::Result<()> {
    say("")?;
    say(count(rows.len(), noun))?;
    if rows.is_empty() { Ok(()) } else { say_table(heading, rows) }
}

pub fn backup(args: &BackupArgs, json: bool) -> Result<Verdict> {
    bardo::backup(&args.database, &args.copy)?;
    let (from, to) = (args.database.display(), args.copy.display());
    match json {
        true => say_json(&json!({ "ok": true, "backup": to.to_string() }))?,
        false => say(format!("Copied {from} to {to}."))?,
    }
    Ok(Verdict::Fine)
}

pub fn restore(args: &RestoreArgs, json: bool) -> Result<Verdict> {
    let replaced = bardo::restore(&args.backup, &args.database)?;
    let replaced = replaced.map(|path| path.display().to_string());
    let (from, to) = (args.backup.display(), args.database.display());
    if json {
        say_json(&json!({ "ok": true, "restored": to.to_string(), "replaced": replaced }))?;
    } else {
        say(format!("Restored {to} from {from}."))?;
        replaced.map_or(Ok(()), |kept| say(format!("What was there is kept as {kept}.")))?;
    }
    Ok(Verdict::Fine)
}
