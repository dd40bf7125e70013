//! The parameters of a connection: which there are, and what stands in for those that are left out.

use std::{collections::BTreeMap, env, error::Error};

use anyhow::{Result, anyhow, bail};
use tokio_postgres::Config;

use crate::url;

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

pub(crate) fn of_url(url: &str) -> Result<BTreeMap<String, String>> {
    let from_environment = |(name, variable): (&str, &str)| {
        Some((name.to_owned(), env::var(variable).ok().filter(|value| !value.is_empty())?))
    };
    let mut given: BTreeMap<_, _> = VARIABLES.into_iter().filter_map(from_environment).collect();
    given.extend(known(url::split(url)?)?);
    // A firewall forgets a link that is silent for minutes, and tells neither end.
    let mut defaults = vec![("keepalives_idle", "30")];
    let host = given.get("hostaddr").map_or("localhost".into(), String::clone);
    if given.entry("host".into()).or_insert(host).contains(',') {
        // A host that is down may never refuse, and the next must get its turn.
        defaults.extend([("target_session_attrs", "read-write"), ("connect_timeout", "2")]);
    }
    for (name, value) in defaults {
        given.entry(name.into()).or_insert(value.into());
    }
    Ok(given)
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

pub(crate) fn driver_config(parameters: &BTreeMap<String, String>) -> Result<Config> {
    let quoted = |(name, value): (&String, &String)| {
        format!("{name}='{}' ", value.replace('\\', r"\\").replace('\'', r"\'"))
    };
    parameters.iter().map(quoted).collect::<String>().parse().map_err(|e: tokio_postgres::Error| {
        anyhow!("the database's URL has an {}", e.source().unwrap_or(&e))
    })
}
