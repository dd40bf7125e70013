//! Who a registry is told that we are, and the logins that `docker login` has stored.

use std::{
    env,
    io::{ErrorKind, Read, Write},
    path::PathBuf,
    process::{Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use anyhow::{Context, Result, anyhow, ensure};
use bardo::internal::read_text;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use crate::reference::Reference;

const DOCKER_HUB: &str = "https://index.docker.io/v1/";
const MAX_HELPER_BYTES: u64 = 1 << 20;

/// It has no `Debug`, so that no message can show it.
#[derive(Clone)]
pub enum Login {
    Password {
        username: String,
        password: String,
    },
    /// OAuth's refresh token, which some registries give `docker login` in place of the password.
    IdentityToken(String),
}

impl Login {
    /// The value of an `Authorization` header.
    pub(crate) fn basic(&self) -> Option<String> {
        let Self::Password { username, password } = self else { return None };
        Some(format!("Basic {}", BASE64_STANDARD.encode(format!("{username}:{password}"))))
    }

    /// What Docker's config has for this registry, and for no other.
    pub(crate) fn stored(reference: &Reference, patience: Duration) -> Result<Option<Self>> {
        let folder = env::var_os("DOCKER_CONFIG").filter(|it| !it.is_empty()).map(PathBuf::from);
        let Some(folder) = folder.or_else(|| Some(env::home_dir()?.join(".docker"))) else {
            return Ok(None);
        };
        let path = folder.join("config.json");
        let unreadable = || format!("{} cannot be read", path.display());
        let text = match read_text(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.with_context(unreadable)?,
        };
        let config: Value =
            serde_json::from_str(text.trim_start_matches('\u{feff}')).with_context(unreadable)?;
        let server = if reference.is_docker_hub() { DOCKER_HUB } else { &reference.registry };
        let helper = entry_for(&config["credHelpers"], server).unwrap_or(&config["credsStore"]);
        if let Some(helper) = helper.as_str().filter(|name| !name.is_empty())
            && let Some(login) = ask_helper(helper, server, patience)?
        {
            return Ok(Some(login));
        }
        entry_for(&config["auths"], server)
            .map_or(Ok(None), Self::of_entry)
            .with_context(unreadable)
    }

    fn of_entry(entry: &Value) -> Result<Option<Self>> {
        let field = |key: &str| entry[key].as_str().filter(|text| !text.is_empty());
        if let Some(token) = field("identitytoken") {
            return Ok(Some(Self::IdentityToken(token.into())));
        }
        let Some(auth) = field("auth") else {
            return Ok(field("username").zip(field("password")).map(Self::of_pair));
        };
        let pair = BASE64_STANDARD.decode(auth).ok().and_then(|it| String::from_utf8(it).ok());
        let pair = pair.as_deref().and_then(|pair| pair.split_once(':'));
        Ok(Some(Self::of_pair(
            pair.context("an `auth` is not USER:PASSWORD in base64; run `docker login` again")?,
        )))
    }

    fn of_pair((username, password): (&str, &str)) -> Self {
        match username {
            "<token>" => Self::IdentityToken(password.into()),
            _ => Self::Password { username: username.into(), password: password.into() },
        }
    }
}

/// Docker's keys are hosts, or URLs of them.
fn entry_for<'a>(table: &'a Value, server: &str) -> Option<&'a Value> {
    let host = |key: &str| {
        let key = key.split_once("://").map_or(key, |(_, rest)| rest);
        let host = key.split('/').next().unwrap_or_default().to_ascii_lowercase();
        if host == "docker.io" { "index.docker.io".into() } else { host }
    };
    let mut entries = table.as_object()?.iter();
    table.get(server).or_else(|| Some(entries.find(|(key, _)| host(key) == host(server))?.1))
}

fn ask_helper(name: &str, server: &str, patience: Duration) -> Result<Option<Login>> {
    let program = format!("docker-credential-{name}");
    let mut command = Command::new(&program);
    command.arg("get").stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().with_context(|| format!("{program} cannot be run"))?;
    let (stdin, stdout) = child.stdin.take().zip(child.stdout.take()).context("lost a pipe")?;
    let (server, (sender, answer)) = (server.to_owned(), mpsc::channel());
    thread::spawn(move || {
        // A helper that fails at once does not read, and says why in its output.
        let _ = { stdin }.write_all(server.as_bytes());
        let mut text = String::new();
        let _ = stdout.take(MAX_HELPER_BYTES).read_to_string(&mut text);
        let _ = sender.send(text);
    });
    let text = answer.recv_timeout(patience);
    let _ = child.kill().and_then(|()| child.wait());
    let text = text.map_err(|_| {
        anyhow!(
            "{program} did not answer in time; unlock it, or use --username and --password-file"
        )
    })?;
    let found: Value = serde_json::from_str(&text).unwrap_or_default();
    let pair = found["Username"].as_str().zip(found["Secret"].as_str());
    ensure!(pair.is_some() || text.contains("not found"), "{program} gave no login");
    Ok(pair.filter(|(_, secret)| !secret.is_empty()).map(Login::of_pair))
}
