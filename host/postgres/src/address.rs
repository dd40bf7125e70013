//! Where a database is, and how to connect to it.

use std::{
    fmt,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, ToSocketAddrs, UdpSocket},
    path::PathBuf,
};

use anyhow::{Context, Result};
use tokio_postgres::{Client, Config, config::Host};

use crate::{error::of_connecting, parameters, password::Password, tls::Tls};

/// A database's URL, understood. It shows as the URL without its password and parameters.
#[derive(Clone)]
pub struct Address {
    config: Config,
    password: Password,
    tls: Tls,
    shown: String,
    /// How many statements may store batches at once.
    pub(crate) commit_connections: usize,
    /// The most worlds in one of them.
    pub(crate) commit_worlds: usize,
}

impl Address {
    /// Whether this is meant as a URL, and not as a file's name. It may have a password either way.
    #[doc(hidden)]
    pub fn is_url(text: &str) -> bool {
        let scheme = text.split_once(':').map(|(scheme, _)| scheme.to_ascii_lowercase());
        text.contains("://") || matches!(scheme.as_deref(), Some("postgres" | "postgresql"))
    }

    /// Reads a URL as libpq does, with PGPASSWORD and its like for what the URL leaves out.
    pub fn parse(url: &str) -> Result<Self> {
        let mut given = parameters::of_url(url)?;
        let part =
            |name: &str, default: &str| given.get(name).map_or(default.into(), String::clone);
        let (host, port, user) = (part("host", ""), part("port", "5432"), part("user", ""));
        let database = part("dbname", &user);
        let at = if user.is_empty() { "" } else { "@" };
        let shown = format!("postgres://{user}{at}{host}:{port}/{database}");

        let tls = Tls::new(|name| given.remove(name))?;
        tls.connector()?;
        let password = match (given.remove("password"), given.remove("passfile")) {
            (Some(password), _) => Password::Given(password),
            (None, Some(file)) => Password::Listed(file.into(), [host, port, database, user]),
            (None, None) => Password::None,
        };
        let mut count = |name: &str, default: usize| {
            let count = given.remove(name).map_or(Some(default), |text| text.parse().ok());
            let count = count.filter(|count| (1..=1024).contains(count));
            count.with_context(|| format!("`{name}` in the database's URL must be from 1 to 1024"))
        };
        let (commit_connections, commit_worlds) =
            (count("commit_connections", 2)?, count("commit_worlds", 256)?);
        let mut config = parameters::driver_config(&given)?;
        config.ssl_mode(tls.mode);
        Ok(Self { config, password, tls, shown, commit_connections, commit_worlds })
    }

    /// Takes the password from this file alone, which is read again for each new connection.
    pub fn with_password_file(self, file: PathBuf) -> Result<Self> {
        let password = Password::File(file);
        password.read()?;
        Ok(Self { password, ..self })
    }

    /// The connection works for as long as the future that comes with it is run.
    pub(crate) async fn connect(
        &self,
        application: &str,
    ) -> Result<(Client, impl Future<Output = ()> + Send + use<>)> {
        let mut config = self.config.clone();
        config.application_name(application);
        if let Some(password) = self.password.read()? {
            config.password(password);
        }
        let connected = config.connect(self.tls.connector()?).await;
        let (client, connection) = connected.map_err(of_connecting)?;
        // Its error reaches whoever was waiting for an answer.
        Ok((client, async { drop(connection.await) }))
    }

    pub(crate) fn local_ip(&self) -> Result<IpAddr> {
        let host = match (self.config.get_hostaddrs().first(), self.config.get_hosts().first()) {
            (Some(address), _) => address.to_string(),
            (None, Some(Host::Tcp(name))) => name.clone(),
            _ => return Ok(Ipv4Addr::LOCALHOST.into()),
        };
        let port = self.config.get_ports().first().map_or(5432, |port| *port);
        let mut servers: Vec<_> = (host, port).to_socket_addrs()?.collect();
        servers.sort_by_key(|server| server.is_ipv6());
        let towards = |server: std::net::SocketAddr| {
            let any: IpAddr = match server.is_ipv4() {
                true => Ipv4Addr::UNSPECIFIED.into(),
                false => Ipv6Addr::UNSPECIFIED.into(),
            };
            // This only looks up the route, and sends nothing.
            let socket = UdpSocket::bind((any, 0)).ok()?;
            socket.connect(server).and_then(|()| socket.local_addr()).ok()
        };
        let local = servers.into_iter().find_map(towards);
        Ok(local.context("this machine has no route to the database; name its own address with `--advertise`")?.ip())
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.shown)
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.shown)
    }
}
