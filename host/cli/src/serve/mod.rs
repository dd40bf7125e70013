//! `bardo serve`: worlds for a real game.

mod cluster;
mod configs;
mod drafts;

use std::{fs, net::SocketAddr, path::PathBuf};

use anyhow::{Context, Result, ensure};
use bardo_runner::{
    clock::ClockKind,
    mods::{Loader, Role},
};
use bardo_server::{Drafter, Hosted, Replacing, Server, stdio, told_to_stop};
use cluster::ClusterOptions;
use configs::list_worlds;
use drafts::Drafts;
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
    #[arg(long, group = "link", conflicts_with_all = ["NetworkOptions", "worlds", "data", "mods_dir"])]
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
    /// The only folder in which a config that is PUT can name mods [default: that of --worlds]
    #[arg(long, value_name = "DIR")]
    mods_dir: Option<PathBuf>,
    /// Where world time comes from
    #[arg(long, value_enum, ignore_case = true, default_value = "real")]
    clock: ClockName,
    #[command(flatten)]
    world: WorldOptions,
    #[command(flatten)]
    network: NetworkOptions,
    #[command(flatten)]
    cluster: ClusterOptions,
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
        let clock = ClockKind::from(args.clock);
        stdio::serve(clock.prepare(plan.setup().builder()), clock, plan.loader)?;
        return Ok(Verdict::Fine);
    };
    let (server, listener) = Server::bind(address, &args.network.settings(), None)?;
    if let Err(error) = set_up(args, &server, listener.local_addr()?) {
        server.close_worlds();
        return Err(error);
    }
    server.serve_until(listener, network::announce(json), told_to_stop)?;
    Ok(Verdict::Fine)
}

/// Gives the server its catalog, and the worlds of the command line.
fn set_up(args: &Args, server: &Server, listening: SocketAddr) -> Result<()> {
    let membership = args.cluster.membership()?;
    let mut configs = vec![(MAIN_WORLD.into(), args.world.config.clone())];
    if let Some(folder) = &args.worlds {
        configs = list_worlds(folder)?;
        let expects_more = membership.is_some() || args.mods_dir.is_some();
        let mend = "has no worlds; add a NAME.toml for each";
        ensure!(expects_more || !configs.is_empty(), "{} {mend}", folder.display());
    }
    if let Some(folder) = &args.mods_dir {
        ensure!(folder.is_dir(), "{} is no folder; give `--mods-dir` one", folder.display());
    }
    // One loader, so that the worlds share compiled code.
    let loader = Loader::new(args.world.compile_seconds, Role::Host, bardo_author::tend)?;
    let drafts = Drafts {
        options: args.world.clone(),
        mods: args.mods.clone(),
        folder: args.mods_dir.clone().or(args.worlds.clone()),
        loader: loader.clone(),
        clock: args.clock.into(),
    };
    let for_the_network = drafts.clone();
    let drafter: Drafter = Box::new(move |world, text| for_the_network.of_body(world, text));
    let Some(membership) = membership else {
        open_worlds(args, server, configs, &loader)?;
        return server.stand_alone(args.data.as_deref(), loader, drafter);
    };
    server.join_cluster(listening, membership, loader, drafter)?;
    let mut replacing =
        if args.cluster.replace_worlds { Replacing::Always } else { Replacing::WhenAlone };
    // A node that is given only the database's URL joins what is there, and changes nothing.
    if !args.describes_a_world() {
        replacing = Replacing::Never;
        if args.mods_dir.is_some() || server.catalogued().iter().any(|it| it != MAIN_WORLD) {
            configs.clear();
        }
    }
    server.declare(configs.into_iter().map(|(name, file)| (name, drafts.of_file(file))), replacing)
}

impl Args {
    fn describes_a_world(&self) -> bool {
        let WorldOptions { config, preset, seed, .. } = &self.world;
        let has_flags = config.is_some() || preset.is_some() || seed.is_some();
        has_flags || self.worlds.is_some() || !self.mods.is_empty()
    }
}

/// On one machine these run from their files, which a `reload` reads again.
fn open_worlds(
    args: &Args,
    server: &Server,
    configs: Vec<(String, Option<PathBuf>)>,
    loader: &Loader,
) -> Result<()> {
    if let Some(folder) = &args.data {
        fs::create_dir_all(folder).with_context(|| {
            format!("cannot make the folder {}; give `--data` another", folder.display())
        })?;
    }
    for (name, config) in configs {
        let own_db = args.data.as_ref().map(|folder| folder.join(format!("{name}.db")));
        let options =
            WorldOptions { config, db: own_db.or(args.world.db.clone()), ..args.world.clone() };
        let open = || {
            let plan = options.plan_with(loader.clone(), &args.mods)?;
            let clock = ClockKind::from(args.clock);
            Hosted::open(&name, clock.prepare(plan.setup().builder()), clock, plan.loader, None)
        };
        server.add_world(open().with_context(|| format!("world `{name}`"))?);
    }
    Ok(())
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
