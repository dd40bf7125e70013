//! `bardo publish`.

use std::{fs, path::PathBuf};

use anyhow::{Context, Result, ensure};
use bardo::{Gamemode, Package, internal::read_text};
use bardo_author::has_extension;
use bardo_registry::{Published, Reference, Release, SigningKey};
use bardo_runner::mods::{Loader, Role};
use serde_json::json;

use super::{
    access::AccessOptions,
    meter::Meter,
    report::say_list,
    secrets::{self, KEY_PASSWORD},
};
use crate::terminal::{quoted, say, say_json};

const SECRET_KEY: &str = "BARDO_SECRET_KEY";

#[derive(clap::Args)]
pub struct Args {
    /// The gamemode, whose manifest gives its name and version
    #[arg(value_name = "MOD")]
    path: PathBuf,
    /// Where to: REGISTRY/REPOSITORY. Its tag there is its version
    address: String,
    /// The secret key's file [default: the key in $BARDO_SECRET_KEY, or ~/.minisign/minisign.key]
    #[arg(long, value_name = "FILE")]
    key_file: Option<PathBuf>,
    /// The file with the key's password, in place of $BARDO_KEY_PASSWORD or a prompt
    #[arg(long, value_name = "FILE")]
    key_password_file: Option<PathBuf>,
    /// Move this tag to it as well, such as `stable`
    #[arg(long, value_name = "TAG")]
    tag: Vec<String>,
    /// If these very bytes are published under another key, replace that signature
    #[arg(long)]
    sign_again: bool,
    #[command(flatten)]
    registry: AccessOptions,
}

pub fn run(args: &Args, json: bool) -> Result<()> {
    let (destination, access) = (args.address.parse::<Reference>()?, args.registry.access()?);
    let key = signing_key(args)?;
    let gamemode = Loader::new(None, Role::Author, bardo_author::tend)?.load(&args.path, None)?;
    let component = component_of(args, &gamemode)?;
    let release = Release::new(&gamemode, &component, &destination, &args.tag)?;
    let (name, version) = (gamemode.name(), release.version);
    let meter = Meter::new(&format!("Uploading {name}"), json);
    let published =
        release.publish(&key, args.sign_again, &access, &|done, total| meter.show(done, total));
    drop(meter);
    let Published { reference, is_new } =
        published.with_context(|| format!("cannot publish to {destination}"))?;
    let scripts: Vec<_> = gamemode.package().scripts().map(|(path, _)| path).collect();
    if json {
        return Ok(say_json(&json!({
            "name": name, "version": version, "address": reference.to_string(),
            "digest": reference.digest, "tags": release.tags, "key": key.public_key(),
            "bytes": component.len(), "scripts": scripts, "new": is_new,
        }))?);
    }
    say_list("address", [&reference])?;
    say_list("tags", &release.tags)?;
    say_list("scripts", scripts)?;
    let done = if is_new { "is published" } else { "was published already, with these bytes" };
    say(format!("{name} {version} {done}. A host gets it with:"))?;
    let address = Reference { digest: None, ..reference };
    let mut command = format!("  bardo pull {address} --key {}", key.public_key());
    if address.usual_name() != name {
        command += &format!(" --name={}", quoted(name.as_ref()));
    }
    Ok(say(command)?)
}

fn signing_key(args: &Args) -> Result<SigningKey> {
    let (place, text) = match secrets::variable(SECRET_KEY).filter(|_| args.key_file.is_none()) {
        Some(text) => (SECRET_KEY.into(), text),
        None => {
            let path = args.key_file.clone().map_or_else(SigningKey::usual_path, Ok)?;
            // What was given is not repeated, since it may be the key itself.
            ensure!(
                path.exists(),
                "the secret key's file does not exist; name it with --key-file, put its text \
                 in {SECRET_KEY}, or make one with `bardo keygen`"
            );
            let place = path.display().to_string();
            let text = read_text(&path).with_context(|| format!("cannot read {place}"))?;
            (place, text)
        }
    };
    let password = || match secrets::password(args.key_password_file.as_deref(), KEY_PASSWORD)? {
        Some(password) => Ok(password),
        // Minisign encrypts a key even under an empty password.
        None => Ok(secrets::ask("The key's password: ")?.unwrap_or_default()),
    };
    SigningKey::parse(&text, password).context(place)
}

/// A component's file goes out as it is, so that it keeps its digest.
fn component_of(args: &Args, gamemode: &Gamemode) -> Result<Vec<u8>> {
    if args.path.is_dir() || has_extension(&args.path, &["lua"]) {
        return Ok(gamemode.package().to_bytes());
    }
    let shown = args.path.display();
    let bytes = fs::read(&args.path).with_context(|| format!("cannot read {shown}"))?;
    let is_same = Package::from_component(gamemode.name(), &bytes)?.sha256() == gamemode.sha256();
    ensure!(is_same, "{shown} changed while it was being checked; try again");
    Ok(bytes)
}
