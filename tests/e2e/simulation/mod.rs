//! Seeded random play against misbehaving mods, failed writes and crashes, under an auditor.
//!
//! `BARDO_SIMULATION_STEPS` sets the length of a longer run.

mod auditor;
mod hearing;
mod history;
mod orders;
pub mod play;

use std::collections::{BTreeMap, VecDeque};

use auditor::{Auditor, MODS, Sent};
use bardo::{
    Answer, Command, Config, Op, Permission, PlayerState, SimulatedDisk, World, WorldBuilder,
    command,
};
use bardo_tests::guests::lua;
use play::{MAX_DELAY_MS, PLAYERS, Play, look};
use rand::{RngExt, seq::IndexedRandom};
use serde_json::{Value, json};

const MAX_ELIMINATION_MS: u64 = 2 * MAX_DELAY_MS;

struct Simulation {
    config: Config,
    disk: SimulatedDisk,
    world: World,
    play: Play,
    auditor: Auditor,
    unanswered: VecDeque<Sent>,
}

fn builder(config: &Config, disk: &SimulatedDisk) -> WorldBuilder {
    let mods = MODS.map(|name| lua(name, include_str!("chaos.lua")));
    mods.iter()
        .fold(World::builder(config.clone()), |world, m| world.gamemode(m))
        .simulated_disk(disk)
}

fn open(config: &Config, disk: &SimulatedDisk) -> World {
    builder(config, disk).open().unwrap()
}

fn config_keys(preset: &str, seed: u64) -> Value {
    let mut keys = play::config_keys(preset, seed);
    keys["mod_limits"] = json!({"fuel": 1_000_000, "timeout_ms": 60_000, "faults_in_a_row": 2});
    keys["respawn"]["max_elimination_ms"] = json!(MAX_ELIMINATION_MS);
    keys["mods"] = MODS.map(|name| json!({"name": name, "allow": Permission::ALL})).into();
    keys
}

fn steps() -> u64 {
    std::env::var("BARDO_SIMULATION_STEPS").map_or(16_000, |steps| steps.parse().unwrap())
}

impl Simulation {
    fn new(preset: &str, seed: u64) -> Self {
        let (config, disk) =
            (play::config(config_keys(preset, seed)), SimulatedDisk::new(None).unwrap());
        let mut auditor = Auditor::default();
        auditor.forgets_leavers = preset == "arena";
        Self {
            world: open(&config, &disk),
            config,
            disk,
            play: Play::new(seed),
            auditor,
            unanswered: VecDeque::new(),
        }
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
        self.auditor.count_stored(&self.stored());
        self.auditor.check_history(&self.world);
    }

    /// What a host that started now would find.
    fn stored(&self) -> Vec<u8> {
        self.disk.snapshot().unwrap()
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
        self.auditor.count_stored(&self.stored());
    }

    /// With the disk whole and the mods as bad as ever, short of killing, everyone must come back.
    fn finish(mut self) -> BTreeMap<String, u64> {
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
        self.auditor.count_stored(&self.stored());
        self.auditor.check_history(&self.world);
        self.auditor.seen
    }
}

#[test]
fn random_play_keeps_every_invariant_and_everyone_comes_back() {
    let steps = steps();
    let steps_per_world = (steps / 8).min(50_000);
    let mut seen = BTreeMap::<String, u64>::new();
    for seed in 0..steps / steps_per_world {
        println!("seed {seed}");
        let mut simulation = Simulation::new(["rpg", "arena"][seed as usize % 2], seed);
        (0..steps_per_world).for_each(|_| simulation.step());
        simulation
            .finish()
            .into_iter()
            .for_each(|(what, times)| *seen.entry(what).or_default() += times);
    }
    println!("{steps} steps: {seen:#?}");
    for what in [
        "died",
        "decided grant",
        "default grant",
        "chosen point",
        "killed by a mod",
        "killed in leaving",
        "assisted",
        "message",
        "pile looted",
        "player to player",
        "player to pile",
        "player to grave",
        "slot to player",
        "grave to player",
        "grave to slot",
        "grave to grave",
        "looted",
        "grave-returned",
        "grave-moved",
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
    ] {
        assert!(seen.contains_key(what), "the run never met `{what}`");
    }
}
