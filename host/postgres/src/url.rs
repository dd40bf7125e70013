//! From a pasted URL to libpq's parameters. A mistake can put a piece of the password anywhere in
//! a URL, so no error here quotes one.

use anyhow::{Context, Result, bail, ensure};
use percent_encoding::percent_decode_str;

const FORM: &str = "write it as postgres://USER@HOST:PORT/DATABASE, and percent-encode any of \
                    `@ : / ? # & %` in a password, or give that in PGPASSWORD";

/// The parameters whose values may have an `@` that is not encoded.
const WITH_AT: [&str; 8] = [
    "user",
    "password",
    "options",
    "application_name",
    "passfile",
    "sslrootcert",
    "sslcert",
    "sslkey",
];

/// Names and values, where a later one replaces an earlier one.
pub(crate) fn split(url: &str) -> Result<Vec<(String, String)>> {
    let url = url.trim_start_matches('\u{feff}').trim().trim_matches(['"', '\'']);
    let Some((_, rest)) = url.split_once("://").filter(|(scheme, _)| is_ours(scheme)) else {
        bail!("the database's URL does not begin with postgres://; {FORM}");
    };
    let (place, query) = rest.split_once('?').unwrap_or((rest, ""));
    // The last `@`, so that a password may have one of its own, or a `/`.
    let (credentials, place) = place.rsplit_once('@').unwrap_or(("", place));
    let (user, password) = credentials.split_once(':').unwrap_or((credentials, ""));
    let (servers, database) = place.split_once('/').unwrap_or((place, ""));
    let servers: Option<Vec<_>> = servers.split(',').map(host_and_port).collect();
    let servers =
        servers.with_context(|| format!("the database's URL has a bad host or port; {FORM}"))?;
    let (hosts, ports): (Vec<_>, Vec<_>) = servers.into_iter().unzip();
    let (hosts, ports) = (hosts.join(","), ports.join(","));

    let mut all = vec![
        ("password", password),
        ("user", user),
        ("host", hosts.as_str()),
        ("port", ports.as_str()),
        ("dbname", database),
    ];
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        let is_sound = |(name, value): &(&str, &str)| {
            !name.contains('@') && (!value.contains('@') || WITH_AT.contains(name))
        };
        let pair = pair.split_once('=').filter(is_sound);
        all.push(pair.with_context(|| format!("the database's URL has a bad parameter; {FORM}"))?);
    }
    all.retain(|(_, value)| !value.is_empty());
    all.into_iter()
        .map(|(name, value)| Ok((decode(name)?.to_lowercase(), decode(value)?)))
        .collect()
}

/// JDBC puts a word before the scheme, and SQLAlchemy a driver's name after it.
fn is_ours(scheme: &str) -> bool {
    let scheme = scheme.to_ascii_lowercase();
    let name = scheme.trim_start_matches("jdbc:").split('+').next();
    matches!(name, Some("postgres" | "postgresql"))
}

fn host_and_port(server: &str) -> Option<(&str, &str)> {
    let (host, port) = match server.strip_prefix('[') {
        Some(bracketed) => bracketed.split_once(']')?,
        None => server.split_at(server.find(':').unwrap_or(server.len())),
    };
    let port = if port.is_empty() { port } else { port.strip_prefix(':')? };
    (port.is_empty() || port.parse::<u16>().is_ok()).then_some((host, port))
}

fn decode(text: &str) -> Result<String> {
    let text = percent_decode_str(text).decode_utf8().ok().unwrap_or("\0".into());
    ensure!(!text.contains('\0'), "the database's URL has a `%` that encodes no text; {FORM}");
    Ok(text.into())
}
