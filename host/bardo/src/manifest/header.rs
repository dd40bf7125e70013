//! A loose script's manifest: the `--!` lines among the comments that it begins with.

use bardo_core::decode::{self, Mismatch};
use serde_json::json;

use super::{Language, Manifest};
use crate::FileError;

pub(crate) enum Header {
    Absent,
    /// Other tools have their own use for `--!`, so the lines are a manifest only with an `api`.
    LacksApi,
    /// With its text as a `gamemode.toml`.
    Found(Box<Manifest>, String),
}

fn key_of(line: &str) -> Option<&str> {
    let key = line.split_once('=')?.0.trim();
    key.chars().all(|c| c.is_ascii_lowercase() || c == '_').then_some(key)
}

impl Header {
    /// `name` is the mod's, unless the lines give another.
    pub fn read(script: &[u8], file: &str, name: &str) -> Result<Self, FileError> {
        let script = String::from_utf8_lossy(script);
        let lines = script.trim_start_matches('\u{feff}').lines().map(str::trim);
        let is_comment =
            |line: &&str| line.is_empty() || line.starts_with("--") || line.starts_with("#!");
        // The other lines stay as blanks, so that an error's line number is the script's.
        let lines: Vec<_> = lines
            .take_while(is_comment)
            .map(|line| line.strip_prefix("--!").unwrap_or(""))
            .collect();
        if !lines.iter().any(|line| key_of(line) == Some("api")) {
            let has_keys = lines.iter().any(|line| key_of(line).is_some_and(|key| !key.is_empty()));
            return Ok(if has_keys { Self::LacksApi } else { Self::Absent });
        }
        let (text, mut implied) = (lines.join("\n"), String::new());
        let manifest = decode::from_toml(&text, file, |mut keys| {
            for (key, value) in [("name", name), ("language", "lua")] {
                if keys.get(key).is_none() {
                    keys[key] = json!(value);
                    implied += &format!("{key} = {}\n", toml::Value::from(value));
                }
            }
            let manifest = Manifest::from_value(keys)?;
            if manifest.language != Language::Lua {
                return Err(Mismatch::new(&["language"], "a loose script is Lua; leave this out"));
            }
            Ok(manifest)
        })?;
        Ok(Self::Found(manifest.noting_whole_settings(&text).into(), implied + text.trim()))
    }
}
