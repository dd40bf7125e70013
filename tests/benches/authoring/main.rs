//! How long a Python author waits, through the real `bardo` command.
//!
//! ```text
//! cargo bench --workspace --bench authoring -- [saves] [fuzzing] [--against PROGRAM]
//! ```
//!
//! `--against` names another version's `bardo`, whose saves then take turns with this one's.

mod fuzzing;
#[allow(dead_code, reason = "the other benchmark uses the rest")]
#[path = "../performance/report.rs"]
mod report;
mod saves;

use std::{env, process::Command};

use bardo_tests::{Run, repo};
use report::Report;

fn main() {
    let args: Vec<String> = env::args().skip(1).collect();
    let has = |word: &str| args.iter().any(|arg| arg == word);
    // `cargo test --all-targets` runs this too, without the flag.
    if !has("--bench") {
        return;
    }
    // Cargo does not build another package's binary for a benchmark.
    if let Some(cargo) = env::var_os("CARGO") {
        let mut build = Command::new(cargo);
        Run::of(build.args(["build", "--release", "--workspace"]).current_dir(repo("")))
            .expect(0, &[]);
    }
    let report = Report::new(false);
    if has("saves") || !has("fuzzing") {
        let other = args.iter().skip_while(|arg| *arg != "--against").nth(1);
        saves::beside_a_full_build(&report, other.map(|program| repo(program)));
    }
    if has("fuzzing") || !has("saves") {
        fuzzing::python_beside_typescript(&report);
    }
}
