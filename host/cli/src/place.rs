//! Where a stored world is: in a file, or under a name in PostgreSQL.

use std::{
    env, fmt, fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use bardo_postgres::{Address, Database};

use crate::serve::MAIN_WORLD;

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

fn as_url(argument: &Path) -> Option<&str> {
    argument.to_str().filter(|text| Address::is_url(text) && !argument.exists())
}

/// An error about a file would show the URL, and its password.
pub fn file_only(argument: &Path) -> Result<&Path> {
    ensure!(as_url(argument).is_none(), "a backup is a file, not a URL; see `bardo copy --help`");
    Ok(argument)
}

/// A database's URL that was given where a file belongs comes back in the error about that file.
pub fn without_database_urls(error: String) -> String {
    env::args_os().skip(1).filter_map(|it| it.into_string().ok()).fold(error, |error, argument| {
        let flag_and_value = argument.strip_prefix("--").and_then(|it| it.split_once('='));
        let value = flag_and_value.map_or(argument.as_str(), |(_, value)| value);
        let names_a_database = value.to_ascii_lowercase().contains("postgres");
        let may_have_a_password = value.contains("password=")
            || value.rsplit_once('@').is_some_and(|(login, _)| login.matches(':').count() > 1);
        match Address::is_url(value) && names_a_database && may_have_a_password {
            true => error.replace(value, "(a database's URL, given where a file belongs)"),
            false => error,
        }
    })
}

impl PlaceOptions {
    pub fn source(&self, argument: &Path) -> Result<Place> {
        self.place(argument, Database::connect_as_found)
    }

    /// Makes the tables if need be.
    pub fn destination(&self, argument: &Path) -> Result<Place> {
        self.place(argument, Database::connect)
    }

    fn place(&self, argument: &Path, connect: fn(&Address) -> Result<Database>) -> Result<Place> {
        let Some(url) = as_url(argument) else { return Ok(Place::File(argument.into())) };
        let mut address = Address::parse(url)?;
        if let Some(file) = &self.store_password_file {
            address = address.with_password_file(file.clone())?;
        }
        Ok(Place::Postgres(connect(&address)?, self.world.clone()))
    }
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
            fs::write(folder.join("config.toml"), &definition.config).with_context(unwritable)?;
            for stored in &definition.mods {
                let code = database.get_mod(&stored.digest)?;
                let code = code.with_context(|| format!("the mod `{}` is gone", stored.name))?;
                let name = stored.name.replace(['/', '\\', ':'], "_");
                fs::write(folder.join(format!("{name}.wasm")), code).with_context(unwritable)?;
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
