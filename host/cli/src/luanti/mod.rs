//! `bardo luanti`: Bardo and a Luanti server, started and stopped together.

mod adapter;
mod config;
mod contact;
mod process;
mod settings;
mod world;

use std::{
    net::SocketAddr,
    path::{Path, PathBuf},
    thread,
};

use anyhow::{Context, Result, anyhow, ensure};
use bardo_runner::{
    clock::ClockKind,
    mods::{Loader, Role},
};
use bardo_server::{Hosted, Server};
use contact::Contact;
use process::Luanti;
use serde_json::json;
use settings::Settings;
use tokio::sync::oneshot;
use world::World;

use crate::{
    network::{self, NetworkOptions},
    options::WorldOptions,
    serve::{self, MAIN_WORLD},
    terminal::{quoted, say, say_json},
    verdict::Verdict,
};

#[derive(clap::Args)]
#[command(
    mut_arg("preset", |arg| arg.help("arena or rpg [default: the config's, or rpg]")),
    mut_arg("db", |arg| arg.help("Store Bardo's world in this SQLite file [default: DIR/bardo/main.db]"))
)]
pub struct Args {
    /// The mods, in load order
    #[arg(value_name = "MOD")]
    mods: Vec<PathBuf>,
    /// The Luanti world's folder, which is made if need be
    #[arg(long = "world", value_name = "DIR")]
    folder: PathBuf,
    /// Luanti's settings, such as its port. The file is only read
    #[arg(long, value_name = "FILE")]
    luanti_config: Option<PathBuf>,
    /// Luanti's server [default: luantiserver or minetestserver]
    #[arg(long, value_name = "PROGRAM")]
    luanti_server: Option<PathBuf>,
    /// The Luanti game of a world that is made now
    #[arg(long, value_name = "ID", default_value = "minetest", value_parser = world::parse_game)]
    game: String,
    /// Put the adapter in the world, and start nothing
    #[arg(long)]
    install_only: bool,
    /// Where Bardo and its console are: a port on loopback, or HOST:PORT
    #[arg(long, value_name = "ADDR", default_value = "7450", value_parser = network::parse_address)]
    listen: SocketAddr,
    /// Become the Luanti server, and die with this process
    #[arg(long, value_name = "PID", hide = true)]
    tethered_to: Option<u32>,
    #[command(flatten)]
    world: WorldOptions,
    #[command(flatten)]
    network: NetworkOptions,
}

pub fn run(args: &Args, json: bool) -> Result<Verdict> {
    let world = World::at(&args.folder)?;
    let find_program = || process::find(args.luanti_server.as_deref());
    if let Some(parent) = args.tethered_to {
        return process::become_luanti(&find_program()?, &world, parent);
    }
    serve::start_logging(json);
    world.refuse_own_settings(args.luanti_config.as_deref())?;
    let settings = Settings::read(args.luanti_config.as_deref())?;
    if args.install_only {
        ensure!(args.listen.port() != 0, "the adapter must know the port; give `--listen` one");
        world.install(&args.game, &settings, &Contact::new(args.listen, &args.network)?)?;
        say_how_to_start(args, &world, find_program().ok().as_deref(), json)?;
        return Ok(Verdict::Fine);
    }
    let program = find_program()?;
    let mut network = args.network.settings();
    // Luanti cannot be told which certificate to trust.
    network.allows_plain_locally = true;
    let (server, listener) = Server::bind(args.listen, &network, None)?;
    let contact = Contact::new(listener.local_addr()?, &args.network)?;
    // Bardo's world first: its lock keeps a second command from touching a running server's files.
    server.add_world(open_world(args, &world)?);
    if let Err(error) = world.install(&args.game, &settings, &contact) {
        server.close_worlds();
        return Err(error);
    }

    let (ended, has_ended) = oneshot::channel::<()>();
    let mut keeper = None;
    server.serve_until(listener, network::announce(json), || {
        keeper = Some(thread::Builder::new().name("luanti".into()).spawn(move || {
            let _until_this_thread_ends = ended;
            keep(&program, &world, &settings, &contact, json)
        })?);
        Ok(async { drop(has_ended.await) })
    })?;
    let keeper = keeper.context("Luanti was never started")?;
    keeper.join().map_err(|_| anyhow!("the thread that ran Luanti failed"))?
}

fn open_world(args: &Args, world: &World) -> Result<Hosted> {
    args.world.warn_of_ignored_configs(&args.mods);
    let db = args.world.db.clone().unwrap_or_else(|| world.database());
    let options = WorldOptions { db: Some(db), ..args.world.clone() };
    let (config, loader) = (
        config::read(&options)?,
        Loader::new(options.compile_seconds, Role::Host, bardo_author::tend)?,
    );
    world.make_own_folder()?;
    let plan = options.plan_under(config, loader, &args.mods)?;
    let builder = ClockKind::Real.prepare(plan.setup().builder());
    Hosted::open(MAIN_WORLD, builder, ClockKind::Real, plan.loader, None)
}

/// Runs Luanti until it stops or is told to, while Bardo still serves.
fn keep(
    program: &Path,
    world: &World,
    settings: &Settings,
    contact: &Contact,
    json: bool,
) -> Result<Verdict> {
    let end = Luanti::start(program, world)?.wait(|| {
        // A server needs nobody to read this.
        let _ = say_how_to_join(settings, contact, json);
    })?;
    if end.status.success() && end.was_up {
        if let Err(error) = contact.tell_last_save(&world.journal()) {
            tracing::warn!("Bardo will hear of Luanti's last save at the next start: {error:#}");
        }
    } else if end.was_up || !end.was_asked {
        let hint = "; it needs a free port and the world's game, such as Minetest Game";
        let hint = if end.was_up { "" } else { hint };
        tracing::error!("Luanti stopped with {}; see its lines above{hint}", end.status);
        return Ok(Verdict::Failed);
    }
    Ok(Verdict::Fine)
}

fn say_how_to_join(settings: &Settings, contact: &Contact, json: bool) -> std::io::Result<()> {
    let (port, console) = (settings.port, format!("http://{}", contact.address));
    let address = settings.address.as_deref().unwrap_or("127.0.0.1");
    if json {
        return say_json(
            &json!({"luanti": {"address": address, "port": port}, "console": console}),
        );
    }
    say(format!("To play, open Luanti and join {address}, port {port}, under any name"))?;
    if settings.is_default {
        say("Only this machine can join; for others, pass your settings with --luanti-config")?;
    }
    say(format!("The console is at {console}. Ctrl-C stops both servers"))
}

fn say_how_to_start(args: &Args, world: &World, program: Option<&Path>, json: bool) -> Result<()> {
    if json {
        let (adapter, settings) = (world.adapter(), world.settings());
        let (installed, settings) = (adapter.to_string_lossy(), settings.to_string_lossy());
        return Ok(say_json(&json!({"installed": installed, "luanti_config": settings}))?);
    }
    let mods: String = args.mods.iter().map(|path| format!(" {}", quoted(path))).collect();
    let (config, db) = (quoted(&world.adapter().join(config::FILE)), quoted(&world.database()));
    let (listen, program) = (args.listen, quoted(program.unwrap_or(Path::new(process::NAMES[0]))));
    let (folder, settings) = (quoted(&world.folder), quoted(&world.settings()));
    say(format!("Installed the adapter in {}", quoted(&world.adapter())))?;
    say("To start the two servers yourself:")?;
    say(format!("  bardo serve{mods} --config {config} --db {db} --listen {listen}"))?;
    // PowerShell takes a quoted first word for a string, unless it is told to run it.
    let call = if cfg!(windows) && program.starts_with(['"', '\'']) { "& " } else { "" };
    Ok(say(format!("  {call}{program} --world {folder} --config {settings}"))?)
}
