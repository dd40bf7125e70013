//! Finding players by part of a key or a name, as a person types it.

use unicode_normalization::UnicodeNormalization;

use crate::{protocol::Text, sanitise::is_removed, state::Player};

pub(super) struct Search {
    in_key: String,
    /// Names are sanitised, so `O'Brien` must find `OBrien`.
    in_name: String,
}

/// Without case or compatibility forms. Going by way of upper case makes `ß` and `ss`, and both
/// sigmas, the same.
fn fold(text: &str) -> String {
    text.nfkc().flat_map(char::to_uppercase).flat_map(char::to_lowercase).collect()
}

fn contains(text: &str, folded: &str) -> bool {
    match text.is_ascii() {
        _ if folded.is_empty() => false,
        true => (text.as_bytes().windows(folded.len()))
            .any(|part| part.eq_ignore_ascii_case(folded.as_bytes())),
        false => fold(text).contains(folded),
    }
}

impl Search {
    /// None for a blank text, which everyone matches.
    pub fn new(text: &Text) -> Option<Self> {
        let in_key = Some(fold(text.trim())).filter(|text| !text.is_empty())?;
        Some(Self { in_name: in_key.chars().filter(|&c| !is_removed(c)).collect(), in_key })
    }

    pub fn finds(&self, player: &Player) -> bool {
        contains(&player.key, &self.in_key) || contains(&player.name, &self.in_name)
    }
}
