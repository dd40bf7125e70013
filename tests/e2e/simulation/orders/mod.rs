//! The same mods, failed writes and crashes, against a game that keeps the inventories and crashes
//! too, over a bad connection.

mod count;
mod deeds;
mod game;
mod mishaps;
mod restores;
mod runs;
mod wire;

use bardo::{Code, Command, Config, EventKind, OrderCause, SimulatedDisk, Step, World, command};
use count::{Stored, Tally};
use game::{Game, Shortcut};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg64Mcg;
use rusqlite::Connection;
use serde_json::json;
use wire::Wire;

use super::{
    chaos::{self, MODS},
    history,
    play::{self, PLAYERS},
    seeds::Seen,
    steady::Steady,
    stored,
};

pub struct Simulation {
    rng: Pcg64Mcg,
    config: Config,
    disk: SimulatedDisk,
    world: World,
    game: Game,
    to_game: Wire<Step>,
    tally: Tally,
    backup: Option<restores::Backup>,
    has_restores: bool,
    /// How often Bardo was started. A restored world takes its id from that.
    opened: u64,
    step: u64,
    seen: Seen,
}

fn open(config: &Config, disk: &SimulatedDisk, opened: u64) -> World {
    chaos::builder(config, disk).id(format!("world-{opened}")).open().unwrap()
}

impl Simulation {
    fn new(seed: u64, shortcut: Option<Shortcut>, has_restores: bool) -> Self {
        let mut keys = chaos::config_keys(seed);
        (keys["inventories"], keys["limits"]["unsettled_orders"]) = (json!("game"), json!(6));
        let disk = SimulatedDisk::new(None).unwrap();
        let mut simulation = Self::of(open(&play::config(keys), &disk, 0), disk);
        (simulation.game.shortcut, simulation.has_restores) = (shortcut, has_restores);
        simulation
    }

    pub fn of(world: World, disk: SimulatedDisk) -> Self {
        let seed = world.config().seed;
        Self {
            rng: Pcg64Mcg::seed_from_u64(seed),
            config: world.config().clone(),
            world,
            disk,
            game: Game::new(seed + (1 << 32)),
            to_game: Wire::new(seed + (2 << 32)),
            tally: Tally::default(),
            backup: None,
            has_restores: false,
            opened: 0,
            step: 0,
            seen: Seen::new(),
        }
    }

    fn is_honest(&self) -> bool {
        self.game.shortcut.is_none()
    }

    fn note(&mut self, what: &str) {
        *self.seen.entry(what.into()).or_default() += 1;
    }

    fn submit(&mut self, command: Command) {
        if let bardo::Op::Saved(command::Saved { short: Some(_), .. }) = command.op {
            self.note("short");
        }
        self.world.submit(self.world.now(), command);
    }

    /// Waits for the disk, and sends the game what comes of it.
    fn flush(&mut self) -> Vec<Step> {
        self.world.flush();
        let steps: Vec<_> = std::iter::from_fn(|| self.world.poll()).collect();
        for step in &steps {
            for event in &step.events {
                match &event.kind {
                    EventKind::ItemOrder(order) => {
                        self.note(&format!("{} order", order.cause));
                        let gift = order.add.as_deref().filter(|_| order.cause == OrderCause::Give);
                        self.tally.announced.add_stacks(gift.unwrap_or_default());
                    }
                    EventKind::Audit { name, .. } => self.note(name.as_str()),
                    EventKind::ModFault { .. } => self.note("fault"),
                    EventKind::Died { by_mod: Some(_), .. } => self.note("killed by a mod"),
                    EventKind::Died { assists, .. } if !assists.is_empty() => self.note("assisted"),
                    EventKind::Emitted { name, .. } if name == "chosen" => {
                        self.note("chosen point")
                    }
                    EventKind::Emitted { name, data: Some(data), .. }
                        if name == "moved" || name == "noted" =>
                    {
                        self.note(data.to_value().as_str().unwrap());
                    }
                    _ => {}
                }
            }
            if let Some(Err(refusal)) = step.reply.as_ref().map(|reply| &reply.result) {
                let is_wrong = matches!(refusal.code, Code::InvalidItem | Code::InvalidCommand);
                assert!(
                    refusal.code != Code::Internal && !(is_wrong && self.is_honest()),
                    "{step:?}"
                );
                self.note(refusal.code.as_str());
            }
            self.to_game.send(step.clone());
        }
        steps
    }

    /// Delivers what has arrived, each way. Returns whether there was anything.
    fn deliver(&mut self, flushes: bool) -> bool {
        let mut any = false;
        while let Some(command) = self.game.out.receive() {
            any = true;
            self.submit(command);
            if self.game.out.is_sound && self.world.is_busy() {
                self.flush();
            }
        }
        if flushes {
            self.flush();
        }
        while let Some(step) = self.to_game.receive() {
            any = true;
            self.game.hear(&step);
        }
        any
    }

    fn exchange(&mut self) {
        self.game.out.pass_time();
        self.to_game.pass_time();
        let flushes = self.rng.random_bool(0.3);
        self.deliver(flushes);
    }

    fn restart_bardo(&mut self) {
        self.opened += 1;
        self.world = open(&self.config, &self.disk, self.opened);
        self.game.ask_for_all();
    }

    fn restart_game(&mut self) {
        self.to_game.keep_only(|_| false);
        // After a restore, a question that outlived its asker could renumber what the game has done.
        let has_restores = self.has_restores;
        self.game.out.keep_only(|sent| !(has_restores && sent.op.name() == "orders"));
        self.game.restart();
    }

    /// Mends the connection until every order is applied, saved and booked.
    fn settle(&mut self) -> Stored {
        (self.game.out.is_sound, self.to_game.is_sound) = (true, true);
        // Booking an order can wake a mod, which issues more.
        let settled = (0..20).find_map(|_| {
            while self.deliver(true) {}
            self.game.ask_for_all();
            while self.deliver(true) {}
            self.game.save();
            while self.deliver(true) {}
            Some(Stored::read(&stored(&self.disk))).filter(|stored| stored.unsettled == 0)
        });
        (self.game.out.is_sound, self.to_game.is_sound) = (false, false);
        settled.expect("some orders are never settled")
    }

    fn count(&mut self) -> Result<(), String> {
        let stored = self.settle();
        self.note("count");
        history::check_graves(&self.world);
        self.tally.check(&stored, &self.game.disk)?;
        assert!(self.game.mismatches == 0 || !self.is_honest(), "a mismatch with no restore");
        Ok(())
    }

    fn step(&mut self) -> Result<(), String> {
        match self.rng.random_range(0..1000) {
            106..118 if chaos::is_spared(self.config.seed, &mut self.rng) => self.pass_time(),
            106..109 => {
                self.note("bardo crash");
                self.restart_bardo();
            }
            109..112 => self.outage(),
            112..118 => {
                let name = *MODS.choose(&mut self.rng).unwrap();
                self.submit(command::Reload::new(name).into());
            }
            118..122 => self.count()?,
            122..125 if self.has_restores => self.back_up(),
            125..129 if self.has_restores => self.restore()?,
            129..160 => {
                let [victim, attacker] = [(); 2].map(|()| *PLAYERS.choose(&mut self.rng).unwrap());
                self.game.send(victim, command::Hit::new(victim, attacker));
            }
            luck => self.play(luck),
        }
        self.exchange();
        Ok(())
    }

    /// What needs no mishap of Bardo's, and leaves nothing that a restart forgets.
    fn play(&mut self, luck: u32) {
        match luck {
            0..70 => self.pass_time(),
            70..100 => self.game.save(),
            100..106 => {
                self.note("game crash");
                self.restart_game();
            }
            _ => deeds::act(&mut self.game, &self.world, &mut self.rng),
        }
    }

    /// An error is a count that failed.
    fn run(mut self, steps: u64) -> Result<Seen, String> {
        while self.step < steps {
            self.step += 1;
            self.step().map_err(|wrong| format!("at step {}, {wrong}", self.step))?;
        }
        self.count().map(|()| self.seen)
    }
}

impl Steady for Simulation {
    fn advance(&mut self) {
        let luck = self.rng.random_range(0..1000);
        self.play(luck);
        self.exchange();
    }

    fn wind_up(&mut self) {
        self.settle();
    }

    fn count_in(mut self: Box<Self>, db: &Connection) -> Seen {
        let found = Stored::read(db);
        assert_eq!((found.unsettled, self.game.mismatches), (0, 0));
        self.tally.check(&found, &self.game.disk).unwrap();
        self.seen
    }
}
