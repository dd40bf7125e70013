//! The flags that say how to reach a registry.

use std::{path::PathBuf, time::Duration};

use anyhow::{Result, bail};
use bardo_registry::{Access, Login};

use super::secrets;

#[derive(clap::Args)]
#[command(next_help_heading = "Reaching the registry")]
pub struct AccessOptions {
    /// Log in as this user [default: $BARDO_REGISTRY_USERNAME, or as `docker login` did]
    #[arg(long, value_name = "NAME")]
    username: Option<String>,
    /// The file with that user's password or token, in place of $BARDO_REGISTRY_PASSWORD
    #[arg(long, value_name = "FILE")]
    password_file: Option<PathBuf>,
    /// Trust the certificate authorities in this PEM file too [default: $BARDO_REGISTRY_CA_FILE]
    #[arg(long, value_name = "FILE")]
    ca_file: Option<PathBuf>,
    /// Send the login even to an http:// registry, where the network can read it
    #[arg(long)]
    login_over_http: bool,
    /// Give up on a mod after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 300, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
}

impl AccessOptions {
    pub fn access(&self) -> Result<Access> {
        let username =
            self.username.clone().or_else(|| secrets::variable("BARDO_REGISTRY_USERNAME"));
        let password = secrets::password(self.password_file.as_deref(), "BARDO_REGISTRY_PASSWORD")?;
        let login = match (username, password) {
            (Some(username), Some(password)) => Some(Login::Password { username, password }),
            (None, None) => None,
            (Some(_), None) => {
                bail!("the user has no password; set BARDO_REGISTRY_PASSWORD, or --password-file")
            }
            (None, Some(_)) => {
                bail!("the password has no user; set BARDO_REGISTRY_USERNAME, or --username")
            }
        };
        let usual_ca_file = secrets::variable("BARDO_REGISTRY_CA_FILE").map(PathBuf::from);
        Ok(Access {
            login,
            may_log_in_over_http: self.login_over_http,
            ca_file: self.ca_file.clone().or(usual_ca_file),
            timeout: Duration::from_secs(self.timeout.into()),
        })
    }
}
