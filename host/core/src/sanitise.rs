//! Makes names safe to show in any chat line or page.

use unicode_normalization::UnicodeNormalization;

use crate::protocol::Text;

pub(crate) const MAX_CHARS: usize = 64;

/// Sanitising twice changes nothing. What is left of nothing is `unknown`.
pub(crate) fn sanitise(text: &Text) -> Text {
    let plain = |byte: u8| byte.is_ascii() && !is_removed(byte.into());
    if (1..=MAX_CHARS).contains(&text.len()) && text.bytes().all(plain) && *text == text.trim() {
        return text.clone();
    }
    // The second pass joins what a removed character had kept apart.
    let clean: String = text.nfkc().filter(|&c| !is_removed(c)).nfkc().take(MAX_CHARS).collect();
    match clean.trim() {
        "" => Text::UNKNOWN,
        clean => clean.into(),
    }
}

pub(crate) fn is_removed(c: char) -> bool {
    let markup = matches!(c, '<' | '>' | '\'' | '"' | '&');
    let zero_width = matches!(
        c,
        '\u{ad}' | '\u{34f}' | '\u{180e}' | '\u{200b}'..='\u{200d}' | '\u{2060}'..='\u{2064}'
            | '\u{206a}'..='\u{206f}' | '\u{feff}'
    );
    let bidi = matches!(
        c,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
    );
    markup || zero_width || bidi || c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')
}

#[cfg(test)]
mod tests {
    use rand_pcg::{Pcg32, rand_core::Rng};

    use super::*;

    #[test]
    fn removes_what_could_deceive_or_inject() {
        for (raw, clean) in [
            ("Goblin<script>alert(1)</script>", "Goblinscriptalert(1)/script"),
            ("＜b＞Ｇｏｂｌｉｎ＆", "bGoblin"),
            ("ad\u{200b}min\u{202e}\u{2066}\u{61c}", "admin"),
            ("a\u{1b}[31m\r\n\u{2028}\u{85}b", "a[31mb"),
            ("e\u{200b}\u{301}", "é"),
            ("  Дракон 竜 ", "Дракон 竜"),
            (" <>\u{feff} ", "unknown"),
            ("", "unknown"),
            (&"é".repeat(100), &"é".repeat(64)),
            (&format!("{} tail", "a".repeat(63)), &"a".repeat(63)),
        ] {
            assert_eq!(sanitise(&raw.into()), clean, "{raw:?}");
        }
    }

    #[test]
    fn sanitising_twice_changes_nothing() {
        let awkward: Vec<char> =
            "ae <≮\u{338}\u{301}\u{323}\u{200d}\u{a0}¨ﷺ\u{1100}\u{1161}\u{11a8}＂\t"
                .chars()
                .collect();
        let mut rng = Pcg32::new(1, 1);
        for _ in 0..3000 {
            let pick = |_| awkward[rng.next_u32() as usize % awkward.len()];
            let raw: String = (0..90).map(pick).collect();
            let once = sanitise(&raw.into());
            assert_eq!(sanitise(&once), once);
            assert!(once.chars().count() <= MAX_CHARS && !once.chars().any(is_removed));
        }
    }
}
