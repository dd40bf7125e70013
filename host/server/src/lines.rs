//! Events and replies as they go on the wire.

use axum::extract::ws::Utf8Bytes;
use serde::Serialize;

pub fn to_line(item: &impl Serialize) -> Utf8Bytes {
    // Every map in an event or a reply has text keys, so this cannot fail.
    serde_json::to_string(item).unwrap_or_default().into()
}
