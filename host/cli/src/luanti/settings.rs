//! Luanti's settings. Luanti rewrites its config file when it stops, so it is given a copy of the
//! user's, between our defaults and what the adapter needs.

use std::{
    collections::BTreeMap,
    net::{Ipv4Addr, UdpSocket},
    path::Path,
};

use anyhow::{Context, Result, anyhow, ensure};
use bardo::internal::read_text;

const DEFAULT_PORT: u16 = 30000;
const HEADING: &str = "# `bardo luanti` writes this file anew at each start. Pass your own settings \
                       with --luanti-config.\n";
/// Some builds serve metrics on a fixed port, and abort if another server has it.
const DEFAULTS: &str =
    "enable_damage = true\nenable_pvp = true\nprometheus_listener_address = 127.0.0.1:0\n";
/// For a user who has given no settings.
const THIS_MACHINE_ONLY: &str = "bind_address = 127.0.0.1\nipv6_server = false\n";
const QUOTES: &str = r#"""""#;

pub struct Settings {
    pub text: String,
    pub port: u16,
    /// None if Luanti listens on every address.
    pub address: Option<String>,
    pub is_default: bool,
}

impl Settings {
    pub fn read(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path else {
            // Debian's package runs a server of its own on the usual port.
            let is_free = |port: &u16| UdpSocket::bind((Ipv4Addr::LOCALHOST, *port)).is_ok();
            let port = (DEFAULT_PORT..DEFAULT_PORT + 100).find(is_free).unwrap_or(DEFAULT_PORT);
            return Self::around(&format!("{THIS_MACHINE_ONLY}port = {port}"), true);
        };
        let text = read_text(path).context("cannot be read");
        text.and_then(|text| Self::around(&text, false)).with_context(|| path.display().to_string())
    }

    fn around(own: &str, is_default: bool) -> Result<Self> {
        let lines: Vec<_> = own.trim_start_matches('\u{feff}').lines().collect();
        let values = parse(&lines)?;
        let port = values.get("port").map_or(Ok(DEFAULT_PORT), |port| {
            let number = port.parse().ok().filter(|number| *number > 0);
            number.ok_or_else(|| anyhow!("`port` is `{port}`; use a number from 1 to 65535"))
        })?;
        let is_off = |value: &&str| matches!(&*value.to_lowercase(), "false" | "no" | "n" | "0");
        if values.get("enable_damage").is_some_and(is_off) {
            tracing::warn!("Luanti's settings turn `enable_damage` off, so nobody will die");
        }
        let others = values.get("secure.http_mods").copied().unwrap_or_default().split(',');
        let others = others.map(str::trim).filter(|name| !matches!(*name, "" | "bardo"));
        let http_mods = others.chain(["bardo"]).collect::<Vec<_>>().join(",");
        // The last line for a name counts. Left empty, the adapter's two come from its own file.
        let needed = format!("secure.http_mods = {http_mods}\nbardo.url =\nbardo.token =\n");
        let address =
            values.get("bind_address").filter(|at| !matches!(**at, "" | "0.0.0.0" | "::"));
        Ok(Self {
            text: format!("{HEADING}{DEFAULTS}{}\n{needed}", lines.join("\n")),
            port,
            address: address.map(|address| (*address).to_owned()),
            is_default,
        })
    }
}

/// The plain settings: those outside every group in braces and every text in triple quotes.
fn parse<'a>(lines: &[&'a str]) -> Result<BTreeMap<&'a str, &'a str>> {
    let (mut values, mut open_groups) = (BTreeMap::new(), Vec::new());
    let mut lines = lines.iter().zip(1..);
    while let Some((line, number)) = lines.next() {
        let line = line.trim();
        if line == "}" {
            open_groups.pop();
        }
        let Some((name, value)) = line.split_once('=').filter(|_| !line.starts_with('#')) else {
            continue;
        };
        match value.trim() {
            "{" => open_groups.push(number),
            QUOTES => ensure!(
                lines.any(|(line, _)| *line == QUOTES),
                "the text that starts on line {number} has no end; add a line with only {QUOTES}"
            ),
            value if open_groups.is_empty() => _ = values.insert(name.trim(), value),
            _ => {}
        }
    }
    match open_groups.first() {
        Some(number) => Err(anyhow!("the group that starts on line {number} has no end; add a }}")),
        None => Ok(values),
    }
}
