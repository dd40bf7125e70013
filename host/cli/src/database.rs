//! `bardo audit`, `bardo backup`, `bardo restore` and `bardo copy`.

use std::{io, path::PathBuf};

use anyhow::{Result, ensure};
use bardo::{Account, AuditReport, LockInfo, Text, store::Archive};
use serde_json::json;

use crate::{
    feed::Feed,
    place::{FileOrUrl, Place, PlaceOptions},
    terminal::{count, grouped, say, say_json, say_table, time},
    verdict::Verdict,
};

/// `--json` has them all.
const EVENTS_SHOWN: usize = 50;

#[derive(clap::Args)]
pub struct AuditArgs {
    /// The database, which may be in use: a file, or a postgres:// URL
    #[arg(value_name = "DB")]
    database: FileOrUrl,
    #[command(flatten)]
    postgres: PlaceOptions,
}

#[derive(clap::Args)]
pub struct BackupArgs {
    /// The database, which may be in use: a file, or a postgres:// URL
    #[arg(value_name = "DB")]
    database: FileOrUrl,
    /// The copy, which must not exist yet
    #[arg(value_name = "FILE")]
    copy: PathBuf,
    /// With a URL: also write the world's config and mods into this new folder
    #[arg(long, value_name = "DIR")]
    config_to: Option<PathBuf>,
    #[command(flatten)]
    postgres: PlaceOptions,
}

#[derive(clap::Args)]
pub struct RestoreArgs {
    /// The backup, which is not changed
    #[arg(value_name = "BACKUP")]
    backup: PathBuf,
    /// The database, which must not be in use: a file, or a postgres:// URL
    #[arg(value_name = "DB")]
    database: FileOrUrl,
    #[command(flatten)]
    postgres: PlaceOptions,
}

#[derive(clap::Args)]
pub struct CopyArgs {
    /// A file or a postgres:// URL. Its world must not be in use, and becomes a backup
    #[arg(value_name = "FROM")]
    from: FileOrUrl,
    /// A file or a postgres:// URL, which must not have the world yet
    #[arg(value_name = "TO")]
    to: FileOrUrl,
    /// From a URL: also write the world's config and mods into this new folder
    #[arg(long, value_name = "DIR")]
    config_to: Option<PathBuf>,
    #[command(flatten)]
    postgres: PlaceOptions,
}

pub fn audit(args: &AuditArgs, json: bool) -> Result<Verdict> {
    let report = match args.postgres.source(&args.database)? {
        Place::File(path) => bardo::audit(path)?,
        Place::Postgres(database, world) => database.read_world(&world)?.audit()?,
    };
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
    let to = &args.copy;
    let from = args.postgres.source(&args.database)?;
    from.with_definition_in(args.config_to.as_deref(), || match &from {
        Place::File(path) => Ok(bardo::backup(path, to)?),
        Place::Postgres(database, world) => {
            Ok(database.read_world(world)?.into_backup().write(to)?)
        }
    })?;
    let to = to.display();
    match json {
        true => say_json(&json!({ "ok": true, "backup": to.to_string() }))?,
        false => say(format!("Copied {from} to {to}."))?,
    }
    Ok(Verdict::Fine)
}

pub fn restore(args: &RestoreArgs, json: bool) -> Result<Verdict> {
    let from = &args.backup;
    let to = args.postgres.destination(&args.database)?;
    let replaced = match &to {
        Place::File(path) => bardo::restore(from, path)?.map(|kept| kept.display().to_string()),
        Place::Postgres(database, world) => {
            database.replace_world(world, &sound(Archive::read(from)?)?.into_backup())?
        }
    };
    let from = from.display();
    if json {
        say_json(&json!({ "ok": true, "restored": to.to_string(), "replaced": replaced }))?;
    } else {
        say(format!("Restored {to} from {from}."))?;
        replaced.map_or(Ok(()), |kept| say(format!("What was there is kept as {kept}.")))?;
        to.how_to_open()?.map_or(Ok(()), say)?;
    }
    Ok(Verdict::Fine)
}

fn sound(archive: Archive) -> Result<Archive> {
    ensure!(
        archive.is_balanced(),
        "the world's ledger does not balance, as `bardo audit` shows; use a backup that does"
    );
    Ok(archive)
}

pub fn copy(args: &CopyArgs, json: bool) -> Result<Verdict> {
    let (from, to) = (args.postgres.source(&args.from)?, args.postgres.destination(&args.to)?);
    let receive = |archive: Archive| -> Result<_> {
        let archive = sound(archive)?;
        match &to {
            Place::File(path) => archive.write(path)?,
            Place::Postgres(database, world) => database.add_world(world, &archive)?,
        }
        Ok((archive.id().to_owned(), archive.is_backup()))
    };
    let (id, is_backup) = from.with_definition_in(args.config_to.as_deref(), || match &from {
        Place::File(path) => Archive::hand_over(path, receive),
        Place::Postgres(database, world) => database.hand_over(world, receive),
    })?;
    if json {
        let (from, to) = (from.to_string(), to.to_string());
        say_json(
            &json!({ "ok": true, "from": from, "to": to, "world": id, "is_backup": is_backup }),
        )?;
    } else {
        say(format!("Copied {from} to {to}."))?;
        say(match is_backup {
            true => "It was a backup, so it takes a new id when it is served.".into(),
            false => format!("The copy is now the world {id}. The original stays as a backup."),
        })?;
        to.how_to_open()?.map_or(Ok(()), say)?;
    }
    Ok(Verdict::Fine)
}
