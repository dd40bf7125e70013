//! Where a database is, and how to connect to it.

use std::{
    collections::BTreeMap,
    env,
    error::Error,
    fmt,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, ToSocketAddrs, UdpSocket},
    path::PathBuf,
};

use anyhow::{Context, Result, anyhow, bail};
use tokio_postgres::{Client, Config, config::Host};

use crate::{error::of_connecting, password::Password, tls::Tls, url};

/// The parameters that Bardo reads itself.
const OWN: [&str; 10] = [
    "password",
    "passfile",
    "ssl",
    "sslaccept",
    "sslmode",
    "sslrootcert",
    "sslcert",
    "sslkey",
    "commit_connections",
    "commit_worlds",
];
/// Those that the driver reads.
const DRIVERS: [&str; 15] = [
    "host",
    "hostaddr",
    "port",
    "user",
    "dbname",
    "options",
    "sslnegotiation",
    "channel_binding",
    "connect_timeout",
    "tcp_user_timeout",
    "keepalives",
    "keepalives_idle",
    "keepalives_interval",
    "target_session_attrs",
    "load_balance_hosts",
];
/// Those that ask for nothing that Bardo does not do anyway, or that only label a connection.
const NEEDLESS: [&str; 8] = [
    "application_name",
    "fallback_application_name",
    "client_encoding",
    "sslsni",
    "sslcompression",
    "ssl_min_protocol_version",
    "gssencmode",
    "supa",
];
const VARIABLES: [(&str, &str); 10] = [
    ("host", "PGHOST"),
    ("port", "PGPORT"),
    ("user", "PGUSER"),
    ("dbname", "PGDATABASE"),
    ("password", "PGPASSWORD"),
    ("passfile", "PGPASSFILE"),
    ("sslmode", "PGSSLMODE"),
    ("sslrootcert", "PGSSLROOTCERT"),
    ("sslcert", "PGSSLCERT"),
    ("sslkey", "PGSSLKEY"),
];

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
    pub fn is_url(text: &str) -> bool {
        text.contains("://")
    }

    /// Reads a URL as libpq does, with PGPASSWORD and its like for what the URL leaves out.
    pub fn parse(url: &str) -> Result<Self> {
        let from_environment = |(name, variable): (&str, &str)| {
            Some((name.to_owned(), env::var(variable).ok().filter(|value| !value.is_empty())?))
        };
        let mut given: BTreeMap<_, _> =
            VARIABLES.into_iter().filter_map(from_environment).collect();
        given.extend(known(url::parameters(url)?)?);
        let host = given.get("hostaddr").map_or("localhost".into(), String::clone);
        if given.entry("host".into()).or_insert(host).contains(',') {
            given.entry("target_session_attrs".into()).or_insert("read-write".into());
        }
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
        let mut config = driver_config(&given)?;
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
        Ok(local.context("this machine has no route to the database")?.ip())
    }
}

/// Other drivers' parameters are passed over, unless that could weaken the link.
fn known(parameters: Vec<(String, String)>) -> Result<Vec<(String, String)>> {
    let (mut kept, mut may_be_secret) = (Vec::new(), false);
    for (name, value) in parameters {
        let which = match may_be_secret {
            true => "the parameter after `password`".into(),
            false => format!("`{}`", name.escape_debug()),
        };
        if OWN.contains(&name.as_str()) || DRIVERS.contains(&name.as_str()) {
            may_be_secret = name == "password";
            kept.push((name, value));
        } else if NEEDLESS.contains(&name.as_str()) {
            may_be_secret = false;
        } else if name.starts_with("ssl") || name.starts_with("require") {
            bail!("the database's URL has {which}, which Bardo does not know; mend or remove it");
        } else {
            tracing::warn!("the database's URL has {which}, which Bardo does not use");
        }
    }
    Ok(kept)
}

fn driver_config(parameters: &BTreeMap<String, String>) -> Result<Config> {
    let quoted = |(name, value): (&String, &String)| {
        format!("{name}='{}' ", value.replace('\\', r"\\").replace('\'', r"\'"))
    };
    parameters.iter().map(quoted).collect::<String>().parse().map_err(|e: tokio_postgres::Error| {
        anyhow!("the database's URL has an {}", e.source().unwrap_or(&e))
    })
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
