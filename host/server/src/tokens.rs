//! Who is asking.

use std::{env, fs::File, io::Read, net::SocketAddr, path::Path, sync::Arc};

use anyhow::{Context, Result, ensure};
use axum::http::{HeaderMap, StatusCode, header};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use crate::{
    access::Rights,
    origins::{header_text, refuse_other_hosts, refuse_other_origins},
    problem::Problem,
    renewed::Renewed,
    scope::Scope,
    settings::Settings,
    world_token::{Issuer, MAX_TOKEN_BYTES, Revoked, WorldToken},
};

const MIN_TOKEN_BYTES: usize = 16;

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
    issuer: Option<Issuer>,
    revoked: Option<Arc<Renewed<Revoked>>>,
}

impl Tokens {
    pub fn read(options: &Settings, address: SocketAddr) -> Result<Self> {
        let game = read_token(options.token_file.as_deref(), "BARDO_TOKEN")?;
        let (issuer, game) = (game.as_deref().map(Issuer::new), game.as_deref().map(Token::new));
        let revoked = (options.revoked_tokens_file.clone())
            .map(|file| Renewed::watch("revoked tokens", [file], |[list]| Revoked::parse(list)))
            .transpose()?;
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
            ensure!(revoked.is_none(), "with no game's token, none can be revoked; {mend}");
        } else {
            ensure!(game != viewer, "the viewer's token is the game's; make another for viewers");
            ensure!(
                admin.is_none() || (admin != game && admin != viewer),
                "the admin's token is the game's or the viewer's; make another for admins"
            );
        }
        Ok(Self { game, admin, viewer, issuer, revoked })
    }

    pub fn are_set(&self) -> bool {
        self.game.is_some()
    }

    pub fn access(&self, headers: &HeaderMap) -> Result<(Rights, Scope), Problem> {
        refuse_other_origins(headers)?;
        let Some(issuer) = &self.issuer else {
            return refuse_other_hosts(headers).map(|()| (Rights::Game, Scope::default()));
        };
        let text = header_text(headers, header::AUTHORIZATION.as_str())
            .and_then(|value| value.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .map(|(_, token)| token.trim())
            .ok_or_else(|| unauthorized("no token; send `Authorization: Bearer TOKEN`"))?;
        let given = Token::new(text);
        let is = |token: &Option<Token>| token.as_ref().is_some_and(|t| t.0.ct_eq(&given.0).into());
        let rights = match (is(&self.game), is(&self.admin), is(&self.viewer)) {
            (true, _, _) => Rights::Game,
            (_, true, _) => Rights::Admin,
            (_, _, true) => Rights::Viewer,
            _ => return self.access_to_worlds(issuer, text),
        };
        Ok((rights, Scope::default()))
    }

    fn access_to_worlds(&self, issuer: &Issuer, text: &str) -> Result<(Rights, Scope), Problem> {
        let WorldToken { id, rights, reach } = issuer.verify(text).ok_or_else(|| {
            unauthorized(
                "wrong token; send one that this server was started with, or that `bardo token` \
                 made from its game's token",
            )
        })?;
        if self.revoked.as_ref().is_some_and(|list| list.latest().has(id)) {
            return Err(unauthorized("this token is revoked; make another with `bardo token`"));
        }
        Ok((rights, reach.into()))
    }
}

fn unauthorized(why: &str) -> Problem {
    Problem::new(StatusCode::UNAUTHORIZED, "unauthorized", why)
}
