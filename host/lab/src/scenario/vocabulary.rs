//! The names that an expectation may use. A mistyped one would otherwise pass for ever, under
//! `expect_no_events` or beside a `null`.

use bardo::{AuditKind, FaultReason, GraveKind, Level, OrderCause, SpawnCause, internal::decode};
use serde::Serialize;
use serde_json::{Map, Value, json};

pub(super) type Pattern = Map<String, Value>;

const ANY_EVENT: &str = "event seq at audience to";
const GRAVE: &str = "grave kind owner position interior count expires_at pending by_mod";

const EVENTS: [(&str, &str); 17] = [
    ("died", "player life killer killed_by weapon body_part position interior assists by_mod"),
    ("spawned", "player life cause position heading interior data placed"),
    ("respawn-ready", "player life"),
    ("item-order", "player order world cause remove add life grave"),
    ("player-sent", "player destination"),
    ("send-failed", "player destination error message back"),
    ("player-arrived", "player from"),
    ("team-changed", "player team"),
    ("skull-changed", "player skulled"),
    ("grave", GRAVE),
    ("grave-removed", GRAVE),
    ("items-changed", "revision inventory equipment"),
    ("emitted", "mod name data"),
    ("log", "mod level message"),
    ("mod-fault", "mod reason handler call message backtrace"),
    ("mod-disabled", "mod message retry_at"),
    ("audit", "name message player lock error by"),
];

/// The fields that a reply may lack or give as `null`.
const OPTIONAL_IN_REPLY: &str = "reply error message reason life position heading interior data \
    wait_ms blocked next team grave_tier left_out stale_revision order left public_team journeys";

pub(super) fn check_event(pattern: &Pattern) -> Result<(), String> {
    let named = pattern.get("event").and_then(|name| name.as_str());
    let names = EVENTS.map(|(name, _)| name);
    if let Some(name) = named.filter(|name| !names.contains(name)) {
        return Err(decode::unknown("event", name, &names));
    }
    let possible = EVENTS.iter().filter(|(name, _)| named.is_none_or(|named| named == *name));
    let lists = possible.map(|(_, fields)| *fields).chain([ANY_EVENT]);
    let mut known: Vec<_> = lists.flat_map(str::split_whitespace).collect();
    known.sort_unstable();
    known.dedup();
    if let Some(field) = pattern.keys().find(|field| !known.contains(&field.as_str())) {
        return Err(decode::unknown("field", field, &known));
    }
    check_word(pattern, "audience", &["all", "player", "server", "operator"])?;
    match named {
        Some("item-order") => check_word(pattern, "cause", OrderCause::ALL)?,
        Some(_) => check_word(pattern, "cause", SpawnCause::ALL)?,
        None => check_word(pattern, "cause", OrderCause::ALL)
            .or_else(|_| check_word(pattern, "cause", SpawnCause::ALL))?,
    }
    check_word(pattern, "kind", GraveKind::ALL)?;
    check_word(pattern, "level", Level::ALL)?;
    check_word(pattern, "reason", FaultReason::ALL)?;
    if named == Some("audit") { check_word(pattern, "name", AuditKind::ALL) } else { Ok(()) }
}

fn check_word(pattern: &Pattern, field: &str, words: &[impl Serialize]) -> Result<(), String> {
    let words = json!(words);
    let words: Vec<_> = words.as_array().into_iter().flatten().flat_map(|w| w.as_str()).collect();
    match pattern.get(field).and_then(|word| word.as_str()) {
        Some(word) if !words.contains(&word) => Err(decode::unknown(field, word, &words)),
        _ => Ok(()),
    }
}

/// Any other value fails by itself when its name is mistyped.
pub(super) fn check_reply(pattern: &Pattern) -> Result<(), String> {
    let optional: Vec<_> = OPTIONAL_IN_REPLY.split_whitespace().collect();
    match pattern
        .iter()
        .find(|(field, value)| value.is_null() && !optional.contains(&field.as_str()))
    {
        Some((field, _)) => Err(format!(
            "only an optional field can be `null`: {}",
            decode::unknown("optional field", field, &optional)
        )),
        None => Ok(()),
    }
}
