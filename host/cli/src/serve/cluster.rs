//! The flags of a node.

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, Result};
use bardo::internal::read_text;
use bardo_postgres::Address;
use bardo_server::Membership;

#[derive(clap::Args)]
#[command(next_help_heading = "Several machines")]
#[command(group(
    clap::ArgGroup::new("database").conflicts_with_all(["stdio", "db", "data", "record"])
))]
pub struct ClusterOptions {
    /// Store the worlds in PostgreSQL, and share them with the other nodes that do
    #[arg(
        long,
        value_name = "URL",
        env = "BARDO_STORE",
        hide_env_values = true,
        group = "database"
    )]
    store: Option<String>,
    /// A file with that URL
    #[arg(long, value_name = "FILE", group = "database")]
    store_file: Option<PathBuf>,
    /// A file with the database's password [default: the URL's, or $PGPASSWORD]
    #[arg(long, value_name = "FILE", env = "BARDO_STORE_PASSWORD_FILE", requires = "database")]
    store_password_file: Option<PathBuf>,
    /// Other nodes take this one's worlds when it has been silent for this long
    #[arg(long, value_name = "N", default_value_t = 10, requires = "database", value_parser = clap::value_parser!(u64).range(1..=3600))]
    lease_seconds: u64,
    /// Where other nodes reach this one: HOST or HOST:PORT [default: where it listens]
    #[arg(long, value_name = "ADDR", env = "BARDO_ADVERTISE", requires = "database")]
    advertise: Option<String>,
    /// What the console and the metrics call this node
    #[arg(long, value_name = "NAME", env = "BARDO_NODE_NAME", requires = "database")]
    node_name: Option<String>,
    /// Let this node's configs and mods replace the stored ones, even while other nodes run those
    #[arg(long, requires = "database")]
    pub replace_worlds: bool,
}

impl ClusterOptions {
    /// None on one machine.
    pub fn membership(&self) -> Result<Option<Membership>> {
        let url = match (&self.store, &self.store_file) {
            (Some(url), _) => url.clone(),
            (_, Some(path)) => read_text(path)
                .with_context(|| format!("cannot read the database's URL in {}", path.display()))?,
            _ => return Ok(None),
        };
        let mut store = Address::parse(&url)?;
        if let Some(path) = &self.store_password_file {
            store = store.with_password_file(path.clone())?;
        }
        Ok(Some(Membership {
            store,
            lease: Duration::from_secs(self.lease_seconds),
            advertise: self.advertise.clone(),
            name: self.node_name.clone(),
        }))
    }
}
