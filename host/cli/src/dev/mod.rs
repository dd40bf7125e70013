//! `bardo dev`: bots play a gamemode under the console, and every save reloads it.

mod bots;
mod build;
mod rebuild;
mod watch;

use std::{net::SocketAddr, path::PathBuf, sync::Arc, thread};

use anyhow::{Result, ensure};
use bardo_server::{
    Server,
    session::{Session, parse_speed},
    told_to_stop,
};
use rebuild::Rebuilder;
use watch::Saves;

use crate::{
    checks::CheckOptions,
    network::{self, NetworkOptions},
    options::WorldOptions,
    serve::start_logging,
    verdict::Verdict,
};

#[derive(clap::Args)]
pub struct Args {
    /// The gamemode: its folder, or a .lua or .wasm file
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Where the console is: a port on loopback, or HOST:PORT
    #[arg(long, value_name = "ADDR", default_value = "7450", value_parser = network::parse_address)]
    listen: SocketAddr,
    /// How many bots play
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = clap::value_parser!(u32).range(0..=1000))]
    players: u32,
    /// How many times as fast as real time the world starts to run
    #[arg(long, value_name = "N", default_value_t = 1.0, value_parser = parse_speed)]
    speed: f64,
    #[command(flatten)]
    checks: CheckOptions,
    #[command(flatten)]
    world: WorldOptions,
    #[command(flatten)]
    network: NetworkOptions,
}

pub fn run(args: &Args, json: bool) -> Result<Verdict> {
    start_logging(json);
    ensure!(
        args.dir.is_file() || args.dir.join(bardo::Manifest::FILE_NAME).exists(),
        "{} is no gamemode; name a folder with a gamemode.toml, which `bardo new` makes",
        args.dir.display()
    );
    let session = Arc::new(Session::new(args.speed));
    let (server, listener) =
        Server::bind(args.listen, &args.network.settings(), Some(session.clone()))?;
    // Before the first build, so that a save during it is not missed.
    let named: Vec<_> = args.world.config.iter().chain(&args.checks.checks).collect();
    let mut saves = Saves::watch(&args.dir, &named)?;
    let mut rebuilder = Rebuilder::new(
        &args.dir,
        &args.world,
        &args.checks,
        args.players,
        server.clone(),
        session,
    )?;
    // The page is up meanwhile, to show even the first build's errors.
    thread::Builder::new().name("bardo-dev".into()).spawn(move || {
        rebuilder.take_up_changes();
        while saves.wait() {
            rebuilder.take_up_changes();
        }
    })?;
    server.serve_until(listener, network::announce(json), told_to_stop)?;
    Ok(Verdict::Fine)
}
