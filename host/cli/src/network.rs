//! The flags of every command that listens.

use std::{
    net::{Ipv4Addr, SocketAddr, ToSocketAddrs},
    path::PathBuf,
    time::Duration,
};

use bardo_server::{Settings, TlsFiles};
use serde_json::json;

use crate::terminal::{say, say_json};

#[derive(clap::Args)]
#[command(next_help_heading = "Network")]
pub struct NetworkOptions {
    /// A file with the game server's token [default: $BARDO_TOKEN]
    #[arg(long, value_name = "FILE")]
    pub token_file: Option<PathBuf>,
    /// A file with the token that reads everything and mends [default: $BARDO_ADMIN_TOKEN]
    #[arg(long, value_name = "FILE")]
    admin_token_file: Option<PathBuf>,
    /// A file with the read-only token [default: $BARDO_VIEWER_TOKEN]
    #[arg(long, value_name = "FILE")]
    viewer_token_file: Option<PathBuf>,
    /// A file that lists the worlds' tokens to refuse; it is read again when it changes
    #[arg(long, value_name = "FILE")]
    revoked_tokens_file: Option<PathBuf>,
    /// Speak TLS, with this PEM certificate and its chain; it is read again when it changes
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The certificate's private key, as PEM with no passphrase
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// The most connections at once
    #[arg(long, value_name = "N", default_value_t = 4096, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    max_connections: u32,
    /// Drop a client that has this much left to read
    #[arg(long, value_name = "N", default_value_t = 16 << 20)]
    max_backlog_bytes: usize,
    /// On shutdown, refuse the commands that still wait after this long
    #[arg(long, value_name = "N", default_value_t = 5)]
    drain_seconds: u16,
    /// Report a world as stalled when a step, a write or its queue has taken this long
    #[arg(long, value_name = "N", default_value_t = 5000, value_parser = clap::value_parser!(u32).range(1..))]
    stall_ms: u32,
}

impl NetworkOptions {
    pub fn settings(&self) -> Settings {
        Settings {
            token_file: self.token_file.clone(),
            admin_token_file: self.admin_token_file.clone(),
            viewer_token_file: self.viewer_token_file.clone(),
            revoked_tokens_file: self.revoked_tokens_file.clone(),
            tls: (self.tls_cert.clone().zip(self.tls_key.clone()))
                .map(|(chain, key)| TlsFiles { chain, key }),
            allows_plain_locally: false,
            max_connections: self.max_connections,
            max_backlog_bytes: self.max_backlog_bytes,
            drain: Duration::from_secs(self.drain_seconds.into()),
            stall: Duration::from_millis(self.stall_ms.into()),
        }
    }
}

/// `PORT` or `:PORT` on loopback, or `HOST:PORT`.
pub fn parse_address(text: &str) -> Result<SocketAddr, String> {
    if let Ok(port) = text.strip_prefix(':').unwrap_or(text).parse() {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    let mend = "use a port, such as 7450, or HOST:PORT, such as 127.0.0.1:7450";
    let found = text.to_socket_addrs().map_err(|error| format!("{error}; {mend}"))?;
    found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| mend.into())
}

pub fn announce(json: bool) -> impl FnOnce(&'static str, SocketAddr) {
    // A server needs nobody to read this.
    move |scheme, address| {
        let url = format!("{scheme}://{address}");
        let _ = match json {
            true => say_json(&json!({ "listening": address, "url": url })),
            false => say(format!("Listening on {url}")),
        };
    }
}
