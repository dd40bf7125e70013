//! A world of another process, reached over HTTP: the other end of `post`.

use std::{
    hash::{BuildHasher, RandomState},
    thread,
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use bardo::{Command, Op, internal::decode::brief};
use serde_json::Value;
use ureq::Agent;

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
    /// `server` is `PORT` on loopback, `HOST:PORT` or an `http://` address.
    pub fn new(server: &str, world: &str, token: Option<String>) -> Result<Self> {
        let server = match server.trim().split_once("://") {
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("http") => rest,
            Some(_) => bail!("only http:// is spoken; run this on the server, or through a tunnel"),
            None => server.trim(),
        };
        let server = match server.trim_start_matches(':').parse::<u16>() {
            Ok(port) => format!("http://127.0.0.1:{port}"),
            Err(_) => format!("http://{}", server.trim_end_matches('/')),
        };
        ensure!(
            !world.is_empty()
                && world.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)),
            "a world's name is ASCII letters, digits, `-` and `_`"
        );
        // The token goes to this address and no other.
        let config = Agent::config_builder().proxy(None).max_redirects(0);
        let config = config.http_status_as_error(false).timeout_global(Some(TIMEOUT));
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
        let mut response = request.send(line).with_context(unanswered)?;
        let body = response.body_mut().with_config().limit(MAX_RESPONSE_BYTES).read_to_string();
        let body = body.with_context(unanswered)?;
        let reply = serde_json::from_str::<Value>(body.lines().last().unwrap_or_default());
        let Some(reply) = reply.ok().filter(|reply| reply["ok"].is_boolean()) else {
            bail!(
                "{server} is no Bardo server: it said {} {}",
                response.status(),
                brief(&body, 80)
            );
        };
        let why = reply["message"].as_str().unwrap_or_default();
        ensure!(response.status() != 401, "{server} wants a token that it was started with");
        ensure!(response.status().is_success(), "{server}: {why}");
        Ok(reply)
    }

    /// What changes the world goes under a retry key, and is sent again if it may have been lost.
    pub fn send(&self, op: impl Into<Op>) -> Result<Value> {
        let mut command = Command::from(op.into());
        if !command.op.is_query() {
            command = command.key(format!("{:016x}", RandomState::new().hash_one(0)));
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
