//! Spelling a word so that a printed command can be pasted.

use std::path::Path;

/// A path as this system's shell takes it.
pub fn quoted(path: &Path) -> String {
    let text = path.display().to_string();
    if cfg!(windows) { for_windows(&text) } else { for_posix(&text) }
}

fn is_plain(text: &str, harmless: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || harmless.contains(c))
}

fn for_posix(text: &str) -> String {
    if is_plain(text, "/._-:") { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

/// For both cmd and PowerShell where one spelling serves both, and otherwise for PowerShell, which
/// also takes typographic quotes for plain ones.
fn for_windows(text: &str) -> String {
    if is_plain(text, r"\/._-:") {
        return text.into();
    }
    if text.contains(['$', '`', '%', '"', '“', '”', '„']) {
        let double = |text: String, quote: &str| text.replace(quote, &quote.repeat(2));
        return format!("'{}'", ["'", "‘", "’", "‚", "‛"].into_iter().fold(text.into(), double));
    }
    // A backslash before the closing quote would escape it.
    let last_backslashes = &text[text.trim_end_matches('\\').len()..];
    format!("\"{text}{last_backslashes}\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_gets_its_own_quotes() {
        for (text, posix, windows) in [
            ("modes/гонка", "modes/гонка", "modes/гонка"),
            ("", "''", r#""""#),
            (r"C:\modes\a", r"'C:\modes\a'", r"C:\modes\a"),
            ("Ada's & co", r"'Ada'\''s & co'", r#""Ada's & co""#),
            (r"my mode\", r"'my mode\'", r#""my mode\\""#),
            ("$(x)'’", r"'$(x)'\''’'", "'$(x)''’’'"),
        ] {
            assert_eq!([for_posix(text), for_windows(text)], [posix, windows]);
        }
    }
}
