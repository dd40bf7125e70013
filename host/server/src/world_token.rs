//! Tokens for some worlds only: `bardo1.ROLE.WORLDS.SEND-TO.ID.SIGNATURE`. The game's token signs
//! them, so every node knows them with nothing stored, even for a world that is yet to be made.

use std::collections::HashSet;

use anyhow::{Context, Result, anyhow, ensure};
use bardo::internal::decode::brief;
use ring::hmac;
use subtle::ConstantTimeEq;

use crate::{access::Rights, renewed::Content, scope::Reach};

pub const MAX_TOKEN_BYTES: usize = 1024;
const FORMAT: &str = "bardo1";
const ROLES: [(&str, Rights); 3] =
    [("game", Rights::Game), ("admin", Rights::Admin), ("viewer", Rights::Viewer)];

pub struct WorldToken {
    /// What revokes it.
    pub id: u64,
    pub rights: Rights,
    pub reach: Reach,
}

impl WorldToken {
    pub fn new(rights: Rights, reach: Reach) -> Result<Self> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        for pattern in reach.worlds.iter().chain(&reach.send_to) {
            let start = pattern.strip_suffix('*').unwrap_or(pattern);
            ensure!(
                !pattern.is_empty() && start.len() <= 64 && start.chars().all(is_plain),
                "`{}` names no world; use up to 64 ASCII letters, digits, `-` and `_`, and at the \
                 end a `*` for all names that start so",
                brief(pattern, 80)
            );
        }
        let id = getrandom::u64().map_err(|error| anyhow!("no random numbers: {error}"))?;
        Ok(Self { id, rights, reach })
    }
}

pub struct Issuer(hmac::Key);

impl Issuer {
    pub fn new(games_token: &str) -> Self {
        Self(hmac::Key::new(hmac::HMAC_SHA256, games_token.as_bytes()))
    }

    pub fn is_a_worlds(token: &str) -> bool {
        read_claims(token).is_some()
    }

    fn signature(&self, claims: &str) -> String {
        let tag = hmac::sign(&self.0, claims.as_bytes());
        tag.as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
    }

    pub fn sign(&self, WorldToken { id, rights, reach }: &WorldToken) -> Result<String> {
        let (role, _) = ROLES.iter().find(|(_, known)| known == rights).context("no such role")?;
        let (worlds, send_to) = (reach.worlds.join("+"), reach.send_to.join("+"));
        let claims = format!("{FORMAT}.{role}.{worlds}.{send_to}.{id:016x}");
        let token = format!("{claims}.{}", self.signature(&claims));
        ensure!(
            token.len() <= MAX_TOKEN_BYTES,
            "these names pass a token's {MAX_TOKEN_BYTES} characters; name several at once, as in \
             `arena-*`"
        );
        Ok(token)
    }

    pub fn verify(&self, text: &str) -> Option<WorldToken> {
        let (claims, signature) = text.rsplit_once('.')?;
        let is_signed = self.signature(claims).as_bytes().ct_eq(signature.as_bytes());
        bool::from(is_signed).then(|| read_claims(text))?
    }
}

fn read_claims(token: &str) -> Option<WorldToken> {
    let [FORMAT, role, worlds, send_to, id, _] = Vec::from_iter(token.split('.'))[..] else {
        return None;
    };
    let list = |names: &str| names.split_terminator('+').map(String::from).collect();
    let &(_, rights) = ROLES.iter().find(|(name, _)| *name == role)?;
    let reach = Reach { worlds: list(worlds), send_to: list(send_to) };
    Some(WorldToken { id: read_id(id)?, rights, reach })
}

fn read_id(text: &str) -> Option<u64> {
    u64::from_str_radix(text, 16).ok().filter(|_| text.len() == 16)
}

pub struct Revoked(HashSet<u64>);

impl Revoked {
    /// A line is a token or its id, and `#` starts a comment.
    pub fn parse(list: &Content) -> Result<Self> {
        let mut ids = HashSet::new();
        for (number, line) in (1..).zip(list.text()?.lines()) {
            let entry = line.split('#').next().unwrap_or_default().trim();
            if !entry.is_empty() {
                // The line may be a secret, so the error does not show it.
                let id = read_id(entry).or_else(|| Some(read_claims(entry)?.id));
                ids.insert(id.with_context(|| {
                    format!("{list}:{number}: put a world's token here, or its id of 16 hex digits")
                })?);
            }
        }
        Ok(Self(ids))
    }

    pub fn has(&self, id: u64) -> bool {
        self.0.contains(&id)
    }
}
