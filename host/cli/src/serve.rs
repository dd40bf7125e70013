//! `bardo serve`: worlds for a real game.

use std::{
    fs,
    hash::{BuildHasher, RandomState},
    net::SocketAddr,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use bardo::WorldBuilder;
use bardo_author::has_extension;
use bardo_lab::Setup;
use bardo_runner::{
    clock::ClockKind,
    mods::{Loader, Role},
};
use bardo_server::{Hosted, Server, stdio, told_to_stop};
use tracing::Level;

use crate::{
    network::{self, NetworkOptions},
    options::WorldOptions,
    verdict::Verdict,
};

/// The name of a server's only world.
pub const MAIN_WORLD: &str = "main";

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("link").required(true)))]
pub struct Args {
    /// The mods, in load order
    #[arg(value_name = "MOD")]
    mods: Vec<PathBuf>,
    /// Read commands from standard input and write events to standard output, as JSON Lines
    #[arg(long, group = "link", conflicts_with_all = ["NetworkOptions", "worlds", "data"])]
    stdio: bool,
    /// Serve WebSocket, HTTP and the console: a port on loopback, or HOST:PORT
    #[arg(long, value_name = "ADDR", group = "link", value_parser = network::parse_address)]
    listen: Option<SocketAddr>,
    /// Serve a world for each NAME.toml in this folder, in place of one named `main`
    #[arg(long, value_name = "DIR", conflicts_with_all = ["config", "db", "record"])]
    worlds: Option<PathBuf>,
    /// Store each world in this folder, as NAME.db
    #[arg(long, value_name = "DIR", conflicts_with = "db")]
    data: Option<PathBuf>,
    /// Where world time comes from
    #[arg(long, value_enum, ignore_case = true, default_value = "real")]
    clock: ClockName,
    #[command(flatten)]
    world: WorldOptions,
    #[command(flatten)]
    network: NetworkOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ClockName {
    /// World time follows the machine's
    Real,
    /// World time moves only by a command's `at`: for lockstep games and tests
    Manual,
}

impl From<ClockName> for ClockKind {
    fn from(name: ClockName) -> Self {
        match name {
            ClockName::Real => Self::Real,
            ClockName::Manual => Self::Manual,
        }
    }
}

pub fn run(args: &Args, json: bool) -> Result<Verdict> {
    start_logging(json);
    if args.worlds.is_none() {
        args.world.warn_of_ignored_configs(&args.mods);
    }
    let Some(address) = args.listen else {
        let plan = args.world.plan(&args.mods, Role::Host)?;
        stdio::serve(builder(&plan.setup(), args.clock.into()), args.clock.into(), plan.loader)?;
        return Ok(Verdict::Fine);
    };
    let (server, listener) = Server::bind(address, &args.network.settings(), None)?;
    if let Err(error) = open_worlds(args, &server) {
        server.close_worlds();
        return Err(error);
    }
    server.serve_until(listener, network::announce(json), told_to_stop)?;
    Ok(Verdict::Fine)
}

fn open_worlds(args: &Args, server: &Arc<Server>) -> Result<()> {
    let configs = match &args.worlds {
        Some(folder) => list_worlds(folder)?,
        None => vec![(MAIN_WORLD.into(), args.world.config.clone())],
    };
    if let Some(folder) = &args.data {
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    }
    // One loader, so that the worlds share compiled code.
    let loader = Loader::new(args.world.compile_seconds, Role::Host, bardo_author::tend)?;
    for (name, config) in configs {
        let own_db = args.data.as_ref().map(|folder| folder.join(format!("{name}.db")));
        let options =
            WorldOptions { config, db: own_db.or(args.world.db.clone()), ..args.world.clone() };
        let open = || {
            let plan = options.plan_with(loader.clone(), &args.mods)?;
            let builder = builder(&plan.setup(), args.clock.into());
            Hosted::open(&name, builder, args.clock.into(), plan.loader, None)
        };
        server.add_world(open().with_context(|| format!("world `{name}`"))?);
    }
    Ok(())
}

/// Each world's name and config file.
fn list_worlds(folder: &Path) -> Result<Vec<(String, Option<PathBuf>)>> {
    let unreadable = || format!("cannot read {}, the folder of worlds", folder.display());
    let mut worlds = Vec::new();
    for entry in fs::read_dir(folder).with_context(unreadable)? {
        let path = entry.with_context(unreadable)?.path();
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if name.starts_with('.') || !has_extension(&path, &["toml"]) {
            continue;
        }
        let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        ensure!(
            name.len() <= 64 && name.chars().all(is_plain),
            "{}: a world's name is up to 64 ASCII letters, digits, `-` and `_`; rename the file",
            path.display()
        );
        ensure!(
            worlds.iter().all(|(other, _)| *other != name),
            "{}: two files name the world `{name}`; rename one",
            path.display()
        );
        worlds.push((name, Some(path)));
    }
    ensure!(!worlds.is_empty(), "{} has no worlds; add a NAME.toml for each", folder.display());
    worlds.sort();
    Ok(worlds)
}

/// A game must be able to tell a new world from the one that it knew. Only a lockstep world that
/// stores nothing keeps a fixed id, so that its output repeats.
pub fn builder(setup: &Setup, clock: ClockKind) -> WorldBuilder {
    if clock == ClockKind::Manual && setup.database.is_none() {
        return setup.builder();
    }
    let builder = setup.builder().id(format!("{:016x}", RandomState::new().hash_one(0)));
    if clock == ClockKind::Real { builder.real_time() } else { builder }
}

pub fn start_logging(json: bool) {
    let logger = tracing_subscriber::fmt().with_writer(std::io::stderr).with_max_level(Level::INFO);
    let logger = logger.with_target(false).log_internal_errors(false);
    // This fails only if a logger is already set.
    let _ = match json {
        true => logger.json().flatten_event(true).with_span_list(false).try_init(),
        false => logger.try_init(),
    };
}
