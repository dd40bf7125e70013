//! Load on the real `bardo serve --listen`, over loopback. Each run stops by itself.
//!
//! ```text
//! cargo bench --workspace --bench server -- isolation [SECONDS]
//! cargo bench --workspace --bench server -- latency [SECONDS]
//! cargo bench --workspace --bench server -- hostile [SECONDS]
//! cargo bench --workspace --bench server -- soak [MINUTES]
//! cargo bench --workspace --bench server -- cluster [SECONDS]
//! ```
//!
//! With no run named, `isolation` and `latency` are made.

mod cluster;
mod embedded;
mod hostile;
mod isolation;
mod latency;
mod load;
mod soak;

use std::{env, process::Command, process::ExitCode, time::Duration};

const USAGE: &str = "usage: isolation|latency|hostile|cluster [SECONDS], or soak [MINUTES]";

fn main() -> ExitCode {
    let mut args: Vec<_> = env::args().skip(1).collect();
    // `cargo test --all-targets` runs this too, without the flag.
    if args.extract_if(.., |arg| arg == "--bench").count() == 0 {
        return ExitCode::SUCCESS;
    }
    let length = |default: f64, unit_seconds: f64| {
        let number = args.get(1).map_or(Some(default), |text| text.parse().ok());
        let number = number.filter(|number| (0.1..=10_000.0).contains(number))?;
        Some(Duration::from_secs_f64(number * unit_seconds))
    };
    let runs: Vec<(fn(Duration), _)> = match args.first().map(String::as_str) {
        Some("isolation") => vec![(isolation::run, length(60.0, 1.0))],
        Some("latency") => vec![(latency::run, length(30.0, 1.0))],
        Some("hostile") => vec![(hostile::run, length(10.0, 1.0))],
        Some("cluster") => vec![(cluster::run, length(10.0, 1.0))],
        Some("soak") => vec![(soak::run, length(20.0, 60.0))],
        Some(_) => Vec::new(),
        None => vec![(isolation::run, length(60.0, 1.0)), (latency::run, length(30.0, 1.0))],
    };
    if runs.is_empty() || runs.iter().any(|(_, length)| length.is_none()) {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    }
    build_server();
    runs.into_iter().for_each(|(run, length)| length.into_iter().for_each(run));
    ExitCode::SUCCESS
}

/// Cargo does not build another package's binary for a benchmark.
fn build_server() {
    let Some(cargo) = env::var_os("CARGO") else { return };
    let profile = if cfg!(debug_assertions) { "dev" } else { "release" };
    let mut build = Command::new(cargo);
    build.args(["build", "--workspace", "--quiet", "--profile", profile]);
    assert!(build.current_dir(bardo_tests::repo("")).status().unwrap().success());
}
