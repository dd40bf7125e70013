//! Contenders that are timed in a process of their own: Extism and native Lua, by `tests/peers`, or
//! another version of Bardo.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    process::{self, Child, Command, Stdio},
};

use bardo_tests::{Run, profile_dir, repo};

pub struct Peers {
    child: Child,
    /// The cores that this thread had before it was pinned.
    cores: String,
}

/// Pins a process's main thread, with util-linux's `taskset`.
fn use_cores(process: u32, cores: &str) {
    Run::of(Command::new("taskset").args(["-pc", cores, &process.to_string()])).expect(0, &[]);
}

impl Peers {
    pub fn start() -> Self {
        let target = profile_dir().with_file_name("peers");
        let guest = ["--package", "extism-guest", "--target", "wasm32-unknown-unknown"];
        for args in [&guest[..], &[]] {
            let mut cargo = Command::new("cargo");
            // Extism's wasmtime asks for a newer Rust than it needs.
            cargo.args(["build", "--release", "--locked", "--ignore-rust-version"]).args(args);
            assert!(
                cargo
                    .env("CARGO_TARGET_DIR", &target)
                    .current_dir(repo("tests/peers"))
                    .status()
                    .unwrap()
                    .success()
            );
        }
        let mut peers = Command::new(target.join("release/bardo-peers"));
        peers.arg(target.join("wasm32-unknown-unknown/release/extism_guest.wasm"));
        Self::spawn(&mut peers, "extism")
    }

    /// `program` answers each line `NAME CALLS` with the nanoseconds that the calls took.
    pub fn spawn(program: &mut Command, any_name: &str) -> Self {
        let child = program.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let status = fs::read_to_string("/proc/self/status").unwrap();
        let cores = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:"));
        let mut peers = Self { child, cores: cores.unwrap().trim().to_owned() };
        // All take turns on one core, since a virtual machine's are seldom equally fast. A timer
        // thread is started first, so that it stays free to use another.
        peers.time(any_name, 1);
        for process in [process::id(), peers.child.id()] {
            use_cores(process, peers.cores.split([',', '-']).next().unwrap());
        }
        peers
    }

    /// Nanoseconds for each call.
    pub fn time(&mut self, peer: &str, calls: usize) -> f64 {
        writeln!(self.child.stdin.as_mut().unwrap(), "{peer} {calls}").unwrap();
        let answer =
            BufReader::new(self.child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        answer.parse::<f64>().unwrap() / calls as f64
    }
}

impl Drop for Peers {
    fn drop(&mut self) {
        self.child.wait().unwrap();
        use_cores(process::id(), &self.cores);
    }
}
