//! Bardo beside its floors and its peers, each pair on the same work in the same run.
//!
//! `cargo bench --workspace --bench performance -- [--peers] [--chart FILE] [PART…]`
//!
//! With `--against PROGRAM` it compares a death with one in another version's build of this.
//! With `--beside-lua FILE` it compares one under that gamemode, which faces players at 90, with Lua's.

mod chart;
mod deaths;
mod durable;
mod footprint;
mod history;
mod languages;
mod peers;
mod plain_sqlite;
mod raw;
mod report;
mod scale;
mod versions;

use report::Report;

type Part = (&'static str, fn(&mut Report));

const PARTS: [Part; 9] = [
    ("deaths", deaths::beside_the_floor_and_the_peers),
    ("runaway", deaths::a_runaway_guest),
    ("durable", durable::beside_plain_sqlite),
    ("players", scale::many_players),
    ("history", history::its_cost),
    ("idle", scale::an_idle_tick),
    ("open", footprint::opening_a_database),
    ("worlds", footprint::many_worlds),
    ("languages", languages::each_language),
];

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    if footprint::run_as_child(&args) {
        return;
    }
    let value = |flag: &str| args.iter().skip_while(|arg| *arg != flag).nth(1);
    if let Some(guest) = value(versions::TAKE_TURNS) {
        return versions::take_turns(guest);
    }
    if let Some(program) = value("--against") {
        return versions::against(program);
    }
    if let Some(file) = value("--beside-lua") {
        return languages::beside_lua(file);
    }
    let has = |word: &str| args.iter().any(|arg| arg == word);
    let all = !PARTS.iter().any(|(name, _)| has(name));
    let mut report = Report::new(has("--peers"));
    PARTS.iter().filter(|(name, _)| all || has(name)).for_each(|(_, part)| part(&mut report));
    if let Some(path) = value("--chart") {
        std::fs::write(bardo_tests::repo(path), chart::svg(&report.bars)).unwrap();
    }
}
