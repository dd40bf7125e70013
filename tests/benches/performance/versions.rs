//! A death in this version, beside one in another. This folder uses only the API of 0.1.0, so a copy
//! of it builds in any release's checkout.

use std::{cell::RefCell, fs, io, process::Command};

use bardo_tests::{
    guests::{FOUR_LINES, compile, lua, stock_guest},
    repo,
};

use crate::{
    deaths::{Arena, CALLS_PER_TURN, DEATHS_PER_ROUND},
    peers::Peers,
    report::{Report, Target, in_turns},
};

pub const TAKE_TURNS: &str = "--take-turns";

fn arenas(guest: &[u8]) -> [Arena; 2] {
    let mods = [compile("minimal", guest).unwrap(), lua("four", FOUR_LINES)];
    mods.map(|gamemode| Arena::with(&gamemode, DEATHS_PER_ROUND))
}

/// The other version's side.
pub fn take_turns(guest: &str) {
    let [mut rust, mut script] = arenas(&fs::read(guest).unwrap());
    for line in io::stdin().lines().map(Result::unwrap) {
        let (name, calls) = line.split_once(' ').unwrap();
        let each = if name == "rust" { rust.turn() } else { script.turn() };
        println!("{}", each * calls.parse::<f64>().unwrap());
    }
}

pub fn against(program: &str) {
    let (guest, file) = (stock_guest(), tempfile::NamedTempFile::new().unwrap());
    fs::write(&file, &guest).unwrap();
    let [mut rust, mut script] = arenas(&guest);
    let mut program = Command::new(repo("").join(program));
    let other = RefCell::new(Peers::spawn(program.arg(TAKE_TURNS).arg(file.path()), "rust"));
    let other = |name| other.borrow_mut().time(name, CALLS_PER_TURN);
    let [rust, other_rust, script, other_script] = in_turns(
        201,
        [&mut || rust.turn(), &mut || other("rust"), &mut || script.turn(), &mut || other("lua")],
    );
    let report = Report::new(false);
    for (name, ours, theirs) in [("Rust", rust, other_rust), ("Lua", script, other_script)] {
        report.heading(&format!("One death under a {name} mod"));
        report.time("this version", ours);
        report.time("the other", theirs);
        report.against("this / the other", ours / theirs, "x", Target::AtMost(1.05));
    }
}
