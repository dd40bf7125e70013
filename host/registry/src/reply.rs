//! What comes back over HTTP: a reply, whose body is read within a limit, or a failure.

use std::{
    io::{self, Read},
    time::Duration,
};

use anyhow::{Error, Result, anyhow, ensure};
use ureq::{
    Body, Timeout,
    http::{Response, Uri},
};

use crate::links::origin;

pub const MAX_SILENCE: Duration = Duration::from_secs(60);

/// Is told the bytes that have moved, and how many will.
pub type Progress<'a> = &'a dyn Fn(u64, u64);

pub struct Reply {
    /// Where the redirects ended.
    pub url: Uri,
    pub status: u16,
    response: Response<Body>,
    timeout: Duration,
}

impl Reply {
    pub fn new(url: Uri, response: Response<Body>, timeout: Duration) -> Self {
        Self { url, status: response.status().as_u16(), response, timeout }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers(name).next()
    }

    pub fn headers<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.response.headers().get_all(name).into_iter().filter_map(|value| value.to_str().ok())
    }

    /// The body, which is `what` in errors. No more than `most` bytes of it are ever read.
    pub fn read(self, what: &str, most: u64, progress: Progress) -> Result<Vec<u8>> {
        let too_large = || anyhow!("{} sends over {most} bytes for {what}", origin(&self.url));
        let body = self.response.into_body();
        ensure!(body.content_length().is_none_or(|length| length <= most), too_large());
        let mut bytes = Vec::new();
        (Counted::new(body.into_reader(), most, progress).take(most + 1).read_to_end(&mut bytes))
            .map_err(|error| explain(error.into(), &self.url, self.timeout))?;
        ensure!(bytes.len() as u64 <= most, too_large());
        Ok(bytes)
    }
}

pub struct Counted<'a, R> {
    reader: R,
    done: u64,
    total: u64,
    progress: Progress<'a>,
}

impl<'a, R> Counted<'a, R> {
    pub fn new(reader: R, total: u64, progress: Progress<'a>) -> Self {
        Self { reader, done: 0, total, progress }
    }
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.done += count as u64;
        (self.progress)(self.done.min(self.total), self.total);
        Ok(count)
    }
}

pub fn explain(error: ureq::Error, url: &Uri, timeout: Duration) -> Error {
    let host = origin(url);
    let of_tls = match &error {
        ureq::Error::Rustls(error) => Some(error),
        ureq::Error::Io(error) => error.get_ref().and_then(|inner| inner.downcast_ref()),
        _ => None,
    };
    match (&error, of_tls) {
        (ureq::Error::Timeout(Timeout::Global), _) => {
            anyhow!("{host} took over {} s; try again, or raise --timeout", timeout.as_secs())
        }
        (ureq::Error::Timeout(_), _) => {
            anyhow!("{host} has been silent for {} s; try again", MAX_SILENCE.as_secs())
        }
        (_, Some(rustls::Error::InvalidCertificate(why))) => anyhow!(
            "the certificate of {host} is not trusted ({why}); if a private authority issued it, \
             name that one's certificate with --ca-file"
        ),
        (_, Some(rustls::Error::InvalidMessage(_))) => {
            anyhow!("{host} does not speak TLS; if it is meant not to, write `http://` before it")
        }
        _ => anyhow!("the connection to {host} failed ({error}); check the address and try again"),
    }
}
