//! What keeping the history costs, and asking it.

use std::hint::black_box;

use bardo::{Answer, Config, World, command};
use bardo_tests::guests::{compile, stock_guest};

use crate::{
    deaths::{Arena, DEATHS_PER_ROUND},
    report::{Report, Target, in_turns, time_each},
};

/// A world of this many players, of whom the first hundred have died ten times.
fn crowd(players: usize) -> World {
    let mut world = World::builder(Config::default()).open().unwrap();
    (0..players).for_each(|n| drop(world.execute(0, command::Join::new(n.to_string()))));
    for n in 0..1000 {
        let (key, now) = ((n % 100).to_string(), world.now() + 1000);
        world.execute(now, command::Death::new(&key));
        world.execute(now, command::ForceSpawn::new(&key));
    }
    world
}

pub fn its_cost(report: &mut Report) {
    let gamemode = compile("minimal", &stock_guest()).unwrap();
    let [mut with, mut without] = [Config::default().limits.deaths_per_player, 0].map(|kept| {
        let mut config = Config::default();
        config.limits.deaths_per_player = kept;
        Arena::new(World::builder(config).gamemode(&gamemode).open().unwrap(), DEATHS_PER_ROUND)
    });
    let [on, off] = in_turns(51, [&mut || with.turn(), &mut || without.turn()]);
    report.heading("The history, against a world with none");
    report.against("a death", on / off, "x", Target::AtMost(1.02));
    let whole = |arena: &mut Arena| time_each(1, || _ = arena.turn());
    let [on, off] = in_turns(51, [&mut || whole(&mut with), &mut || whole(&mut without)]);
    report.figure("a death and its respawn, which files it", format!("{:.2}x", on / off));

    let ask = |world: &World| {
        time_each(1000, || {
            for n in 0..1000 {
                let told = black_box(world.peek(command::History::new((n % 100).to_string())));
                assert!(matches!(told, Ok(Answer::History { deaths, .. }) if deaths.len() == 10));
            }
        })
    };
    let (few, many) = (crowd(1000), crowd(1_000_000));
    let [few, many] = in_turns(51, [&mut || ask(&few), &mut || ask(&many)]);
    report.time("asking it among 1,000,000 players", many);
    report.against("1,000,000 / 1,000", many / few, "x", Target::AtMost(2.0));
}
