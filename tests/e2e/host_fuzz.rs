//! Fuzzing for the host's own sake: generated guests, and damaged input for every parser.
//!
//! Each target runs a few seeds. With `BARDO_FUZZ_SECONDS` it goes on for that long instead, from
//! `BARDO_FUZZ_SEED` on.

mod authors;
mod credentials;
mod damage;
mod guests;
mod loops;
mod parsers;
mod publishing;
mod puppet;
mod servers;
mod stored;

use std::{
    env,
    panic::{AssertUnwindSafe, catch_unwind},
    time::{Duration, Instant},
};

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

fn for_seeds(target: &str, count: u64, mut run: impl FnMut(&mut Pcg64Mcg)) {
    let number = |name| env::var(name).ok().map(|text| text.parse::<u64>().expect(name));
    let (first, started) = (number("BARDO_FUZZ_SEED").unwrap_or(0), Instant::now());
    let length = number("BARDO_FUZZ_SECONDS").map(Duration::from_secs);
    let mut done = 0;
    while length.map_or(done < count, |length| started.elapsed() < length) {
        let seed = first + done;
        let result = catch_unwind(AssertUnwindSafe(|| run(&mut Pcg64Mcg::seed_from_u64(seed))));
        assert!(result.is_ok(), "repeat it with BARDO_FUZZ_SEED={seed}");
        done += 1;
    }
    println!("{target}: {done} executions");
}
