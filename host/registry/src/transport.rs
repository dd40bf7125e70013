//! HTTP, within limits of time and size. Redirects are followed here, so that no login goes along.

use std::{
    fs,
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail};
use rustls::pki_types::{CertificateDer, pem::PemObject};
use ureq::{
    Agent, AsSendBody, Body, Proxy, SendBody, Timeout,
    http::{Method, Request, Response, Uri},
    tls::{Certificate, RootCerts, TlsConfig},
};

use crate::{
    links::{follow, is_loopback, origin},
    reply::{Counted, MAX_SILENCE, Progress, Reply, explain},
};

const MAX_REDIRECTS: usize = 8;

pub struct Call<'a> {
    pub method: Method,
    pub url: Uri,
    pub accept: &'a str,
    /// With its media type.
    pub body: Option<(&'a str, &'a [u8])>,
    pub progress: Progress<'a>,
}

impl Call<'_> {
    pub fn new(method: Method, url: Uri) -> Self {
        Self { method, url, accept: "*/*", body: None, progress: &|_, _| {} }
    }
}

pub struct Transport {
    agent: Agent,
    timeout: Duration,
    started: Instant,
}

impl Transport {
    /// All of its calls together may take `timeout`.
    pub fn new(first_url: &Uri, ca_file: Option<&Path>, timeout: Duration) -> Result<Self> {
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, but cross-builds with ease"
        )]
        let cryptography = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .root_certs(roots(ca_file)?)
            .unversioned_rustls_crypto_provider(cryptography);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .proxy(Proxy::try_from_env().filter(|_| !is_loopback(first_url)))
            .user_agent(concat!("bardo/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(MAX_SILENCE))
            .timeout_per_read(Some(MAX_SILENCE))
            .timeout_per_write(Some(MAX_SILENCE));
        Ok(Self { agent: config.build().into(), timeout, started: Instant::now() })
    }

    pub fn time_left(&self) -> Duration {
        self.timeout.saturating_sub(self.started.elapsed())
    }

    /// `authorization` goes to the origin of the call's own URL, and to no other.
    pub fn send(&self, call: &Call, mut authorization: Option<&str>) -> Result<Reply> {
        let mut url = call.url.clone();
        for _ in 0..=MAX_REDIRECTS {
            authorization = authorization.filter(|_| origin(&url) == origin(&call.url));
            let reply = self.send_once(call, url, authorization)?;
            let is_redirect = matches!(reply.status, 307 | 308)
                || (matches!(reply.status, 301..=303) && call.body.is_none());
            match reply.header("location").filter(|_| is_redirect) {
                Some(location) => url = follow(&reply.url, location)?,
                None => return Ok(reply),
            }
        }
        bail!("{} redirects over {MAX_REDIRECTS} times; check its setup", origin(&call.url))
    }

    /// Its body is a login, so no redirect is followed.
    pub fn send_secret_form(&self, url: Uri, form: &str) -> Result<Reply> {
        let body = Some(("application/x-www-form-urlencoded", form.as_bytes()));
        self.send_once(&Call { body, ..Call::new(Method::POST, url.clone()) }, url, None)
    }

    fn send_once(&self, call: &Call, url: Uri, authorization: Option<&str>) -> Result<Reply> {
        let response = (self.exchange(call, &url, authorization))
            .map_err(|error| explain(error, &url, self.timeout))?;
        Ok(Reply::new(url, response, self.timeout))
    }

    fn exchange(
        &self,
        call: &Call,
        url: &Uri,
        authorization: Option<&str>,
    ) -> Result<Response<Body>, ureq::Error> {
        if self.time_left().is_zero() {
            return Err(ureq::Error::Timeout(Timeout::Global));
        }
        let mut request =
            Request::builder().method(call.method.clone()).uri(url).header("accept", call.accept);
        if let Some(authorization) = authorization {
            request = request.header("authorization", authorization);
        }
        let Some((media_type, bytes)) = call.body else { return self.run(request.body(())?) };
        let mut counted = Counted::new(bytes, bytes.len() as u64, call.progress);
        let request =
            request.header("content-type", media_type).header("content-length", bytes.len());
        self.run(request.body(SendBody::from_reader(&mut counted))?)
    }

    fn run(&self, request: Request<impl AsSendBody>) -> Result<Response<Body>, ureq::Error> {
        let limited = self.agent.configure_request(request).timeout_global(Some(self.time_left()));
        self.agent.run(limited.build())
    }
}

/// The system's authorities, and those in `ca_file`.
fn roots(ca_file: Option<&Path>) -> Result<RootCerts> {
    let mut roots = rustls_native_certs::load_native_certs().certs;
    if let Some(path) = ca_file {
        let pem = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let pem = pem.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&pem);
        let own: Option<Vec<_>> = CertificateDer::pem_slice_iter(pem).map(Result::ok).collect();
        roots.extend(own.filter(|own| !own.is_empty()).with_context(|| {
            format!("{} is not certificates in PEM form; name the authority's .pem", path.display())
        })?);
    }
    let roots: Vec<_> = roots.iter().map(|der| Certificate::from_der(der).to_owned()).collect();
    Ok(RootCerts::new_with_certs(&roots))
}
