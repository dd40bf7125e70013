//! A manifest's `[fuzz]` table: checks that need no code.

use bardo_core::decode::{self, Mismatch};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Op;

/// What the tools for authors hold a gamemode to. A server ignores it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FuzzRules {
    /// Items whose total the gamemode must not change.
    pub conserve: Vec<String>,
    /// Emits that must come once play stops.
    pub eventually: Vec<Eventually>,
    /// Known findings, which are shown but fail nothing.
    pub accept: Vec<Accepted>,
    /// Commands that the game never sends, by `op`. `restart` is one too.
    pub without: Vec<String>,
}

/// An emit that must come once play stops. In a manifest, just the name will do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Eventually {
    /// Its name.
    pub emit: String,
    /// The emit that it must follow. Without one, it must follow each first spawn and each death.
    pub after: Option<String>,
    /// How long it may take, if not the maximum respawn delay.
    pub within_ms: Option<u32>,
}

/// A known finding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Accepted {
    /// Its id, or some words of its message.
    pub finding: String,
    /// Why it may stay.
    pub reason: String,
}

impl FuzzRules {
    /// Spells out the short forms in a manifest's keys.
    pub(crate) fn expand(manifest: &mut Value) {
        let list = manifest.pointer_mut("/fuzz/eventually").and_then(Value::as_array_mut);
        for name in list.into_iter().flatten().filter(|entry| entry.is_string()) {
            *name = json!({ "emit": name });
        }
    }

    /// Lets a manifest's schema take the short forms.
    #[cfg(feature = "schema")]
    pub(crate) fn widen(schema: &mut Value) {
        let entry = &mut schema["properties"]["eventually"]["items"];
        *entry = json!({ "anyOf": [{ "type": "string" }, entry.take()] });
    }

    pub(crate) fn validate(&self) -> Result<(), Mismatch> {
        let is_blank = |text: &str| text.trim().is_empty();
        if self.accept.iter().any(|known| is_blank(&known.finding) || is_blank(&known.reason)) {
            let mend = "give each a `finding` and a `reason` that are not empty";
            return Err(Mismatch::new(&["fuzz", "accept"], mend));
        }
        let mut known = Op::NAMES.to_vec();
        known.push("restart");
        let mend = match self.without.iter().find(|op| *op == "tick" || !known.contains(&&***op)) {
            None => return Ok(()),
            Some(op) if op == "tick" => "time passes in every game; take `tick` out".into(),
            Some(op) => decode::unknown("command", op, &known),
        };
        Err(Mismatch::new(&["fuzz", "without"], mend))
    }
}
