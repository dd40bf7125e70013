//! Deaths that are on the disk before anyone hears of them.

use std::{path::Path, thread};

use bardo::{Answer, Command, Config, EventKind, Gamemode, Preset, Stack, Step, World, command};
use bardo_tests::{
    guests::{compile, stock_guest},
    profile_dir,
};

use crate::{
    plain_sqlite::PlainSqlite,
    report::{Report, Target, in_turns, time_each},
};

const PLAYERS: usize = 4096;
const IN_FLIGHT: usize = 1024;

/// Submits commands as a game loop would, with at most `IN_FLIGHT` unanswered, until all are durable.
pub fn pipeline(
    world: &mut World,
    now: u64,
    commands: impl Iterator<Item = Command>,
    mut each: impl FnMut(Step),
) {
    let (mut commands, mut unanswered) = (commands.peekable(), 0);
    while commands.peek().is_some() || unanswered > 0 {
        match commands.next_if(|_| unanswered < IN_FLIGHT && !world.is_busy()) {
            Some(command) => {
                world.submit(now, command);
                unanswered += 1;
            }
            None => thread::park(),
        }
        while let Some(step) = world.poll() {
            unanswered -= step
                .reply
                .iter()
                .inspect(|reply| assert!(reply.result.is_ok(), "{reply:?}"))
                .count();
            each(step);
        }
    }
}

pub fn open(path: &Path, gamemode: Option<&Gamemode>) -> World {
    let this_thread = thread::current();
    let builder = World::builder(Config::preset(Preset::Rpg))
        .database(path)
        .on_stored(move || this_thread.unpark());
    gamemode
        .into_iter()
        .fold(builder, |builder, gamemode| builder.gamemode(gamemode))
        .open()
        .unwrap()
}

pub fn key(n: usize) -> String {
    format!("player-{n}")
}

/// Brings `players` players to life, each with 28 stacks.
pub fn fill(world: &mut World, players: usize) {
    let now = world.now() + 10_000;
    pipeline(world, now, (0..players).map(|n| command::Join::new(key(n)).into()), drop);
    let stacks: Vec<_> = (0..28).map(|n| Stack::new(format!("item_{n}"), 5)).collect();
    let set = |n| {
        let Ok(Answer::Player(player)) = world.peek(command::Player::new(key(n))) else {
            unreachable!()
        };
        command::SetItems::new(key(n), player.revision, stacks.clone(), player.equipment).into()
    };
    let commands: Vec<_> = (0..players).map(set).collect();
    pipeline(world, now, commands.into_iter(), drop);
}

pub fn kill(world: &mut World, players: usize) {
    let mut graves = 0;
    let deaths = (0..players).map(|n| command::Death::new(key(n)).position([1.0, 2.0, 3.0]).into());
    pipeline(world, world.now(), deaths, |step| {
        graves += step
            .events
            .iter()
            .filter(|e| matches!(&e.kind, EventKind::Grave(g) if g.count == 28))
            .count();
    });
    assert_eq!(graves, players);
}

fn rows_of_deaths(path: &Path, gamemode: &Gamemode) -> PlainSqlite {
    let mut world = open(path, Some(gamemode));
    fill(&mut world, PLAYERS);
    let Ok(Answer::Hello { seq, .. }) = world.peek(command::Hello::new()) else { unreachable!() };
    kill(&mut world, PLAYERS);
    drop(world);
    PlainSqlite::open(path, seq)
}

pub fn beside_plain_sqlite(report: &mut Report) {
    // Beside the build, since the usual temporary folder may be in memory.
    let folder = tempfile::tempdir_in(profile_dir()).unwrap();
    let gamemode = compile("minimal", &stock_guest()).unwrap();
    let mut world = open(&folder.path().join("bardo.db"), Some(&gamemode));
    let [mut singly, mut batched] = ["singly.db", "batched.db"]
        .map(|name| rows_of_deaths(&folder.path().join(name), &gamemode));
    let [singly, batched, bardo] = in_turns(
        9,
        [
            &mut || time_each(PLAYERS, || singly.write(1)),
            &mut || time_each(PLAYERS, || batched.write(IN_FLIGHT)),
            &mut || {
                fill(&mut world, PLAYERS);
                time_each(PLAYERS, || kill(&mut world, PLAYERS))
            },
        ],
    );
    report.heading("Durable deaths a second, synchronous=FULL");
    for (what, nanoseconds) in [
        ("Bardo (a Rust mod, 28 stacks, a grave, events)", bardo),
        ("the same rows, in a transaction for each death", singly),
        ("the same rows, in batches", batched),
    ] {
        report.figure(what, format!("{:.0}", 1e9 / nanoseconds));
    }
    report.against("Bardo / a transaction for each", singly / bardo, "x", Target::AtLeast(6.0));
    report.figure("Bardo / batches", format!("{:.2}x", batched / bardo));
}
