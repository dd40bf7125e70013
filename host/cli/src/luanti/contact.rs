//! How the game's side reaches Bardo.

use std::{
    env, fs,
    io::{ErrorKind, Read, Write},
    net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpStream},
    path::Path,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use bardo::internal::read_text;
use serde::Deserialize;
use serde_json::Value;

use crate::{network::NetworkOptions, serve::MAIN_WORLD};

const JOURNAL_FORMAT: u32 = 1;
const TIMEOUT: Duration = Duration::from_secs(30);

pub struct Contact {
    pub address: SocketAddr,
    token: Option<String>,
}

/// As adapters/luanti/saves.lua writes it.
#[derive(Deserialize)]
struct Journal {
    format: u32,
    untold: Vec<Untold>,
}

#[derive(Deserialize)]
struct Untold {
    commands: Vec<String>,
}

impl Contact {
    pub fn new(mut address: SocketAddr, network: &NetworkOptions) -> Result<Self> {
        if address.ip().is_unspecified() {
            let (v4, v6) = (Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into());
            address.set_ip(if address.is_ipv4() { v4 } else { v6 });
        }
        let token = match &network.token_file {
            Some(path) => Some(
                read_text(path)
                    .with_context(|| format!("cannot read the token in {}", path.display()))?,
            ),
            None => env::var("BARDO_TOKEN").ok(),
        };
        let token = token.map(|text| text.trim_start_matches('\u{feff}').trim().to_owned());
        ensure!(
            token.iter().flat_map(|token| token.bytes()).all(|byte| byte.is_ascii_graphic()),
            "a token is ASCII characters with no space; make one with `openssl rand -hex 32`"
        );
        Ok(Self { address, token })
    }

    pub fn as_settings(&self) -> String {
        let (address, token) = (self.address, self.token.as_deref().unwrap_or_default());
        format!("bardo.url = http://{address}/v1/worlds/{MAIN_WORLD}\nbardo.token = {token}\n")
    }

    /// Luanti's last save comes after its mods have stopped, so the adapter cannot tell of it. Only
    /// for a server that has stopped without an error: all that its journal lists is then saved.
    pub fn tell_last_save(&self, journal: &Path) -> Result<()> {
        let text = match fs::read(journal) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            text => text?,
        };
        let Journal { format, untold } = serde_json::from_slice(&text)?;
        ensure!(format == JOURNAL_FORMAT, "{} has an unknown format", journal.display());
        // A player's later commands lack the shorts of their earlier ones, so none may be skipped.
        for Untold { commands } in untold {
            for command in commands {
                let reply = self.post(&command)?;
                ensure!(reply["ok"] == true, "{reply}");
                if reply["mismatch"] == true {
                    break;
                }
            }
        }
        Ok(fs::remove_file(journal)?)
    }

    /// The command's reply.
    fn post(&self, command: &str) -> Result<Value> {
        let mut stream = TcpStream::connect_timeout(&self.address, TIMEOUT)?;
        stream.set_read_timeout(Some(TIMEOUT))?;
        let bearer = self.token.as_ref().map(|token| format!("Authorization: Bearer {token}\r\n"));
        let (bearer, length) = (bearer.unwrap_or_default(), command.len());
        let route = format!("/v1/worlds/{MAIN_WORLD}/commands");
        let head = format!("POST {route} HTTP/1.0\r\n{bearer}Content-Length: {length}\r\n\r\n");
        stream.write_all((head + command).as_bytes())?;
        let mut response = String::new();
        stream.read_to_string(&mut response)?;
        Ok(serde_json::from_str(response.lines().last().unwrap_or_default())?)
    }
}
