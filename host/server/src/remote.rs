//! A world of another process, reached over HTTP: the other end of `post`.

use std::{path::Path, thread, time::Duration};

use anyhow::{Context, Result, anyhow, bail, ensure};
use bardo::{
    Command, Op,
    internal::{decode::brief, random_id},
};
use rustls::{CertificateError, Error::InvalidCertificate};
use serde_json::Value;
use ureq::{
    Agent,
    tls::{Certificate, RootCerts, TlsConfig},
};

use crate::{pem, renewed::Content};

const TIMEOUT: Duration = Duration::from_secs(30);
const TRIES: u32 = 3;
const PAUSE: Duration = Duration::from_millis(300);
/// A page of players, each with all that they carry, can be large.
const MAX_RESPONSE_BYTES: u64 = 1 << 30;

pub struct Remote {
    agent: Agent,
    server: String,
    world: String,
    token: Option<String>,
}

impl Remote {
    /// `server` is `PORT` on loopback, `HOST:PORT`, or an `http://` or `https://` address. The last
    /// needs a certificate from an authority in `ca_file`, or with none, one that the system trusts.
    pub fn new(
        server: &str,
        world: &str,
        token: Option<String>,
        ca_file: Option<&Path>,
    ) -> Result<Self> {
        let usual = if ca_file.is_some() { "https" } else { "http" };
        let (scheme, server) = server.trim().split_once("://").unwrap_or((usual, server.trim()));
        let scheme = scheme.to_ascii_lowercase();
        ensure!(scheme == "http" || scheme == "https", "only http:// and https:// are spoken");
        ensure!(
            scheme == "https" || ca_file.is_none(),
            "`--ca-file` is for https://; use that, or leave it out"
        );
        let server = match server.trim_start_matches(':').parse::<u16>() {
            Ok(port) => format!("{scheme}://127.0.0.1:{port}"),
            Err(_) => format!("{scheme}://{}", server.trim_end_matches('/')),
        };
        ensure!(
            !world.is_empty()
                && world.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)),
            "a world's name is ASCII letters, digits, `-` and `_`"
        );
        // The token goes to this address and no other.
        let config = Agent::config_builder().proxy(None).max_redirects(0);
        let mut config = config.http_status_as_error(false).timeout_global(Some(TIMEOUT));
        if scheme == "https" {
            config = config.tls_config(trusting(ca_file)?);
        }
        Ok(Self { agent: config.build().into(), server, world: world.into(), token })
    }

    /// The reply to one line, which may be a refusal. An error is a request that got none.
    pub fn post(&self, line: &str) -> Result<Value> {
        let Self { agent, server, world, token } = self;
        let mut request = agent.post(format!("{server}/v1/worlds/{world}/commands"));
        if let Some(token) = token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        let unanswered = || format!("no answer from {server}; is Bardo listening there?");
        let mut response = request.send(line).map_err(|error| match tls_mend(&error) {
            Some(mend) => anyhow!("no TLS link to {server} ({error}); {mend}"),
            None => anyhow::Error::new(error).context(unanswered()),
        })?;
        let body = response.body_mut().with_config().limit(MAX_RESPONSE_BYTES).read_to_string();
        let body = body.with_context(unanswered)?;
        let reply = serde_json::from_str::<Value>(body.lines().last().unwrap_or_default());
        let Some(reply) = reply.ok().filter(|reply| reply["ok"].is_boolean()) else {
            bail!(
                "{server} is no Bardo server: it said {} {}; give the address that `bardo serve` listens on",
                response.status(),
                brief(&body, 80)
            );
        };
        let why = reply["message"].as_str().unwrap_or_default();
        ensure!(
            response.status() != 401,
            "{server} wants a token that it was started with ({why}); pass one with --token-file"
        );
        ensure!(response.status().is_success(), "{server}: {why}");
        Ok(reply)
    }

    /// What changes the world goes under a retry key, and is sent again if it may have been lost.
    pub fn send(&self, op: impl Into<Op>) -> Result<Value> {
        let mut command = Command::from(op.into());
        if !command.op.is_query() {
            command = command.key(random_id());
        }
        let line = serde_json::to_string(&command)?;
        for _ in 1..TRIES {
            let result = self.post(&line);
            let is_lost = match &result {
                Ok(reply) => reply["error"] == "busy" || reply["error"] == "storage-failed",
                Err(error) => command.key.is_some() && error.is::<ureq::Error>(),
            };
            if !is_lost {
                return result;
            }
            thread::sleep(PAUSE);
        }
        self.post(&line)
    }
}

fn trusting(ca_file: Option<&Path>) -> Result<TlsConfig> {
    let roots = match ca_file {
        Some(path) => pem::certificates(&Content::read(path)?)?,
        None => rustls_native_certs::load_native_certs().certs,
    };
    let roots = roots.iter().map(|root| Certificate::from_der(root).to_owned());
    let config = TlsConfig::builder().root_certs(RootCerts::Specific(Vec::from_iter(roots).into()));
    Ok(config.unversioned_rustls_crypto_provider(pem::cryptography().into()).build())
}

/// What to do about a handshake that failed, if that is what the error is.
fn tls_mend(error: &ureq::Error) -> Option<&'static str> {
    let cause = match error {
        ureq::Error::Rustls(cause) => cause,
        ureq::Error::Io(error) => error.get_ref()?.downcast_ref()?,
        _ => return None,
    };
    Some(match cause {
        InvalidCertificate(CertificateError::UnknownIssuer) => {
            "name the authority that signed its certificate with `--ca-file`"
        }
        InvalidCertificate(CertificateError::Other(why))
            if format!("{why:?}").contains("CaUsed") =>
        {
            "its certificate is an authority's; make one with `basicConstraints=CA:FALSE`"
        }
        InvalidCertificate(_) => "check its certificate's names and dates, and `--ca-file`",
        _ => "if it has no `--tls-cert`, use http://",
    })
}
