//! What can be had from a line that is not JSON as it stands.

use serde::Deserialize;

use super::Json;

/// The longest line that is read as a command.
pub const MAX_LINE_BYTES: usize = 1 << 20;

/// Games cut names inside a character: in UTF-8, or between the two `\u` escapes of an emoji. Each
/// broken piece becomes U+FFFD.
pub(super) fn decode_lossily(line: &[u8]) -> String {
    let text = String::from_utf8_lossy(line);
    let (mut whole, mut rest) = (String::with_capacity(text.len()), &*text);
    while let Some(start) = rest.find('\\') {
        whole.push_str(&rest[..start]);
        rest = &rest[start..];
        let unit = |at: usize| {
            let digits = rest.get(at..at + 6)?.strip_prefix("\\u")?;
            u16::from_str_radix(digits, 16).ok()
        };
        let (length, is_broken) = match (unit(0), unit(6)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => (12, false),
            (Some(0xd800..0xe000), _) => (6, true),
            _ => (if rest.starts_with("\\\\") { 2 } else { 1 }, false),
        };
        whole.push_str(if is_broken { "\\ufffd" } else { &rest[..length] });
        rest = &rest[length..];
    }
    whole + rest
}

/// The line's own `id`, wherever it stands. This follows only quotes and brackets, so that it gets
/// past a `NaN`, and needs no end.
pub(super) fn id(line: &[u8]) -> Option<Json> {
    let line = &line[..line.len().min(MAX_LINE_BYTES)];
    let (mut depth, mut text_start, mut is_escaped) = (0_i32, None, false);
    for (at, byte) in line.iter().enumerate() {
        match (text_start, byte) {
            _ if std::mem::take(&mut is_escaped) => {}
            (Some(_), b'\\') => is_escaped = true,
            (Some(start), b'"') => {
                if depth == 1
                    && &line[start..at] == b"id"
                    && let Some(value) = line[at + 1..].trim_ascii_start().strip_prefix(b":")
                {
                    return whole_value(value);
                }
                text_start = None;
            }
            (None, b'"') => text_start = Some(at + 1),
            (None, b'{' | b'[') => depth += 1,
            (None, b'}' | b']') => depth -= 1,
            _ => {}
        }
    }
    None
}

fn whole_value(from: &[u8]) -> Option<Json> {
    // A number that runs to the end of a cut line may be the start of another command's id.
    let may_be_cut = from.trim_ascii_start().iter().all(u8::is_ascii_digit);
    let text = decode_lossily(from);
    Json::deserialize(&mut serde_json::Deserializer::from_str(&text)).ok().filter(|_| !may_be_cut)
}
