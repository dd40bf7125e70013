//! The URLs that a registry hands out, which may lead anywhere.

use std::net::IpAddr;

use anyhow::{Context, Result, ensure};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use ureq::http::Uri;

pub fn is_encrypted(url: &Uri) -> bool {
    url.scheme_str() == Some("https")
}

/// The scheme, the host and the port: all that a message shows of a URL, whose query may be a secret.
pub fn origin(url: &Uri) -> String {
    let (scheme, usual_port) = if is_encrypted(url) { ("https", 443) } else { ("http", 80) };
    let host = url.host().unwrap_or_default().to_ascii_lowercase();
    match url.port_u16().filter(|port| *port != usual_port) {
        Some(port) => format!("{scheme}://{host}:{port}"),
        None => format!("{scheme}://{host}"),
    }
}

pub fn is_loopback(url: &Uri) -> bool {
    let host = url.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

/// Where `link`, found at `base`, leads. No link leads from HTTPS to plain HTTP.
pub fn follow(base: &Uri, link: &str) -> Result<Uri> {
    let from = origin(base);
    let has_scheme = link.split(['/', '?']).next().is_some_and(|start| start.ends_with(':'));
    let whole = if has_scheme {
        link.into()
    } else if link.starts_with("//") {
        format!("{}:{link}", base.scheme_str().unwrap_or_default())
    } else if link.starts_with('/') {
        format!("{from}{link}")
    } else if link.starts_with('?') {
        format!("{from}{}{link}", base.path())
    } else {
        format!("{from}{}/{link}", base.path().rsplit_once('/').unwrap_or_default().0)
    };
    let is_usable = |url: &Uri| {
        matches!(url.scheme_str(), Some("http" | "https"))
            && url.authority().is_some_and(|authority| !authority.as_str().contains('@'))
    };
    let url = (whole.parse().ok().filter(is_usable))
        .with_context(|| format!("{from} points to an address that is no HTTP URL"))?;
    ensure!(
        is_encrypted(&url) || !is_encrypted(base),
        "{from} points to {}, which is not encrypted; have the registry give out https:// addresses",
        origin(&url)
    );
    Ok(url)
}

pub fn form(pairs: &[(&str, &str)]) -> String {
    let encode = |(key, value): &(&str, &str)| {
        format!("{key}={}", utf8_percent_encode(value, NON_ALPHANUMERIC))
    };
    pairs.iter().map(encode).collect::<Vec<_>>().join("&")
}

pub fn with_query(url: &Uri, pairs: &[(&str, &str)]) -> Result<Uri> {
    let joint = if url.query().is_some() { '&' } else { '?' };
    Ok(format!("{url}{joint}{}", form(pairs)).parse()?)
}
