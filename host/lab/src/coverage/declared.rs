//! What a gamemode has that could be reached, from its manifest and its source code.

use std::collections::BTreeSet;

use bardo::{Gamemode, internal::Handler};

pub(super) struct Declared {
    pub handlers: Vec<&'static str>,
    pub events: BTreeSet<String>,
    /// One that ends in `*` is a prefix.
    pub emits: BTreeSet<String>,
}

impl Declared {
    /// Every SDK exports handlers that the author left out, so `sources` say which are real.
    pub fn of(gamemode: &Gamemode, sources: &[String]) -> Self {
        let scripts = gamemode.package().scripts().filter(|(path, _)| !path.starts_with("tests/"));
        let scripts: Vec<_> = scripts.map(|(_, text)| String::from_utf8_lossy(text)).collect();
        let texts = sources.iter().map(String::as_str).chain(scripts.iter().map(AsRef::as_ref));
        let is_code =
            |line: &&str| !["--", "//", "#", "*", "/*"].iter().any(|mark| line.starts_with(mark));
        let lines: Vec<_> = texts.flat_map(str::lines).map(str::trim).filter(is_code).collect();
        let is_defined = |handler: &&Handler| {
            gamemode.exports_handler(**handler)
                && (lines.is_empty() || lines.iter().any(|line| defines(line, handler.as_str())))
        };
        let manifest = gamemode.manifest();
        let mut emits: BTreeSet<_> = match manifest.and_then(|manifest| manifest.emits.clone()) {
            Some(promised) => promised.into_iter().collect(),
            None => lines.iter().filter_map(|line| emitted(line)).map(String::from).collect(),
        };
        let awaited = manifest.iter().flat_map(|manifest| &manifest.fuzz.eventually);
        emits.extend(awaited.flat_map(|it| it.after.iter().chain([&it.emit])).cloned());
        let events = manifest.iter().flat_map(|manifest| &manifest.events);
        Self {
            handlers: Handler::ALL.iter().filter(is_defined).map(|it| it.as_str()).collect(),
            events: events.map(|event| event.name.clone()).collect(),
            emits,
        }
    }
}

/// Whether the line names the handler, in any language's case. A common word such as `timer` counts
/// only where a function gets that name.
fn defines(line: &str, handler: &str) -> bool {
    let words = line.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|it| !it.is_empty());
    let words: Vec<_> = words.collect();
    let is_handler =
        |word: &&str| word.replace('_', "").eq_ignore_ascii_case(&handler.replace('-', ""));
    let Some(at) = words.iter().position(is_handler) else { return false };
    let after = line.split_once(words[at]).map_or("", |(_, after)| after.trim_start());
    let is_assigned = after.starts_with('=') && !after.starts_with("==");
    match words[..at] {
        _ if handler.contains('-') => true,
        ["local", ..] => false,
        [.., "function" | "def" | "fn"] | ["func", ..] | ["export", ..] => true,
        [] => is_assigned || (line.starts_with(char::is_uppercase) && after.starts_with(':')),
        _ => false,
    }
}

/// The name in a call such as `emit("name"` or `bardo_emit_to_team('name'`.
fn emitted(line: &str) -> Option<&str> {
    let (before, arguments) = line.split_at(line.to_ascii_lowercase().find("emit")?);
    let (function, arguments) = arguments.split_once('(')?;
    let is_call = !before.ends_with(char::is_alphanumeric)
        && ["emit", "emittoteam"].contains(&function.replace('_', "").to_lowercase().as_str());
    let quote = arguments.chars().next().filter(|quote| is_call && "\"'".contains(*quote))?;
    let (name, rest) = arguments[1..].split_once(quote)?;
    rest.trim_start().starts_with([',', ')']).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn handlers_and_emits_are_read_in_any_language() {
        for line in ["function timer(name)", "def timer(n):", ".timer = tick,", "Timer: tick,"] {
            assert!(defines(line, "timer"), "{line}");
        }
        for line in ["local timer = 1", "local function timer()", "timers.set(timer)"] {
            assert!(!defines(line, "timer"), "{line}");
        }
        assert!(defines("export function playerDeath(", "player-death"));
        assert_eq!(emitted(r#"bardo_emit("a b", data)"#), Some("a b"));
        assert_eq!(emitted("bardo.EmitToTeam('c')"), Some("c"));
        assert_eq!(emitted(r#"emit("a" .. b)"#).or(emitted(r#"remit("a")"#)), None);
    }
}
