//! Keeps web pages of other sites away from the server.

use std::net::IpAddr;

use axum::http::{HeaderMap, StatusCode, uri::Authority};

use crate::problem::Problem;

/// A header that is there but is not text reads as empty, so that it matches nothing.
pub fn header_text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// A browser lets any page open a WebSocket or post a form, but says which page it is.
pub fn refuse_other_origins(headers: &HeaderMap) -> Result<(), Problem> {
    let is_own = |origin: &str| {
        let both = origin.split_once("://").zip(header_text(headers, "host"));
        both.is_some_and(|((_, origin), host)| origin.eq_ignore_ascii_case(host))
    };
    if header_text(headers, "origin").is_none_or(is_own)
        && matches!(header_text(headers, "sec-fetch-site"), None | Some("same-origin" | "none"))
    {
        return Ok(());
    }
    let message = "a page from another origin may not use this server; if this is no page, \
                   leave out the `Origin` header";
    Err(Problem::new(StatusCode::FORBIDDEN, "denied", message))
}

/// A page can point its own name at 127.0.0.1, and so become this origin.
pub fn refuse_other_hosts(headers: &HeaderMap) -> Result<(), Problem> {
    let is_loopback = |host: &str| {
        host.parse::<Authority>().is_ok_and(|authority| {
            let name = authority.host().trim_matches(['[', ']']);
            name.eq_ignore_ascii_case("localhost")
                || name.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
        })
    };
    if header_text(headers, "host").is_none_or(is_loopback) {
        return Ok(());
    }
    let message = "with no token, this server answers only to `localhost` and loopback addresses; \
                   use one, or start it with a token";
    Err(Problem::new(StatusCode::FORBIDDEN, "denied", message))
}
