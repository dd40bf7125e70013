//! From a save to the running world: build, then reload the mod or open the world afresh.

use std::{
    env,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use bardo::{Config, command::Reload};
use bardo_lab::{Setup, bots::Bots, recording::Recorder};
use bardo_runner::{
    clock::ClockKind,
    mods::{Loader, Role},
};
use bardo_server::{Hosted, Server, session::Session};

use super::bots::ServedBots;
use crate::{
    options::WorldOptions,
    serve::{self, MAIN_WORLD},
    terminal::safe_lines,
};

/// A compiler's first errors are the ones that matter.
const MAX_ERROR_CHARS: usize = 20_000;

pub struct Rebuilder {
    gamemode: PathBuf,
    options: WorldOptions,
    /// One for all the worlds that are opened.
    recorder: Option<Recorder>,
    players: usize,
    loader: Loader,
    server: Arc<Server>,
    session: Arc<Session>,
    /// The config of the open world, and the SHA-256 of the mod that runs in it.
    running: Option<(Config, String)>,
}

impl Rebuilder {
    pub fn new(
        gamemode: &Path,
        options: &WorldOptions,
        players: u32,
        server: Arc<Server>,
        session: Arc<Session>,
    ) -> Result<Self> {
        Ok(Self {
            gamemode: gamemode.into(),
            options: WorldOptions { record: None, ..options.clone() },
            recorder: options.recorder()?,
            players: players as usize,
            loader: Loader::new(options.compile_seconds, Role::Author, bardo_author::tend)?,
            server,
            session,
            running: None,
        })
    }

    pub fn take_up_changes(&mut self) {
        self.session.status().is_building = true;
        let outcome = self.build().and_then(|()| self.start());
        let outcome = outcome.map_err(|error| {
            let error = bardo::internal::decode::brief(&format!("{error:#}"), MAX_ERROR_CHARS);
            eprintln!("error: {}", safe_lines(&error));
            error
        });
        let mut status = self.session.status();
        status.version += u64::from(outcome == Ok(true));
        (status.is_building, status.error) = (false, outcome.err());
    }

    /// In a child, so that all that the toolchain prints can go to the page.
    fn build(&self) -> Result<()> {
        if !self.gamemode.is_dir() || !bardo_author::needs_build(&self.gamemode)? {
            return Ok(());
        }
        tracing::info!("building");
        let mut build = Command::new(env::current_exe()?);
        build.args(["build", "--"]).arg(&self.gamemode).stdin(Stdio::null());
        let built = build.env("NO_COLOR", "1").env("CARGO_TERM_COLOR", "never").output();
        let built = built.context("cannot run `bardo build`")?;
        ensure!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr).trim());
        Ok(())
    }

    /// Returns whether anything had changed.
    fn start(&mut self) -> Result<bool> {
        let mods = std::slice::from_ref(&self.gamemode);
        let plan = self.options.or_suggested_config(mods).plan_with(self.loader.clone(), mods)?;
        let mut setup = plan.setup();
        setup.recorder.clone_from(&self.recorder);
        let gamemode = setup.gamemodes.last().context("no gamemode was loaded")?;
        match (&self.running, self.server.world(MAIN_WORLD)) {
            (Some((config, sha256)), Ok(world)) if *config == setup.config => {
                if sha256 == gamemode.sha256() {
                    return Ok(false);
                }
                world.execute(Reload::new(gamemode.name()))?;
            }
            // A world's config is fixed, and the permissions that a manifest needs are part of it.
            _ => {
                // Tried aside first, so that the open world outlasts an error.
                Setup::new(setup.config.clone(), setup.gamemodes.clone()).builder().open()?;
                self.running = None;
                self.server.close_worlds();
                let bots =
                    Box::new(ServedBots(Bots::new(self.players, &setup.config, &setup.gamemodes)));
                let (builder, clock) = (serve::builder(&setup, ClockKind::Real), ClockKind::Real);
                let world = Hosted::open(MAIN_WORLD, builder, clock, plan.loader, Some(bots))?;
                self.server.add_world(world);
                self.server.set_speed(None);
                tracing::info!("the bots are playing");
            }
        }
        self.running = Some((setup.config.clone(), gamemode.sha256().into()));
        Ok(true)
    }
}
