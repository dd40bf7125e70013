//! Where the password comes from. A file is read for each new connection, so it can be rotated.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

#[derive(Clone)]
pub(crate) enum Password {
    None,
    Given(String),
    /// A file with nothing else in it.
    File(PathBuf),
    /// A file in the format of `.pgpass`, and the host, port, database and user to look up.
    Listed(PathBuf, [String; 4]),
}

impl Password {
    pub fn read(&self) -> Result<Option<String>> {
        Ok(match self {
            Self::None => None,
            Self::Given(password) => Some(password.clone()),
            Self::File(path) => {
                let text = read_file(path)?;
                let mut lines = text.lines().filter(|line| !line.trim().is_empty());
                let (password, more) = (lines.next(), lines.next());
                ensure!(
                    password.is_some() && more.is_none(),
                    "{} must hold the database's password, alone on one line",
                    path.display()
                );
                password.map(Into::into)
            }
            Self::Listed(path, wanted) => read_file(path)?.lines().find_map(|line| {
                let fields = fields(line);
                let fits = fields.iter().zip(wanted).all(|(field, it)| field == "*" || field == it);
                fields.into_iter().nth(wanted.len()).filter(|_| fits)
            }),
        })
    }
}

fn read_file(path: &Path) -> Result<String> {
    let text = bardo::internal::read_text(path)
        .with_context(|| format!("cannot read {}, the password's file", path.display()))?;
    Ok(text.trim_start_matches('\u{feff}').into())
}

/// Colons part them, and a backslash escapes.
fn fields(line: &str) -> Vec<String> {
    let (mut fields, mut field, mut characters) = (Vec::new(), String::new(), line.chars());
    while let Some(character) = characters.next() {
        match character {
            ':' => fields.push(std::mem::take(&mut field)),
            '\\' => field.extend(characters.next()),
            _ => field.push(character),
        }
    }
    fields.push(field);
    fields
}
