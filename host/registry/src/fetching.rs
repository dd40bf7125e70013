//! Getting a mod from a registry, and verifying it as a world under the same config would.

use anyhow::{Context, Result, ensure};
use bardo::{Config, Package, config::ModConfig, internal::decode::brief};
use semver::Version;

use crate::{
    layout::Artifact,
    reference::{Reference, digest_of, tag_of, version_of},
    reply::Progress,
    repository::Repository,
    session::Access,
};

pub struct Fetched {
    /// With the tag that was chosen, and the manifest's digest.
    pub reference: Reference,
    pub package: Package,
    pub component: Vec<u8>,
    pub signature: Option<String>,
}

/// Fetches the mod that `config` knows by `name`. If that is `at_hand`, it is not downloaded again.
pub fn fetch(
    source: &Reference,
    (name, config): (&str, &Config),
    at_hand: Option<&[u8]>,
    access: &Access,
    progress: Progress,
) -> Result<Fetched> {
    let mut repository = Repository::to_read(source, access)?;
    let mut reference = source.clone();
    let label = match source.digest.clone().or(source.tag.clone()) {
        Some(label) => label,
        None => {
            let entry = config.mods.iter().find(|entry| entry.name == name);
            reference.tag.insert(newest_tag(&mut repository, entry)?).clone()
        }
    };
    let manifest = repository.manifest(&label)?.with_context(|| {
        format!("the registry has no `{label}` there; check the address and the version")
    })?;
    reference.digest = Some(digest_of(&manifest));
    let artifact = Artifact::parse(&manifest)?;
    let component = match at_hand.filter(|bytes| digest_of(bytes) == artifact.digest) {
        Some(bytes) => bytes.into(),
        None => repository.component(&artifact, progress)?,
    };
    let signature = artifact.signature;
    let package = Package::from_component_under(name, &component, signature.as_deref(), config)?;
    if let Some(asked) = reference.tag.as_deref().and_then(version_of) {
        let version = version_in(&package);
        ensure!(
            version.map_or(package.signed().is_none(), |it| it == asked.to_string()),
            "the registry gave version {} in place of {asked}; use another mirror",
            brief(version.unwrap_or_default(), 64)
        );
    }
    Ok(Fetched { reference, package, component, signature })
}

/// The version that it was signed as, or else the one that it claims.
pub fn version_in(package: &Package) -> Option<&str> {
    let signed = package.signed().map(|signed| signed.version.as_str());
    signed.or_else(|| package.manifest()?.version.as_deref())
}

fn newest_tag(repository: &mut Repository, entry: Option<&ModConfig>) -> Result<String> {
    let wanted = entry.and_then(|entry| Some((entry, entry.version.as_deref()?)));
    // Not every mirror lists its tags, so none is asked to without need.
    if let Some((_, exact)) = wanted.filter(|(_, wanted)| Version::parse(wanted).is_ok()) {
        return tag_of(exact);
    }
    let is_wanted = |version: &Version| match wanted {
        Some((entry, _)) => entry.admits_version(Some(&version.to_string())),
        None => version.pre.is_empty(),
    };
    let mut newest = None;
    repository.tags(|tag| {
        let found = version_of(&tag).filter(is_wanted).map(|version| (version, tag));
        newest = newest.take().max(found);
    })?;
    let (_, tag) = newest.with_context(|| match wanted {
        Some((_, range)) => format!("no version there is within `{range}`; change `version`"),
        None => "no tag there is a released version; name a tag, as in `:1.2.0-rc.1`".into(),
    })?;
    tag_of(&tag)
}
