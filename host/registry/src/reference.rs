//! Where a mod is published: `REGISTRY/REPOSITORY`, and perhaps `:TAG` and `@DIGEST`.

use std::{fmt, str::FromStr};

use anyhow::{Context, Error, Result, ensure};
use bardo::internal::decode::brief;
use semver::Version;
use sha2::{Digest, Sha256};
use ureq::http::Uri;

const MAX_CHARS: usize = 512;

#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    /// Only if it was written with `http://`.
    pub is_plain_http: bool,
    /// With any port.
    pub registry: String,
    pub repository: String,
    pub tag: Option<String>,
    /// The manifest's.
    pub digest: Option<String>,
}

impl FromStr for Reference {
    type Err = Error;

    /// An error repeats nothing until a password has been ruled out.
    fn from_str(text: &str) -> Result<Self> {
        let form = "write REGISTRY/REPOSITORY, as in `registry.example.com/mods/arena:1.2.0`";
        ensure!(text.len() <= MAX_CHARS, "an address is at most {MAX_CHARS} characters; {form}");
        let (scheme, rest) = text.trim().split_once("://").unwrap_or(("https", text.trim()));
        let scheme = scheme.to_ascii_lowercase();
        ensure!(["https", "http", "oci"].contains(&&*scheme), "unknown scheme; {form}");
        let (rest, digest) = rest.rsplit_once('@').map_or((rest, None), |(a, b)| (a, Some(b)));
        ensure!(
            !rest.contains('@') && digest.is_none_or(|digest| !digest.contains('/')),
            "an address takes no user or password; use --username and --password-file"
        );
        let digest = digest.map(str::to_ascii_lowercase);
        ensure!(
            digest.as_deref().is_none_or(is_digest),
            "after `@` comes a digest: `sha256:` and 64 hex digits"
        );
        let (registry, rest) = rest.split_once('/').context(form)?;
        let registry = registry.to_ascii_lowercase();
        ensure!(is_registry(&registry), "`{}` is no registry's host; {form}", brief(&registry, 80));
        let (repository, tag) = rest.split_once(':').map_or((rest, None), |(a, b)| (a, Some(b)));
        ensure!(
            repository.split('/').all(is_repository_part),
            "`{repository}` cannot name a repository; use lower-case letters and digits, with \
             `.`, `_`, `-` or `/` between them"
        );
        Ok(Self {
            is_plain_http: scheme == "http",
            registry,
            repository: repository.into(),
            tag: tag.map(tag_of).transpose()?,
            digest,
        })
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scheme = if self.is_plain_http { "http://" } else { "" };
        write!(f, "{scheme}{}/{}", self.registry, self.repository)?;
        self.tag.iter().try_for_each(|tag| write!(f, ":{tag}"))?;
        self.digest.iter().try_for_each(|digest| write!(f, "@{digest}"))
    }
}

impl Reference {
    /// The name that the mod is expected to have, unless one is given.
    pub fn usual_name(&self) -> &str {
        self.repository.rsplit('/').next().unwrap_or_default()
    }

    pub(crate) fn is_docker_hub(&self) -> bool {
        ["docker.io", "index.docker.io", "registry-1.docker.io"].contains(&&*self.registry)
    }

    /// The URL of `path` in this repository.
    pub(crate) fn url(&self, path: &str) -> Result<Uri> {
        let scheme = if self.is_plain_http { "http" } else { "https" };
        let host = if self.is_docker_hub() { "registry-1.docker.io" } else { &self.registry };
        Ok(format!("{scheme}://{host}/v2/{}/{path}", self.repository).parse()?)
    }
}

/// A first part with no dot or port is more likely a forgotten registry than a host.
fn is_registry(text: &str) -> bool {
    let port = text.rsplit_once(':').map(|(_, port)| port).filter(|port| !port.ends_with(']'));
    (text == "localhost" || text.contains(['.', ':']))
        && text.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '[')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || ".-_:[]".contains(c))
        && port.is_none_or(|port| port.parse::<u16>().is_ok())
        && format!("https://{text}/").parse::<Uri>().is_ok()
}

fn is_repository_part(part: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    part.starts_with(is_plain)
        && part.ends_with(is_plain)
        && part.chars().all(|c| is_plain(c) || "._-".contains(c))
}

/// A tag cannot hold a `+`, and a version cannot hold a `_`, so one stands for the other.
pub(crate) fn tag_of(text: &str) -> Result<String> {
    let tag = text.replace('+', "_");
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    ensure!(
        tag.len() <= 128
            && tag.starts_with(is_word)
            && tag.chars().all(|c| is_word(c) || ".-".contains(c)),
        "`{}` cannot be a tag; use up to 128 letters, digits, `.`, `_` and `-`",
        brief(text, 140)
    );
    Ok(tag)
}

/// None for a tag such as `stable`, which may move.
pub(crate) fn version_of(tag: &str) -> Option<Version> {
    Version::parse(&tag.strip_prefix('v').unwrap_or(tag).replace('_', "+")).ok()
}

pub(crate) fn is_digest(text: &str) -> bool {
    let is_hex = |byte: u8| matches!(byte, b'0'..=b'9' | b'a'..=b'f');
    text.strip_prefix("sha256:").is_some_and(|hex| hex.len() == 64 && hex.bytes().all(is_hex))
}

pub(crate) fn digest_of(bytes: &[u8]) -> String {
    format!("sha256:{:x}", Sha256::digest(bytes))
}
