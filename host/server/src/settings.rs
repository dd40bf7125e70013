//! What an operator can set of the network side.

use std::{path::PathBuf, time::Duration};

pub struct TlsFiles {
    pub chain: PathBuf,
    pub key: PathBuf,
}

pub struct Settings {
    /// Without one, the token comes from the environment. So do the other two.
    pub token_file: Option<PathBuf>,
    pub admin_token_file: Option<PathBuf>,
    pub viewer_token_file: Option<PathBuf>,
    /// Lists the worlds' tokens that are no longer good.
    pub revoked_tokens_file: Option<PathBuf>,
    pub tls: Option<TlsFiles>,
    /// With TLS, whether this machine's own programs may still speak plain HTTP.
    pub allows_plain_locally: bool,
    pub max_connections: u32,
    /// A client with this much left to read is dropped.
    pub max_backlog_bytes: usize,
    /// On shutdown, commands that still wait after this long are refused.
    pub drain: Duration,
    /// A world whose step, write or queue has taken this long is stalled.
    pub stall: Duration,
}
