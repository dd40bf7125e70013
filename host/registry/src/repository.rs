//! One repository, by the OCI distribution API. Whatever has a digest is checked against it.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use ureq::http::Method;

use crate::{
    layout::{Artifact, MANIFEST_TYPE},
    links::{follow, with_query},
    reference::{Reference, digest_of, is_digest},
    reply::{Progress, Reply},
    session::{Access, Session},
    transport::Call,
};

/// The size that the specification has every registry take.
const MAX_DOCUMENT_BYTES: u64 = 4 << 20;
const MAX_TAG_PAGES: usize = 100;
const BYTES_TYPE: &str = "application/octet-stream";
/// A registry hides a manifest of a type that is not asked for, and its tag would seem free.
const OTHER_MANIFEST_TYPES: &str = "application/vnd.oci.image.index.v1+json, \
    application/vnd.docker.distribution.manifest.v2+json, \
    application/vnd.docker.distribution.manifest.list.v2+json";

pub struct Repository<'a> {
    reference: &'a Reference,
    session: Session<'a>,
}

impl<'a> Repository<'a> {
    pub fn to_read(reference: &'a Reference, access: &'a Access) -> Result<Self> {
        Ok(Self { reference, session: Session::new(reference, access, "pull")? })
    }

    pub fn to_write(reference: &'a Reference, access: &'a Access) -> Result<Self> {
        Ok(Self { reference, session: Session::new(reference, access, "pull,push")? })
    }

    /// The manifest with this tag or digest, if there is one.
    pub fn manifest(&mut self, label: &str) -> Result<Option<Vec<u8>>> {
        let accept = &format!("{MANIFEST_TYPE}, {OTHER_MANIFEST_TYPES}");
        let call = Call { accept, ..self.call(Method::GET, &format!("manifests/{label}"))? };
        let reply = match self.session.send(&call)? {
            reply if reply.status == 404 => return Ok(None),
            reply => self.check(reply)?,
        };
        let claimed = reply.header("docker-content-digest").unwrap_or_default().to_owned();
        let bytes = reply.read("a manifest", MAX_DOCUMENT_BYTES, &|_, _| {})?;
        let mut promised = [label, &claimed].into_iter().filter(|text| is_digest(text));
        promised.try_for_each(|digest| check_digest("manifest", &bytes, digest))?;
        Ok(Some(bytes))
    }

    pub fn component(&mut self, artifact: &Artifact, progress: Progress) -> Result<Vec<u8>> {
        let reply = self.expect(&self.call(Method::GET, &format!("blobs/{}", artifact.digest))?)?;
        let bytes = reply.read("a file of that size", artifact.size, progress)?;
        check_digest("file", &bytes, &artifact.digest)?;
        Ok(bytes)
    }

    /// Shows `visit` each tag, a page at a time.
    pub fn tags(&mut self, mut visit: impl FnMut(String)) -> Result<()> {
        #[derive(Deserialize)]
        struct Page {
            tags: Option<Vec<String>>,
        }
        let mut call = self.call(Method::GET, "tags/list?n=1000")?;
        for _ in 0..MAX_TAG_PAGES {
            let reply = self.expect(&call)?;
            let next = next_page(&reply).map(|link| follow(&reply.url, link)).transpose()?;
            let bytes = reply.read("a list of tags", MAX_DOCUMENT_BYTES, &|_, _| {})?;
            let page: Page = (serde_json::from_slice(&bytes).ok())
                .context("its list of tags is damaged; name a version, as in `:1.2.0`")?;
            page.tags.into_iter().flatten().for_each(&mut visit);
            let Some(next) = next else { return Ok(()) };
            call.url = next;
        }
        bail!("it has over {MAX_TAG_PAGES} pages of tags; name a version, as in `:1.2.0`")
    }

    pub fn put_blob(&mut self, bytes: &[u8], progress: Progress) -> Result<()> {
        let digest = digest_of(bytes);
        if self.session.send(&self.call(Method::HEAD, &format!("blobs/{digest}"))?)?.status == 200 {
            return Ok(());
        }
        let start = self.call(Method::POST, "blobs/uploads/")?;
        let started = self.expect(&Call { body: Some((BYTES_TYPE, &[])), ..start })?;
        let place = started.header("location").context(
            "the registry gave no place to upload; see that no proxy drops its `Location` header",
        )?;
        let url = with_query(&follow(&started.url, place)?, &[("digest", &digest)])?;
        let body = Some((BYTES_TYPE, bytes));
        self.expect(&Call { body, progress, ..Call::new(Method::PUT, url) }).map(drop)
    }

    pub fn put_manifest(&mut self, tag: &str, manifest: &[u8]) -> Result<()> {
        let call = self.call(Method::PUT, &format!("manifests/{tag}"))?;
        self.expect(&Call { body: Some((MANIFEST_TYPE, manifest)), ..call }).map(drop)
    }

    fn call(&self, method: Method, path: &str) -> Result<Call<'static>> {
        Ok(Call::new(method, self.reference.url(path)?))
    }

    fn expect(&mut self, call: &Call) -> Result<Reply> {
        let reply = self.session.send(call)?;
        self.check(reply)
    }

    fn check(&self, reply: Reply) -> Result<Reply> {
        if (200..300).contains(&reply.status) {
            Ok(reply)
        } else {
            Err(self.session.failure(reply))
        }
    }
}

fn next_page(reply: &Reply) -> Option<&str> {
    let links = reply.headers("link").flat_map(|header| header.split('<'));
    let mut links = links.filter_map(|link| link.split_once('>'));
    Some(links.find(|(_, params)| params.replace('"', "").contains("rel=next"))?.0)
}

fn check_digest(what: &str, bytes: &[u8], promised: &str) -> Result<()> {
    let digest = digest_of(bytes);
    ensure!(
        digest == promised,
        "the {what} that came has the digest {digest}, not {promised}; try again, or use another \
         mirror"
    );
    Ok(())
}
