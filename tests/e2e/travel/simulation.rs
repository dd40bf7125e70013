//! Random travel between three worlds whose disks fail, which crash, and which are deleted and made
//! again, by couriers whose commands are lost, late and repeated.

use std::collections::BTreeMap;

use bardo::{Command, Config, Courier, Party, Preset, SimulatedDisk, Unanswered, World, command};
use bardo_tests::Output;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use serde_json::{Value, json};

use super::{about, give, keyed, send};
use crate::simulation::seeds::{Length, Seen, play_worlds};

const NAMES: [&str; 3] = ["a", "b", "c"];

struct Site {
    world: World,
    disk: SimulatedDisk,
}

impl Site {
    /// The last world has room for only a few.
    fn open(at: usize, disk: SimulatedDisk, id: u64) -> Self {
        let mut config = Config::preset(Preset::Rpg);
        (config.limits.players, config.limits.events) = (if at == 2 { 3 } else { 1000 }, 10);
        disk.heal();
        let builder = World::builder(config).id(id.to_string()).simulated_disk(&disk);
        Self { world: builder.open().unwrap(), disk }
    }

    fn send(&mut self, command: Value) -> Value {
        Output::from(&self.world.execute(0, Command::from_value(command).unwrap())).reply
    }

    fn gold(&self, player: &str) -> Option<Value> {
        let info = json!(self.world.peek(command::Player::new(player)).ok()?);
        Some(info["inventory"][0]["quantity"].clone())
    }
}

/// What the game knows of a player, whose gold is one more than their place in the list.
#[derive(Default)]
struct Known {
    at: usize,
    /// A `send-player` with no final reply yet.
    trip: Option<(usize, Value)>,
    /// A world that was deleted may have had them.
    may_be_gone: bool,
}

struct Network {
    rng: Pcg64Mcg,
    sites: Vec<Site>,
    couriers: BTreeMap<(usize, usize), Courier>,
    late: Vec<(usize, Command)>,
    players: Vec<Known>,
    replies: Seen,
}

impl Network {
    fn add_player(&mut self) {
        let (name, gold) = (format!("p{}", self.players.len()), self.players.len() as u32 + 1);
        self.sites[0].disk.heal();
        self.sites[0].world.flush();
        for command in [about("join", &name), give(&name, "gold", gold), about("leave", &name)] {
            assert_eq!(self.sites[0].send(command)["ok"], true);
        }
        self.players.push(Known::default());
    }

    fn play(&mut self, index: usize) {
        let (name, known) = (format!("p{index}"), &mut self.players[index]);
        if known.may_be_gone {
            return;
        }
        let (to, key) = ((known.at + self.rng.random_range(1..3)) % 3, self.rng.random::<u64>());
        let fresh = (to, keyed(send(&name, NAMES[to]), &key.to_string()));
        let (to, command) = known.trip.get_or_insert(fresh).clone();
        let reply = self.sites[known.at].send(command);
        let word = reply["error"].as_str().unwrap_or("ok");
        *self.replies.entry(word.into()).or_default() += 1;
        match word {
            "in-transit" | "storage-failed" => return,
            "ok" => known.at = to,
            "unconfirmed" => return known.may_be_gone = true,
            _ => assert_eq!(word, "over-limit"),
        }
        known.trip = None;
        assert_eq!(self.sites[known.at].gold(&name), Some(json!(index + 1)), "{name}: {reply}");
    }

    fn carry(&mut self, (from, to): (usize, usize), is_calm: bool) {
        let fresh = || Courier::new(NAMES[from], NAMES[to]);
        let courier = self.couriers.entry((from, to)).or_insert_with(fresh);
        let Some((party, command)) = courier.command() else { return *courier = fresh() };
        let at = if party == Party::Source { from } else { to };
        let mut run = |command| self.sites[at].world.execute(0, command).reply.unwrap().result;
        match if is_calm { 9 } else { self.rng.random_range(0..16) } {
            0 => courier.hear_nothing(Unanswered::NotRun),
            1 => {
                let _lost = run(command);
                courier.hear_nothing(Unanswered::Unknown)
            }
            2 if party == Party::Destination => {
                self.late.push((at, command));
                courier.hear_nothing(Unanswered::Unknown)
            }
            _ => courier.hear(run(command)),
        };
    }

    fn reopen(&mut self, at: usize, disk: SimulatedDisk) {
        self.sites[at] = Site::open(at, disk, self.rng.random());
        self.couriers.retain(|(from, _), _| *from != at);
    }

    fn delete(&mut self, at: usize) {
        // What its disk has, which after a failed write may be more than it knows.
        self.reopen(at, self.sites[at].disk.clone());
        for (index, known) in self.players.iter_mut().enumerate() {
            known.may_be_gone |=
                known.at == at || self.sites[at].gold(&format!("p{index}")).is_some();
        }
        self.reopen(at, SimulatedDisk::new(None).unwrap());
        (0..4).for_each(|_| self.add_player());
    }

    fn step(&mut self, may_delete: bool) {
        let at = self.rng.random_range(0..3);
        let route = (at, (at + self.rng.random_range(1..3)) % 3);
        match self.rng.random_range(0..400) {
            0 if may_delete => self.delete(at),
            0..4 => self.reopen(at, self.sites[at].disk.clone()),
            4..7 => self.sites[at].disk.fail("full"),
            7..10 => self.sites[at].disk.fail_after_writing("no sync"),
            10..40 => self.sites[at].disk.heal(),
            40..50 if !self.late.is_empty() => {
                let (at, command) = self.late[self.rng.random_range(0..self.late.len())].clone();
                self.sites[at].world.execute(0, command);
            }
            50..130 => {
                let index = self.rng.random_range(0..self.players.len());
                self.play(index);
            }
            _ => self.carry(route, false),
        }
    }

    fn ask_again(&mut self) {
        for index in 0..self.players.len() {
            if self.players[index].trip.is_some() {
                self.play(index);
            }
        }
    }

    fn count(&mut self) {
        (0..3).for_each(|at| self.reopen(at, self.sites[at].disk.clone()));
        self.ask_again();
        for route in [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)] {
            (0..30).for_each(|_| self.carry(route, true));
        }
        // Only the final reply tells the game that a deleted world may have had the player.
        self.ask_again();
        for (at, command) in self.late.drain(..) {
            self.sites[at].world.execute(0, command);
        }
        for (index, known) in self.players.iter().enumerate() {
            let found = self.sites.iter().filter_map(|site| site.gold(&format!("p{index}")));
            let found: Vec<_> = found.collect();
            let is_gone = known.may_be_gone && found.is_empty();
            assert!(found == [index + 1] || is_gone, "p{index} has {found:?}");
        }
        for site in &mut self.sites {
            assert_eq!(site.send(json!({"op": "ledger"}))["balanced"], true);
            assert!(site.world.destinations().is_empty());
        }
    }
}

#[test]
fn nobody_is_doubled_and_only_a_deleted_world_loses_anybody() {
    let length = Length {
        steps: 12_000,
        steps_per_world: 2000,
        long_percent: 10,
        long_steps_per_world: 2000,
    };
    let replies = play_worlds("Travel", &length, |seed, steps| {
        let open = |at| Site::open(at, SimulatedDisk::new(None).unwrap(), at as u64);
        let (rng, sites) = (Pcg64Mcg::seed_from_u64(seed), (0..3).map(open).collect());
        let (couriers, late, players, replies) = Default::default();
        let mut network = Network { rng, sites, couriers, late, players, replies };
        (0..10).for_each(|_| network.add_player());
        (0..steps).for_each(|_| network.step(seed % 2 == 1));
        network.count();
        assert!(seed % 2 == 1 || network.players.iter().all(|known| !known.may_be_gone));
        network.replies
    });
    assert!(
        ["ok", "in-transit", "storage-failed", "over-limit"].iter().all(|it| replies[*it] > 10)
    );
}
