//! From a save to the running world: build, then reload the mod or open the world afresh.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result};
use bardo::{Config, command::Reload};
use bardo_lab::{
    Setup,
    bots::Bots,
    checks::{Checks, Judge, Rule},
    recording::Recorder,
};
use bardo_runner::{
    clock::ClockKind,
    mods::{Loader, Role},
};
use bardo_server::{Hosted, Server, session::Session};
use serde_json::Value;

use super::{bots::ServedBots, build::bring_up_to_date};
use crate::{checks::CheckOptions, options::WorldOptions, serve::MAIN_WORLD, terminal::safe_lines};

/// A compiler's first errors are the ones that matter.
const MAX_ERROR_CHARS: usize = 20_000;

pub struct Rebuilder {
    gamemode: PathBuf,
    options: WorldOptions,
    checks: CheckOptions,
    /// One for all the worlds that are opened.
    recorder: Option<Recorder>,
    players: usize,
    loader: Loader,
    server: Arc<Server>,
    session: Arc<Session>,
    /// The config and the checks of the open world, and the SHA-256 of the mod that runs in it.
    running: Option<(Config, Vec<Value>, String)>,
}

impl Rebuilder {
    pub fn new(
        gamemode: &Path,
        options: &WorldOptions,
        checks: &CheckOptions,
        players: u32,
        server: Arc<Server>,
        session: Arc<Session>,
    ) -> Result<Self> {
        Ok(Self {
            gamemode: gamemode.into(),
            options: WorldOptions { record: None, ..options.clone() },
            checks: checks.clone(),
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
        let built = bring_up_to_date(&self.gamemode, &self.loader, self.recorder.is_some());
        let outcome = built.and_then(|()| self.start());
        let outcome = outcome.map_err(|error| {
            let error = bardo::internal::decode::brief(&format!("{error:#}"), MAX_ERROR_CHARS);
            eprintln!("error: {}", safe_lines(&error));
            error
        });
        let mut status = self.session.status();
        status.version += u64::from(outcome == Ok(true));
        (status.is_building, status.error) = (false, outcome.err());
    }

    /// Returns whether anything had changed.
    fn start(&mut self) -> Result<bool> {
        let mods = std::slice::from_ref(&self.gamemode);
        let plan = self.options.or_suggested_config(mods).plan_with(self.loader.clone(), mods)?;
        let mut setup = plan.setup();
        setup.recorder.clone_from(&self.recorder);
        let gamemode = setup.gamemodes.last().context("no gamemode was loaded")?;
        let checks = self.checks.load(&plan, mods)?;
        let prints: Vec<_> = checks.iter().map(Checks::fingerprint).collect();
        let running = self.running.as_ref().filter(|it| it.0 == setup.config && it.1 == prints);
        // After a failure the checks' own books may be wrong, so a mend needs a new match.
        let has_failed = self.session.status().failed_check.is_some();
        match (running, self.server.world(MAIN_WORLD)) {
            (Some((.., sha256)), Ok(_)) if sha256 == gamemode.sha256() => return Ok(false),
            (Some(_), Ok(world)) if !has_failed => world.execute(Reload::new(gamemode.name()))?,
            // A world's config is fixed, and the permissions that a manifest needs are part of it.
            _ => {
                // Tried aside first, so that the open world outlasts an error.
                Setup::new(setup.config.clone(), setup.gamemodes.clone()).builder().open()?;
                self.running = None;
                self.server.close_worlds();
                let bots =
                    Box::new(ServedBots(Bots::new(self.players, &setup.config, &setup.gamemodes)));
                let clock = ClockKind::Real;
                let builder = clock.prepare(setup.builder());
                let builder = self.judge(&checks, &setup.config)?.watch(builder);
                let world = Hosted::open(MAIN_WORLD, builder, clock, plan.loader, Some(bots))?;
                self.server.add_world(world);
                self.server.set_speed(None);
                tracing::info!("the bots are playing");
            }
        }
        self.running = Some((setup.config.clone(), prints, gamemode.sha256().into()));
        Ok(true)
    }

    /// Every failure goes to the log, and the first to the page.
    fn judge(&self, checks: &[Checks], config: &Config) -> Result<Judge> {
        let session = self.session.clone();
        session.status().failed_check = None;
        Ok(Judge::new(checks, config, move |breach| {
            let is_broken = breach.kind == Rule::BrokenChecks;
            let heading = if is_broken { "the checks are broken" } else { "a check failed" };
            let text = format!("{heading}: {breach}");
            tracing::error!("{}", safe_lines(&text));
            session.status().failed_check.get_or_insert(text);
        })?)
    }
}
