//! `bardo keygen`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use bardo_registry::SigningKey;
use serde_json::json;

use super::secrets::{self, KEY_PASSWORD};
use crate::terminal::{say, say_json};

#[derive(clap::Args)]
pub struct Args {
    /// The secret key's file. The public key goes beside it [default: ~/.minisign/minisign.key]
    file: Option<PathBuf>,
    /// The file with the key's password, in place of $BARDO_KEY_PASSWORD or a prompt
    #[arg(long, value_name = "FILE")]
    key_password_file: Option<PathBuf>,
    /// Leave the key unencrypted, as for a CI system's store of secrets
    #[arg(long, conflicts_with = "key_password_file")]
    no_password: bool,
}

pub fn run(args: &Args, json: bool) -> Result<()> {
    let path = args.file.clone().map_or_else(SigningKey::usual_path, Ok)?;
    let password = || (!args.no_password).then(|| new_password(args)).transpose();
    let (key, public_path) = SigningKey::generate(&path, password)?;
    let (secret, public) = (path.display().to_string(), public_path.display().to_string());
    if json {
        let made = json!({ "public_key": key, "secret_file": secret, "public_file": public });
        return Ok(say_json(&made)?);
    }
    say(format!("The secret key is in {secret}. Keep it private, and keep a copy."))?;
    say(format!("Give hosts the public key, which is also in {public}:"))?;
    Ok(say(key)?)
}

fn new_password(args: &Args) -> Result<String> {
    let password = match secrets::password(args.key_password_file.as_deref(), KEY_PASSWORD)? {
        Some(password) => password,
        None => {
            let password = secrets::ask("A password for the key: ")?.with_context(|| {
                format!("no terminal to ask for a password; set {KEY_PASSWORD}, or --no-password")
            })?;
            let is_same = secrets::ask("Once more: ")?.as_ref() == Some(&password);
            ensure!(is_same, "the passwords differ; try again");
            password
        }
    };
    ensure!(!password.is_empty(), "the password is empty; for a key with none, pass --no-password");
    Ok(password)
}
