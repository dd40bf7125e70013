//! `bardo new`: a working gamemode with a scenario.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use bardo::Language;

use crate::{embedded, project::Project};

/// Writes the template and the SDK, into a folder that is missing or has only dot files. Returns the
/// gamemode's name.
pub fn new(dir: &Path, language: Language) -> Result<String> {
    ensure!(
        language != Language::Other,
        "there is no template for another language; docs/other-languages.md shows how to bring one"
    );
    let is_visible = |entry: &fs::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let in_use = fs::read_dir(dir).is_ok_and(|entries| entries.flatten().any(|it| is_visible(&it)));
    ensure!(
        !in_use && !dir.is_file(),
        "{} already exists and is not empty; name a new folder",
        dir.display()
    );

    let name = gamemode_name(&std::path::absolute(dir)?);
    let fields = [
        ("{{name}}", name.as_str()),
        ("{{crate}}", &crate_name(&name)),
        ("{{language}}", language.as_str()),
    ];
    let template = format!("templates/{}", language.as_str());
    for (path, text) in embedded::files("templates/common").chain(embedded::files(&template)) {
        let text = fields.iter().fold(text.to_owned(), |text, (at, value)| text.replace(at, value));
        if !dir.join(&path).exists() {
            embedded::write_if_changed(&dir.join(path), text)?;
        }
    }
    Project::open(dir)?.unpack_sdk()?;
    Ok(name)
}

/// The folder's name, as lower-case words joined by `-`.
fn gamemode_name(dir: &Path) -> String {
    let folder = dir.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_gap = |c: char| c.is_whitespace() || c.is_control() || c.is_ascii_punctuation();
    let words = folder.split(|c| is_gap(c) && c != '_').filter(|word| !word.is_empty());
    let name: String = words.collect::<Vec<_>>().join("-").chars().take(48).collect();
    if name.is_empty() { "mode".into() } else { name.trim_end_matches('-').into() }
}

/// Cargo and Go take fewer names than a manifest does.
fn crate_name(name: &str) -> String {
    let is_plain = name.is_ascii() && name.starts_with(|c: char| c.is_ascii_alphabetic());
    if is_plain { format!("{name}-gamemode") } else { "gamemode".into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_folder_gives_usable_names() {
        for (folder, name, for_cargo) in [
            ("a/My Mode!", "my-mode", "my-mode-gamemode"),
            ("a_b", "a_b", "a_b-gamemode"),
            ("1v1", "1v1", "gamemode"),
            ("Гонка два", "гонка-два", "gamemode"),
            ("\"!", "mode", "mode-gamemode"),
        ] {
            assert_eq!(gamemode_name(Path::new(folder)), name);
            assert_eq!(crate_name(name), for_cargo);
        }
    }
}
