//! Where a stored world is: in a file, or under a name in PostgreSQL.

use std::{
    ffi::OsString,
    fmt, fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use bardo_postgres::{Address, Database};
use bardo_server::config_to_serve;
use clap::{ArgMatches, Command};

use crate::{serve::MAIN_WORLD, terminal::safe};

#[derive(clap::Args)]
pub struct PlaceOptions {
    /// With a URL: the world's name in that database
    #[arg(long, value_name = "NAME", default_value = MAIN_WORLD)]
    world: String,
    /// With a URL: a file that holds the password, in place of PGPASSWORD
    #[arg(long, value_name = "FILE", env = "BARDO_STORE_PASSWORD_FILE")]
    store_password_file: Option<PathBuf>,
}

pub enum Place {
    File(PathBuf),
    Postgres(Database, String),
}

/// An argument that may be a file or a database's URL. No `PathBuf` may: see [`refuse_urls`].
#[derive(Clone)]
pub struct FileOrUrl(PathBuf);

impl From<OsString> for FileOrUrl {
    fn from(argument: OsString) -> Self {
        Self(argument.into())
    }
}

fn as_url(argument: &Path) -> Option<&str> {
    argument.to_str().filter(|text| Address::is_url(text) && !argument.exists())
}

/// Taken for a path, a URL would put its password in errors, in logs or in a folder's name. A value
/// parser cannot refuse it, since clap repeats the value that it refuses.
pub fn refuse_urls(command: &Command, given: &ArgMatches) -> Result<()> {
    for argument in command.get_arguments() {
        let paths = given.try_get_many::<PathBuf>(argument.get_id().as_str());
        if paths.ok().flatten().is_some_and(|mut paths| paths.any(|it| as_url(it).is_some())) {
            let name = match (argument.get_long(), argument.get_value_names()) {
                (Some(flag), _) => format!("--{flag}"),
                (None, Some([name, ..])) => name.to_string(),
                _ => argument.get_id().as_str().to_uppercase(),
            };
            let has_store = command.get_arguments().any(|it| it.get_id() == "store");
            let other_mend = if has_store { ", or give a PostgreSQL URL to `--store`" } else { "" };
            bail!("`{name}` takes a path, not a URL; name a file or folder{other_mend}");
        }
    }
    let inner =
        given.subcommand().and_then(|(name, it)| command.find_subcommand(name).zip(Some(it)));
    inner.map_or(Ok(()), |(command, given)| refuse_urls(command, given))
}

impl PlaceOptions {
    pub fn source(&self, argument: &FileOrUrl) -> Result<Place> {
        self.place(argument, Database::connect_as_found)
    }

    /// Makes the tables if need be.
    pub fn destination(&self, argument: &FileOrUrl) -> Result<Place> {
        self.place(argument, Database::connect)
    }

    fn place(
        &self,
        FileOrUrl(argument): &FileOrUrl,
        connect: fn(&Address) -> Result<Database>,
    ) -> Result<Place> {
        let Some(url) = as_url(argument) else { return Ok(Place::File(argument.into())) };
        let mut address = Address::parse(url)?;
        if let Some(file) = &self.store_password_file {
            address = address.with_password_file(file.clone())?;
        }
        Ok(Place::Postgres(connect(&address)?, self.world.clone()))
    }
}

fn mod_file(name: &str) -> PathBuf {
    format!("{}.wasm", name.replace(['/', '\\', ':'], "_")).into()
}

impl Place {
    /// Does `work`, and leaves the world's config and mods in `folder` if that succeeds.
    pub fn with_definition_in<T>(
        &self,
        folder: Option<&Path>,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let Some(folder) = folder else { return work() };
        let Self::Postgres(database, world) = self else {
            bail!("a file holds no config or mods; leave out `--config-to`");
        };
        let definition = database.definition(world)?;
        let definition = definition.with_context(|| format!("{self} has no config to write"))?;
        let unwritable = || format!("cannot write {}, which must be new", folder.display());
        fs::create_dir(folder).with_context(unwritable)?;
        let write = || {
            let config = config_to_serve(&definition, mod_file).unwrap_or_else(|error| {
                eprintln!(
                    "warning: config.toml is as it was written ({}); set each mod's `path`, and \
                     add the flags that the nodes were started with",
                    safe(&format!("{error:#}"))
                );
                definition.config.clone()
            });
            for (name, text) in [("config.toml", &config), ("original.toml", &definition.config)] {
                fs::write(folder.join(name), text).with_context(unwritable)?;
            }
            for stored in &definition.mods {
                let code = database.get_mod(&stored.digest)?;
                let code = code.with_context(|| format!("the mod `{}` is gone", stored.name))?;
                fs::write(folder.join(mod_file(&stored.name)), code).with_context(unwritable)?;
            }
            work()
        };
        write().inspect_err(|_| drop(fs::remove_dir_all(folder)))
    }

    /// For a world that has just been put here.
    pub fn how_to_open(&self) -> Result<Option<String>> {
        let Self::Postgres(database, world) = self else { return Ok(None) };
        Ok(Some(match database.definition(world)? {
            Some(_) => format!("It is closed. Open it with POST /v1/worlds/{world}/open."),
            None => format!(
                "It has no config yet. Serve it with `--store`, or send one with PUT /v1/worlds/{world}."
            ),
        }))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::File(path) => write!(formatter, "{}", path.display()),
            Self::Postgres(database, world) => write!(formatter, "`{world}` in {database}"),
        }
    }
}
