//! Resident memory, which is measured in a fresh process and needs Linux.

use std::{env, fs, path::Path, process::Command};

use bardo::{Config, Package, World, command};
use bardo_tests::{Run, guests::runtime, profile_dir, repo};

use crate::{
    durable::{fill, key, kill, open},
    report::{Report, Target, median, show, time_each},
};

const MIB: f64 = 1_048_576.0;
const WORLDS: usize = 10_000;

/// `VmRSS` or `VmHWM`, in bytes.
fn memory(field: &str) -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let kibibytes = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
    kibibytes.trim_matches([':', '\t', ' ', 'k', 'B']).parse::<f64>().unwrap() * 1024.0
}

fn in_child(job: &str, path: &Path) -> [f64; 2] {
    let run = Run::of(Command::new(env::current_exe().unwrap()).args(["--child", job]).arg(path))
        .expect(0, &[]);
    serde_json::from_str(&run.stdout).unwrap()
}

/// Does the job that `args` name, if they name one.
pub fn run_as_child(args: &[String]) -> bool {
    let [flag, job, path] = args else { return false };
    if flag != "--child" {
        return false;
    }
    let before = memory("VmRSS");
    let figures = if job == "open" {
        let mut world = None;
        [time_each(1, || world = Some(open(path.as_ref(), None))), memory("VmHWM") - before]
    } else {
        let gamemode = runtime().compile(&Package::read(path).unwrap()).unwrap();
        let mut worlds = Vec::new();
        let opening = time_each(WORLDS, || {
            worlds
                .extend((0..WORLDS).map(|_| {
                    World::builder(Config::default()).gamemode(&gamemode).open().unwrap()
                }));
        });
        for world in &mut worlds {
            (0..8).for_each(|n| drop(world.execute(0, command::Join::new(key(n)))));
            for n in 0..32 {
                world.execute(n as u64 * 5000, command::Respawn::new(key(n % 8)));
                world.execute(
                    n as u64 * 5000,
                    command::Death::new(key(n % 8)).killer(key((n + 1) % 8)),
                );
            }
        }
        [opening, memory("VmRSS")]
    };
    println!("{figures:?}");
    true
}

pub fn opening_a_database(report: &mut Report) {
    let folder = tempfile::tempdir_in(profile_dir()).unwrap();
    let paths = [2500, 25_000].map(|players| {
        let path = folder.path().join(format!("{players}.db"));
        let mut world = open(&path, None);
        fill(&mut world, players);
        kill(&mut world, players);
        path
    });
    let rounds: Vec<_> =
        (0..7).map(|_| paths.each_ref().map(|path| in_child("open", path))).collect();
    let figure =
        |size: usize, which: usize| median(rounds.iter().map(|round| round[size][which]).collect());
    report.heading("Opening a database");
    for (size, path) in paths.iter().enumerate() {
        let what = format!("{:.0} MiB on disk", fs::metadata(path).unwrap().len() as f64 / MIB);
        report
            .figure(&what, format!("{}, {:.0} MiB", show(figure(size, 0)), figure(size, 1) / MIB));
    }
    report.against(
        "time, for ten times the players",
        figure(1, 0) / figure(0, 0),
        "x",
        Target::AtMost(12.0),
    );
    report.against(
        "memory, for ten times the players",
        figure(1, 1) / figure(0, 1),
        "x",
        Target::AtMost(12.0),
    );
}

pub fn many_worlds(report: &mut Report) {
    // Fills the compile cache, so that the compiler's memory is not counted.
    runtime();
    let [opening, resident] = in_child("worlds", &repo("sample-gamemodes/team-deathmatch"));
    report.heading("10,000 worlds of the Lua sample, each with 8 players and 32 death reports");
    report.time("opening one", opening);
    report.against("the whole process, resident", resident / MIB, " MiB", Target::AtMost(2048.0));
}
