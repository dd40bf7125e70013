//! What an operator can set of the network side.

use std::{path::PathBuf, time::Duration};

pub struct Settings {
    /// Without one, the token comes from the environment. So do the other two.
    pub token_file: Option<PathBuf>,
    pub admin_token_file: Option<PathBuf>,
    pub viewer_token_file: Option<PathBuf>,
    pub max_connections: u32,
    /// A client with this much left to read is dropped.
    pub max_backlog_bytes: usize,
    /// On shutdown, commands that still wait after this long are refused.
    pub drain: Duration,
    /// A world whose step, write or queue has taken this long is stalled.
    pub stall: Duration,
}
