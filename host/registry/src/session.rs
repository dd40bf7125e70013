//! Calls to one registry, logging in as it asks: with a password, or with a token that one buys.

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, Error, Result, anyhow, bail};
use bardo::internal::decode::brief;
use http_auth::{ChallengeParser, ChallengeRef};
use serde_json::Value;
use ureq::http::{Method, Uri};

use crate::{
    links::{follow, form, is_encrypted, origin, with_query},
    login::Login,
    reference::Reference,
    reply::Reply,
    transport::{Call, Transport},
};

const MAX_NOTE_BYTES: u64 = 256 << 10;

/// How to reach a registry.
pub struct Access {
    /// In place of one from Docker's config.
    pub login: Option<Login>,
    pub may_log_in_over_http: bool,
    pub ca_file: Option<PathBuf>,
    /// For the whole of one pull or publish.
    pub timeout: Duration,
}

pub struct Session<'a> {
    reference: &'a Reference,
    access: &'a Access,
    home: Uri,
    scope: String,
    transport: Transport,
    authorization: Option<String>,
    /// What to tell someone whom the registry turns away.
    advice: String,
}

impl<'a> Session<'a> {
    /// `actions` are `pull` or `pull,push`.
    pub fn new(reference: &'a Reference, access: &'a Access, actions: &str) -> Result<Self> {
        let home = reference.url("")?;
        Ok(Self {
            reference,
            access,
            transport: Transport::new(&home, access.ca_file.as_deref(), access.timeout)?,
            home,
            scope: format!("repository:{}:{actions}", reference.repository),
            authorization: None,
            advice: "check the address, and that you may use this repository".into(),
        })
    }

    pub fn send(&mut self, call: &Call) -> Result<Reply> {
        if origin(&call.url) != origin(&self.home) {
            return self.transport.send(call, None);
        }
        let reply = self.transport.send(call, self.authorization.as_deref())?;
        // A host that we were only redirected to may not ask for a login.
        if reply.status != 401 || origin(&reply.url) != origin(&self.home) {
            return Ok(reply);
        }
        self.authorization = self.meet_challenge(&reply)?;
        match &self.authorization {
            Some(authorization) => self.transport.send(call, Some(authorization)),
            None => Ok(reply),
        }
    }

    /// The error for a reply that is not what was asked for.
    pub fn failure(&self, reply: Reply) -> Error {
        let (host, status) = (origin(&reply.url), reply.status);
        let body = json_of(reply).unwrap_or_default();
        let said = body["errors"][0]["message"].as_str();
        let said = said.map(|text| format!(" ({:?})", brief(text, 200))).unwrap_or_default();
        let mend = match status {
            401 | 403 => &self.advice,
            404 => "check the address; the registry has no such thing, or does not show it to you",
            429 | 500.. => "try again later",
            _ => "check that it is an OCI registry, and takes artifacts other than images",
        };
        anyhow!("{host} answered {status}{said}; {mend}")
    }

    fn meet_challenge(&mut self, reply: &Reply) -> Result<Option<String>> {
        let challenges: Vec<_> = (reply.headers("www-authenticate"))
            .flat_map(|header| ChallengeParser::new(header).map_while(Result::ok))
            .collect();
        let of = |scheme| challenges.iter().find(|it| it.scheme.eq_ignore_ascii_case(scheme));
        match (of("bearer"), of("basic")) {
            (Some(bearer), _) => self.fetch_token(bearer).map(Some),
            (None, Some(_)) => Ok(self.login_for(&self.home.clone()).and_then(|it| it.basic())),
            (None, None) => bail!(
                "{} asks for a login that is neither Basic nor Bearer; check the address",
                origin(&self.home)
            ),
        }
    }

    fn fetch_token(&mut self, challenge: &ChallengeRef) -> Result<String> {
        let param = |name: &str| {
            let found = challenge.params.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
            found.map(|(_, value)| value.to_unescaped())
        };
        let realm = param("realm").context(
            "the registry does not say where to get a token; its operator must set the `realm`",
        )?;
        let realm = follow(&self.home, &realm)?;
        let login = self.login_for(&realm);
        let (service, asked) = (param("service"), param("scope").filter(|it| *it != self.scope));
        let mut pairs = vec![("scope", self.scope.as_str())];
        pairs.extend(asked.as_deref().map(|scope| ("scope", scope)));
        pairs.extend(service.as_deref().map(|service| ("service", service)));
        let reply = if let Some(Login::IdentityToken(token)) = &login {
            pairs.extend([("grant_type", "refresh_token"), ("client_id", "bardo")]);
            pairs.push(("refresh_token", token));
            self.transport.send_secret_form(realm, &form(&pairs))?
        } else {
            let call = Call::new(Method::GET, with_query(&realm, &pairs)?);
            self.transport.send(&call, login.and_then(|login| login.basic()).as_deref())?
        };
        if reply.status != 200 {
            return Err(self.failure(reply));
        }
        let (host, body) = (origin(&reply.url), json_of(reply)?);
        let is_token = |text: &&str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_graphic());
        let token =
            ["token", "access_token"].iter().find_map(|&at| body[at].as_str().filter(is_token));
        Ok(format!("Bearer {}", token.with_context(|| format!("{host} gave no token"))?))
    }

    /// None is no error yet, since a public repository gives anyone a token.
    fn login_for(&mut self, url: &Uri) -> Option<Login> {
        let stored = || Login::stored(self.reference, self.transport.time_left());
        let found = self.access.login.clone().map_or_else(stored, |login| Ok(Some(login)));
        let give_one = "log in with --username and a password, or with `docker login`";
        let (login, advice) = match found {
            Ok(Some(_)) if !is_encrypted(url) && !self.access.may_log_in_over_http => {
                let advice = "your login was not sent, since plain HTTP would show it to the \
                              network; use HTTPS, or pass --login-over-http";
                (None, advice.into())
            }
            Ok(Some(login)) => {
                (Some(login), "check your login, and that it may use this repository".into())
            }
            Ok(None) => (None, format!("check the address, and {give_one}")),
            Err(error) => (None, format!("{error:#}; mend that, or {give_one}")),
        };
        self.advice = advice;
        login
    }
}

/// Null if it is not JSON.
fn json_of(reply: Reply) -> Result<Value> {
    let bytes = reply.read("a token or an error", MAX_NOTE_BYTES, &|_, _| {})?;
    Ok(serde_json::from_slice(&bytes).unwrap_or_default())
}
