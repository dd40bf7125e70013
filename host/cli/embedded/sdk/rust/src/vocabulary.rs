//! What a gamemode can say to any game, and hear from it.
//!
//! These names are not at the crate's root, where `use bardo_sdk::*` could confuse them with yours.

pub mod show;

use serde_json::Value;

use crate::Json;

/// What a player typed, such as `/graves a b`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Command {
    /// In lower case, without the slash.
    pub name: String,
    /// The words after the name.
    pub args: Vec<String>,
    /// All that follows the name.
    pub text: String,
}

impl Command {
    /// Takes the arguments of [`game_event`](crate::Gamemode::game_event). `None` for another event,
    /// or one without a command's shape.
    pub fn read(event: &str, data: Option<&Json>) -> Option<Self> {
        let data: Value = data.filter(|_| event == "command")?.parse().ok()?;
        let text = |value: &Value| value.as_str().map(str::to_owned);
        Some(Self {
            name: text(&data["name"])?,
            args: data["args"].as_array().into_iter().flatten().map_while(text).collect(),
            text: text(&data["text"]).unwrap_or_default(),
        })
    }
}
