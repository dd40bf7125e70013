//! A death or a journey of the history, in words.

use bardo::{DeathRecord, Fate, FateKind, Journey, JourneyKind, Keeping, LossRule, Tally, Vec3};

use crate::terminal::{count, grouped};

pub fn span(ms: u64) -> String {
    match ms / 1000 {
        seconds @ 0..120 => format!("{seconds} s"),
        seconds @ 120..7200 => format!("{} min", seconds / 60),
        seconds @ 7200..172_800 => format!("{} h", seconds / 3600),
        seconds => format!("{} days", seconds / 86_400),
    }
}

pub fn place(Vec3 { x, y, z }: Vec3, interior: u32) -> String {
    let [x, y, z] = [x, y, z].map(|it| (it * 10.0).round() / 10.0 + 0.0);
    let inside = if interior > 0 { format!(" in interior {interior}") } else { String::new() };
    format!("{x}, {y}, {z}{inside}")
}

fn items(tally: &Tally) -> String {
    let each = Vec::from_iter(tally.iter().map(|(item, &n)| format!("{} {item}", grouped(n))));
    if each.is_empty() { "nothing".into() } else { each.join(", ") }
}

fn rule(rule: &LossRule) -> String {
    let what = match (rule.keep, rule.units) {
        (Keeping::Everything, _) => "keep everything".into(),
        (_, Some(units)) => {
            format!("keep the top {}; the rest: {}", count(units, "unit"), rule.rest)
        }
        _ => format!("keep chosen stacks; the rest: {}", rule.rest),
    };
    let facts =
        [(rule.duel, ", duel"), (rule.skulled, ", skulled"), (rule.protected, ", protected")];
    let facts: String = facts.iter().filter(|(holds, _)| *holds).map(|(_, word)| *word).collect();
    match &rule.by {
        Some(name) => format!("{what} (chosen by {name})"),
        None => format!("{what} (the config: zone {}{facts})", rule.zone),
    }
}

fn fate(fate: &Fate) -> String {
    let (by, moved) = (fate.by.as_deref().unwrap_or("the game"), items(&fate.items));
    let what = match fate.what {
        FateKind::Looted => match &fate.by_name {
            Some(name) => format!("looted by {name} ({by}): {moved}"),
            None => format!("looted by {by}: {moved}"),
        },
        FateKind::Expired => "expired, and became a public pile".into(),
        FateKind::ExpiredEarly => "became a public pile, since its owner had too many".into(),
        FateKind::Destroyed => format!("expired as a pile, which destroyed {moved}"),
        FateKind::Returned => format!("returned by {by}: {moved}"),
        FateKind::Moved => {
            format!("moved by {by} to {}", place(fate.position.unwrap_or_default(), 0))
        }
        FateKind::Taken => format!("{by} moved to {}: {moved}", fate.to.as_deref().unwrap_or("?")),
        FateKind::NoRoom => format!("got what there was no room for: {moved}"),
        other => format!("{other} by {by}: {moved}"),
    };
    let why = fate.reason.as_ref().map_or_else(String::new, |reason| format!(" ({reason})"));
    format!("{}: {what}{why}", fate.grave)
}

/// A row like those of [`tell`].
pub fn journey(journey: &Journey, now: u64) -> [String; 3] {
    let way = if journey.what == JourneyKind::Arrived { "from" } else { "to" };
    let mut details = format!("{way} {}, with {}", journey.world, items(&journey.items));
    details.extend(journey.reason.as_ref().map(|reason| format!(" ({reason})")));
    [format!("{} ago", span(now.saturating_sub(journey.at))), journey.what.to_string(), details]
}

/// Rows of when, what and details, as of the world time `now`.
pub fn tell(death: &DeathRecord, now: u64) -> Vec<[String; 3]> {
    let mut rows = Vec::new();
    let mut add = |at: Option<u64>, what: &str, details: String| {
        let when = at.map(|at| format!("{} ago", span(now.saturating_sub(at))));
        rows.push([when.unwrap_or_default(), what.into(), details]);
    };
    let killer = death.killer.as_ref().filter(|&key| *key != death.killed_by);
    let mut how = format!("at {}, by {}", place(death.position, death.interior), death.killed_by);
    how.extend(killer.map(|key| format!(" ({key})")));
    how.extend((death.weapon != "unknown").then(|| format!(" with {}", death.weapon)));
    how.extend(death.assists.iter().map(|key| format!(", helped by {key}")));
    how.extend(death.by_mod.as_ref().map(|name| format!(", through {name}")));
    add(Some(death.at), &format!("death {}", death.number), how);
    add(None, "rule", rule(&death.rule));
    add(None, "kept", items(&death.kept));
    let mut lost = items(&death.lost);
    lost.extend(death.grave.as_ref().map(|grave| format!(", to {grave}")));
    lost.extend(death.pending.then_some(", once the game has saved"));
    add(None, "lost", lost);
    if !death.short.is_empty() {
        add(None, "not found", format!("{}, which the game could not remove", items(&death.short)));
    }
    let mut respawn = death.respawn.as_ref().map_or_else(
        || "none so far".into(),
        |it| format!("at {} ({})", place(it.position, it.interior), it.cause),
    );
    let decider = death.respawn.as_ref().and_then(|it| it.by_mod.as_ref());
    respawn
        .extend(decider.or(death.decided_by.as_ref()).map(|name| format!(", decided by {name}")));
    respawn.extend(death.delay_ms.map(|ms| format!(", with a delay of {}", span(ms.into()))));
    add(death.respawn.as_ref().map(|it| it.at), "respawn", respawn);
    if let Some(dropped) = death.fates_dropped {
        add(None, "grave", format!("not kept: {}", count(dropped, "earlier change")));
    }
    death.fates.iter().for_each(|it| add(Some(it.at), "grave", fate(it)));
    rows
}
