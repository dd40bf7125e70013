//! Passwords and keys, which come from files, the environment or a prompt, and never from a flag.

use std::{
    env,
    io::{self, IsTerminal},
    path::Path,
};

use anyhow::{Context, Result};
use bardo::internal::read_text;

pub const KEY_PASSWORD: &str = "BARDO_KEY_PASSWORD";

/// CI systems set a secret that they do not have to nothing.
pub fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// The file's first line, or else the variable's.
pub fn password(file: Option<&Path>, name: &str) -> Result<Option<String>> {
    let read = |path: &Path| {
        read_text(path).with_context(|| format!("{}: cannot be read", path.display()))
    };
    let text = file.map(read).transpose()?.or_else(|| variable(name));
    let first_line =
        |text: String| text.trim_start_matches('\u{feff}').lines().next().unwrap_or("").to_owned();
    Ok(text.map(first_line))
}

/// None if nobody is there to ask.
pub fn ask(prompt: &str) -> Result<Option<String>> {
    let answer = io::stdin().is_terminal().then(|| rpassword::prompt_password(prompt));
    answer
        .transpose()
        .context("cannot read a password from the terminal; give it in a file, as `--help` shows")
}
