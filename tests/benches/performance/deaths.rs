//! What one death costs through the public API.

use std::{cell::RefCell, hint::black_box};

use bardo::{Answer, Config, EventKind, Gamemode, Step, Text, World, command};
use bardo_tests::guests::{FOUR_LINES, compile, lua, stock_guest};
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;

use crate::{
    peers::Peers,
    raw,
    report::{Report, Target, in_turns, median, time_each},
};

pub const DEATHS_PER_ROUND: usize = 1000;
/// A turn is long enough that refilling the caches after the other contenders' is a small part.
const ROUNDS_PER_TURN: usize = 10;
pub const CALLS_PER_TURN: usize = DEATHS_PER_ROUND * ROUNDS_PER_TURN;

/// A world whose players die in a shuffled order, and come back outside the timing.
pub struct Arena {
    pub world: World,
    players: Vec<(Text, u64)>,
    next: usize,
}

fn answer(step: Step) -> Answer {
    step.reply.unwrap().result.unwrap()
}

impl Arena {
    pub fn new(mut world: World, players: usize) -> Self {
        let join = |n: usize| {
            let key = Text::from(format!("player-{n}"));
            let Answer::Joined { life, .. } = answer(world.execute(0, command::Join::new(&key)))
            else {
                unreachable!()
            };
            (key, life)
        };
        let mut players: Vec<_> = (0..players).map(join).collect();
        players.shuffle(&mut Pcg64Mcg::new(1));
        Self { world, players, next: 0 }
    }

    pub fn with(gamemode: &Gamemode, players: usize) -> Self {
        Self::new(World::builder(Config::default()).gamemode(gamemode).open().unwrap(), players)
    }

    /// Nanoseconds for each death, from building the report to dropping its events.
    pub fn turn(&mut self) -> f64 {
        (0..ROUNDS_PER_TURN).map(|_| self.round()).sum::<f64>() / ROUNDS_PER_TURN as f64
    }

    fn round(&mut self) -> f64 {
        let Self { world, players, next } = self;
        *next = (*next + DEATHS_PER_ROUND) % players.len();
        let (victims, now) = (&mut players[*next..*next + DEATHS_PER_ROUND], world.now());
        let (weapon, body_part) = (Text::from("rifle"), Text::from("torso"));
        let each = time_each(victims.len(), || {
            for ((victim, life), (killer, _)) in
                victims.iter().zip(victims.iter().cycle().skip(victims.len() / 2))
            {
                let report = command::Death::new(victim).life(*life).killer(killer);
                black_box(world.execute(
                    now,
                    report.weapon(&weapon).body_part(&body_part).position([1.0, 2.0, 3.0]),
                ));
            }
        });
        for (victim, life) in victims {
            let granted = answer(world.execute(now + 10_000, command::Respawn::new(&*victim)));
            let Answer::Granted { life: next, point, .. } = granted else { panic!("{granted:?}") };
            assert_eq!(point.heading, 90.0, "the mod decided");
            *life = next;
        }
        each
    }
}

pub fn beside_the_floor_and_the_peers(report: &mut Report) {
    let guest = stock_guest();
    let mut call_raw = raw::caller(&guest);
    let mut rust = Arena::with(&compile("minimal", &guest).unwrap(), DEATHS_PER_ROUND);
    let mut script = Arena::with(&lua("four", FOUR_LINES), DEATHS_PER_ROUND);
    let peers = RefCell::new(report.with_peers.then(Peers::start));
    let peer =
        |name| peers.borrow_mut().as_mut().map_or(0.0, |peers| peers.time(name, CALLS_PER_TURN));
    let [raw, rust, script, extism, mlua] = in_turns(
        51,
        [
            &mut || time_each(CALLS_PER_TURN, || call_raw(CALLS_PER_TURN)),
            &mut || rust.turn(),
            &mut || script.turn(),
            &mut || peer("extism"),
            &mut || peer("mlua"),
        ],
    );
    report.bars = vec![
        ("Raw wasmtime: the bare handler", raw),
        ("Bardo, Rust mod: a whole death", rust),
        ("Native Lua (mlua): the bare handler", mlua),
        ("Bardo, Lua mod: a whole death", script),
        ("Extism, Rust: the bare handler", extism),
    ];
    report.bars.retain(|(_, nanoseconds)| *nanoseconds > 0.0);
    report.heading("One death");
    report.bars.iter().for_each(|(what, nanoseconds)| report.time(what, *nanoseconds));
    report.against("Rust mod / raw wasmtime", rust / raw, "x", Target::AtMost(1.8));
    if report.with_peers {
        report.against("Extism / Rust mod", extism / rust, "x", Target::AtLeast(6.0));
        report.against("Lua mod / native Lua", script / mlua, "x", Target::AtMost(3.0));
    }
}

pub fn a_runaway_guest(report: &mut Report) {
    let mut config = Config::default();
    config.mod_limits.faults_in_a_row = u32::MAX;
    let runaway = lua("runaway", "function player_death() while true do end end");
    let mut world = World::builder(config).gamemode(&runaway).open().unwrap();
    let stop = |n: u32| {
        world.execute(0, command::Join::new(n.to_string()));
        time_each(1, || {
            let step = world.execute(0, command::Death::new(n.to_string()));
            assert!(
                step.events.iter().any(|event| matches!(event.kind, EventKind::ModFault { .. }))
            );
        })
    };
    report.heading("A Lua mod that loops for ever");
    let milliseconds = median((0..51).map(stop).collect()) / 1e6;
    report.against(
        "the death, the stop and a fresh instance",
        milliseconds,
        " ms",
        Target::AtMost(16.0),
    );
}
