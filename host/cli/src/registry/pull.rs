//! `bardo pull`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bardo::{Config, Permission, internal::read_text};
use bardo_registry::{Pull, Reference, read_public_key};

use super::{
    access::AccessOptions,
    meter::Meter,
    report::{Outcome, report},
};
use crate::verdict::Verdict;

#[derive(clap::Args)]
pub struct Args {
    /// REGISTRY/REPOSITORY, and :VERSION, :TAG or @DIGEST for other than the newest version
    #[arg(required_unless_present = "config")]
    address: Option<String>,
    /// A public key that may have signed it, or a .pub file
    #[arg(long, value_name = "KEY")]
    key: Vec<String>,
    /// Take keys, versions, paths and permissions from this config. With no ADDRESS, pull each of
    /// its mods that has a `source`
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The mod's name [default: the last part of the repository's]
    #[arg(long)]
    name: Option<String>,
    /// Where to put it, with FILE.minisig beside it [default: the config's path, or NAME.wasm]
    #[arg(short, long, value_name = "FILE", requires = "address")]
    output: Option<PathBuf>,
    /// Take a version that asks for this permission, though the one that is there did not
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    allow: Vec<Permission>,
    /// Replace the file that is there even with an older version, or another mod
    #[arg(long)]
    replace: bool,
    /// Take the registry's word, with no key to check it
    #[arg(long, conflicts_with = "key")]
    unverified: bool,
    /// Show what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    registry: AccessOptions,
}

pub fn run(args: &Args, json: bool) -> Result<Verdict> {
    let (pulls, access) = (plan(args)?, args.registry.access()?);
    let has_one_registry = pulls.iter().all(|it| it.source.registry == pulls[0].source.registry);
    ensure!(
        has_one_registry || access.login.is_none(),
        "these mods come from several registries, and each would be sent your one password; use \
         `docker login` for each, or pull one mod at a time with --name"
    );
    let mut updates = Vec::new();
    for pull in &pulls {
        let meter = Meter::new(&format!("Downloading {}", pull.name), json);
        let update = pull.prepare(&access, &|done, total| meter.show(done, total));
        updates.push(update.with_context(|| format!("cannot pull {}", pull.source))?);
    }
    // Mods may require each other's versions, so none is written unless all can be.
    let is_agreed = updates.iter().all(|update| update.objections.is_empty());
    for (pull, update) in pulls.iter().zip(&updates) {
        let outcome = if update.is_current {
            Outcome::Current
        } else if !is_agreed {
            Outcome::HeldBack
        } else if args.dry_run {
            Outcome::DryRun
        } else {
            pull.apply(update)?;
            Outcome::Pulled
        };
        // Neither the other mods nor the verdict may depend on whether anyone is still reading.
        let _ = report(pull, update, outcome, args.config.is_some(), json);
    }
    Ok(Verdict::of(is_agreed))
}

fn plan(args: &Args) -> Result<Vec<Pull>> {
    let config = args.config.as_deref().map(read_config).transpose()?.unwrap_or_default();
    if let Some(address) = &args.address {
        let source: Reference = address.parse()?;
        let name = args.name.clone().unwrap_or_else(|| source.usual_name().into());
        return Ok(vec![plan_one(args, &config, source, name)?]);
    }
    let mut pulls = Vec::new();
    for entry in &config.mods {
        let name = &entry.name;
        let is_asked_for = args.name.as_ref().is_none_or(|asked| asked == name.as_str());
        let Some(source) = entry.source.as_ref().filter(|_| is_asked_for) else { continue };
        let source = source.parse().with_context(|| format!("the `source` of `{name}`"))?;
        ensure!(entry.path.is_some(), "`{name}` has a `source`; give it a `path` to be pulled to");
        pulls.push(plan_one(args, &config, source, name.to_string())?);
    }
    let which = args.name.as_ref().map(|name| format!(" named `{name}`")).unwrap_or_default();
    ensure!(!pulls.is_empty(), "no mod{which} has a `source`; add one, or name an address");
    Ok(pulls)
}

fn plan_one(args: &Args, config: &Config, source: Reference, name: String) -> Result<Pull> {
    let mut config = config.clone();
    if !args.key.is_empty() {
        let has_keys = config.trusted_keys_for(&name).is_some();
        ensure!(!has_keys, "the config names the keys for `{name}`; add yours there, not by --key");
        let keys = args.key.iter().map(|key| read_public_key(key)).collect::<Result<_>>()?;
        config.mod_entry(&name).trusted_keys = Some(keys);
    }
    let folder = args.config.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
    let listed = config.mod_entry(&name).path.as_ref().map(|path| folder.join(path));
    let path = args.output.clone().or(listed).unwrap_or_else(|| format!("{name}.wasm").into());
    let pull =
        Pull { source, name, config, path, allowed: args.allow.clone(), may_replace: args.replace };
    ensure!(
        pull.is_verified() || args.unverified,
        "no key is trusted for `{}`; get its author's public key from them, and pass it as --key \
         or in a config's `trusted_keys`. To do without, pass --unverified",
        pull.name
    );
    Ok(pull)
}

fn read_config(path: &Path) -> Result<Config> {
    let file = path.display().to_string();
    let text = read_text(path).with_context(|| format!("{file}: cannot be read"))?;
    Ok(Config::from_toml(&text, &file, None)?)
}
