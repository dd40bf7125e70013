//! How the game's side reaches Bardo.

use std::{
    fs,
    io::ErrorKind,
    net::{Ipv4Addr, Ipv6Addr, SocketAddr},
    path::Path,
};

use anyhow::{Result, ensure};
use bardo_server::{Remote, read_token};
use serde::Deserialize;

use crate::{network::NetworkOptions, serve::MAIN_WORLD};

const JOURNAL_FORMAT: u32 = 1;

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
        let token = read_token(network.token_file.as_deref(), "BARDO_TOKEN")?;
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
        ensure!(
            format == JOURNAL_FORMAT,
            "{} is from a newer Bardo; upgrade this one",
            journal.display()
        );
        let bardo = Remote::new(&self.address.to_string(), MAIN_WORLD, self.token.clone(), None)?;
        // A player's later commands lack the shorts of their earlier ones, so none may be skipped.
        for Untold { commands } in untold {
            for command in commands {
                let reply = bardo.post(&command)?;
                ensure!(reply["ok"] == true, "{reply}");
                if reply["mismatch"] == true {
                    break;
                }
            }
        }
        Ok(fs::remove_file(journal)?)
    }
}
