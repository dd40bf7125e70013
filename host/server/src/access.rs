//! Who is asking, and what they may do.

use std::{
    env,
    fs::File,
    io::Read,
    net::{IpAddr, SocketAddr},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use axum::http::{HeaderMap, StatusCode, header, uri::Authority};
use bardo::{Audience, BadCommand, Code, Event, Op, Refusal};
use bardo_runner::line::Line;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use crate::{problem::Problem, settings::Settings};

const MIN_TOKEN_BYTES: usize = 16;
const MAX_TOKEN_BYTES: usize = 1024;

#[derive(Clone, Copy, PartialEq)]
pub enum Rights {
    /// Everything.
    Game,
    /// No change, and nothing that is one player's own: what they carry, or a grave's contents.
    Viewer,
}

impl Rights {
    pub fn may_see(self, event: &Event) -> bool {
        self == Self::Game || matches!(event.audience, Audience::All | Audience::Operator)
    }

    /// The line, or its refusal.
    pub fn admit(self, line: Line) -> Line {
        let command = line?;
        let is_public = match &command.op {
            Op::Hello(hello) => hello.can.is_none(),
            op => matches!(op, Op::Graves(_) | Op::Ledger(_) | Op::Mods(_)),
        };
        // `at` moves time, and a `key` could fetch the reply that the game got.
        if self == Self::Game || (is_public && command.at.is_none() && command.key.is_none()) {
            return Ok(command);
        }
        let message = "the viewer's token allows only `hello`, `graves`, `ledger` and `mods`, \
                       with no `at`, `key` or `can`; use the game's token";
        Err(BadCommand::new(command.id, Refusal::new(Code::Denied, message)))
    }
}

/// A digest, so that comparing takes the same time whatever the length.
#[derive(PartialEq)]
struct Token([u8; 32]);

impl Token {
    fn new(text: &str) -> Self {
        Self(Sha256::digest(text).into())
    }

    fn read(file: Option<&Path>, variable: &str) -> Result<Option<Self>> {
        let (source, bytes) = match (file, env::var_os(variable)) {
            (Some(path), _) => {
                let (mut bytes, most) = (Vec::new(), 2 * MAX_TOKEN_BYTES as u64);
                (File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes)))
                    .with_context(|| format!("cannot read the token in {}", path.display()))?;
                (path.display().to_string(), bytes)
            }
            (None, Some(value)) => (variable.to_owned(), value.into_encoded_bytes()),
            (None, None) => return Ok(None),
        };
        let text = String::from_utf8_lossy(&bytes);
        let text = text.trim_start_matches('\u{feff}').trim();
        ensure!(
            (MIN_TOKEN_BYTES..=MAX_TOKEN_BYTES).contains(&text.len())
                && text.bytes().all(|byte| byte.is_ascii_graphic()),
            "{source}: a token is {MIN_TOKEN_BYTES} to {MAX_TOKEN_BYTES} ASCII characters with no \
             space; make one with `openssl rand -hex 32`"
        );
        Ok(Some(Self::new(text)))
    }
}

pub struct Tokens {
    game: Option<Token>,
    viewer: Option<Token>,
}

impl Tokens {
    pub fn read(options: &Settings, address: SocketAddr) -> Result<Self> {
        let game = Token::read(options.token_file.as_deref(), "BARDO_TOKEN")?;
        let viewer = Token::read(options.viewer_token_file.as_deref(), "BARDO_VIEWER_TOKEN")?;
        let mend = "pass `--token-file FILE` or set BARDO_TOKEN";
        if game.is_none() {
            ensure!(
                address.ip().is_loopback(),
                "{address} is not loopback, so it needs a token; {mend}"
            );
            ensure!(viewer.is_none(), "a viewer's token needs a game's token beside it; {mend}");
        } else {
            ensure!(game != viewer, "the viewer's token is the game's; make another for viewers");
        }
        Ok(Self { game, viewer })
    }

    pub fn are_set(&self) -> bool {
        self.game.is_some()
    }

    pub fn rights(&self, headers: &HeaderMap) -> Result<Rights, Problem> {
        refuse_other_origins(headers)?;
        if !self.are_set() {
            return refuse_other_hosts(headers).map(|()| Rights::Game);
        }
        let unauthorized = |why| Problem::new(StatusCode::UNAUTHORIZED, "unauthorized", why);
        let given = text(headers, header::AUTHORIZATION.as_str())
            .and_then(|value| value.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .map(|(_, token)| Token::new(token.trim()))
            .ok_or_else(|| unauthorized("no token; send `Authorization: Bearer TOKEN`"))?;
        let is = |token: &Option<Token>| token.as_ref().is_some_and(|t| t.0.ct_eq(&given.0).into());
        match (is(&self.game), is(&self.viewer)) {
            (true, _) => Ok(Rights::Game),
            (_, true) => Ok(Rights::Viewer),
            _ => Err(unauthorized("wrong token; send one that this server was started with")),
        }
    }
}

/// A header that is there but is not text reads as empty, so that it matches nothing.
fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// A browser lets any page open a WebSocket or post a form, but says which page it is.
fn refuse_other_origins(headers: &HeaderMap) -> Result<(), Problem> {
    let is_own = |origin: &str| {
        let both = origin.split_once("://").zip(text(headers, "host"));
        both.is_some_and(|((_, origin), host)| origin.eq_ignore_ascii_case(host))
    };
    if text(headers, "origin").is_none_or(is_own)
        && matches!(text(headers, "sec-fetch-site"), None | Some("same-origin" | "none"))
    {
        return Ok(());
    }
    let message = "a page from another origin may not use this server; if this is no page, \
                   leave out the `Origin` header";
    Err(Problem::new(StatusCode::FORBIDDEN, "denied", message))
}

/// A page can point its own name at 127.0.0.1, and so become this origin.
fn refuse_other_hosts(headers: &HeaderMap) -> Result<(), Problem> {
    let is_loopback = |host: &str| {
        host.parse::<Authority>().is_ok_and(|authority| {
            let name = authority.host().trim_matches(['[', ']']);
            name.eq_ignore_ascii_case("localhost")
                || name.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
        })
    };
    if text(headers, "host").is_none_or(is_loopback) {
        return Ok(());
    }
    let message = "with no token, this server answers only to `localhost` and loopback addresses; \
                   use one, or start it with a token";
    Err(Problem::new(StatusCode::FORBIDDEN, "denied", message))
}
