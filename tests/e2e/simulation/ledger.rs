//! The simulation in which Bardo keeps the inventories, under an auditor.

use std::collections::VecDeque;

use bardo::{
    Answer, Command, Config, Op, Permission, PlayerState, Preset, SimulatedDisk, World, command,
};
use rand::{RngExt, seq::IndexedRandom};
use rusqlite::Connection;

use super::{
    auditor::{Auditor, Sent},
    chaos::{self, DEEDS, MAX_ELIMINATION_MS, MODS},
    play::{self, PLAYERS, Play, look},
    seeds::{Length, Seen, must_have_met, play_worlds},
    steady::Steady,
    stored,
};

pub struct Simulation {
    config: Config,
    disk: SimulatedDisk,
    world: World,
    play: Play,
    auditor: Auditor,
    unanswered: VecDeque<Sent>,
}

fn open(config: &Config, disk: &SimulatedDisk) -> World {
    chaos::builder(config, disk).open().unwrap()
}

impl Simulation {
    pub fn of(world: World, disk: SimulatedDisk) -> Self {
        let (config, mut auditor) = (world.config().clone(), Auditor::default());
        auditor.forgets_leavers = config.preset == Preset::Arena;
        let (play, unanswered) = (Play::new(config.seed), VecDeque::new());
        Self { config, disk, world, play, auditor, unanswered }
    }

    /// Work that a step had no room for is done first, so that a command's step is all its own.
    fn submit(&mut self, command: impl Into<Command>) {
        let is_behind = |world: &World| {
            let is_due = world.next_deadline().is_some_and(|at| at <= world.now());
            is_due && !world.is_busy() && !world.is_failing()
        };
        while is_behind(&self.world) {
            self.auditor.note("put off");
            self.submit_now(command::Tick::new().into());
        }
        self.submit_now(command.into());
    }

    fn submit_now(&mut self, command: Command) {
        let op = command.op.clone();
        let player = match &op {
            Op::Give(command::Give { player, .. })
            | Op::Take(command::Take { player, .. })
            | Op::Loot(command::Loot { player, .. })
            | Op::SetItems(command::SetItems { player, .. })
            | Op::Death(command::Death { player, .. })
            | Op::Leave(command::Leave { player, .. }) => look(&self.world, player),
            _ => None,
        };
        self.world.submit(self.world.now(), command);
        let Ok(Answer::Ledger { balanced: true, items, .. }) =
            self.world.peek(command::Ledger::new())
        else {
            panic!("the ledger does not balance after {op:?}");
        };
        self.unanswered.push_back(Sent { op, player_before: player, ledger_after: items });
        self.audit();
    }

    fn audit(&mut self) {
        while let Some(step) = self.world.poll() {
            let sent = step.reply.as_ref().map(|_| self.unanswered.pop_front().unwrap());
            self.auditor.check(&step, sent);
        }
    }

    fn flush(&mut self) {
        self.world.flush();
        self.audit();
    }

    fn step(&mut self) {
        match self.play.rng.random_range(0..1000) {
            0..70 => self.flush(),
            70..82 if chaos::is_spared(self.config.seed, &mut self.play.rng) => self.flush(),
            70..73 => self.crash(),
            73..76 => self.outage(),
            76..82 => {
                let name = MODS[self.play.rng.random_range(0..MODS.len())];
                self.submit(command::Reload::new(name));
            }
            82..130 => {
                let [victim, attacker] =
                    [(); 2].map(|()| *PLAYERS.choose(&mut self.play.rng).unwrap());
                self.submit(command::Hit::new(victim, attacker));
            }
            _ => {
                let command = self.play.next(&self.world);
                self.submit(command);
            }
        }
    }

    fn crash(&mut self) {
        self.auditor.note("crash");
        self.unanswered.clear();
        self.world = open(&self.config, &self.disk);
        self.auditor.restarted();
        self.auditor.count_stored(&stored(&self.disk));
        // Opening does the work that was waiting, which may kill.
        if self.auditor.has_yet_to_hear_a_death(&self.world) {
            self.flush();
        }
        self.auditor.check_history(&self.world);
    }

    fn outage(&mut self) {
        match self.play.rng.random_bool(0.5) {
            true => self.disk.fail("disk full"),
            false => self.disk.fail_after_writing("sync failed"),
        }
        for _ in 0..self.play.rng.random_range(1..6) {
            let command = self.play.next(&self.world);
            self.submit(command);
            self.flush();
        }
        self.disk.heal();
        self.flush();
        self.auditor.count_stored(&stored(&self.disk));
    }

    /// With the disk whole and the mods as bad as ever, short of killing, everyone must come back.
    fn finish(mut self) -> Seen {
        self.flush();
        self.config.mods.iter_mut().for_each(|entry| entry.deny.push(Permission::Kill));
        self.crash();
        PLAYERS.iter().for_each(|&player| self.submit(command::Join::new(player)));
        let mut tick = Command::from(command::Tick::new());
        tick.at = Some(self.world.now() + MAX_ELIMINATION_MS);
        self.submit(tick);
        PLAYERS.iter().for_each(|&player| self.submit(command::Respawn::new(player)));
        self.flush();
        for player in PLAYERS {
            let state = look(&self.world, player).unwrap().state;
            assert!(
                matches!(state, PlayerState::Alive | PlayerState::Respawning),
                "{player} is {state}"
            );
        }
        assert!(self.auditor.nobody_is_dead() && self.unanswered.is_empty());
        self.auditor.count_stored(&stored(&self.disk));
        self.auditor.check_history(&self.world);
        self.auditor.seen
    }
}

impl Steady for Simulation {
    fn advance(&mut self) {
        let command = self.play.next(&self.world);
        self.submit(command);
        if self.play.rng.random_ratio(1, 20) {
            self.flush();
        }
    }

    fn wind_up(&mut self) {
        self.flush();
    }

    fn count_in(mut self: Box<Self>, db: &Connection) -> Seen {
        self.auditor.count_stored(db);
        self.auditor.seen
    }
}

#[test]
fn random_play_keeps_every_invariant_and_everyone_comes_back() {
    let length = Length {
        steps: 16_000,
        steps_per_world: 2000,
        long_percent: 45,
        long_steps_per_world: 25_000,
    };
    let seen = play_worlds("Bardo's inventories", &length, |seed, steps| {
        let (config, disk) =
            (play::config(chaos::config_keys(seed)), SimulatedDisk::new(None).unwrap());
        let mut simulation = Simulation::of(open(&config, &disk), disk);
        (0..steps).for_each(|_| simulation.step());
        simulation.finish()
    });
    let own = [
        "died",
        "decided grant",
        "default grant",
        "killed in leaving",
        "assisted",
        "slot to player",
        "grave to slot",
        "looted",
        "grave-returned",
        "error",
        "out-of-fuel",
        "disabled",
        "tried again",
        "crash",
        "busy",
        "storage-failed",
        "storage-recovered",
        "stale-revision",
        "inventory-full",
        "grave-expired-early",
        "death-lock-settled",
    ];
    must_have_met(&seen, DEEDS.into_iter().chain(own));
}
