//! The emits of the standard vocabulary, read as a game would read them.

use bardo::{Event, EventKind, internal::decode::brief};
use serde::Serialize;
use serde_json::{Number, Value};

const DEFAULT_ANNOUNCE_MS: u64 = 4000;
const MAX_TEXT_CHARS: usize = 300;
const MAX_ROWS: usize = 12;

/// Long text ends in an ellipsis, and rows that are left out are counted.
pub enum Shown {
    Chat(String),
    Announce { text: String, duration_ms: u64 },
    Hud(HudLine),
    Scoreboard(Scoreboard),
}

#[derive(Clone, Serialize)]
pub struct HudLine {
    /// Whole, since it tells lines apart.
    #[serde(skip)]
    pub id: String,
    pub text: Option<String>,
    pub ends_at: Option<u64>,
}

#[derive(Clone, Default, Serialize)]
pub struct Scoreboard {
    pub title: Option<String>,
    pub rows: Vec<(String, Number)>,
    pub more_rows: usize,
}

impl HudLine {
    pub fn is_clear_at(&self, now: u64) -> bool {
        self.ends_at.map_or(self.text.is_none(), |ends_at| ends_at <= now)
    }
}

impl Shown {
    /// `None` for any other event, and for data without the vocabulary's shape.
    pub fn of(event: &Event) -> Option<Self> {
        let EventKind::Emitted { name, data: Some(data), .. } = &event.kind else { return None };
        let word = name.strip_prefix("bardo:")?;
        let data = serde_json::from_str(data.as_str()).ok().filter(Value::is_object)?;
        Some(match word {
            "chat" => Self::Chat(text(&data["text"])?),
            "announce" => Self::Announce {
                text: text(&data["text"])?,
                duration_ms: optional(&data["duration_ms"], ms)?.unwrap_or(DEFAULT_ANNOUNCE_MS),
            },
            "hud" => Self::Hud(HudLine {
                id: data["id"].as_str()?.into(),
                text: optional(&data["text"], text)?,
                ends_at: optional(&data["ends_at"], ms)?,
            }),
            "scoreboard" => {
                let mut rows = optional(&data["rows"], rows)?.unwrap_or_default();
                let more_rows = rows.len().saturating_sub(MAX_ROWS);
                rows.truncate(MAX_ROWS);
                let title = optional(&data["title"], text)?;
                Self::Scoreboard(Scoreboard { title, rows, more_rows })
            }
            _ => return None,
        })
    }
}

/// `Some(None)` for a field that is left out, and `None` for one that cannot be read.
fn optional<T>(value: &Value, read: fn(&Value) -> Option<T>) -> Option<Option<T>> {
    if value.is_null() { Some(None) } else { read(value).map(Some) }
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(|text| brief(text, MAX_TEXT_CHARS))
}

fn ms(value: &Value) -> Option<u64> {
    value.as_f64().filter(|ms| *ms >= 0.0).map(|ms| ms as u64)
}

fn rows(value: &Value) -> Option<Vec<(String, Number)>> {
    let row = |row: &Value| Some((text(&row["name"])?, row["score"].as_number()?.clone()));
    match value {
        // An empty Lua table.
        Value::Object(fields) if fields.is_empty() => Some(Vec::new()),
        _ => value.as_array()?.iter().map(row).collect(),
    }
}
