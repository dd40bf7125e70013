//! Putting a signed mod in a registry, under its version.

use anyhow::{Context, Result, ensure};
use bardo::{Config, Gamemode, Manifest, Package, internal::decode::brief};
use semver::Version;

use crate::{
    keys::SigningKey,
    layout::{Artifact, describe},
    reference::{Reference, digest_of, tag_of, version_of},
    reply::Progress,
    repository::Repository,
    session::Access,
};

/// A mod that is fit to publish, and where it is to go.
pub struct Release<'a> {
    gamemode: &'a Gamemode,
    about: &'a Manifest,
    component: &'a [u8],
    destination: &'a Reference,
    pub version: &'a str,
    /// The version's comes first.
    pub tags: Vec<String>,
}

pub struct Published {
    /// With the version's tag and the manifest's digest.
    pub reference: Reference,
    /// False if the registry had these bytes under this key already.
    pub is_new: bool,
}

impl<'a> Release<'a> {
    /// `component` is the file that `gamemode` stands for. `moving_tags` are such as `stable`.
    pub fn new(
        gamemode: &'a Gamemode,
        component: &'a [u8],
        destination: &'a Reference,
        moving_tags: &[String],
    ) -> Result<Self> {
        let about = gamemode.manifest().context(
            "this mod has no manifest to give its name and version; give it a gamemode.toml, or a \
             script `--!` lines",
        )?;
        let mend = "write three numbers in its manifest, as in `version = \"1.2.0\"`";
        let version =
            about.version.as_deref().with_context(|| format!("this mod has no version; {mend}"))?;
        let parsed = (Version::parse(version).ok())
            .with_context(|| format!("`{}` is no semantic version; {mend}", brief(version, 64)))?;
        ensure!(destination.digest.is_none(), "a digest comes of publishing; leave out the `@`");
        let most = Package::MAX_BYTES;
        ensure!(
            component.len() <= most,
            "it is over {} MiB, so no host could load it; build it without debug information",
            most >> 20
        );
        let mut tags = vec![tag_of(version)?];
        for tag in destination.tag.iter().chain(moving_tags) {
            let tag = tag_of(tag)?;
            ensure!(
                version_of(&tag).is_none_or(|named| named == parsed),
                "the tag `{tag}` is another version than the manifest's {version}; leave it out"
            );
            if !tags.contains(&tag) {
                tags.push(tag);
            }
        }
        Ok(Self { gamemode, about, component, destination, version, tags })
    }

    /// A version's bytes are never replaced. Its signature is, only with `may_sign_again`.
    pub fn publish(
        &self,
        key: &SigningKey,
        may_sign_again: bool,
        access: &Access,
        progress: Progress,
    ) -> Result<Published> {
        let mut repository = Repository::to_write(self.destination, access)?;
        let mut standing = None;
        for tag in self.tags.iter().filter(|tag| version_of(tag).is_some()) {
            let Some(manifest) = repository.manifest(tag)? else { continue };
            if self.is_signed_in(&manifest, key)? {
                standing.get_or_insert(manifest);
            } else {
                ensure!(
                    may_sign_again,
                    "version {} is published already, and not signed by this key; to replace its \
                     signature, pass --sign-again",
                    self.version
                );
            }
        }
        let is_new = standing.is_none();
        let manifest = standing.map_or_else(|| self.upload(&mut repository, key, progress), Ok)?;
        for tag in &self.tags {
            // A registry whose tags are immutable refuses even the same bytes again.
            if is_new || repository.manifest(tag)?.as_ref() != Some(&manifest) {
                repository.put_manifest(tag, &manifest)?;
            }
        }
        let (tag, digest) = (self.tags.first().cloned(), Some(digest_of(&manifest)));
        Ok(Published { reference: Reference { tag, digest, ..self.destination.clone() }, is_new })
    }

    /// An error if `manifest` is of another file.
    fn is_signed_in(&self, manifest: &[u8], key: &SigningKey) -> Result<bool> {
        let is_same = |artifact: &Artifact| artifact.digest == digest_of(self.component);
        let artifact = Artifact::parse(manifest).ok().filter(is_same).with_context(|| {
            format!(
                "version {} is published already, with other bytes, and hosts may be running it; \
                 raise `version` in the manifest",
                self.version
            )
        })?;
        let mut config = Config::default();
        config.trusted_keys = Some(vec![key.public_key()]);
        let (name, signature) = (&self.about.name, artifact.signature.as_deref());
        Ok(Package::from_component_under(name, self.component, signature, &config).is_ok())
    }

    /// Returns the manifest, which no tag names yet.
    fn upload(
        &self,
        repository: &mut Repository,
        key: &SigningKey,
        progress: Progress,
    ) -> Result<Vec<u8>> {
        let signature = key.sign(self.component, &self.about.name, self.version)?;
        let (config, manifest) = describe(self.gamemode, self.about, self.component, &signature);
        repository.put_blob(self.component, progress)?;
        repository.put_blob(&config, &|_, _| {})?;
        Ok(manifest)
    }
}
