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
use bardo::{Audience, BadCommand, Code, Command, Event, Op, Refusal};
use bardo_runner::line::Line;
use serde::Serialize;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use crate::{problem::Problem, settings::Settings};

const MIN_TOKEN_BYTES: usize = 16;
const MAX_TOKEN_BYTES: usize = 1024;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rights {
    /// Everything.
    Game,
    /// Reading everything, and the mends.
    Admin,
    /// No change, and nothing that is one player's own: what they carry, or a grave's contents.
    Viewer,
}

impl Rights {
    pub fn may_see(self, event: &Event) -> bool {
        self != Self::Viewer || matches!(event.audience, Audience::All | Audience::Operator)
    }

    /// The line, or its refusal.
    pub fn admit(self, line: Line) -> Line {
        let mut command = line?;
        // `at` moves time, and `can` speaks for the game.
        let acts_as_game =
            command.at.is_some() || matches!(&command.op, Op::Hello(hello) if hello.can.is_some());
        let (is_allowed, message) = match self {
            Self::Game => return Ok(command),
            Self::Admin => (
                command.op.is_query() || sign_mend(&mut command),
                "the admin's token allows only the commands that read, `return-grave` and \
                 `move-grave`, with no `at` or `can`; use the game's token",
            ),
            // A `key` could fetch the reply that the game got.
            Self::Viewer => (
                matches!(command.op, Op::Hello(_) | Op::Graves(_) | Op::Ledger(_) | Op::Mods(_))
                    && command.key.is_none(),
                "the viewer's token allows only `hello`, `graves`, `ledger` and `mods`, \
                 with no `at`, `key` or `can`; use the game's token, or the admin's",
            ),
        };
        if is_allowed && !acts_as_game {
            return Ok(command);
        }
        Err(BadCommand::new(command.id, Refusal::new(Code::Denied, message)))
    }
}

/// Marks a mend as an admin's, so that it neither passes for the game's nor takes one of the game's
/// retry keys. Returns whether the command is a mend.
fn sign_mend(command: &mut Command) -> bool {
    let by = match &mut command.op {
        Op::ReturnGrave(mend) => &mut mend.by,
        Op::MoveGrave(mend) => &mut mend.by,
        _ => return false,
    };
    let name = by.as_deref().map(str::trim).filter(|name| !name.is_empty());
    *by = Some(name.map_or_else(|| "an admin".into(), |name| format!("{name} (admin)").into()));
    command.key = command.key.take().map(|key| format!("admin:{key}").into());
    true
}

/// The token in `file`, or else in the environment's `variable`.
pub fn read_token(file: Option<&Path>, variable: &str) -> Result<Option<String>> {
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
    Ok(Some(text.into()))
}

/// A digest, so that comparing takes the same time whatever the length.
#[derive(PartialEq)]
struct Token([u8; 32]);

impl Token {
    fn new(text: &str) -> Self {
        Self(Sha256::digest(text).into())
    }

    fn read(file: Option<&Path>, variable: &str) -> Result<Option<Self>> {
        Ok(read_token(file, variable)?.as_deref().map(Self::new))
    }
}

pub struct Tokens {
    game: Option<Token>,
    admin: Option<Token>,
    viewer: Option<Token>,
}

impl Tokens {
    pub fn read(options: &Settings, address: SocketAddr) -> Result<Self> {
        let game = Token::read(options.token_file.as_deref(), "BARDO_TOKEN")?;
        let admin = Token::read(options.admin_token_file.as_deref(), "BARDO_ADMIN_TOKEN")?;
        let viewer = Token::read(options.viewer_token_file.as_deref(), "BARDO_VIEWER_TOKEN")?;
        let mend = "pass `--token-file FILE` or set BARDO_TOKEN";
        if game.is_none() {
            ensure!(
                address.ip().is_loopback(),
                "{address} is not loopback, so it needs a token; {mend}"
            );
            ensure!(viewer.is_none(), "a viewer's token needs a game's token beside it; {mend}");
            ensure!(admin.is_none(), "an admin's token needs a game's token beside it; {mend}");
        } else {
            ensure!(game != viewer, "the viewer's token is the game's; make another for viewers");
            ensure!(
                admin.is_none() || (admin != game && admin != viewer),
                "the admin's token is the game's or the viewer's; make another for admins"
            );
        }
        Ok(Self { game, admin, viewer })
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
        match (is(&self.game), is(&self.admin), is(&self.viewer)) {
            (true, _, _) => Ok(Rights::Game),
            (_, true, _) => Ok(Rights::Admin),
            (_, _, true) => Ok(Rights::Viewer),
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
