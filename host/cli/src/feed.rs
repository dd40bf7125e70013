//! The kill feed: events as a person would read them.

use std::collections::HashMap;

use bardo::{
    Audience, Event, EventKind, GraveInfo, ItemOrder, SpawnCause, Text, Vec3,
    internal::decode::brief,
};
use bardo_runner::shown::{Scoreboard, Shown};

use crate::terminal::{count, safe, time};

#[derive(Default)]
pub struct Feed {
    died_at: HashMap<Text, u64>,
    /// Each grave as last seen, to say what changed.
    graves: HashMap<Text, GraveInfo>,
}

fn place(Vec3 { x, y, z }: Vec3) -> String {
    let short = |value: f64| (value * 10.0).round() / 10.0 + 0.0;
    format!("({}, {}, {})", short(x), short(y), short(z))
}

fn describe_order(ItemOrder { player, order, cause, remove, add, .. }: &ItemOrder) -> String {
    const MAX_NAMED: usize = 4;
    let stacks: Vec<_> = remove.iter().chain(add).flat_map(|stacks| stacks.iter()).collect();
    let named = stacks.iter().take(MAX_NAMED).map(|s| format!("{} {}", s.quantity, s.item));
    let more = (stacks.len() > MAX_NAMED).then(|| format!("and {} more", stacks.len() - MAX_NAMED));
    let items = Vec::from_iter(named.chain(more)).join(", ");
    let verb = if add.is_some() { "add" } else { "remove" };
    format!("order {order} for {player} ({cause}): {verb} {items}")
}

fn describe_death(event: &EventKind) -> Option<String> {
    let EventKind::Died { player, killer, killed_by, weapon, body_part, assists, by_mod, .. } =
        event
    else {
        return None;
    };
    let mut line = match killer {
        Some(killer) if killer == player => format!("{player} killed themselves"),
        Some(killer) => format!("{killer} killed {player}"),
        None if killed_by == "unknown" => format!("{player} died"),
        None => format!("{player} was killed by {killed_by}"),
    };
    let known: Vec<_> =
        [weapon.as_str(), body_part].into_iter().filter(|t| *t != "unknown").collect();
    if !known.is_empty() {
        line += &format!(" ({})", known.join(", "));
    }
    if !assists.is_empty() {
        let names: Vec<_> = assists.iter().map(Text::as_str).collect();
        line += &format!(", assisted by {}", names.join(", "));
    }
    Some(by_mod.iter().fold(line, |line, name| format!("[{name}] {line}")))
}

/// A pile that a mod made has no owner.
fn whose(grave: &GraveInfo) -> &Text {
    grave.by_mod.as_ref().unwrap_or(&grave.owner)
}

/// What a player is shown, and its text.
fn describe_shown(shown: Shown, at: u64) -> (String, String) {
    match shown {
        Shown::Chat(text) => ("chat".into(), text),
        Shown::Announce { text, .. } => ("announcement".into(), text),
        Shown::Hud(line) => {
            let what = format!("HUD {}", brief(&line.id, 64));
            if line.is_clear_at(at) {
                return (what, "cleared".into());
            }
            let left = line.ends_at.map(|ends_at| format!("{} s", (ends_at - at) as f64 / 1000.0));
            (what, Vec::from_iter(line.text.into_iter().chain(left)).join(" "))
        }
        Shown::Scoreboard(board) if board.rows.is_empty() => ("scoreboard".into(), "hidden".into()),
        Shown::Scoreboard(Scoreboard { title, rows, more_rows }) => {
            let rows = rows.iter().map(|(name, score)| format!("{name} {score}"));
            let more = (more_rows > 0).then(|| format!("and {more_rows} more"));
            let title = title.map(|title| format!("{title}: ")).unwrap_or_default();
            ("scoreboard".into(), title + &Vec::from_iter(rows.chain(more)).join(", "))
        }
    }
}

impl Feed {
    /// The event in words, unless it is too small to mention. Only a fault takes several lines.
    pub fn line(&mut self, event: &Event) -> Option<String> {
        let line = format!("{}  {}", time(event.at), safe(&self.describe(event)?));
        Some(match &event.kind {
            EventKind::ModFault { backtrace, .. } => format!("{line}\n{backtrace}"),
            _ => line,
        })
    }

    fn describe(&mut self, event: &Event) -> Option<String> {
        Some(match &event.kind {
            EventKind::Died { player, .. } => {
                self.died_at.insert(player.clone(), event.at);
                describe_death(&event.kind)?
            }
            EventKind::Spawned { player, cause, point, .. } => {
                let died_at = self.died_at.remove(player).filter(|_| *cause != SpawnCause::Join);
                let wait =
                    died_at.map(|at| format!(" after {} s", (event.at - at) as f64 / 1000.0));
                let verb = match cause {
                    SpawnCause::Join => "joined",
                    SpawnCause::Respawn => "respawned",
                    _ => "was spawned",
                };
                format!("{player} {verb} at {}{}", place(point.position), wait.unwrap_or_default())
            }
            EventKind::RespawnReady { player, .. } => format!("{player} may respawn"),
            EventKind::ItemOrder(order) => describe_order(order),
            EventKind::PlayerSent { player, destination, .. } => {
                format!("{player} went to {destination}")
            }
            EventKind::SendFailed { message, .. } => message.clone(),
            EventKind::PlayerArrived { player, from, .. } => format!("{player} came from {from}"),
            EventKind::TeamChanged { player, team, .. } => {
                format!("{player} is now on {}", team.as_deref().unwrap_or("no team"))
            }
            EventKind::SkullChanged { player, skulled, .. } => {
                format!("{player} is {}", if *skulled { "skulled" } else { "no longer skulled" })
            }
            EventKind::Grave(grave) => self.describe_grave(grave)?,
            EventKind::GraveRemoved(gone @ GraveInfo { grave, kind, expires_at, .. }) => {
                let fate = if self.graves.remove(grave).is_some_and(|before| before.pending) {
                    "is gone: the game removed none of its items"
                } else if expires_at.is_some_and(|at| at <= event.at) {
                    "is gone"
                } else {
                    "was emptied"
                };
                format!("{}'s {kind} {grave} {fate}", whose(gone))
            }
            EventKind::Emitted { r#mod: source, name, data, .. } => {
                let to = match &event.audience {
                    Audience::Player { to, .. } => format!(" to {to}"),
                    _ => String::new(),
                };
                match (Shown::of(event).map(|shown| describe_shown(shown, event.at)), data) {
                    (Some((what, text)), _) => format!("[{source}] {what}{to}: {text}"),
                    (None, Some(data)) => format!("[{source}] {name}{to} {data}"),
                    (None, None) => format!("[{source}] {name}{to}"),
                }
            }
            EventKind::Log { r#mod, level, message, .. } => {
                format!("[{}] {level}: {message}", r#mod.as_deref().unwrap_or("bardo"))
            }
            EventKind::ModFault { r#mod: source, reason, handler, message, .. } => {
                format!("[{source}] FAULT in {handler} ({reason}): {message}")
            }
            EventKind::ModDisabled { r#mod: source, message, .. } => {
                format!("[{source}] DISABLED: {message}")
            }
            EventKind::Audit { name, message, .. } => format!("AUDIT_LOG {name}: {message}"),
            _ => return None,
        })
    }

    fn describe_grave(&mut self, now: &GraveInfo) -> Option<String> {
        let GraveInfo { grave, kind, position, count: stacks, .. } = now;
        let (owner, held) = (whose(now), count(*stacks, "stack"));
        match self.graves.insert(grave.clone(), now.clone()) {
            None if now.pending => Some(format!(
                "{owner}'s {kind} {grave} at {} waits for the game to save",
                place(*position)
            )),
            None => Some(format!("{owner}'s {kind} {grave} holds {held} at {}", place(*position))),
            Some(before) if before.pending && !now.pending => {
                Some(format!("{owner}'s {kind} {grave} is saved, and holds {held}"))
            }
            Some(before) if before.kind != *kind => {
                Some(format!("{owner}'s {grave} is now a public pile"))
            }
            Some(before) if before.count != *stacks => {
                Some(format!("{owner}'s {grave} has {held} left"))
            }
            Some(_) => None,
        }
    }
}
