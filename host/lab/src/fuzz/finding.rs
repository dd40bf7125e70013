//! A bug, written out as a scenario that fails until it is mended.

use std::fmt;

use bardo::{Accepted, Config, internal::decode};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{case::Case, oracle::Symptom, play::Play};
use crate::Setup;

/// What sort of bug a [`Finding`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    /// A handler failed, for any reason.
    Fault,
    /// The gamemode named a point that is not finite or is out of bounds.
    InvalidPoint,
    /// It named a delay that is negative or over the maximum.
    InvalidDelay,
    /// It held a player until the maximum delay ended the hold.
    HeldToCap,
    /// Its memory grows without bound.
    MemoryGrowth,
    /// Its storage does.
    StorageGrowth,
    /// Its timers do.
    TimerGrowth,
    /// Two runs of the same commands gave different output.
    Nondeterminism,
    /// Bardo broke one of its own rules.
    HostBug,
    /// The gamemode's checks file called `assert` or `error`.
    Check,
    /// It changed the total of an item that its manifest says to `conserve`.
    Conserve,
    /// An emit that its manifest says comes `eventually` did not.
    Eventually,
    /// The checks file itself went wrong. This is no bug of the gamemode's.
    BrokenChecks,
}

impl Kind {
    pub(super) fn is_of_checks(self) -> bool {
        matches!(self, Self::Check | Self::Conserve | Self::Eventually | Self::BrokenChecks)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(json!(self).as_str().unwrap_or_default())
    }
}

/// One distinct bug.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// Its kind and a digest of where it is, the same in every campaign: a name for its file.
    pub id: String,
    /// What sort of bug it is.
    pub kind: Kind,
    /// What went wrong.
    pub message: String,
    /// The guest's backtrace, for a fault or a check.
    pub backtrace: String,
    /// The run that found it, from 1.
    pub run: u64,
    /// The lines of its scenario after `setup`.
    pub commands: Vec<String>,
    /// The scenario's first line.
    pub setup: String,
    /// The manifest's reason, if it accepts this finding.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accepted: Option<String>,
}

impl Finding {
    pub(super) fn new(
        symptom: Symptom,
        case: &Case,
        setup: &Setup,
        written: &Config,
        run: u64,
    ) -> Self {
        let Symptom { kind, key, message, backtrace, expectation, epilogue } = symptom;
        let transcript = Play::exactly(setup.unchecked(), case, true).transcript;
        let (mut lines, mut now) = (Vec::new(), 0);
        for ((command, step), one) in transcript.iter().zip(&case.moves) {
            let mut line = command.as_ref().map_or(json!({ "op": "restart" }), |c| json!(c));
            now += one.wait_ms;
            if one.wait_ms > 0 {
                line["at"] = now.into();
            }
            if let Some(Err(refusal)) = step.reply.as_ref().map(|reply| &reply.result)
                && refusal.code != bardo::Code::Internal
            {
                line["expect"] = json!({ "error": refusal.code });
            }
            lines.push(line);
        }
        if lines.is_empty() {
            lines.push(json!({ "op": "tick" }));
        }
        if let Some((last, (field, pattern))) = lines.last_mut().zip(expectation) {
            last[field] = pattern;
        }
        // FNV-1a, since the name must not change with the compiler or a library.
        let digest =
            key.bytes().fold(0x811c_9dc5_u32, |h, b| (h ^ u32::from(b)).wrapping_mul(0x0100_0193));
        Self {
            id: format!("{kind}-{digest:08x}"),
            kind,
            message,
            backtrace,
            run,
            commands: lines.into_iter().chain(epilogue).map(spell).collect(),
            setup: spell(setup_line(written, case.seed, setup)),
            accepted: None,
        }
    }

    /// Whether this entry of `accept` is about it. Broken checks judge nothing, so none is.
    pub(super) fn is_named_by(&self, entry: &Accepted) -> bool {
        self.kind != Kind::BrokenChecks
            && (self.id == entry.finding || self.message.contains(&entry.finding))
    }

    /// The whole scenario, under a comment that explains it and ends with `how_to_repeat`.
    pub fn scenario(&self, how_to_repeat: &str) -> String {
        let about = format!("{}: {}\n{}\n{how_to_repeat}", self.kind, self.message, self.backtrace);
        let comment = about
            .lines()
            .filter(|line| !line.trim().is_empty())
            .map(|line| format!("# {}", line.replace(char::is_control, " ").trim_end()));
        let lines = comment.chain([self.setup.clone()]).chain(self.commands.iter().cloned());
        lines.map(|line| line + "\n").collect()
    }
}

/// One line of JSON, with the fields in the order in which a person reads them.
fn spell(mut line: Value) -> String {
    decode::tidy_numbers(&mut line);
    let mut fields: Vec<_> = line.as_object().into_iter().flatten().collect();
    let first = ["op", "at", "format", "preset", "player", "name", "last"];
    let rank = |key: &str| first.iter().position(|known| *known == key).unwrap_or(first.len());
    fields.sort_by_key(|(key, _)| (key.starts_with("expect"), rank(key)));
    let fields: Vec<_> = fields.iter().map(|(key, value)| format!("\"{key}\": {value}")).collect();
    format!("{{{}}}", fields.join(", "))
}

/// Says just how the world differs from its preset.
fn setup_line(config: &Config, seed: u64, setup: &Setup) -> Value {
    let mut config = config.clone();
    config.seed = 0;
    // A mended gamemode has another digest, and no signature.
    config.forget_origins();
    for entry in &mut config.mods {
        // Whatever runs the scenario grants these.
        let own = setup.gamemodes.iter().find(|gamemode| entry.name == gamemode.name());
        let needs = own.and_then(|gamemode| gamemode.manifest()).map(|m| &m.permissions);
        entry.allow.retain(|allowed| needs.is_none_or(|needs| !needs.contains(allowed)));
        entry.path = None;
    }
    config.mods.retain(|entry| {
        !(entry.allow.is_empty() && entry.deny.is_empty() && entry.settings.is_empty())
            || entry.limits.is_some()
    });
    let mut line = json!({ "op": "setup", "format": 1, "preset": config.preset, "seed": seed });
    if let Some(keys) = difference(json!(config), &json!(Config::preset(config.preset))) {
        line["config"] = keys;
    }
    line
}

fn difference(value: Value, base: &Value) -> Option<Value> {
    match value {
        _ if value == *base => None,
        Value::Object(fields) if base.is_object() => {
            let differs =
                |(key, field): (String, Value)| difference(field, &base[&key]).map(|d| (key, d));
            Some(fields.into_iter().filter_map(differs).collect::<Map<_, _>>().into())
        }
        other => Some(other),
    }
}
