//! Text for players, which any game can show. Each function is an [`emit`], and needs that
//! permission.

use serde_json::{Value, json};

use crate::{Audience, Json, Refusal, emit, now_ms};

fn send(name: &str, data: &Value, to: Audience) -> Result<(), Refusal> {
    emit(name, Some(Json::new(data)), to)
}

/// A line in the chat.
pub fn chat(text: &str, to: Audience) -> Result<(), Refusal> {
    send("bardo:chat", &json!({ "text": text }), to)
}

/// Large text, for a few seconds.
pub fn announce(text: &str, to: Audience) -> Result<(), Refusal> {
    send("bardo:announce", &json!({ "text": text }), to)
}

/// A line that stays on the screen until the same `id` replaces it. `None` clears it.
pub fn hud(id: &str, text: Option<&str>, to: Audience) -> Result<(), Refusal> {
    let data = text.map_or_else(|| json!({ "id": id }), |text| json!({ "id": id, "text": text }));
    send("bardo:hud", &data, to)
}

/// A [`hud`] line with the time left after its text. It clears itself after the delay.
pub fn countdown(id: &str, text: &str, delay_ms: u32, to: Audience) -> Result<(), Refusal> {
    let ends_at = now_ms() + u64::from(delay_ms);
    send("bardo:hud", &json!({ "id": id, "text": text, "ends_at": ends_at }), to)
}

/// Replaces the scoreboard with these names and scores, in this order. No rows hides it. A score
/// that is not finite is [`Refusal::InvalidData`].
pub fn scoreboard(title: Option<&str>, rows: &[(&str, f64)], to: Audience) -> Result<(), Refusal> {
    let row = |&(name, score): &(&str, f64)| {
        // `Display` writes 3 where serde would write 3.0, and nothing that parses for NaN.
        let score: Value = score.to_string().parse().map_err(|_| Refusal::InvalidData)?;
        Ok(json!({ "name": name, "score": score }))
    };
    let mut data = json!({ "rows": rows.iter().map(row).collect::<Result<Vec<_>, Refusal>>()? });
    if let Some(title) = title {
        data["title"] = title.into();
    }
    send("bardo:scoreboard", &data, to)
}
